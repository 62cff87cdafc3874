"""Timings of the real window, in a process of their own. Needs a display, such as Xvfb's.

python -m benchmarks.window start|drop|enrol|browse WORKSPACE [FOLDER]
"""

import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path


def loop_until(is_over, every=1):
    """Run the event loop, and return its longest stall in ms."""
    from PySide6.QtCore import QEventLoop, Qt, QTimer

    loop, timer = QEventLoop(), QTimer(interval=every, timerType=Qt.TimerType.PreciseTimer)
    last, longest = time.perf_counter(), 0

    def tick():
        nonlocal last, longest
        now = time.perf_counter()
        last, longest = now, max(longest, now - last)
        if is_over():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    return 1000 * longest


def settle(window, pause=0.15):
    end = time.perf_counter() + pause
    return loop_until(lambda: time.perf_counter() > end and not window.session.jobs.running, 2)


def start(window, _):
    loop_until(window.windowHandle().isExposed)
    window.repaint()
    return {"usable_at": time.time()}


def drop(window, folder):
    """From the drop until the new cards, with their photos, are painted."""
    from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer

    from sketchdesk.gui.common.card_grid import CardGrid
    from tests.gui.actions import drop_files

    page, loop, found, times = window.page("search"), QEventLoop(), [], []

    class Watcher(QObject):
        def eventFilter(self, _, event):
            if found and event.type() == QEvent.Type.Paint:
                QTimer.singleShot(0, loop.quit)
            return False

    page.findChild(CardGrid).viewport().installEventFilter(Watcher(page))
    page.state.result_changed.connect(lambda: page.state.answer and found.append(True))
    for path in sorted(Path(folder).iterdir())[:40]:
        settle(window)
        found.clear()
        began = time.perf_counter()
        drop_files(page, path)
        loop.exec()
        times.append(1000 * (time.perf_counter() - began))
    return {"median_ms": statistics.median(times), "first_ms": times[0]}


def enrol(window, folder):
    from tests.gui.actions import drop_files

    page = window.show_page("gallery")
    settle(window)
    began = time.perf_counter()
    drop_files(page, folder)
    stall = settle(window, pause=1)
    return {
        "stall_ms": stall,
        "seconds": time.perf_counter() - began,
        "photos": window.session.totals.photos,
    }


def browse(window, _):
    """Each action, until nothing is left to load."""
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QLineEdit

    from sketchdesk.gui.common.card_grid import CardGrid

    def timed(action, *arguments):
        settle(window)
        began = time.perf_counter()
        action(*arguments)
        for _ in range(2):  # a page of people, then their thumbnails
            window.repaint()
            settle(window, pause=0)
        return 1000 * (time.perf_counter() - began)

    def visible(kind):
        return next(one for one in window.page("gallery").findChildren(kind) if one.isVisible())

    figures = {"open the page": timed(window.show_page, "gallery")}
    grid, finder = visible(CardGrid), window.page("gallery").findChild(QLineEdit)
    bar = grid.verticalScrollBar()
    for name, action in {
        "jump": lambda step: bar.setValue(bar.maximum() * step // 10),
        "select": lambda step: grid.set_current(grid.count() * step // 11),
        "remove": lambda _: QTest.keyClick(grid, Qt.Key.Key_Delete),
        "undo": lambda _: QTest.keyClick(grid, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier),
        "find": lambda step: finder.setText(f"P{step * 97:07}"),
    }.items():
        figures[name] = statistics.median(timed(action, step) for step in range(1, 10))
    return figures


def main(part, workspace, folder=None):
    from sketchdesk.__main__ import use_one_thread_per_task

    use_one_thread_per_task()
    from sketchdesk.gui.launch import started

    with tempfile.TemporaryDirectory() as settings:
        os.environ["XDG_CONFIG_HOME"] = settings
        window = started(Path(workspace), ()).window
        print(json.dumps(globals()[part](window, folder)))
        window.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
