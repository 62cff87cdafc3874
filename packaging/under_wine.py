"""Run the command line and the tests on Windows' Python, under Wine.

Run it with the Python in .venv. It needs Debian's `wine` and `wine64`, `micromamba` and `uv`.
Further words go to pytest. Wine is not Windows: docs/install.md says what this does not show.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from check_install import ROOT, check_use

PLACE = ROOT / "build/wine"
PYTHON = PLACE / "python/python.exe"


def install() -> None:
    """conda-forge has a Python for Windows that needs no installer."""
    if not PYTHON.exists():
        create = "micromamba", "create", "--yes", "--quiet", "--platform=win-64", "--prefix"
        source = "--override-channels", "--channel=conda-forge", "python=3.11"
        subprocess.run([*create, PYTHON.parent, *source], check=True)
    target = "--python-platform=windows", "--target", PYTHON.parent / "Lib/site-packages"
    wanted = (
        "--constraint=packaging/constraints.txt",
        "--requirement=pyproject.toml",
        "--extra=test",
    )
    command = [sys.executable, "-m", "uv", "pip", "install", "--quiet", *target, *wanted]
    subprocess.run(command, cwd=ROOT, check=True)


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def main() -> int:
    install()
    relay = subprocess.Popen(["cat"], stdin=subprocess.PIPE)  # Wine 8 cannot write to a log file
    for stream in (sys.stdout, sys.stderr):
        os.dup2(relay.stdin.fileno(), stream.fileno())
    os.environ.update(
        WINEPREFIX=str(PLACE / "prefix"),
        WINEDEBUG="-all",
        WINEPATH=windows_path(PYTHON.parent / "Library/bin"),
    )
    (PYTHON.parent / "Lib/site-packages/sketchdesk.pth").write_text(windows_path(ROOT))
    subprocess.run(["wine", "winecfg", "/v", "win10"], check=True)
    if not sys.argv[1:]:
        with TemporaryDirectory() as folder:
            check_use(["wine", PYTHON, "-m", "sketchdesk"], Path(folder))
    tests = ["wine", PYTHON, "-m", "pytest", "--continue-on-collection-errors", *sys.argv[1:]]
    return subprocess.call(tests, cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())
