"""A gallery held in memory: a folder that is searched directly, or the faces of an experiment."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points, Vector
from sketchdesk.matching.bit_index import BitIndex
from sketchdesk.matching.channels import cohort_of


@dataclass(frozen=True, eq=False)
class MemoryFaces:
    owners: Vector
    rows: Mapping[str, Matrix]
    """Templates by model."""
    code_columns: Mapping[str, Vector]
    face: Callable[[int], tuple[Pixels, Points]]
    allowed: Vector
    _indexes: dict[tuple[str, ...], BitIndex] = field(default_factory=dict, init=False)

    def only(self, allowed: Vector) -> "MemoryFaces":
        return replace(self, allowed=allowed)

    def size(self) -> int:
        return int(np.count_nonzero(self.allowed))

    def cohort(self) -> Vector:
        return cohort_of(self.allowed)

    def with_siblings(self, keys: Vector) -> tuple[Vector, Vector]:
        keys = np.flatnonzero(np.isin(self.owners, self.owners[keys]) & self.allowed)
        return keys, self.owners[keys]

    def codes(self, model: str) -> Matrix:
        return self.rows[model].take(self.code_columns[model], axis=1)

    def bit_index(self, models: tuple[str, ...]) -> BitIndex:
        if models not in self._indexes:
            self._indexes[models] = BitIndex([*map(self.codes, models)])
        return self._indexes[models]

    def templates(self, model: str, keys: Vector) -> Matrix:
        return self.rows[model][keys]
