"""Read the faces and their details from an ANSI/NIST-ITL transaction."""

import re
from dataclasses import dataclass, replace

from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import Booking
from sketchdesk.intake.files.signatures import is_traditional_nist
from sketchdesk.intake.nist.field_maps import FBI, FBI_SEXES, INTERPOL, FieldMap, map_of
from sketchdesk.intake.nist.traditional import IMAGE_FIELD, Record, traditional_records
from sketchdesk.intake.nist.xml_encoding import SUBJECT_FIELDS, xml_records
from sketchdesk.intake.values.bookings import BookingReader
from sketchdesk.intake.values.cells import quoted
from sketchdesk.intake.values.parsers import parse_text

MOST_FIELD_BYTES = 100_000
MOST_STRETCH = 4

_OTHER_IMAGES = {
    **dict.fromkeys((3, 4, 5, 6, 14), "a fingerprint"), 7: "a user-defined image",
    8: "a signature", 13: "a latent print", 15: "a palm print", 16: "a test image", 17: "an iris",
    19: "a footprint", 20: "a source image", 21: "a context image", 22: "an X-ray or a scan",
}  # fmt: skip
_BODY_IMAGES = {"SCAR": "a scar", "MARK": "a mark", "TATTOO": "a tattoo", "SMT": "a body mark"}
_UNREAD = "so the person's details were not read: give a NIST field map"


@dataclass(frozen=True)
class NistImage:
    record: int
    """Its position in the file, from 1."""
    data: bytes = b""
    booking: Booking | None = None
    skip: str | None = None
    problems: tuple[str, ...] = ()
    pixel_shape: float = 1.0
    """A pixel's height over its width."""


def nist_images(data: bytes, changes: FieldMap) -> list[NistImage]:
    """`changes` overrides the field map of the transaction's domain."""
    if is_traditional_nist(data):
        records = list(traditional_records(data))
    else:  # Its elements say what they hold, so a map can only choose between them.
        records, known = list(xml_records(data)), set(SUBJECT_FIELDS.values())
        changes = {name: numbers for name, numbers in changes.items() if known >= set(numbers)}
    header = next((record for kind, record in records if kind == 1), {})
    subjects, problems = _subjects(header, [one for kind, one in records if kind == 2], changes)
    images = []
    for number, (kind, record) in enumerate(records, 1):
        if kind == 10:
            images.append(_photo(number, record, subjects, problems))
        elif kind in _OTHER_IMAGES:
            images.append(NistImage(number, skip=f"{_OTHER_IMAGES[kind]}, not a face"))
    if not images:
        raise InputError("the NIST file holds no image")
    return images


def _text(record: Record, number: int, encoding: str = "utf-8") -> str:
    """A byte that does not fit the encoding stays visible as an escape."""
    items = record.get(number, b"")[:MOST_FIELD_BYTES].strip(b"\x1e\x1f ")
    return items.replace(b"\x1f", b" ").replace(b"\x1e", b"; ").decode(encoding, "backslashreplace")


def _subjects(
    header: Record, records: list[Record], changes: FieldMap
) -> tuple[list[dict[str, str]], list[str]]:
    """Each Type-2 record's texts by detail, and what could not be read."""
    domain = _text(header, 13)
    usual = map_of(domain) or (FBI if changes else None)
    if usual is None:
        return [], [f"the NIST domain {quoted(domain)} is unknown, {_UNREAD}"] if records else []
    encoding = "latin-1" if re.match(r"0*1\b", _text(header, 15)) else "utf-8"
    subjects, problems = [], []
    for record in records:
        texts = {}
        for name, numbers in {**usual, **changes}.items():
            readings = (_text(record, number, encoding) for number in numbers)
            if text := next(filter(str if name != "person" else parse_text, readings), None):
                texts[name] = text
        if not (domain or changes) and _is_foreign(texts):
            return [], [f"the NIST file names no domain and is not in the FBI's, {_UNREAD}"]
        problems += [f"{quoted(text)} is not UTF-8" for text in texts.values() if "\\x" in text]
        subjects.append(_plain(texts, usual))
    if records and not any(records):
        problems.append("the NIST file's Type-2 record holds no details that SketchDesk knows")
    return subjects, problems


def _is_foreign(texts: dict[str, str]) -> bool:
    """Under another domain's numbers the FBI's id may be a police station's name."""
    sex = texts.get("sex", "")
    return "name" not in texts and len(sex) > 1 and not sex.isalpha()


def _plain(texts: dict[str, str], domain: FieldMap) -> dict[str, str]:
    """As a table would have them."""
    if domain is INTERPOL:  # SURNAME/GIVEN/GIVEN
        for name in texts.keys() & {"name", "aliases"}:
            names = (one.strip("/").replace("/", ", ", 1) for one in texts[name].split("; "))
            texts[name] = "; ".join(names).replace("/", " ")
    elif "sex" in texts:
        texts["sex"] = FBI_SEXES.get(texts["sex"].upper(), texts["sex"])
    for name in texts.keys() & {"person", "name", "birth_date"}:
        texts[name], _, others = texts[name].partition("; ")
        if others and name == "name":
            texts["aliases"] = "; ".join(filter(None, (others, texts.get("aliases"))))
        elif others:
            texts["other ids" if name == "person" else "other birth dates"] = others
    return texts


def _photo(
    number: int, record: Record, subjects: list[dict[str, str]], problems: list[str]
) -> NistImage:
    shows = _text(record, 3).upper()
    if shows != "FACE":
        return NistImage(number, skip=f"{_BODY_IMAGES.get(shows, 'another subject')}, not a face")
    ids, names = ({one[key] for one in subjects if key in one} for key in ("person", "name"))
    if len(ids) > 1 or (len(names) > 1 and not all("person" in one for one in subjects)):
        return NistImage(number, skip="the file names several people, so this face has no sure id")
    if not record.get(IMAGE_FIELD):
        return NistImage(number, skip="the face record holds no image")
    texts = {name: text for subject in reversed(subjects) for name, text in subject.items()}
    if taken := parse_text(_text(record, 5)):
        texts["photo_date"] = taken
    person = parse_text(texts.pop("person", ""))
    extra = {name: texts.pop(name) for name in sorted(texts.keys() - FBI.keys())}
    booking, unread = BookingReader(None, None, "lb").read(person, texts, extra)
    image = NistImage(
        number, record[IMAGE_FIELD], booking, None, (*problems, *unread), _pixel_shape(record)
    )
    return _uncompressed(image, record) if _text(record, 11).upper() in ("NONE", "0") else image


def _number(record: Record, number: int) -> int:
    text = _text(record, number)
    return int(text) if re.fullmatch("[0-9]{1,5}", text) else 0


def _pixel_shape(record: Record) -> float:
    """10.009 and 10.010 are pixels to the inch or centimetre; if 10.008 is 0, a pixel's sides."""
    width, height, across, down = (_number(record, number) for number in (6, 7, 9, 10))
    shape = across / down if across and down else 1.0
    if _text(record, 8) == "0":
        # Some makers write densities here too, which shows in a photo twice as wide as high.
        is_density = width and height and not 0.5 <= width / (height / shape) <= 2
        shape = shape if is_density else 1 / shape
    return shape if 1 / MOST_STRETCH <= shape <= MOST_STRETCH else 1.0


def _uncompressed(image: NistImage, record: Record) -> NistImage:
    """Bare pixels become a PGM or PPM file by gaining a header."""
    width, height = _number(record, 6), _number(record, 7)
    magic = {width * height: "P5", 3 * width * height: "P6"}.get(len(image.data))
    if magic is None or "YCC" in _text(record, 12).upper():
        return NistImage(image.record, skip="the uncompressed image is not 8-bit grey or RGB")
    return replace(image, data=f"{magic} {width} {height} 255\n".encode() + image.data)
