"""The rows of an XLSX, XLS or ODS workbook as text."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from zipfile import ZipFile

from sketchdesk.core.errors import InputError
from sketchdesk.imaging.decoding import check_size, image_format
from sketchdesk.intake.files.reading import opened
from sketchdesk.intake.tables import inspection
from sketchdesk.intake.tables.delimited import Line

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MARKUP = re.compile(
    rb"[\s\xef\xbb\xbf\xfe\xff]*(?:(?=<).*?<(html|table|meta|style|div)"
    rb"|(mime-version:)|<\?xml|<workbook)",
    re.IGNORECASE | re.DOTALL,
)


def is_workbook(path: Path) -> bool:
    """False for plain text. What is neither is refused, since it would read as nonsense."""
    with opened(path) as (file, _):
        head = file.read(1000)
    if head.startswith((_ZIP, _OLE)):
        return True
    if markup := _MARKUP.match(head.replace(b"\0", b"")):
        kind = "a web page (HTML)" if markup.lastindex and b"<Workbook" not in head else "XML"
        raise InputError(f"this is {kind}, not a table: open it in Excel and save it as XLSX")
    if image_format(head[:32]):
        raise InputError("not a CSV, TSV or Excel table: save it as CSV UTF-8 or as XLSX")
    return False


class Workbook:
    def __init__(self, path: Path) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with opened(path) as (file, size):
            check_size(size)
            data = file.read(size)
        self._archive, self._formats = None, {}
        with _refusing_damage():
            if data.startswith(_ZIP):
                archive = ZipFile(io.BytesIO(data))
                inspection.check_unpacked_size(archive)
                if "xl/workbook.xml" in archive.namelist():
                    self._archive = archive
                elif "content.xml" in archive.namelist():
                    self._formats = inspection.inspect_ods(archive)
                else:
                    raise InputError("not a CSV, TSV, XLSX, XLS or ODS table")
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self._xls = data if data.startswith(_OLE) else b""
        self._has_merges = bool(self._archive or self._xls)  # Not told for ODS.
        sheets = [one for one in self._book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(one.name for one in sheets)
        self.visible = tuple(one.name for one in sheets if one.visible == SheetVisibleEnum.Visible)

    def lines(self, name: str) -> Iterator[Line]:
        with _refusing_damage():
            padded = self._formats.get(name, {})
            if self._archive:
                padded = inspection.inspect_xlsx(self._archive, name)
            elif self._xls:
                padded = inspection.inspect_xls(self._xls, name)
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=self._has_merges)
            if sheet.start is None:
                return
            left = sheet.start[1]
            merges = sheet.merged_cell_ranges if self._has_merges else None
            merged_down: dict[int, list[tuple[int, int]]] = {}
            for (top, column), (bottom, _) in merges or ():
                merged_down.setdefault(top, []).append((column - left, bottom))
            carried: dict[int, tuple[str, int]] = {}
            for row, values in enumerate(sheet.iter_rows()):
                cells = [one if isinstance(one, str) else _text(one) for one in values]
                for column, number_format in padded.get(row, {}).items():
                    index = column - left
                    if 0 <= index < len(cells) and not isinstance(values[index], str):
                        cells[index] = inspection.as_shown(cells[index], number_format)
                # A cell merged over a person's rows speaks for each of them.
                for index, bottom in merged_down.get(row, ()):
                    if 0 <= index < len(cells):
                        carried[index] = cells[index], bottom
                for index, (text, bottom) in carried.items():
                    if row <= bottom:
                        cells[index] = text
                yield row + 1, cells


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # All the digits that a spreadsheet keeps; 123.0 is 123.
    if isinstance(value, date):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in calamine is not an Exception.
        if type(error).__name__ == "PasswordError":
            raise InputError("the workbook is protected by a password") from error
        raise InputError("the workbook is damaged or incomplete") from error
