"""Full and read-only disks."""

import shutil
import subprocess
import sys

import pytest

from sketchdesk import Workspace, WorkspaceError
from sketchdesk.core.errors import explain
from tests.leftovers import found_in, traces_of
from tests.support import finished, listing, python

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs tmpfs and RLIMIT_FSIZE")


@pytest.fixture
def volume(tmp_path):
    folder = tmp_path / "volume"
    folder.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(command, check=False).returncode:
        pytest.skip("needs the right to mount a tmpfs")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(volume, leave):
    with open(volume / ".filler", "ab", buffering=0) as file:
        file.write(bytes(max(shutil.disk_usage(volume).free - leave, 0)))


def fails_for_space(step):
    with pytest.raises((OSError, WorkspaceError)) as caught:
        step()
    assert "full" in explain(caught.value) or "No space" in explain(caught.value)


@pytest.mark.parametrize("leave", [0, 100_000, 400_000])
def test_an_import_that_fills_the_disk_resumes(volume, sample, leave):
    with Workspace(volume / "w") as workspace:
        workspace.enroll(sample.photos / "001.jpg", table=sample.table)
        fill(volume, leave)
        fails_for_space(lambda: workspace.enroll(sample.photos, table=sample.table))
    (volume / ".filler").unlink()
    with Workspace(volume / "w") as workspace:
        assert workspace.verify().ok
        workspace.enroll(sample.photos, table=sample.table)
        assert listing(workspace) == {f"{n:03}": [f"{n:03}.jpg"] for n in range(1, 25)}


def test_a_full_disk_spares_older_exports_and_backups(volume, workspace, sample):
    run = workspace.search(sample.sketch_of("007"))
    workspace.backup(volume / "old.zip")
    workspace.exports.runs([run], volume / "bundle.zip")
    older = {path: path.read_bytes() for path in volume.glob("[!.]*")}
    fill(volume, 20_000)
    fails_for_space(lambda: workspace.backup(volume / "old.zip"))
    fails_for_space(lambda: workspace.exports.runs([run], volume / "bundle.zip"))
    assert {path: path.read_bytes() for path in volume.glob("[!.]*")} == older
    assert list(volume.glob("*.partial")) == []


@pytest.mark.parametrize(("leave", "people"), [(0, 24), (200_000, 23)])
def test_an_expungement_on_a_full_disk_has_a_receipt_or_changes_nothing(
    volume, enrolled_folder, leave, people
):
    with Workspace(shutil.copytree(enrolled_folder, volume / "w")) as workspace:
        traces = traces_of(workspace, "007") | {"name": "Núñez".encode()}
        fill(volume, leave)
        if people == 24:
            fails_for_space(lambda: workspace.expunge("007", "order"))
        else:
            assert workspace.expunge("007", "order").unfinished is None
            Workspace(volume / "w").close()
    (volume / ".filler").unlink()
    with Workspace(volume / "w") as workspace:
        assert (len(workspace.people()), workspace.verify().problems) == (people, [])
        assert found_in(workspace.folder, traces) == (list(traces) if people == 24 else [])


def test_a_backup_is_restored_to_the_root_of_a_fresh_volume(volume, workspace, tmp_path):
    workspace.backup(tmp_path / "backup")
    (volume / "lost+found").mkdir()
    assert Workspace.restore(tmp_path / "backup", volume).verification.ok
    with Workspace(volume) as restored:
        assert listing(restored) == listing(workspace)


def test_a_read_only_workspace_says_so(volume, enrolled_folder, sample):
    shutil.copytree(enrolled_folder, volume / "w")
    subprocess.run(["mount", "-o", "remount,ro", volume], check=True)
    for command, folder, cause in (
        ("search", "w", "check its permissions"),
        ("enroll", "new", "Read-only file system"),
    ):
        arguments = command, sample.sketch_of("007"), "-w", volume / folder
        out, err = finished(python("-m", "sketchdesk", *arguments), status=1)
        assert (out, err.count("\n"), cause in err) == ("", 1, True)


def test_a_file_size_limit_stops_an_import_cleanly(sample, tmp_path):
    arguments = "-m", "sketchdesk", "enroll", sample.photos, "-w", tmp_path / "w"
    Workspace(tmp_path / "w").close()
    _, err = finished(python(*arguments, wrapper=["prlimit", "--fsize=100000"]), status=1)
    assert (err.count("\n"), "unexpected" in err) == (1, False)
    with Workspace(tmp_path / "w") as workspace:
        assert not list(workspace.folder.glob("originals/*/*"))[len(workspace.people()) :]
        workspace.enroll(sample.photos)
        assert (len(workspace.people()), workspace.verify().problems) == (24, [])
