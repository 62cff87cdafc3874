"""What calamine does not tell about an XLSX file: its extent, and its zero-padded cells."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from sketchdesk.core.errors import InputError

MOST_CELLS = 16_000_000
MOST_SHEET_BYTES = 1_000_000_000
MOST_PART_BYTES = 250_000_000

_MOST_TREE_BYTES = 30_000_000
_PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d+)""")
_CELL = re.compile(rb"<(?:\w+:)?c\s[^<>]*")
_STYLE = re.compile(rb"""\ss=["'](\d+)""")
_PADDED = re.compile(r'(?:"[^"0]*"|\\[^0]|[-/ ]|0)*|0\.00')
_BUILT_IN: dict[str | None, str] = {"2": "0.00"}


def check_cell_count(count: int) -> None:
    if count > MOST_CELLS:
        raise _too_large(f"spans more than {MOST_CELLS:,} cells")


def check_unpacked_size(archive: ZipFile) -> None:
    for part in archive.infolist():
        limit = MOST_SHEET_BYTES if "worksheets/" in part.filename else MOST_PART_BYTES
        if part.file_size > limit:
            raise _too_large(f"unpacks to more than {limit // 10**6:,} MB")
        if part.filename.endswith("sharedStrings.xml"):
            with archive.open(part) as file:
                claimed = re.search(rb'uniqueCount="(\d{1,30})', file.read(2000))
            if claimed:  # Calamine reserves room for them all.
                check_cell_count(int(claimed[1]))


def inspect_sheet(archive: ZipFile, sheet: str) -> dict[int, dict[int, str]]:
    """Number formats such as 00000, by row and column from 0.

    Refuses a sheet of too wide an extent: calamine would allocate every cell in it, and abort.
    """
    formats = _padding_formats(archive)
    padded: dict[int, dict[int, str]] = {}
    rows = columns = count = 0
    for chunk in _chunks(archive, _sheet_part(archive, sheet)):
        letters, numbers = zip(*_PLACE.findall(chunk), (b"A", b"1"), strict=True)
        rows = max(rows, *map(int, set(numbers)))
        columns = max(columns, *map(_column_number, set(letters)))
        count += chunk.count(b"</c>")
        check_cell_count(max(rows * columns, count))
        for cell in _CELL.findall(chunk) if formats else ():
            style = _STYLE.search(cell)
            if style and style[1] in formats and (place := _PLACE.search(cell)):
                row = padded.setdefault(int(place[2]) - 1, {})
                row[_column_number(place[1]) - 1] = formats[style[1]]
    return padded


def as_shown(digits: str, number_format: str) -> str:
    """7 under the format 000 is 007, and 5.1 under 0.00 is 5.10, as in 5 ft 10 in."""
    if number_format == "0.00":
        return re.sub(r"^\d\.\d$", r"\g<0>0", digits)
    if not digits.isdigit():
        return digits
    spare = len(digits) - number_format.count("0")
    digits = digits.zfill(number_format.count("0"))
    groups = iter([digits[: max(spare, 0) + 1], *digits[max(spare, 0) + 1 :]])
    return re.sub("0", lambda _: next(groups), re.sub(r'["\\]', "", number_format))


def _too_large(why: str) -> InputError:
    return InputError(f"the workbook {why}: save the table as CSV")


def _elements(archive: ZipFile, part: str, path: str) -> list[ElementTree.Element]:
    if part not in archive.namelist():
        return []
    if archive.getinfo(part).file_size > _MOST_TREE_BYTES:
        raise _too_large("has too many styles or names")
    return ElementTree.fromstring(archive.read(part)).findall(path)


def _sheet_part(archive: ZipFile, name: str) -> str:
    sheets = _elements(archive, "xl/workbook.xml", "{*}sheets/{*}sheet")
    sheet = next(one for one in sheets if one.get("name") == name)
    key = next(value for attribute, value in sheet.items() if attribute.endswith("}id"))
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "*")
    target = next(one.attrib["Target"] for one in links if one.get("Id") == key)
    return "xl/" + target.removeprefix("/").removeprefix("xl/")


def _padding_formats(archive: ZipFile) -> dict[bytes, str]:
    codes = _BUILT_IN | {
        one.get("numFmtId"): code
        for one in _elements(archive, "xl/styles.xml", "{*}numFmts/{*}numFmt")
        if "00" in (code := one.get("formatCode", "")) and _PADDED.fullmatch(code)
    }
    styles = _elements(archive, "xl/styles.xml", "{*}cellXfs/{*}xf")
    return {
        b"%d" % index: codes[style.get("numFmtId")]
        for index, style in enumerate(styles)
        if style.get("numFmtId") in codes
    }


def _chunks(archive: ZipFile, part: str) -> Iterator[bytes]:
    """Pieces of XML that end between tags."""
    with archive.open(part) as file:
        rest = b""
        while data := file.read(1 << 20):
            chunk, _, rest = (rest + data).rpartition(b">")
            if not chunk:
                raise _too_large("has a cell of more than a megabyte")
            yield chunk


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper()[:8]:
        number = number * 26 + letter - ord("@")
    return number
