"""Every model that was trained in this workspace; any of them, or none, can be put back in use."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QWidget

from sketchdesk.evaluation.cross_validation import Gain
from sketchdesk.gui.common.text_table import TextTable
from sketchdesk.gui.common.widgets import Notice, button, column, label, row
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session
from sketchdesk.services.models.training import Training

_UNTRAINED = "Best uses the built-in model, and MCCA learns from generated sketches of the gallery."


def gains(training: Training) -> dict[str, Gain]:
    """By method, as far as they were measured."""
    found = training.validation
    measured = {"Best": found.best, "MCCA": found.mcca} if found else {}
    return {name: gain for name, gain in measured.items() if gain}


def _cells(training: Training) -> list[str]:
    changes = {name: f"{one.before:.0%} → {one.after:.0%}" for name, one in gains(training).items()}
    return [
        f"Model {training.key}",
        "In use" if training.active else "",
        f"{training.time.astimezone():%Y-%m-%d}",
        f"{training.pairs:,}",
        *(changes.get(name, "unmeasured") for name in ("Best", "MCCA")),
    ]


class TrainedModels(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notice = session, Notice()
        self._trainings: list[Training | None] = []
        self._in_use: Training | None = None
        self._table = TextTable(
            "Trained models", "Model", "Status", "Trained", "Pairs", "Best", "MCCA"
        )
        self._about, self._use = (
            label(role="muted", wrap=True),
            button("Use this model", self._switch),
        )
        hint = label("Every adopted model is kept, so you can always go back.", "muted", wrap=True)
        parts = hint, self._notice, self._table, self._about, row(None, self._use)
        self.setLayout(column(label("Trained models", "heading"), *parts))
        self._table.row_changed.connect(self._describe)
        session.gallery_changed.connect(self._read)
        self._read()

    @Slot()
    def _read(self) -> None:
        trainings = self._session.workspace.trainings
        self._session.jobs.start(self, lambda _: trainings.all(), self._list, key="read")

    def _list(self, trainings: list[Training]) -> None:
        if [*trainings, None] == self._trainings:
            return
        self._trainings = [*trainings, None]
        self._in_use = next((one for one in trainings if one.active), None)
        untrained = ["No training", "" if self._in_use else "In use", "", "", "", ""]
        current = self._trainings.index(self._in_use)
        self._table.set_rows([*map(_cells, trainings), untrained], current=current)

    def _chosen(self) -> Training | None:
        return self._trainings[self._table.current() or 0] if self._trainings else None

    @Slot()
    def _describe(self) -> None:
        chosen = self._chosen()
        self._about.setText(chosen.verdict if chosen else _UNTRAINED)
        self._use.setEnabled(chosen != self._in_use)

    @Slot()
    def _switch(self) -> None:
        chosen, trainings = self._chosen(), self._session.workspace.trainings
        self._notice.clear()
        self._session.jobs.start(
            self,
            lambda _: trainings.use(chosen.key if chosen else None),
            failed=self._notice.fail,
            ended=self._switched,
            lane=Lane.WRITE,
        )

    def _switched(self) -> None:
        self._read()
        self._session.refresh()
