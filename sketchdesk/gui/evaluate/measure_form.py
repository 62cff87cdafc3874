"""Which test to run, on which folders, with which methods."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.gui.common.fields import line_edit
from sketchdesk.gui.common.path_field import PathField
from sketchdesk.gui.common.widgets import column, label, named, tip
from sketchdesk.matching.methods.registry import METHODS
from sketchdesk.services.evaluation.evaluating import Evaluating
from sketchdesk.services.evaluation.results import Report

_TABLES = "Tables (*.csv *.tsv *.txt *.xlsx *.xls *.ods)"
_TESTS = {
    "Identification": "Search the gallery with each probe. In a folder, a probe has its person's "
    "file or folder name.",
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
        self._enrolled = QCheckBox("Use the enrolled gallery")
        self._cases = QCheckBox("Use the identified cases as probes")
        self._table = PathField("Table of details", file_kinds=_TABLES, optional=True)
        self._table.setToolTip(tip("Its sex, age and other columns split the results into groups"))
        self._by = line_edit("Also report by", "Also report by: a column's name")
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
        fields = self._enrolled, self._gallery, self._cases, self._probes, self._person
        optional = self._pairs, self._table, self._by
        self.setLayout(column(self._test, self._about, *fields, grid, *optional, None))
        for box in (self._enrolled, self._cases):
            box.toggled.connect(self._show_fields)
        self._test.currentIndexChanged.connect(self._show_test)
        self._show_test()

    def evaluation(self, evaluate: Evaluating) -> Callable[..., Report]:
        """What was asked for. It still takes `progress`."""
        methods = [method for method, box in self._methods.items() if box.isChecked()]
        if not methods:
            raise InputError("tick at least one method")
        person = self._person.currentData()
        if self._is_retrieval():
            return partial(
                evaluate.retrieval, self._gallery.required(), methods=methods, person_from=person
            )
        return partial(
            evaluate.identification,
            None if self._enrolled.isChecked() else self._gallery.required(),
            None if self._cases.isChecked() else self._probes.required(),
            train=self._pairs.path(),
            methods=methods,
            person_from=person,
            table=self._table.path(),
            by=[name for name in self._by.text().split(",") if name.strip()],
        )

    def _is_retrieval(self) -> bool:
        return self._test.currentText() == "Retrieval"

    @Slot()
    def _show_test(self) -> None:
        retrieval = self._is_retrieval()
        self._about.setText(_TESTS[self._test.currentText()])
        self._show_fields()
        self._person.setCurrentIndex(self._person.findData("folder" if retrieval else "file"))

    @Slot()
    def _show_fields(self) -> None:
        retrieval = self._is_retrieval()
        for field in (self._enrolled, self._cases, self._pairs, self._table, self._by):
            field.setHidden(retrieval)
        self._gallery.setHidden(self._enrolled.isChecked() and not retrieval)
        self._probes.setHidden(self._cases.isChecked() or retrieval)
        self._person.setHidden(self._gallery.isHidden() and self._probes.isHidden())
