"""Random pairs of views of one person, for the matcher to learn from."""

import cv2
import numpy as np
import torch

from sketchdesk.imaging.alignment import HEAD
from sketchdesk.imaging.sketching import STYLES, distort, draw_sketch, shaded
from sketchdesk.matching.features.cells import network_input
from training.augment import jitter, relight
from training.witness import Kit, remembered

_KITS, _KIT_FACES = 12, 80


def as_batch(crops):
    return torch.from_numpy(network_input(crops))


class Pairs:
    """`varied` adds a shaded style, an artist's stock features, and errors of small parts.

    `witnessed` is the share of sketches of the same photo that come from memory or from a kit.
    """

    def __init__(self, crops, rng, *, varied, witnessed=0):
        self.crops, self.rng, self.varied, self.witnessed = crops, rng, varied, witnessed
        self.styles = [style for style in STYLES if varied or style is not shaded]
        self.photos = np.flatnonzero(~crops.held_out & ~crops.is_sketch)
        self.photos_of = {}
        for index in self.photos:
            self.photos_of.setdefault(crops.person[index], []).append(index)
        self.repeats = [photos for photos in self.photos_of.values() if len(photos) > 1]
        odds = np.array([len(photos) - 1 for photos in self.repeats]) ** (1 if witnessed else 0.5)
        self.odds = odds / odds.sum()
        sketches = np.flatnonzero(~crops.held_out & crops.is_sketch)
        self.sketches = [index for index in sketches if crops.person[index] in self.photos_of]
        self.labels = np.unique(crops.person, return_inverse=True)[1]
        usable = self.photos[crops.source[self.photos] != "caricatures"]
        self.frontal = crops.pixels[usable[crops.turn[usable] < 0.05]]
        self.kits = [Kit(rng.choice(self.frontal, _KIT_FACES), rng) for _ in range(_KITS)]

    def batch(self, real, other_day, same_photo):
        """First views then second views, each view's person, and whether it shares the picture."""
        draws = [self._real] * real + [self._other_day] * other_day
        pairs = [self._views(*draw()) for draw in draws + [self._same_photo] * same_photo]
        first, second, index, same = zip(*pairs, strict=True)
        return (
            as_batch(first + second),
            torch.tensor(self.labels[list(index * 2)]),
            torch.tensor(same * 2),
        )

    def _real(self):
        crops, sketch = self.crops, self.rng.choice(self.sketches)
        photo = self.rng.choice(self.photos_of[crops.person[sketch]])
        same = bool(crops.picture[photo] == crops.picture[sketch])
        return crops.pixels[photo], self.roughened(crops.pixels[sketch]), photo, same

    def _other_day(self):
        def two_photos():
            photos = self.repeats[self.rng.choice(len(self.repeats), p=self.odds)]
            return self.rng.choice(photos, 2, replace=False)

        chosen = two_photos()
        first, second = self.crops.pixels[chosen]
        if self.rng.random() < 0.3:  # a blend of two people is a person never seen before
            share, others = self.rng.uniform(0.3, 0.5), self.crops.pixels[two_photos()]
            first = cv2.addWeighted(first, 1 - share, others[0], share, 0)
            second = cv2.addWeighted(second, 1 - share, others[1], share, 0)
        return first, self.drawn(second) if self.rng.random() < 0.6 else second, chosen[0], False

    def _same_photo(self):
        photo = self.rng.choice(self.photos)
        draw, crop = self.drawn, self.crops.pixels[photo]
        if self.rng.random() < self.witnessed and self.crops.turn[photo] < 0.15:
            draw = self.from_kit if self.rng.random() < 0.5 else self.from_memory
        return crop, draw(crop), photo, True

    def from_memory(self, photo):
        face = remembered(photo, self.frontal, self.rng)
        return self.roughened(draw_sketch(face, HEAD.anchors, self.rng))

    def from_kit(self, photo):
        return self.kits[self.rng.integers(_KITS)].assembled(photo)

    def drawn(self, photo):
        if self.varied and self.rng.random() < 0.3:  # features from habit, not from the sitter
            habit = cv2.resize(
                self.rng.uniform(-0.6, 0.9, (7, 6)).astype(np.float32), photo.shape[::-1]
            ).clip(0)
            other = self.crops.pixels[self.rng.choice(self.photos)]
            other = cv2.convertScaleAbs(
                other, alpha=photo[50:130, 35:100].mean() / other[50:130, 35:100].mean()
            )
            photo = cv2.blendLinear(photo, other, 1 - habit, habit)
        if self.rng.random() < 0.5:  # artists leave out fine texture
            photo = cv2.medianBlur(photo, int(self.rng.choice((3, 5))))
        style = self.styles[self.rng.integers(len(self.styles))]
        return self.roughened(draw_sketch(photo, HEAD.anchors, self.rng, style))

    def roughened(self, sketch):
        rng = self.rng
        if rng.random() < 0.2:
            sketch = cv2.erode(sketch, np.ones((2, 2), np.uint8))
        if rng.random() < 0.5:
            pressure = rng.uniform(0.3, 1.3, (9, 8)).astype(np.float32)
            ink = (255 - sketch) * cv2.resize(pressure, sketch.shape[::-1])
            sketch = 255 - ink.clip(0, 255).astype(np.uint8)
        if self.varied:
            sketch = distort(sketch, rng.uniform(0, 1.1), rng, knots=12)
        return distort(sketch, rng.uniform(0.4, 2.4 if self.varied else 2.0), rng)

    def _views(self, first, second, index, same):
        rng = self.rng
        if not same and rng.random() < 0.5:
            second = cv2.flip(second, 1)
        # The same distortion of both views makes another person with the same skin and hair.
        seed, amount, mirrored = rng.integers(1 << 30), rng.uniform(0, 2.5), rng.random() < 0.5
        views = []
        for image in (first, second):
            view = distort(
                cv2.flip(image, 1) if mirrored else image, amount, np.random.default_rng(seed)
            )
            slip = jitter(
                np.array([68.0, 85]), rng, degrees=1.2, zoom=0.02, shift=0.8, stretch=0.012
            )
            view = cv2.warpAffine(view, slip, view.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
            view = relight(view, rng)
            if rng.random() < 0.12:
                top, left = rng.choice((0, rng.integers(160))), rng.integers(-100, 85).clip(0)
                view[top : top + rng.integers(18, 62), left : left + rng.integers(60, 240)] = (
                    view.mean()
                )
            views.append(view)
        return *views, index, same
