"""The export dialog: choose a kind, see what the file will hold, and save it."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QCheckBox, QFormLayout, QPlainTextEdit

from sketchdesk.core.cases.dossier import EXTRAS
from sketchdesk.core.progress import Progress
from sketchdesk.gui.common.dialog import Dialog
from sketchdesk.gui.common.fields import choice, choose
from sketchdesk.gui.common.saving import save_file
from sketchdesk.gui.common.widgets import Notice, column, label, named, panel
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session
from sketchdesk.reports.registry import KINDS, ExportKind
from sketchdesk.services.exports.exporting import HEADING_LINES, ExportPreview
from sketchdesk.services.exports.gathering import ExportScope


def open_export(
    session: Session,
    notice: Notice,
    *,
    case: str | None = None,
    run: int | None = None,
    kind: str = "report",
    sought: str | None = None,
    person: str | None = None,
) -> None:
    """Of a case or of a run. `person` limits a lead sheet. The result shows in `notice`."""
    ExportDialog(session, notice, ExportScope(case, (), sought, person), run, kind).open()


class ExportDialog(Dialog):
    def __init__(
        self, session: Session, result: Notice, chosen: ExportScope, run: int | None, kind: str
    ) -> None:
        self._subject = f"case {chosen.case}" if run is None else f"run {run}"
        super().__init__(result.window(), session, f"Export {self._subject}", "Save…")
        self.heading.setWordWrap(True)
        self._result, self._chosen, self._run = result, chosen, run
        self._kinds = choice("Kind", {one.name: one.title for one in KINDS.values()}, self._update)
        self._extras = {name: named(QCheckBox(text), text) for name, text in EXTRAS.items()}
        self._agency = named(QPlainTextEdit(tabChangesFocus=True), "Agency heading")
        self._agency.setPlainText(session.workspace.exports.heading)
        self._agency.setPlaceholderText("Your agency's name, then its unit or address")
        self._agency.setFixedHeight((HEADING_LINES + 1) * self.fontMetrics().lineSpacing())
        self._holds, self._leaves_out = label(wrap=True), label(role="muted", wrap=True)
        self._form, self._asks = QFormLayout(), column(*self._extras.values(), spacing=4)
        self._form.addRow("Kind", self._kinds)
        self._form.addRow("Heading", self._agency)
        self._form.addRow("Also include", self._asks)
        self._holds.setAlignment(Qt.AlignmentFlag.AlignTop)
        summary = panel(
            column(label("It will hold", "heading"), self._holds, self._leaves_out, None)
        )
        self.fill(self._form, summary)
        self.resize(600, 560)
        for box in self._extras.values():
            box.toggled.connect(self._update)
        choose(self._kinds, kind)
        self._update()

    @property
    def _kind(self) -> ExportKind:
        return KINDS[self._kinds.currentData()]

    def _selection(self) -> Callable[[], ExportScope]:
        """Reads the fields. What it returns reads the run, and is for another thread."""
        kind, run, cases = self._kind, self._run, self.session.workspace.cases
        chosen = replace(
            self._chosen,
            include=[name for name in kind.optional if self._extras[name].isChecked()],
            person=self._chosen.person if kind.leads_only else None,
        )
        return lambda: chosen if run is None else replace(chosen, runs=[cases.run(run)])

    @Slot()
    def _update(self) -> None:
        kind, selection, exports = self._kind, self._selection(), self.session.workspace.exports
        for name, box in self._extras.items():
            box.setVisible(name in kind.optional)
        self._form.labelForField(self._asks).setVisible(bool(kind.optional))
        self._form.setRowVisible(self._agency, kind.has_heading)
        self.go.setEnabled(False)
        self.notice.clear()
        self.session.jobs.start(
            self,
            lambda progress: exports.preview(selection(), kind.name, progress),
            self._show,
            failed=self._refuse,
            key="preview",
        )

    def _show(self, preview: ExportPreview) -> None:
        self._holds.setText("\n".join(f"•  {item}" for item in preview.holds))
        unsaid = [f"•  {item}" for item in preview.leaves_out]
        self._leaves_out.setText("\n".join(["It will leave out", *unsaid]) if unsaid else "")
        self.go.setEnabled(True)

    def _refuse(self, error: str) -> None:
        self._holds.setText("Nothing.")
        self._leaves_out.clear()
        self.notice.fail(error)

    @Slot()
    def act(self) -> None:
        exports, text = self.session.workspace.exports, self._agency.toPlainText()

        def keep_heading(_: Progress) -> None:
            exports.heading = text

        self.begin()
        self.session.jobs.start(self, keep_heading, self._save, failed=self.fail, lane=Lane.WRITE)

    def _save(self, _: None) -> None:
        kind, selection, exports = self._kind, self._selection(), self.session.workspace.exports
        jobs, result, name = self.session.jobs, self._result, f"{self._subject} {kind.name}"
        self.accept()
        save_file(
            jobs,
            result,
            name,
            {kind.suffix: kind.title},
            lambda path, progress: exports.write(selection(), path, kind.name, progress),
        )
