"""The people sought and their images, and which of them a query shows."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from sketchdesk.core.cases.case import NEW_SOUGHT, Identification, Sought, SoughtImage
from sketchdesk.core.cases.runs import REMOVED
from sketchdesk.core.errors import InputError
from sketchdesk.core.queries import Query, Tile
from sketchdesk.core.serialisation import checked_json, from_json, to_json
from sketchdesk.store.casework.cases import UNFILED
from sketchdesk.store.database import LISTED, Database
from sketchdesk.store.gallery.photos import PhotoTable

_FACE_WIDTH = 1.5
"""In distances between the eyes. Two heads that touch are about 2.2 apart."""
_SOUGHT = (
    "SELECT sought.key, number, label, description, identification, "
    "coalesce(id, former_id), people.name FROM sought JOIN cases ON cases.key = case_key "
    "LEFT JOIN people ON people.key = "
    "(SELECT coalesce(merged_into, key) FROM people WHERE key = identified)"
)


def same_face(one: Tile, other: Tile) -> bool:
    """In the same picture. Before a face is marked in it, a picture stands for any of its faces."""
    first, second = one.edits.points, other.edits.points
    if one.sha256 != other.sha256 or not (first and second):
        return one.sha256 == other.sha256
    apart = sum(map(math.dist, first, second)) / len(first)
    return apart < _FACE_WIDTH * max(math.dist(*first[:2]), math.dist(*second[:2]))


class SoughtTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, key: int) -> Sought:
        if found := self._where("sought.key = ?", key):
            return found[0]
        raise InputError(f"there is no person sought {key}; they may have been joined to another")

    def of_case(self, case: int) -> list[Sought]:
        return self._where("case_key = ?", case)

    def filed(self) -> list[Sought]:
        return self._where("case_key != ?", UNFILED)

    def case_of(self, key: int) -> int:
        self.get(key)
        return int(self._db.value("SELECT case_key FROM sought WHERE key = ?", key))

    def labelled(self, case: int, label: str) -> int | None:
        key: int | None = self._db.value(
            "SELECT key FROM sought WHERE case_key = ? AND label = ?", case, label.strip()
        )
        return key

    def add(self, case: int, label: str = "") -> int:
        if not label.strip():
            known = self._db.value("SELECT count(*) FROM sought WHERE case_key = ?", case)
            labels = (f"Person {number}" for number in count(known + 1))
            label = next(one for one in labels if not self.labelled(case, one))
        return self._db.insert("sought", case_key=case, label=label.strip())

    def describe(self, key: int, label: str, description: str) -> None:
        self._db.update("sought", key, {"label": label, "description": description})

    def identify(self, key: int, person: int | None, record: Identification | None) -> None:
        unnamed = record and to_json(replace(record, person="", name=None))
        values = {"identified": person, "identification": unnamed}
        self._db.update("sought", key, values)

    def identified_as(self, key: int) -> int | None:
        person: int | None = self._db.value(
            "SELECT coalesce(merged_into, people.key) FROM sought "
            "JOIN people ON people.key = identified WHERE sought.key = ?",
            key,
        )
        return person

    def is_unused(self, key: int) -> bool:
        return not self._db.row(
            "SELECT 1 FROM runs WHERE sought = ?1 UNION ALL SELECT 1 FROM verdicts "
            "WHERE sought = ?1 UNION ALL SELECT 1 FROM sought_images WHERE sought = ?1 LIMIT 1",
            key,
        )

    def delete(self, key: int) -> None:
        self._db.run("DELETE FROM sought WHERE key = ?", key)

    def wanted(self, case: int, sought: int | str | None) -> int | None:
        """By key, or by a label, which is added if need be."""
        if isinstance(sought, str):
            return (
                (self.labelled(case, sought) or self.add(case, sought)) if sought.strip() else None
            )
        if sought and self.case_of(sought) != case:
            raise InputError(f"{self.get(sought).label} is sought by another case")
        return sought or None

    def choose(self, case: int, tiles: Sequence[Tile], wanted: int | str | None) -> int:
        """The person sought whom these images are filed under, who is added if need be."""
        pictures = self._images(
            f"sha256 IN {LISTED} AND (SELECT case_key FROM sought WHERE key = sought) = ?",
            to_json([tile.sha256 for tile in tiles]),
            case,
        )
        if key := self.wanted(case, wanted):
            theirs = [image.tile for image in pictures if image.sought == key]
            # Another face in one of their pictures is another person, whoever was chosen.
            if not theirs or any(same_face(one, tile) for one in theirs for tile in tiles):
                return key
        for tile in tiles:
            for image in reversed(pictures):
                if same_face(tile, image.tile):
                    return image.sought
        known = self._db.column("SELECT key FROM sought WHERE case_key = ? LIMIT 2", case)
        is_alone = len(known) == 1 and case != UNFILED and not pictures
        joins = is_alone and (wanted != NEW_SOUGHT or self.is_unused(known[0]))
        return known[0] if joins else self.add(case)

    def showing(self, query: Query) -> list[Tile]:
        """The images that show the person sought. A gallery photo beside them only steers."""
        tiles = [tile for tile in query.tiles if tile.counts and not tile.unlike and tile.sha256]
        own = [tile for tile in tiles if not PhotoTable(self._db).holds(tile.sha256)]
        return own or tiles

    def images(self, keys: Sequence[int]) -> list[SoughtImage]:
        return self._images(f"sought IN {LISTED}", to_json(keys))

    def image(self, key: int) -> SoughtImage:
        if found := self._images("key = ?", key):
            return found[0]
        raise InputError(f"there is no image {key}; it may have been moved or expunged")

    def image_of(self, key: int, tile: Tile) -> SoughtImage | None:
        pictures = self._images("sha256 = ? AND +sought = ?", tile.sha256, key)
        return next((one for one in pictures if same_face(tile, one.tile)), None)

    def keep_image(self, key: int, image: SoughtImage) -> SoughtImage:
        """A face that is known already takes the new corrections, and keeps its origin."""
        known = self.image_of(key, image.tile) or SoughtImage(image.tile)
        kept = SoughtImage(
            replace(image.tile, weight=1.0, enabled=True, unlike=False),
            image.witness or known.witness,
            image.artist or known.artist,
            image.made or known.made,
            known.key,
            key,
        )
        return kept if kept == known else self.save_image(kept)

    def save_image(self, image: SoughtImage) -> SoughtImage:
        values = {
            "sought": image.sought,
            "sha256": image.tile.sha256,
            "record": checked_json(image),
        }
        if not image.key:
            return replace(image, key=self._db.insert("sought_images", **values))
        self._db.update("sought_images", image.key, values)
        return image

    def delete_image(self, key: int) -> None:
        self._db.run("DELETE FROM sought_images WHERE key = ?", key)

    def _images(self, condition: str, *values: object) -> list[SoughtImage]:
        rows = self._db.rows(
            f"SELECT key, record FROM sought_images WHERE {condition} ORDER BY key", *values
        )
        return [replace(from_json(SoughtImage, record), key=key) for key, record in rows]

    def _where(self, condition: str, *values: object) -> list[Sought]:
        found = []
        for key, case, label, description, record, person, name in self._db.rows(
            f"{_SOUGHT} WHERE {condition} ORDER BY sought.key", *values
        ):
            identification = record and replace(
                from_json(Identification, record), person=person or REMOVED, name=name
            )
            found.append(Sought(key, case, label, description, identification))
        return found
