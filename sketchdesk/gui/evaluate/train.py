"""The Train tab: measure what solved pairs would gain, and only then adopt the model."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QCheckBox, QWidget

from sketchdesk.gui.common.path_field import PathField
from sketchdesk.gui.common.task import abandon_task, run_task
from sketchdesk.gui.common.text_table import TextTable
from sketchdesk.gui.common.widgets import (
    EmptyState,
    Notice,
    button,
    column,
    label,
    panel,
    row,
    set_role,
)
from sketchdesk.gui.evaluate.measure_form import person_chooser
from sketchdesk.gui.evaluate.trained import TrainedModels, gains
from sketchdesk.gui.session import Session
from sketchdesk.services.models.training import Training, Trial


class _TrialView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._title, self._verdict = label(role="heading", wrap=True), Notice(closable=False)
        self._gains = TextTable("Gain", "Method", "Untrained", "Trained", "Gain", "Among")
        self._how, self._unused_title = label(role="muted", wrap=True), label()
        self._unused = TextTable("Files not used", "Why", "File")
        layout = column(self._title, self._gains, self._how, self._verdict, self._unused_title)
        layout.addWidget(self._unused, 100)
        layout.addStretch(1)
        self.setLayout(layout)

    def show_trial(self, trial: Trial) -> None:
        training, unused = trial.training, trial.solved.unpaired
        validation = training.validation
        self._title.setText(
            f"Not adopted yet: {training.pairs:,} pairs of {training.people:,} people"
        )
        self._gains.set_rows(
            [
                (
                    name,
                    f"{one.before:.1%}",
                    f"{one.after:.1%}",
                    f"{100 * (one.after - one.before):+.1f} points",
                    f"{one.people:,} people",
                )
                for name, one in gains(training).items()
            ]
        )
        self._gains.fit_height(2)
        self._gains.setVisible(validation is not None)
        self._how.setText(
            "How often a sketch's person came first, for people kept out of the training. "
            "Enrolled people are searched with them. A larger gallery is harder."
            if validation
            else "These are too few people to tell whether training helps."
        )
        say = self._verdict.inform if training.recommended else self._verdict.warn
        say(f"If you adopt it: {training.verdict}")
        self._unused_title.setText(
            f"Files not used: {len(unused):,}" if unused else "Every file was used."
        )
        self._unused.set_rows([(one.reason, one.path) for one in unused])
        self._unused.setVisible(bool(unused))

    def clear(self) -> None:
        self._unused.set_rows([])


class TrainTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notice = session, Notice()
        self._trial: Trial | None = None
        self._folder, self._person = (
            PathField("Folder of solved pairs", optional=True),
            person_chooser("Who is who"),
        )
        self._person.insertItem(0, "Tell people apart automatically", None)
        self._person.setCurrentIndex(0)
        self._cases = QCheckBox("Use the cases with a confirmed identification")
        self._cases.setChecked(True)
        self._measure = button("Measure the gain", self._start, "primary")
        self._view = _TrialView()
        self._adopt = button("Adopt this model", self._adopt_trial)
        self._discard = button("Discard", self._forget)
        self._empty = EmptyState(
            "Nothing changes until you adopt it",
            "Each identified case gives its sketches and the person's photo. You can add a folder "
            "that holds two folders, photos and sketches, in which a sketch has the name of its "
            "photo: photos/0142.jpg and sketches/0142.png. Then measure the gain.",
        )
        form = column(
            label("Learn from your solved cases", "heading"),
            self._cases,
            self._folder,
            row(self._person, None, self._measure),
            self._notice,
        )
        form.addWidget(self._empty, 1)
        form.addWidget(self._view, 1)
        form.addLayout(row(None, self._discard, self._adopt))
        layout = row(spacing=10)
        layout.addWidget(panel(form), 1)
        layout.addWidget(panel(column(TrainedModels(session))), 1)
        self.setLayout(layout)
        self._show(None)
        session.expunged.connect(self._forget)

    @Slot()
    def _start(self) -> None:
        folder, person = self._folder.path(), self._person.currentData()
        cases = self._cases.isChecked()
        trainings = self._session.workspace.trainings
        self._show(None)
        run_task(
            self._session.jobs,
            self._measure,
            self._notice,
            "Measuring the gain",
            lambda progress: trainings.trial(
                folder, cases=cases, person_from=person, progress=progress
            ),
            self._show,
        )

    def _show(self, trial: Trial | None) -> None:
        self._trial = trial
        self._empty.setVisible(trial is None)
        for part in (self._view, self._discard, self._adopt):
            part.setVisible(trial is not None)
        if trial:
            self._view.show_trial(trial)
            set_role(self._adopt, "primary" if trial.training.recommended else "")
        else:
            self._view.clear()

    @Slot()
    def _adopt_trial(self) -> None:
        if trial := self._trial:
            jobs, trainings = self._session.jobs, self._session.workspace.trainings
            run_task(
                jobs,
                self._adopt,
                self._notice,
                "Adopting the model",
                lambda progress: trainings.adopt(trial, progress),
                self._adopted,
            )

    def _adopted(self, training: Training) -> None:
        self._show(None)
        self._notice.inform(f"Model {training.key} is adopted. {training.verdict}")
        self._session.refresh()

    @Slot()
    def _forget(self) -> None:
        abandon_task(self._session.jobs, self._measure)
        self._show(None)
