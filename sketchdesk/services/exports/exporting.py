"""Gathering what an export may hold, and nothing of any other case."""

import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from sketchdesk import __version__
from sketchdesk.core.arrays import Pixels
from sketchdesk.core.casework import DEFAULT_CASE, Case
from sketchdesk.core.dossier import Dossier
from sketchdesk.core.errors import InputError
from sketchdesk.core.files import FileKind
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.resources import resource
from sketchdesk.core.runs import Candidate, Run
from sketchdesk.imaging.alignment import align
from sketchdesk.matching.methods.registry import METHODS
from sketchdesk.reports import format_for
from sketchdesk.reports.tabular import write_csv
from sketchdesk.services.casework.cases import Cases
from sketchdesk.services.casework.reviews import Reviews
from sketchdesk.services.faces.probes import examine
from sketchdesk.services.gallery.viewing import Gallery
from sketchdesk.services.search.targets import FolderTarget
from sketchdesk.store.admin.outputs import Contents
from sketchdesk.store.audit import now, os_user
from sketchdesk.store.folder import Store


def method_texts() -> dict[str, Any]:
    return tomllib.loads(resource("report/methods.toml").read_text(encoding="utf-8"))


class Exports:
    def __init__(self, store: Store, cases: Cases, gallery: Gallery) -> None:
        self._store, self._cases, self._gallery = store, cases, gallery
        self._reviews = Reviews(store)

    def check(self, path: str | Path) -> None:
        """Fail before slow work, if this file cannot be written."""
        self._store.outputs.check(Path(path), format_for(Path(path)).kind)

    def runs(
        self,
        runs: Sequence[Run],
        path: str | Path,
        *,
        folder: FolderTarget | None = None,
        progress: Progress = SILENT,
    ) -> None:
        """These runs of one case, in the format that the suffix names."""
        self._reviews.check_second_review([run.key for run in runs])
        self._write(
            (self._cases.run(run.key) if run.key else run for run in runs),
            Path(path),
            None,
            folder,
            progress,
        )

    def case(self, number: str, path: str | Path, progress: Progress = SILENT) -> None:
        """Every run of a case, superseded ones included."""
        case, summaries = self._cases.get(number), self._cases.runs(number)[::-1]
        if case.number == DEFAULT_CASE:
            raise InputError("the default case holds unrelated searches: export one run of it")
        self._reviews.check_second_review([one.key for one in summaries])
        self._write(
            (self._cases.run(one.key) for one in summaries),
            Path(path),
            self._cases.key_of(number),
            None,
            progress,
        )

    def audit_log(self, path: str | Path) -> None:
        """The whole log as CSV, with all that is needed to check its chain."""
        header = ("number", "time", "user", "action", "text", "salt", "digest", "chain")
        kind = FileKind.starting_with("audit log", ",".join(header))
        with self._store.outputs.write(Path(path), kind, Contents(gallery=True)) as file:
            write_csv(
                file, header, (tuple(vars(one).values()) for one in self._store.audit.entries())
            )

    def _write(
        self,
        reading: Iterable[Run],
        path: Path,
        case_key: int | None,
        folder: FolderTarget | None,
        progress: Progress,
    ) -> None:
        guard = self._store.guard()
        runs = list(reading)
        self.check(path)
        numbers = {run.case for run in runs}
        if len(numbers) != 1:
            raise InputError(
                "an export holds the runs of one case" if runs else "there is no run to export"
            )
        keys, texts = [run.key for run in runs if run.key], method_texts()
        pictures = _Pictures(self._store, self._cases, self._gallery, runs, folder, progress)
        dossier = Dossier(
            self._cases.find(runs[0].case) or Case(runs[0].case),
            tuple(runs),
            tuple(self._reviews.of_runs(keys)),
            tuple(self._store.audit.about(case_key, keys)),
            os_user(),
            now(),
            __version__,
            {key: (one.title, one.description) for key, one in METHODS.items()},
            tuple(texts["limits"]),
            pictures.original,
            pictures.photo_hash,
            pictures.aligned_tile,
            pictures.aligned_photo,
        )
        listed = [one for run in runs if not run.key for one in run.candidates]
        digests = [tile.sha256 for run in runs for tile in run.query.tiles]
        digests += filter(None, map(pictures.photo_hash, listed))
        contents = Contents(keys, photos=digests, ids=[one.person for one in listed])
        chosen = format_for(path)
        with self._store.outputs.write(path, chosen.kind, contents, guard) as file:
            chosen.write(dossier, file)


class _Pictures:
    def __init__(
        self,
        store: Store,
        cases: Cases,
        gallery: Gallery,
        runs: Sequence[Run],
        folder: FolderTarget | None,
        progress: Progress,
    ) -> None:
        self._store, self._cases, self._gallery, self._progress = store, cases, gallery, progress
        self._folder = folder
        photos = folder.gallery.photos if folder else []
        self._by_label = {photo.label: key for key, photo in enumerate(photos)}
        self._by_hash = {photo.sha256: photo for photo in photos}
        self._unstored = {
            tile.sha256: tile.data for run in runs for tile in run.query.tiles if tile.data
        }

    def original(self, digest: str) -> bytes | None:
        self._progress.report("Exporting")
        if digest in self._by_hash:
            return self._by_hash[digest].data()
        return self._unstored.get(digest) or (self._store.original(digest) if digest else None)

    def photo_hash(self, candidate: Candidate) -> str | None:
        if self._folder:
            return self._folder.gallery.photos[self._by_label[candidate.photo]].sha256
        digest = self._store.db.value(
            "SELECT sha256 FROM photos WHERE key = ?", candidate.photo_key
        )
        return digest.hex() if digest else None

    def aligned_tile(self, run: Run, index: int) -> Pixels | None:
        try:
            return examine(
                (self._cases.restore(run.query) if run.key else run.query).tiles[index]
            ).aligned(2)
        except InputError:
            return None

    def aligned_photo(self, candidate: Candidate) -> Pixels | None:
        self._progress.report("Exporting")
        if self._folder:
            return align(*self._folder.faces.face(self._by_label[candidate.photo]))
        return self._gallery.aligned(candidate.photo_key, 1.5) if candidate.photo_key else None
