"""An agency's solved cases: confirmed identifications, and PAIRS/photos with PAIRS/sketches."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from sketchdesk.core.errors import InputError
from sketchdesk.core.files import printable
from sketchdesk.core.gallery.people import Person
from sketchdesk.core.notes import Note
from sketchdesk.core.parallel import collect
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import Tile
from sketchdesk.evaluation.cross_validation import Pair
from sketchdesk.imaging.alignment import align
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.intake.files.folders import PersonFrom, SourceFile
from sketchdesk.services.faces.folders import list_files
from sketchdesk.services.faces.probes import examine, open_tile
from sketchdesk.services.faces.stored import stored_face
from sketchdesk.store.folder import Store

MOST_PAIRS = 2000


class SolvedCase(Protocol):
    """The images of a person sought, with their bytes, and who that proved to be."""

    @property
    def person(self) -> Person: ...

    @property
    def tiles(self) -> Sequence[Tile]: ...


@dataclass(frozen=True)
class SolvedPairs:
    pairs: tuple[Pair, ...]
    unpaired: tuple[Note, ...]
    """Files without a partner, or without a usable face."""


def read_pairs(folder: Path, person_from: PersonFrom | None, progress: Progress) -> SolvedPairs:
    """By default a subfolder is a person if there are several, so that none is split over folds."""
    photos, sketches = (_by_name(folder, kind) for kind in ("photos", "sketches"))
    notes, matched = [], []
    for name in dict.fromkeys([*photos, *sketches]):
        own, drawn = photos.get(name, []), sketches.get(name, [])
        if len(own) == 1 and drawn:
            matched += [(own[0], sketch) for sketch in drawn]
        else:
            reason = (
                "several photos have this name"
                if own and drawn
                else f"no {'sketch' if own else 'photo'} has this name"
            )
            notes += [Note(file.label, reason) for file in (*own, *drawn)]
    if len(matched) > MOST_PAIRS:
        raise InputError(
            f"{len(matched):,} pairs are more than the {MOST_PAIRS:,} that training takes"
        )
    subfolders = {photo.person.rpartition("/")[0] for photo, _ in matched}
    by_folder = person_from == "folder" or (person_from is None and len(subfolders) >= 6)

    def read(files: tuple[SourceFile, SourceFile]) -> Pair | Note:
        sides = []
        for file in files:
            try:
                examined = examine(open_tile(file.path))
                sides.append((examined.probe().crop, examined.tile.sha256))
            except InputError as error:
                return Note(file.label, str(error))
        (photo, photo_hash), (sketch, sketch_hash) = sides
        person = files[0].person.rpartition("/")[0] if by_folder else ""
        return Pair(person or files[0].person, photo, sketch, photo_hash, sketch_hash)

    results = collect(read, matched, progress, "Reading the pairs")
    pairs = tuple(one for one in results if isinstance(one, Pair))
    if len({pair.person for pair in pairs}) < 2:
        raise InputError(
            f"{printable(folder)} has usable pairs of fewer than two people; a sketch "
            "needs its photo's name"
        )
    return SolvedPairs(pairs, (*notes, *(one for one in results if isinstance(one, Note))))


def pairs_of_cases(store: Store, cases: Sequence[SolvedCase], progress: Progress) -> SolvedPairs:
    """Each sketch, as the examiner corrected it, with the person's first enrolled photo."""

    def read(given: tuple[Person, Tile]) -> Pair | Note | None:
        person, tile = given
        try:
            probe = examine(tile).probe()
        except InputError as error:
            return Note(tile.name, str(error))
        if probe.kind != "sketch":
            return None
        for photo in person.photos:
            if face := stored_face(store, store.photos.row(photo.key)):
                crop = align(to_grey(face[0]), face[1])
                return Pair(person.id, crop, probe.crop, photo.sha256, tile.sha256)
        return Note(tile.name, "the identified person has no enrolled photo")

    # One sketch that is filed under two cases of one person counts once.
    images = {
        (case.person.id, tile.sha256): (case.person, tile)
        for case in cases
        for tile in case.tiles
        if not tile.unlike
    }
    results = collect(read, list(images.values()), progress, "Reading the identified cases")
    return SolvedPairs(
        tuple(one for one in results if isinstance(one, Pair)),
        tuple(one for one in results if isinstance(one, Note)),
    )


def _by_name(folder: Path, kind: str) -> dict[str, list[SourceFile]]:
    found = [one for one in folder.iterdir() if one.name.casefold() == kind and one.is_dir()]
    if not found:
        raise InputError(f"{printable(folder)} needs two folders in it, named photos and sketches")
    files = defaultdict(list)
    for file in list_files(found[0], "file"):
        files[file.person.casefold()].append(file)
    return dict(files)
