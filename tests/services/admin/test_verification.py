import hashlib
import os
import shutil

import pytest

from sketchdesk import Assessment, Case
from sketchdesk.store.audit import os_user
from tests.networks import write_identity_model
from tests.support import place, read_csv, sql


@pytest.fixture
def worked(workspace, sample):
    run = workspace.search(sample.sketch_of("007"), case="C1")
    workspace.reviews.assess(run.key, "Ada", 1, Assessment("flagged"))
    workspace.reviews.conclude(run.key, "Ada", "lead")
    workspace.editing.remove([3])
    return workspace


def test_the_exported_log_can_be_checked_without_sketchdesk(worked, tmp_path):
    def digest(text):
        return hashlib.sha256(text.encode()).hexdigest()

    found = worked.verify()
    worked.exports.audit_log(tmp_path / "log.csv")
    rows, chain = read_csv(tmp_path / "log.csv"), ""
    for row in rows:
        assert row["digest"] == digest(row["salt"] + row["text"])
        parts = (row[name] for name in ("number", "time", "user", "action", "digest"))
        chain = digest("\n".join([chain, *parts]))
        assert (row["chain"], row["user"]) == (chain, os_user())
    later = ["open case", "search", "review", "verdict", "remove", "verify"]
    assert [row["action"] for row in rows] == ["import", *["enrol"] * 24, *later]
    assert (found.problems, found.repaired, found.audit_head) == ([], [], rows[-2]["chain"])


@pytest.mark.parametrize(
    ("tampering", "problem"),
    [
        ("UPDATE audit SET text = 'x' WHERE number = 5", "entry 5 was altered"),
        ("UPDATE audit SET text = NULL WHERE number = 5", "entry 5 was blanked"),
        ("UPDATE audit SET user = 'x' WHERE number = 5", "entry 5 breaks the chain"),
        ("UPDATE audit SET time = '2001' WHERE number = 5", "entry 5 breaks the chain"),
        ("UPDATE audit SET chain = 'x', salt = 7, digest = 1 WHERE number = 30", "30 breaks"),
        ("DELETE FROM audit WHERE number IN (5, 6)", "entries 5 to 6 are missing"),
        ("DELETE FROM audit WHERE number > 28", "the reviews differ"),
        ("UPDATE runs SET record = x'00'", "run 1 differs"),
        ("DELETE FROM audit WHERE number = (SELECT max(number) FROM audit)", "database: audit"),
        ("UPDATE audit SET run = NULL", "database: audit"),
        ("UPDATE people SET name = 'x' WHERE key = 2", "database: people"),
        ("UPDATE photos SET person = 1 WHERE key = 2", "photos"),
        ("UPDATE cases SET number = 'C2' WHERE number = 'C1'", "database: cases"),
        ("INSERT OR REPLACE INTO settings VALUES ('policy', '{}')", "database: settings"),
        ("DELETE FROM runs", "run 1 is in the audit log, but was deleted"),
        ("UPDATE worksheets SET record = replace(record, 'flagged', 'excluded')", "worksheet 1"),
        ("DELETE FROM worksheets", "the reviews differ"),
    ],
)
def test_tampering_is_named(worked, tampering, problem):
    sql(worked.folder, tampering)
    for _ in range(2):
        assert problem in "; ".join(worked.verify().problems)


def derived(workspace):
    return {path: path.read_bytes() for path in workspace.folder.glob("**/*.bin")}


def overwrite(path):
    with open(path, "r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(b"\x55" * 9)


def truncate(path):
    os.truncate(path, path.stat().st_size // 3)


@pytest.mark.parametrize("name", ["templates.bin", "codes.bin", "thumbnails.bin"])
@pytest.mark.parametrize("damage", [overwrite, truncate, os.unlink])
def test_templates_and_thumbnails_are_rebuilt_exactly(workspace, name, damage):
    before = derived(workspace)
    damage(next(workspace.folder.glob(f"**/{name}")))
    found = workspace.verify()
    assert (found.problems, len(found.repaired)) == ([], 1)
    assert derived(workspace) == before


def test_a_search_mends_a_truncated_template_file(workspace, sample):
    before = workspace.search(sample.sketch_of("020"))
    workspace.close()
    truncate(next(workspace.folder.glob("**/templates.bin")))
    workspace.editing.remove([1])
    workspace.editing.restore([1])
    assert workspace.search(sample.sketch_of("020")).candidates == before.candidates


def test_an_original_is_copied_again_only_from_an_intact_source(empty_workspace, sample, tmp_path):
    folder = place(sample, tmp_path / "in", {"a.jpg": 1, "b.jpg": 2})
    empty_workspace.enroll(folder)
    run = empty_workspace.search(sample.sketch_of("001"))
    for path in empty_workspace.folder.glob("originals/*/*"):
        overwrite(path)
    overwrite(folder / "b.jpg")
    found = empty_workspace.verify()
    assert ["a.jpg was copied again" in line for line in found.repaired] == [True]
    assert len(found.problems) == 2
    assert "b.jpg) is missing or was changed" in found.problems[0]
    assert run.query.tiles[0].sha256 in found.problems[1]


def test_a_good_template_is_kept_when_nothing_can_rebuild_it(empty_workspace, sample, tmp_path):
    empty_workspace.enroll(place(sample, tmp_path / "in", {"a.jpg": 1}), link=True)
    shutil.rmtree(tmp_path / "in")
    (empty_workspace.folder / "thumbnails.bin").unlink()
    before, found = derived(empty_workspace), empty_workspace.verify()
    assert (derived(empty_workspace), found.repaired) == (before, [])
    assert "the thumbnail of photo 1 is damaged" in found.problems[-1]


def test_a_later_edit_does_not_hide_an_outside_one(worked):
    sql(worked.folder, "UPDATE cases SET record = json_set(record, '$.notes', 'x') WHERE key = 2")
    worked.cases.update("C1", Case("C1", notes="y"))
    assert "database: cases" in worked.verify().problems[0]


def test_half_written_files_go_and_unknown_originals_are_kept(worked):
    before = set(worked.folder.glob("originals/*/*"))
    for name in (f"originals/00/{'0' * 64}", "originals/01/.a.partial", "ensembles/.b.partial"):
        (worked.folder / name).parent.mkdir(exist_ok=True)
        (worked.folder / name).write_bytes(b"stray")
    found = worked.verify()
    assert (found.problems, len(found.repaired), worked.verify().repaired) == ([], 2, [])
    kept = worked.folder / "originals/set-aside" / ("0" * 64)
    assert set(worked.folder.glob("originals/*/*")) == {*before, kept}


def test_an_out_of_date_database_costs_no_original(workspace, sample, tmp_path):
    workspace.close()
    database = workspace.folder / "workspace.sqlite"
    older = database.read_bytes()
    workspace.enroll(place(sample, tmp_path / "in", {"a.jpg": 101}))
    workspace.close()
    newer = database.read_bytes()
    database.write_bytes(older)
    assert "older than the other files" in workspace.verify().problems[0]
    workspace.close()
    database.write_bytes(newer)
    shutil.rmtree(tmp_path / "in")
    assert workspace.verify().problems == []


def test_a_damaged_model_is_named(workspace, tmp_path):
    workspace.models.add(write_identity_model(tmp_path / "model"))
    overwrite(next(workspace.folder.glob("models/*")))
    assert ["pixels is missing or damaged" in one for one in workspace.verify().problems] == [True]
