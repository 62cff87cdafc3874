"""Keeping every model's templates in step with the photos."""

from collections.abc import Callable, Sequence

from sketchdesk.core.parallel import collect
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.imaging.decoding import decode
from sketchdesk.matching.channels import FaceModel
from sketchdesk.services.faces.extraction import thumbnail
from sketchdesk.services.models.stored_faces import stored_face
from sketchdesk.store.folder import Store
from sketchdesk.store.templates import TemplateFiles

_BATCH = 128


class Index:
    def __init__(self, store: Store, models: Callable[[], Sequence[FaceModel]]) -> None:
        self._store, self.models = store, models

    def files(self, model: FaceModel) -> TemplateFiles:
        return self._store.templates(model)

    def missing(self, model: FaceModel) -> int:
        """How many photos this model has yet to index."""
        with self._store.db.read():
            return max(self._store.photos.last_key() - self.files(model).upto(), 0)

    def catch_up(self, model: FaceModel, progress: Progress = SILENT) -> None:
        """Index in batches, each of which is kept. Searches and imports go on meanwhile."""
        store, files = self._store, self.files(model)

        def describe(key: int) -> tuple[bytes | None, bytes]:
            (photo,) = store.db.rows("SELECT * FROM photos WHERE key = ?", key)
            face = stored_face(store, photo)
            return photo["points"], model.template(*face).tobytes() if face else b""

        while self.missing(model):
            first, last = files.upto() + 1, store.photos.last_key()
            progress.report("Indexing the gallery", first - 1, last)
            keys = range(first, min(first + _BATCH, last + 1))
            described = dict(zip(keys, collect(describe, keys, SILENT, ""), strict=True))
            with store.db.write():
                # A photo that was corrected or expunged meanwhile waits for the next round.
                now = "SELECT points FROM photos WHERE key = ?"
                files.write(
                    {
                        key: row
                        for key, (points, row) in described.items()
                        if store.db.value(now, key) == points
                    }
                )

    def rebuild(self, keys: Sequence[int]) -> None:
        """Make these photos' thumbnails and templates again from their originals."""
        store, models = self._store, self.models()
        with store.db.write():
            photos = [store.db.rows("SELECT * FROM photos WHERE key = ?", key)[0] for key in keys]
            faces = {photo["key"]: stored_face(store, photo) for photo in photos}
            # With nothing left to rebuild it from, a template stays as it is.
            known = [one["key"] for one in photos if faces[one["key"]] or not one["points"]]
            for model in models:
                self.files(model).write(
                    {
                        key: model.template(*face).tobytes() if (face := faces[key]) else b""
                        for key in known
                    }
                )
            thumbnails = {key: thumbnail(*face) for key, face in faces.items() if face}
            for photo in photos:
                if (
                    photo["sha256"]
                    and not faces[photo["key"]]
                    and (data := store.original_of(photo))
                ):
                    thumbnails[photo["key"]] = thumbnail(decode(data), None)
            store.thumbnails.write(thumbnails)
            store.touch()
