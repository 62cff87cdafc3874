import os
import sys
from pathlib import Path

import pytest

from sketchdesk.core.errors import InputError
from sketchdesk.intake.files.folders import survey, walk

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs links and byte names")


def people(*sources, person_from="file"):
    return [file.person for file in walk(sources, person_from)]


def test_people_are_paths_in_natural_order(tmp_path, write):
    for name in ["10.jpg", "2.JPG", "007.png", "B/x.y.jpg", "a/Jose\u0301.jpg"]:
        write(name)
    assert people(tmp_path) == ["2", "007", "10", "a/José", "B/x.y"]
    assert people(tmp_path / "B/x.y.jpg") == ["x.y"]


def test_folders_name_people_even_as_a_dot(tmp_path, write, monkeypatch):
    write("Smith/1.jpg")
    monkeypatch.chdir(tmp_path / "Smith")
    files = list(walk([Path("."), Path("1.jpg"), Path("..")], "folder"))
    assert {(file.person, file.place) for file in files} == {
        ("Smith", str((tmp_path / "Smith").resolve()))
    }
    assert [file.path for file in files] == [Path("1.jpg"), Path("1.jpg"), Path("../Smith/1.jpg")]


def test_strays_are_passed_over_but_content_outranks_the_suffix(tmp_path, write):
    for name in [
        "Thumbs.db",
        "Desktop.ini",
        "._a.jpg",
        "__MACOSX/a.jpg",
        ".git/a.jpg",
        "~$b.docx",
        "list.csv",
    ]:
        write(name, "text")
    write("photo.txt", b"\xff\xd8\xff\xe0")
    write("broken.jpg", "text")
    assert people(tmp_path) == ["broken", "photo"]


@pytest.mark.parametrize(
    "name",
    [
        "#snapshot", "#Recycle", "@Recycle", "@Recently-Snapshot", "@sharesnap", "~snapshot",
        ".snapshot", ".zfs", "@GMT-2026.01.01-00.00.00", "$RECYCLE.BIN", "RECYCLER", "trashbox",
        "Network Recycle Bin 1", "recycle-bin", "_NAS_Recycle_RAID", ".Trash-1000",
        "c_2026_01_01__00_00_01",
    ],
)  # fmt: skip
def test_snapshots_and_bins_are_passed_over_and_named(tmp_path, write, name):
    write("Snapshots/a.jpg")
    deleted, notes = write(f"share/{name}/b.jpg").parent, []
    assert [file.person for file in walk([tmp_path], "file", notes.append)] == ["Snapshots/a"]
    assert [note.path for note in notes] == [str(deleted)]
    assert people(deleted) == ["b"]


def test_xml_is_listed_only_if_it_is_a_transaction(tmp_path, write):
    write("a.xml", "<?xml version='1.0'?>\n<i:NISTBiometricInformationExchangePackage>")
    write("b.xml", "<notes/>")
    assert people(tmp_path) == ["a"]


def test_the_tables_nearest_the_top_are_found(tmp_path, write):
    for name in ["#recycle/old.csv", "export/data/more/other.csv", "export/data/~$list.xlsx"]:
        write(name)
    table = write("export/data/list.xlsx")
    assert survey([tmp_path]).tables == (table,)


def test_a_missing_source_fails_before_anything_is_listed(tmp_path):
    with pytest.raises(InputError, match="gone"):
        walk([tmp_path, tmp_path / "gone"])


def test_an_unreadable_folder_is_reported_and_the_walk_goes_on(tmp_path, write):
    for name in ["a.jpg", "b/1.jpg", "c.jpg"]:
        write(name)
    files = walk([tmp_path])
    next(files)
    (tmp_path / "b").rename(tmp_path / ".moved")
    folder, last = files
    assert (folder.path.name, last.person) == ("b", "c")
    assert folder.problem.startswith("the folder cannot be read")


@linux_only
def test_links_are_followed_and_loops_end(tmp_path, write):
    write("source/a.jpg")
    outside = write("other/b.jpg")
    (tmp_path / "source/up").symlink_to(tmp_path)
    (tmp_path / "source/other").symlink_to(outside.parent)
    (tmp_path / "other/back").symlink_to(tmp_path / "source")
    files = list(walk([tmp_path / "source"]))
    assert [file.person for file in files] == ["a", "other/b"]
    assert files[1].place == str(outside.resolve())


@linux_only
def test_names_that_are_not_utf8_become_safe_and_stay_apart(tmp_path, write):
    for name in (b"caf\xe8.jpg", b"caf\xe9.jpg"):
        write(os.fsdecode(name), name)
    first, second = walk([tmp_path])
    assert (first.person, second.person) == ("caf\\xe8", "caf\\xe9")
    assert first.label.encode().endswith(b"caf\\xe8.jpg")
    assert first.place.encode().endswith(b"caf\\xe8.jpg")
    assert first.path.read_bytes() == b"caf\xe8.jpg"
