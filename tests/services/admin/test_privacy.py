import json
import os
import re
import shutil
from pathlib import Path

from tests.support import finished, python

JOB = """
import json, sys
from tests.guard import block_network
refused = block_network(allow_loopback=False)
from sketchdesk.cli.main import run
statuses = [run(command, None) for command in json.loads(sys.argv[1])]
print(json.dumps([statuses, refused, [name for name in sys.modules if "PySide" in name]]))
"""
CALLS = "trace=%network,open,openat,creat,mkdir,mkdirat,rename,renameat,renameat2"


def test_local_work_uses_no_network_no_qt_and_no_other_folder(sample, tmp_path):
    """Python's calls are always watched; native libraries' too, where strace is installed."""
    home, temporary, out = (tmp_path / name for name in ("home", "tmp", "out"))
    for folder in (home, temporary, out):
        folder.mkdir()
        os.utime(folder, ns=(0, 0))
    search = ["search", str(sample.sketch_of("007")), "--top", "2"]
    commands = [
        ["enroll", str(sample.photos), "--table", str(sample.table)],
        *([*search, "--export", f"{out}/a.{kind}"] for kind in ("csv", "xlsx", "json", "zip")),
        ["backup", f"{out}/backup"],
        ["expunge", "007", "--reason", "order", "--yes"],
        ["restore", f"{out}/backup", "-w", f"{out}/restored"],
    ]
    log = tmp_path / "calls"
    tracer = ["strace", "-f", "--seccomp-bpf", "-e", CALLS, "-o", log]
    process = python(
        *("-B", "-c", JOB, json.dumps(commands)),
        wrapper=tracer if shutil.which("strace") else (),
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP", "SQLITE_TMPDIR"), str(temporary)),
        **{f"XDG_{kind}_HOME": str(out / kind) for kind in ("DATA", "CACHE", "CONFIG")},
        WIN_PD_OVERRIDE_LOCAL_APPDATA=str(out / "DATA"),
        HOME=str(home),
        PYTHONIOENCODING="utf-8",
        SKETCHDESK_OFFLINE="",
    )
    assert json.loads(finished(process)[0].splitlines()[-1]) == [[0] * len(commands), [], []]
    assert [folder.stat().st_mtime_ns for folder in (home, temporary)] == [0, 0]
    assert set(os.listdir(out)) == {
        "a.csv", "a.xlsx", "a.json", "a.zip", "backup", "restored", "DATA",
    }  # fmt: skip
    if log.exists():
        calls = log.read_text().splitlines()
        assert [call for call in calls if "AF_INET" in call] == []
        writes = [call for call in calls if re.search(r"O_WRONLY|O_RDWR| mkdir| rename", call)]
        paths = {Path(path) for call in writes for path in re.findall(r'"(.*?)"', call)}
        assert {path for path in paths if not path.is_relative_to(out)} <= {Path(os.devnull)}
        assert len(paths) > 24
