"""This copy of SketchDesk: its theme, its version and its self-test."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QApplication, QComboBox, QPlainTextEdit, QWidget

from sketchdesk import __version__
from sketchdesk.gui.common.task import run_task
from sketchdesk.gui.common.widgets import Notice, button, column, label, named, row
from sketchdesk.gui.session import Session
from sketchdesk.gui.theme import THEMES, apply_theme

if TYPE_CHECKING:
    from sketchdesk.services.doctor import Diagnosis


def _examine(folder: Path) -> "Diagnosis":
    from sketchdesk.services.doctor import examine_installation

    return examine_installation(folder)


class Installation(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notice = session, Notice()
        self._theme = named(QComboBox(), "Theme")
        self._theme.addItems([name.capitalize() for name in THEMES])
        self._theme.setCurrentText(str(session.settings.value("theme", "system")).capitalize())
        self._theme.currentIndexChanged.connect(self._set_theme)
        self._test = button("Run self-test", self._start)
        self._report = named(QPlainTextEdit(readOnly=True), "Self-test report")
        self._report.setPlaceholderText(
            "The self-test searches generated faces whose right answers are known, and lists the "
            "versions and models in use."
        )
        self.setLayout(
            column(
                label(f"SketchDesk {__version__}", "heading"),
                row(label("Theme"), self._theme, None, self._test),
                self._notice,
                self._report,
            )
        )

    @Slot(int)
    def _set_theme(self, index: int) -> None:
        self._session.settings.setValue("theme", THEMES[index])
        apply_theme(cast(QApplication, QApplication.instance()), THEMES[index])

    @Slot()
    def _start(self) -> None:
        jobs, folder = self._session.jobs, self._session.workspace.folder
        run_task(
            jobs, self._test, self._notice, "Self-test", lambda _: _examine(folder), self._show
        )

    def _show(self, found: "Diagnosis") -> None:
        checks = {name: fault or "passed" for name, fault in found.checks.items()}
        self._report.setPlainText(
            "\n\n".join(
                "\n".join(f"{name}: {value}" for name, value in part.items())
                for part in (checks, found.models, found.versions)
            )
        )
        if found.ok:
            self._notice.inform("Every check passed.")
        else:
            self._notice.fail("; ".join(filter(None, found.checks.values())))
