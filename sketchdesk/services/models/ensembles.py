"""Trained ensembles on disk. Each can be made again, so a lost or erased file is just refitted."""

import threading
import zipfile
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from sketchdesk.core.errors import ExpungedMeanwhileError, ModelError
from sketchdesk.core.files import replacing
from sketchdesk.matching.methods.mcca import Ensemble
from sketchdesk.store.folder import Store
from sketchdesk.store.models.faces import is_erasing


class Ensembles:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._loaded: dict[str, tuple[str, int, Ensemble]] = {}
        self._locks: dict[str, threading.Lock] = {}

    def get(self, role: str, name: str, fit: Callable[[], Ensemble]) -> Ensemble:
        """One ensemble is kept for each role: asking for another name replaces it."""
        with self._locks.setdefault(role, threading.Lock()):
            wanted = name, self._store.expungements()
            if self._loaded.get(role, ())[:2] != wanted:
                self._loaded[role] = *wanted, self._read(role, name) or self._fit(role, name, fit)
            return self._loaded[role][2]

    def _read(self, role: str, name: str) -> Ensemble | None:
        if is_erasing(self._store.db):
            return None  # the file may be one that is about to be erased
        try:
            with (
                open(self._store.ensembles / f"{role}.{name}.npz", "rb") as file,
                np.load(file) as arrays,
            ):
                return Ensemble.from_arrays(arrays)
        except (OSError, ValueError, EOFError, zipfile.BadZipFile, ModelError):
            return None

    def _fit(self, role: str, name: str, fit: Callable[[], Ensemble]) -> Ensemble:
        store, guard = self._store, self._store.guard()
        ensemble = fit()
        with suppress(ExpungedMeanwhileError), guard.write():
            store.ensembles.mkdir(parents=True, exist_ok=True)
            for older in store.ensembles.glob(f"{role}.*"):
                older.unlink()
            with replacing(store.ensembles / f"{role}.{name}.npz") as file:
                np.savez(file, allow_pickle=False, **ensemble.to_arrays())
        return ensemble
