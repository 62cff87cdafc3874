"""Read the faces and their details from an ANSI/NIST-ITL transaction (traditional encoding)."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from sketchdesk.core.errors import InputError
from sketchdesk.core.people import Booking
from sketchdesk.intake.files.reading import opened
from sketchdesk.intake.values.bookings import BookingReader
from sketchdesk.intake.values.parsers import parse_text

NIST_FIELDS: Mapping[str, int] = {
    "person": 15, "name": 18, "birth_date": 22, "sex": 24, "marks": 26, "height": 27, "weight": 29,
    "eyes": 31, "hair": 32, "photo_date": 45, "booking_number": 0,
}  # fmt: skip
"""The Type-2 field that holds each detail in the FBI's EBTS; 0 for none."""
MOST_RECORDS = 1000
MOST_FIELDS = 2000
MOST_FIELD_BYTES = 100_000

_START = re.compile(rb"1\.0*1:\d+\x1d")
_LENGTH = re.compile(rb"(\d{1,2})\.0{0,8}1:(\d{1,10})[\x1c\x1d]")
_TAG = re.compile(rb"\d{1,2}\.(\d{1,9}):")
_BINARY_TYPES = range(3, 9)
_IMAGE_FIELD = 999
_OTHER_IMAGES = {
    **dict.fromkeys((3, 4, 5, 6, 14), "a fingerprint"), 7: "a user-defined image",
    8: "a signature", 13: "a latent print", 15: "a palm print", 16: "a test image", 17: "an iris",
    19: "a footprint", 20: "a source image", 21: "a context image", 22: "an X-ray or a scan",
}  # fmt: skip
_BODY_IMAGES = {"SCAR": "a scar", "MARK": "a mark", "TATTOO": "a tattoo", "SMT": "a body mark"}


@dataclass(frozen=True)
class NistImage:
    record: int
    """Its position in the file, from 1."""
    data: bytes = b""
    booking: Booking | None = None
    skip: str | None = None


def is_nist(data: bytes) -> bool:
    return _START.match(data) is not None


def load_nist_fields(path: Path) -> dict[str, int]:
    """NIST_FIELDS, changed by a JSON file such as {"person": "2.014", "marks": null}."""
    try:
        with opened(path) as (file, _):
            changes = dict(json.loads(file.read(MOST_FIELD_BYTES), parse_float=str))
    except (InputError, ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path.name} is not a NIST field map: {error}") from error
    fields = dict(NIST_FIELDS)
    for name, tag in changes.items():
        if name not in fields:
            raise InputError(f'{path.name}: "{name}" is not one of {", ".join(fields)}')
        number = re.fullmatch(r"(?:2\.)?([0-9]{1,4})", str(tag or 0))
        if number is None:
            raise InputError(f'{path.name}: "{tag}" is not a Type-2 field such as "2.018"')
        fields[name] = int(number[1])
    return fields


def nist_images(data: bytes, fields: Mapping[str, int] = NIST_FIELDS) -> list[NistImage]:
    records = list(_records(data))
    subjects = [_subject(record, fields) for kind, record in records if kind == 2]
    images = []
    for number, (kind, record) in enumerate(records, 1):
        if kind == 10:
            images.append(_photo(number, record, subjects))
        elif kind in _OTHER_IMAGES:
            images.append(NistImage(number, skip=f"{_OTHER_IMAGES[kind]}, not a face"))
    if not images:
        raise InputError("the NIST file holds no image")
    return images


def _damaged(why: str) -> InputError:
    return InputError(f"the NIST file is damaged or incomplete: {why}")


def _records(data: bytes) -> Iterator[tuple[int, dict[int, bytes]]]:
    """Binary records carry no type, so the list of contents in the first record leads the way."""
    header, start = _tagged_record(data, 0, 1)
    yield 1, header
    contents = header.get(3, b"").rstrip(b"\x1e").split(b"\x1e")[1:]
    if len(contents) > MOST_RECORDS:
        raise InputError(f"the NIST file has more than {MOST_RECORDS:,} records")
    for entry in contents:
        listed = re.match(rb"(\d{1,3})\x1f", entry)
        if listed is None:
            raise _damaged("its list of contents cannot be read")
        kind = int(listed[1])
        record: dict[int, bytes] = {}
        if kind in _BINARY_TYPES:
            length = int.from_bytes(data[start : start + 4])
            start += length
            if length < 4 or start > len(data):
                raise _damaged(f"a Type-{kind} record is cut short")
        else:
            record, start = _tagged_record(data, start, kind)
        yield kind, record
    if _LENGTH.match(data, start):
        raise _damaged("it holds records that its list of contents lacks")


def _tagged_record(data: bytes, start: int, kind: int) -> tuple[dict[int, bytes], int]:
    """The record's fields, and where it ends."""
    head = _LENGTH.match(data, start)
    if head is None or int(head[1]) != kind:
        raise _damaged(f"a Type-{kind} record is missing")
    last = start + int(head[2]) - 1
    if last < head.end() - 1 or data[last : last + 1] != b"\x1c":
        raise _damaged(f"a Type-{kind} record has the wrong length")
    fields: dict[int, bytes] = {}
    for _ in range(MOST_FIELDS):
        if start >= last:
            return fields, last + 1
        tag = _TAG.match(data, start, last)
        if tag is None:
            break
        is_image = int(tag[1]) == _IMAGE_FIELD and kind > 2
        end = -1 if is_image else data.find(b"\x1d", start, last)
        end = last if end < 0 else end
        fields[int(tag[1])] = data[tag.end() : end]
        start = end + 1
    raise _damaged(f"a Type-{kind} record has fields that cannot be read")


def _text(record: Mapping[int, bytes], number: int) -> str:
    """The standard allows ASCII and UTF-8; any other byte stays visible as an escape."""
    items = record.get(number, b"")[:MOST_FIELD_BYTES].strip(b"\x1e\x1f ")
    return items.replace(b"\x1f", b" ").replace(b"\x1e", b"; ").decode("utf-8", "backslashreplace")


def _subject(record: Mapping[int, bytes], fields: Mapping[str, int]) -> dict[str, str]:
    texts = {name: _text(record, number) for name, number in fields.items()}
    for name in ("person", "birth_date"):  # Further entries are aliases.
        texts[name] = texts.get(name, "").partition("; ")[0]
    return {name: text for name, text in texts.items() if text}


def _photo(number: int, record: Mapping[int, bytes], subjects: list[dict[str, str]]) -> NistImage:
    shows = _text(record, 3).upper()
    if shows != "FACE":
        return NistImage(number, skip=f"{_BODY_IMAGES.get(shows, 'another subject')}, not a face")
    if len({subject["person"] for subject in subjects if "person" in subject}) > 1:
        return NistImage(number, skip="the file names several people, so this face has no sure id")
    texts = {name: text for subject in reversed(subjects) for name, text in subject.items()}
    if taken := parse_text(_text(record, 5)):
        texts["photo_date"] = taken
    person = parse_text(texts.pop("person", ""))
    booking, _ = BookingReader(None, None, "lb").read(person, texts, {})
    image = NistImage(number, record.get(_IMAGE_FIELD, b""), booking)
    if not image.data:
        return NistImage(number, skip="the face record holds no image")
    if _text(record, 11).upper() == "NONE":
        return _uncompressed(image, record)
    return image


def _uncompressed(image: NistImage, record: Mapping[int, bytes]) -> NistImage:
    """Bare pixels become a PGM or PPM file by gaining a header."""
    size = re.fullmatch(r"([0-9]{1,5}) ([0-9]{1,5})", f"{_text(record, 6)} {_text(record, 7)}")
    count = int(size[1]) * int(size[2]) if size else 0
    magic = {count: "P5", 3 * count: "P6"}.get(len(image.data))
    if size is None or magic is None or "YCC" in _text(record, 12).upper():
        return NistImage(image.record, skip="the uncompressed image is not 8-bit grey or RGB")
    return replace(image, data=f"{magic} {size[0]} 255\n".encode() + image.data)
