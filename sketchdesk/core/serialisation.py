"""Records to plain JSON values and back."""

import json
import types
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

Record = TypeVar("Record")


@cache
def _stored_fields(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {one.name: hints[one.name] for one in fields(kind) if one.metadata.get("stored", True)}


def _simplify(value: Any) -> Any:
    if is_dataclass(value):
        return {name: getattr(value, name) for name in _stored_fields(value.__class__)}
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Path):
        return str(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")


def to_json(value: Any, *, indent: int | None = None, ascii_only: bool = False) -> str:
    text = json.dumps(value, default=_simplify, ensure_ascii=ascii_only, indent=indent)
    # A file name that is not valid Unicode becomes JSON's own escape.
    return text.encode("utf-8", "backslashreplace").decode()


def from_json(kind: type[Record], text: str) -> Record:
    record: Record = from_plain(kind, json.loads(text))
    return record


def from_plain(kind: Any, value: Any) -> Any:  # noqa: PLR0911 - one return per kind of type
    """Rebuild a value of type `kind`. Keys that a record lacks take their defaults."""
    origin, arguments = get_origin(kind), get_args(kind)
    if value is None:
        return None
    if origin in (Union, types.UnionType):
        return from_plain(arguments[0], value)
    if origin is tuple:
        return tuple(from_plain(arguments[0], item) for item in value)
    if origin is Mapping:
        return {arguments[0](key): from_plain(arguments[1], item) for key, item in value.items()}
    if kind is Path:
        return Path(value)
    if kind in (date, datetime):
        return kind.fromisoformat(value)
    if isinstance(kind, type) and is_dataclass(kind):
        hints = _stored_fields(kind)
        return kind(
            **{name: from_plain(hints[name], value[name]) for name in hints if name in value}
        )
    return value
