"""What a search runs against: the workspace's gallery, or a folder."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import Filters
from sketchdesk.core.serialisation import to_json
from sketchdesk.matching.channels import Faces
from sketchdesk.matching.methods.mcca import Ensemble
from sketchdesk.matching.methods.mcca_pairs import MOST_MADE_PAIRS
from sketchdesk.matching.methods.scorer import Scorer
from sketchdesk.matching.models.builtin import builtin
from sketchdesk.matching.scoring.fusion import Fusion
from sketchdesk.matching.scoring.shortlist import shortlist_size
from sketchdesk.services.faces.folders import FolderGallery
from sketchdesk.services.models.model_set import (
    Models,
    ModelSet,
    fit_mcca,
    made_from,
    pairs_made_from,
)
from sketchdesk.store.database import LISTED
from sketchdesk.store.filtering import select
from sketchdesk.store.folder import Store


class Target(ABC):
    """One state of a gallery, ready to be scored."""

    faces: Faces
    models: Models
    fusion: Fusion
    people: int
    filtered_out: int = 0
    revision: int = 0

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.faces, self.fusion, shortlist_size(self.faces.size()))

    def notes(self) -> list[str]:
        return self.models.notes

    @abstractmethod
    def mcca(self, progress: Progress) -> tuple[Ensemble, str]:
        """The ensemble, and where it came from."""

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
        self._store, self._matcher, self.filters = store, matcher, filters
        matcher.index.catch_up(builtin(), progress)
        self.revision = store.revision()
        same_gallery = earlier if earlier and earlier.revision == self.revision else None
        self.models = same_gallery.models if same_gallery else matcher.models(progress)
        with store.db.read():
            selection = select(store.db, filters)
        self.people, self.filtered_out = selection.people, selection.filtered_out
        self.faces = matcher.faces(self.models.describers, selection.allowed)
        self.fusion = (
            same_gallery.fusion if same_gallery else Fusion(self.models.channels, self.faces)
        )

    def notes(self) -> list[str]:
        missing = (
            (one.model, self._matcher.index.missing(one)) for one in self.models.describers[1:]
        )
        return self.models.notes + [
            f"{count:,} new photos are not yet indexed by the model {model}."
            for model, count in missing
            if count
        ]

    def mcca(self, progress: Progress) -> tuple[Ensemble, str]:
        return self._matcher.trained_mcca(progress) or self._matcher.gallery_mcca(
            self.faces, progress
        )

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
        self.gallery, self.models, self._matcher = gallery, models, matcher
        self.faces = gallery.faces
        self.fusion = Fusion(models.channels, self.faces)
        self.people = len(np.unique(gallery.faces.owners[self.faces.allowed]))
        self._made: tuple[Ensemble, str] | None = None
        self._lock = threading.Lock()

    def mcca(self, progress: Progress) -> tuple[Ensemble, str]:
        with self._lock:
            if trained := self._matcher.trained_mcca(progress):
                return trained
            if self._made is None:
                keys = self.faces.cohort()[:MOST_MADE_PAIRS]
                self._made = (
                    fit_mcca(*pairs_made_from(self.faces, keys, progress), progress),
                    made_from(len(keys)),
                )
            return self._made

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
