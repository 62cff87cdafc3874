import pytest
from PySide6.QtWidgets import QFileDialog

from tests.gui.cases.review_user import Reviewer


@pytest.fixture
def user(window, qtbot):
    return Reviewer(window, qtbot)


@pytest.fixture
def answer_with(monkeypatch):
    """The file that the user chooses next, to open or to save."""

    def answer(path):
        for name in ("getSaveFileName", "getOpenFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_, **__: (str(path), ""))

    return answer
