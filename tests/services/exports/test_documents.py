"""The lead sheet and the report, of cases that were worked in a workspace."""

from dataclasses import replace
from datetime import date
from itertools import count

import numpy as np
import pypdfium2
import pytest

from sketchdesk import Assessment, Case, Edits, InputError, Policy, PolicyError, Video, open_tile
from sketchdesk.core.cases.dossier import EXTRAS
from tests.reports.sample import photos_on, words
from tests.reports.test_tables import sheet

NOTES = "The victim lives at 4 Elm Road."


@pytest.fixture
def printed(workspace, tmp_path):
    paths = (tmp_path / f"{number}.pdf" for number in count())

    def pages(kind="report", number="C1", **options):
        workspace.exports.case(number, path := next(paths), kind=kind, **options)
        return pypdfium2.PdfDocument(path)

    return pages


def test_a_lead_sheet_is_one_page_about_one_person(case, workspace, printed):
    workspace.exports.heading = "Northbridge Police\nFacial Identification Unit"
    workspace.cases.update("C1", Case("C1", "Robbery", date(2026, 1, 1)))
    case.mark("007", comment="Same jaw.")
    workspace.reviews.give_verdict(case.sought, "Ada", "lead", "Check the alibi.")
    (page,) = printed("lead")
    text = words(page)
    expected = (
        "Northbridge Police", "Núñez, José", "Id 007", "Photo date 2007-06-15", "Same jaw.",
        "Check the alibi.", "No second reviewer", "18 years apart", "no ground for an arrest",
        "Ada Signature and date", "Best rank 1 of 24",
    )  # fmt: skip
    assert [phrase for phrase in expected if phrase not in text] == []
    assert "• •" not in text
    _, photo = photos_on(page)
    theirs = workspace.gallery.portrait(case.run.at(1).photo_key, 4.5)
    assert np.abs(np.array(photo, float) - theirs).mean() < 3


def test_a_lead_sheet_stays_one_page_however_much_was_written(case, workspace, printed):
    workspace.cases.update("C1", Case("C1", "W" * 500, notes="note " * 2000))
    for reviewer in ("Ada", "Ben", "Cy", "Dee", "Eve"):
        case.verdict(reviewer, "007", comment="word " * 2000)
    (page,) = printed("lead", include=EXTRAS)
    assert "shortened" in words(page)


@pytest.mark.parametrize("kind", ["lead", "report"])
def test_notes_paths_and_other_names_stay_out_unless_asked_for(kind, case, workspace, printed):
    workspace.cases.update("C1", Case("C1", notes=NOTES))
    workspace.sought.describe_image(workspace.sought.images(case.sought)[0].key, witness="Mia Holt")
    other = next(one.name for one in case.run.candidates if one.name.startswith("Sample"))
    case.verdict("Ada", "007", comment=f"Closer than {other}, says Holt.")
    private = (NOTES, "007.png", "007.jpg", "Holt", other)
    plain, asked = (words(*printed(kind, include=include)) for include in ((), EXTRAS))
    assert [one for one in private if one in plain] == []
    assert [one for one in private if one.replace(" ", "") not in squeezed(asked)] == []


def squeezed(text):
    return text.replace(" ", "").replace("\u200b", "")


def test_only_a_lead_that_stands_gets_a_sheet(case, workspace, printed):
    with pytest.raises(InputError, match="no lead to hand over"):
        printed("lead")
    case.verdict("Ada", "007")
    case.verdict("Ben")
    with pytest.raises(InputError, match="no lead to hand over"):
        printed("lead")
    workspace.reviews.adjudicate(case.sought, "Cy", ["007"], "The ears decide it.")
    text = words(*printed("lead"))
    assert all(one in text for one in ("Ben did not flag", "Cy upheld", "The ears decide it."))
    workspace.sought.identify(case.sought, "012", "DNA")
    with pytest.raises(InputError, match="no lead to hand over"):
        printed("lead")


def test_two_leads_get_a_page_each_and_a_warning(case, printed):
    case.verdict("Ada", "007", case.id_at(2))
    first, second = map(words, printed("lead"))
    assert ("Núñez" in first, "Núñez" in second) == (True, False)
    assert "At most one is right" in second


@pytest.mark.parametrize("name", ["lead.pdf", "a.pdf", "a.zip", "a.xlsx", "a.json"])
def test_the_policy_covers_a_lead_from_a_run_that_was_replaced(name, case, workspace, tmp_path):
    lead = case.id_at(10)
    workspace.reviews.assess(case.run.key, "Ada", 10, Assessment("flagged"))
    workspace.reviews.conclude(case.run.key, "Ada", "lead")
    later = case.search(top=1)
    for reviewer in ("Ben", "Cy"):
        workspace.reviews.conclude(later.key, reviewer, "no viable candidate")
    workspace.policy = Policy(require_second_review=True)
    kind = "lead" if name == "lead.pdf" else None
    with pytest.raises(PolicyError):
        workspace.exports.case("C1", tmp_path / name, kind=kind)
    case.verdict("Dee", lead)
    workspace.exports.case("C1", tmp_path / name, kind=kind)
    assert (tmp_path / name).exists()


def test_repeated_runs_take_a_line_each(case, printed):
    for region in ("hair", "brows", "nose", "mouth", "jaw"):
        case.search(top=50, covered=(region,))
    case.verdict("Ada", "007", comment="Check the alibi.")
    pages = printed()
    assert len(pages) <= 5
    assert "Outcome Lead: Núñez, José (id 007)." in words(pages[0])
    assert "Check the alibi." in words(pages[0])
    assert words(*pages).count("left out") >= 5
    assert words(*pages).count("Candidates, with rank and score") == 1


@pytest.mark.parametrize(
    ("leads", "said"),
    [
        ((), "No verdict yet"),
        (((),), "No lead. This does not rule out anybody"),
        ((("007",), ()), "The reviewers disagree about Núñez"),
        ((("007",), ("007",)), "Lead: Núñez"),
    ],
)
def test_the_report_and_the_workbook_open_with_the_outcome(leads, said, case, printed, tmp_path):
    for reviewer, flagged in zip(("Ada", "Ben"), leads, strict=False):
        case.verdict(reviewer, *flagged)
    assert said in words(printed()[0])
    case.workspace.exports.case("C1", tmp_path / "a.xlsx")
    assert said in sheet((tmp_path / "a.xlsx").read_bytes(), "Outcome")[0]["value"]


def test_a_lead_who_was_expunged_is_not_reported_as_no_lead(case, printed):
    case.verdict("Ada", "007")
    case.workspace.expunge("007", "order")
    text = words(*printed(include=EXTRAS))
    assert ("a lead who is not in this export" in text, "Núñez" in text) == (True, False)


def test_every_person_sought_has_their_outcome_on_the_first_page(case, sample, printed):
    case.verdict("Ada", "007", comment="word " * 2000)
    case.workspace.search(sample.sketch_of("012"), case="C1", sought="The driver")
    assert "The driver No verdict yet" in words(printed()[0])


def test_a_retouched_image_is_shown_before_and_after(workspace, sample, printed):
    tile = open_tile(sample.sketch_of("007"))
    workspace.search(replace(tile, edits=Edits(sliders={"weight": 1})), case="C1", top=1)
    page = printed()[0]
    before, after, *_ = (np.array(one, float) for one in photos_on(page))
    assert "Before changes After changes" in words(page)
    assert np.abs(before - after).mean() > 1


def test_a_video_frame_has_its_time_and_its_files_hash(workspace, sample, printed):
    tile = Video(sample.video()).frame_at(0.5)
    run = workspace.search(tile, case="C1", top=1)
    workspace.reviews.assess(run.key, "Ada", 1, Assessment("flagged"))
    workspace.reviews.conclude(run.key, "Ada", "lead")
    for kind in ("report", "lead"):
        text = words(*printed(kind))
        assert ("0:00.50" in text, tile.frame.sha256 in text) == (True, True)
