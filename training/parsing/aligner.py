"""Teach the trained aligner faces in masks, hats and sunglasses, leaving its other answers alone.

It learns to say of a dressed face what it already says of the bare one.
"""

import copy

import numpy as np
import onnx
import torch
from torch import nn
from torch.nn import functional

from sketchdesk.imaging.alignment import similarity_between, warp
from sketchdesk.imaging.detection import ALIGNER_FRAME
from training import finder
from training.augment import compose, jitter, relight
from training.data import load_samples, parser
from training.loop import export, fit, write_checksums
from training.parsing.occluders import Dresser
from training.parsing.teachers import WIDE
from training.parsing.train import Faces

SIDE = ALIGNER_FRAME.width
TO_CROP = similarity_between(WIDE.anchors, ALIGNER_FRAME.anchors)


def load_aligner(path):
    """From its ONNX file, in which each batch norm is folded into the convolution before it."""
    graph, model = onnx.load(path).graph, finder.Aligner()
    arrays = {one.name: onnx.numpy_helper.to_array(one).copy() for one in graph.initializer}
    for block in model.layers[:6]:
        block[0].bias, block[1] = nn.Parameter(torch.zeros(block[0].out_channels)), nn.Identity()
    layers = [one for one in model.modules() if isinstance(one, nn.Conv2d | nn.Linear)]
    nodes = [node for node in graph.node if node.op_type in ("Conv", "Gemm")]
    for layer, node in zip(layers, nodes, strict=True):
        layer.weight.data, layer.bias.data = (
            torch.from_numpy(arrays[one]) for one in node.input[1:]
        )
    return model


def bare_and_dressed(faces, rng):
    index = rng.integers(len(faces.greys))
    bare = faces.greys[index]
    dressed, parts = bare.copy(), faces.parts[index].copy()
    dresser = Dresser(
        dressed, parts, faces.landmarks[index], faces.is_drawn[index], faces.cutout, rng
    )
    for add, share in ((dresser.mask, 0.55), (dresser.sunglasses, 0.4), (dresser.headwear, 0.5)):
        if rng.random() < share:
            add()
    rough = rng.choice((0.35, 1.0))
    error = jitter(
        np.full(2, SIDE / 2),
        rng,
        degrees=11 * rough,
        zoom=0.13 * rough,
        shift=3 * rough,
        stretch=0.04,
    )
    bare, dressed = (warp(one, compose(error, TO_CROP), (SIDE, SIDE)) for one in (bare, dressed))
    return bare[None], relight(dressed, rng)[None]


def main():
    options = parser(__doc__).parse_args()
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    model = load_aligner(options.out / "aligner.onnx")
    teacher, faces = copy.deepcopy(model), Faces(options.work, False, rng)
    others = finder.Faces([one for one in load_samples(options.data) if not one.held_out][::4], rng)

    def loss():
        pairs = np.array([bare_and_dressed(faces, rng) for _ in range(20)], np.float32)
        bare, dressed = torch.from_numpy(pairs).unbind(1)
        usual = finder.batch(finder.aligner_example, others, 20)[0]
        with torch.autocast("cpu", enabled=False):
            with torch.no_grad():
                wanted = teacher(torch.cat([bare, usual]))
            given = model(torch.cat([dressed, usual]))
        misses = functional.smooth_l1_loss(given, wanted, beta=0.2, reduction="none")
        is_face = wanted[:, 10] > 0
        return misses[is_face, :10].mean() + 0.15 * misses[:, 10:].mean()

    fit(model, loss, steps=3000, rate=3e-4, decay=0)
    export(model, (1, 1, SIDE, SIDE), options.out / "aligner.onnx", ["faces"])
    write_checksums(options.out)


if __name__ == "__main__":
    main()
