"""Run the command line and the tests on Windows' Python, under Wine.

Run it with the Python in .venv. It needs `micromamba`, `uv`, and Debian's `wine`, `wine64` and
`binutils-mingw-w64-x86-64`. Further words go to pytest, and leave out the command line's check.
"""

import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from check_install import ROOT, check_use

PLACE = ROOT / "build/wine"
HOME = PLACE / "python"
PYTHON, PACKAGES, LIBRARIES = HOME / "python.exe", HOME / "Lib/site-packages", HOME / "Library/bin"
ICU = 78


def install() -> None:
    """conda-forge has a Python for Windows that needs no installer."""
    if not PYTHON.exists():
        create = "micromamba", "create", "--yes", "--quiet", "--platform=win-64", "--prefix", HOME
        source = "--override-channels", "--channel=conda-forge", "python=3.11", f"icu={ICU}"
        subprocess.run([*create, *source], check=True)
    target = "--python-platform=windows", "--target", PACKAGES
    wanted = "-c", "packaging/constraints.txt", "-r", "pyproject.toml", "--extra=test"
    command = [sys.executable, "-m", "uv", "pip", "install", "--quiet", *target, *wanted]
    subprocess.run(command, cwd=ROOT, check=True)
    (PACKAGES / "sketchdesk.pth").write_text(windows_path(ROOT))


def supply_system_libraries() -> None:
    """Wine 8 lacks two of Windows 10's: Typst and calamine need the first, and Qt the second."""
    forward("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
    used = re.findall(rb"\b(?:ucnv|UCNV)_\w+", (PACKAGES / "PySide6/Qt6Core.dll").read_bytes())
    forward("icuuc", {name: f"icuuc{ICU}.{name}_{ICU}" for name in map(bytes.decode, used)})


def forward(library: str, functions: dict[str, str]) -> None:
    """Make a library that has no code, and passes each call on to another."""
    listing = PLACE / f"{library}.def"
    listing.write_text("\n".join(["EXPORTS", *map("=".join, functions.items()), ""]))
    link = "x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", HOME / f"{library}.dll"
    subprocess.run([*link, listing], check=True)


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def main() -> int:
    install()
    supply_system_libraries()
    relay = subprocess.Popen(["cat"], stdin=subprocess.PIPE)  # Wine 8 cannot write to a log file
    for stream in (sys.stdout, sys.stderr):
        os.dup2(relay.stdin.fileno(), stream.fileno())
    os.environ.update(
        WINEPREFIX=str(PLACE / "prefix"),
        WINEDEBUG="-all",
        WINEPATH=windows_path(LIBRARIES),
        # NumPy needs Microsoft's own C library; and a crash must not wait for a debugger.
        WINEDLLOVERRIDES="ucrtbase=n,b;winedbg.exe=d",
    )
    subprocess.run(["wine", "winecfg", "/v", "win10"], check=True)
    if not sys.argv[1:]:
        with TemporaryDirectory() as folder:
            check_use(["wine", PYTHON, "-m", "sketchdesk"], Path(folder))
        print("The command line works.", flush=True)
    without_dask = "--ignore=tests/services/enrolment/test_cluster.py"  # it hangs under Wine 8
    tests = ["wine", PYTHON, "-m", "pytest", without_dask, *sys.argv[1:]]
    return subprocess.call(tests, cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())
