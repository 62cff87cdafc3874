"""Hats, glasses, masks, beards and labels of many shapes and finishes, put on a WIDE crop.

Shapes are given in eye gaps from the point between the eyes; the mouth is at (0, 1.1).
"""

import cv2
import numpy as np

from sketchdesk.imaging import landmarks as marks
from sketchdesk.imaging.alignment import filled
from sketchdesk.imaging.parsing import Part
from training.augment import NOISE
from training.parsing.teachers import WIDE

SHAPE = (WIDE.height, WIDE.width)
ORIGIN = WIDE.anchors[:2].mean(axis=0)
TURN = np.linspace(0, 2 * np.pi, 28, endpoint=False)
CIRCLE = np.column_stack([np.cos(TURN), np.sin(TURN)])


def oval(x, y, across, down, squareness=2.0):
    return np.sign(CIRCLE) * np.abs(CIRCLE) ** (2 / squareness) * (across, down) + (x, y)


def box(left, top, right, bottom):
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def arc(left, right, y, sag):
    steps = np.linspace(-1, 1, 9)
    return np.column_stack([np.linspace(left, right, 9), y + sag * (1 - steps**2)])


class Dresser:
    """Changes `grey` and `parts` in place. `cutouts(part)` gives a real one's picture and mask."""

    def __init__(self, grey, parts, landmarks, is_drawn, cutouts, rng):
        self.grey, self.parts, self.rng, self.cutouts = grey, parts, rng, cutouts
        self.face = (landmarks - ORIGIN) / WIDE.eye_gap
        self.left, self.right = self.face[marks.OUTLINE, 0].min(), self.face[marks.OUTLINE, 0].max()
        self.middle, self.half = (self.left + self.right) / 2, (self.right - self.left) / 2
        self.chin = self.face[marks.CHIN, 1]
        self.pencilled = rng.random() < (0.45 if is_drawn else 0.03)
        self.paper = float(np.percentile(grey[60:140:4, 50:120:4], 85))
        self.between = rng.uniform

    def chance(self, share):
        return self.rng.random() < share

    def pixels(self, shape):
        return np.asarray(shape) * WIDE.eye_gap + ORIGIN

    def line(self, shape, shade, width, closed=False):
        path = np.round(self.pixels(shape) * 16).astype(np.int32)
        cv2.polylines(self.grey, [path], closed, float(shade), int(width), cv2.LINE_AA, 4)

    def noise(self):
        y, x = self.rng.integers(0, 300, 2)
        return NOISE[y : y + SHAPE[0], x : x + SHAPE[1]]

    def cloth(self, shade):
        """Flat, shaded, grainy, striped, hatched or patterned."""
        fill = np.full(SHAPE, shade, np.float32)
        if self.chance(0.25 if self.pencilled else 0.4):
            return fill

        def waves(rows, columns):
            coarse = self.noise()[:rows, :columns]
            return cv2.resize(coarse, SHAPE[::-1], interpolation=cv2.INTER_CUBIC)

        strength = 8 + 0.15 * shade
        fill += waves(*self.rng.integers(2, 8, 2)) * self.between(0, strength)
        match self.rng.integers(5):
            case 0:
                fill += self.noise() * self.between(2, strength)
            case 1 | 2:
                angle, pitch = self.between(0, np.pi), self.between(0.4, 2.2)
                down, across = (
                    axis.astype(np.float32) for axis in np.ogrid[: SHAPE[0], : SHAPE[1]]
                )
                phase = down * float(pitch * np.cos(angle)) + across * float(pitch * np.sin(angle))
                fill += np.sin(phase + 0.5 * self.noise()) * self.between(4, 1.5 * strength)
            case 3:
                fill += np.sign(waves(*self.rng.integers(8, 40, 2))) * self.between(3, strength)
        return fill

    def shade(self):
        if self.pencilled and self.chance(0.4):
            return self.paper * self.between(0.85, 1.05)
        return self.between(0, 70) if self.chance(0.5) else self.between(60, 255)

    def paint(self, mask, part, fill, opacity=1.0):
        alpha = mask.astype(np.float32)
        if self.chance(0.7):
            alpha = cv2.GaussianBlur(alpha, (3, 3), self.between(0.4, 1))
        blended = self.grey + (fill - self.grey) * (alpha * opacity)
        self.grey[:] = np.clip(blended, 0, 255)
        self.parts[mask > 0] = part

    def put(self, shape, part, shade, opacity=1.0):
        self.paint(filled(self.pixels(shape), SHAPE), part, self.cloth(shade), opacity)
        if self.pencilled or self.chance(0.12):
            self.line(shape, self.between(0, 0.5 * self.paper), self.rng.integers(1, 3), True)

    def paste(self, part, drop):
        """A real one, from another person's picture."""
        picture, mask = self.cutouts(part)
        move = cv2.getRotationMatrix2D(ORIGIN, self.between(-5, 5), self.between(0.97, 1.1))
        move[:, 2] += self.middle * WIDE.eye_gap / 2, drop * WIDE.eye_gap
        picture, mask = (
            cv2.warpAffine(one, move, SHAPE[::-1], borderMode=cv2.BORDER_REPLICATE)
            for one in (picture, mask)
        )
        self.paint(mask, part, picture * np.float32(self.between(0.6, 1.2)))

    def headwear(self):
        if self.chance(0.25):
            return self.paste(Part.HEADWEAR, self.between(-0.1, 0.2))
        x, half = self.middle + self.between(-0.06, 0.06), self.half * self.between(0.95, 1.35)
        low, shade = -self.between(0.2, 0.85), self.shade()
        tall, sag = self.between(0.85, 1.6), self.between(-0.2, 0.12) * self.chance(0.65)
        style = self.rng.choice(["dome", "box", "hood", "band"], p=(0.57, 0.23, 0.14, 0.06))
        if style == "hood":
            centre, reach = (low + self.chin) / 2, (self.chin - low) / 2 + self.between(0, 0.2)
            hole = oval(x, centre, self.half * self.between(0.85, 1.15), reach, 2.4)
            outer = oval(x, 0.6, half + 0.35, self.between(2, 2.6), 2.5)
            mask = filled(self.pixels(outer), SHAPE) > filled(self.pixels(hole), SHAPE)
            self.paint(mask, Part.HEADWEAR, self.cloth(shade))
            if self.pencilled:
                for edge in (hole, outer):
                    self.line(edge, 0.3 * self.paper, 1, True)
            return None
        edge = arc(x - half, x + half, low, sag)
        if style == "dome":
            top = oval(x, low, half, tall, self.between(1.8, 3.2))[len(TURN) // 2 :][::-1]
        elif style == "box":
            flare = half * self.between(0.7, 1.2)
            top = [(x + flare, low - 1.3 * tall), (x - flare, low - 1.3 * tall)]
        else:
            top = edge[::-1] * (0.95, 1) - (0, self.between(0.3, 0.6))
        self.put(np.vstack([edge, top]), Part.HEADWEAR, shade)
        trim = shade * self.between(0.5, 1.2) if self.chance(0.7) else self.shade()
        reach, thick = half * self.between(1, 1.6), self.between(0.06, 0.25)
        match self.rng.integers(5) if style != "band" else None:
            case 0 | 1:
                self.put(oval(x, low - thick / 2, reach, thick), Part.HEADWEAR, trim)
            case 2:
                self.put(box(x - reach, low - thick, x + reach, low + 0.03), Part.HEADWEAR, trim)
            case 3:
                self.put(np.vstack([edge, edge[::-1] - (0, thick + 0.15)]), Part.HEADWEAR, trim)
        if self.chance(0.25):
            self.write(x - 0.4, low - 0.35, 3)
        if not self.pencilled and self.chance(0.3):  # the brim's shadow
            rows = (np.arange(SHAPE[0])[:, None] - ORIGIN[1]) / WIDE.eye_gap
            dim = np.clip((rows - low) / self.between(0.4, 1), self.between(0.35, 0.8), 1)
            self.grey[:] = self.grey * dim
        return None

    def write(self, x, y, letters):
        text = "".join(map(chr, self.rng.integers(48, 91, letters)))
        spot = tuple(map(int, self.pixels((x, y))))
        cv2.putText(self.grey, text, spot, 0, self.between(0.35, 0.7), self.between(0, 255), 2)

    def lenses(self, part):
        across, down = self.between(0.33, 0.49), self.between(0.19, 0.4)
        y, squareness = self.between(0, 0.35) * down, self.rng.choice((2, 2, 2.6, 3.5, 5, 12))
        right = oval(self.between(0.5, 0.56), y, across, down, squareness)
        right[:, 1] += self.between(-0.1, 0.3) * (right[:, 0] - 0.5) * (right[:, 1] > y)
        lenses = [right, right * (-1, 1)]
        rim = self.between(0, 70) if self.chance(0.75) else self.between(70, 255)
        width, bar = self.rng.choice((1, 1, 2, 2, 3, 4)), y - down * self.between(0.2, 0.8)
        if part == Part.SUNGLASSES:
            if self.chance(0.15):
                lenses = [oval(0, y, self.half * self.between(0.95, 1.15), down, 2 * squareness)]
            shade = self.between(0, 55) if self.chance(0.8) else self.between(55, 170)
            mask = sum(filled(self.pixels(lens), SHAPE) for lens in lenses) > 0
            opacity = 1 if self.chance(0.65) or shade > 40 else self.between(0.8, 1)
            self.paint(mask, part, self.cloth(shade), opacity)
            rim = shade if self.chance(0.5) else rim
            for lens in lenses if self.chance(0.3) else ():
                glint = lens.mean(axis=0) + self.between(-0.14, 0.14, (2, 2))
                self.line(glint, self.between(100, 255), self.rng.integers(1, 4))
        else:
            rim = min(rim, 0.6 * self.paper)
            for lens in lenses:
                self.parts[filled(self.pixels(lens), SHAPE) > 0] = part
        frame = [np.vstack([lens, lens[:1]]) for lens in lenses]
        for start, end in ((self.left, -0.5 - across), (across - 0.5, 0.5 - across)):
            frame.append(np.array([(start, bar), (end, bar)]))
        frame.append(np.array([(0.5 + across, bar), (self.right, bar)]))
        for piece in frame:
            self.line(piece, rim, width)
            path = self.pixels(piece).round().astype(np.int32)
            cv2.polylines(self.parts, [path], False, int(part), int(width) + 3)

    def sunglasses(self):
        if self.chance(0.12):
            return self.paste(Part.SUNGLASSES, 0)
        return self.lenses(Part.SUNGLASSES)

    def glasses(self):
        self.lenses(Part.GLASSES)

    def mask(self):
        top, side, shade = self.between(0.15, 0.75), self.between(0.05, 0.35), self.shade()
        left, right = self.middle + np.array([-1, 1]) * self.half * self.between(0.8, 1.12)
        edge = arc(left, right, top + side, -side)
        if self.chance(0.4):
            edge = edge[::4]
        low = self.chin + self.between(-0.15, 0.25)
        match self.rng.integers(5):
            case 0 | 1:
                jaw = self.face[marks.JAW] * self.between(1, 1.08)
                rest = jaw[jaw[:, 1] > top + side + 0.1]
            case 2:
                rest = [(0.8 * right, low - 0.4), (self.middle, low), (0.8 * left, low - 0.4)]
            case 3:
                rest = [(right, 1.2), (self.middle, low + self.between(0, 0.9)), (left, 1.2)]
            case 4:
                low += self.between(-0.2, 1)
                rest = [(right, low), (left, low)]
        self.put(np.vstack([edge, rest]), Part.MASK, shade)
        for y in np.arange(top + 0.35, 1.5, 0.22) if self.chance(0.4) else ():
            self.line(arc(0.75 * left, 0.75 * right, y, 0.08), 0.7 * shade, 1)
        for end, ear in ((left, self.left), (right, self.right)) if self.chance(0.4) else ():
            self.line([(end, top + side), (1.1 * ear, 0.1)], self.shade(), 1)

    def beard(self):
        if self.chance(0.6):
            return self.paste(Part.BEARD, 0)
        jaw, lips = self.face[marks.JAW], self.face[marks.OUTER_LIPS]
        jaw = jaw[jaw[:, 1] > self.between(0.2, 1)] * (1, self.between(1, 1.2))
        cheeks = [(-0.5, 0.9), (-0.2, 0.8), (0.2, 0.8), (0.5, 0.9)]
        outline = np.vstack([jaw, cheeks]) + self.between(-0.04, 0.04, (len(jaw) + 4, 2))
        mask = filled(self.pixels(outline), SHAPE) > filled(self.pixels(lips), SHAPE)
        strands = cv2.blur(self.noise(), (1, 6)) * self.between(20, 110) + self.between(10, 130)
        return self.paint(mask, Part.BEARD, strands, self.between(0.6, 1))

    def hair(self):
        """As composite software adds it."""
        self.paste(Part.HAIR, self.between(-0.05, 0.1))

    def thing(self):
        x, y = self.between(-0.9, 0.9), self.between(-0.5, 1.7)
        across, down = self.between(0.35, 1.2), self.between(0.22, 0.6)
        shape = oval(x, y, across, down, self.rng.choice((2, 4, 30, 30)))
        if self.chance(0.3):
            shape = shape[::4] + self.between(-0.15, 0.15, (7, 2))
        self.put(shape, Part.OBJECT, self.shade())
        if self.chance(0.3):
            self.write(x - 0.8 * across, y + 0.1, int(5 * across))

    def margin(self):
        """A tight crop that was pasted on a blank page."""
        left, right = self.between(0.9, 1.35, 2)
        kept = box(-left, -self.between(0.5, 1.2), right, self.between(1.5, 2))
        if self.chance(0.25):
            kept = oval(*kept.mean(axis=0), *np.ptp(kept, axis=0) / 2)
        outside = filled(self.pixels(kept), SHAPE) == 0
        shade = self.rng.choice((0, 255, 128))
        # White on white paper leaves no edge to learn from.
        if abs(self.paper - shade) > 50:
            self.grey[outside], self.parts[outside] = shade, Part.OBJECT

    def dress(self):
        """Half of the faces stay as they are."""
        if self.chance(0.42):
            return
        shares = {
            self.hair: 0.1, self.beard: 0.1, self.mask: 0.2, self.glasses: 0.13,
            self.sunglasses: 0.3, self.headwear: 0.45, self.thing: 0.1, self.margin: 0.06,
        }  # fmt: skip
        for add, share in shares.items():
            if self.chance(share):
                add()
