"""Keep the window's memory level through a day's work."""

import ctypes
import gc
import sys
import time

from PySide6.QtCore import QObject, QTimer, Slot

_M_ARENA_MAX = -8
_TICK_MS = 500
_IDLE_SECONDS, _WORK_SECONDS = 0.02, 1.0
"""Of processor time: a tick that took less is a pause, and so much work is worth a tidying."""


def _ask_glibc(function: str, *arguments: int) -> None:
    """Other systems' allocators have neither the habit nor the functions."""
    if sys.platform == "linux" and (call := getattr(ctypes.CDLL(None), function, None)):
        call(*arguments)


class Collector(QObject):
    """Python's collector may free a widget, which crashes on any thread but this one."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        _ask_glibc("mallopt", _M_ARENA_MAX, 1)  # else each worker's heap keeps its own peak
        gc.freeze()  # so that a full collection need not walk every imported module
        gc.disable()
        self._ticked = self._tidied = time.process_time()
        timer = QTimer(self, interval=_TICK_MS)
        timer.timeout.connect(self._tick)
        timer.start()

    def tidy(self) -> None:
        """The collector counts objects, not bytes, so a few that hold pictures wait for hours.

        And one live block at the top of the heap keeps all the freed ones below it.
        """
        gc.collect()
        _ask_glibc("malloc_trim", 0)
        self._tidied = time.process_time()

    @Slot()
    def _tick(self) -> None:
        counts, limits, now = gc.get_count(), gc.get_threshold(), time.process_time()
        if now - self._ticked < _IDLE_SECONDS and now - self._tidied > _WORK_SECONDS:
            self.tidy()
        elif counts[0] > limits[0]:
            gc.collect(2 if counts[2] > limits[2] else 1 if counts[1] > limits[1] else 0)
        self._ticked = time.process_time()
