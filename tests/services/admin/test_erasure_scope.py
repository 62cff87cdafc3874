"""An expungement erases that person, and nothing of anyone else."""

import os
import shutil
import stat
from dataclasses import replace
from pathlib import Path

import pytest

from sketchdesk import Case, InputError, Workspace, WorkspaceError
from tests.leftovers import everything_in, found_in, traces_of
from tests.support import listing, place, write_table


@pytest.fixture
def enrol(empty_workspace, sample, tmp_path):
    """Each row is a portrait's number, an id and a name."""

    def enrol(*rows, folder="in"):
        files = place(sample, tmp_path / folder, {f"{row[1]}.jpg": row[0] for row in rows})
        lines = [(f"{person}.jpg", person, name) for _, person, name in rows]
        table = write_table(tmp_path / "t.csv", ("file", "person id", "name"), *lines)
        empty_workspace.enroll(files, table=table)
        return empty_workspace

    return enrol


def test_the_preview_changes_nothing_and_says_what_then_happens(enrol, sample):
    workspace = enrol((1, "A100", "Quixley, Zebulon"), (2, "B200", "Ames, Bo"))
    workspace.cases.create(Case("C1", notes="Zebulon Quixley. Mr Quixley left; Mrs Quixley too"))
    workspace.search(sample.sketch_of("001"), case="C1")
    before = workspace.audit(), list(workspace.people()), workspace.cases.get("C1")
    erasure = workspace.expungement.preview("A100")
    assert (workspace.audit(), list(workspace.people()), workspace.cases.get("C1")) == before
    assert (erasure.names, len(erasure.photos), erasure.runs) == (("Quixley, Zebulon",), 1, 1)

    his = [one for one in erasure.doubtful if one.before.endswith("Mr ")]
    receipt = workspace.expungement.expunge("A100", "order for Mr Quixley", his)
    assert workspace.cases.get("C1").notes == "[removed]. Mr [removed] left; Mrs Quixley too"
    assert "the notes of case C1" in receipt.left[0]
    assert "Mrs «Quixley»" in receipt.left[0]
    assert "Quixley" not in str(workspace.expungement.receipts())
    assert b"Mr Quixley" not in everything_in(workspace.folder)
    assert "Mrs Quixley too" in workspace.audit("redacted copy")[0].text
    assert workspace.verify().problems == []


def test_an_id_that_is_a_year_spares_dates_and_paths(enrol):
    workspace = enrol((1, "2026", "Nunez, Jose"), (2, "2027", "Smith, Anna"), folder="2026/in")
    case = workspace.cases.create(Case("2026-114", notes="Seen 2026-12-01 at 2026 Main St"))
    receipt = workspace.expunge("2026", "Order 2026-9")
    assert workspace.cases.get("2026-114") == case
    assert "«2026» Main St" in receipt.left[0]
    assert workspace.expungement.receipts()[0].reason == "Order 2026-9"
    assert workspace.imports.resume(1).duplicates == 1


def test_a_namesake_keeps_their_name_everywhere(enrol, sample):
    workspace = enrol((1, "A100", "Smith, John"), (2, "B200", "Smith, John"))
    workspace.cases.create(Case("C1", notes="John Smith (A100) is not John Smith (B200)"))
    run = workspace.search(sample.sketch_of("002"), case="C1")
    workspace.expunge("A100", "order")
    assert workspace.cases.get("C1").notes == "John Smith ([removed]) is not John Smith (B200)"
    assert workspace.gallery.person("B200").details.name == "Smith, John"
    assert {one.name for one in workspace.cases.run(run.key).candidates} == {"Smith, John", None}


def test_a_name_from_a_folder_goes_also_from_a_photo_that_was_misfiled(
    empty_workspace, sample, tmp_path
):
    workspace = empty_workspace
    files = {"Maribel_Oxendine/1.jpg": 1, "Maribel_Oxendine/2.jpg": 2}
    workspace.enroll(place(sample, tmp_path / "in", files), person_from="folder")
    workspace.editing.split([2], "B200")
    workspace.cases.create(Case("C1", notes="Ask Maribel Oxendine"))
    workspace.search(sample.sketch_of("002"), case="C1")
    workspace.expunge("Maribel_Oxendine", "order")
    assert b"oxendine" not in everything_in(workspace.folder).lower()
    assert (listing(workspace), workspace.verify().problems) == ({"B200": ["2.jpg"]}, [])


def test_a_mention_in_someone_elses_record_goes_and_the_rest_stays(enrol):
    workspace = enrol((1, "A100", "Quixley, Zebulon"), (2, "B200", "Quixley, Ann"))
    details = replace(workspace.gallery.person("B200").details, extra={"note": "Zebulon Quixley"})
    workspace.editing.set_details("B200", details)
    workspace.expunge("A100", "order")
    expected = replace(details, extra={"note": "[removed]"})
    assert workspace.gallery.person("B200").details == expected
    assert b"zebulon" not in everything_in(workspace.folder).lower()


def test_a_picture_offered_under_the_wrong_id_stays_with_its_owner(enrol):
    enrol((1, "A100", "Nunez, Jose"), (2, "B200", "Smith, Anna"))
    workspace = enrol((2, "A100", ""), folder="mistake")
    hers = traces_of(workspace, "B200")
    workspace.expunge("A100", "order")
    assert found_in(workspace.folder, hers) == list(hers)
    assert (listing(workspace), workspace.verify().problems) == ({"B200": ["B200.jpg"]}, [])


def test_an_export_from_a_search_of_a_folder_is_on_the_receipt(workspace, sample, tmp_path):
    for name, number in (("his", 7), ("others", 8)):
        folder = place(sample, tmp_path / name, {"x.jpg": number})
        workspace.search(sample.sketch_of("007"), gallery=folder, export=tmp_path / f"{name}.csv")
    assert [Path(one.path).name for one in workspace.expunge("007", "o").copies] == ["his.csv"]


def test_a_file_that_cannot_be_deleted_gives_a_receipt_and_locks_nobody_out(
    workspace, sample, tmp_path, monkeypatch
):
    traces, unlink = traces_of(workspace, "007"), os.unlink
    held = workspace.gallery.person("007").photos[0].sha256

    def as_on_windows(path, **options):
        if Path(path).name == held:
            raise PermissionError(13, "The file is in use by another process", str(path))
        unlink(path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(os, "unlink", as_on_windows)
        assert "in use" in workspace.expunge("007", "order").unfinished
        with Workspace(workspace.folder) as again:
            assert len(again.search(sample.sketch_of("007")).candidates) == 23
            assert "expungement is not finished" in again.verify().problems[0]
            with pytest.raises(WorkspaceError, match="in use"):
                again.backup(tmp_path / "b.zip")
    with Workspace(workspace.folder) as again:
        assert (found_in(again.folder, traces), again.verify().problems) == ([], [])


@pytest.mark.parametrize("lost", ["nothing", "workspace", "ledger"])
def test_by_default_a_restore_brings_nobody_back(workspace, tmp_path, data_home, lost):
    workspace.backup(tmp_path / "b.zip")
    workspace.expunge("007", "order")
    people = listing(workspace)
    workspace.close()
    if lost != "nothing":
        shutil.rmtree(workspace.folder if lost == "workspace" else data_home)
    assert Workspace.restore(tmp_path / "b.zip", tmp_path / "new").expungements_applied == 1
    with Workspace(tmp_path / "new") as restored:
        assert listing(restored) == people


def test_a_restore_that_cannot_know_asks(workspace, tmp_path, data_home):
    workspace.backup(tmp_path / "b.zip")
    workspace.close()
    for folder in (workspace.folder, data_home):
        shutil.rmtree(folder)
    with pytest.raises(WorkspaceError, match="who was expunged since"):
        Workspace.restore(tmp_path / "b.zip", tmp_path / "new")
    done = Workspace.restore(tmp_path / "b.zip", tmp_path / "new", none_since=True)
    assert "is back in it" in done.in_words()


@pytest.mark.parametrize("mistake", ["move", "merge", "merge the other way", "merge later"])
def test_a_restore_ends_with_the_people_of_the_live_workspace(enrol, tmp_path, mistake):
    workspace = enrol((1, "A100", "Quixley, Zebulon"), (2, "B200", "Ames, Bo"), (3, "C300", ""))
    editing = workspace.editing
    change = {
        "move": lambda: editing.move([2], "A100"),
        "merge": lambda: editing.merge("B200", into="A100"),
        "merge the other way": lambda: editing.merge("A100", into="B200"),
        "merge later": lambda: None,
    }[mistake]()
    workspace.backup(tmp_path / "b.zip")
    if mistake == "move":
        editing.split([2], "other")
    elif change:
        editing.undo(change)
    else:
        editing.merge("C300", into="A100")
    workspace.expunge("A100", "order")
    Workspace.restore(tmp_path / "b.zip", tmp_path / "new")
    with Workspace(tmp_path / "new") as restored:
        assert list(restored.people()) == list(workspace.people())
        assert restored.verify().problems == []
    assert b"quixley" not in everything_in(tmp_path / "new").lower()


@pytest.mark.parametrize("name", ["r.txt", "r.json"])
def test_a_receipts_file_is_private_and_only_grows(workspace, tmp_path, name):
    for person in ("007", "008"):
        receipt = workspace.expunge(person, f"order {person}x")
        workspace.expungement.save_receipts([receipt], tmp_path / name)
    text = (tmp_path / name).read_text(encoding="utf-8")
    assert (text.count("order 007x"), text.count("order 008x")) == (1, 1)
    assert os.name == "nt" or stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600
    (tmp_path / name).write_text("Receipt of the court's order")
    with pytest.raises(InputError, match="not an earlier receipt"):
        workspace.expungement.save_receipts([receipt], tmp_path / name)
