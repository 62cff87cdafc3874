import shutil
from dataclasses import replace

import pytest

from sketchdesk import Assessment, Case, InputError, PolicyError, Workspace, open_tile
from sketchdesk.services.enrolment.batch_writer import HELD_BACK
from tests.leftovers import everything_in, found_in, traces_of
from tests.networks import write_identity_model
from tests.support import At, listing, place, ranked, sql, write_table

WORDS = ("zx-4471", "quérrel", "querrel", "wystan", "albatross", "dsc9911", "bk77120", "1931-07-19",
         "gallowgate", "lanky", "zx-alias")  # fmt: skip


def words_in(folder):
    text = everything_in(folder).lower()
    return [word for word in WORDS if word.encode() in text]


def enrol_him(workspace, sample, folder, **options):
    place(sample, folder / "in", {"DSC9911.jpg": 101, "ZX-4471.jpg": (101, 1), "o.jpg": 102})
    table = write_table(
        folder / "table.csv",
        ["file", "person id", "name", "birth date", "marks", "booking number", "street", "height"],
        ["DSC9911.jpg", "ZX-4471", "Quérrel, Wystan", "1931-07-19", "albatross", "BK77120",
         "Gallowgate", "lanky"],
        ["ZX-4471.jpg", "ZX-4471", "", "", "", "", "", ""],
        ["o.jpg", "Other", "Ames, Bo", "", "", "", "", ""],
    )  # fmt: skip
    return workspace.enroll(folder / "in", table=table, collection="North", **options)


@pytest.fixture
def him(workspace, sample, tmp_path):
    enrol_him(workspace, sample, tmp_path)
    return "ZX-4471"


def test_no_byte_of_the_person_is_left_and_everyone_else_is_intact(
    workspace, him, sample, tmp_path
):
    ws, folder = workspace, workspace.folder
    ws.enroll(place(sample, tmp_path / "alias", {"ZX-alias.jpg": (101, 2)}))
    ws.editing.merge("ZX-alias", into=him)
    ws.editing.set_details(
        him, replace(ws.gallery.person(him).details, marks="albatross, left arm")
    )
    ws.models.add(write_identity_model(tmp_path / "model"))
    pairs = shutil.copytree(sample.pairs(range(201, 204)), tmp_path / "pairs")
    shutil.copy(sample.photo_of("101", 0), pairs / "photos/solved.jpg")
    shutil.copy(sample.sketch_of("101", 1), pairs / "sketches/solved.png")
    ws.train(pairs)
    ws.maintain()
    ws.cases.create(Case("C1", notes="Seen with:\nWystan Quérrel, and a dog"))
    run = ws.search(sample.sketch_of("101"), case="C1", export=tmp_path / "Querrel Wystan.csv")
    rank = ranked(run).index(him) + 1
    named = open_tile(shutil.copy(sample.sketch_of("003"), tmp_path / "wystan_querrel.png"))
    ws.search(sample.sketch_of("003"), replace(named, enabled=False), top=1)
    ws.cases.save_query("C1", "like ZX-4471", ws.search(ws.gallery.tile_of_person(him)).query)
    ws.search(tmp_path / "in/DSC9911.jpg", gallery=tmp_path / "in")
    ws.reviews.assess(run.key, "Ada", rank, Assessment("flagged", "has the albatross"))
    ws.reviews.conclude(run.key, "Ada", "lead", "WYSTAN QUERREL")
    ws.backup(tmp_path / "backup")
    ws.expunge("009", "the order also names Quérrel, Wystan")
    ws.search(sample.sketch_of("101"), method="mcca")

    traces, others = traces_of(ws, him), traces_of(ws, "Other") | traces_of(ws, "007")
    (pair,) = sql(folder, "SELECT photo_face, sketch_face FROM training_pairs WHERE rowid = 4")
    traces |= {"pair's photo": pair[0][100:148], "pair's sketch": pair[1][100:148]}
    ensemble = next(folder.glob("ensembles/mcca.*")).read_bytes()
    traces["ensemble"] = ensemble[len(ensemble) // 2 :][:64]
    people, before = [one for one in ws.people() if one.id != him], ws.cases.run(run.key)
    assert (found_in(folder, traces), words_in(folder)) == (list(traces), list(WORDS))

    receipt = ws.expunge(him, "Order 12 for Wystan Quérrel")

    assert (found_in(folder, traces), words_in(folder)) == ([], [])
    assert (found_in(folder, others), list(ws.people())) == (list(others), people)
    after = ws.cases.run(run.key).candidates
    changed = [new for old, new in zip(before.candidates, after, strict=True) if old != new]
    assert [(one.rank, one.person, one.name) for one in changed] == [(rank, "removed", None)]
    assert ws.cases.get("C1").notes == "Seen with:\n[removed], and a dog"
    assert (receipt.photos, [one.kind for one in receipt.copies]) == (3, ["csv", "backup"])
    assert receipt.copies[0].path == str(tmp_path / "Querrel Wystan.csv")
    ws.maintain()
    assert (ws.trainings.active().pairs, ws.models.all()[0].calibration.photos) == (3, 24)
    assert len(ws.search(sample.sketch_of("101"), method="mcca").candidates) == 24
    found = ws.verify()
    assert (found.problems, found.repaired) == ([], [])


def test_the_person_and_their_photos_are_held_back(workspace, him, sample, tmp_path):
    workspace.expunge(him, "order")
    report = enrol_him(workspace, sample, tmp_path)
    assert ([note.reason for note in report.skipped], report.enrolled) == ([HELD_BACK] * 2, 0)
    assert "DSC9911.jpg" in report.skipped[0].path
    assert words_in(workspace.folder) == []
    folder = place(sample, tmp_path / "later", {"new.jpg": (101, 2), "renamed.jpg": 101})
    table = write_table(tmp_path / "t.csv", ["file", "person id"], ["new.jpg", him])
    assert len(workspace.enroll(folder, table=table).skipped) == 2
    with pytest.raises(PolicyError, match="was expunged"):
        workspace.search(folder / "renamed.jpg")
    workspace.expungement.release(him, "a new arrest")
    assert len(workspace.enroll(folder, table=table).skipped) == 1
    assert listing(workspace)[him] == ["new.jpg"]


def test_a_folder_is_held_back_until_it_is_released(empty_workspace, sample, tmp_path):
    empty_workspace.enroll(place(sample, tmp_path / "Smith", {"1.jpg": 1}), person_from="folder")
    empty_workspace.expunge("Smith", "order")
    folder = place(sample, tmp_path / "Smith", {"2.jpg": (1, 1)})
    assert empty_workspace.enroll(folder, person_from="folder").enrolled == 0
    empty_workspace.expungement.release(str(folder), "a new arrest")
    assert empty_workspace.enroll(folder, person_from="folder").enrolled == 1


def test_a_stranger_whose_file_has_the_same_name_is_spared(empty_workspace, sample, tmp_path):
    ws = empty_workspace
    ws.imports.undo(ws.enroll(place(sample, tmp_path / "a", {"001.jpg": 1})).key)
    ws.enroll(place(sample, tmp_path / "b", {"001.jpg": 2}))
    assert ws.expunge("001", "order").photos == 1
    assert ws.enroll(tmp_path / "a").enrolled == 1


@pytest.mark.parametrize("again", [False, True])
def test_undone_imports_are_erased_too(workspace, him, sample, tmp_path, again):
    traces = traces_of(workspace, him)
    workspace.enroll(place(sample, tmp_path / "alias", {"ZX-alias.jpg": (101, 2)}))
    workspace.editing.merge("ZX-alias", into=him)
    for key in (3, 2):
        workspace.imports.undo(key)
    table = write_table(tmp_path / "t.csv", ["file", "person id"], ["n.jpg", him])
    later = place(sample, tmp_path / "later", {"n.jpg": (101, 3)})
    if again:
        workspace.enroll(later, table=table)
    assert workspace.expunge(him, "order").photos == 3 + again
    assert (found_in(workspace.folder, traces), words_in(workspace.folder)) == ([], [])
    assert workspace.enroll(later, table=table).enrolled == 0


def test_undo_brings_nobody_back(workspace, him):
    changes = workspace.editing.merge("001", into=him), workspace.editing.remove_people([him])
    workspace.expunge(him, "order")
    for change in reversed(changes):
        workspace.editing.undo(change)
    workspace.imports.undo(2)
    assert (len(workspace.people()), words_in(workspace.folder)) == (23, [])


def test_linked_originals_are_listed_and_not_deleted(empty_workspace, sample, tmp_path):
    enrol_him(empty_workspace, sample, tmp_path, link=True)
    receipt = empty_workspace.expunge("ZX-4471", "order")
    files = [tmp_path / "in/DSC9911.jpg", tmp_path / "in/ZX-4471.jpg"]
    assert sorted(receipt.linked_files) == [str(path) for path in files if path.exists()]
    assert (len(receipt.linked_files), words_in(empty_workspace.folder)) == (2, [])


def test_only_copies_that_hold_the_person_are_listed(workspace, sample, tmp_path):
    workspace.backup(tmp_path / "before")
    workspace.search(sample.sketch_of("101"), export=tmp_path / "before.csv")
    enrol_him(workspace, sample, tmp_path)
    workspace.exports.audit_log(tmp_path / "log.csv")
    assert [one.kind for one in workspace.expunge("ZX-4471", "order").copies] == ["audit log"]


def test_a_refused_expungement_changes_nothing(workspace):
    before = workspace.audit()
    for person, reason, cause in (("7", "order", "no person"), ("007", " ", "needs a reason")):
        with pytest.raises(InputError, match=cause):
            workspace.expunge(person, reason)
    assert workspace.audit() == before


def test_an_import_under_way_holds_the_person_back(workspace, him, sample, tmp_path):
    folder = place(sample, tmp_path / "later", {"a.jpg": 103, "b.jpg": (101, 2)})
    table = write_table(tmp_path / "t.csv", ["file", "person id"], ["a.jpg", "A"], ["b.jpg", him])
    progress = At("Enrolling", 1, lambda: workspace.expunge(him, "order"))
    assert workspace.enroll(folder, table=table, progress=progress).enrolled == 1
    photo = (folder / "b.jpg").read_bytes()
    assert (found_in(workspace.folder, {"photo": photo}), words_in(workspace.folder)) == ([], [])


@pytest.mark.parametrize("source", ["workspace", "receipt"])
def test_a_restore_repeats_later_expungements(workspace, him, sample, tmp_path, source):
    workspace.search(sample.sketch_of("101"))
    workspace.search(sample.photo_of("101", 2))
    traces = traces_of(workspace, him) | {"probe": sample.photo_of("101", 2).read_bytes()}
    workspace.backup(tmp_path / "backup")
    workspace.enroll(place(sample, tmp_path / "alias", {"ZX-alias.jpg": (101, 2)}))
    workspace.editing.merge("ZX-alias", into=him)
    receipt = workspace.expunge(him, "order for Wystan Quérrel")
    workspace.expungement.save_receipts([receipt], tmp_path / "receipt")
    given = workspace.folder if source == "workspace" else tmp_path / "receipt"
    done = Workspace.restore(tmp_path / "backup", tmp_path / "new", expungements=[given, given])
    assert (done.expungements_applied, done.verification.problems) == (1, [])
    assert (found_in(tmp_path / "new", traces), words_in(tmp_path / "new")) == ([], [])
    with Workspace(tmp_path / "new") as restored:
        assert list(restored.people()) == list(workspace.people())
        assert enrol_him(restored, sample, tmp_path).enrolled == 0


def test_short_former_and_other_names_go_too(empty_workspace, sample, tmp_path):
    workspace, folder = empty_workspace, place(sample, tmp_path / "in", {"a.jpg": 1})

    def enrol(name):
        header, rest = ["file", "id", "name", "alias"], ["A7", name, "Barnaby Fenwick"]
        rows = ["a.jpg", *rest], ["gone_kowalczyk.jpg", *rest]
        workspace.enroll(folder, table=write_table(tmp_path / "t.csv", header, *rows))

    enrol("Kowalczyk, Quentin")
    enrol("Lindqvist, Quentin")
    details = replace(workspace.gallery.person("A7").details, name="Zybrowski, Quentin Xavier")
    workspace.editing.set_details("A7", details)
    names = "Quentin Kowalczyk, Quentin Lindqvist, Quentin X. Zybrowski, Zybrowski Quentin"
    workspace.cases.create(Case("C1", notes=f"Saw {names} and Barnaby Fenwick"))
    workspace.expunge("A7", "order")
    enrol("Kowalczyk, Quentin")
    text = everything_in(workspace.folder).lower()
    words = ("quentin", "kowalczyk", "lindqvist", "zybrowski", "fenwick")
    assert [word for word in words if word.encode() in text] == []


def test_a_second_receipt_in_one_file_keeps_the_first(workspace, tmp_path):
    workspace.backup(tmp_path / "b.zip")
    for person in ("007", "008"):
        workspace.expungement.save_receipts([workspace.expunge(person, "x")], tmp_path / "r.json")
    Workspace.restore(tmp_path / "b.zip", tmp_path / "new", expungements=[tmp_path / "r.json"])
    with Workspace(tmp_path / "new") as restored:
        assert not {"007", "008"} & set(listing(restored))
