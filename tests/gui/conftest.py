import gc
import threading

import pytest
from PySide6.QtCore import QSettings

from sketchdesk import Case
from sketchdesk.gui.theme import apply_theme
from sketchdesk.gui.window import MainWindow


def pytest_runtest_logstart():
    gc.disable()  # as in the program: a worker must never collect a widget


def pytest_runtest_logfinish():
    gc.collect()  # only now has pytest let go of the test's window
    gc.enable()


@pytest.fixture(scope="session")
def themed(qapp):
    apply_theme(qapp, "light")
    gc.collect()
    gc.freeze()


@pytest.fixture
def open_window(themed, qtbot, tmp_path):
    QSettings.setPath(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings")
    )
    windows = []

    def open_on(workspace):
        windows.append(window := MainWindow(workspace))
        window.showNormal()
        window.resize(1366, 700)
        window.activateWindow()
        qtbot.waitActive(window)
        return window

    yield open_on
    for window in windows:
        window.close()
        window.deleteLater()
    qtbot.wait(1)


@pytest.fixture
def window(open_window, workspace):
    return open_window(workspace)


@pytest.fixture
def hold(monkeypatch):
    """Make a function wait until the event that is returned is set."""
    gates = []

    def hold(owner, name):
        real, gate = getattr(owner, name), threading.Event()
        gates.append(gate)
        monkeypatch.setattr(owner, name, lambda *a, **k: (gate.wait(15), real(*a, **k))[1])
        return gate

    yield hold
    for gate in gates:
        gate.set()


@pytest.fixture
def run(workspace, sample):
    workspace.cases.create(Case("24/117", examiner="Okafor"))
    return workspace.search(sample.sketch_of("007"), sample.sketch_of("007", 1), case="24/117")
