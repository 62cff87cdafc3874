"""Random damage of the kinds that cameras, scanners and paper do."""

import cv2
import numpy as np

LEVELS = np.linspace(0, 1, 256)
NOISE = np.random.default_rng(0).standard_normal((512, 512), np.float32)


def relight(image, rng):
    """Random exposure, uneven light, blur and grain."""
    height, width = image.shape
    low, high = rng.uniform(0, 60) * rng.random(), 255 - rng.uniform(0, 150) * rng.random()
    curve = low + (high - low) * LEVELS ** np.exp(rng.normal(0, 0.3))
    lit = cv2.LUT(image, curve.astype(np.float32))
    if rng.random() < 0.4:
        lit *= cv2.resize(rng.uniform(0.6, 1.2, (3, 3)).astype(np.float32), (width, height))
    if rng.random() < 0.25:
        lit = cv2.GaussianBlur(lit, (5, 5), rng.uniform(0.4, 1.2))
    if rng.random() < 0.3:
        y, x = rng.integers(0, 256, 2)
        lit += NOISE[y : y + height, x : x + width] * np.float32(rng.uniform(1, 7))
    return np.clip(lit, 0, 255).astype(np.uint8)


def jitter(centre, rng, *, degrees, zoom, shift, stretch=0.0):
    """A random 2x3 map about `centre`; the keywords are standard deviations."""
    matrix = cv2.getRotationMatrix2D(centre, rng.normal(0, degrees), np.exp(rng.normal(0, zoom)))
    matrix[:, :2] += rng.normal(0, stretch, (2, 2))
    matrix[:, 2] = centre - matrix[:, :2] @ centre + rng.normal(0, shift, 2)
    return matrix


def compose(second, first):
    return second @ np.vstack([first, (0, 0, 1)])


def scribble(page, rng):
    """Add labels, rules, boxes, rings and scanner edges, in place."""
    size = page.shape[0]
    for _ in range(rng.integers(0, 7)):
        shade, thickness = int(rng.integers(0, 200)), int(rng.integers(1, 4))
        here, there = (tuple(map(int, rng.integers(0, size, 2))) for _ in range(2))
        match rng.integers(5):
            case 0 | 1:
                text = "".join(map(chr, rng.integers(48, 123, 14)))
                cv2.putText(page, text, (here[0] // 2, here[1]), 0, rng.uniform(0.2, 0.8), shade)
            case 2:
                cv2.line(page, here, there, shade, thickness, cv2.LINE_AA)
            case 3:
                cv2.rectangle(page, here, there, shade, thickness if rng.random() < 0.8 else -1)
            case 4:
                cv2.circle(page, here, there[0] // 4, shade, thickness, cv2.LINE_AA)
    return page


def blotches(size, rng):
    """Smooth noise, in which a detector sees faces as people do in clouds."""
    coarse = rng.standard_normal((rng.integers(6, 40),) * 2, np.float32)
    field = cv2.resize(coarse, (size, size), interpolation=cv2.INTER_CUBIC)
    return np.clip(rng.uniform(60, 230) + field * rng.uniform(5, 70), 0, 255).astype(np.uint8)
