"""Reading the gallery, a screenful at a time, however large it is."""

from collections.abc import Iterator, Sequence
from typing import overload

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.core.cases.runs import REMOVED
from sketchdesk.core.gallery.people import Details, Person, Photo
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery.people import details_of

_PAGE = 500


def read_people(store: Store, keys: Sequence[int]) -> list[Person]:
    """With their enrolled photos."""
    photos: dict[str, list[Photo]] = {}
    with store.db.read():
        rows = store.people.rows(keys)
        for photo in store.photos.enrolled_of(keys):
            photos.setdefault(photo.person, []).append(photo)
    return [
        Person(row["id"], details_of(row), tuple(photos.get(row["id"], ())))
        if row["id"] is not None
        else Person(REMOVED, Details(), ())
        for row in (rows[key] for key in keys)
    ]


class People(Sequence[Person]):
    """A lazy list. Who is in it is fixed when it is made; details are read when asked for."""

    def __init__(self, store: Store, keys: Vector | None = None) -> None:
        self._store, self._keys = store, keys
        with store.db.read():
            last, hidden = store.people.last_key(), np.sort(store.people.without_photos())
        self._last, self._hidden = last, hidden
        self._length = last - len(hidden) if keys is None else len(keys)
        self._shown_before = hidden - 1 - np.arange(len(hidden))

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> Person: ...
    @overload
    def __getitem__(self, index: slice) -> list[Person]: ...
    def __getitem__(self, index: int | slice) -> Person | list[Person]:
        positions = np.array(range(len(self))[index], np.int64, ndmin=1)
        people = read_people(self._store, self.keys_at(positions).tolist())
        return people if isinstance(index, slice) else people[0]

    def __iter__(self) -> Iterator[Person]:
        for start in range(0, len(self), _PAGE):
            yield from self[start : start + _PAGE]

    def keys_at(self, positions: Vector) -> Vector:
        """Keys stay the same from one list to the next, while positions shift."""
        if self._keys is None:
            skipped = np.searchsorted(self._shown_before, positions, side="right")
            return np.asarray(positions + 1 + skipped)
        return self._keys[positions]

    def positions_of(self, keys: Vector) -> Vector:
        """Of those keys that are in this list."""
        if self._keys is not None:
            return np.flatnonzero(np.isin(self._keys, keys))
        keys = keys[(keys <= self._last) & ~np.isin(keys, self._hidden)]
        return np.asarray(keys - 1 - np.searchsorted(self._hidden, keys))

    def position(self, person: str) -> int | None:
        found = self.positions_of(np.array([self._store.people.key_of(person)]))
        return int(found[0]) if len(found) else None


class Photos(Sequence[Photo]):
    """A lazy list of the photos in one state, the newest first."""

    def __init__(self, store: Store, state: str) -> None:
        self._store = store
        self._keys = np.sort(store.photos.set_aside(state))[::-1]

    def __len__(self) -> int:
        return len(self._keys)

    @overload
    def __getitem__(self, index: int) -> Photo: ...
    @overload
    def __getitem__(self, index: slice) -> list[Photo]: ...
    def __getitem__(self, index: int | slice) -> Photo | list[Photo]:
        keys = np.atleast_1d(self._keys[index]).tolist()
        photos = self._store.photos.listed(keys)
        found = sorted(photos, key=lambda photo: photo.key, reverse=keys[:1] > keys[-1:])
        return found if isinstance(index, slice) else found[0]

    def keys_at(self, positions: Vector) -> Vector:
        return self._keys[positions]

    def positions_of(self, keys: Vector) -> Vector:
        return np.flatnonzero(np.isin(self._keys, keys))
