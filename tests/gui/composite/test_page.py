import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QWidget

from sketchdesk import open_tile
from sketchdesk.gui.composite.faces import WitnessView
from sketchdesk.gui.composite.replay import ReplayDialog
from tests.crowd import crowd_workspace
from tests.gui.actions import click, control, expunge_elsewhere, settle, shown_text, type_into
from tests.support import sql

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


@pytest.fixture
def crowd(enrolled_folder, sample, tmp_path):
    with crowd_workspace(enrolled_folder, sample, tmp_path / "crowd") as workspace:
        yield workspace


def pick(grid, *faces):
    for face in faces:
        QTest.mouseClick(grid, LEFT, pos=grid.box(face).center().toPoint())


def open_tab(bar, index):
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())


def test_too_small_a_gallery_is_explained_in_place(window, qtbot):
    click(window, "Composite page")
    click(window, "Start")
    settle(window, qtbot)
    assert "at least 30 different people" in shown_text(window)
    assert control(window, "Gallery page").isEnabled()


def test_from_the_first_screen_to_the_search(  # noqa: PLR0915 - one whole job
    open_window, crowd, qtbot, tmp_path, monkeypatch
):
    window = open_window(crowd)

    def press(name, parent=window):
        click(parent, name)
        settle(window, qtbot)

    press("Composite page")
    page = window.page("composite")
    type_into(window, "Case", "24/5")
    type_into(window, "Witness", "<b>W1")
    press("Start")
    assert not control(window, "Gallery page").isEnabled()
    window.session.person_wanted.emit("007")
    assert page.isVisible()

    pick(page.choosing.grid, 3, 9, 7, 9)
    press("Take the nose")
    press("Lock the eyes")
    press("Lock the nose")
    assert list(page.state.shown.step.draft.locked) == ["eyes"]
    click(window, "Next screen")
    QTest.keyClick(page.choosing.grid, Qt.Key.Key_Return)
    settle(window, qtbot)
    press("Witness view")
    view = page.findChild(WitnessView)
    assert view.isFullScreen()
    assert "W1" not in shown_text(view)
    for key in (Qt.Key.Key_Left, Qt.Key.Key_Space, Qt.Key.Key_Return):
        QTest.keyClick(view.grid, key)
    press("Leave this view", view)
    press("Undo")
    press("Save and close")
    assert control(window, "Gallery page").isEnabled()
    press("Open")
    assert "Round 2" in shown_text(window)

    open_tab(page.refining.tabs.tabBar(), 3)
    open_tab(control(window, "Stage"), 1)
    settle(window, qtbot)
    slider, before = control(window, "Nose width"), page.state.picture
    QTest.mousePress(slider, LEFT, NONE, slider.rect().center())
    QTest.mouseMove(slider, end := QPoint(slider.width(), 5))
    settle(window, qtbot)
    assert page.state.picture != before
    QTest.mouseRelease(slider, LEFT, NONE, end)
    open_tab(page.refining.tabs.tabBar(), 2)
    QTest.keyClick(control(window, "Glasses"), Qt.Key.Key_Right)
    press("Add a mole")
    QTest.mouseClick(page.refining.face, LEFT)
    press("Finish")
    press("Finish and freeze")

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "b.png"), ""))
    press("Save as a pencil drawing")
    assert open_tile(tmp_path / "b.png").edits.covered == ("hair",)
    press("Replay")
    replay = page.findChild(ReplayDialog)
    assert not replay.picture.image.isNull()
    press("Close", replay)
    assert [one.text for one in crowd.composites.log(1).steps if "Showed" not in one.text] == [
        "Started", "Took the nose of face 8 on screen 1", "Locked the eyes", "Unlocked the nose",
        "Picked 4, 8 on screen 1", "Picked 9 on screen 2", "Undid the last change",
        "Nose width: +1.00",
        "Glasses: thin, oval", "Added a mole", "Finished and frozen",
    ]  # fmt: skip
    assert crowd.cases.runs("24/5") == []
    press("Search with it")
    assert window.page("search").isVisible()
    assert len(crowd.cases.runs("24/5")) == 1


def test_whatever_was_opened_during_the_fitting_is_hidden_from_the_witness(
    open_window, crowd, qtbot
):
    window = open_window(crowd)
    click(window, "Composite page")
    click(window, "Start")
    click(window, "Gallery page")
    (other := QWidget(window, Qt.WindowType.Window)).show()
    settle(window, qtbot)
    page = window.page("composite")
    assert (page.isVisible(), other.isVisible()) == (True, False)

    before = page.state.shown.faces
    ((photo,),) = sql(crowd.folder, "SELECT min(photo) FROM composite_shares")
    expunge_elsewhere(window, qtbot, crowd.gallery.photo(photo).person)
    assert len(page.state.shown.faces) == 18
    assert page.state.shown.faces != before

    click(window, "Finish")
    assert "has picked no face" in shown_text(window)
    click(window, "Save and close")
    assert other.isVisible()
    assert not crowd.composites.all()[0].finished


def test_two_witnesses_composites_are_morphed(open_window, crowd, qtbot):
    for witness in "AB":
        composite = crowd.compose(case="24/5", witness=witness)
        composite.choose([1])
        composite.finish()
    window = open_window(crowd)
    click(window, "Composite page")
    settle(window, qtbot)
    assert not control(window, "Morph into one").isEnabled()
    QTest.keyClick(control(window, "Composites"), Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    click(window, "Morph into one")
    settle(window, qtbot)
    assert "Witness: B, A" in shown_text(window)
    assert control(window, "Search with it").isEnabled()
