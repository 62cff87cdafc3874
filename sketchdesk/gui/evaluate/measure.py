"""The Measure tab: a form, and the results of its last evaluation."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QScrollArea, QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.gui.common.splitter import Splitter
from sketchdesk.gui.common.task import abandon_task, run_task
from sketchdesk.gui.common.widgets import EmptyState, Notice, button, column, panel
from sketchdesk.gui.evaluate.measure_form import MeasureForm
from sketchdesk.gui.session import Session
from sketchdesk.services.evaluation.results import Report


class MeasureTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._form, self._notice = session, MeasureForm(), Notice()
        self._run = button("Run evaluation", self._start, "primary")
        self._run.setShortcut("Ctrl+Return")
        self._run.setToolTip("Ctrl+Enter")
        self._empty = EmptyState(
            "How well does it work on your own images?",
            "Choose a gallery, and sketches of people who are in it: a folder, or the cases with "
            "a confirmed identification.\nNothing is enrolled or kept.",
        )
        self._results: QWidget | None = None
        self._right = column(self._notice, self._empty)
        self._right.setStretch(1, 1)
        right, scroll = QWidget(), QScrollArea(widgetResizable=True)
        right.setLayout(self._right)
        scroll.setWidget(self._form)
        scroll.setMinimumWidth(self._form.minimumSizeHint().width() + 12)
        splitter = Splitter("measure", [(panel(column(scroll, self._run)), 290), (right, 960)])
        splitter.setStretchFactor(1, 1)
        self.setLayout(column(splitter))
        session.expunged.connect(self._forget)

    @Slot()
    def _start(self) -> None:
        try:
            evaluation = self._form.evaluation(self._session.workspace.evaluate)
        except InputError as error:
            self._notice.fail(str(error))
            return
        self._show(None)
        run_task(
            self._session.jobs,
            self._run,
            self._notice,
            "Evaluating",
            lambda progress: evaluation(progress=progress),
            self._show,
        )

    def _show(self, report: Report | None) -> None:
        if self._results:
            self._results.hide()
            self._results.deleteLater()
            self._results = None
        self._empty.setHidden(report is not None)
        if report is not None:
            # pyqtgraph is slow to import, but on a worker PySide's lazy types crash the window.
            from sketchdesk.gui.evaluate.results import EvaluationView

            self._results = EvaluationView(self._session.jobs, report, self._notice)
            self._right.addWidget(self._results, 1)

    @Slot()
    def _forget(self) -> None:
        abandon_task(self._session.jobs, self._run)
        self._notice.clear()
        self._show(None)
