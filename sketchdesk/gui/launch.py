"""Start Qt, or say why it cannot start."""

import sys
from collections.abc import Sequence
from pathlib import Path

from sketchdesk.gui.system_check import check_system

# Workers hold the interpreter for this long at most, so that the window stays fluid.
_SWITCH_SECONDS = 0.0005


def launch(workspace: Path | None, sketches: Sequence[Path]) -> int:
    check_system()
    from PySide6.QtWidgets import QApplication

    from sketchdesk.gui.application import Application

    sys.setswitchinterval(_SWITCH_SECONDS)
    app = QApplication(sys.argv[:1])
    return app.exec() if Application(app).start(workspace, sketches) else 1
