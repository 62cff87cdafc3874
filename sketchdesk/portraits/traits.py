"""What a person looks like, and what changes from day to day.

Lengths are millimetres from the point between the eyes, with y downwards.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator

from sketchdesk.core.arrays import Vector

Haircut = Literal["parted", "swept", "cropped", "curly", "balding"]
_MENS_CUTS: tuple[Haircut, ...] = ("parted", "swept", "cropped") * 2 + ("curly", "balding")
_WOMENS_CUTS: tuple[Haircut, ...] = ("parted",) * 4 + ("swept", "curly")
_SKINS = ((238, 200, 178), (226, 182, 154), (203, 156, 124), (162, 116, 88), (112, 78, 62))
_HAIRS = ((176, 146, 106), (122, 82, 56), (82, 60, 46), (48, 38, 34), (32, 29, 30), (30, 27, 28))
_IRISES = ((98, 128, 150), (104, 116, 84), (98, 64, 38), (62, 40, 28), (50, 33, 26))


class _Dice:
    def __init__(self, rng: Generator) -> None:
        self.rng = rng

    def around(self, middle: float, reach: float) -> float:
        """Extremes come up more often than in life, so that people are easy to tell apart."""
        return middle + reach * (2 * self.rng.beta(0.7, 0.7) - 1)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability


def _along(colours: tuple[tuple[int, int, int], ...], position: float) -> Vector:
    stops = np.linspace(0, 1, len(colours))
    return np.array([np.interp(position, stops, one) / 255 for one in zip(*colours, strict=True)])


@dataclass(frozen=True)
class Day:
    light: float
    """How far the key light stands to one side, from -1 to 1."""
    smile: float
    gaze: float
    backdrop: Vector
    cloth: Vector
    collared: bool
    pores: float = 1
    """How much of the skin's texture shows."""


class Traits:
    """One person's lasting looks."""

    def __init__(self, rng: Generator) -> None:
        dice = _Dice(rng)
        self.male = dice.chance(0.58)
        self.age = dice.rng.random() ** 1.5
        """From 0, a young adult, to 1."""
        self._shape_head(dice)
        self._shape_features(dice)
        self._colour_and_groom(dice)

    def _shape_head(self, dice: _Dice) -> None:
        around, male = dice.around, self.male
        self.cheek = around(68 + 2 * male, 5)
        self.jaw = self.cheek * around(0.785 + 0.045 * male, 0.055)
        self.chin_width = self.jaw * around(0.42 + 0.04 * male, 0.06)
        self.nose_y = around(42 + 3 * male, 5)
        self.mouth_y = self.nose_y + around(21 + 2 * male, 3)
        self.chin_y = self.mouth_y + around(41 + 5 * male, 4)
        self.neck = self.jaw * 0.6 + 9 + 8 * male
        self.ear = around(26 + 3 * male, 3)
        self.cheekbone = around(5, 2.5)
        self.fullness = around(0, 3.5)
        self.socket = around(7 + 2 * male, 3)

    def _shape_features(self, dice: _Dice) -> None:
        around, male = dice.around, self.male
        self.eye_x = self.cheek * 0.25 + around(14.5, 2.5)
        self.eye_width = around(14, 1.3)
        self.eye_opening = around(5.6 - 0.6 * male - 0.6 * self.age, 1)
        self.eye_slant = around(1.1 - 0.5 * male, 1.4)
        self.lid = around(2.6, 1.8)
        self.brow_y = around(-18.5 + 3 * male, 3)
        self.brow_arch = around(3.2 - male, 1.5)
        self.brow_slant = around(-0.4, 2.2)
        self.brow_weight = around(2.7 + 0.8 * male, 0.9)
        self.brow_start = around(12, 3.5)
        self.nose_width = around(17 + 2 * male, 3.2)
        self.nose_height = around(17 + 2 * male, 3)
        self.nose_droop = around(0, 2)
        self.bridge = around(8.3, 1.7)
        self.mouth_width = around(25 + male, 4)
        self.mouth_curve = around(1.3, 1.2)
        self.upper_lip = around(7 - male - self.age, 2.3)
        self.lower_lip = self.upper_lip * 0.7 + around(4.7, 1.5)

    def _colour_and_groom(self, dice: _Dice) -> None:
        around, rng, male = dice.around, dice.rng, self.male
        melanin = rng.random()
        self.skin = _along(_SKINS, melanin) * (1, around(1, 0.015), around(1, 0.04))
        self.iris = _along(_IRISES, melanin + around(0.1, 0.3))
        self.brow_colour = _along(_HAIRS, melanin + around(0.15, 0.35))
        grey = np.clip(2.2 * self.age - around(1.3, 0.25), 0, 0.9)
        self.hair = self.brow_colour * (1 - grey) + 0.62 * grey
        cuts = _MENS_CUTS if male else _WOMENS_CUTS
        self.haircut = cuts[rng.integers(len(cuts))]
        self.hairline = around(-66 - 8 * male * self.age, 6)
        self.hair_end = -8 if male else around(140, 55)
        self.hair_volume = around(10, 4) if male else around(14, 5)
        self.parting = around(0, 38)
        self.waviness = around(1, 1) if male else around(3.2, 3)
        self.beard = rng.choice([0, 0, 0.2, 0.35, 0.7, 1]) * male
        self.goatee = dice.chance(0.3)
        self.lens_squareness = around(3.2, 1) if dice.chance(0.16) else None
