"""Bend a picture smoothly, so that some of its points move to other places."""

from collections.abc import Callable

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points

_STIFFNESS = 1e-3
"""Closed lips put two points in one place, and an exact fit would tear the picture there."""
_GRID = 64
"""The spline is computed at this many steps along the longer side, and interpolated between."""


def thin_plate(
    source: Points, target: Matrix, *, stiffness: float = _STIFFNESS
) -> Callable[[Points], Matrix]:
    """The smoothest map that takes `source` to `target` (Bookstein, 1989)."""
    centre, spread = source.mean(axis=0), source.std(axis=0).mean()
    knots = (source - centre) / spread

    def basis(points: Points) -> Matrix:
        squares = (points**2).sum(1)[:, None] + (knots**2).sum(1) - 2 * points @ knots.T
        squares = np.maximum(squares, 1e-12)
        return np.column_stack([squares * np.log(squares), np.ones(len(points)), points])

    count, rows = len(knots), basis(knots)
    system = np.vstack([rows, np.hstack([rows[:, count:].T, np.zeros((3, 3))])])
    system[:count, :count] += stiffness * np.eye(count)
    weights = np.linalg.solve(system, np.vstack([target, np.zeros((3, target.shape[1]))]))
    return lambda points: basis((points - centre) / spread) @ weights


def warp_by_points(
    image: Pixels, source: Points, target: Points, size: tuple[int, int] | None = None
) -> Pixels:
    """The image with what lay at `source` moved to `target`. `size` is (width, height)."""
    width, height = size or (image.shape[1], image.shape[0])
    step = -(-max(width, height) // _GRID)
    # One step beyond each side, where `resize` stops interpolating.
    axes = [(np.arange(-1, side // step + 2) + 0.5) * step - 0.5 for side in (width, height)]
    grid = np.dstack(np.meshgrid(*axes))
    coarse = thin_plate(target, source)(grid.reshape(-1, 2)).reshape(grid.shape)
    fine = cv2.resize(coarse.astype(np.float32), None, fx=step, fy=step)
    across, down = cv2.split(fine[step : step + height, step : step + width])
    return cv2.remap(image, across, down, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
