import pytest

from sketchdesk.intake.files.folders import walk
from sketchdesk.intake.pairing import pair_rows
from sketchdesk.intake.tables.table import read_table


@pytest.fixture
def pair(tmp_path, write):
    """The (file, person) pairs, and the reasons by line for the rows left over."""

    def run(names, table, person_from="file"):
        for name in names.split():
            write(f"gallery/{name}")
        path, root = write("list.csv", table), tmp_path / "gallery"
        pairing = pair_rows(read_table(path), path, walk([root], person_from))
        pairs = [
            (file.path.relative_to(root).as_posix(), booking and booking.person)
            for file, booking in pairing
        ]
        return pairs, {note.line: note.reason for note in pairing.unpaired_rows()}

    return run


@pytest.mark.parametrize(
    "text",
    [
        "gallery/2019/José.jpg", "2019\\JOSÉ.JPG", "./2019/Jose\u0301.jpg", "José", "josé.jpeg",
        "C:\\export\\photos\\José.JPG", "\\\\server\\share\\2019\\José.jpg",
        "file:///C:/old/Jos%C3%A9.jpg",
    ],
)  # fmt: skip
def test_ways_of_naming_a_file(pair, text):
    pairs, left = pair("2019/José.jpg other.jpg", f"file,id\n{text},7\n")
    assert (pairs, left) == ([("2019/José.jpg", "7"), ("other.jpg", None)], {})


@pytest.mark.parametrize("count", [2, 50])
def test_a_common_name_needs_its_folder(pair, count):
    names = " ".join(f"p{number}/front.jpg" for number in range(count))
    pairs, left = pair(names, "file,id\nfront.jpg,A\nD:\\x\\p1\\front.jpg,B\n")
    assert [one for one in pairs if one[1]] == [("p1/front.jpg", "B")]
    assert "more than one file" in left[2]


def test_suffixes_tell_files_apart(pair):
    pairs, left = pair("a.jpg a.png b.png", "file,id\na.png,1\na,2\nb.jpg,3\n,4\n")
    assert pairs == [("a.jpg", None), ("a.png", "1"), ("b.png", None)]
    assert [left[4], left[5]] == ["no such file", "the row names no file"]
    assert "more than one file" in left[3]


def test_a_path_from_the_top_folder_is_not_ambiguous(pair):
    assert pair("a.jpg old/a.jpg", "file,id\na.jpg,1\n")[0] == [("a.jpg", "1"), ("old/a.jpg", None)]


@pytest.mark.parametrize(
    ("names", "rows"),
    [
        ("jones/1.jpg smith/2.jpg", "smith/1.jpg,S"),
        ("jones/1.jpg", "smith/1.jpg,S\njones/2.jpg,J"),
        ("jones/1.jpg", "smith/1.jpg,S\nbrown/1.jpg,B"),
    ],
)
def test_a_missing_photo_never_borrows_a_strangers(pair, names, rows):
    pairs, left = pair(names, f"file,id\n{rows}\n")
    assert pairs[0] == ("jones/1.jpg", None)
    assert 2 in left


def test_two_ids_for_one_file_both_come_out(pair):
    pairs, left = pair("a.jpg", "file,id\na.jpg,1\nA.JPG,2\na.jpg,1\n")
    assert pairs == [("a.jpg", "1"), ("a.jpg", "2")]
    assert left == {4: "line 2 already describes this file"}


def test_a_shifted_row_is_left_over(pair):
    pairs, left = pair("a.jpg", "file,name,id\na.jpg,Lee, Ann,7\n")
    assert pairs == [("a.jpg", None)]
    assert "more cells" in left[2]


def test_without_a_file_column_ids_name_files_or_folders(pair):
    pairs, left = pair("007.jpg 8/a.jpg 8/b.jpg x/9.jpg y/9.jpg", "id\n007\n8\n9\n7\ngallery\n")
    assert [person for _, person in pairs] == ["007", "8", "8", None, None]
    assert sorted(left) == [4, 5, 6]


@pytest.mark.parametrize(("person_from", "second"), [("folder", "1"), ("file", None)])
def test_a_numbered_photo_is_not_taken_for_another_person(pair, person_from, second):
    pairs, _ = pair("1/a.jpg 1/2.jpg 3/a.jpg", "id\n1\n2\n", person_from)
    assert dict(pairs)["1/2.jpg"] == second


def test_unreadable_cells_of_used_rows_are_listed(write):
    photo, path = write("a.jpg"), write("list.csv", "file,sex\na.jpg,7\ngone.jpg,8\n")
    pairing = pair_rows(read_table(path), path, walk([photo]))
    assert len(list(pairing)) == 1
    assert [(note.line, note.text) for note in pairing.cell_problems()] == [(2, "a.jpg")]


def test_overlapping_sources_do_not_make_a_name_ambiguous(tmp_path, write):
    photo, path = write("a.jpg"), write("list.csv", "file,id\na.jpg,7\n")
    pairs = pair_rows(read_table(path), path, walk([tmp_path, photo]))
    assert [booking and booking.person for _, booking in pairs] == ["7", None]
