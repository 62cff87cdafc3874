"""The weights that ship with SketchDesk, checked against the list beside them."""

import hashlib
from functools import cache

from sketchdesk.core.errors import ModelError
from sketchdesk.core.resources import resource


@cache
def checksums() -> dict[str, str]:
    lines = resource("models/SHA256SUMS").read_text(encoding="ascii").splitlines()
    return {name: digest for digest, name in map(str.split, lines)}


def shipped(name: str) -> bytes:
    path = resource(f"models/{name}")
    data = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(data).hexdigest() != checksums()[name]:
        raise ModelError(f"the model file {path} is missing or damaged: reinstall SketchDesk")
    return data


def fingerprint(*names: str) -> str:
    return hashlib.sha256("".join(checksums()[name] for name in names).encode()).hexdigest()[:12]
