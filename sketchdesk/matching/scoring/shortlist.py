"""Scan every photo's short code for the few that are worth scoring in full."""

from concurrent.futures import ThreadPoolExecutor

import numkong
import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.core.parallel import cores

_BLOCK = 65_536


def shortlist_size(photos: int) -> int:
    """400 up to 40,000 photos, then growing to 1,500."""
    return int(np.clip(2 * np.sqrt(photos), 400, 1500))


def best_keys(codes: Matrix, queries: Matrix, allowed: Vector, count: int) -> Vector:
    """For each query, the `count` allowed rows of int8 `codes` with the largest dot product."""
    rounded = np.rint(queries * 127 / (np.abs(queries).max(axis=1, keepdims=True) + 1e-12))
    rounded, end = rounded.astype(np.int8), min(len(codes), len(allowed))
    scores = np.empty((end, len(queries)), np.float32)

    def scan(start: int) -> None:
        block = np.s_[start : min(start + _BLOCK, end)]
        numkong.cdist(codes[block], rounded, "dot", out=scores[block])
        scores[block][~allowed[block]] = -np.inf

    if end <= _BLOCK:
        scan(0)
    else:
        with ThreadPoolExecutor(cores()) as pool:
            list(pool.map(scan, range(0, end, _BLOCK)))
    return np.unique(np.concatenate([_largest(column, count) for column in scores.T]))


def _largest(scores: Vector, count: int) -> Vector:
    # A sample's count-th largest is a safe floor, and spares partitioning everything.
    sample = scores[:: max(len(scores) // (16 * count), 1)]
    floor = np.partition(sample, -count)[-count] if len(sample) > count else -np.inf
    rows = np.flatnonzero(scores >= floor if floor > -np.inf else scores > floor)
    return rows[np.argpartition(scores[rows], -count)[-count:]] if len(rows) > count else rows
