"""Measure the methods on a user's own images. Nothing is enrolled or kept."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.core.errors import InputError, PolicyError
from sketchdesk.core.files import printable
from sketchdesk.core.notes import Note
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.words import counted
from sketchdesk.evaluation.cross_validation import Pair
from sketchdesk.evaluation.protocols import (
    QUERY_SIZES,
    IdentificationResult,
    draw_queries,
    identify,
    retrieve,
)
from sketchdesk.intake.files.folders import PersonFrom
from sketchdesk.matching.channels import Probe
from sketchdesk.matching.methods.registry import METHODS, method_named
from sketchdesk.services.evaluation import sources
from sketchdesk.services.evaluation.experiment import Experiment
from sketchdesk.services.evaluation.groups import columns_of, groups_of, records_in
from sketchdesk.services.evaluation.misses import Miss, ProbeImage
from sketchdesk.services.evaluation.results import IdentificationReport, RetrievalReport
from sketchdesk.services.faces.folders import list_files
from sketchdesk.services.faces.probes import examine
from sketchdesk.services.models.model_set import Models, ModelSet
from sketchdesk.services.models.pairs import read_pairs
from sketchdesk.services.policy import read_policy
from sketchdesk.store.folder import Store

QUERIES = 120


class Evaluating:
    def __init__(self, store: Store, model_set: ModelSet) -> None:
        self._store, self._model_set = store, model_set

    def identification(
        self,
        gallery: str | Path | None = None,
        probes: str | Path | None = None,
        *,
        train: str | Path | None = None,
        methods: Sequence[str] = ("auto",),
        person_from: PersonFrom = "file",
        table: str | Path | None = None,
        by: Sequence[str] = (),
        progress: Progress = SILENT,
    ) -> IdentificationReport:
        """A probe belongs to the gallery person with the same id.

        Without `gallery` the enrolled people are searched; without `probes`, with the images of
        the cases that have a confirmed identification. `table` holds details to report by, and
        `by` names columns to report by besides the usual ones.
        """
        methods, guard = _checked(methods), self._store.guard()
        listed = records_in(Path(table)) if table else {}
        images = (
            sources.folder_probes(list_files(Path(probes), person_from))
            if probes
            else sources.case_probes(self._model_set.trainings.cases())
        )
        probed = {one.person for one in images}
        if gallery:
            _check_mates(
                [one.person for one in list_files(Path(gallery), person_from)], probed, person_from
            )
            models = self._model_set.models(progress)
            found = sources.folder_gallery(
                Path(gallery), person_from, models.face_models, probed, progress
            )
        else:
            models = self._admitted(probes, len(images), progress)
            found = sources.enrolled_gallery(
                self._store, self._model_set, models.face_models, probed
            )
            _check_mates(found.ids, probed, person_from)
        exact = {name: number for number, name in enumerate(found.ids)}
        numbers = {name.casefold(): number for name, number in exact.items()}
        images, copies = sources.without_copies(images, numbers)
        truth = np.array(
            [exact.get(one.person, numbers.get(one.person.casefold(), -1)) for one in images]
        )
        mates = [found.ids[number] if number >= 0 else "" for number in truth.tolist()]
        columns = columns_of(
            [listed.get(one.casefold()) or found.records.get(one) for one in mates], by
        )
        if table and not any(one.casefold() in listed for one in mates):
            raise InputError(f"no row of {printable(table)} has the id of a probe's person")

        own_photos = (
            one
            for one, owner in zip(found.images, np.isin(found.faces.owners, truth), strict=True)
            if owner
        )
        hashes = {one.sha256 for one in images} | {one.sha256 for one in own_photos}
        enrolled_mates = set(mates).intersection(found.records)

        def is_tested(pair: Pair) -> bool:
            return pair.person in enrolled_mates or not hashes.isdisjoint(
                (pair.photo_hash, pair.sketch_hash)
            )

        solved = read_pairs(Path(train), None, progress) if train else None
        experiment = Experiment(
            self._model_set,
            models,
            found.faces,
            solved.pairs if solved else None,
            is_tested,
            progress,
        )
        forbidden = not gallery and read_policy(self._store).forbid_sketches
        failed: dict[int, Note] = {}

        def probe_of(row: int) -> Probe | None:
            try:
                probe = examine(images[row].tile()).probe()
            except InputError as error:
                failed[row] = Note(images[row].label, str(error))
                return None
            if forbidden and probe.kind == "sketch":
                raise PolicyError(
                    f"this workspace's policy forbids sketches, and {images[row].label} is one"
                )
            return probe

        results = tuple(
            identify(
                method, experiment.score(method), probe_of, truth, found.faces.owners, progress
            )
            for method in methods
        )
        guard.check()
        return IdentificationReport(
            results,
            {one.method: _misses(one, images, truth, found) for one in results},
            tuple(group for one in results for group in groups_of(one, columns, truth)),
            len(exact),
            int((truth >= 0).sum()),
            sum(row not in failed for row in np.flatnonzero(truth < 0).tolist()),
            (
                *found.skipped,
                *(solved.unpaired if solved else ()),
                *map(failed.__getitem__, sorted(failed)),
            ),
            (*experiment.notes, *found.notes, *copies),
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
        methods, models = _checked(methods), self._model_set.models(progress)
        found = sources.folder_gallery(Path(folder), person_from, models.face_models, (), progress)
        faces, hashes = found.faces, {one.sha256 for one in found.images}
        if len(found.ids) < 2:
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
        experiment = Experiment(
            self._model_set, models, faces, None, lambda pair: pair.photo_hash in hashes, progress
        )

        def probe_of(key: int) -> Probe | None:
            return Probe.of_face(*faces.face(key), "photo") if faces.allowed[key] else None

        results = tuple(
            retrieve(method, score, probe_of, faces.owners, drawn, progress)
            for method, score in ((one, experiment.score(one)) for one in methods)
            for drawn in queries
        )
        notes = *experiment.notes, *found.notes
        return RetrievalReport(
            results, len(found.ids), len(faces.owners), tuple(found.skipped), notes
        )

    def _admitted(self, probes: str | Path | None, count: int, progress: Progress) -> Models:
        """Misses name enrolled people, so this is logged and under the policy, like a search."""
        if probes and read_policy(self._store).require_case:
            raise PolicyError(
                "this workspace's policy requires a case for every search of its gallery: "
                "evaluate with the identified cases, or against a folder of photos"
            )
        source = printable(Path(probes).absolute()) if probes else "identified cases"
        self._store.audit.add("evaluate gallery", f"{counted(count, 'probe')} from {source}")
        self._model_set.make_ready(progress)
        return self._model_set.models(progress)


def _checked(methods: Sequence[str]) -> list[str]:
    if not methods:
        raise InputError(f"choose methods from {', '.join(METHODS)}")
    return list(dict.fromkeys(method_named(one, baselines=True).key for one in methods))


def _check_mates(known: Sequence[str], probed: set[str], person_from: PersonFrom) -> None:
    if set(map(str.casefold, known)).isdisjoint(map(str.casefold, probed)):
        other = "folder" if person_from == "file" else "file"
        raise InputError(
            "no probe has a mate: none has the id of a gallery person. If each "
            f"person has a {other} of their own, take the person from the {other}"
        )


def _misses(
    result: IdentificationResult,
    probes: Sequence[ProbeImage],
    truth: Vector,
    gallery: sources.EvaluatedGallery,
) -> tuple[Miss, ...]:
    images, ranks = gallery.images, result.ranks
    own_photo = dict(zip(gallery.faces.owners.tolist()[::-1], images[::-1], strict=True))
    return tuple(
        Miss.of(
            probes[row],
            int(ranks[row]) if np.isfinite(ranks[row]) else None,
            own_photo[truth[row]],
            images[result.first[row]] if result.first[row] >= 0 else None,
        )
        for row in sorted(np.flatnonzero(ranks > 1).tolist(), key=lambda row: -ranks[row])
    )
