"""Measure the methods on a user's own folders. Nothing is enrolled or kept."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from sketchdesk.core.arrays import Matrix
from sketchdesk.core.errors import InputError
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.queries import EVALUATED, method_named
from sketchdesk.evaluation.cross_validation import cross_validate, pair_templates
from sketchdesk.evaluation.protocols import (
    QUERY_SIZES,
    RANKS,
    Identification,
    Retrieval,
    Score,
    draw_queries,
    identify,
    retrieve,
)
from sketchdesk.intake.folders import PersonFrom
from sketchdesk.matching.baselines import BASELINES
from sketchdesk.matching.channels import Probe
from sketchdesk.matching.fusion import Fusion
from sketchdesk.matching.mcca import train_mcca
from sketchdesk.matching.mcca_pairs import MOST_MADE_PAIRS, paper_features
from sketchdesk.matching.methods import Scorer
from sketchdesk.matching.trained import TrainedChannel, train_on_templates
from sketchdesk.services.folders import FolderGallery, distinct_probes, list_files
from sketchdesk.services.imports import Note
from sketchdesk.services.matcher import Matcher, pairs_made_from
from sketchdesk.services.misses import Miss
from sketchdesk.services.pairs import read_pairs
from sketchdesk.services.probes import examine, open_tile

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
                EVALUATED[one.method],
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
                EVALUATED[one.method],
                str(one.images),
                str(one.break_even),
                str(one.break_even_left_out),
            ]
            for one in self.results
        ]


class _Bench:
    """A folder's photos, and a scoring function for each method."""

    def __init__(
        self,
        matcher: Matcher,
        folder: Path,
        person_from: PersonFrom,
        train: str | Path | None,
        progress: Progress,
        *,
        probed: Collection[str] = (),
    ) -> None:
        self._matcher, self._progress, self._models = matcher, progress, matcher.models(progress)
        solved = read_pairs(Path(train), None, progress) if train else None
        self._pairs = solved.pairs if solved else ()
        self.gallery = FolderGallery(folder, person_from, self._models.describers, progress, probed)
        self.skipped = [*self.gallery.skipped, *(solved.unpaired if solved else ())]
        self.notes = [
            f"Best uses {name}: {version}." for name, version in self._models.versions.items()
        ]
        self.notes += self.gallery.notes
        if solved:
            seen = {pair.photo_hash for pair in solved.pairs}.intersection(
                one.sha256 for one in self.gallery.photos
            )
            self.notes += (
                [
                    f"{len(seen)} training photos are also in the gallery, which flatters "
                    "the figures."
                ]
                if seen
                else []
            )
        self._features = cache(self._training_features)

    def score(self, method: str) -> Score:
        faces, channels = self.gallery.faces, self._models.channels
        if method == "auto" and self._pairs:
            channels = [one for one in channels if not isinstance(one, TrainedChannel)]
            validation = cross_validate(self._pairs, self._progress, with_mcca=False)
            if weight := validation.weight if validation else 0:
                channels.append(
                    TrainedChannel(
                        train_on_templates(*pair_templates(self._pairs, self._progress)), weight
                    )
                )
            self.notes.append(
                f"Cross-validation gave the training pairs a weight of {weight:g} in Best."
            )
        scorer = Scorer(faces, Fusion(channels, faces), shortlist=None)
        if method == "auto":
            return partial(scorer.best, mode="same")
        if method == "cica":
            return partial(scorer.cica, progress=self._progress)
        fit = (
            partial(train_mcca, progress=self._progress) if method == "mcca" else BASELINES[method]
        )
        return partial(scorer.learned, fit(*self._features()), progress=self._progress)

    def _training_features(self) -> tuple[Matrix, Matrix]:
        trainings, faces = self._matcher.trainings, self.gallery.faces
        active = trainings.active()
        if pairs := self._pairs or (trainings.pairs(active) if active else ()):
            photos, sketches = [one.photo for one in pairs], [one.sketch for one in pairs]
            self.notes.append(f"MCCA and its baselines learned from {len(pairs)} solved pairs.")
        else:
            photos, sketches = pairs_made_from(
                faces, faces.cohort()[:MOST_MADE_PAIRS], self._progress
            )
            self.notes.append(
                "MCCA and its baselines learned from generated sketches of the gallery's photos."
            )
        return paper_features(photos, self._progress), paper_features(sketches, self._progress)


def _checked(methods: Sequence[str]) -> list[str]:
    methods = [method_named(one) for one in methods]
    if not methods or set(methods) - set(EVALUATED):
        raise InputError(f"choose methods from {', '.join(EVALUATED)}")
    return list(dict.fromkeys(methods))


class Evaluating:
    def __init__(self, matcher: Matcher) -> None:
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
        bench = _Bench(self._matcher, Path(gallery), person_from, train, progress, probed=probed)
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
        bench = _Bench(self._matcher, Path(folder), person_from, None, progress)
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
