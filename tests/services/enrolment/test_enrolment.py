import os
import shutil
import sys
from datetime import date
from pathlib import Path

import pytest

from sketchdesk import CancelledError, InputError
from sketchdesk.store.originals import sha256
from tests.intake.test_pictures import FACE, SUBJECT, transaction
from tests.support import At, cancel, listing, place, ranked, read_csv, write_pages, write_table


@pytest.fixture
def ws(empty_workspace):
    return empty_workspace


def reasons(notes):
    return {Path(note.path).name: note.reason for note in notes}


def test_an_id_is_the_path_below_the_source_as_text(ws, sample, tmp_path):
    ws.enroll(place(sample, tmp_path / "in", {"007.jpg": 1, "2019/Núñez.v2.JPG": 2, "7.jpg": 3}))
    assert set(listing(ws)) == {"007", "2019/Núñez.v2", "7"}


def test_the_same_name_from_another_place_is_another_person(ws, sample, tmp_path):
    for number, folder in enumerate("abc", 1):
        ws.enroll(place(sample, tmp_path / folder, {"001.jpg": number}))
    assert list(listing(ws)) == ["001", "001 (2)", "001 (3)"]


def test_a_folder_is_one_person_and_its_namesake_another(ws, sample, tmp_path):
    files = {"a/Smith/1.jpg": 1, "a/Smith/2.jpg": (1, 1), "b/Smith/3.jpg": 2}
    ws.enroll(place(sample, tmp_path / "in", files), person_from="folder")
    ws.enroll(place(sample, tmp_path / "in", {"b/Smith/4.jpg": (2, 1)}), person_from="folder")
    assert listing(ws) == {"Smith": ["1.jpg", "2.jpg"], "Smith (2)": ["3.jpg", "4.jpg"]}


def test_a_searched_folder_gives_each_person_an_id_of_their_own(ws, sample, tmp_path):
    folder = place(sample, tmp_path / "in", {"a.jpg": 1, "a.jpeg": 2, "a (2).jpg": 3})
    assert set(ranked(ws.search(sample.sketch_of("001"), gallery=folder))) == {
        "a",
        "a (2)",
        "a (3)",
    }


@pytest.mark.parametrize("person_from", ["file", "folder"])
def test_pages_are_different_people(ws, sample, tmp_path, person_from):
    write_pages(tmp_path / "scan/scan.pdf", sample.photos / "001.jpg", sample.photos / "002.jpg")
    ws.enroll(tmp_path / "scan", person_from=person_from)
    assert listing(ws) == {"scan": ["scan.pdf (page 1)"], "scan (2)": ["scan.pdf (page 2)"]}


@pytest.mark.parametrize("column", ["person id", "name"])
def test_one_row_never_joins_or_names_the_faces_of_several_pages(ws, sample, tmp_path, column):
    scan = write_pages(tmp_path / "a.tif", sample.photos / "001.jpg", sample.photos / "002.jpg")
    table = write_table(tmp_path / "t.csv", ["file", column], ["a.tif", "Ames"])
    report = ws.enroll(scan, table=table)
    assert (report.enrolled, len(ws.gallery.needing_attention())) == (0, 2)
    assert all("several pages" in note.reason for note in report.skipped)


def test_a_later_row_does_not_join_pages_either(ws, sample, tmp_path):
    scan = write_pages(tmp_path / "a.tif", sample.photos / "001.jpg", sample.photos / "002.jpg")
    ws.enroll(scan)
    table = write_table(tmp_path / "t.csv", ["file", "person id", "name"], ["a.tif", "K1", "Ames"])
    assert len(ws.enroll(scan, table=table).skipped) == 2
    assert [(one.id, one.details.name) for one in ws.people()] == [("a", None), ("a (2)", None)]


def test_a_row_names_the_only_page_with_a_face(ws, sample, tmp_path):
    scan = write_pages(tmp_path / "a.tif", sample.blank(), sample.photos / "002.jpg")
    ws.enroll(scan, table=write_table(tmp_path / "t.csv", ["file", "person id"], ["a.tif", "K1"]))
    assert listing(ws) == {"K1": ["a.tif (page 2)"]}


def test_bad_files_are_accounted_for_and_stop_nothing(ws, sample, tmp_path):
    folder = place(sample, tmp_path / "in", {"good.jpg": 1, "twin.jpg": 1, "z.png": 2})
    (folder / "empty.jpg").touch()
    (folder / "Thumbs.db").write_bytes(b"stray")
    (folder / "cut.jpg").write_bytes((folder / "good.jpg").read_bytes()[:200])
    with open(folder / "huge.jpg", "wb") as file:
        file.truncate(300_000_000)
    shutil.copy(sample.blank(), folder)
    shutil.copy(sample.two_faces(), folder / "two.jpg")
    report = ws.enroll(folder)
    skipped = reasons(report.skipped)
    assert (report.enrolled, report.duplicates) == (2, 1)
    assert set(skipped) == {"empty.jpg", "cut.jpg", "huge.jpg", "blank.png", "two.jpg"}
    assert skipped["blank.png"] == "no face found"
    assert "empty" in skipped["empty.jpg"]
    assert "MB" in skipped["huge.jpg"]
    assert set(reasons(ws.gallery.needing_attention())) == {"blank.png", "two.jpg"}
    ws.imports.save_report(report.key, tmp_path / "report.csv")
    outcomes = {Path(row["path"]).name: row["outcome"] for row in read_csv(tmp_path / "report.csv")}
    assert outcomes == dict.fromkeys(skipped, "skipped") | {
        "good.jpg": "enrolled", "twin.jpg": "duplicate", "z.png": "enrolled",
    }  # fmt: skip
    assert ws.verify().ok


def test_the_same_bytes_under_another_given_id_need_attention(ws, sample, tmp_path):
    folder = place(sample, tmp_path / "in", {"a.jpg": 1, "b.jpg": 1, "c.jpg": 1})
    rows = ["file", "person id"], ["a.jpg", "A"], ["b.jpg", "B"], ["c.jpg", "A"]
    for enrolled, duplicates in ((1, 1), (0, 2)):
        report = ws.enroll(folder, table=write_table(tmp_path / "t.csv", *rows))
        assert (report.enrolled, report.duplicates) == (enrolled, duplicates)
        assert reasons(report.skipped) == {
            "b.jpg": "the same photo is in the gallery under another id"
        }
        assert [one.person for one in ws.gallery.needing_attention()] == ["B"]


def test_the_same_bytes_in_two_peoples_folders_need_attention(ws, sample, tmp_path):
    ws.enroll(place(sample, tmp_path / "in", {"A/1.jpg": 1, "B/2.jpg": 1}), person_from="folder")
    assert [one.person for one in ws.gallery.needing_attention()] == ["B"]


def test_a_table_gives_ids_and_details_and_reports_what_is_left(ws, sample, tmp_path):
    folder = place(sample, tmp_path / "in", {"a.jpg": 1, "b.jpg": (1, 1), "c.jpg": 2})
    table = write_table(
        tmp_path / "t.csv",
        ["file", "person id", "name", "height", "photo date", "unit"],
        [r"C:\export\in\a.jpg", "007", "Núñez, José", "5'11\"", "2019-11-02", "North"],
        ["b.jpg", "007", "", "tall", "", ""],
        ["gone.jpg", "008", "", "", "", ""],
    )
    report = ws.enroll(folder, table=table)
    person = ws.gallery.person("007")
    assert listing(ws) == {"007": ["a.jpg", "b.jpg"], "c": ["c.jpg"]}
    assert (person.details.name, person.details.height_cm) == ("Núñez, José", 180)
    assert person.details.extra["unit"] == "North"
    assert [photo.photo_date for photo in person.photos] == [date(2019, 11, 2), None]
    left = report.rows_without_file, report.files_without_row, report.unreadable_cells
    assert [list(reasons(notes)) for notes in left] == [["gone.jpg"], ["c.jpg"], ["b.jpg"]]


def test_an_ambiguous_table_writes_nothing(ws, sample, tmp_path):
    table = write_table(tmp_path / "t.csv", ["file", "birth date"], ["001.jpg", "03/04/1980"])
    with pytest.raises(InputError, match="--date-order"):
        ws.enroll(sample.photos, table=table)
    assert (ws.imports.all(), ws.audit()) == ([], [])


@pytest.fixture
def booking(sample, tmp_path):
    faces = [{**FACE, 999: sample.photo_of("001", sitting).read_bytes()} for sitting in (0, 1)]
    tattoo = {3: "TATTOO", 999: (sample.photos / "002.jpg").read_bytes()}
    path = tmp_path / "booking.an2"
    path.write_bytes(transaction((2, SUBJECT), *((10, one) for one in (*faces, tattoo))))
    return path


def test_a_nist_file_is_one_person_and_its_tattoo_no_face(ws, booking):
    report = ws.enroll(booking)
    (person,) = ws.people()
    assert (person.id, person.details.name, len(person.photos)) == ("007", "Núñez, José", 2)
    assert ["not a face" in note.reason for note in report.skipped] == [True]


def test_a_row_adds_to_a_nist_record(ws, booking, tmp_path):
    rows = ["file", "person id", "hair", "eyes"], ["booking.an2", "K1", "red", "blue"]
    ws.enroll(booking, table=write_table(tmp_path / "t.csv", *rows))
    person = ws.gallery.person("K1")
    details = person.details
    assert (details.name, details.hair, details.eyes) == ("Núñez, José", "red", "blue")
    assert len(person.photos) == 2


def test_originals_are_copied_untouched_and_outlive_their_source(ws, sample, tmp_path):
    folder = place(sample, tmp_path / "in", {"a.jpg": 1, "b.jpg": 2})
    data = (folder / "a.jpg").read_bytes()
    ws.enroll(folder)
    (folder / "a.jpg").unlink()
    ws.enroll(folder)
    assert list(listing(ws)) == ["a", "b"]
    assert (ws.folder / "originals" / sha256(data)[:2] / sha256(data)).read_bytes() == data


def test_a_linked_photo_is_hash_checked_and_can_move(ws, sample, tmp_path):
    folder = place(sample, tmp_path / "in", {"a.jpg": 1, "b.jpg": 2})
    ws.enroll(folder, link=True)
    assert not (ws.folder / "originals").exists()
    assert ws.backup(tmp_path / "backup") == 2
    shutil.copy(folder / "a.jpg", tmp_path / "moved.jpg")
    place(sample, folder, {"a.jpg": 3})
    with pytest.raises(InputError, match="missing or was changed"):
        ws.gallery.tile(1)
    assert ["linked file of photo 1" in line for line in ws.verify().problems] == [True]
    assert ranked(ws.search(sample.photo_of("001", 1)))[0] == "a"
    assert ws.enroll(tmp_path / "moved.jpg", link=True).duplicates == 1
    assert ws.verify().ok
    ws.enroll(folder / "b.jpg")
    assert [one.photos[0].linked for one in ws.people()] == [True, False]


def test_a_cancelled_import_keeps_its_work_and_resumes(ws, sample):
    with pytest.raises(CancelledError):
        ws.enroll(sample.photos, table=sample.table, progress=At("Enrolling", 5, cancel))
    (stopped,) = ws.imports.all()
    assert (stopped.state, stopped.enrolled, len(ws.people())) == ("unfinished", 5, 5)
    assert not (ws.folder / "incoming").exists()
    assert ws.imports.resume(stopped.key).enrolled == 19
    assert [(one.state, one.enrolled) for one in ws.imports.all()] == [("finished", 24)]
    assert listing(ws) == {f"{n:03}": [f"{n:03}.jpg"] for n in range(1, 25)}


def test_a_source_that_vanishes(ws, sample, tmp_path, monkeypatch):
    monkeypatch.setattr("sketchdesk.core.parallel.cores", lambda: 1)
    folder = place(sample, tmp_path / "in", {f"{number}.jpg": 1 for number in range(30)})
    report = ws.enroll(folder, progress=At("Enrolling", 1, lambda: shutil.rmtree(folder)))
    assert (report.enrolled, report.duplicates + len(report.skipped)) == (1, 29)
    assert report.skipped[-1].reason.startswith("cannot be read")
    with pytest.raises(InputError, match="no such file"):
        ws.imports.resume(report.key)
    assert ws.verify().ok


def test_a_workspace_inside_the_source_is_passed_over(ws, sample, tmp_path):
    ws.enroll(place(sample, tmp_path, {"a.jpg": 1}))
    report = ws.enroll(tmp_path)
    assert (report.enrolled, report.duplicates, report.skipped) == (0, 1, ())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_name_that_is_not_unicode(ws, sample, tmp_path):
    folder = place(sample, tmp_path / os.fsdecode(b"\xfe"), {os.fsdecode(b"Jos\xe9.jpg"): 1})
    report = ws.enroll(folder, link=True)
    assert list(listing(ws)) == [r"Jos\xe9"]
    assert ws.imports.resume(report.key).duplicates == 1
