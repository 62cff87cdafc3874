import unicodedata
from dataclasses import replace

import pypdfium2
import pytest
import typst
from hypothesis import given, settings
from hypothesis import strategies as st

from sketchdesk.core.runs import DISCLAIMER
from sketchdesk.reports import pdf
from sketchdesk.reports.fonts import font_folders, typesettable
from tests.reports import sample
from tests.reports.sample import MARKUP, SCRIPTS, candidate, dossier, expunged, named, run


def printed(whole):
    return pypdfium2.PdfDocument(sample.exported(".pdf", whole))


def words(*pages):
    return " ".join(word for page in pages for word in page.get_textpage().get_text_range().split())


def test_every_page_is_a4_with_the_notice_and_its_number():
    pages = printed(dossier(run(named(SCRIPTS)), run([], 8)))
    assert len(pages) > 3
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
        "mirrored; covered: hair", "1 score 1.50 001 Ann Lee strangers as high: 0.25",
        "flagged by Det. Okafor", "excluded by Sgt. Berg", "part of the query", "removed 3",
        "no photo 4", "Verdict lead", "Verdict not finished", "Same scar.", "Different: chin",
        "A network describes each face.", "Sketches from memory often fail.",
    )  # fmt: skip
    assert [phrase for phrase in expected if phrase not in text] == []
    assert "An unused method." not in text


def test_each_card_shows_its_own_photo():
    whole = dossier(run([candidate(1, photo_key=10), candidate(2, photo_key=80)]))
    page = printed(whole)[1]
    images = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    reds = [image.get_bitmap().to_pil().convert("RGB").getpixel((2, 2))[0] for image in images]
    assert reds == pytest.approx([150, 150, 160, 230], abs=3)


@pytest.mark.parametrize("original", [None, b"not an image"])
def test_a_lost_probe_gets_a_placeholder(original):
    whole = dossier(run([]), original=lambda _: original, aligned_tile=lambda *_: None)
    assert words(*printed(whole)).count("not available") == 2


def test_names_stay_text_in_any_script():
    text = words(*printed(dossier(run(named(SCRIPTS + MARKUP)))))
    assert [name for name in MARKUP if name not in text] == []
    # Text comes back in drawing order, which differs from typing order in some scripts.
    assert set("".join(SCRIPTS)) <= set(text)
    assert "[U+" not in text


def test_hebrew_runs_from_right_to_left():
    letters = printed(dossier(run(named(["אב 12"]))))[1].get_textpage()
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
        ("葛\U000e0100", "葛\U000e0100"),
    ],
)
def test_what_cannot_be_printed_is_spelled_out(text, shown):
    assert typesettable(text) == shown


def typeset_strictly(text):
    """PDF/A forbids the empty box that stands for a missing glyph."""
    compiler = typst.Compiler(font_paths=typst.Fonts(False, False, font_folders()))
    source = b'#set text(font: "Noto Sans")\n#sys.inputs.text'
    return compiler.compile(source, sys_inputs={"text": text}, pdf_standards="a-2b")


def test_strict_typesetting_notices_an_empty_box():
    with pytest.raises(typst.TypstError, match="could not be displayed"):
        typeset_strictly("ᐃ")


@settings(max_examples=25)
@given(st.lists(st.characters(max_codepoint=0xFFFF), min_size=30, max_size=60))
def test_no_character_prints_as_an_empty_box(characters):
    spaced = " ".join(one for one in characters if unicodedata.category(one)[0] != "M")
    assert typeset_strictly(typesettable(spaced)).startswith(b"%PDF")


def test_long_text_stays_inside_the_margins():
    whole = dossier(run(named(["W" * 5000] * 6), probe_name="W" * 250))
    review = replace(whole.reviews[0], reviewer="W" * 300, comment="word " * 3000 + "finis")
    pages = printed(replace(whole, case=replace(whole.case, number="W" * 300), reviews=(review,)))
    assert "finis" in words(*pages)
    for page in pages:
        letters = page.get_textpage()
        for left, bottom, right, _ in map(letters.get_rect, range(letters.count_rects())):
            assert 49 < left < right < 546
            assert bottom > 15


def test_a_huge_report_prints_the_top_and_the_assessed_and_says_so(monkeypatch):
    monkeypatch.setattr(pdf, "MOST_CARDS", 6)
    whole = dossier(run(named(f"Name{letter}" for letter in "ABCDEFGHIJ")))
    review = replace(whole.reviews[0], assessments={9: whole.reviews[0].assessments[1]})
    text = words(*printed(replace(whole, reviews=(review,))))
    assert [one for one in "ABCDEFGHIJ" if f"Name{one} strangers" in text] == list("ABCDEFI")
    assert "not printed: 3." in text


def test_a_case_with_no_searches_says_so():
    assert "This case has no runs." in words(*printed(dossier()))
