"""A large gallery's short codes at two bits a number, in faiss's fast-scan layout."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.core.parallel import cores, side_by_side

_BLOCK, _SAMPLE, _MOST_SHARDS = 2048, 2000, 8
_PERCENTILES = 16, 50, 84
"""Between the levels: those that lose least of a normal distribution."""


class BitIndex:
    """Each number becomes a level from 0 to 3. Keys are dealt to the shards in turn."""

    def __init__(self, codes: Sequence[Matrix]) -> None:
        """Those of several models are joined. A photo that one has yet to index is left out."""
        end = min(map(len, codes))
        sample = np.hstack([one[: end : max(end // _SAMPLE, 1)] for one in codes])
        self._limits = np.percentile(sample, _PERCENTILES, axis=0).astype(np.int8)
        self._steps = sample.std(axis=0, dtype=np.float32)
        self.shards = min(cores(), _MOST_SHARDS)
        self._indexes = side_by_side(
            lambda shard: self._index([one[shard : end : self.shards] for one in codes]),
            range(self.shards),
        )

    def best(self, shard: int, query: Vector, allowed: Vector, count: int) -> Vector:
        """The keys of a shard whose codes have about the largest dot products with the query."""
        import faiss

        index, padding = self._indexes[shard], (0, -len(query) % 8)
        lower = np.pad(query * self._steps, padding).astype(np.float32)
        flags = np.zeros(index.ntotal, bool)
        own = allowed[shard :: self.shards][: index.ntotal]
        flags[: len(own)] = own
        settings = faiss.SearchParameters(
            sel=faiss.IDSelectorBitmap(np.packbits(flags, bitorder="little"))
        )
        (rows,) = index.search(np.append(2 * lower, lower)[None], count, params=settings)[1]
        keys: Vector = rows[rows >= 0] * self.shards + shard
        return keys

    def _index(self, codes: Sequence[Matrix]) -> Any:
        import faiss

        # A product quantiser whose 16 centroids are the patterns of 4 bits scores bits one by one.
        bits = 16 * -(-len(self._steps) // 8)
        plain = faiss.IndexPQ(bits, bits // 4, 4, faiss.METRIC_INNER_PRODUCT)
        patterns = (np.arange(16)[:, None] >> np.arange(4) & 1).astype(np.float32)
        faiss.copy_array_to_vector(np.tile(patterns.ravel(), bits // 4), plain.pq.centroids)
        plain.is_trained = True
        for start in range(0, len(codes[0]), _BLOCK):
            block = np.hstack([one[start : start + _BLOCK] for one in codes])
            low, middle, high = (
                np.packbits(block > limit, axis=1, bitorder="little") for limit in self._limits
            )
            plain.add_sa_codes(np.hstack([middle, low ^ middle ^ high]))
        return faiss.IndexPQFastScan(plain)
