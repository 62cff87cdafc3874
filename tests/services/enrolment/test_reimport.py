from dataclasses import replace

import pytest

from sketchdesk import Filters, InputError
from tests.support import listing, place, ranked, write_table


def test_a_repeated_import_changes_nothing(workspace, sample):
    before = list(workspace.people()), workspace.gallery.totals()
    report = workspace.enroll(sample.photos, table=sample.table)
    assert (report.enrolled, report.duplicates, report.skipped) == (0, 24, ())
    assert (list(workspace.people()), workspace.gallery.totals()) == before


def test_edits_merges_moves_and_removals_survive_it(workspace, sample):
    editing, person = workspace.editing, workspace.gallery.person
    editing.set_details("001", replace(person("001").details, name="Right", eyes=None), new_id="A")
    editing.merge("002", into="003")
    editing.move([4], "005")
    editing.split([6], "Six")
    editing.remove_people(["007"])
    before = list(workspace.people())
    report = workspace.enroll(sample.photos, table=sample.table)
    assert list(workspace.people()) == before
    assert [note.reason[:24] for note in report.skipped] == ["removed from the gallery"]


def test_changed_cells_and_new_photos_are_taken_in_and_can_be_undone(workspace, sample, tmp_path):
    details = replace(workspace.gallery.person("001").details, name="Right")
    workspace.editing.set_details("001", details, new_id="A")
    workspace.editing.merge("002", into="003")
    before = list(workspace.people())
    folder = place(sample, tmp_path / "in", {"1.jpg": 1, "2.jpg": (2, 1), "3.jpg": 101})
    rows = ["1.jpg", "001", "Wrong", "199 cm"], ["2.jpg", "002", "", ""], ["3.jpg", "101", "", ""]
    table = write_table(tmp_path / "t.csv", ["file", "person id", "name", "height"], *rows)
    report = workspace.enroll(folder, table=table, collection="New")
    assert workspace.gallery.person("A").details == replace(details, height_cm=199)
    assert listing(workspace)["003"] == ["002.jpg", "003.jpg", "2.jpg"]
    assert [one.id for one in workspace.people(collection="New")] == ["A", "003", "101"]
    workspace.imports.undo(report.key)
    assert (list(workspace.people()), workspace.gallery.collections()) == (before, [])
    assert "101" not in ranked(workspace.search(sample.sketch_of("101")))
    with pytest.raises(InputError, match="already undone"):
        workspace.imports.undo(report.key)


def test_an_undone_import_frees_its_ids(workspace, sample):
    before = listing(workspace)
    workspace.editing.merge("002", into="003")
    workspace.imports.undo(1)
    assert (listing(workspace), workspace.gallery.totals().photos) == ({}, 0)
    assert workspace.enroll(sample.photos, table=sample.table).enrolled == 24
    assert listing(workspace) == before
    assert workspace.verify().ok


def test_a_table_that_comes_later_replaces_the_ids_from_paths(empty_workspace, sample, tmp_path):
    folder = place(sample, tmp_path / "in", {"a.jpg": 1, "b.jpg": (1, 1), "c.jpg": 2})
    empty_workspace.enroll(folder)
    before = list(empty_workspace.people())
    rows = ["file", "person id"], ["a.jpg", "K1"], ["b.jpg", "K1"], ["c.jpg", "K2"]
    report = empty_workspace.enroll(folder, table=write_table(tmp_path / "t.csv", *rows))
    assert listing(empty_workspace) == {"K1": ["a.jpg", "b.jpg"], "K2": ["c.jpg"]}
    empty_workspace.imports.undo(report.key)
    assert list(empty_workspace.people()) == before


def test_someone_taken_out_of_a_collection_stays_out(workspace, sample):
    workspace.enroll(sample.photos, collection="North side")
    workspace.editing.set_collection("North side", ["001"], member=False)
    workspace.enroll(sample.photos, collection="North side")
    workspace.enroll(sample.photos, collection="All")
    assert workspace.gallery.collections_of("001") == ["All"]


def test_a_search_sees_a_collection_grow_by_duplicates_alone(workspace, sample):
    for count, person in enumerate(("001", "002"), 1):
        workspace.enroll(sample.photos / f"{person}.jpg", collection="C")
        run = workspace.search(sample.sketch_of("001"), filters=Filters(collections=("C",)))
        assert run.people == count


def test_a_booking_number_finds_its_person_first(empty_workspace, sample, tmp_path):
    folder = place(sample, tmp_path / "in", {"a.jpg": 1, "b.jpg": 2})
    rows = ["file", "person id", "booking number"], ["a.jpg", "B-17 x", ""], ["b.jpg", "K", "B-17"]
    empty_workspace.enroll(folder, table=write_table(tmp_path / "t.csv", *rows))
    assert [one.id for one in empty_workspace.people(" b-17 ")] == ["K", "B-17 x"]
    assert [one.id for one in empty_workspace.people("B-1")] == ["B-17 x"]


def test_only_lasting_changes_to_known_people_count_as_updates(empty_workspace, sample, tmp_path):
    folder = place(sample, tmp_path / "in", {"a.jpg": 1, "b.jpg": (1, 1), "c.jpg": 2})
    rows = ["file", "person id", "name"], ["a.jpg", "1", "Al"], ["b.jpg", "1", "Alan"]

    def updated(name):
        table = write_table(tmp_path / "t.csv", *rows, ["c.jpg", "2", name])
        return empty_workspace.enroll(folder, table=table).updated

    assert [updated(name) for name in ("Bo", "Bo", "Bob")] == [0, 0, 1]


@pytest.mark.parametrize("names", [("a.jpg", "b.jpg"), ("b.jpg", "a.jpg")])
def test_the_latest_booking_leads_and_marks_add_up(empty_workspace, sample, tmp_path, names):
    folder = place(sample, tmp_path / "in", dict(zip(names, (1, (1, 1)), strict=True)))
    table = write_table(
        tmp_path / "t.csv",
        ["file", "id", "hair", "eyes", "marks", "booking date"],
        [names[0], "P1", "GRY", "", "tattoo", "2025-01-02"],
        [names[1], "P1", "BLK", "BRO", "scar", "2001-05-06"],
    )
    empty_workspace.enroll(folder, table=table)
    known, edits = empty_workspace.gallery.person("P1").details, empty_workspace.audit("edit")
    assert (known.hair, known.eyes) == ("grey", "brown")
    assert set(known.marks.split("; ")) == {"tattoo", "scar"}
    empty_workspace.enroll(folder, table=table)
    assert empty_workspace.audit("edit") == edits


def test_a_stranger_under_the_same_id_is_set_aside_but_an_alias_is_not(
    empty_workspace, sample, tmp_path
):
    workspace = empty_workspace
    folder = place(sample, tmp_path / "in", {"a.jpg": 1, "b.jpg": (1, 1), "c.jpg": 2})
    table = write_table(
        tmp_path / "t.csv",
        ["file", "id", "name", "sex", "born"],
        ["a.jpg", "P1", "Jack Smythe", "M", "1960-01-02"],
        ["b.jpg", "P1", "John Smith", "M", "1960-01-02"],
        ["c.jpg", "P1", "Mary Jones", "F", "1999-05-06"],
    )
    for _ in range(2):
        (note,) = workspace.enroll(folder, table=table).skipped
        assert "another name" in note.reason
        assert listing(workspace) == {"P1": ["a.jpg", "b.jpg"]}
        assert workspace.gallery.person("P1").details.name == "John Smith"
    (photo,) = workspace.gallery.needing_attention()
    workspace.editing.set_face(photo.key, photo.points)
    workspace.editing.split([photo.key], "P2")
    workspace.enroll(folder, table=table)
    assert workspace.gallery.person("P1").details.name == "John Smith"
