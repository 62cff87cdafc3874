from dataclasses import replace
from datetime import UTC, datetime

import pytest

from sketchdesk import Candidate, Edits, Filters, InputError, Query, Run, Tile
from sketchdesk.core.cases.differences import what_differs
from sketchdesk.core.words import clock

TILE = Tile("scans/a.png", "a", Edits(points=((1, 1), (9, 1), (5, 9))), "sketch")
LISTED = tuple(Candidate(rank, "p", None, "p.jpg", rank, 9.0 - rank) for rank in (1, 2, 3))
RUN = Run(1, "C", datetime.now(UTC), "u", Query((TILE,)), LISTED, False, 9.0, (), {}, 500, 0, 1)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"reading": ((40, 0.8),)}, "Look at the first 40 candidates. Nobody stands out."),
        ({"reading": ((40, 0.8),)}, "in the first 40 about 8 times in 10"),
        ({"reading": ((40, 0.999),)}, "about 9 times in 10"),
        (
            {"reading": ((200, 0.02),)},
            "less than 1 time in 10. One from memory does worse. Filters",
        ),
        ({"reading": ((500, 1.0),)}, "Look at every candidate."),
        ({"standout": True, "standout_score": 7.5}, "One candidate stands out"),
        ({"standout": True, "standout_score": 6.5}, "Several candidates stand out"),
        ({"standout": None, "withheld": "little face shows"}, "weak: little face shows."),
        ({"standout": None}, "cannot tell whether anybody stands out"),
        ({"named": True, "candidates": LISTED[2:]}, "Compared by name: rank 3 of 500 people."),
    ],
)
def test_the_headline(changes, words):
    assert words in replace(RUN, **changes).headline


def test_a_candidate_is_found_by_rank_and_no_other_rank_is_taken_for_them():
    named = replace(RUN, named=True, candidates=LISTED[2:])
    assert named.at(3) == RUN.at(3) == LISTED[2]
    for run, rank in ((named, 1), (RUN, 0), (RUN, 4)):
        with pytest.raises(InputError, match="has no rank"):
            run.at(rank)


def test_two_runs_of_one_image_say_what_differs():
    first = Query((TILE,))
    edited = replace(TILE, edits=replace(TILE.edits, covered=("hair",), mirrored=True))
    second = Query((edited,), filters=Filters(sex="M"))
    assert what_differs(first) == what_differs(first, first) == ""
    assert what_differs(second) == "mirrored, hair left out; filters: sex M"
    assert what_differs(first, second) == "not mirrored, hair used again; no filters"
    older = Query((replace(TILE, edits=replace(TILE.edits, erased="beard", sliders={"age": 0.5})),))
    assert what_differs(older, first) == "beard erased, age +0.5"
    assert what_differs(first, older) == "beard no longer erased, age +0"
    third = Query((replace(TILE, weight=2), Tile("b.png", "b")), top=9)
    assert what_differs(third, first) == "image 1: weight 2; b.png added; list of 9"
    assert what_differs(first, third) == "weight 1; b.png removed; list of 50"


def test_times_in_a_video():
    assert [clock(one) for one in (0, 59.999, 3727.24)] == ["0:00.00", "1:00.00", "1:02:07.24"]
