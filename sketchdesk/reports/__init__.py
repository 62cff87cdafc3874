"""Exports. A format is one module with a `write` function, and one line in FORMATS."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from sketchdesk.core.dossier import Dossier
from sketchdesk.core.errors import InputError
from sketchdesk.core.files import replacing
from sketchdesk.reports import record, tabular


@dataclass(frozen=True)
class Format:
    title: str
    write: Callable[[Dossier, BinaryIO], None]


FORMATS: dict[str, Format] = {
    ".csv": Format("Candidate list (CSV)", tabular.write),
    ".json": Format("Full record (JSON)", record.write),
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
