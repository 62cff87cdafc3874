"""Ways into the places that random clicks seldom find. What was done before may block one."""

from PySide6.QtWidgets import QApplication, QWidget

from tests.gui.actions import click, drop_files, name_of, type_into

# Each is the page to go to, and then files to drop, boxes to fill and buttons to press.
ROUND = (
    ("search", ("Case", "24-1"), "sketch", "Review…"),
    ("search", "video"),
    ("composite", "Start"),
    ("cases", "Open case"),
    ("search", "sketch", "Retouch…"),
    ("gallery",),
    ("composite", "Start", "2. Hair and details"),
    ("search", "sketch"),
    ("evaluate",),
    ("cases",),
    ("gallery",),
    ("workspace",),
)
PLACES = {
    "SearchPage", "VideoDialog", "RetouchPanel", "ChoosingView", "RefiningView", "GalleryPage",
    "CaseView", "Board", "EvaluatePage", "WorkspacePage",
}  # fmt: skip


def in_sight():
    return {type(one).__name__ for one in QApplication.allWidgets() if one.isVisible()} & PLACES


def run_errand(errand, window, stock, settle):
    page, *steps = errand
    for step in ("Save and close", f"{page.capitalize()} page", *steps):  # a witness locks the rail
        shown = [one for one in window.findChildren(QWidget) if one.isVisible() and one.isEnabled()]
        names = [name_of(one) for one in shown]
        if step in ("sketch", "video"):
            drop_files(window.page(page), stock.video if step == "video" else stock.sketch())
        elif isinstance(step, tuple) and step[0] in names:
            type_into(window, *step)
        elif step in names:
            click(window, step)
        elif step[0].isdigit() and "Stage" in names:
            shown[names.index("Stage")].setCurrentIndex(int(step[0]) - 1)
        settle()
