"""Install SketchDesk into .venv beside this file, and run it. Needs only Python 3.11 or newer.

python3 start.py demo       search a gallery of generated faces
python3 start.py test ...   run the tests; further words go to pytest
python3 start.py ...        any other words go to `sketchdesk`; none opens the window
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"start.py: SketchDesk needs Python 3.11 or newer, not {sys.version.split()[0]}")

from sketchdesk.gui.system_check import advice, missing_libraries, uses_x11

ROOT = Path(__file__).resolve().parent
PINS = Path("packaging/constraints.txt")
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(*command: object) -> bool:
    """Shown as it runs, and kept off standard output, which belongs to the results."""
    words = [str(word) for word in command]
    print("start.py:", *words, file=sys.stderr, flush=True)
    return subprocess.call(words, cwd=ROOT, stdout=sys.stderr) == 0


def apt_install(*packages: str) -> bool:
    if not shutil.which("apt-get"):
        return False
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo and not shutil.which("sudo"):
        return False
    print("start.py: installing the system packages", *packages, file=sys.stderr)
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]
    set_up(*apt, "update")  # one dead source need not stop the install
    return set_up(*apt, "install", "-y", "--no-install-recommends", *packages)


def provide_qt_libraries(*, x11: bool) -> None:
    missing = missing_libraries(x11=x11)
    if missing and not apt_install(*(library.debian for library in missing)):
        sys.exit(f"start.py: {advice(missing)}")


def create_environment() -> None:
    package = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
    if not find_spec("ensurepip") and not apt_install(package):  # Debian ships it apart
        sys.exit(f"start.py: this Python cannot install packages: sudo apt install {package}")
    venv.create(ENVIRONMENT, symlinks=os.name != "nt")
    if not set_up(PYTHON, "-m", "ensurepip", "--default-pip"):
        sys.exit(f"start.py: delete {ENVIRONMENT} and try again")


def install(*, for_tests: bool) -> None:
    """Does nothing until the project's place, its requirements or their pins change."""
    recipe = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes() + (ROOT / PINS).read_bytes()
    digest = hashlib.sha256(recipe).hexdigest()
    stamps = [ENVIRONMENT / name for name in ("installed", "installed-for-tests")[: 1 + for_tests]]
    if PYTHON.exists() and stamps[-1].exists() and stamps[-1].read_text() == digest:
        return
    if not (PYTHON.exists() and stamps[0].exists()):
        create_environment()
    pip = [PYTHON, "-m", "pip", "install", "--only-binary=:all:", "--constraint", PINS]
    if not set_up(*pip, "--editable", ".[test]" if for_tests else "."):
        sys.exit("start.py: the installation failed. For older systems, see docs/install.md")
    for stamp in stamps:
        stamp.write_text(digest)


def main(words: list[str]) -> int:
    testing = words[:1] == ["test"]
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if testing or (has_display and words in ([], ["demo"])):
        provide_qt_libraries(x11=uses_x11() and not testing)
    install(for_tests=testing)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the program to handle
    if testing:
        return subprocess.call([PYTHON, "-m", "pytest", "--numprocesses=2", *words[1:]], cwd=ROOT)
    return subprocess.call([PYTHON, "-P", "-m", "sketchdesk", *words])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
