import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchdesk.store.admin.mentions import Mentions
from sketchdesk.store.admin.redaction import Redactor
from sketchdesk.store.admin.sifting import rows_holding
from sketchdesk.store.database import Database


def redactor(name="Núñez, José Luis", person="K-4471", **more):
    mentions = Mentions(names=[name], ids=[person, "B9912"], exact=[r"D:\mugs\a.jpg"], **more)
    return Redactor(mentions, lambda _: False)


@pytest.mark.parametrize(
    "written",
    [
        "Núñez, José", "JOSÉ NÚÑEZ", "jose_nunez", "JoseNunez", "Jose L. Nunez", "k-4471", "B9912",
        r"D:\mugs\a.jpg", unicodedata.normalize("NFD", "José Luis Núñez"),
    ],
)  # fmt: skip
def test_a_person_is_found_however_they_are_written(written, tmp_path):
    one = redactor()
    assert one.prose("", f"Zoë saw {written}.png") == "Zoë saw [removed].png"
    stored = json.dumps(f"seen:\n{written}", ensure_ascii=False)
    assert one.json("", stored) == json.dumps("seen:\n[removed]")
    assert one.mentions.may_be_certain_in(stored)
    db = Database(tmp_path / "db")
    db.run("CREATE TABLE notes (text TEXT)")
    for key, text in ((2, None), (3, "Zoë \u07ca"), (7, stored), (8, "nobody"), (5000, stored)):
        db.insert("notes", rowid=key, text=text)
    is_path = written.endswith(".jpg")
    for fragments in (one.mentions.fragments, *[one.mentions.certain_fragments] * (not is_path)):
        assert [row[1] for row in rows_holding(db, "notes", "text", fragments)] == [7, 5000]


def test_a_name_without_spaces_around_it():
    assert redactor("山田 太郎").prose("", "昨日山田太郎さんを見た") == "昨日[removed]さんを見た"


@pytest.mark.parametrize(
    "text",
    ["K-44712", "K-4471-2", "K-4471 (2)", "AB9912", "a.jpg", "on 2026-12-01", "1/2/2026", "Josefa"],
)
def test_other_people_and_dates_are_no_mention(text):
    for one in (redactor(), redactor(person="2026")):
        assert (one.prose("", text), one.left) == (text, {})


@pytest.mark.parametrize(
    ("person", "text", "doubtful"),
    [
        ("K-4471", "Mr Nunez", "Nunez"),
        ("K-4471", "J. NÚÑEZ came", "NÚÑEZ"),
        ("2026", "at 2026 Main St", "2026"),
        ("p1", "see p1.", "p1"),
        ("Smith", "Sgt Smith", "Smith"),
    ],
)
def test_a_doubtful_mention_is_listed_and_goes_only_if_chosen(person, text, doubtful):
    one = redactor(person=person)
    assert one.prose("notes", text) == text
    assert [mention.text for mention in one.left] == [doubtful]
    again = Redactor(one.mentions, one.left.__contains__)
    assert again.prose("notes", text) == text.replace(doubtful, "[removed]")
    assert again.prose("other notes", text) == text


def test_a_files_name_is_taken_for_a_name_only_if_it_looks_like_one():
    text = "Zebulon Quixley's booking photo"
    assert redactor(person="a/Quixley_Zebulon_01").prose("", text) == "[removed]'s booking photo"
    assert redactor(person="booking_photo").prose("", text) == text


def test_a_name_that_someone_else_has_too_is_doubtful():
    one = redactor("Ann Lee", is_shared=lambda term: "Lee" in term)
    assert one.prose("", "Ann Lee, K-4471") == "Ann Lee, [removed]"
    assert [mention.text for mention in one.left] == ["Ann Lee"]


@given(st.text(max_size=12), st.text(max_size=40))
def test_any_name_and_text_can_be_redacted(name, text):
    one = redactor(name)
    assert "[removed]" in one.prose("", f"{text} and K-4471 and {name}")
