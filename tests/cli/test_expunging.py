import io

import pytest

from sketchdesk import Case


@pytest.fixture
def noted(workspace):
    workspace.cases.create(Case("C1", notes="José Núñez. Mr Núñez drove; Ms Núñez waited"))
    return workspace


def test_without_yes_a_script_sees_what_would_go_and_nothing_goes(desk, noted):
    said = desk("expunge", "007", "--reason", "order", status=2).err
    for part in ("Núñez, José", "007.jpg", "«José Núñez»", "Doubtful: the notes of case C1"):
        assert part in said
    assert len(noted.people()) == 24


@pytest.mark.parametrize(("last", "people"), [("y", 23), ("n", 24)])
def test_at_a_terminal_each_doubtful_mention_is_a_question(desk, noted, monkeypatch, last, people):
    doubtful = noted.expungement.preview("007").doubtful
    answers = ["y" if one.before.endswith("Mr ") else "" for one in doubtful]
    typed = io.StringIO("\n".join([*answers, last]))
    typed.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", typed)
    desk("expunge", "007", "--reason", "order", status=int(last == "n"))
    assert len(noted.people()) == people
    redacted = noted.cases.get("C1").notes == "[removed]. Mr [removed] drove; Ms Núñez waited"
    assert redacted == (last == "y")


def test_doubtful_too_leaves_none_and_the_receipt_can_be_had_again(desk, noted, tmp_path):
    receipt = desk("expunge", "007", "--reason", "order", "--yes", "--doubtful-too").json
    assert (receipt["left"], "Núñez" in noted.cases.get("C1").notes) == ([], False)
    listed = desk("receipts", "--save", tmp_path / "r.txt").json["receipts"]
    assert [one["id"] for one in listed] == [receipt["id"]]
    assert receipt["id"] in (tmp_path / "r.txt").read_text(encoding="utf-8")
