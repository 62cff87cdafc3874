"""Saying what an export will hold, and writing it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from sketchdesk.core.cases.dossier import EXTRAS, Dossier
from sketchdesk.core.cases.runs import Run
from sketchdesk.core.errors import InputError
from sketchdesk.core.files import FileKind
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.words import counted
from sketchdesk.reports.registry import ExportKind, kind_for, kind_named
from sketchdesk.reports.tabular import write_csv
from sketchdesk.services.casework.cases import Cases
from sketchdesk.services.exports.gathering import HEADING, ExportScope, Gathering, extras_of
from sketchdesk.services.gallery.viewing import Gallery
from sketchdesk.services.search.targets import FolderTarget
from sketchdesk.store.admin.outputs import Contents
from sketchdesk.store.folder import Store

HEADING_LINES, HEADING_LINE_LENGTH = 4, 120


@dataclass(frozen=True)
class ExportPreview:
    """It names nobody and tells no verdict, so a second reviewer may see it."""

    holds: tuple[str, ...]
    leaves_out: tuple[str, ...]

    def lines(self) -> list[str]:
        parts = (("It will hold:", self.holds), ("It will leave out:", self.leaves_out))
        return [
            line
            for title, items in parts
            if items
            for line in (title, *(f"  - {item}" for item in items))
        ]


class Exports:
    def __init__(self, store: Store, cases: Cases, gallery: Gallery) -> None:
        self._store, self._gathering = store, Gathering(store, cases, gallery)

    @property
    def heading(self) -> str:
        """At the top of every PDF: the agency's name, then lines such as its unit and address."""
        return self._store.db.setting(HEADING) or ""

    @heading.setter
    def heading(self, text: str) -> None:
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        if len(lines) > HEADING_LINES or any(len(line) > HEADING_LINE_LENGTH for line in lines):
            raise InputError(
                f"a heading has at most {HEADING_LINES} lines of {HEADING_LINE_LENGTH} characters"
            )
        if (text := "\n".join(lines)) != self.heading:
            with self._store.db.write():
                self._store.db.set(HEADING, text)
                self._store.audit.add("set heading", " / ".join(lines))

    def check(
        self, path: str | Path, kind: str | None = None, include: Collection[str] = ()
    ) -> ExportPreview:
        """Fail before slow work, if this file cannot be written. Says what such a file holds."""
        chosen = kind_for(Path(path), kind)
        self._store.outputs.check(Path(path), chosen.file_kind)
        return _preview(chosen, extras_of(chosen, include))

    def preview(self, chosen: ExportScope, kind: str, progress: Progress = SILENT) -> ExportPreview:
        """Fails as the export would, if there is nothing to export or the policy forbids it."""
        wanted = kind_named(kind)
        dossier = self._gathering.dossier(chosen, wanted, progress)
        leads = sum(len(one.leads) for one in dossier.sought)
        if wanted.leads_only:
            amount = f"{counted(leads, 'page')}, one for each lead"
        else:
            whom = counted(len(dossier.sought), "person sought", "people sought")
            amount = f"{counted(len(dossier.runs), 'search', 'searches')} for {whom}"
        rest = () if wanted.leads_only else dossier.left_out
        return _preview(wanted, dossier.extras, [f"Case {dossier.case.number}: {amount}"], rest)

    def write(
        self,
        chosen: ExportScope,
        path: str | Path,
        kind: str | None = None,
        progress: Progress = SILENT,
    ) -> None:
        """With no `kind`, the suffix picks it."""
        guard, wanted = self._store.guard(), kind_for(Path(path), kind)
        dossier = self._gathering.dossier(chosen, wanted, progress)
        contents = self._contents(dossier, wanted)
        with self._store.outputs.write(Path(path), wanted.file_kind, contents, guard) as file:
            wanted.write(dossier, file)

    def runs(
        self,
        runs: Sequence[Run],
        path: str | Path,
        *,
        kind: str | None = None,
        include: Collection[str] = (),
        folder: FolderTarget | None = None,
        progress: Progress = SILENT,
    ) -> None:
        """These runs of one case."""
        self.write(ExportScope(runs=runs, include=include, folder=folder), path, kind, progress)

    def case(
        self,
        number: str,
        path: str | Path,
        progress: Progress = SILENT,
        *,
        kind: str | None = None,
        include: Collection[str] = (),
    ) -> None:
        """The whole of a case."""
        self.write(ExportScope(number, include=include), path, kind, progress)

    def audit_log(self, path: str | Path) -> None:
        """The whole log as CSV, with all that is needed to check its chain."""
        header = ("number", "time", "user", "action", "text", "salt", "digest", "chain")
        kind = FileKind.starting_with("audit log", ",".join(header))
        with self._store.outputs.write(Path(path), kind, Contents(gallery=True)) as file:
            write_csv(
                file, header, (tuple(vars(one).values()) for one in self._store.audit.entries())
            )

    def _contents(self, dossier: Dossier, kind: ExportKind) -> Contents:
        """Whom the file holds, so that an expungement's receipt can list it."""
        runs = [] if kind.leads_only else dossier.runs
        leads = [found for one in dossier.sought for found in one.leads]
        listed = [one for run in runs if not run.key for one in run.candidates]
        shown = [one for one in dossier.sought if one.leads or not kind.leads_only]
        tiles = [image.tile for one in shown for image in one.images]
        for query in (*(run.query for run in runs), *dossier.saved_queries.values()):
            tiles += query.tiles
        known = (one.sought.identification for one in shown)
        return Contents(
            [run.key for run in runs if run.key],
            photos={
                *(tile.sha256 for tile in tiles),
                *(found.photo.sha256 for found in leads),
                *filter(None, map(dossier.pictures.photo_hash, listed)),
            },
            ids={
                *(one.person for one in listed),
                *(found.lead.person for found in leads),
                *(one.person for one in known if one),
            },
            case=self._store.cases.find(dossier.case.number),
        )


def _preview(
    kind: ExportKind, extras: frozenset[str], scope: Sequence[str] = (), rest: Sequence[str] = ()
) -> ExportPreview:
    held = (text for name, text in EXTRAS.items() if name in extras)
    unsaid = (text for name, text in EXTRAS.items() if name not in extras)
    return ExportPreview(
        (*scope, *kind.holds, *held), (*unsaid, *(one[0].upper() + one[1:] for one in rest))
    )
