"""The small JSON file that says how to feed a face-recognition network."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from sketchdesk.core.errors import ModelError
from sketchdesk.core.serialisation import from_plain
from sketchdesk.imaging.alignment import face_size

_MOST_BYTES = 100_000


@dataclass(frozen=True)
class Manifest:
    name: str
    file: str
    width: int
    height: int
    anchors: tuple[tuple[float, float], ...]
    """Where the left eye, the right eye and the mouth centre go in the input."""
    colours: str = "rgb"
    layout: str = "nchw"
    mean: tuple[float, ...] = (0.0, 0.0, 0.0)
    scale: float = 1.0
    """The network gets (pixel - mean) * scale."""
    sha256: str | None = None
    hub: str | None = None
    licence: str | None = None


def _numbers(value: Any, *shapes: tuple[int, ...]) -> bool:
    cells = np.array(value, object)
    return cells.shape in shapes and all(
        type(one) in (int, float) and abs(one) < 1e6 for one in cells.flat
    )


def _text(value: Any, pattern: str) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(pattern, value))


_SIDE = ("a whole number from 16 to 512", lambda value: type(value) is int and 16 <= value <= 512)
_RULES: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "name": (
        "letters, digits, dots, spaces and dashes",
        lambda value: _text(value, r"\w[\w. -]{0,63}"),
    ),
    "file": ("a file's name", lambda value: _text(value, r"[^\x00-\x1f\ud800-\udfff]{1,200}")),
    "width": _SIDE,
    "height": _SIDE,
    "anchors": (
        "three distinct [x, y] points",
        lambda value: _numbers(value, (3, 2)) and face_size(np.array(value)) > 4,
    ),
    "colours": ('"rgb", "bgr" or "grey"', lambda value: value in ("rgb", "bgr", "grey")),
    "layout": ('"nchw" or "nhwc"', lambda value: value in ("nchw", "nhwc")),
    "mean": ("a list of one or three numbers", lambda value: _numbers(value, (1,), (3,))),
    "scale": ("a number", lambda value: _numbers(value, ())),
    "sha256": ("64 hexadecimal digits", lambda value: _text(value, r"[0-9a-fA-F]{64}")),
    "hub": ('"owner/repository"', lambda value: _text(value, r"[\w.-]+/[\w.-]+")),
    "licence": ("text", lambda value: isinstance(value, str)),
}


def read_manifest(path: Path) -> Manifest:
    if path.stat().st_size > _MOST_BYTES:
        raise ModelError(f"{path} is too large to be a manifest")
    try:
        values = {
            key: value for key, value in json.loads(path.read_bytes()).items() if value is not None
        }
    except (ValueError, AttributeError, RecursionError) as error:
        raise ModelError(f"{path} is not a JSON object: {error}") from error
    for key, value in values.items():
        if key not in _RULES:
            raise ModelError(f"{path}: {key!r} is not one of {', '.join(_RULES)}")
        wanted, holds = _RULES[key]
        if not holds(value):
            raise ModelError(f"{path}: {key!r} must be {wanted}")
    if missing := [field.name for field in fields(Manifest)[:5] if field.name not in values]:
        raise ModelError(f"{path} lacks {', '.join(missing)}")
    if values.get("hub") and not values.get("sha256"):
        raise ModelError(f"{path}: a model from a hub needs its 'sha256'")
    manifest: Manifest = from_plain(Manifest, values)
    return manifest
