"""Retake the manual's pictures, by working the case of walkthrough.md in the real window.

xvfb-run -s "-screen 0 1366x768x24" python -m docs.screenshots
"""

import os
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

import pypdfium2
from PIL import Image, ImageQt
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from benchmarks.window import loop_until
from sketchdesk import portraits
from sketchdesk.core.cases.reviews import COMPONENTS
from sketchdesk.gui.common.dialog import Dialog
from sketchdesk.gui.launch import started
from tests.gui.actions import click, click_card, control, drop_files, type_into
from tests.gui.cases.review_user import Reviewer

DOCS = Path(__file__).resolve().parent
PEOPLE, SOUGHT = 120, 7
WIDTH = 1024


class Waiter:
    """What the tests' helpers ask of pytest-qt."""

    def wait(self, milliseconds):
        end = time.monotonic() + milliseconds / 1000
        loop_until(lambda: time.monotonic() > end, 5)

    def waitUntil(self, is_over, timeout):
        loop_until(is_over, 20)


def paint_files():
    Path("photos").mkdir()
    rows = ["file,person,sex,birth date,photo date,precinct"]
    for person in range(1, PEOPLE + 1):
        name, (sex, age) = f"sample-{person:03}", portraits.sex_and_age(person)
        Image.fromarray(portraits.photo(person).pixels).save(f"photos/{name}.jpg", quality=92)
        rows.append(f"{name}.jpg,{name},{sex},{2026 - age}-01-01,2026-05-14,{person % 5 + 1}")
    Path("photos/people.csv").write_text("\n".join(rows), encoding="utf-8")
    Image.fromarray(portraits.sketch(SOUGHT).pixels).save("sketch.jpg", quality=92)


def save(picture, name):
    """Small, since every clone holds them."""
    (path := DOCS / name).parent.mkdir(exist_ok=True)
    if path.suffix == ".png":
        picture.quantize(dither=Image.Dither.NONE).save(path, optimize=True)
    else:
        picture.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
        picture.save(path, quality=80, optimize=True)


def shoot(user, name):
    user.qtbot.wait(1000)  # also long enough for the faces to count as looked at
    user.settle()
    save(ImageQt.fromqpixmap(user.window.grab()).convert("RGB"), name)


def choosing(path):
    def answer(*_, **__):
        return path, ""

    return patch.multiple(QFileDialog, getOpenFileName=answer, getSaveFileName=answer)


def import_gallery(user):
    drop_files(user.window.show_page("gallery"), Path("photos").resolve())
    user.settle()
    click(user.window.page("gallery").findChild(Dialog), "Import")
    user.settle()
    shoot(user, "walkthrough/gallery.jpg")


def search(user):
    user.window.show_page("cases")
    user.click("New case")
    user.fill("Save", Number="26-114", Offence="Robbery", Offence_date="2026-11-30")
    with choosing("sketch.jpg"):
        user.click("Add image")
    for name, text in {"Witness": "W1", "Artist": "A1", "Date made": "2026-12-01"}.items():
        type_into(user.front(), name, text)
    save(ImageQt.fromqpixmap(user.front().grab()).convert("RGB"), "walkthrough/image.jpg")
    user.fill("Save")
    user.click("Search")
    shoot(user, "search.png")
    click(user.window.page("search"), "Review")
    user.settle()


def flag(user, *positions):
    for position in positions:
        click_card(user.sheet, position)
        user.press("P")


def exclude_the_rest(user):
    while not all(card.tag for card in user.cards()):
        user.sheet.scroll_to_top([card.tag for card in user.cards()].index(""))
        user.settle()
        user.press("R")


def first_review(user):
    """Returns the photo of the lead."""
    user.begin("First examiner")
    right = [card.title for card in user.cards()].index(f"sample-{SOUGHT:03}")
    lead = user.cards()[right].photo
    flag(user, right, right + 2, right + 6)
    shoot(user, "walkthrough/sheet.jpg")
    exclude_the_rest(user)
    user.press("S")
    click_card(user.sheet, 0)
    user.press("Space", "C")
    user.type("The same jaw line and brows.\r")
    checklist = control(user.page, "Checklist")
    for part in ("outline", "brows", "nose", "chin"):
        cell = checklist.visualRect(checklist.model().index(COMPONENTS.index(part), 0))
        QTest.mouseClick(checklist.viewport(), Qt.MouseButton.LeftButton, pos=cell.center())
    shoot(user, "walkthrough/compare.jpg")
    user.press("Right", "X", "X")
    user.conclude("No difference that the drawing does not explain.")
    user.click("See leads and verdicts")
    return lead


def second_review(user, lead):
    user.click("Blind review")
    user.begin("Second examiner")
    flag(user, [card.photo for card in user.cards()].index(lead))
    exclude_the_rest(user)
    user.conclude("The outline and the nose agree.")
    user.click("See leads and verdicts")
    shoot(user, "walkthrough/case.jpg")


def hand_over(user):
    user.click("Lead sheet")
    with choosing("lead.pdf"):
        user.fill("Save", Agency_heading="Your agency")
    page = pypdfium2.PdfDocument(Path("lead.pdf").read_bytes())[0]
    save(page.render(scale=2).to_pil().convert("RGB"), "walkthrough/lead.jpg")


def main():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["XDG_CONFIG_HOME"] = folder
        paint_files()
        window = started(Path(folder, "workspace"), ()).window
        window.showNormal()
        window.setGeometry(0, 0, 1366, 720)
        window.activateWindow()
        user = Reviewer(window, Waiter())
        import_gallery(user)
        search(user)
        second_review(user, first_review(user))
        hand_over(user)
        window.close()


if __name__ == "__main__":
    main()
