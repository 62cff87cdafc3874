"""What a search runs against: the workspace's gallery, or a folder."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from sketchdesk.core.gallery.filters import Filters
from sketchdesk.core.progress import Progress
from sketchdesk.matching.methods.method import References
from sketchdesk.services.faces.folders import FolderGallery
from sketchdesk.services.models.model_set import Models, ModelSet
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery.filtering import select
from sketchdesk.store.searching import names_of_photos

_BLOCK = 10_000
"""Photos that are scored in full at one time: about 100 MB."""


class Target(ABC):
    """One state of a gallery, ready to be scored."""

    references: References
    people: int
    filtered_out: int = 0
    revision: int = 0

    @abstractmethod
    def names(self, keys: Sequence[int]) -> list[tuple[str, str | None, str]]:
        """Each photo's person, name and path."""

    @abstractmethod
    def owners_of(self, hashes: Sequence[str]) -> set[int]: ...


class GalleryTarget(Target):
    def __init__(
        self,
        store: Store,
        model_set: ModelSet,
        filters: Filters,
        progress: Progress,
        earlier: "GalleryTarget | None",
    ) -> None:
        self._store, self._model_set, self.filters = store, model_set, filters
        self.revision = store.revision()
        unchanged = earlier.references if earlier and earlier.revision == self.revision else None
        with store.db.read():
            selection = select(store.db, filters)
        self.people, self.filtered_out = selection.people, selection.filtered_out
        self.references = model_set.references(selection.allowed, progress, unchanged)

    def names(self, keys: Sequence[int]) -> list[tuple[str, str | None, str]]:
        return names_of_photos(self._store.db, keys)

    def owners_of(self, hashes: Sequence[str]) -> set[int]:
        photos = (photo for digest in hashes for photo in self._store.photos.with_hash(digest))
        return {photo["person"] for photo in photos if photo["state"] == "enrolled"}

    def in_blocks(self, progress: Progress) -> Iterator[References]:
        """Every photo, with no shortlist, a few at a time."""
        allowed = self.references.faces.allowed
        keys = np.flatnonzero(allowed)
        for start in range(0, len(keys), _BLOCK):
            progress.report("Ranking the whole gallery", start, len(keys))
            block = np.zeros_like(allowed)
            block[keys[start : start + _BLOCK]] = True
            references = self._model_set.references(block, progress, self.references)
            yield replace(references, shortlist=None)


class FolderTarget(Target):
    def __init__(self, gallery: FolderGallery, models: Models, model_set: ModelSet) -> None:
        self.gallery, self.faces = gallery, gallery.faces
        self.references = model_set.references_of(self.faces, models)
        self.people = len(np.unique(self.faces.owners[self.faces.allowed]))

    def names(self, keys: Sequence[int]) -> list[tuple[str, str | None, str]]:
        ids, photos = self.gallery.ids, self.gallery.photos
        return [(ids[self.faces.owners[key]], photos[key].name, photos[key].label) for key in keys]

    def owners_of(self, hashes: Sequence[str]) -> set[int]:
        photos = zip(self.gallery.photos, self.faces.owners.tolist(), strict=True)
        return {owner for photo, owner in photos if photo.sha256 in hashes}
