"""The records of a transaction in the traditional encoding."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from sketchdesk.core.errors import InputError

Record: TypeAlias = dict[int, bytes]
"""Fields by their number."""

MOST_RECORDS = 1000
MOST_FIELDS = 2000
IMAGE_FIELD = 999

_LENGTH = re.compile(rb"(\d{1,2})\.0{0,8}1:(\d{1,10})[\x1c\x1d]")
_TAG = re.compile(rb"\d{1,2}\.(\d{1,9}):")
_BINARY_TYPES = range(3, 9)


def check_record_count(count: int) -> None:
    if count > MOST_RECORDS:
        raise InputError(f"the NIST file has more than {MOST_RECORDS:,} records")


def damaged(why: str) -> InputError:
    return InputError(f"the NIST file is damaged or incomplete: {why}")


def traditional_records(data: bytes) -> Iterator[tuple[int, Record]]:
    """Binary records carry no type, so the list of contents in the first record leads the way."""
    header, start = _tagged_record(data, 0, 1)
    yield 1, header
    contents = header.get(3, b"").rstrip(b"\x1e").split(b"\x1e")[1:]
    check_record_count(len(contents))
    for entry in contents:
        listed = re.match(rb"(\d{1,3})\x1f", entry)
        if listed is None:
            raise damaged("its list of contents cannot be read")
        kind = int(listed[1])
        record: Record = {}
        if kind in _BINARY_TYPES:
            length = int.from_bytes(data[start : start + 4])
            start += length
            if length < 4 or start > len(data):
                raise damaged(f"a Type-{kind} record is cut short")
        else:
            record, start = _tagged_record(data, start, kind)
        yield kind, record
    if _LENGTH.match(data, start):
        raise damaged("it holds records that its list of contents lacks")


def _tagged_record(data: bytes, start: int, kind: int) -> tuple[Record, int]:
    """The record's fields, and where it ends."""
    head = _LENGTH.match(data, start)
    if head is None or int(head[1]) != kind:
        raise damaged(f"a Type-{kind} record is missing")
    last = start + int(head[2]) - 1
    if last < head.end() - 1 or data[last : last + 1] != b"\x1c":
        raise damaged(f"a Type-{kind} record has the wrong length")
    fields: Record = {}
    for _ in range(MOST_FIELDS):
        if start >= last:
            return fields, last + 1
        tag = _TAG.match(data, start, last)
        if tag is None:
            break
        is_image = int(tag[1]) == IMAGE_FIELD and kind > 2
        end = -1 if is_image else data.find(b"\x1d", start, last)
        end = last if end < 0 else end
        fields[int(tag[1])] = data[tag.end() : end]
        start = end + 1
    raise damaged(f"a Type-{kind} record has fields that cannot be read")
