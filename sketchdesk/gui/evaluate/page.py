"""Measuring accuracy, training on solved pairs, and adding models."""

from sketchdesk.gui.common.tabs import LazyTabs
from sketchdesk.gui.evaluate.measure import MeasureTab
from sketchdesk.gui.evaluate.models import ModelsTab
from sketchdesk.gui.evaluate.train import TrainTab
from sketchdesk.gui.session import Session


class EvaluatePage(LazyTabs):
    def __init__(self, session: Session) -> None:
        tabs = {"Measure": MeasureTab, "Train": TrainTab, "Models": ModelsTab}
        super().__init__("Evaluate sections", session, tabs)
