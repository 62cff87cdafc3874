import gc

import pytest
from PySide6.QtCore import QSettings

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
        window.resize(1366, 700)
        window.show()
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
