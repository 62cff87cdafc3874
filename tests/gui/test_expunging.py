from PySide6.QtCore import Qt

from sketchdesk import Case
from tests.gui.actions import control
from tests.gui.gallery_user import User


def test_the_dialog_shows_what_goes_and_asks_about_doubtful_mentions(window, qtbot, workspace):
    user = User(window, qtbot)
    workspace.cases.create(Case("C1", notes="José Núñez. Mr Núñez drove; Ms Núñez waited"))
    user.select("007")
    user.click("Expunge")
    dialog = user.dialog()
    user.type("Reason", "Order 12", dialog)
    user.type("Type the id to confirm", "007", dialog)
    goes = control(dialog, "What will be erased").toPlainText()
    assert all(part in goes for part in ("Núñez, José", "007.jpg", "«José Núñez»"))
    mentions = control(dialog, "Doubtful mentions")
    for item in mentions.findItems("Mr «Núñez»", Qt.MatchFlag.MatchContains):
        mentions.setCurrentItem(item)
        user.qtbot.keyClick(mentions, Qt.Key.Key_Space)
    user.click("Expunge for good", dialog)
    assert workspace.cases.get("C1").notes == "[removed]. Mr [removed] drove; Ms Núñez waited"
    assert "Ms «Núñez»" in control(user.dialog(), "Receipt").toPlainText()
