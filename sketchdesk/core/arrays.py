"""Names for the array shapes that pass between layers."""

import weakref
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias

from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[Any]
"""An 8-bit image: (H, W) grey or (H, W, 3) RGB."""

Points: TypeAlias = NDArray[Any]
"""(K, 2) positions as x, y, with the centre of the first pixel at 0, 0."""

Vector: TypeAlias = NDArray[Any]
Matrix: TypeAlias = NDArray[Any]


def once_per_picture(derive: Callable[[Pixels], Pixels]) -> Callable[[Pixels], Pixels]:
    """Keep the picture made from a read-only one, as long as that lives. It is read-only too."""
    made: dict[int, Pixels] = {}

    @wraps(derive)
    def derived(picture: Pixels) -> Pixels:
        if picture.flags.writeable:
            return derive(picture)
        if (result := made.get(id(picture))) is None:
            result = made[id(picture)] = derive(picture)
            result.flags.writeable = False
            weakref.finalize(picture, made.pop, id(picture), None)
        return result

    return derived
