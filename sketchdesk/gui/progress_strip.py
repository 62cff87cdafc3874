"""Running jobs, each with its count, the time left and Cancel. Never modal."""

import time

from PySide6.QtCore import QTimer, Slot
from PySide6.QtWidgets import QProgressBar, QWidget

from sketchdesk.gui.common.widgets import button, column, label, row
from sketchdesk.gui.jobs import Job, Jobs

_SHOWN_AFTER_SECONDS = 0.3


def _time_left(seconds: float) -> str:
    for unit, length in (("h", 3600), ("min", 60)):
        if seconds >= 1.5 * length:
            return f"about {seconds / length:.0f} {unit} left"
    return f"about {max(seconds, 1):.0f} s left"


class _JobRow(QWidget):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job, self._text = job, label()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(220)
        self._bar.setAccessibleName(f"Progress of {job.title}")
        self._cancel = button("Cancel", self._stop)
        self.setLayout(row(self._bar, self._text, None, self._cancel))

    def refresh(self) -> None:
        (stage, done, total), left = self._job.state, self._job.seconds_left()
        count = f"{done:,} of {total:,}" if total else f"{done:,}" if done else ""
        parts = (
            ("Stopping…",)
            if self._job.cancelled
            else (stage or self._job.title, count, left is not None and _time_left(left))
        )
        self._text.setText(" · ".join(part for part in parts if part))
        self._bar.setRange(0, 1000 if total else 0)
        self._bar.setValue(1000 * done // total if total else 0)

    @Slot()
    def _stop(self) -> None:
        self._job.cancel()
        self._cancel.setEnabled(False)
        self.refresh()


class ProgressStrip(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs, self._column = jobs, column(spacing=4)
        self._rows: dict[Job, _JobRow] = {}
        self.setLayout(self._column)
        self._timer = QTimer(self, interval=150)
        self._timer.timeout.connect(self._refresh)
        jobs.changed.connect(self._refresh)

    @Slot()
    def _refresh(self) -> None:
        titled = [job for job in self._jobs.running if job.title and not job.superseded]
        for job in [job for job in self._rows if job not in titled]:
            self._rows[job].hide()
            self._rows.pop(job).deleteLater()
        for job in titled:
            if job not in self._rows and time.monotonic() - job.started > _SHOWN_AFTER_SECONDS:
                self._rows[job] = _JobRow(job)
                self._column.addWidget(self._rows[job])
        for shown in self._rows.values():
            shown.refresh()
        if not titled:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
