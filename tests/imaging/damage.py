"""Awkward versions of a face picture. The parser did not learn from these shapes."""

import cv2
import numpy as np

from sketchdesk.imaging.alignment import filled, similarity_between, transform

# In eye gaps from the point between the eyes.
WORN = {
    "hat": [(-1.6, -0.45), (-1.1, -0.7), (-0.9, -1.7), (0.9, -1.7), (1.1, -0.7), (1.6, -0.45)],
    "sunglasses": [
        (-1, -0.25), (1, -0.25), (0.85, 0.3), (0.2, 0.3), (0, 0), (-0.2, 0.3), (-0.85, 0.3),
    ],
    "mask": [(-1, 0.5), (0, 0.35), (1, 0.5), (0.7, 1.55), (0, 1.85), (-0.7, 1.55)],
}  # fmt: skip


def placed(shape, points):
    return transform(
        similarity_between(np.array([(-0.5, 0), (0.5, 0)]), points[:2]), np.array(shape)
    )


def wearing(pixels, points, thing, shade=25):
    """The picture, and the mask of the thing."""
    mask, dressed = filled(placed(WORN[thing], points), pixels.shape), pixels.copy()
    dressed[mask > 0] = shade
    return dressed, mask


def disguised(pixels, points):
    return wearing(wearing(pixels, points, "hat", 45)[0], points, "sunglasses")[0]


def tight(pixels, points):
    """From the forehead to the chin, and from cheek to cheek."""
    corners = placed([(-1.1, -0.95), (1.1, 1.8)], points).clip(0).astype(int)
    return pixels[slice(*corners[:, 1]), slice(*corners[:, 0])]


def ruled(pixels, *, degrees=0.0, squared=False, darkness=0.35):
    height, width = pixels.shape[:2]
    down, across = np.indices((height, width))
    sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    axes = [down * cosine - across * sine, across * cosine + down * sine][: 1 + squared]
    pitch = height / 28
    ink = np.max([np.clip(1.2 - np.abs(axis % pitch - pitch / 2), 0, 1) for axis in axes], axis=0)
    paper = (1 - darkness * ink).reshape(height, width, *[1] * (pixels.ndim - 2))
    return (pixels * paper).astype(np.uint8)


def negative(pixels):
    return 255 - pixels


def halved(pixels, stretch=(2, 1)):
    return cv2.resize(pixels, None, None, 1 / stretch[0], 1 / stretch[1], cv2.INTER_AREA)


def backlit(pixels):
    grain = np.random.default_rng(1).normal(0, 2, pixels.shape)
    return np.clip(255 * (pixels / 255) ** 2.6 + grain, 0, 255).astype(np.uint8)


def photographed(page):
    """A page on a dark desk, at a slant and unevenly lit; and its corners."""
    height, width = page.shape[:2]
    square = np.float32([(0, 0), (width - 1, 0), (width - 1, height - 1), (0, height - 1)])
    corners = np.float32([(190, 70), (540, 100), (640, 640), (90, 600)])
    view = cv2.getPerspectiveTransform(square, corners)
    desk = cv2.warpPerspective(page, view, (720, 720), borderValue=45)
    return (desk * np.linspace(0.6, 0.9, 720)).astype(np.uint8), corners
