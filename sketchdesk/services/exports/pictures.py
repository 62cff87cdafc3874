"""The pictures of an export, read one at a time."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.cases.case import SoughtImage
from sketchdesk.core.cases.runs import Candidate, Run
from sketchdesk.core.errors import InputError
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import Tile
from sketchdesk.imaging.alignment import HEAD, upright
from sketchdesk.services.casework.sought import PeopleSought
from sketchdesk.services.faces.probes import before_and_after, examine
from sketchdesk.services.gallery.viewing import Gallery
from sketchdesk.services.search.targets import FolderTarget
from sketchdesk.store.folder import Store

_PORTRAIT_SCALE = 4.5
"""720 pixels high: about 200 to the inch on a lead sheet."""


class StoredPictures:
    def __init__(
        self,
        store: Store,
        gallery: Gallery,
        sought: PeopleSought,
        runs: Sequence[Run],
        folder: FolderTarget | None,
        progress: Progress,
    ) -> None:
        self._store, self._gallery = store, gallery
        self._folder, self._progress = folder, progress
        photos = folder.gallery.photos if folder else []
        self._by_label = {photo.label: key for key, photo in enumerate(photos)}
        self._by_hash = {photo.sha256: photo for photo in photos}
        self._unstored = {
            tile.sha256: tile.data for run in runs for tile in run.query.tiles if tile.data
        }
        self._face = lru_cache(4)(lambda image: sought.face(image, _PORTRAIT_SCALE))

    def original(self, sha256: str) -> bytes | None:
        self._progress.report("Exporting")
        if sha256 in self._by_hash:
            return self._by_hash[sha256].data()
        return self._unstored.get(sha256) or (self._store.original(sha256) if sha256 else None)

    def photo_hash(self, candidate: Candidate) -> str | None:
        if self._folder:
            return self._folder.gallery.photos[self._by_label[candidate.photo]].sha256
        with suppress(InputError):
            return self._gallery.photo(candidate.photo_key or 0).sha256 or None
        return None

    def thumbnail(self, candidate: Candidate) -> Pixels | None:
        self._progress.report("Exporting")
        if self._folder:
            return upright(*self._folder.faces.face(self._by_label[candidate.photo]), HEAD)
        return self._gallery.portrait(candidate.photo_key, 1) if candidate.photo_key else None

    def portrait(self, photo: int) -> Pixels | None:
        self._progress.report("Exporting")
        return self._gallery.portrait(photo, _PORTRAIT_SCALE)

    def face(self, image: SoughtImage) -> tuple[Pixels | None, tuple[str, ...]]:
        found = self._face(image)
        return found.pixels, found.warnings

    def compared(self, tile: Tile) -> Pixels | None:
        with suppress(InputError):
            return examine(self._with_data(tile)).aligned(2)
        return None

    def before_and_after(self, tile: Tile) -> tuple[Pixels, Pixels] | None:
        with suppress(InputError):
            return before_and_after(self._with_data(tile))
        return None

    def _with_data(self, tile: Tile) -> Tile:
        if not (data := self.original(tile.sha256)):
            raise InputError("the image is gone")
        return replace(tile, data=data)
