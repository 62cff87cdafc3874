"""The wheel as a user gets it, the self-test, and what a bare machine is told."""

import json
import runpy
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import start
from sketchdesk.cli.main import run
from sketchdesk.gui import system_check
from sketchdesk.gui.launch import launch

ROOT = Path(__file__).parents[1]
ABSENT = system_check.Library("libabsent.so.9", "libabsent9", "absent-libs")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems lack no library")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def program_in(site):
    """The wheel's own entry point, with the checkout off the path."""
    code = f"""
import sys
from importlib.metadata import Distribution
sys.path[:] = [{str(site)!r}, *(one for one in sys.path if one != {str(ROOT)!r})]
[script] = next(Distribution.discover(name="sketchdesk", path=sys.path[:1])).entry_points
sys.exit(script.load()())
"""
    return [sys.executable, "-I", "-c", code]


def files_in(folder):
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path.as_posix() for path in files if path.suffix != ".pyc" and path.name[0] != "."}


def test_the_wheel_holds_the_package_and_its_resources_and_nothing_else(installed):
    resources = {f"resources/{name}" for name in files_in(ROOT / "resources")}
    held = files_in(installed / "sketchdesk")
    assert held == files_in(ROOT / "sketchdesk") | resources
    assert {"py.typed", "store/schema/gallery.sql", "resources/models/matcher.onnx"} <= held
    assert [path.name for path in installed.iterdir() if path.suffix != ".dist-info"] == [
        "sketchdesk"
    ]


def test_the_wheel_finds_the_right_person_outside_the_checkout(installed, tmp_path):
    check_use = runpy.run_path(str(ROOT / "packaging/check_install.py"))["check_use"]
    check_use(program_in(installed), tmp_path)
    [exported] = json.loads((tmp_path / "report.json").read_bytes())["runs"]
    assert exported["candidates"][0]["person"] == "7"


def test_doctor_passes_and_lists_versions_and_models(workspace, capsys):
    assert run(["doctor", "--json", "-w", str(workspace.folder)], launch) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["checks"] == dict.fromkeys(
        ("model files", "finding faces", "ranking", "workspace")
    )
    assert report["versions"]["numpy"] == sys.modules["numpy"].__version__
    assert report["models"]["built-in model"]


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("matcher.onnx", lambda path: path.write_bytes(path.read_bytes()[:-1] + b"?")),
        ("matcher.npz", lambda path: path.write_bytes(path.read_bytes()[:1000])),
        ("aligner.onnx", Path.unlink),
    ],
)
def test_doctor_fails_and_names_a_damaged_model(installed, tmp_path, name, damage):
    site = shutil.copytree(installed, tmp_path / "site")
    damage(model := site / "sketchdesk/resources/models" / name)
    command = [*program_in(site), "doctor", "--json", "-w", tmp_path / "none"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    report = json.loads(done.stdout)
    assert (done.returncode, report["ok"]) == (1, False)
    assert f"{model.resolve()} is missing or damaged: reinstall" in report["checks"]["model files"]


@linux_only
@pytest.mark.parametrize(("needs", "platform"), [("ALWAYS", "offscreen"), ("FOR_X11", "xcb")])
def test_a_missing_library_is_named_with_its_package(monkeypatch, capsys, needs, platform):
    monkeypatch.setattr(system_check, needs, (ABSENT,))
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    monkeypatch.setenv("DISPLAY", ":unused")
    assert run([], launch) == 1
    assert capsys.readouterr().err == (
        "sketchdesk: the window needs libabsent.so.9. On Debian or Ubuntu: sudo apt install "
        "libabsent9. On Fedora or Red Hat: sudo dnf install absent-libs\n"
    )


@linux_only
def test_with_no_display_the_window_points_to_the_commands(monkeypatch, capsys):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert run([], launch) == 1
    assert "no display" in capsys.readouterr().err


@linux_only
def test_start_gives_the_command_where_it_cannot_install_a_library(monkeypatch, tmp_path):
    monkeypatch.setattr(system_check, "ALWAYS", (ABSENT,))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match="sudo dnf install absent-libs"):
        start.provide_qt_libraries(x11=False)


def test_the_pins_satisfy_every_requirement():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = (project["optional-dependencies"][name] for name in ("cluster", "test", "lint"))
    lines = (ROOT / start.PINS).read_text(encoding="utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    for need in map(Requirement, sum(extras, project["dependencies"])):
        name = canonicalize_name(need.name)
        versions = [one.version for pin in pins if pin.name == name for one in pin.specifier]
        assert name == "sketchdesk" or versions, f"{name} has no pin"
        assert list(need.specifier.filter(versions)) == versions
