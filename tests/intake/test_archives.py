import io
import zipfile

import pytest

from sketchdesk.core.errors import InputError
from sketchdesk.intake.files import archives
from sketchdesk.intake.files.folders import survey, walk
from sketchdesk.intake.pairing import pair_rows
from sketchdesk.intake.pictures import read_file
from sketchdesk.intake.tables.table import read_table


def packed(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def contents(source, person_from="file"):
    return [(file.person, read_file(file.path)) for file in walk([source], person_from)]


def test_a_zip_file_reads_like_its_folder(tmp_path, write):
    files = {"x/José/1.jpg": "a", "x\\10.jpg": "b", "x/2.jpg": "c", "__MACOSX/x/._2.jpg": ""}
    path = write("p.ZIP", packed({**files, "x/#recycle/3.jpg": "", "x/empty/": ""}))
    assert contents(path) == [("2", b"c"), ("10", b"b"), ("José/1", b"a")]
    assert [person for person, _ in contents(path, "folder")] == ["x", "x", "José"]
    assert [person for person, _ in contents(tmp_path)] == ["p/2", "p/10", "p/José/1"]
    assert contents(write("Lee.zip", packed({"1.jpg": "d"})), "folder") == [("Lee", b"d")]


def test_names_from_a_mac_and_names_that_lead_outside(write):
    data = packed({"Josxx.jpg": "a", "../../b.jpg": "b", "C:/c.jpg": "c"})
    data = data.replace(b"xx", "é".encode()).replace(b"PK\1\2\x14\0", b"PK\1\2\x14\3")
    assert contents(write("p.zip", data)) == [("b", b"b"), ("c", b"c"), ("José", b"a")]


@pytest.mark.parametrize(
    "text", ["file,id\nphotos/A/1.jpg,A\nB\\1.JPG,B", "id\nA\nB"], ids=["by file", "by id"]
)
@pytest.mark.parametrize("inside", [True, False])
def test_rows_pair_with_packed_photos(tmp_path, write, text, inside):
    write("photos.zip", packed({"A/1.jpg": "", "B/1.jpg": "", "list.csv": text}))
    if not inside:
        write("list.csv", text)
    (table,) = survey([tmp_path]).tables
    assert (table.parent != tmp_path) == inside
    pairs = pair_rows(read_table(table), table, walk([tmp_path]))
    assert [(file.path.parent.name, row.person) for file, row in pairs] == [("A", "A"), ("B", "B")]


def test_a_zip_file_beside_its_unpacked_folder_is_not_read_twice(tmp_path, write):
    write("p/a.jpg")
    path, notes = write("p.zip", packed({"a.jpg": ""})), []
    assert [file.person for file in walk([tmp_path], "file", notes.append)] == ["p/a"]
    assert [note.path for note in notes] == [str(path)]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (packed({"a.jpg": "a"})[:-30], "damaged"),
        (packed({"a.jpg": bytes(200_000)}), "100 times its size"),
        (packed({"a/" * 101 + "a.jpg": ""}), "100 deep"),
        (packed({f"{number}.jpg": "" for number in range(30)}), "million files"),
        (packed({"workspace.sqlite": "", "originals/a": ""}), "SketchDesk backup"),
    ],
    ids=range(5),
)
def test_a_refused_zip_file_is_one_problem(write, monkeypatch, data, reason):
    monkeypatch.setattr(archives, "ALWAYS_UNPACKED_BYTES", 0)
    monkeypatch.setattr(archives, "MOST_DIRECTORY_BYTES", 1000)
    (file,) = walk([write("p.zip", data)])
    assert reason in file.problem


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (packed({"a.jpg": "abc"}, zipfile.ZIP_STORED).replace(b"abc", b"abd"), "damaged"),
        (packed({"a.jpg": "a"}, zipfile.ZIP_BZIP2), "unusual compression"),
        (packed({"a.jpg": "a"}).replace(b"\x14\0\0\0\x08", b"\x14\0\1\0\x08"), "password"),
        (packed({"a.jpg": "a", "./a.jpg": "b"}), "several files"),
    ],
    ids=range(4),
)
def test_a_packed_file_that_cannot_be_read_says_why(write, data, reason):
    with pytest.raises(InputError, match=reason):
        contents(write("p.zip", data))


def test_mutated_zip_files_give_files_or_an_input_error(write, mutations):
    outcomes = set()
    for number, data in enumerate(mutations(packed({"a/1.jpg": "ab" * 50, "b.jpg": "c"}), 400)):
        try:
            files = walk([write(f"{number}.zip", data)])
            outcomes.add(all(one.problem or len(read_file(one.path)) <= 100 for one in files))
        except InputError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
