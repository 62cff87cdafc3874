"""Spread work over the cores. Decoders, OpenCV and the networks all release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, closing
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from sketchdesk.core.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """BLAS's own threads spin between calls, on the cores that our tasks need."""
    limits: AbstractContextManager[object] = _libraries().limit(limits=1, user_api="blas")
    return limits


def ordered_map(
    work: Callable[[Item], Result], items: Iterable[Item], workers: int | None = None
) -> Generator[Result, None, None]:
    """Like `map`, lazily and in order. Closing it drops what has not started."""
    workers = workers or cores()
    pool = ThreadPoolExecutor(workers)
    waiting: deque[Future[Result]] = deque()
    with one_blas_thread():
        try:
            for item in items:
                waiting.append(pool.submit(work, item))
                if len(waiting) > 16 * workers:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def side_by_side(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """For a few short tasks. One alone needs no thread, and an odd one does not wait for a core."""
    if len(items) == 1:
        return [work(items[0])]
    return list(ordered_map(work, items, min(len(items), 2 * cores())))


def collect(
    work: Callable[[Item], Result], items: Sequence[Item], progress: Progress, stage: str
) -> list[Result]:
    """Every result, in order, with progress reported on the way."""
    results: list[Result] = []
    with closing(ordered_map(work, items)) as stream:
        for result in stream:
            results.append(result)
            progress.report(stage, len(results), len(items))
    return results
