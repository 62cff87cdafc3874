import io
from dataclasses import replace
from zipfile import ZipFile

import pypdfium2
import pytest
from PIL import Image
from python_calamine import CalamineWorkbook

from sketchdesk.core.reviews import Assessment, Review
from tests.reports.sample import candidate, dossier, exported, named, run
from tests.reports.test_pdf import printed, words
from tests.reports.test_tables import sheet


def review(name, *ranks, finished=True, **changes):
    outcome = ("lead" if ranks else "no viable candidate") if finished else None
    views = dict.fromkeys(ranks, Assessment("flagged"))
    return replace(Review(7, name, "ola", views, outcome), **changes)


@pytest.mark.parametrize(
    ("reviews", "said"),
    [
        ((), "No review yet: nobody"),
        ((review("A", 1, finished=False),), "No verdict yet"),
        ((review("A", 2),), "no second opinion. It is “lead”: 002 (rank 2)."),
        ((review("A", 2), review("B", 2)), "agree. Their verdict is “lead”: 002 (rank 2)."),
        ((review("A"), review("B")), "agree. Their verdict is “no viable candidate”."),
        ((review("A", 1), review("B", 2)), "disagree. Nobody was flagged by all."),
        ((review("A", 1, 2), review("B", 2)), "disagree. Each flagged 002 (rank 2)."),
        ((review("A", blind=True),), "Blind: yes"),
        ((review("A", blind=True, user="kim"),), "the same system user ran the search"),
    ],
)
def test_both_formats_open_with_the_outcome(reviews, said):
    whole = dossier(run(named("abc")), reviews=reviews)
    assert said in words(printed(whole)[0])
    data = exported(".xlsx", whole)
    assert CalamineWorkbook.from_filelike(io.BytesIO(data)).sheet_names[0] == "Outcome"
    assert said in " ".join(row["value"] for row in sheet(data, "Outcome"))


def test_the_flagged_face_is_beside_the_probe():
    people = [candidate(1, photo_key=10), candidate(2, photo_key=80)]
    whole = dossier(run([], 6), run(people), reviews=(review("A", 2),))
    page = printed(whole)[0]
    in_pdf = [
        one.get_bitmap().to_pil() for one in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    ]
    book = ZipFile(io.BytesIO(exported(".xlsx", whole)))
    in_book = [Image.open(book.open(name)) for name in book.namelist() if "media/" in name]
    for faces in (in_pdf, in_book):
        reds = [face.convert("RGB").getpixel((2, 2))[0] for face in faces]
        assert reds == pytest.approx([150, 230], abs=3)
    assert "Run 7. One verdict" in words(page)
    assert "No review yet of 1 other run." in words(page)


def test_the_searchers_own_review_is_never_called_blind():
    whole = dossier(run(named("a")), reviews=(review("A", blind=True, user="kim"),))
    assert "Blind in part" in words(*printed(whole))
    assert sheet(exported(".xlsx", whole), "Reviews")[0]["blind"].startswith("in part")


def test_a_score_just_below_zero_has_no_sign():
    whole = dossier(run([candidate(1, score=-0.004)]))
    text = words(*printed(whole))
    assert ("score 0.00" in text, "-0.00" in text) == (True, False)
    assert sheet(exported(".xlsx", whole), "Candidates")[0]["score"] == 0
