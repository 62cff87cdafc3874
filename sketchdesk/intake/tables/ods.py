"""Measure an ODS workbook before calamine expands its repeated rows and cells."""

from xml.etree import ElementTree
from zipfile import ZipFile

from sketchdesk.intake.tables.xlsx import check_cell_count

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def check_extent(archive: ZipFile) -> None:
    """Empty cells after the last value do not count: LibreOffice writes them by the million."""
    earlier_sheets = row = rows = columns = 0
    with archive.open("content.xml") as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag == f"{_TABLE}table":
                earlier_sheets += rows * columns
                row = rows = columns = 0
            elif element.tag == f"{_TABLE}table-row":
                row += int(element.get(f"{_TABLE}number-rows-repeated", 1))
                column = 0
                for cell in element:
                    column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                    if len(cell) or _VALUE_TYPE in cell.attrib:
                        rows, columns = row, max(columns, column)
                check_cell_count(earlier_sheets + rows * columns)
                element.clear()
