"""Where an evaluation's gallery and probes come from: folders, or the workspace itself."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from sketchdesk.core.arrays import Pixels, Points
from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import Booking
from sketchdesk.core.notes import Note
from sketchdesk.core.progress import Progress
from sketchdesk.imaging.decoding import decode
from sketchdesk.intake.files.folders import PersonFrom, SourceFile
from sketchdesk.matching.channels import FaceModel
from sketchdesk.matching.scoring.memory_gallery import MemoryFaces
from sketchdesk.services.evaluation.misses import GalleryImage, ProbeImage
from sketchdesk.services.faces.folders import FolderGallery, FolderPhoto
from sketchdesk.services.faces.identical_files import copies_among, copy_note
from sketchdesk.services.faces.probes import open_tile
from sketchdesk.services.gallery.browsing import read_people
from sketchdesk.services.models.model_set import ModelSet
from sketchdesk.services.models.pairs import SolvedCase
from sketchdesk.store.folder import Store

MOST_PEOPLE = 10_000
"""Of an enrolled gallery: every probe is scored against every photo, in memory."""


@dataclass(frozen=True, eq=False)
class EvaluatedGallery:
    faces: MemoryFaces
    ids: Sequence[str]
    """By the numbers in `faces.owners`."""
    images: Sequence[GalleryImage]
    notes: Sequence[str]
    skipped: Sequence[Note] = ()
    records: Mapping[str, Booking] = field(default_factory=dict)
    """By id. Only enrolled people have one."""


def folder_gallery(
    folder: Path,
    person_from: PersonFrom,
    models: Sequence[FaceModel],
    probed: Collection[str],
    progress: Progress,
) -> EvaluatedGallery:
    def face(photo: FolderPhoto) -> tuple[Pixels, Points | None]:
        return decode(photo.data()), photo.points

    found = FolderGallery(folder, person_from, models, progress, {one.casefold() for one in probed})
    images = [
        GalleryImage(one.label, one.person, one.sha256, partial(face, one)) for one in found.photos
    ]
    return EvaluatedGallery(found.faces, found.ids, images, found.notes, found.skipped)


def enrolled_gallery(
    store: Store, model_set: ModelSet, models: Sequence[FaceModel], probed: Collection[str]
) -> EvaluatedGallery:
    """From the stored templates. A large gallery is sampled, with every probe's person in it."""
    owners = store.photos.owners()
    everyone = np.unique(owners[owners > 0])
    if not len(everyone):
        raise InputError("the gallery is empty: enrol some photos, or choose a folder of photos")
    mates = np.isin(everyone, [store.people.key_if_known(one) or 0 for one in probed])
    order = np.lexsort((np.random.default_rng(0).random(len(everyone)), ~mates))
    chosen = np.sort(everyone[order[: max(MOST_PEOPLE, int(mates.sum()))]])
    people = [one for one in read_people(store, chosen.tolist()) if one.photos]
    photos = [photo for one in people for photo in one.photos]
    keys, stored = np.array([one.key for one in photos]), model_set.faces(models, owners > 0)
    faces = MemoryFaces(
        np.repeat(np.arange(len(people)), [len(one.photos) for one in people]),
        {one.id: stored.templates(one.id, keys) for one in models},
        {one.id: one.code for one in models},
        lambda row: stored.face(photos[row].key),
        keys > 0,
    )
    sampled = (
        f"The gallery is a sample of {len(people):,} of the {len(everyone):,} enrolled people. "
        "Among all of them, the right person is lower in the list."
    )
    return EvaluatedGallery(
        faces,
        [one.id for one in people],
        [
            GalleryImage(one.path, one.person, one.sha256, partial(stored.face, one.key))
            for one in photos
        ],
        [sampled] if len(chosen) < len(everyone) else [],
        records={one.id: Booking(one.id, one.details, one.photos[0].photo_date) for one in people},
    )


def folder_probes(files: Iterable[SourceFile]) -> list[ProbeImage]:
    def digest(file: SourceFile) -> str:
        try:
            return open_tile(file.path).sha256
        except InputError:
            return ""

    return [
        ProbeImage(one.label, one.person, digest(one), partial(open_tile, one.path))
        for one in files
    ]


def case_probes(cases: Iterable[SolvedCase]) -> list[ProbeImage]:
    """Each image as the examiner corrected it. The person's own gallery photo tests nothing."""
    probes = [
        ProbeImage(tile.name, case.person.id, tile.sha256, partial(replace, tile, weight=1.0))
        for case in cases
        for tile in case.tiles
        if not tile.unlike and all(photo.sha256 != tile.sha256 for photo in case.person.photos)
    ]
    if not probes:
        raise InputError(
            "no case has a confirmed identification yet: record one, or choose a folder of probes"
        )
    return probes


def without_copies(
    probes: Sequence[ProbeImage], mates: Collection[str]
) -> tuple[list[ProbeImage], list[str]]:
    """A copy under another name would pass for a stranger. Also gives a note for each."""
    copies = copies_among([(one.sha256, one.person) for one in probes], mates)
    notes = [copy_note(probes[row].label, probes[own].label) for row, own in copies.items()]
    return [one for row, one in enumerate(probes) if row not in copies], notes
