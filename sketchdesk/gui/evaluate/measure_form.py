"""Which test to run, on which folders, with which methods."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.gui.common.path_field import PathField
from sketchdesk.gui.common.widgets import column, label, named, tip
from sketchdesk.matching.methods.registry import METHODS
from sketchdesk.services.evaluation.charts import Report
from sketchdesk.services.evaluation.evaluating import Evaluating

_TESTS = {
    "Identification": "Search a folder of photos with each probe. "
    "A probe has its person's file or folder name.",
    "Retrieval": "Search a folder with 1, 2 and 3 photos of one person, to find their others.",
}


def person_chooser(name: str) -> QComboBox:
    """Its data is a PersonFrom."""
    box = named(QComboBox(), name)
    box.addItem("Each file is a person", "file")
    box.addItem("Each folder is a person", "folder")
    return box


class MeasureForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._test, self._about = named(QComboBox(), "Test"), label(role="muted", wrap=True)
        self._test.addItems(list(_TESTS))
        self._gallery, self._probes = PathField("Gallery folder"), PathField("Probes folder")
        self._pairs = PathField("Training pairs", optional=True)
        self._person = person_chooser("Who is who")
        self._methods = {key: QCheckBox(method.title) for key, method in METHODS.items()}
        self._methods["auto"].setChecked(True)
        grid, next_row = QGridLayout(), [0, 0]
        for method, box in self._methods.items():
            box.setToolTip(tip(METHODS[method].summary))
            is_baseline = METHODS[method].baseline
            next_row[is_baseline] += 1
            grid.addWidget(box, next_row[is_baseline], is_baseline)
        grid.addWidget(label("Methods"), 0, 0)
        grid.addWidget(label("The paper's baselines"), 0, 1)
        grid.setVerticalSpacing(3)
        fields = self._gallery, self._probes, self._pairs, self._person
        self.setLayout(column(self._test, self._about, *fields, grid, None))
        self._test.currentIndexChanged.connect(self._show_test)
        self._show_test()

    def evaluation(self, evaluate: Evaluating) -> Callable[..., Report]:
        """What was asked for. It still takes `progress`."""
        methods = [method for method, box in self._methods.items() if box.isChecked()]
        if not methods:
            raise InputError("tick at least one method")
        gallery, person = self._gallery.required(), self._person.currentData()
        if self._is_retrieval():
            return partial(evaluate.retrieval, gallery, methods=methods, person_from=person)
        return partial(
            evaluate.identification,
            gallery,
            self._probes.required(),
            train=self._pairs.path(),
            methods=methods,
            person_from=person,
        )

    def _is_retrieval(self) -> bool:
        return self._test.currentText() == "Retrieval"

    @Slot()
    def _show_test(self) -> None:
        retrieval = self._is_retrieval()
        self._about.setText(_TESTS[self._test.currentText()])
        self._probes.setHidden(retrieval)
        self._pairs.setHidden(retrieval)
        self._person.setCurrentIndex(self._person.findData("folder" if retrieval else "file"))
