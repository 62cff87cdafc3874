"""Keeping every model's templates complete and undamaged."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.core.parallel import collect
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.words import counted
from sketchdesk.imaging.decoding import decode
from sketchdesk.matching.bit_index import BitIndex
from sketchdesk.matching.channels import FaceModel
from sketchdesk.services.faces.extraction import thumbnail
from sketchdesk.services.faces.stored import stored_face
from sketchdesk.store.database import Row
from sketchdesk.store.folder import Store
from sketchdesk.store.models.faces import photo_rows, with_faces, with_pictures
from sketchdesk.store.models.templates import BLOCK, TemplateFiles

INDEXING = "Indexing the gallery"
_CHECKING = "Checking the gallery's templates"
_BATCH = 128
_SPOT_CHECKS = 64
"""So many templates are tried first, so that wide damage is repaired with progress shown."""


@contextmanager
def waiting_for(lock: threading.Lock, report: Callable[[], None]) -> Iterator[None]:
    while not lock.acquire(timeout=0.2):
        report()
    try:
        yield
    finally:
        lock.release()


class Index:
    def __init__(self, store: Store, models: Callable[[], Sequence[FaceModel]]) -> None:
        self._store, self.models = store, models
        self._lock, self._bits_lock = threading.Lock(), threading.Lock()
        self._bits: tuple[object, BitIndex] | None = None
        self._checked: dict[str, object] = {}
        self._lost: dict[str, set[int]] = defaultdict(set)

    def files(self, model: FaceModel) -> TemplateFiles:
        return self._store.templates(model)

    def missing(self, files: TemplateFiles) -> int:
        """How many photos a model has yet to index."""
        with self._store.db.read():
            return max(self._store.photos.last_key() - files.upto(), 0)

    def complete(self, model: FaceModel, progress: Progress = SILENT) -> None:
        """Index in batches, each of which is kept; then repair whatever is damaged.

        Imports go on meanwhile, and threads that need the same index share the work.
        """
        files, photos = self.files(model), self._store.photos

        def report() -> None:
            progress.report(INDEXING, files.upto(), photos.last_key())

        while self.missing(files):
            report()
            if all(one.id != model.id for one in self.models()):  # removed meanwhile
                return
            with waiting_for(self._lock, report):
                first = files.upto() + 1
                self._index(model, list(range(first, min(first + _BATCH, photos.last_key() + 1))))
        if (state := files.state()) != self._checked.get(model.id):
            self._check(model, progress)
            self._checked[model.id] = state

    def templates(self, model: FaceModel, keys: Vector) -> Matrix:
        """Damaged ones are rebuilt first. One that cannot be is all zeros, and is `lost`."""
        files = self.files(model)
        rows, sound = files.read(keys)
        if not sound.all():
            self._repair(model, keys[~sound & (keys <= files.upto())], SILENT)
            rows, sound = files.read(keys)
            rows[~sound] = 0
        return rows

    def bits(self, models: Sequence[FaceModel]) -> BitIndex:
        """Kept in memory until a code changes."""
        with self._bits_lock:
            codes = [self.files(model).codes for model in models]
            state = [(one.path, one.stamp()) for one in codes]
            if not self._bits or self._bits[0] != state:
                self._bits = None  # so that two are never held at once
                self._bits = state, BitIndex([one.mapped() for one in codes])
            return self._bits[1]

    def lost(self) -> list[int]:
        """The photos found to have a damaged template, and nothing to rebuild it from."""
        return sorted(set().union(*self._lost.values()))

    def rebuild(self, keys: Sequence[int]) -> None:
        """Make these photos' thumbnails and templates again from their originals."""
        store, models = self._store, self.models()
        with store.db.write():
            photos = photo_rows(store.db, list(keys))
            faces = {key: stored_face(store, photo) for key, photo in photos.items()}
            # With nothing left to rebuild it from, a template stays as it is.
            known = [key for key, photo in photos.items() if faces[key] or not photo["points"]]
            for model in models:
                self.files(model).write(
                    {
                        key: model.template(*face).tobytes() if (face := faces[key]) else b""
                        for key in known
                    }
                )
            thumbnails = {key: thumbnail(*face) for key, face in faces.items() if face}
            for key, photo in photos.items():
                if photo["sha256"] and not faces[key] and (data := store.original_of(photo)):
                    thumbnails[key] = thumbnail(decode(data), None)
            store.thumbnails.write(thumbnails)
            store.touch()

    def verify(self, progress: Progress) -> tuple[list[str], int]:
        """Check every thumbnail and template: what is beyond repair, and how many were rebuilt."""
        store, last = self._store, self._store.photos.last_key()
        files = [self.files(one) for one in self.models()]
        limits = [one.recorded() for one in files]

        def faults(keys: Vector) -> dict[int, str]:
            shown, faces = with_pictures(store.db, keys), with_faces(store.db, keys)
            sound = store.thumbnails.read_checked(shown)[1]
            found = dict.fromkeys(shown[~sound].tolist(), "thumbnail")
            for one, limit in zip(files, limits, strict=True):
                found |= dict.fromkeys(one.unsound(faces[faces <= limit]), "template")
            return found

        problems, rebuilt = [], 0
        for first in range(1, last + 1, BLOCK):
            progress.report(_CHECKING, first, last)
            damaged = sorted(faults(np.arange(first, first + BLOCK)))
            for start in range(0, len(damaged), _BATCH):
                progress.report(_CHECKING, damaged[start], last)
                self.rebuild(damaged[start : start + _BATCH])
            lost = faults(np.array(damaged, int))
            rebuilt += len(damaged) - len(lost)
            problems += [
                f"the {what} of photo {key} is damaged, and nothing is left to rebuild it from"
                for key, what in sorted(lost.items())
            ]
        return problems, rebuilt

    def _index(self, model: FaceModel, keys: list[int]) -> None:
        store = self._store

        def describe(photo: Row) -> bytes:
            face = stored_face(store, photo)
            return model.template(*face).tobytes() if face else b""

        before = photo_rows(store.db, keys)
        templates = dict(
            zip(before, collect(describe, [*before.values()], SILENT, ""), strict=True)
        )
        with store.db.write():
            # A photo that was corrected or expunged meanwhile waits for the next round.
            now = photo_rows(store.db, keys)
            changed = {key for key in before if before[key]["points"] != now[key]["points"]}
            self.files(model).write(
                {key: templates.get(key, b"") for key in keys if key not in changed}
            )

    def _check(self, model: FaceModel, progress: Progress) -> None:
        """A damaged code would keep its photo off the shortlist, so all codes are checked here."""
        files, db = self.files(model), self._store.db
        end = files.upto() + 1
        spots = with_faces(db, np.linspace(0, end - 1, _SPOT_CHECKS).astype(int))
        self._lost.pop(model.id, None)
        blocks, sound = files.unconfirmed(everything=bool(files.unsound(spots))), {}
        try:
            for done, (block, checksum) in enumerate(blocks.items()):
                if done:
                    progress.report(_CHECKING, done, len(blocks))
                keys = np.arange(block * BLOCK, min((block + 1) * BLOCK, end))
                if not self._repair(model, keys, progress):
                    sound[block] = checksum
        finally:
            files.confirm(sound)

    def _repair(self, model: FaceModel, keys: Vector, progress: Progress) -> bool:
        """Returns whether any of these photos' templates or codes were damaged."""
        store, files = self._store, self.files(model)
        if not files.unsound(keys := with_faces(store.db, keys)):
            return False
        with store.db.write():  # nobody is half way through writing a row now
            damaged = np.array(files.unsound(with_faces(store.db, keys)), int)
            files.restore_codes(damaged)
        left = files.unsound(damaged)
        for start in range(0, len(left), _BATCH):
            progress.report("Rebuilding damaged templates", start, len(left))
            self._index(model, left[start : start + _BATCH])
        lost = files.unsound(with_faces(store.db, damaged))
        self._lost[model.id].update(lost)
        if repaired := len(damaged) - len(lost):
            with store.db.write():
                text = f"{counted(repaired, 'damaged template')} of {model.id}"
                store.log_model_change("repair", text)
        return True
