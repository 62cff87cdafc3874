"""What calamine does not tell about a workbook: its extent, and its zero-padded cells.

Calamine allocates every cell of a sheet's extent, and aborts the process if it cannot.
"""

import io
import re
from collections import defaultdict
from functools import lru_cache
from itertools import product
from string import digits as all_digits
from typing import TypeAlias
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from sketchdesk.core.errors import InputError

Formats: TypeAlias = dict[int, dict[int, str]]
"""Number formats such as 00000, by row and column from 0."""

MOST_CELLS = 16_000_000
MOST_SHEET_BYTES = 1_000_000_000
MOST_PART_BYTES = 250_000_000

_MOST_TREE_BYTES = 30_000_000
_PADDED = re.compile(r'(?:"[^"0]*"|\\[^0]|[-/ ]|0)*|0\.00')
_BUILT_IN: dict[str | None, str] = {"2": "0.00"}
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def check_unpacked_size(archive: ZipFile) -> None:
    for part in archive.infolist():
        limit = MOST_SHEET_BYTES if "worksheets/" in part.filename else MOST_PART_BYTES
        if part.file_size > limit:
            raise _too_large(f"unpacks to more than {limit // 10**6:,} MB")
        if part.filename.endswith("sharedStrings.xml"):
            with archive.open(part) as file:
                _, strings = next(ElementTree.iterparse(file, ["start"]))
            _check_cell_count(int(strings.get("uniqueCount", 0)))  # Calamine reserves them all.


def inspect_xls(data: bytes, sheet: str) -> Formats:
    import xlrd

    with xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO()
    ) as book:
        codes = (book.format_map[style.format_key].format_str or "" for style in book.xf_list)
        styles = {index: code for index, code in enumerate(codes) if _pads(code)}
        formats = defaultdict[int, dict[int, str]](dict)
        if styles:
            cells = book.sheet_by_name(sheet)
            for row, column in product(range(cells.nrows), range(cells.ncols)):
                if style := styles.get(cells.cell_xf_index(row, column)):
                    formats[row][column] = style
    return formats


def inspect_xlsx(archive: ZipFile, sheet: str) -> Formats:
    styles, formats = _padding_styles(archive), defaultdict[int, dict[int, str]](dict)
    row = column = rows = columns = elements = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, rows, columns, elements
        elements += 1
        tag = tag.rpartition(":")[2]
        if tag == "row":
            row, column = int(attributes.get("r", row + 1)), 0
        elif tag == "c":
            column += 1
            if place := attributes.get("r"):
                letters = place.rstrip(all_digits)
                row, column = int(place[len(letters) :]), _column_number(letters)
            if style := styles.get(attributes.get("s")):
                formats[row - 1][column - 1] = style
        elif tag in ("v", "is"):  # A cell that only has a colour or a border does not count.
            rows, columns = max(rows, row), max(columns, column)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with archive.open(_sheet_part(archive, sheet)) as file:
        while chunk := file.read(1 << 20):
            elements = 0
            parser.Parse(chunk)
            _check_cell_count(max(rows * columns, len(formats)))
            if not elements and len(chunk) == 1 << 20:
                raise _too_large("has a cell of more than a megabyte")
    parser.Parse(b"", True)
    return formats


def inspect_ods(archive: ZipFile) -> dict[str, Formats]:
    """By sheet. Empty cells after the last value do not count: LibreOffice writes millions."""
    sheets: dict[str, Formats] = {}
    formats: Formats = {}
    earlier_sheets = row = rows = columns = 0
    with archive.open("content.xml") as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag == f"{_TABLE}table":
                sheets[element.get(f"{_TABLE}name", "")], formats = formats, {}
                earlier_sheets += rows * columns
                row = rows = columns = 0
            elif element.tag == f"{_TABLE}table-row":
                first, column, padded = row, 0, dict[int, str]()
                row += int(element.get(f"{_TABLE}number-rows-repeated", 1))
                for cell in element:
                    left = column
                    column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                    if len(cell) or _VALUE_TYPE in cell.attrib:
                        rows, columns = row, max(columns, column)
                        _check_cell_count(earlier_sheets + rows * columns)
                    shown = "".join(cell.itertext()) if cell.get(_VALUE_TYPE) == "float" else ""
                    if re.fullmatch(r"\D*0[\d -]+|\d\.\d0", shown):
                        padded |= dict.fromkeys(range(left, column), re.sub(r"\d", "0", shown))
                formats |= dict.fromkeys(range(first, row) if padded else (), padded)
                element.clear()
    return sheets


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


def _pads(number_format: str) -> bool:
    return "00" in number_format and bool(_PADDED.fullmatch(number_format))


def _check_cell_count(count: int) -> None:
    if count > MOST_CELLS:
        raise _too_large(f"spans more than {MOST_CELLS:,} cells")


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


def _padding_styles(archive: ZipFile) -> dict[str | None, str]:
    codes = _BUILT_IN | {
        one.get("numFmtId"): code
        for one in _elements(archive, "xl/styles.xml", "{*}numFmts/{*}numFmt")
        if _pads(code := one.get("formatCode", ""))
    }
    styles = _elements(archive, "xl/styles.xml", "{*}cellXfs/{*}xf")
    return {
        str(index): codes[style.get("numFmtId")]
        for index, style in enumerate(styles)
        if style.get("numFmtId") in codes
    }


@lru_cache(maxsize=1024)
def _column_number(letters: str) -> int:
    return sum(26**n * (ord(one) - ord("@")) for n, one in enumerate(letters.upper()[:8][::-1]))
