"""Train the parser, which finds a face's dense landmarks and the map of its parts."""

from functools import cached_property

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from sketchdesk.core.edits import SLIDERS
from sketchdesk.imaging import landmarks as marks
from sketchdesk.imaging.alignment import HEAD, affine_between, transform
from sketchdesk.imaging.parsing import FIRST_HIDING, PARSER_SIZE, Part, parser_input
from sketchdesk.imaging.reshaping import reshaped
from sketchdesk.imaging.sketching import distort, draw_sketch
from sketchdesk.imaging.warping import warp_by_points
from training.augment import compose, jitter, relight
from training.data import parser
from training.loop import conv, export, fit, write_checksums
from training.parsing.labels import UNKNOWN
from training.parsing.occluders import Dresser
from training.parsing.teachers import WIDE

MAP_SIZE = (PARSER_SIZE[0] // 4, PARSER_SIZE[1] // 4)
HEAD_SIZE = (HEAD.width, HEAD.height)
MODES, BATCH = 48, 24
TO_HEAD = affine_between(WIDE.anchors, HEAD.anchors)


def pointwise(inputs, outputs):
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1, bias=False), nn.BatchNorm2d(outputs))


class Parser(nn.Module):
    """A small U-net. Landmarks are a mix of shape modes, each then corrected from where it lies."""

    def __init__(self, shapes):
        super().__init__()
        self.down4 = nn.Sequential(conv(2, 16, 2), conv(16, 24, 2), conv(24, 24))
        self.down8 = nn.Sequential(conv(24, 48, 2), conv(48, 48))
        self.down16 = nn.Sequential(conv(48, 80, 2), conv(80, 80))
        self.whole = nn.Sequential(
            conv(80, 64, 2), nn.Flatten(), nn.Linear(768, 192), nn.BatchNorm1d(192), nn.ReLU()
        )
        self.from_whole, self.from16 = nn.Linear(192, 48), pointwise(80, 48)
        self.up8, self.from8, self.across4 = conv(48, 48), pointwise(48, 24), pointwise(24, 24)
        self.parts = nn.Conv2d(24, Part.OUTSIDE, 1)
        self.mix = nn.Linear(192, MODES)
        self.nudges = nn.Parameter(torch.zeros(marks.COUNT, 72, 2))
        nn.init.zeros_(self.mix.weight)
        flat = torch.tensor(shapes, dtype=torch.float32).flatten(1)
        _, spreads, modes = torch.linalg.svd(flat - flat.mean(0), full_matrices=False)
        self.register_buffer("mean", flat.mean(0))
        self.register_buffer("modes", (modes * spreads[:, None])[:MODES] / len(flat) ** 0.5)

    def raw(self, images):
        at4 = self.down4(images)
        at8 = self.down8(at4)
        at16 = self.down16(at8)
        whole = self.whole(at16)
        context = self.from16(at16) + self.from_whole(whole)[..., None, None]
        at8 = self.up8(at8 + functional.interpolate(context, scale_factor=2))
        above = functional.interpolate(self.from8(at8), scale_factor=2, mode="bilinear")
        at4 = functional.relu(self.across4(at4) + above)
        rough = (self.mean + self.mix(whole) @ self.modes).view(-1, marks.COUNT, 2)
        places = ((rough.detach() + 0.5) / torch.tensor(HEAD_SIZE) * 2 - 1)[:, None]
        near = [functional.grid_sample(one, places, align_corners=False) for one in (at4, at8)]
        nudge = torch.cat(near, 1)[:, :, 0].permute(2, 0, 1) @ self.nudges
        return rough, rough + 3 * nudge.transpose(0, 1), self.parts(at4)

    def forward(self, images):
        _, landmarks, logits = self.raw(images)
        return landmarks, logits.softmax(1), self.mean.view(1, -1, 2)


def bent(landmarks, sources):
    """Where the landmarks go when each pixel is taken from its source."""
    moved = landmarks.astype(np.float32)
    for _ in range(6):
        there = cv2.remap(sources, moved[None], None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        beyond = moved - np.clip(moved, 0, np.subtract(HEAD_SIZE, 1))
        moved += 0.7 * (landmarks - there[0] - beyond)
    return moved


class Faces:
    """Labelled faces, redrawn, dressed, cropped and damaged at random."""

    def __init__(self, work, held_out, rng):
        def load(name):
            return np.load(work / f"{name}.npy")[np.load(work / "taught_held_out.npy") == held_out]

        self.rng, self.parts, self.inside = rng, load("parts"), load("taught_inside")
        self.greys = [cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY) for crop in load("taught_crop")]
        self.landmarks, names = load("taught_landmarks"), load("taught_name")
        self.is_drawn = np.char.find(names, "sketches/") >= 0
        # The mesh cannot follow a caricature.
        self.is_placed = ~np.char.startswith(names, "caricatures")
        areas = np.array([np.bincount(one.ravel(), minlength=256) for one in self.parts])
        self.wearers = {part: np.flatnonzero(areas[:, part] > 900) for part in Part}
        rare = areas[:, [Part.BEARD, Part.GLASSES, Part.HEADWEAR, Part.SUNGLASSES]].max(1) > 900
        self.draws = np.r_[: len(names), np.flatnonzero(rare)]

    @cached_property
    def bends(self):
        """For each pixel, where it comes from. Without these, the average face is a safe guess."""
        mean = transform(TO_HEAD, self.landmarks.mean(0))
        places = np.indices(HEAD_SIZE, np.float32).T.copy()
        amounts = self.rng.normal(0, 0.55, (300, len(SLIDERS)))
        shapes = (reshaped(mean, dict(zip(SLIDERS, row, strict=True))) for row in amounts)
        ring = mean[marks.OUTLINE] * 2 - mean[marks.OUTLINE].mean(0)
        return [
            distort(
                warp_by_points(places, np.r_[mean, ring], np.r_[shape, ring]),
                0.8,
                self.rng,
                knots=7,
            )
            for shape in shapes
        ]

    def cutout(self, part):
        index = self.rng.choice(self.wearers[part])
        return self.greys[index], (self.parts[index] == part).astype(np.uint8)

    def example(self):
        rng = self.rng
        index = self.draws[rng.integers(len(self.draws))]
        grey, parts = self.greys[index].copy(), self.parts[index].copy()
        landmarks, is_drawn = self.landmarks[index], self.is_drawn[index]
        redraw = None if is_drawn else rng.choice((None, "first", "last"), p=(0.68, 0.2, 0.12))
        if redraw == "first":
            grey, is_drawn = draw_sketch(grey, WIDE.anchors, rng), True
        Dresser(grey, parts, landmarks, is_drawn, self.cutout, rng).dress()
        if redraw == "last":
            grey = draw_sketch(grey, WIDE.anchors, rng)
        # The three points are less exact on a face that is half hidden.
        rough = rng.choice((1, 2.5), p=(0.75, 0.25))
        slip = jitter(
            HEAD.anchors.mean(0), rng, degrees=1.5 * rough, zoom=0.025 * rough, shift=rough,
            stretch=0.015 * rough,
        )  # fmt: skip
        move = compose(slip, TO_HEAD)
        landmarks = transform(move, landmarks)
        if rng.random() < 0.5:
            move = compose(np.array([[-1, 0, HEAD.width - 1], [0, 1, 0]]), move)
            landmarks = landmarks[marks.MIRRORED] * (-1, 1) + (HEAD.width - 1, 0)
        grey = cv2.warpAffine(grey, move, HEAD_SIZE, borderMode=cv2.BORDER_REPLICATE)
        parts, within = (
            cv2.warpAffine(one, move, HEAD_SIZE, flags=cv2.INTER_NEAREST)
            for one in (parts, self.inside[index].view(np.uint8))
        )
        if rng.random() < 0.6:
            sources = self.bends[rng.integers(len(self.bends))]
            grey = cv2.remap(grey, sources, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
            parts = cv2.remap(parts, sources, None, cv2.INTER_NEAREST, None, cv2.BORDER_REPLICATE)
            landmarks = bent(landmarks, sources)
        if rng.random() < 0.15:
            left, right, top, bottom = rng.integers((0, 100, 0, 130), (36, 137, 52, 161))
            within[:top], within[bottom:], within[:, :left], within[:, right:] = 0, 0, 0, 0
        parts[within == 0] = UNKNOWN
        image = parser_input(self.damaged(grey), within.astype(np.float32))
        cells = cv2.resize(parts, MAP_SIZE, interpolation=cv2.INTER_NEAREST_EXACT)
        return image, landmarks, self.is_placed[index], cells

    def damaged(self, grey):
        rng = self.rng
        match rng.integers(16):
            case 0:  # a small face
                small = cv2.resize(grey, None, fx=(scale := rng.uniform(0.25, 0.6)), fy=scale)
                grey = cv2.resize(small, HEAD_SIZE)
            case 1:  # a fax, or a composite in black and white
                local = cv2.blur(grey, (15, 15)) * np.float32(0.5) + 0.5 * np.median(grey[60:130])
                grey = np.where(grey > local * rng.uniform(0.72, 0.92), 255, 0).astype(np.uint8)
            case 2:  # backlight
                grey = (255 * (grey / np.float32(255)) ** rng.uniform(1.3, 2.4)).astype(np.uint8)
        return relight(grey, rng)

    def batch(self, size):
        columns = zip(*(self.example() for _ in range(size)), strict=True)
        return [torch.from_numpy(np.array(column, np.float32)) for column in columns]


def losses(model, images, landmarks, is_placed, cells):
    """The landmarks' mean miss in pixels, before and after their correction; the map's entropy."""
    images = images.contiguous(memory_format=torch.channels_last)
    with torch.autocast("cpu", enabled=False):
        *guesses, logits = model.raw(images)
    misses = [(guess - landmarks)[is_placed > 0].square().sum(-1) + 0.05 for guess in guesses]
    weights = torch.tensor([1.0 if part < FIRST_HIDING else 1.5 for part in Part][:-1])
    entropy = functional.cross_entropy(logits, cells.long(), weights, ignore_index=UNKNOWN)
    return torch.stack([*(miss.sqrt().mean() for miss in misses), entropy])


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--steps", type=int, default=10_000)
    arguments.add_argument(
        "--resume", action="store_true", help="start from the last run's weights"
    )
    options = arguments.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    rng = np.random.default_rng(options.steps)
    faces, held_out = (Faces(options.work, side, rng) for side in (False, True))
    held_out.cutout = faces.cutout
    validation, model = held_out.batch(300), Parser(faces.batch(1500)[1].numpy())
    if options.resume:
        model.load_state_dict(torch.load(options.work / "parser.pt"))

    def report():
        torch.save(model.state_dict(), options.work / "parser.pt")
        return f"validation {losses(model, *validation).numpy().round(3)}"

    def loss():
        return losses(model, *faces.batch(BATCH)) @ torch.tensor([0.6, 1.4, 3])

    fit(model, loss, steps=options.steps, rate=4e-3, report=report)
    outputs = ["landmarks", "parts", "mean"]
    export(model, (1, 2, *PARSER_SIZE[::-1]), options.out / "parser.onnx", outputs, ())
    write_checksums(options.out)


if __name__ == "__main__":
    main()
