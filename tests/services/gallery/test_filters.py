"""Person n was born on 25 March 1959 + n, is 159 + n cm tall, and was photographed in 2000 + n."""

from datetime import date

import pytest

from sketchdesk import Case, Details, Filters, InputError
from tests.support import place, ranked, write_table


@pytest.fixture
def search(workspace, sample):
    workspace.enroll(sample.photo_of("101", 0))

    def people_left(case=None, **filters):
        """Person 101, of whom nothing is known, must always be among them."""
        run = workspace.search(sample.sketch_of("007"), filters=Filters(**filters), case=case)
        left = sorted(map(int, ranked(run)))
        assert (run.people, run.filtered_out) == (len(left), 25 - len(left))
        assert left.pop() == 101
        return left

    return people_left


def test_sex(search):
    assert search(sex="M") == list(range(1, 25, 2))
    with pytest.raises(InputError, match="not a sex"):
        search(sex="male")


def test_age_changes_on_the_birthday(search):
    exact = {"age": (30, 31), "age_margin": 0}
    assert search(**exact, offence_date=date(2000, 3, 25)) == [10, 11]
    assert search(**exact, offence_date=date(2000, 3, 24)) == [9, 10]
    assert search(**exact, offence_date=date(2000, 2, 29)) == [9, 10]
    assert search(age=(31, 30), offence_date=date(2000, 3, 25)) == list(range(5, 17))


def test_age_is_taken_on_the_cases_date(search, workspace):
    workspace.cases.create(Case("C1", offence_date=date(1990, 6, 1)))
    assert search("C1", age=(30, 30), age_margin=0) == [1]


def test_height_includes_both_ends(search):
    assert search(height_cm=(165, 167), height_margin_cm=0) == [6, 7, 8]
    assert search(height_cm=(170, 170)) == list(range(3, 20))


def test_colours_keep_the_unknown(search):
    assert search(eyes=("BLU",)) == [n for n in range(1, 25) if n % 3]
    assert search(eyes=("green", "brown")) == [n for n in range(1, 25) if n % 3 != 1]
    assert search(hair=("red",)) == list(range(1, 25))


@pytest.mark.parametrize(
    ("wanted", "left"),
    [
        ("tattoo", [1, 4, 5]), ("tattoos on neck", [1, 4, 5]), ("scarred", [2, 3, 5]),
        ("left cheek scar", [3, 5]), ("neck", [1, 4, 5]), ("tattoo, scar", [5]),
    ],
)  # fmt: skip
def test_marks_remove_only_those_whom_the_record_rules_out(search, workspace, wanted, left):
    marks = "TAT NECK", "SC R CHK", "Scar, LEFT cheek", "tattoo", "see file", "no marks"
    for number, text in enumerate(marks, 1):
        workspace.editing.set_details(f"{number:03}", Details(marks=text))
    assert search(marks=wanted) == [*left, *range(7, 25)]


def test_any_imported_column_filters_and_keeps_the_unknown(search, workspace, sample, tmp_path):
    for header, rows in (("Custody", ["Yes", "no", "NO ", "bail"]), ("CUSTODY", ["no"])):
        cells = ([f"{n:03}.jpg", f"{n:03}", text] for n, text in enumerate(rows, 1))
        table = write_table(tmp_path / "t.csv", ["file", "id", header], *cells)
        workspace.enroll(sample.photos, table=table)
    assert workspace.gallery.columns() == ["Custody"]
    assert search(columns={"custody": "No"}) == [1, 2, 3, *range(5, 25)]
    assert search(columns={"custody": ("bail",)}, sex="F") == list(range(4, 25, 2))
    with pytest.raises(InputError, match="nobody has 'yes' in the column 'custody'; it holds no"):
        search(columns={"custody": "yes"})
    with pytest.raises(InputError, match="choose from Custody"):
        search(columns={"precinct": "7"})


def test_photo_dates_include_both_ends_and_filters_combine(search):
    span = {"photo_from": date(2003, 6, 15), "photo_until": date(2006, 6, 15)}
    assert search(**span) == [3, 4, 5, 6]
    assert search(**span, sex="F", height_cm=(150, 163), height_margin_cm=0) == [4]


def test_collections(search, workspace):
    workspace.editing.set_collection("A", ["001", "101"])
    workspace.editing.set_collection("B's", ["002"])
    assert (search(collections=("A",)), search(collections=("A", "B's"))) == ([1], [1, 2])
    with pytest.raises(InputError, match="no collection named 'C'"):
        search(collections=("C",))


def test_a_date_chooses_among_one_persons_photos(workspace, sample, tmp_path):
    rows = ["file", "person id", "photo date"], ["new.jpg", "007", "2025-01-01"]
    folder = place(sample, tmp_path / "in", {"new.jpg": (7, 1)})
    workspace.enroll(folder, table=write_table(tmp_path / "t.csv", *rows))
    run = workspace.search(sample.sketch_of("007"), filters=Filters(photo_from=date(2025, 1, 1)))
    assert ([one.photo_key for one in run.candidates], run.filtered_out) == ([25], 23)


def test_a_single_value_is_not_worded_as_a_range():
    filters = Filters(age=(30, 30), height_cm=(180, 180))
    assert filters.in_words() == ["age 30 ± 5", "height 180 ± 8 cm"]


def test_a_colour_however_written_keeps_its_person(empty_workspace, sample, tmp_path):
    hair = ["BLK/GRY", "Gray or Partially Gray", "grau", "salt and pepper", "Schwarz", "coloured"]
    folder = place(sample, tmp_path / "in", {f"{n}.jpg": n for n in range(1, 7)})
    rows = ([f"{n}.jpg", n, text] for n, text in enumerate(hair, 1))
    empty_workspace.enroll(
        folder, table=write_table(tmp_path / "t.csv", ["file", "id", "hair"], *rows)
    )
    for wanted, people in (("gray", "12346"), ("black", "1456"), ("red", "46")):
        run = empty_workspace.search(sample.sketch_of("001"), filters=Filters(hair=(wanted,)))
        assert sorted(ranked(run)) == list(people)


def test_one_word_is_not_split_into_letters():
    given = Filters(marks="scar", age=30, photo_from="2020-01-02")
    assert given == Filters(marks=("scar",), age=(30, 30), photo_from=date(2020, 1, 2))
