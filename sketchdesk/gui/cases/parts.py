"""Small widgets that several screens of the Cases page share."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from sketchdesk.gui.common.pictures import PictureView
from sketchdesk.gui.common.widgets import button

FACE = QSize(170, 200)


def back_button(text: str, clicked: Callable[[], object]) -> QPushButton:
    back = button(f"‹ {text}", clicked)
    back.setAccessibleName("Back")
    back.setShortcut("Alt+Left")
    return back


def padded(layout: QLayout) -> QWidget:
    """A tab's page."""
    layout.setContentsMargins(0, 8, 0, 0)
    page = QWidget()
    page.setLayout(layout)
    return page


def fixed_picture(name: str, image: QImage) -> PictureView:
    picture = PictureView(name)
    picture.setFixedSize(FACE)
    picture.show_image(image, "no picture")
    return picture
