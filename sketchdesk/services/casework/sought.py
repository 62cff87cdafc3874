"""The unknown people whom cases seek, their images, and who they proved to be."""

from dataclasses import dataclass, replace
from datetime import date

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.cases.case import DEFAULT_CASE, Identification, Sought, SoughtImage
from sketchdesk.core.cases.runs import Run
from sketchdesk.core.edits import Edits
from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import Person
from sketchdesk.core.queries import MOST_CANDIDATES, MOST_TILES, Query, Tile
from sketchdesk.services.casework.cases import Cases
from sketchdesk.services.casework.filing import check_open, images_of_runs, refile
from sketchdesk.services.faces.probes import examine
from sketchdesk.services.gallery.browsing import read_people
from sketchdesk.store.audit import now, os_user
from sketchdesk.store.folder import Store

_RECENT_RUNS = 500


@dataclass(frozen=True)
class Identified:
    sought: Sought
    person: Person
    tiles: tuple[Tile, ...]
    """The images of the person sought, with their bytes."""


@dataclass(frozen=True, eq=False)
class SoughtFace:
    image: SoughtImage
    pixels: Pixels | None
    """Upright, with nothing masked or retouched. None if the picture is gone."""
    warnings: tuple[str, ...]


class PeopleSought:
    def __init__(self, store: Store, cases: Cases) -> None:
        self._store, self._db, self._table, self._cases = store, store.db, store.sought, cases

    def of_case(self, number: str) -> list[Sought]:
        return self._table.of_case(self._cases.key_of(number))

    def get(self, key: int) -> Sought:
        return self._table.get(key)

    def of_run(self, run: int) -> Sought:
        return self.get(self._store.runs.sought_of(run))

    def find(self, number: str, label: str | None = None) -> Sought:
        """With no label, the only one of the case."""
        known = self.of_case(number)
        found = [one for one in known if one.label.casefold() == (label or one.label).casefold()]
        if len(found) == 1:
            return found[0]
        labels = ", ".join(one.label for one in known[:20]) or "nobody yet"
        raise InputError(f"say which person sought is meant: case {number} seeks {labels}")

    def add(self, number: str, label: str = "", description: str = "") -> Sought:
        with self._db.write():
            case = self._open_case(number)
            self._check_free(case, label, None)
            key = self._table.add(case, label)
            self._table.describe(key, self.get(key).label, description.strip())
            return self._logged("add person sought", key, description.strip())

    def update(self, key: int, label: str, description: str) -> Sought:
        with self._db.write():
            if not label.strip():
                raise InputError("a person sought needs a label, such as “The driver”")
            self._check_free(self._table.case_of(key), label, key)
            self._table.describe(key, label.strip(), description.strip())
            return self._logged("edit person sought", key, description.strip())

    def join(self, key: int, *, into: int) -> Sought:
        """Two people sought of one case are the same person: make one shortlist of theirs."""
        with self._db.write():
            old = self.get(key)
            if old.case != self.get(into).case or key == into:
                raise InputError("choose another person sought of the same case")
            self._open_case(old.case)
            refile(self._store, key, into, self._store.runs.keys(key), self.images(key))
            return self._logged("join people sought", into, f"now also {old.label}")

    def runs(self, key: int) -> list[int]:
        """The oldest first."""
        return self._store.runs.keys(key)

    def short_lists(self, key: int) -> list[Run]:
        """Their latest search of each set of images, if it left anyone off its list."""
        rows = self._store.runs.rows("sought", key, _RECENT_RUNS)
        latest = [one.key for one in rows if not (one.superseded or one.named)][:MOST_TILES]
        runs = map(self._store.runs.get, reversed(latest))
        return [run for run in runs if run.query.top < min(run.people, MOST_CANDIDATES)]

    def images(self, key: int) -> list[SoughtImage]:
        return self._table.images([key])

    def faces(self, key: int, scale: float) -> list[SoughtFace]:
        """Of their latest images, to compare by eye."""
        return [self.face(image, scale) for image in self.images(key)[-MOST_TILES:]]

    def face(self, image: SoughtImage, scale: float) -> SoughtFace:
        made = image.tile.edits
        plain = Edits(
            made.points, made.crop, made.rotation, made.mirrored, auto_hide=False, page=made.page
        )
        try:
            found = examine(replace(self._cases.restore_tile(image.tile), edits=plain))
            return SoughtFace(image, found.portrait(scale), tuple(found.warnings()))
        except InputError:
            return SoughtFace(image, None, ())

    def faces_in(self, tile: Tile) -> list[Tile]:
        """The picture once for each face in it, the most prominent first."""
        found = examine(tile)
        marked = (
            replace(tile.edits, points=tuple((x, y) for x, y in face.points.tolist()))
            for face in found.faces[1:MOST_TILES]
        )
        return [found.settled(), *(replace(tile, edits=edits) for edits in marked)]

    def add_image(
        self,
        number: str,
        tile: Tile,
        sought: int | str | None = None,
        *,
        witness: str = "",
        artist: str = "",
        made: date | None = None,
    ) -> SoughtImage:
        """Without searching it. `sought` is as for `Cases.file_run`.

        Another face in a picture that they have already is another person sought.
        """
        tile = examine(tile if tile.data else self._cases.restore_tile(tile)).settled()
        with self._db.write():
            key = self._table.choose(self._open_case(number, create=True), [tile], sought)
            self._cases.keep_originals(Query((tile,)))
            image = SoughtImage(tile, witness.strip(), artist.strip(), made)
            image = self._table.keep_image(key, image)
            self._logged("add image", key, f"image {image.key}; {image.origin()}")
        return image

    def describe_image(
        self, key: int, *, witness: str = "", artist: str = "", made: date | None = None
    ) -> SoughtImage:
        with self._db.write():
            image = self._table.image(key)
            image = replace(image, witness=witness.strip(), artist=artist.strip(), made=made)
            self._logged("edit image", image.sought, f"image {key}; {image.origin()}")
            return self._table.save_image(image)

    def remove_image(self, key: int) -> Sought:
        """One that was added by mistake. Once searched, an image is part of the record."""
        with self._db.write():
            image = self._table.image(key)
            self._open_case(self.get(image.sought).case)
            if self._runs_of(image):
                raise InputError("this image was searched, so it stays on record: move it instead")
            self._table.delete_image(key)
            sought = self._logged("remove image", image.sought, f"image {key}")
        self._store.release_unnamed([image.tile.sha256], self._store.originals.discard)
        return sought

    def move_image(self, key: int, number: str, sought: int | str | None = None) -> Sought:
        """It shows someone else. Its runs go with it, and the marks that were made on them."""
        with self._db.write():
            image = self._table.image(key)
            source = image.sought
            self._open_case(self.get(source).case)
            runs = self._runs_of(image)
            images = images_of_runs(self._store, source, runs) or [image]
            target = self._cases.destination(number, source, images, sought)
            self._logged("move image", source, f"image {key}")
            refile(self._store, source, target, runs, images)
            return self.get(target)

    def query(self, key: int) -> Query:
        """Their latest images as one query, with the bytes."""
        if not (images := self.images(key)[-MOST_TILES:]):
            raise InputError(f"{self.get(key).label} has no image yet")
        return self._cases.restore(Query(tuple(image.tile for image in images)))

    def unsolved_images(self) -> list[tuple[Sought, SoughtImage]]:
        """Of those who are not identified, in open cases."""
        with self._db.read():
            is_open = {case.number for case in self._cases.all() if not case.closed}
            unsolved = {
                one.key: one
                for one in self._table.filed()
                if one.case in is_open and not one.identification
            }
            return [(unsolved[one.sought], one) for one in self._table.images(list(unsolved))]

    def identify(self, key: int, person: str, evidence: str) -> Sought:
        """Record who they proved to be. A likeness is not such evidence."""
        if not evidence.strip():
            raise InputError("say what confirmed it, such as a DNA report or a conviction")
        with self._db.write():
            if self.get(key).case == DEFAULT_CASE:
                raise InputError("move this search to a case first")
            owner = self._store.people.key_of(person)
            self._table.identify(key, owner, Identification(evidence.strip(), os_user(), now()))
            return self._logged("identify", key, f"{person}; {evidence.strip()}", person=owner)

    def withdraw_identification(self, key: int) -> Sought:
        with self._db.write():
            if not self.get(key).identification:
                raise InputError(f"{self.get(key).label} is not identified")
            self._table.identify(key, None, None)
            return self._logged("withdraw identification", key, "")

    def identified(self) -> list[Identified]:
        """Every confirmed identification, for training and evaluation."""
        found = []
        with self._db.read():
            for one in self._table.filed():
                if one.identification and (owner := self._table.identified_as(one.key)):
                    tiles = (self._cases.restore_tile(image.tile) for image in self.images(one.key))
                    (person,) = read_people(self._store, [owner])
                    found.append(Identified(one, person, tuple(t for t in tiles if t.data)))
        return found

    def _runs_of(self, image: SoughtImage) -> list[int]:
        return [
            one.key
            for one in self._store.runs.rows("sought", image.sought)
            if image.tile.sha256 in one.hashes
            and image in images_of_runs(self._store, image.sought, [one.key])
        ]

    def _open_case(self, number: str, *, create: bool = False) -> int:
        key = self._cases.key_of(number, create=create)
        check_open(self._store.cases.get(key))
        return key

    def _check_free(self, case: int, label: str, own: int | None) -> None:
        if self._table.labelled(case, label) not in (None, own):
            raise InputError(f"this case already seeks “{label.strip()}”: choose another label")

    def _logged(self, action: str, key: int, text: str, person: int | None = None) -> Sought:
        sought = self.get(key)
        entry = f"{sought.label}: {text}".rstrip(":; ")
        self._store.audit.add(action, entry, case=self._table.case_of(key), person=person)
        return sought
