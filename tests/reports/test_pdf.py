import unicodedata
from dataclasses import replace

import pypdfium2
import pytest
import typst
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sketchdesk.core.cases.reviews import Assessment
from sketchdesk.core.cases.runs import DISCLAIMER
from sketchdesk.reports import fonts, report
from sketchdesk.reports.fonts import Typesetter
from tests.reports import sample
from tests.reports.sample import (
    MARKUP,
    SCRIPTS,
    candidate,
    dossier,
    expunged,
    named,
    photos_on,
    run,
    words,
)


def printed(whole):
    return pypdfium2.PdfDocument(sample.exported("report", whole))


@pytest.fixture
def no_system_fonts(monkeypatch):
    shipped = fonts.fonts(system=False)
    monkeypatch.setattr(fonts, "fonts", lambda **_: shipped)


def test_every_page_is_a4_with_the_notice_and_its_number():
    pages = printed(dossier(run(named("x" * 100))))
    assert len(pages) > 2
    for number, page in enumerate(pages, 1):
        assert page.get_size() == pytest.approx((595.3, 841.9), abs=0.1)
        assert DISCLAIMER in words(page)
        assert f"Page {number} of {len(pages)}" in words(page)


def test_the_report_tells_the_whole_story():
    people = [candidate(1), candidate(2, in_query=True), expunged(3), candidate(4, photo_key=None)]
    text = words(*printed(dossier(run(people))))
    expected = (
        "Offence Robbery", "Nobody stands out.", "The sketch is faint.", "matcher: drawn-1",
        "sex M; age 20 to 30 ± 5", sample.sha256(sample.PROBE), "Kind sketch", "Weight 1.5",
        "mirrored; covered: hair",
        "1 1.50 001 Ann Lee flagged excluded", "part of the query", "removed 3",
        "no photo 4", "Same scar.", "Different: chin",
        "A network describes each face.", "Sketches from memory often fail.",
    )  # fmt: skip
    assert [phrase for phrase in expected if phrase not in text] == []
    assert "An unused method." not in text


def test_each_card_shows_its_own_photo():
    whole = dossier(run([candidate(1, photo_key=10), candidate(2, photo_key=80)]))
    reds = [photo.getpixel((2, 2))[0] for page in printed(whole) for photo in photos_on(page)]
    assert reds == pytest.approx([150, 150, 160, 230], abs=3)


@pytest.mark.parametrize("original", [None, b"not an image"])
def test_a_lost_probe_gets_a_placeholder(original):
    whole = dossier(
        run([]), reviews=(), pictures={"original": lambda _: original, "compared": lambda _: None}
    )
    assert words(*printed(whole)).count("not available") == 2


def test_names_stay_text_in_any_script():
    """It needs system fonts for these scripts, such as those that .ci/run installs."""
    text = words(*printed(dossier(run(named(SCRIPTS + MARKUP)))))
    assert [name for name in MARKUP if name not in text] == []
    # Text comes back in drawing order, which differs from typing order in some scripts.
    assert set("".join(SCRIPTS)) <= set(text)
    assert "[U+" not in text


def test_hebrew_runs_from_right_to_left():
    letters = printed(dossier(run(named(["אב 12"]))))[0].get_textpage()
    first, second, digits = (
        letters.get_charbox(letters.search(part).get_next()[0])[0] for part in ("א", "ב", "12")
    )
    assert first > second > digits


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a\0b\x1b", "a[U+0000]b[U+001B]"),
        ("a\u202eb", "a[U+202E]b"),
        ("ᐃ\udce9", "[U+1403][U+DCE9]"),
        ("e\u0301\tb\r\nc", "e\u0301 b\nc"),
        ("a\ufe00", "a\ufe00"),
    ],
)
@pytest.mark.usefixtures("no_system_fonts")
def test_what_cannot_be_printed_is_spelled_out(text, shown):
    assert Typesetter(text).typesettable(text) == shown


@pytest.mark.usefixtures("no_system_fonts")
def test_a_script_that_the_computer_lacks_is_spelled_out_and_explained():
    text = words(*printed(dossier(run(named(["伟", "Фёдор"])))))
    assert all(part in text for part in ("[U+4F1F]", "Фёдор", "could not print"))


def typeset_strictly(text):
    """PDF/A forbids the empty box that stands for a missing glyph."""
    compiler = typst.Compiler(font_paths=fonts.fonts(system=False))
    source = b'#set text(font: "Noto Sans")\n#sys.inputs.text'
    return compiler.compile(source, sys_inputs={"text": text}, pdf_standards="a-2b")


def test_strict_typesetting_notices_an_empty_box():
    with pytest.raises(typst.TypstError, match="could not be displayed"):
        typeset_strictly("ᐃ")


@pytest.mark.usefixtures("no_system_fonts")
@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.characters(max_codepoint=0xFFFF), min_size=30, max_size=60))
def test_no_character_prints_as_an_empty_box(characters):
    spaced = " ".join(one for one in characters if unicodedata.category(one)[0] != "M")
    assert typeset_strictly(Typesetter(spaced).typesettable(spaced)).startswith(b"%PDF")


def test_long_text_stays_inside_the_margins():
    whole = dossier(run(named(["W" * 5000] * 6), probe_name="W" * 250))
    view = Assessment("flagged", "word " * 3000 + "finis")
    review = replace(whole.reviews[0], reviewer="W" * 300, assessments={1: view})
    pages = printed(replace(whole, case=replace(whole.case, number="W" * 300), reviews=(review,)))
    assert "finis" in words(*pages)
    for page in pages:
        letters = page.get_textpage()
        for left, bottom, right, _ in map(letters.get_rect, range(letters.count_rects())):
            assert 49 < left < right < 546
            assert bottom > 15


def test_a_huge_report_prints_the_top_and_the_assessed_and_says_so(monkeypatch):
    monkeypatch.setattr(report, "MOST_CARDS", 6)
    whole = dossier(run(named(f"Name{letter}" for letter in "ABCDEFGHIJ")))
    review = replace(whole.reviews[0], assessments={9: whole.reviews[0].assessments[1]})
    text = words(*printed(replace(whole, reviews=(review,))))
    assert [one for one in "ABCDEFGHIJ" if f"Name{one}" in text] == list("ABCDEFI")
    assert "Not printed: 3 lower-ranked candidates." in text


def test_searches_past_the_limit_get_a_line_each_and_flagged_ones_come_first(monkeypatch):
    monkeypatch.setattr(report, "MOST_IMAGES", 1)
    plain = run(named("ab"), 6)
    other = replace(plain.query, tiles=(replace(plain.query.tiles[0], sha256="0" * 64),))
    text = words(*printed(dossier(replace(plain, query=other), run(named("ab")))))
    listed, _, rest = text.partition("Other searches")
    assert ("Run 7" in listed, "Run 6" in listed) == (True, False)
    assert "6 2025-03-04 10:30 kim Person 1: sketch.jpg 1,200 no 001, 002" in rest


def test_a_case_with_no_searches_says_so():
    assert "This case has no image or search yet." in words(*printed(dossier()))
