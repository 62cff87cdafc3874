"""Exports. A format is one module with a `write` function, and one line in FORMATS."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from sketchdesk.core.dossier import Dossier
from sketchdesk.core.errors import InputError
from sketchdesk.core.files import FileKind


@dataclass(frozen=True)
class Format:
    suffix: str
    title: str
    module: str
    """Imported on first use, so that listing the formats costs nothing."""

    @property
    def kind(self) -> FileKind:
        return FileKind(self.suffix, import_module(f"{__name__}.{self.module}").recognises)

    def write(self, dossier: Dossier, file: BinaryIO) -> None:
        import_module(f"{__name__}.{self.module}").write(dossier, file)


FORMATS: dict[str, Format] = {
    ".csv": Format("csv", "Candidate list (CSV)", "tabular"),
    ".xlsx": Format("xlsx", "Excel workbook", "workbook"),
    ".json": Format("json", "Full record (JSON)", "record"),
    ".pdf": Format("pdf", "Report (PDF)", "pdf"),
    ".zip": Format("zip", "Disclosure bundle (ZIP)", "disclosure"),
}


def format_for(path: Path) -> Format:
    try:
        return FORMATS[path.suffix.lower()]
    except KeyError:
        raise InputError(
            f"cannot export to {path.name}: end the name with one of {', '.join(FORMATS)}"
        ) from None
