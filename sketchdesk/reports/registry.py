"""The kinds of export. A new one is a module here and an entry in KINDS.

The module has `write(dossier, file)`, and `recognises(path)` for its own earlier files.
"""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import BinaryIO

from sketchdesk.core.cases.dossier import EXTRAS, Dossier
from sketchdesk.core.errors import InputError
from sketchdesk.core.files import FileKind

_LISTS = "Every candidate of each search, with rank and score"
_REVIEWS = "Every reviewer's marks, comments and verdicts"


@dataclass(frozen=True)
class ExportKind:
    name: str
    suffix: str
    title: str
    module: str
    holds: tuple[str, ...]
    """Shown before the export. It must not tell a second reviewer what the first one thinks."""
    always: tuple[str, ...] = ()
    """The EXTRAS that it always holds."""
    optional: tuple[str, ...] = ()
    """Those that it holds if asked. It never holds the rest."""
    leads_only: bool = False
    """It shows the leads that stand, and no list."""
    has_heading: bool = False

    @property
    def file_kind(self) -> FileKind:
        return FileKind(self.name, self._writer().recognises)

    def write(self, dossier: Dossier, file: BinaryIO) -> None:
        self._writer().write(dossier, file)

    def _writer(self) -> ModuleType:
        """Imported on first use, so that listing the kinds costs nothing."""
        return import_module(f"{__package__}.{self.module}")


_KINDS = (
    ExportKind(
        "report", ".pdf", "Report (PDF)", "report",
        (
            "The outcome, and each lead's photo, name and record",
            _REVIEWS,
            "The images that were searched, and a line for each search",
            "The photos and ranks of the first candidates",
            "The method and its measured limits",
        ),
        optional=tuple(EXTRAS), has_heading=True,
    ),
    ExportKind(
        "lead", ".pdf", "Lead sheet (PDF)", "lead_sheet",
        (
            "The sketch and the lead's photo, name and record, and no other candidate",
            "The reviewers' reasons, warnings, limits and lines for signatures",
        ),
        optional=tuple(EXTRAS), leads_only=True, has_heading=True,
    ),
    ExportKind(
        "bundle", ".zip", "Disclosure bundle (ZIP)", "disclosure",
        (
            _LISTS,
            _REVIEWS,
            "The untouched images and candidates' photos, and each composite's log",
            "The report, the audit entries, and hashes to check it all",
        ),
        always=tuple(EXTRAS), has_heading=True,
    ),
    ExportKind("csv", ".csv", "Candidate list (CSV)", "tabular", (_LISTS,), ("paths", "names")),
    ExportKind(
        "xlsx", ".xlsx", "Excel workbook", "workbook",
        ("The outcome, with each lead's photo", _LISTS, _REVIEWS), ("paths", "names"), ("notes",),
    ),
    ExportKind("json", ".json", "Full record (JSON)", "record", (_LISTS, _REVIEWS), tuple(EXTRAS)),
)  # fmt: skip
KINDS = {kind.name: kind for kind in _KINDS}
"""The first with a suffix is the one that the suffix alone picks."""
SUFFIXES = tuple(dict.fromkeys(kind.suffix for kind in _KINDS))


def kind_named(name: str) -> ExportKind:
    if name not in KINDS:
        raise InputError(f"{name!r} is not a kind of export: choose from {', '.join(KINDS)}")
    return KINDS[name]


def kind_for(path: Path, name: str | None = None) -> ExportKind:
    wanted = [kind_named(name)] if name else KINDS.values()
    for kind in wanted:
        if kind.suffix == path.suffix.lower():
            return kind
    endings = ", ".join(dict.fromkeys(kind.suffix for kind in wanted))
    raise InputError(f"cannot export to {path.name}: end the name with {endings}")
