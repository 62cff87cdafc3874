"""What happens between two of a random user's actions."""

import threading
import time

from PySide6.QtCore import QEvent, QObject, QTimer, QTimerEvent
from PySide6.QtWidgets import QApplication

from sketchdesk.gui.session import Session
from sketchdesk.gui.window import MainWindow


def _windows():
    """Opening another workspace replaces the window at any moment."""
    return [one for one in QApplication.topLevelWidgets() if isinstance(one, MainWindow)]


def _running():
    return [job for window in _windows() for job in window.session.jobs.running]


def _deliver():
    for _ in range(2):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class RealTime:
    def __init__(self, chance):
        self._chance = chance

    def go_on(self):
        self._pause(self._chance.choice((0, 0, 0.005, 0.02, 0.04)))

    def settle(self):
        deadline, quiet = time.monotonic() + 180, 0
        while quiet < 8:  # longer than the pages put off any work
            self._pause(0.01)
            quiet = 0 if (running := _running()) else quiet + 1
            assert time.monotonic() < deadline, f"these never ended: {running}"

    def _pause(self, seconds):
        """Unlike QTest.qWait, it lets the workers have the interpreter."""
        end = time.monotonic() + seconds
        _deliver()
        while time.monotonic() < end:
            time.sleep(0.002)
            _deliver()


class _Pool:
    """Stands for a QThreadPool, and runs a job only when it is told to."""

    def __init__(self):
        self.waiting, self._threads = [], 1
        self.start = self.waiting.append

    def setMaxThreadCount(self, count):
        self._threads = count

    def activeThreadCount(self):
        return 0

    def waitForDone(self):
        while self.waiting:
            self.run(lambda _: 0)

    def run(self, pick):
        """Any job that a real pool could finish next, on a thread as there."""
        job = self.waiting.pop(pick(min(len(self.waiting), self._threads)))
        (thread := threading.Thread(target=job)).start()
        thread.join()


class Schedule(QObject):
    """Jobs run and timers fire in an order that chance chooses, whatever the machine's speed."""

    def __init__(self, chance):
        super().__init__()
        self._chance, self._pools, self._firing = chance, [], None

    def pool(self, _):
        self._pools.append(_Pool())
        return self._pools[-1]

    def go_on(self):
        for _ in range(self._chance.choice((0, 1, 2, 5, 20))):
            self._step(repeating=True)
        self._hold_timers()
        _deliver()

    def settle(self):
        self._fire_all()
        for _ in range(5000):
            if not self._step(repeating=False):
                return self._fire_all()
        raise AssertionError(f"the work never ends: {_running()}")

    def eventFilter(self, timer, event):
        return event.type() == QEvent.Type.Timer and timer is not self._firing

    def _fire_all(self):
        for timer in self._hold_timers():
            if not timer.isSingleShot() and not isinstance(timer.parent(), Session):
                self._fire(timer)

    def _hold_timers(self):
        """Returns those that are running."""
        timers = [timer for window in _windows() for timer in window.findChildren(QTimer)]
        for timer in timers:
            timer.installEventFilter(self)
        return [timer for timer in timers if timer.isActive()]

    def _fire(self, timer):
        self._firing = timer
        QApplication.sendEvent(timer, QTimerEvent(timer.timerId()))
        self._firing = None

    def _step(self, repeating):
        """Returns whether anything was left to do."""
        self._hold_timers()
        _deliver()
        timers = [one for one in self._hold_timers() if repeating or one.isSingleShot()]
        if not (due := [pool for pool in self._pools if pool.waiting] * 3 + timers):
            return False
        if isinstance(one := self._chance.choice(due), _Pool):
            one.run(self._chance.randrange)
        else:
            self._fire(one)
        return True
