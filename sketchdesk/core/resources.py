"""Find the files that ship with the package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries resources/ inside the package; a checkout keeps it alongside.
_ROOT = (
    _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
)


def resource(name: str) -> Path:
    return _ROOT / name
