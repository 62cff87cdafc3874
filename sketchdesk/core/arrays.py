"""Names for the array shapes that pass between layers."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[Any]
"""An 8-bit image: (H, W) grey or (H, W, 3) RGB."""

Points: TypeAlias = NDArray[Any]
"""(K, 2) positions as x, y, with the centre of the first pixel at 0, 0."""

Vector: TypeAlias = NDArray[Any]
Matrix: TypeAlias = NDArray[Any]
