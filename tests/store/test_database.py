import os
import stat
import struct
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from sketchdesk import InputError, Workspace, WorkspaceError
from sketchdesk.store.migrations import open_database
from tests.leftovers import everything_in
from tests.support import finished, python, sql


@pytest.fixture
def db(tmp_path):
    database = open_database(tmp_path / "workspace.sqlite")
    yield database
    database.close()


def test_an_inner_transaction_falls_with_the_outer_one(db):
    def change_and_fail():
        with db.write():
            with db.write():
                db.set("colour", "red")
            raise KeyError

    with pytest.raises(KeyError):
        change_and_fail()
    assert db.setting("colour") is None


def test_a_read_keeps_its_view_while_another_thread_writes(db):
    db.set("colour", "red")
    with db.read(), ThreadPoolExecutor(1) as pool:
        assert db.setting("colour") == "red"
        pool.submit(db.set, "colour", "blue").result()
        assert db.setting("colour") == "red"
    assert db.setting("colour") == "blue"


def test_threads_lose_no_update(db):
    def count(_):
        with db.write(flush=False):
            db.set("count", str(int(db.setting("count") or 0) + 1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(100)))
    assert db.setting("count") == "100"


@pytest.mark.parametrize(("value", "cause"), [("a\udcff", "Unicode"), (2**70, "too large")])
def test_values_that_sqlite_cannot_hold_are_input_errors(db, value, cause):
    with pytest.raises(InputError, match=cause):
        db.value("SELECT ?", value)


def test_a_scrub_blanks_what_moved_rows_left_in_any_page(db):
    with db.write():
        for number in np.random.default_rng(0).permutation(2000).tolist():
            db.set(f"{number:04}", "kept" * (number % 700))
    places = db.column("SELECT pgoffset FROM dbstat WHERE pagetype != 'overflow' AND pageno > 1")
    db.close()
    data = bytearray(db.path.read_bytes())
    for page in places:  # just below the cells, where SQLite leaves such copies
        cells, end = struct.unpack_from(">HH", data, page + 3)
        if end - 2 * cells > 20:
            data[page + end - 6 : page + end] = b"<gone>"
    db.path.write_bytes(data)
    before = db.rows("SELECT * FROM settings")
    assert everything_in(db.path.parent).count(b"<gone>") > 100
    db.scrub()
    assert (db.rows("SELECT * FROM settings"), db.faults()) == (before, [])
    db.run("UPDATE settings SET value = upper(value)")  # these pages were cached before
    assert b"<gone>" not in everything_in(db.path.parent)


def test_sorting_and_scrubbing_leave_the_temporary_folder_alone(tmp_path):
    """SQLite unlinks its temporary files at once, but the folder's time gives them away."""
    script = """
import sys
from pathlib import Path
from sketchdesk.store.migrations import open_database
db = open_database(Path(sys.argv[1]))
db.run("WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9000) "
       "INSERT INTO settings SELECT i, hex(randomblob(600)) FROM n")
db.rows("SELECT value FROM settings ORDER BY value")
db.scrub()
db.copy_to(db.path.with_name("copy"))
db.rows("SELECT value FROM settings ORDER BY value")
"""
    temporary, folder = tmp_path / "tmp", tmp_path / "it's private"
    for one in (temporary, folder):
        one.mkdir()
    os.utime(temporary, ns=(0, 0))
    finished(python("-c", script, folder / "db", SQLITE_TMPDIR=str(temporary)))
    assert (folder / "copy").stat().st_size > 10_000_000
    assert temporary.stat().st_mtime_ns == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_a_workspace_is_private_and_logs_ahead(empty_workspace):
    assert stat.S_IMODE(empty_workspace.folder.stat().st_mode) == 0o700
    assert sql(empty_workspace.folder, "PRAGMA journal_mode") == [("wal",)]


def test_a_workspace_never_starts_among_other_files(tmp_path):
    (tmp_path / "letter.txt").touch()
    with pytest.raises(WorkspaceError, match="needs an empty folder"):
        Workspace(tmp_path)
    with pytest.raises(WorkspaceError, match="is a file"):
        Workspace(tmp_path / "letter.txt")
    assert os.listdir(tmp_path) == ["letter.txt"]


def test_a_newer_format_is_refused_and_left_alone(workspace):
    workspace.close()
    sql(workspace.folder, "PRAGMA user_version = 99")
    before = (workspace.folder / "workspace.sqlite").read_bytes()
    with pytest.raises(WorkspaceError, match=r"format 99.*install a newer release"):
        Workspace(workspace.folder)
    assert (workspace.folder / "workspace.sqlite").read_bytes() == before


@pytest.mark.parametrize("content", [b"", b"not a database" * 400], ids=["emptied", "overwritten"])
def test_a_lost_database_is_not_taken_for_a_new_workspace(workspace, content):
    workspace.close()
    (workspace.folder / "workspace.sqlite").write_bytes(content)
    with pytest.raises(WorkspaceError, match="restore the workspace from a backup"):
        Workspace(workspace.folder)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows names a share in its path")
def test_a_network_share_is_refused_with_the_reason(tmp_path, monkeypatch):
    kinds = {"/": "ext4", f"{tmp_path}/nas": "cifs", f"{tmp_path}/nas/usb": "ext4"}
    mounts = [SimpleNamespace(mountpoint=place, fstype=kind) for place, kind in kinds.items()]
    monkeypatch.setattr("psutil.disk_partitions", lambda all: mounts)
    with pytest.raises(WorkspaceError, match=r"network share.*local disk"):
        Workspace(tmp_path / "nas/w")
    assert os.listdir(tmp_path) == []
    for local in ("nas/usb/w", "nasty"):
        Workspace(tmp_path / local).close()
