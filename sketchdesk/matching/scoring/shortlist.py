"""Find by their short codes the few photos that are worth scoring in full.

The widths were chosen so that 99% of mates in the top 50 stay: see `benchmarks.shortlist`.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.core.parallel import side_by_side
from sketchdesk.matching.channels import Faces

MANY_PHOTOS = 50_000
"""From here on, a first cut by two bits of each number is quicker than reading every code."""
FIRST_CUT = 4
"""It keeps so many times the shortlist."""
_RIDGE, _BLOCK = 0.015, 1024


def shortlist_size(photos: int) -> int:
    """400 up to 32,000 photos; one in 80 up to a million; and from there on a smaller share."""
    return max(int(min(photos / 80, 12.5 * np.sqrt(photos))), 400)


class Shortlister:
    """Learns on the cohort how a probe's full score follows from a photo's short codes.

    So the codes stand in for every channel, also for one that is not linear or has no code.
    """

    def __init__(self, faces: Faces, models: Sequence[str], cohort: Vector) -> None:
        self._faces, self._models = faces, tuple(models)
        end = min(map(len, files := self._codes()))
        self._keys, self._known = np.flatnonzero(faces.allowed[:end]), cohort < end
        codes = _read(files, cohort[self._known])
        codes -= codes.mean(axis=0)
        scatter = codes.T @ codes
        scatter[np.diag_indices_from(scatter)] += _RIDGE * scatter.diagonal().mean() + 1
        self._regression = np.linalg.inv(scatter) @ codes.T

    def query(self, cohort_scores: Vector) -> Vector:
        """Its dot product with a photo's codes is about that photo's score, plus a constant."""
        query: Vector = self._regression @ cohort_scores[self._known].astype(np.float32)
        return query

    def best(self, query: Vector, count: int) -> Vector:
        """The allowed photos whose codes have the largest dot products with the query."""
        wide = FIRST_CUT * count
        if len(self._keys) < max(MANY_PHOTOS, wide):
            keys, scores = self._keys, self._scores(query, self._keys)
        else:
            index = self._faces.bit_index(self._models)
            cut = partial(index.best, query=query, allowed=self._faces.allowed)

            def scan(shard: int) -> tuple[Vector, Vector]:
                found = cut(shard, count=-(-wide // index.shards))
                return found, self._scores(query, found)

            shards = side_by_side(scan, range(index.shards))
            keys, scores = map(np.concatenate, zip(*shards, strict=True))
        return keys[np.argpartition(scores, -count)[-count:]] if len(keys) > count else keys

    def _scores(self, query: Vector, keys: Vector) -> Vector:
        files, scores = self._codes(), np.empty(len(keys), np.float32)
        for start in range(0, len(keys), _BLOCK):
            scores[start : start + _BLOCK] = _read(files, keys[start : start + _BLOCK]) @ query
        return scores

    def _codes(self) -> list[Matrix]:
        return [self._faces.codes(model) for model in self._models]


def _read(files: Sequence[Matrix], keys: Vector) -> Matrix:
    return np.hstack([codes.take(keys, axis=0) for codes in files], dtype=np.float32)
