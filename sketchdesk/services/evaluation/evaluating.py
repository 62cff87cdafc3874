"""Measure the methods on a user's own folders. Nothing is enrolled or kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sketchdesk.core.errors import InputError
from sketchdesk.core.notes import Note
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.evaluation.protocols import (
    QUERY_SIZES,
    RANKS,
    Identification,
    Retrieval,
    draw_queries,
    identify,
    retrieve,
)
from sketchdesk.intake.files.folders import PersonFrom
from sketchdesk.matching.channels import Probe
from sketchdesk.matching.methods.registry import METHODS, method_named
from sketchdesk.services.evaluation.experiment import Experiment
from sketchdesk.services.evaluation.misses import Miss
from sketchdesk.services.faces.folders import distinct_probes, list_files
from sketchdesk.services.faces.probes import examine, open_tile
from sketchdesk.services.models.model_set import ModelSet

QUERIES = 120
Table = tuple[list[str], list[list[str]]]


@dataclass(frozen=True)
class IdentificationReport:
    results: tuple[Identification, ...]
    misses: dict[str, tuple[Miss, ...]]
    """By method, the worst first."""
    people: int
    probes: int
    strangers: int
    """Probes of people who are not in the gallery. They count in the absent-person test alone."""
    skipped: tuple[Note, ...]
    notes: tuple[str, ...]

    def table(self) -> Table:
        ranks = ["came first" if rank == 1 else f"in top {rank}" for rank in RANKS]
        header = [
            "method",
            *ranks,
            "found at 0.1% false alarms",
            "absent, yet someone stood out",
            "first and stood out",
        ]
        return header, [
            [
                METHODS[one.method].title,
                *map(str, one.rates.values()),
                "too few people" if one.true_accepts is None else f"{100 * one.true_accepts:.1f}",
                str(one.false_standouts or "not calibrated"),
                str(one.true_standouts or ""),
            ]
            for one in self.results
        ]


@dataclass(frozen=True)
class RetrievalReport:
    results: tuple[Retrieval, ...]
    people: int
    photos: int
    skipped: tuple[Note, ...]
    notes: tuple[str, ...]

    def table(self) -> Table:
        return ["method", "images in query", "right at break-even", "without the query's own"], [
            [
                METHODS[one.method].title,
                str(one.images),
                str(one.break_even),
                str(one.break_even_left_out),
            ]
            for one in self.results
        ]


def _checked(methods: Sequence[str]) -> list[str]:
    if not methods:
        raise InputError(f"choose methods from {', '.join(METHODS)}")
    return list(dict.fromkeys(method_named(one, baselines=True).key for one in methods))


class Evaluating:
    def __init__(self, matcher: ModelSet) -> None:
        self._matcher = matcher

    def identification(
        self,
        gallery: str | Path,
        probes: str | Path,
        *,
        train: str | Path | None = None,
        methods: Sequence[str] = ("auto",),
        person_from: PersonFrom = "file",
        progress: Progress = SILENT,
    ) -> IdentificationReport:
        """A probe belongs to the gallery person with the same id."""
        methods, files = _checked(methods), list_files(Path(probes), person_from)
        known = {file.person.casefold() for file in list_files(Path(gallery), person_from)}
        probed = {file.person.casefold() for file in files}
        if known.isdisjoint(probed):
            other = "folder" if person_from == "file" else "file"
            raise InputError(
                "no probe has a mate: none has the id of a gallery person. If each "
                f"person has a {other} of their own, take the person from the {other}"
            )
        bench = Experiment(
            self._matcher, Path(gallery), person_from, train, progress, probed=probed
        )
        photos, owners = bench.gallery.photos, bench.gallery.faces.owners
        numbers = {name.casefold(): number for number, name in enumerate(bench.gallery.ids)}
        exact = {name: number for number, name in enumerate(bench.gallery.ids)}
        files, copies = distinct_probes(files, numbers)
        truth = np.array(
            [exact.get(file.person, numbers.get(file.person.casefold(), -1)) for file in files]
        )
        failed: dict[int, Note] = {}

        def probe_of(row: int) -> Probe | None:
            try:
                return examine(open_tile(files[row].path)).probe()
            except InputError as error:
                failed[row] = Note(files[row].label, str(error))
                return None

        results = tuple(
            identify(method, bench.score(method), probe_of, truth, owners, progress)
            for method in methods
        )
        own_photo = dict(zip(owners.tolist()[::-1], photos[::-1], strict=True))

        def misses(result: Identification) -> tuple[Miss, ...]:
            missed = sorted(
                np.flatnonzero(result.ranks > 1).tolist(), key=lambda row: -result.ranks[row]
            )
            return tuple(
                Miss.of(
                    files[row],
                    int(result.ranks[row]) if np.isfinite(result.ranks[row]) else None,
                    own_photo[truth[row]],
                    photos[result.first[row]] if result.first[row] >= 0 else None,
                )
                for row in missed
            )

        skipped = (*bench.skipped, *(failed[row] for row in sorted(failed)))
        return IdentificationReport(
            results,
            {one.method: misses(one) for one in results},
            len(exact),
            int((truth >= 0).sum()),
            sum(row not in failed for row in np.flatnonzero(truth < 0).tolist()),
            skipped,
            (*bench.notes, *copies),
        )

    def retrieval(
        self,
        folder: str | Path,
        *,
        methods: Sequence[str] = ("auto",),
        person_from: PersonFrom = "folder",
        progress: Progress = SILENT,
    ) -> RetrievalReport:
        """Queries of 1, 2 and 3 of a person's photos, against all the photos."""
        methods = _checked(methods)
        bench = Experiment(self._matcher, Path(folder), person_from, None, progress)
        faces = bench.gallery.faces
        if len(bench.gallery.ids) < 2:
            raise InputError(
                "retrieval needs at least two people, and these photos count as one: "
                "put each person's photos in a folder of their own"
            )
        queries = [
            drawn for size in QUERY_SIZES if len(drawn := draw_queries(faces.owners, size, QUERIES))
        ]
        if not queries:
            raise InputError(
                "nobody has two photos: give each person a folder, and take the person "
                "from the folder"
            )

        def probe_of(key: int) -> Probe | None:
            return Probe.of_face(*faces.face(key), "photo") if faces.allowed[key] else None

        results = tuple(
            retrieve(method, score, probe_of, faces.owners, drawn, progress)
            for method, score in ((one, bench.score(one)) for one in methods)
            for drawn in queries
        )
        return RetrievalReport(
            results,
            len(bench.gallery.ids),
            len(faces.owners),
            tuple(bench.skipped),
            tuple(bench.notes),
        )
