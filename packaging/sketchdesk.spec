"""One folder with one program, which is both the window and the command line."""

import re
import runpy
import shutil
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

import sketchdesk
from sketchdesk.core.resources import resource
from sketchdesk.services.doctor import LIBRARIES

HERE = Path(CONF["specpath"])
ICON = resource("icons/sketchdesk.svg")
# Linux provides every other library itself; sketchdesk.gui.system_check names any that is missing.
PYTHON_NEEDS = ("bz2", "crypto", "expat", "ffi", "lzma", "sqlite3", "ssl", "uuid")
UNUSED_MODULES = ("curses", "readline", "tkinter", "PySide6.QtNetwork", "PySide6.QtUiTools")
UNUSED_QT = re.compile(
    r"PySide6.*(translations|egl(fs|device)|gtk3|linuxfb|vnc|vkkhr|generic|pdf|virtualkeyboard"
    r"|Qt6(Qml|Quick|Network))",
    re.IGNORECASE,
)
licences = runpy.run_path(str(HERE / "licences.py"))


def strangers() -> list[str]:
    """Whatever else is installed here, which optional imports would otherwise drag in."""
    needed = set(licences["runtime_packages"]())
    return [name for name, owners in packages_distributions().items() if needed.isdisjoint(owners)]


def program_icon() -> str | None:
    """PyInstaller turns a PNG into what Windows wants. Linux takes the desktop entry's icon."""
    if sys.platform != "win32":
        return None
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader, path = QImageReader(str(ICON)), str(Path(CONF["workpath"], "icon.png"))
    reader.setScaledSize(QSize(256, 256))
    reader.read().save(path)
    return path


found = Analysis(
    [str(Path(sketchdesk.__file__).with_name("__main__.py"))],
    hiddenimports=[*collect_submodules("sketchdesk"), "PySide6.QtSvg"],
    datas=[
        (str(resource("")), "sketchdesk/resources"),
        *collect_data_files("sketchdesk", includes=["**/*.sql"]),
        *(file for library in LIBRARIES for file in copy_metadata(library)),
    ],
    excludes=[*strangers(), *UNUSED_MODULES],
)
if sys.platform == "linux":
    found.exclude_system_libraries([f"lib{name}.so*" for name in PYTHON_NEEDS])
program = EXE(
    PYZ(found.pure),
    found.scripts,
    name="sketchdesk",
    icon=program_icon(),
    hide_console="hide-early" if sys.platform == "win32" else None,
    exclude_binaries=True,
    upx=False,
)
# An entry is (place, source, kind); the source of a link is the place that it points to.
files = [
    (place, source, kind)
    for place, source, kind in (*found.binaries, *found.datas)
    if not UNUSED_QT.match(source if kind == "SYMLINK" else place)
]
bundle = Path(COLLECT(program, files, name=f"sketchdesk-{sketchdesk.__version__}", upx=False).name)
licences["write_licences"](bundle / "licences")
shutil.copy(ICON, bundle)
if sys.platform == "linux":
    shutil.copy(HERE / "sketchdesk.desktop", bundle)
