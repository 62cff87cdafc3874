import os
import zipfile

import pytest

from sketchdesk import CancelledError, InputError, Workspace, WorkspaceError
from sketchdesk.services.admin.expungement import read_receipts
from tests.intake.conftest import mutations  # noqa: F401 - a fixture
from tests.networks import write_identity_model
from tests.support import At, cancel, listing, place, sql


def test_a_restored_workspace_answers_as_the_first_did(workspace, sample, tmp_path):
    workspace.models.add(write_identity_model(tmp_path / "model"))
    workspace.maintain()
    run = workspace.search(sample.sketch_of("007"), case="C1")
    workspace.backup(tmp_path / "backup")
    found = Workspace.restore(tmp_path / "backup", tmp_path / "a/new").verification
    assert (found.problems, found.repaired) == ([], [])
    with Workspace(tmp_path / "a/new") as restored:
        assert (list(restored.people()), restored.cases.run(1)) == (list(workspace.people()), run)
        assert restored.run_again("C1")[0].run.candidates == run.candidates
    assert sql(restored.folder, "PRAGMA journal_mode") == [("wal",)]
    if os.name == "posix":
        paths = tmp_path / "backup", restored.folder
        assert [path.stat().st_mode & 0o777 for path in paths] == [0o600, 0o700]


def test_a_backup_is_one_moment_of_a_workspace_in_use(workspace, sample, tmp_path):
    def work():
        workspace.enroll(sample.photo_of("101", 0))
        workspace.editing.remove([1])
        workspace.search(sample.sketch_of("007"))

    before, progress = listing(workspace), At("Backing up", 0, work)
    workspace.backup(tmp_path / "backup", progress)
    assert Workspace.restore(tmp_path / "backup", tmp_path / "new").verification.ok
    with Workspace(tmp_path / "new") as restored:
        assert listing(restored) == before != listing(workspace)
        restored.enroll(sample.photo_of("102", 0))
        assert restored.search(sample.photo_of("102", 1)).candidates[0].person == "102"


@pytest.mark.parametrize("error", [WorkspaceError, CancelledError])
def test_a_backup_that_is_cancelled_or_overtaken_spares_the_older_one(workspace, tmp_path, error):
    path = tmp_path / "out/backup.zip"
    path.parent.mkdir()
    workspace.backup(path)
    older = path.read_bytes()
    action = cancel if error is CancelledError else lambda: workspace.expunge("024", "order")
    with pytest.raises(error):
        workspace.backup(path, At("Backing up", 3, action))
    assert [one.read_bytes() for one in path.parent.iterdir()] == [older]


def test_a_backup_does_not_replace_a_file_of_another_kind(workspace, sample, tmp_path):
    photo = place(sample, tmp_path, {"a.jpg": 1}) / "a.jpg"
    with pytest.raises(InputError, match="not an earlier backup"):
        workspace.backup(photo)
    assert photo.read_bytes() == sample.photo_of("001", 0).read_bytes()


@pytest.fixture
def backup(empty_workspace, sample, tmp_path):
    empty_workspace.enroll(place(sample, tmp_path / "in", {"a.jpg": 1, "b.jpg": 2}))
    empty_workspace.backup(tmp_path / "backup")
    return tmp_path / "backup"


def test_a_restore_needs_an_empty_folder_and_leaves_it_so_if_cancelled(backup, tmp_path):
    for folder in (tmp_path / "in", tmp_path / "workspace", backup):
        with pytest.raises(WorkspaceError, match="not empty"):
            Workspace.restore(backup, folder)
    with pytest.raises(CancelledError):
        Workspace.restore(backup, tmp_path / "new", progress=At("Restoring", 2, cancel))
    assert os.listdir(tmp_path / "new") == []


def test_expungements_of_another_workspace_are_refused(backup, workspace, tmp_path):
    workspace.expunge("001", "order")
    with pytest.raises(InputError, match="different workspace"):
        Workspace.restore(backup, tmp_path / "new", expungements=[workspace.folder])


@pytest.mark.parametrize(
    ("name", "packing"),
    [("../escaped", zipfile.ZIP_STORED), ("models/a.onnx", zipfile.ZIP_DEFLATED)],
)
def test_foreign_and_compressed_members_are_refused(backup, tmp_path, name, packing):
    with zipfile.ZipFile(backup, "a") as archive:
        archive.writestr(name, bytes(1000), packing)
    with pytest.raises(InputError, match="not a SketchDesk backup"):
        Workspace.restore(backup, tmp_path / "new")
    assert os.listdir(tmp_path / "new") == []


def test_a_mutated_backup_is_refused_or_restores_the_same(backup, tmp_path, mutations):  # noqa: F811
    data, refused = backup.read_bytes(), 0
    head, middle, tail = data[:64], data[64:-700], data[-700:]
    variants = [
        *(one + middle + tail for one in mutations(head, 40)),
        *(head + middle + one for one in mutations(tail, 200)),
        *mutations(data, 20),
    ]
    for number, variant in enumerate(variants):
        backup.write_bytes(variant)
        folder = tmp_path / f"new{number}"
        try:
            sound = Workspace.restore(backup, folder).verification.ok
        except InputError:
            refused += 1
            assert os.listdir(folder) == []
        else:
            with Workspace(folder) as restored:
                assert (sound, listing(restored)) == (True, {"a": ["a.jpg"], "b": ["b.jpg"]})
    assert 150 < refused < len(variants)


def test_a_mutated_receipt_is_refused_or_names_the_same(workspace, tmp_path, mutations):  # noqa: F811
    receipt, path, accepted = workspace.expunge("007", "order"), tmp_path / "receipt", 0
    workspace.expungement.save_receipts([receipt], path)
    assert read_receipts(path) == [receipt]
    for variant in (b"null", b"[]", b"7", *mutations(path.read_bytes(), 1500, b'0af"{}[],:\n\xff')):
        path.write_bytes(variant)
        try:
            (read,) = read_receipts(path)
        except InputError:
            continue
        accepted += 1
        assert (read.id, read.salt, read.hashes) == (receipt.id, receipt.salt, receipt.hashes)
    assert 0 < accepted < 500
