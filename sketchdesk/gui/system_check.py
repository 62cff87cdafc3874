"""Qt aborts the process when a system library is missing, so look first, and name the package."""

import ctypes
import os
import sys

from sketchdesk.core.errors import SketchDeskError

# Library, then its package on Debian or Ubuntu, and on Fedora or Red Hat.
_ALWAYS = (
    ("libEGL.so.1", "libegl1", "libglvnd-egl"),
    ("libGL.so.1", "libgl1", "libglvnd-glx"),
    ("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    ("libdbus-1.so.3", "libdbus-1-3", "dbus-libs"),
    ("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    ("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon"),
)
_FOR_X11 = (
    ("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
    ("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
    ("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
    ("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
    ("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
    ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
)


def _is_missing(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return True
    return False


def check_system() -> None:
    if sys.platform != "linux":
        return
    platform, wayland = os.environ.get("QT_QPA_PLATFORM", ""), os.environ.get("WAYLAND_DISPLAY")
    uses_x11 = platform.startswith("xcb") or not (platform or wayland)
    if uses_x11 and not os.environ.get("DISPLAY"):
        raise SketchDeskError(
            "there is no display to open the window on. `sketchdesk --help` lists the commands"
        )
    missing = [one for one in (*_ALWAYS, *(_FOR_X11 if uses_x11 else ())) if _is_missing(one[0])]
    if missing:
        libraries, debian, fedora = (
            " ".join(dict.fromkeys(names)) for names in zip(*missing, strict=True)
        )
        raise SketchDeskError(
            f"the window needs {libraries}. On Debian or Ubuntu: sudo apt install {debian}. "
            f"On Fedora or Red Hat: sudo dnf install {fedora}"
        )
