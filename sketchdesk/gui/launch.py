"""Start Qt, or say why it cannot start."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sketchdesk.gui.system_check import check_system

if TYPE_CHECKING:
    from sketchdesk.gui.application import Application

# Workers hold the interpreter for this long at most, so that the window stays fluid.
_SWITCH_SECONDS = 0.0005


def started(workspace: Path | None, sketches: Sequence[Path]) -> "Application":
    """The application, with its window open unless the user gave up on opening a workspace."""
    check_system()
    from PySide6.QtWidgets import QApplication

    from sketchdesk.gui.application import Application

    sys.setswitchinterval(_SWITCH_SECONDS)
    application = Application(QApplication(sys.argv[:1]))
    application.start(workspace, sketches)
    return application


def launch(workspace: Path | None, sketches: Sequence[Path]) -> int:
    application = started(workspace, sketches)
    return application.qt.exec() if application.window or application.review else 1
