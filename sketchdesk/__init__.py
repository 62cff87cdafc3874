"""Search a photo gallery with a face sketch. Results are leads, not identifications."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from sketchdesk.services.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that `sketchdesk --help` need not import NumPy."""
    if name[0].isupper() or name in ("open_tile", "__all__"):
        return getattr(import_module("sketchdesk.services.api"), name)
    raise AttributeError(name)
