from dataclasses import replace

import pytest

from sketchdesk import Details, InputError, portraits
from tests.support import listing, place, ranked, write_table

EDITS = {
    "details": lambda editing: editing.set_details("001", Details("New"), new_id="X"),
    "move": lambda editing: editing.move([1, 2], "003"),
    "split": lambda editing: editing.split([1], "X"),
    "merge": lambda editing: editing.merge("001", into="003"),
    "remove": lambda editing: editing.remove_people(["001", "002"]),
    "face": lambda editing: editing.set_face(1, ((60, 80), (120, 80), (90, 150))),
}


def state(workspace):
    templates = [path.read_bytes() for path in sorted(workspace.folder.glob("**/*.bin"))]
    return list(workspace.people()), [one.id for one in workspace.people("sample")], templates


@pytest.mark.parametrize("edit", EDITS)
def test_every_edit_is_logged_and_can_be_undone(workspace, edit):
    before, logged = state(workspace), workspace.audit()[0].number
    change = EDITS[edit](workspace.editing)
    assert state(workspace) != before
    assert workspace.audit()[0].number > logged
    workspace.editing.undo(change)
    assert state(workspace) == before
    assert workspace.audit()[0].action == "undo"
    assert workspace.gallery.totals().people == 24


def test_a_merge_fills_gaps_and_keeps_the_old_id_working(workspace, sample):
    workspace.editing.set_collection("North", ["001"])
    workspace.editing.merge("001", into="002")
    merged = workspace.gallery.person("001")
    assert (merged.id, merged.details.name, merged.details.eyes) == ("002", "=1+1", "blue")
    assert [one.id for one in workspace.people(collection="North")] == ["002"]
    assert workspace.people("001")[0].id == "002"
    people = ranked(workspace.search(sample.photo_of("001", 1)))
    assert (people[0], len(people)) == ("002", 23)


def test_a_split_under_the_old_id_parts_a_merge(workspace, sample, tmp_path):
    workspace.editing.merge("001", into="002")
    workspace.editing.split([1], "001")
    table = write_table(tmp_path / "t.csv", ["file", "person id"], ["new.jpg", "001"])
    workspace.enroll(place(sample, tmp_path / "in", {"new.jpg": (1, 1)}), table=table)
    people = listing(workspace)
    assert (people["001"], people["002"]) == (["001.jpg", "new.jpg"], ["002.jpg"])
    assert workspace.gallery.person("001").details.name == "Sample 001"


def test_undoing_a_move_follows_a_later_merge(workspace):
    move = workspace.editing.move([1], "002")
    workspace.editing.merge("001", into="003")
    workspace.editing.undo(move)
    assert listing(workspace)["003"] == ["001.jpg", "003.jpg"]


def test_undo_spares_what_was_changed_since(workspace):
    details = workspace.gallery.person("001").details
    first = workspace.editing.set_details("001", replace(details, name="A", height_cm=150))
    workspace.editing.set_details("001", replace(details, name="B", height_cm=150))
    workspace.editing.undo(first)
    assert workspace.gallery.person("001").details == replace(details, name="B")


def test_typed_details_are_read_as_a_tables_are(workspace):
    workspace.editing.set_details("001", Details(" ", "m", None, 0, 0, "BRO", "", "  scar "))
    assert workspace.gallery.person("001").details == Details(sex="M", eyes="brown", marks="scar")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda editing: editing.set_details("001", Details(), new_id="002"), "is taken"),
        (lambda editing: editing.set_details("001", Details(), new_id=" "), "cannot be empty"),
        (lambda editing: editing.split([1], "002"), "is taken"),
        (lambda editing: editing.split([], "X"), "choose the photos"),
        (lambda editing: editing.merge("001", into="001"), "themselves"),
        (lambda editing: editing.move([1], "1"), "no person with the id '1'"),
        (lambda editing: editing.remove([1, 99]), "no photo 99"),
        (lambda editing: editing.set_face(1, ((0, 0), (9000, 0), (90, 9000))), "on the photo"),
    ],
)
def test_a_refused_edit_changes_nothing(workspace, edit, cause):
    before = state(workspace), workspace.audit()
    with pytest.raises(InputError, match=cause):
        edit(workspace.editing)
    assert (state(workspace), workspace.audit()) == before


def test_a_removed_photo_is_no_candidate_until_it_is_restored(workspace, sample):
    probe = sample.photo_of("007", 1)
    workspace.editing.remove([7])
    assert "007" not in ranked(workspace.search(probe))
    workspace.editing.restore([photo.key for photo in workspace.gallery.removed()])
    assert ranked(workspace.search(probe))[0] == "007"


def test_placing_the_points_enrols_a_photo_that_needed_attention(workspace, sample):
    workspace.enroll(sample.two_faces("101", "102"))
    (photo,) = workspace.gallery.needing_attention()
    workspace.editing.set_face(photo.key, tuple(map(tuple, portraits.photo(101).points)))
    assert len(workspace.gallery.needing_attention()) == 0
    assert ranked(workspace.search(sample.photo_of("101", 0)))[0] == "two-101-102"
    assert workspace.enroll(sample.two_faces("101", "102")).duplicates == 1


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("007", ["007"]), ("7", ["007"]), ("jose NUN", ["007"]), ("太郎", ["004"]),
        ("sample 02", ["020", "021", "022", "023", "024"]), ("<b>x", ["003"]),
        ("%", []), ("' OR 1=1 --", []), ("nunez maria", []),
    ],
)  # fmt: skip
def test_finding_by_id_or_name(workspace, text, found):
    assert [one.id for one in workspace.people(text)] == found


def test_the_lazy_lists_skip_whoever_is_hidden(workspace):
    workspace.editing.remove([1, 2, 5, 24])
    people, removed = workspace.people(), workspace.gallery.removed()
    assert [one.id for one in people[:3]] == ["003", "004", "006"]
    assert (len(people), people[-1].id) == (20, "023")
    assert [one.key for one in removed[::-1]] == [1, 2, 5, 24]
    with pytest.raises(IndexError):
        people[20]


def test_likely_duplicates_are_suggested_and_not_merged(workspace, sample, tmp_path):
    rows = ["file", "person id", "name", "birth date"], ["a.jpg", "K", "jose nunez", "1966-03-25"]
    folder = place(sample, tmp_path / "in", {"a.jpg": 101})
    workspace.enroll(folder, table=write_table(tmp_path / "t.csv", *rows))
    by_name = [one for one in workspace.likely_duplicates() if "name" in one.reason]
    assert [(one.person, one.other) for one in by_name] == [("007", "K")]
    assert len(workspace.people()) == 25
