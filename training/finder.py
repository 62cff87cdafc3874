"""Train the two networks that find a face: the detector and the aligner."""

from functools import cached_property

import cv2
import numpy as np
import skimage.data
import torch
from torch import nn
from torch.nn import functional

from sketchdesk.imaging.alignment import face_size, similarity_between, transform, warp
from sketchdesk.imaging.detection import ALIGNER_FRAME, DETECTOR_STRIDE, propose
from sketchdesk.imaging.sketching import draw_sketch
from training.augment import blotches, compose, jitter, relight, scribble
from training.data import eyes_and_mouth, load_samples, parser
from training.loop import conv, export, fit, standardise, write_checksums

SCENE = 96
MIRRORED = [1, 0, 2, 4, 3]
TEXTURES = ("brick", "grass", "gravel", "text", "page", "coins", "moon", "coffee", "rocket", "cat")


class Detector(nn.Module):
    """Per cell: a face logit, then the eyes and the mouth relative to the cell, in strides."""

    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(
            conv(1, 16, 2), conv(16, 32, 2), conv(32, 32), conv(32, 48, 2), conv(48, 48),
            conv(48, 48, dilation=2), conv(48, 48), nn.Conv2d(48, 7, 1),
        )  # fmt: skip
        self.layers[-1].bias.data[0] = -4

    def forward(self, images):
        return self.layers(standardise(images)).float()


class Aligner(nn.Module):
    """Five points in crop pixels, then logits for "an upright face" and "a sketch"."""

    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(
            conv(1, 16, 2), conv(16, 32, 2), conv(32, 32), conv(32, 64, 2), conv(64, 64),
            conv(64, 64, 2), nn.Flatten(), nn.Linear(1024, 128), nn.ReLU(),
        )  # fmt: skip
        self.head = nn.Linear(128, 12)
        left, right, mouth = ALIGNER_FRAME.anchors
        usual = [left, right, (left + right + 2 * mouth) / 4, mouth - (8, 0), mouth + (8, 0)]
        self.register_buffer("usual", torch.tensor(np.ravel(usual), dtype=torch.float32))

    def forward(self, images):
        hidden = self.layers(standardise(images))
        with torch.autocast("cpu", enabled=False):
            raw = self.head(hidden.float())
        return torch.cat([self.usual + 3 * raw[:, :10], raw[:, 10:]], 1)


class Faces:
    """Draws photos, real sketches and generated sketches, mirrored at random."""

    def __init__(self, samples, rng):
        self.rng = rng
        real = [(sample.read(), sample.points, sample) for sample in samples]
        photos = [entry for entry in real if not entry[2].is_sketch]
        drawn = [(draw_sketch(g, eyes_and_mouth(p), rng), p, s) for g, p, s in photos]
        self.pools = [photos, [entry for entry in real if entry[2].is_sketch], drawn]
        self.textures = [self._grey(getattr(skimage.data, name)()) for name in TEXTURES]

    @staticmethod
    def _grey(image):
        return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) if image.ndim == 3 else image

    def face(self):
        """An image, its points, whether it is a sketch, and whether it may hold other faces."""
        pool = self.rng.choice(3, p=(0.52, 0.2, 0.28))
        grey, points, sample = self.pools[pool][self.rng.integers(len(self.pools[pool]))]
        if self.rng.random() < 0.5:
            grey, points = cv2.flip(grey, 1), points[MIRRORED] * (-1, 1) + (grey.shape[1] - 1, 0)
        if self.rng.random() < 0.12:  # a tight crop, as in passport photos
            reach = face_size(eyes_and_mouth(points)) * self.rng.uniform(1.0, 1.7, (2, 2))
            low = np.maximum(points[2] - reach[0] * (1, 1.3), 0).astype(int)
            high = (points[2] + reach[1]).astype(int)
            grey, points = grey[low[1] : high[1], low[0] : high[0]], points - low
        return grey, points, pool > 0, sample.source == "lfw"

    def background(self, size):
        rng = self.rng
        if rng.random() < 0.5:
            return scribble(np.full((size, size), rng.integers(170, 256), np.uint8), rng)
        if rng.random() < 0.3:
            return blotches(size, rng)
        upside_down = rng.random() < 0.5
        image = self.face()[0][::-1] if upside_down else self.textures[rng.integers(len(TEXTURES))]
        side = int(min(image.shape) * rng.uniform(0.25, 1))
        y, x = (rng.integers(0, extent - side + 1) for extent in image.shape)
        return cv2.resize(image[y : y + side, x : x + side], (size, size))

    @cached_property
    def false_alarms(self):
        """What the shipped detector takes for a face in pictures of nothing."""
        found = []
        for _ in range(len(self.pools[0])):
            image = blotches(160, self.rng)
            if self.rng.random() < 0.6:
                texture = self.textures[self.rng.integers(len(self.textures))]
                turn = jitter(np.array([80.0, 80]), self.rng, degrees=180, zoom=0.5, shift=150)
                image = cv2.warpAffine(texture, turn, (160, 160), borderMode=cv2.BORDER_REFLECT)
            found += [(image, points) for points in propose(image, 160, 0) if face_size(points) > 4]
        return found


def detector_example(faces, rng):
    """A scene, and per cell the face target, its weight, and the point offsets."""
    cells = SCENE // DETECTOR_STRIDE
    grid = np.stack(np.meshgrid(np.arange(cells), np.arange(cells)), -1) * DETECTOR_STRIDE
    target, weight = np.zeros((7, cells, cells), np.float32), np.ones((cells, cells), np.float32)
    scene = faces.background(SCENE)
    for _ in range(rng.choice(3, p=(0.06, 0.8, 0.14))):
        grey, points, _, crowded = faces.face()
        three = eyes_and_mouth(points)
        size, centre = np.exp(rng.uniform(np.log(7), np.log(44))), three.mean(0)
        upright = rng.random() < 0.88
        tilt = np.clip(rng.normal(0, 18), -50, 50) if upright else rng.uniform(80, 280)
        matrix = cv2.getRotationMatrix2D(centre, tilt, size / face_size(three))
        matrix[:, 2] += rng.uniform(size * 0.8, SCENE - size * 0.8, 2) - centre
        covered = cv2.warpAffine(np.ones_like(grey), matrix, (SCENE, SCENE), flags=0) > 0
        if rng.random() < 0.25:
            covered[:] = True
        scene = np.where(covered, warp(grey, matrix, (SCENE, SCENE)), scene)
        under = covered[::DETECTOR_STRIDE, ::DETECTOR_STRIDE]
        weight[target[0] > 0] = 0  # an earlier face may now be half hidden
        target[:, under] = 0
        three = transform(matrix, three)
        distance = np.linalg.norm(grid - three.mean(0), axis=-1)
        # LFW labels only the middle face, so its other faces must not be taught as background.
        if crowded:
            weight[under & (distance > 1.5 * size)] = 0.15
        weight[(target[0] > 0) & ~under] = 1
        if upright:
            near = distance < max(0.3 * size, 5.7)
            weight[distance < max(0.6 * size, 9)] = 0
            weight[near], target[0, near] = 1, 1
            offsets = (three - grid[near][:, None]) / DETECTOR_STRIDE
            target[1:, near] = offsets.reshape(-1, 6).T
    return relight(scene, rng)[None], target, weight


def aligner_example(faces, rng):
    """A crop, its five points, whether it is an upright face, and whether it is a sketch."""
    side = ALIGNER_FRAME.width
    if rng.random() < 0.06:
        return relight(faces.background(side), rng)[None], np.zeros(10), 0, 0
    if rng.random() < 0.1:
        image, points = faces.false_alarms[rng.integers(len(faces.false_alarms))]
        slip = jitter(np.array([side / 2, side / 2]), rng, degrees=8, zoom=0.1, shift=2)
        crop = warp(
            image, compose(slip, similarity_between(points, ALIGNER_FRAME.anchors)), (side, side)
        )
        return relight(crop, rng)[None], np.zeros(10), 0, 0
    grey, points, is_sketch, _ = faces.face()
    matrix = similarity_between(eyes_and_mouth(points), ALIGNER_FRAME.anchors)
    middle, rough = np.array([side / 2, side / 2]), rng.choice((0.35, 1.0))
    error = jitter(
        middle, rng, degrees=11 * rough, zoom=0.13 * rough, shift=3 * rough, stretch=0.04
    )
    is_face = rng.random() < 0.86
    if not is_face and rng.random() < 0.5:
        error = compose(cv2.getRotationMatrix2D(middle, rng.uniform(75, 285), 1), error)
    elif not is_face:
        angle = rng.uniform(0, 2 * np.pi)
        error = jitter(middle, rng, degrees=30, zoom=0.4, shift=0)
        error[:, 2] += rng.uniform(22, 45) * np.array([np.cos(angle), np.sin(angle)])
    matrix = compose(error, matrix)
    crop = warp(grey, matrix, (side, side))
    if rng.random() < 0.12:  # a hat, a mask or a label
        top = rng.choice((0, rng.integers(side)))
        crop[top : top + rng.integers(6, 20), rng.integers(-40, 32).clip(0) :] = rng.integers(256)
    return relight(crop, rng)[None], transform(matrix, points).ravel(), is_face, is_sketch


def batch(example, faces, size):
    columns = zip(*(example(faces, faces.rng) for _ in range(size)), strict=True)
    return [torch.from_numpy(np.array(column, np.float32)) for column in columns]


def detector_loss(model, images, target, weight):
    output, is_face = model(images), target[:, 0]
    entropy = functional.binary_cross_entropy_with_logits(output[:, 0], is_face, reduction="none")
    size = (target[:, 1:3] - target[:, 3:5]).norm(dim=1) + 0.5
    miss = (output[:, 1:] - target[:, 1:]).abs().mean(1) / size
    return ((entropy * weight).sum() + 8 * (miss * is_face).sum()) / is_face.sum()


def aligner_loss(model, images, points, is_face, is_sketch):
    output, faces = model(images), is_face > 0
    entropy = functional.binary_cross_entropy_with_logits
    miss = functional.smooth_l1_loss(output[faces, :10], points[faces], beta=0.2)
    return (
        miss + entropy(output[:, 10], is_face) + 0.6 * entropy(output[faces, 11], is_sketch[faces])
    )


NETWORKS = {
    "detector": (Detector, detector_example, detector_loss, 32, 7000, SCENE, (0, 2, 3)),
    "aligner": (Aligner, aligner_example, aligner_loss, 64, 14000, ALIGNER_FRAME.width, (0,)),
}


def main():
    arguments = parser(__doc__)
    arguments.add_argument("network", choices=NETWORKS)
    options = arguments.parse_args()
    build, example, loss, size, steps, side, free_axes = NETWORKS[options.network]
    torch.manual_seed(0)
    rng, samples = np.random.default_rng(0), load_samples(options.data)
    training = Faces([sample for sample in samples if not sample.held_out], rng)
    validation = batch(example, Faces([sample for sample in samples if sample.held_out], rng), 800)
    model = build()
    fit(
        model,
        lambda: loss(model, *batch(example, training, size)),
        steps=steps,
        rate=4e-3,
        report=lambda: f"validation {loss(model, *validation):.4f}",
    )
    export(model, (1, 1, side, side), options.out / f"{options.network}.onnx", ["faces"], free_axes)
    write_checksums(options.out)


if __name__ == "__main__":
    main()
