"""Qt aborts the process when a system library is missing, so look first, and name the package.

start.py uses this before anything is installed, so it needs only the standard library.
"""

import ctypes
import os
import sys
from collections.abc import Sequence
from typing import NamedTuple

from sketchdesk.core.errors import SketchDeskError


class Library(NamedTuple):
    file: str
    debian: str
    fedora: str


# What Qt links to, less the C runtime and what these bring along. Fontconfig brings a font.
ALWAYS = (
    Library("libEGL.so.1", "libegl1", "libglvnd-egl"),
    Library("libGL.so.1", "libgl1", "libglvnd-glx"),
    Library("libX11.so.6", "libx11-6", "libX11"),
    Library("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    Library("libdbus-1.so.3", "libdbus-1-3", "dbus-libs"),
    Library("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    Library("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon"),
    Library("libzstd.so.1", "libzstd1", "libzstd"),
)
FOR_X11 = (
    Library("libX11-xcb.so.1", "libx11-xcb1", "libX11-xcb"),
    Library("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
    Library("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
    Library("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
    Library("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
    Library("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
    Library("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
    Library("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
    Library("libxcb-sync.so.1", "libxcb-sync1", "libxcb"),
    Library("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb"),
    Library("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
)


def _loads(library: Library) -> bool:
    try:
        ctypes.CDLL(library.file)
    except OSError:
        return False
    return True


def uses_x11() -> bool:
    platform, wayland = os.environ.get("QT_QPA_PLATFORM", ""), os.environ.get("WAYLAND_DISPLAY")
    return sys.platform == "linux" and (platform.startswith("xcb") or not (platform or wayland))


def missing_libraries(*, x11: bool) -> list[Library]:
    needed = (*ALWAYS, *(FOR_X11 if x11 else ())) if sys.platform == "linux" else ()
    return [library for library in needed if not _loads(library)]


def advice(missing: Sequence[Library]) -> str:
    files, debian, fedora = (" ".join(dict.fromkeys(names)) for names in zip(*missing, strict=True))
    return (
        f"the window needs {files}. On Debian or Ubuntu: sudo apt install {debian}. "
        f"On Fedora or Red Hat: sudo dnf install {fedora}"
    )


def check_system() -> None:
    if uses_x11() and not os.environ.get("DISPLAY"):
        raise SketchDeskError(
            "there is no display to open the window on. `sketchdesk --help` lists the commands"
        )
    if missing := missing_libraries(x11=uses_x11()):
        raise SketchDeskError(advice(missing))
