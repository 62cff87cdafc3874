"""What a search runs against: the workspace's gallery, or a folder."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import Filters
from sketchdesk.core.serialisation import to_json
from sketchdesk.matching.channels import Faces
from sketchdesk.matching.methods.method import References
from sketchdesk.services.faces.folders import FolderGallery
from sketchdesk.services.models.model_set import (
    Models,
    ModelSet,
)
from sketchdesk.store.database import LISTED
from sketchdesk.store.filtering import select
from sketchdesk.store.folder import Store


class Target(ABC):
    """One state of a gallery, ready to be scored."""

    faces: Faces
    references: References
    people: int
    filtered_out: int = 0
    revision: int = 0

    @abstractmethod
    def naming(self, keys: Sequence[int]) -> list[tuple[str, str | None, str]]:
        """Each photo's person, name and path."""

    @abstractmethod
    def owners_of(self, hashes: Sequence[str]) -> set[int]: ...


class GalleryTarget(Target):
    def __init__(
        self,
        store: Store,
        matcher: ModelSet,
        filters: Filters,
        progress: Progress,
        earlier: "GalleryTarget | None",
    ) -> None:
        self._store, self.filters = store, filters
        self.revision = store.revision()
        unchanged = earlier.references if earlier and earlier.revision == self.revision else None
        with store.db.read():
            selection = select(store.db, filters)
        self.people, self.filtered_out = selection.people, selection.filtered_out
        self.references = matcher.references(selection.allowed, progress, unchanged)
        self.faces = self.references.faces

    def naming(self, keys: Sequence[int]) -> list[tuple[str, str | None, str]]:
        rows = self._store.db.rows(
            "SELECT photos.key, coalesce(id, former_id), name, path FROM photos "
            f"JOIN people ON people.key = person WHERE photos.key IN {LISTED}",
            to_json(keys),
        )
        named = {key: (person, name, path) for key, person, name, path in rows}
        return [named.get(key, ("", None, "")) for key in keys]

    def owners_of(self, hashes: Sequence[str]) -> set[int]:
        photos = (photo for digest in hashes for photo in self._store.photos.with_hash(digest))
        return {photo["person"] for photo in photos if photo["state"] == "enrolled"}


class FolderTarget(Target):
    def __init__(self, gallery: FolderGallery, models: Models, matcher: ModelSet) -> None:
        self.gallery = gallery
        self.faces = gallery.faces
        self.references = matcher.references_of(self.faces, models)
        self.people = len(np.unique(gallery.faces.owners[self.faces.allowed]))

    def naming(self, keys: Sequence[int]) -> list[tuple[str, str | None, str]]:
        gallery = self.gallery
        return [
            (
                gallery.ids[gallery.faces.owners[key]],
                gallery.photos[key].name,
                gallery.photos[key].label,
            )
            for key in keys
        ]

    def owners_of(self, hashes: Sequence[str]) -> set[int]:
        photos = zip(self.gallery.photos, self.gallery.faces.owners.tolist(), strict=True)
        return {owner for photo, owner in photos if photo.sha256 in hashes}
