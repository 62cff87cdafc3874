"""Records to JSON and back. msgspec checks every type on the way in."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from sketchdesk.core.errors import InputError

Record = TypeVar("Record")


@cache
def _stored_fields(kind: Any) -> tuple[str, ...]:
    return tuple(one.name for one in fields(kind) if one.metadata.get("stored", True))


def _encoded(value: Any) -> Any:
    if is_dataclass(value):
        return {name: getattr(value, name) for name in _stored_fields(value.__class__)}
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Path):
        return str(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")


def to_json(value: Any, *, indent: int | None = None) -> str:
    """The standard library's spelling, on which stored hashes depend."""
    text = json.dumps(value, default=_encoded, ensure_ascii=False, indent=indent)
    # A file name that is not valid Unicode becomes JSON's own escape.
    return text.encode("utf-8", "backslashreplace").decode()


def checked_json(record: Any) -> str:
    """For a record that a program has made: nothing is stored that could not be read again."""
    try:
        text = to_json(record)
        from_json(type(record), text)
    except (TypeError, ValueError) as error:
        raise InputError(f"that {type(record).__name__} is not valid: {error}") from error
    return text


def from_json(kind: type[Record], text: str | bytes) -> Record:
    return from_plain(kind, json.loads(text))


def from_plain(kind: type[Record], value: Any) -> Record:
    """A wrong type or an unknown key is a ValueError. A missing key takes its default."""
    record = msgspec.convert(value, kind, str_keys=True, dec_hook=lambda path, text: path(text))
    _refuse_unknown_keys(record, value)
    return record


def _refuse_unknown_keys(record: Any, value: Any) -> None:
    """msgspec does this for its own structs only, and the API's records are dataclasses."""
    if isinstance(value, list):
        parts = zip(record, value, strict=False)
    elif isinstance(record, Mapping):
        parts = zip(record.values(), value.values(), strict=False)
    elif is_dataclass(record):
        if unknown := value.keys() - _stored_fields(record.__class__):
            raise ValueError(f"{type(record).__name__} has no field {min(unknown)!r}")
        parts = zip((getattr(record, name) for name in value), value.values(), strict=True)
    else:
        return
    for part, item in parts:
        if isinstance(item, list | dict):
            _refuse_unknown_keys(part, item)
