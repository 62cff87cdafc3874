"""Exports. A format is one module with a `write` function, and one line in FORMATS."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from sketchdesk.core.dossier import Dossier
from sketchdesk.core.errors import InputError
from sketchdesk.core.files import replacing


@dataclass(frozen=True)
class Format:
    title: str
    module: str
    """Imported on first use, so that listing the formats costs nothing."""

    def write(self, dossier: Dossier, file: BinaryIO) -> None:
        import_module(f"{__name__}.{self.module}").write(dossier, file)


FORMATS: dict[str, Format] = {
    ".csv": Format("Candidate list (CSV)", "tabular"),
    ".xlsx": Format("Excel workbook", "workbook"),
    ".json": Format("Full record (JSON)", "record"),
    ".pdf": Format("Report (PDF)", "pdf"),
    ".zip": Format("Disclosure bundle (ZIP)", "disclosure"),
}


def format_for(path: Path) -> Format:
    try:
        return FORMATS[path.suffix.lower()]
    except KeyError:
        raise InputError(
            f"cannot export to {path.name}: end the name with one of {', '.join(FORMATS)}"
        ) from None


def write_report(dossier: Dossier, path: Path) -> None:
    """Write the format that the suffix names. A failure leaves the older file, or none."""
    write = format_for(path).write
    with replacing(path) as file:
        write(dossier, file)
