"""Measuring accuracy, training on solved pairs, and adding models."""

from PySide6.QtCore import Slot

from sketchdesk.gui.common.tabs import LazyTabs
from sketchdesk.gui.evaluate.measure import MeasureTab
from sketchdesk.gui.evaluate.models import ModelsTab
from sketchdesk.gui.evaluate.train import TrainTab
from sketchdesk.gui.session import Session


class EvaluatePage(LazyTabs):
    def __init__(self, session: Session) -> None:
        tabs = {"Measure": MeasureTab, "Train": TrainTab, "Models": ModelsTab}
        super().__init__("Evaluate sections", session, tabs)
        session.models_wanted.connect(self._show_models)

    @Slot()
    def _show_models(self) -> None:
        self.setCurrentIndex(self.count() - 1)
