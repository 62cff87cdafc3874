"""Find the packages that SketchDesk runs on, and gather their licences for the bundle."""

import platform
import re
import shutil
import sys
import sysconfig
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

from sketchdesk.core.resources import resource

_NOTICE = re.compile(r"licen[cs]e|copying|notice|/sboms/", re.IGNORECASE)
_GNU_TEXTS = {
    "LGPL 3": r"GNU LESSER GENERAL PUBLIC LICENSE\s+Version 3",
    "GPL 3": r"GNU GENERAL PUBLIC LICENSE\s+Version 3",
}
_INTRODUCTION = """\
This bundle holds the software listed below. Each folder here has that package's own notices,
which also cover the libraries inside it. Each package's source is named on its PyPI page.

Qt, PySide6, Shiboken, libheif, libde265 and FFmpeg are used unchanged under the LGPL. They are
separate shared libraries in _internal, and you may replace them with your own builds.
pillow-heif also brings the x265 encoder, under the GPL 2 or later. SketchDesk does not call it.

Python comes with its libraries: OpenSSL (Apache-2.0), SQLite (public domain), libffi and Expat
(MIT), bzip2 (bzip2-1.0.6), liblzma (public domain or 0BSD) and libuuid (BSD-3-Clause).
"""


def runtime_packages(name: str = "sketchdesk") -> dict[str, Distribution]:
    """This one and all that it requires on this system, without extras."""
    package = distribution(name)
    found = {package.name: package}
    for need in map(Requirement, package.requires or ()):
        if not need.marker or need.marker.evaluate({"extra": ""}):
            found |= runtime_packages(need.name)
    return found


def write_licences(folder: Path) -> None:
    lines = [_INTRODUCTION, f"Python {platform.python_version()}: PSF-2.0"]
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    _copy(next(text for place in places for text in place.glob("LICENSE.txt")), folder / "Python")
    lines.append("Noto Sans, the font of the reports: OFL-1.1")
    _copy(resource("fonts/OFL.txt"), folder / "Noto Sans")
    for name, package in sorted(runtime_packages().items(), key=lambda item: item[0].lower()):
        if name == "sketchdesk":
            continue
        lines.append(f"{name} {package.version}: {_terms(package)}")
        for file in package.files or ():
            if _NOTICE.search(file.as_posix()) and file.suffix not in (".py", ".pyc"):
                _copy(Path(file.locate()), folder.joinpath(name, *file.parts[1:-1]))
    # Qt's wheels carry no copy of their terms, so point to one that another package brings.
    lines += ["", *(f"The text of the {name} is in {_holder(folder, name)}" for name in _GNU_TEXTS)]
    (folder / "README.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _copy(file: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(file, folder)


def _terms(package: Distribution) -> str:
    facts = package.metadata
    classes = [one for one in facts.get_all("Classifier", []) if one.startswith("License ::")]
    named = " and ".join(one.rpartition(" :: ")[2] for one in classes)
    return facts.get("License-Expression") or named or facts["License"].splitlines()[0]


def _holder(folder: Path, licence: str) -> str:
    for file in sorted(folder.rglob("*.txt")):
        if re.search(_GNU_TEXTS[licence].encode(), file.read_bytes()):
            return file.relative_to(folder).as_posix()
    raise SystemExit(f"no package brings the text of the {licence}, which Qt's terms require")
