"""The Models tab: the networks that the default method uses, and ways to add one."""

from pathlib import Path

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QComboBox, QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.gui.common.choosers import choose_file
from sketchdesk.gui.common.path_field import PathField
from sketchdesk.gui.common.task import run_task
from sketchdesk.gui.common.text_table import TextTable
from sketchdesk.gui.common.widgets import Notice, button, column, label, named, panel, row
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session
from sketchdesk.services.models.added_networks import AddedModel
from sketchdesk.services.models.network_files import DLIB_ADDRESS, presets

_SFACE = "sface"
_BUILT_IN = "Trained on sketches and photos, and shipped with SketchDesk. Best always uses it."
_ADDED = (
    "Best can add a face-recognition network to its built-in model. A network must pass a "
    "self-test, and counts only as far as it helps on this gallery."
)
_DLIB = (
    f"Free to use (CC0), and the one that SketchDesk was measured with. Get {DLIB_ADDRESS} with "
    "a web browser, on any computer. Then choose that file here."
)
_DOWNLOAD = (
    "OpenCV's network (Apache-2.0). Downloading contacts huggingface.co, and sends no faces or "
    "personal details. SketchDesk has not been measured with it."
)
_OWN = "A network's file, a manifest (.json), or a folder that holds one."
_KINDS = "Networks and manifests (*.dat *.bz2 *.onnx *.json)"


class ModelsTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notice = session, Notice()
        self._added: list[AddedModel] = []
        self._table = TextTable("Models", "Model", "Licence", "Status")
        self._about = label(role="muted", wrap=True)
        self._recalibrate = button("Recalibrate", self._calibrate)
        self._recalibrate.setToolTip("Weigh the added models again on today's gallery")
        self._remove = button("Remove…", self._ask_to_remove, "danger")
        self._download = button("Download SFace", self._add_sface)
        self._dlib = button("Choose dlib's file…", self._add_dlib, "primary")
        self._source = PathField("Model", file_kinds=_KINDS)
        self._preset, self._add = (
            named(QComboBox(), "Preset"),
            button("Add model", self._add_own),
        )
        self._preset.addItem("Recognise the file", None)
        for name in presets():
            self._preset.addItem(f"Preset: {name}", name)
        self._lay_out()
        self._table.row_changed.connect(self._describe)
        session.gallery_changed.connect(self._read)
        self._list([])
        self._read()

    def _lay_out(self) -> None:
        listing = column(
            label("Models in this workspace", "heading"),
            label(_ADDED, "muted", wrap=True),
            self._table,
            self._about,
            row(None, self._recalibrate, self._remove),
        )
        where = label(_DLIB, "muted", wrap=True)
        where.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        dlib = column(label("Add dlib's network", "heading"), where, row(None, self._dlib))
        sface = column(
            label("Add SFace", "heading"),
            label(_DOWNLOAD, "muted", wrap=True),
            row(None, self._download),
        )
        own = column(
            label("Add a network of your own", "heading"),
            label(_OWN, "muted", wrap=True),
            self._source,
            row(self._preset, None, self._add),
            None,
        )
        sides = row(
            panel(listing), column(panel(dlib), panel(sface), panel(own), spacing=10), spacing=10
        )
        sides.setStretch(0, 3)
        sides.setStretch(1, 2)
        self.setLayout(layout := column(self._notice, sides))
        layout.setStretch(1, 1)

    @Slot()
    def _read(self) -> None:
        models = self._session.workspace.models
        self._session.jobs.start(self, lambda _: models.all(), self._list, key="read")

    def _list(self, added: list[AddedModel]) -> None:
        current = min(self._table.current() or 0, len(added))
        self._added = added
        rows = [
            (one.manifest.name, one.manifest.licence or "not stated", one.status) for one in added
        ]
        self._table.set_rows([("Built-in", "", "always in use"), *rows], current=current)
        self._recalibrate.setVisible(bool(added))
        self._remove.setVisible(bool(added))

    def _chosen(self) -> AddedModel | None:
        current = self._table.current()
        return self._added[current - 1] if current else None

    @Slot()
    def _describe(self) -> None:
        chosen, built_in = self._chosen(), self._session.workspace.builtin_model
        self._about.setText(
            f"{chosen.model}: {chosen.status}" if chosen else f"{built_in}: {_BUILT_IN}"
        )
        self._remove.setEnabled(chosen is not None)

    @Slot()
    def _add_dlib(self) -> None:
        if path := choose_file(self, "Choose dlib's file", "dlib's network (*.dat *.bz2)"):
            self._start_adding(self._dlib, path, None)

    @Slot()
    def _add_sface(self) -> None:
        self._start_adding(self._download, _SFACE, None)

    @Slot()
    def _add_own(self) -> None:
        try:
            self._start_adding(self._add, self._source.required(), self._preset.currentData())
        except InputError as error:
            self._notice.fail(str(error))

    def _start_adding(self, control: QWidget, source: str | Path, preset: str | None) -> None:
        models = self._session.workspace.models
        run_task(
            self._session.jobs,
            control,
            self._notice,
            "Adding the model",
            lambda progress: models.add(source, preset=preset, progress=progress),
            self._was_added,
        )

    def _was_added(self, added: AddedModel) -> None:
        self._changed(f"Added {added.manifest.name}, which passed its self-test.")

    @Slot()
    def _ask_to_remove(self) -> None:
        if chosen := self._chosen():
            name = chosen.manifest.name
            question = f"Remove {name} and its index? Earlier searches stay as they were."
            self._notice.warn(question, "Remove it", lambda: self._remove_model(name))

    def _remove_model(self, name: str) -> None:
        models = self._session.workspace.models
        self._session.jobs.start(
            self,
            lambda _: models.remove(name),
            lambda _: self._changed(f"Removed {name}."),
            failed=self._notice.fail,
            lane=Lane.WRITE,
        )

    @Slot()
    def _calibrate(self) -> None:
        workspace = self._session.workspace
        run_task(
            self._session.jobs,
            self._recalibrate,
            self._notice,
            "Calibrating",
            lambda progress: workspace.maintain(progress, recalibrate=True),
            lambda _: self._changed("The added models were weighed again on today's gallery."),
        )

    def _changed(self, news: str) -> None:
        self._notice.inform(news)
        self._session.refresh()
        self._read()
