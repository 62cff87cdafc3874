"""Install SketchDesk each way into a clean environment, and use it from outside the checkout.

Run it with the Python in .venv, which paints the faces. `git` installs the last commit.
On Linux, `bundle` also needs Xvfb and xdotool.
"""

import argparse
import json
import os
import subprocess
import sys
import time
import venv
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from sketchdesk import __version__, portraits
from sketchdesk.reports.registry import SUFFIXES

ROOT = Path(__file__).resolve().parents[1]
PINNED = ("--quiet", "--constraint", "constraints.txt")
PEOPLE, SKETCHED = range(1, 13), 7


def run(*command: object, folder: Path = ROOT / "packaging") -> str:
    words = [str(word) for word in command]
    return subprocess.run(
        words, cwd=folder, env=_clean_variables(), stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def _clean_variables() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def new_environment(folder: Path) -> Path:
    """Returns its folder of programs."""
    venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    return folder / ("Scripts" if os.name == "nt" else "bin")


def _install(folder: Path, *what: object) -> tuple[Path, Path]:
    programs = new_environment(folder / "environment")
    run(programs / "pip", "install", *PINNED, *what)
    return programs / "sketchdesk", programs.parent


def from_wheel(folder: Path) -> tuple[Path, Path]:
    """Like the other ways, returns the program and the folder that holds all of it."""
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT)
    return _install(folder, *folder.glob("*.whl"))


def from_git(folder: Path) -> tuple[Path, Path]:
    return _install(folder, f"git+{ROOT.as_uri()}")


def from_wheelhouse(folder: Path) -> tuple[Path, Path]:
    wheels = folder / "wheelhouse"
    run(sys.executable, "-m", "pip", "wheel", *PINNED, "--wheel-dir", wheels, ROOT)
    print(f"wheelhouse: {megabytes(wheels)} MB")
    return _install(folder, "--isolated", "--no-index", "--find-links", wheels, "sketchdesk")


def as_bundle(folder: Path) -> tuple[Path, Path]:
    with TemporaryDirectory() as tools:  # gone before the bundle runs
        program, _ = _install(Path(tools), f"{ROOT}[bundle]")
        places = "--workpath", Path(tools, "work"), "--distpath", ROOT / "dist", "--noconfirm"
        spec = ROOT / "packaging/sketchdesk.spec"
        run(program.with_name("pyinstaller"), "--log-level=WARN", *places, spec, folder=folder)
    bundle = ROOT / f"dist/sketchdesk-{__version__}"
    return bundle / "sketchdesk", bundle


WAYS = {"wheel": from_wheel, "git": from_git, "airgap": from_wheelhouse, "bundle": as_bundle}


def megabytes(folder: Path) -> int:
    return round(sum(path.lstat().st_size for path in folder.rglob("*")) / 1e6)


def check_use(program: Sequence[object], folder: Path) -> None:
    """Enrol, search, export, plot and self-test: between them, they load every lazy import."""

    def ask(*words: str) -> dict:
        return json.loads(run(*program, *words, "--json", "-w", "workspace", folder=folder))

    for name in ("photos", "sketches"):
        (folder / name).mkdir()
    for person in PEOPLE:
        Image.fromarray(portraits.photo(person).pixels).save(folder / f"photos/{person}.jpg")
    sketch = f"sketches/{SKETCHED}.png"
    Image.fromarray(portraits.sketch(SKETCHED).pixels).save(folder / sketch)

    assert ask("enroll", "photos")["enrolled"] == len(PEOPLE)
    for suffix in SUFFIXES:
        found = ask("search", sketch, "--export", f"report{suffix}")
        assert found["candidates"][0]["person"] == str(SKETCHED), found
    assert (folder / "report.pdf").read_bytes().startswith(b"%PDF")
    ask("evaluate", "identification", "--gallery=photos", "--probes=sketches", "--plots=plots")
    assert any(folder.glob("plots/*.png"))
    assert ask("doctor")["ok"]


def check_window(program: Path, folder: Path) -> None:
    with ExitStack() as stack:

        def start(*command: object, **options) -> subprocess.Popen:
            process = stack.enter_context(subprocess.Popen(map(str, command), **options))
            stack.callback(process.terminate)
            return process

        screen = start("Xvfb", "-displayfd", 1, stdout=subprocess.PIPE, text=True)
        variables = _clean_variables() | {
            "DISPLAY": f":{screen.stdout.readline().strip()}",
            "QT_QPA_PLATFORM": "xcb",
            "XDG_CONFIG_HOME": str(folder / "settings"),
        }
        began = time.monotonic()
        window = start(program, "-w", "workspace", cwd=folder, env=variables)
        # A message box is titled "SketchDesk" alone; the window adds the workspace's name.
        wait = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "workspace"]
        subprocess.run(wait, env=variables, stdout=subprocess.DEVNULL, timeout=60, check=True)
        assert window.poll() is None
        print(f"window: shown within {time.monotonic() - began:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("way", nargs="?", choices=WAYS, help="default: all of them")
    chosen = parser.parse_args().way
    for way in [chosen] if chosen else WAYS:
        with TemporaryDirectory() as name:
            began, folder = time.monotonic(), Path(name)
            program, installed = WAYS[way](folder)
            seconds = time.monotonic() - began
            check_use([program], folder)
            if way == "bundle" and sys.platform == "linux":
                check_window(program, folder)
            print(f"{way}: works; {megabytes(installed)} MB, made in {seconds:.0f} s")


if __name__ == "__main__":
    main()
