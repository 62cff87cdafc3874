"""Random use of the whole program. Set SKETCHDESK_ACTIONS and SKETCHDESK_SEED for a longer or
another run; pytest's -s shows where it went.

The seed also decides when each job runs and each timer fires, so a failure can be repeated.
SKETCHDESK_RACE=1 leaves that to the real threads and clock, which also interrupts jobs halfway.
"""

import gc
import os
import random
import traceback
import weakref
from collections import Counter, deque

import numpy as np
import psutil
import pytest
from PySide6.QtWidgets import QApplication, QDialog

from sketchdesk import Workspace
from sketchdesk.core.errors import explain
from sketchdesk.gui import jobs, progress_strip
from sketchdesk.gui.application import Application
from sketchdesk.gui.theme import apply_theme
from sketchdesk.gui.window import PAGES
from tests.crowd import crowd_workspace
from tests.gui.actions import control
from tests.gui.errands import PLACES, ROUND, in_sight, run_errand
from tests.gui.freshness import Freshness
from tests.gui.random_user import RandomUser, in_front
from tests.gui.schedule import RealTime, Schedule
from tests.gui.stock import Stock

ACTIONS = int(os.environ.get("SKETCHDESK_ACTIONS", "300"))
SEED = int(os.environ.get("SKETCHDESK_SEED", "1"))
RACE = bool(os.environ.get("SKETCHDESK_RACE"))
STAY = 25
MOST_WIDGETS = 2000
"""With every page and tab built, there are about 1,700."""
MOST_KB_PER_ACTION = 20
WARMING_KB = 200_000
"""What caches and pages may still be taking in a short run."""


def _button(page):
    return f"{page.capitalize()} page"


class Shift:
    """The program in the hands of a random user, and what is watched meanwhile."""

    def __init__(self, application, folder, user, chance, time):
        self._time = time
        self._application, self.home, self.user, self._chance = application, folder, user, chance
        self.places, self.events, self.log = Counter(), Counter(), deque(maxlen=15)
        self.megabytes, self.widgets, self.folders = [], [], set()
        self._freshness = None
        application.start(folder, [])

    @property
    def window(self):
        return self._application.window

    def step(self, number):
        if not (self._freshness and self._freshness.window is self.window):
            self._freshness = Freshness(self.window, self.events)
            self.folders.add(self.window.session.workspace.folder)
        while number % STAY == 0 and (front := QApplication.activePopupWidget() or in_front()):
            assert front.close()
        busy = any(job.title for job in self.window.session.jobs.running)
        # The last stretch is one sitting, so that closing the window cannot hide a leak.
        if number % STAY == 0:
            errand = ROUND[number // STAY % len(ROUND)]
            self.log.append(f"errand: {errand}")
            run_errand(errand, self.window, self.user.stock, self._time.settle)
        elif number < 0.6 * ACTIONS and self._chance.random() < (0.025 if busy else 0.002):
            self.events["quits in mid-job" if busy else "quits"] += 1
            self.log.append("quit")
            self.quit()
            self._application.start(self.home, [])
        else:
            name = next(one for one in PAGES if control(self.window, _button(one)).isChecked())
            self.places.update(in_sight())
            self.log.append(f"{name}: {self.user.act(self.window, self.window.page(name))}")
            self.events["cancels"] += self.log[-1].endswith("cancel a job")
        self._time.go_on()
        if number % STAY == STAY - 1:
            self.rest()

    def rest(self):
        """Wait until all is done, and look at what is shown."""
        if focused := QApplication.focusWidget():
            focused.clearFocus()  # which enters a half-typed value
        self.window.session.refresh()
        self._time.settle()
        if self._freshness and self._freshness.window is self.window:
            self._freshness.check()
        dialogs = self.window.findChildren(QDialog)
        assert all(dialog.isVisible() for dialog in dialogs), "a closed dialog is still in memory"
        if not dialogs:
            self.widgets.append(len(QApplication.allWidgets()))
        self._application.collector.tidy()  # as in any pause
        self.megabytes.append(psutil.Process().memory_info().rss / 2**20)

    def quit(self):
        workspace = weakref.ref(self.window.session.workspace)
        while popup := QApplication.activePopupWidget():
            popup.close()
        self.window.close()
        self.window.deleteLater()
        self._application.window = self._freshness = None
        self.user.leave()
        self._time.go_on()
        gc.collect()
        assert workspace() is None, "a closed window is still in memory"


@pytest.fixture
def faults(qtbot, monkeypatch):
    """Exceptions in slots, and those of jobs that the window could only call unexpected."""

    def noting(error):
        if (text := explain(error)).startswith("unexpected"):
            found.append((type(error), error, error.__traceback__))
        return text

    monkeypatch.setattr(jobs, "explain", noting)
    with qtbot.captureExceptions() as found:
        yield found


@pytest.fixture
def shift(open_window, qapp, enrolled_folder, sample, tmp_path, monkeypatch):
    with crowd_workspace(enrolled_folder, sample, tmp_path / "crowd") as workspace:
        home = workspace.folder
    chance = random.Random(SEED)
    stock = Stock(sample, tmp_path / "stock", chance)
    stock.answer_choosers(monkeypatch)
    monkeypatch.setattr(progress_strip, "_SHOWN_AFTER_SECONDS", -1)  # so short jobs are cancelled
    monkeypatch.chdir(stock.folder)
    time = RealTime(chance) if RACE else Schedule(chance)
    if not RACE:
        monkeypatch.setattr(jobs, "QThreadPool", time.pool)
    application = Application(qapp)
    yield Shift(application, home, RandomUser(stock, chance), chance, time)
    if application.window:
        application.window.close()
        application.window.deleteLater()
    application.deleteLater()
    apply_theme(qapp, "light")


def test_random_use_breaks_nothing_and_leaks_nothing(faults, shift):
    for number in range(ACTIONS):
        shift.step(number)
        if faults:
            trace = "".join(traceback.format_exception(*faults[0]))
            pytest.fail("\n".join((f"action {number}:", *shift.log, trace)), pytrace=False)
    shift.quit()

    logged = Counter()
    for folder in shift.folders:
        with Workspace(folder) as workspace:
            logged.update(entry.action for entry in workspace.audit(limit=10 * ACTIONS))
            assert workspace.verify().problems == []
    print(f"\nactions: {shift.places}\n{shift.events}\ncontrols used: {len(shift.user.tried)}")
    print(f"logged: {logged}\nwidgets: {shift.widgets[::8]}, at most {max(shift.widgets)}")
    print(f"MB: {list(map(round, shift.megabytes[::8]))}")
    assert set(shift.places) == PLACES
    assert logged["search"]
    assert max(shift.widgets) < MOST_WIDGETS
    # The median, because a library's first use, such as the PDF writer's, is a step and no leak.
    later = shift.megabytes[len(shift.megabytes) // 2 :]
    stretches = np.array_split(later, min(len(later), 8))
    step = np.median(np.diff([one.mean() for one in stretches]))
    growth = step * 1024 / (STAY * len(later) / len(stretches))
    assert growth < MOST_KB_PER_ACTION + WARMING_KB / ACTIONS
