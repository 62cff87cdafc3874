import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from sketchdesk import portraits
from sketchdesk.core.edits import Edits
from sketchdesk.gui.editor.face_editor import FaceEditor
from sketchdesk.services.faces.probes import examine, open_tile
from tests.gui.actions import click, control, settle, shown_text, spot
from tests.imaging import damage

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def edit(open_window, empty_workspace, qtbot):
    window = open_window(empty_workspace)

    def open_editor(path, *, for_query=True):
        editor = FaceEditor(window.session, for_query=for_query)
        qtbot.addWidget(editor)
        editor.heard, editor.settle = [], lambda: settle(window, qtbot)
        editor.edited.connect(editor.heard.append)
        editor.resize(340, 560)
        editor.show()
        editor.activateWindow()
        qtbot.waitActive(editor)
        editor.load(open_tile(path))
        editor.settle()
        return editor

    return open_editor


def drag(widget, start, end):
    QTest.mousePress(widget, LEFT, pos=start)
    QTest.mouseMove(widget, end)
    QTest.mouseRelease(widget, LEFT, pos=end)


@pytest.mark.parametrize("buttons", [(), ("Turn right", "Mirror", "Zoom in")])
def test_a_point_lands_where_it_is_dragged_however_the_image_is_shown(edit, sample, buttons):
    editor = edit(sample.sketch_of("007"))
    for name in buttons:
        click(editor, name)
    editor.settle()
    before = np.array(editor.points())
    drag(control(editor, "Image"), spot(editor, before[2]), spot(editor, before[2] + (12, 20)))
    moved = np.array(editor.heard[-1].edits.points) - before
    assert moved == pytest.approx(np.array([(0, 0), (0, 0), (12, 20)]), abs=2.5)


def test_the_preview_follows_a_drag_that_is_told_only_when_it_ends(edit, sample):
    editor = edit(sample.sketch_of("007"))
    canvas, start = control(editor, "Image"), spot(editor, editor.points()[0])
    before = control(editor, "Aligned face").image
    QTest.mousePress(canvas, LEFT, pos=start)
    QTest.mouseMove(canvas, start - QPoint(15, 0))
    editor.settle()
    assert control(editor, "Aligned face").image != before
    assert editor.heard == []
    QTest.mouseRelease(canvas, LEFT, pos=start - QPoint(15, 0))
    assert len(editor.heard) == 1


def test_keys_move_a_point_and_undo_and_redo_it(edit, sample):
    editor = edit(sample.sketch_of("007"))
    canvas, before = control(editor, "Image"), editor.points()
    QTest.keyClick(canvas, Qt.Key.Key_3)
    QTest.keyClick(canvas, Qt.Key.Key_Down)
    after = editor.points()
    assert after[:2] == before[:2]
    assert after[2][1] > before[2][1]
    QTest.keyClick(canvas, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (editor.heard[-1].edits, editor.points()) == (Edits(), before)
    click(editor, "Redo")
    assert editor.points() == after
    click(editor, "Reset")
    assert editor.tile().edits == Edits()


def test_with_no_face_the_user_is_led_through_three_clicks(edit, sample):
    editor = edit(sample.blank(), for_query=False)
    assert editor.points() is None
    steps = {"No face found": (150, 120), "other eye": (90, 120), "of the mouth": (120, 190)}
    for hint, point in steps.items():
        assert hint in shown_text(editor)
        QTest.mouseClick(control(editor, "Image"), LEFT, pos=spot(editor, point))
    expected = np.array([(90, 120), (150, 120), (120, 190)])
    assert np.array(editor.points()) == pytest.approx(expected, abs=1)


def test_points_in_a_line_are_refused_and_can_be_placed_again_by_key(edit, sample):
    editor = edit(sample.blank())
    for x in (60, 120, 180):
        QTest.mouseClick(control(editor, "Image"), LEFT, pos=spot(editor, (x, 100)))
    assert "nearly in a line" in shown_text(editor)
    assert editor.heard == []
    QTest.keyClick(control(editor, "Image"), Qt.Key.Key_Return)
    assert len(editor.heard[0].edits.points) == 3


def test_another_face_is_chosen_by_click_key_or_crop(edit, sample):
    editor = edit(sample.two_faces())
    examined, canvas = examine(editor.tile()), control(editor, "Image")
    first, second = (face.points for face in examined.faces)
    assert "Click another face" in shown_text(editor)
    QTest.mouseClick(canvas, LEFT, pos=spot(editor, second.mean(axis=0)))
    assert np.array(editor.points()) == pytest.approx(second, abs=3)
    QTest.keyClick(canvas, Qt.Key.Key_N)
    assert np.array(editor.points()) == pytest.approx(first, abs=3)
    click(editor, "Crop")
    centre = second.mean(axis=0)
    drag(canvas, spot(editor, centre - 110), spot(editor, centre + 110))
    editor.settle()
    assert editor.tile().edits.crop == pytest.approx((*centre - 110, *centre + 110), abs=3)
    assert np.array(editor.points()) == pytest.approx(second, abs=5)


@pytest.mark.parametrize("degrees", [90, 270])
def test_a_small_sideways_face_is_shown_upright_and_large_with_no_edit(
    edit, sample, tmp_path, degrees
):
    with Image.open(sample.sketch_of("007")) as sketch:
        desk = Image.new("RGB", (3 * sketch.width, 3 * sketch.height), "grey")
        desk.paste(sketch, (sketch.width // 2, sketch.height))
    desk.rotate(degrees, expand=True).save(tmp_path / "phone.png")
    editor = edit(tmp_path / "phone.png")
    left, right, mouth = (spot(editor, point) for point in editor.points())
    assert abs(left.y() - right.y()) < 10
    assert mouth.y() - left.y() > 50
    assert all(map(control(editor, "Image").rect().contains, (left, right, mouth)))
    assert (editor.heard, editor.tile().edits) == ([], Edits())


def test_turns_and_tilt_add_up(edit, sample):
    editor = edit(sample.sketch_of("007"))
    click(editor, "Turn left")
    QTest.keyClick(control(editor, "Tilt in degrees"), Qt.Key.Key_PageUp)
    click(editor, "Turn left")
    assert [tile.edits.rotation for tile in editor.heard] == [270, 280, 190]


def test_regions_are_left_out_by_toggle_and_brush_and_are_shaded(edit, sample):
    editor = edit(sample.sketch_of("007"))
    face = control(editor, "Aligned face")
    before = face.grab().toImage()
    click(editor, "Leave out the hair")
    editor.settle()
    after = face.grab().toImage()
    assert after.copy(0, 5, 100, 20) != before.copy(0, 5, 100, 20)
    assert after.copy(0, 90, 100, 20) == before.copy(0, 90, 100, 20)
    click(editor, "Invert")
    assert editor.tile().edits.covered == ("brows", "eyes", "nose", "mouth", "jaw")
    click(editor, "Use all")
    drag(face, QPoint(20, 80), QPoint(60, 80))
    brush = editor.tile().edits.brush
    assert np.array([brush[0][:2], brush[-1][:2]]) == pytest.approx(
        np.array([(25, 100), (75, 100)]), abs=1
    )
    click(editor, "Mirror")
    assert editor.tile().edits.brush[0][0] == pytest.approx(110, abs=1)


def test_a_stroke_outlasts_the_answer_to_the_edit_before_it(edit, sample):
    editor = edit(sample.sketch_of("007"))
    face = control(editor, "Aligned face")
    click(editor, "Leave out the hair")
    QTest.mousePress(face, LEFT, pos=QPoint(20, 80))
    editor.settle()
    QTest.mouseMove(face, QPoint(60, 80))
    QTest.mouseRelease(face, LEFT, pos=QPoint(60, 80))
    edits = editor.tile().edits
    assert edits.covered == ("hair",)
    assert (edits.brush[0][0], edits.brush[-1][0]) == pytest.approx((25, 75), abs=1)


def test_an_unreadable_file_is_explained(edit, tmp_path):
    (tmp_path / "notes.png").write_text("not a picture")
    editor = edit(tmp_path / "notes.png")
    assert "not an image" in shown_text(editor).lower()
    assert editor.points() is None


def test_the_brushes_work_on_the_large_image_however_it_is_shown(edit, sample):
    editor = edit(sample.sketch_of("007"))
    for name in ("Turn right", "Mirror", "Brush: leave out"):
        click(editor, name)
        editor.settle()
    canvas, eye = control(editor, "Image"), spot(editor, editor.points()[0])
    before = canvas.grab().toImage()
    drag(canvas, eye, eye + QPoint(1, 0))
    editor.settle()
    assert canvas.grab().toImage().pixel(eye + QPoint(0, 8)) != before.pixel(eye + QPoint(0, 8))
    keep = examine(editor.tile()).keep
    assert (keep[68, 46], keep[68, 88]) == (1, 0)
    click(editor, "Brush: bring back")
    drag(canvas, eye, eye + QPoint(1, 0))
    assert examine(editor.tile()).keep[68, 88] == 1


def test_the_brush_works_from_the_keyboard(edit, sample):
    editor = edit(sample.sketch_of("007"))
    click(editor, "Brush: leave out")
    QTest.keyClick(control(editor, "Image"), Qt.Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    assert editor.tile().edits.brush


def test_a_hat_is_hatched_at_once_and_can_be_let_in(edit, tmp_path):
    face = portraits.sketch(7)
    Image.fromarray(damage.wearing(face.pixels, face.points, "hat")[0]).save(tmp_path / "hat.png")
    editor = edit(tmp_path / "hat.png")
    assert "Left out: headwear" in shown_text(editor)
    hatched = control(editor, "Image").grab().toImage()
    click(editor, "Leave out hidden parts automatically")
    editor.settle()
    assert editor.heard[-1].edits == Edits(auto_hide=False)
    assert "Left out" not in shown_text(editor)
    assert control(editor, "Image").grab().toImage() != hatched


def retouch(editor):
    click(editor, "Retouch")
    editor.settle()
    return editor.findChildren(QDialog)[-1]


def test_retouches_arrive_when_done_and_are_undone_one_by_one(edit, sample):
    editor = edit(sample.sketch_of("007"))
    dialog = retouch(editor)
    click(dialog, "Erase the beard")
    QTest.keyClick(control(dialog, "Age"), Qt.Key.Key_End)
    click(dialog, "Draw")
    canvas = control(dialog, "Image")
    drag(canvas, canvas.rect().center(), canvas.rect().center() + QPoint(30, 0))
    assert editor.heard == []
    click(dialog, "Done")
    (heard,) = editor.heard
    assert heard.edits.in_words() == ["erased: beard", "age +1", "lines drawn or rubbed out: 1"]
    click(editor, "Undo")
    assert editor.tile().edits == Edits(erased=("beard",), sliders=(("age", 1),))


def test_cancelled_retouches_change_nothing(edit, sample):
    editor = edit(sample.sketch_of("007"))
    dialog = retouch(editor)
    click(dialog, "Erase the glasses")
    click(dialog, "Cancel")
    assert (editor.heard, editor.tile().edits) == ([], Edits())


def test_a_photographed_page_is_straightened_in_two_clicks(edit, tmp_path):
    photo, corners = damage.photographed(portraits.sketch(7).pixels)
    Image.fromarray(photo).save(tmp_path / "phone.png")
    editor = edit(tmp_path / "phone.png")
    dialog = retouch(editor)
    click(dialog, "Straighten the page")
    editor.settle()
    click(dialog.findChild(QDialog), "Straighten")
    click(dialog, "Done")
    editor.settle()
    assert np.array(editor.tile().edits.page) == pytest.approx(corners, abs=6)
    assert editor.points()
