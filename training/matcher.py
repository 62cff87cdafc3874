"""Join the two trained trunks into one 8-bit network, and learn the projections of its heads."""

import logging

import numpy as np
import torch
from onnxruntime import quantization
from torch import nn
from torch.nn import functional

from sketchdesk.imaging.networks import Network
from sketchdesk.matching.builtin import HEADS
from sketchdesk.matching.cells import CELLS, DEPTH, HEIGHT, WIDTH, describe_cells, network_input
from training.crops import load_crops
from training.data import parser
from training.loop import export, write_checksums
from training.pairs import Pairs, as_batch
from training.trunk_model import Trunk

_RIDGE, _CELL_RIDGE = 2.0, 1.0


class Both(nn.Module):
    """The long trunk's identity head; and for detail, the brief trunk's layer2, projected cell by cell."""

    def __init__(self, work):
        super().__init__()
        self.long, self.brief = Trunk(), Trunk()
        for name, trunk in self.named_children():
            trunk.load_state_dict(torch.load(work / f"{name}.pt"))
        self.register_buffer("cell_means", torch.zeros(CELLS, 1, 128))
        self.register_buffer("cell_projections", torch.zeros(CELLS, 128, DEPTH))

    @staticmethod
    def textures(layer2):
        """(CELLS, images, 128)."""
        return functional.normalize(layer2.float().sqrt(), dim=1).flatten(2).permute(2, 0, 1)

    def fit_cells(self, photos, sketches):
        def described(crops):
            batches = (as_batch(crops[start : start + 50]) for start in range(0, len(crops), 50))
            return torch.cat([self.textures(self.brief.maps(one)[0]) for one in batches], 1).numpy()

        with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
            sides = described(photos), described(sketches)
        rows = np.concatenate([side - side.mean(1, keepdims=True) for side in sides], 1)
        labels = np.tile(np.arange(len(photos)), 2)
        each = [projection(cell, labels, fewest=2, ridge=_CELL_RIDGE, size=DEPTH) for cell in rows]
        self.cell_means[:] = torch.from_numpy(np.concatenate(sides, 1).mean(1, keepdims=True))
        self.cell_projections[:] = torch.from_numpy(np.array(each))

    def forward(self, images):
        detail = (
            self.textures(self.brief.maps(images)[0]) - self.cell_means
        ) @ self.cell_projections
        return self.long(images)[0], detail.permute(1, 2, 0)


class Examples(quantization.CalibrationDataReader):
    def __init__(self, crops):
        self.batches = ({"images": network_input([crop])} for crop in crops)

    def get_next(self):
        return next(self.batches, None)


def export_network(model, work, path, examples):
    export(model, (1, 1, HEIGHT, WIDTH), work / "float.onnx", [head.name for head in HEADS])
    logging.disable(logging.WARNING)
    quantization.quantize_static(
        work / "float.onnx",
        path,
        Examples(examples),
        op_types_to_quantize=["Conv", "Relu", "Add", "MaxPool", "AveragePool", "Concat"],
        nodes_to_exclude=["/long/Add", "/Add"],  # the spread in `standardise`
        per_channel=True,
        reduce_range=True,  # 7-bit weights cannot overflow on processors without VNNI
        activation_type=quantization.QuantType.QUInt8,
    )


def projection(rows, labels, *, fewest, ridge, size):
    """Whiten the scatter within classes of at least `fewest` rows; keep what varies between them."""
    _, classes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    means = np.zeros((len(counts), rows.shape[1]), np.float32)
    np.add.at(means, classes, rows / counts[classes, None].astype(np.float32))
    within = (rows - means[classes])[counts[classes] >= fewest]
    values, axes = np.linalg.eigh(within.T @ within)
    whiten = axes / np.sqrt(values + ridge * values.mean())
    between = means @ whiten
    return whiten @ np.linalg.eigh(between.T @ between)[1][:, : -size - 1 : -1]


def main():
    options = parser(__doc__).parse_args()
    crops, rng = load_crops(options.data, options.work), np.random.default_rng(0)
    pairs, path = Pairs(crops, rng), options.out / "matcher.onnx"
    examples = np.concatenate([rng.choice(pairs.photos, 100), rng.choice(pairs.sketches, 60)])
    model, photo_of = Both(options.work).eval(), {crops.picture[one]: one for one in pairs.photos}
    copied = [one for one in pairs.sketches if crops.picture[one] in photo_of]
    some = crops.pixels[pairs.photos[::3]]
    model.fit_cells(
        [*some, *(crops.pixels[photo_of[crops.picture[one]]] for one in copied)],
        [*map(pairs.drawn, some), *crops.pixels[copied]],
    )
    export_network(model, options.work, path, crops.pixels[examples])
    network = Network(path.read_bytes(), path.name)

    def cells(images):
        return np.array([describe_cells(network, np.ascontiguousarray(one)) for one in images])

    photos, sketches = crops.pixels[pairs.photos], crops.pixels[pairs.sketches]
    plain, real, drawn = cells(photos), cells(sketches), cells(map(pairs.drawn, photos))
    photo_mean, sketch_mean = plain.mean(0), (real.mean(0) + drawn.mean(0)) / 2
    mirrored = [cells(photos[..., ::-1]) - photo_mean, cells(sketches[..., ::-1]) - sketch_mean]
    rows = np.concatenate([plain - photo_mean, real - sketch_mean, drawn - sketch_mean, *mirrored])
    index = np.concatenate(
        [pairs.photos, pairs.sketches, pairs.photos, pairs.photos, pairs.sketches]
    )
    unmirrored = len(index) - sum(map(len, mirrored))
    columns = []
    for number, head in enumerate(HEADS):
        settings = {"ridge": _RIDGE, "size": head.columns.stop - head.columns.start}
        if head.name == "detail":
            own = rows[:unmirrored, number], crops.picture[index[:unmirrored]]
            columns.append(projection(*own, fewest=2, **settings))
        else:  # one photo makes three rows, so four means a real second picture
            columns.append(projection(rows[:, number], crops.person[index], fewest=4, **settings))
    matrix = np.hstack(columns)
    steps = (np.abs(matrix).max(axis=0) / 127).astype(np.float32)
    levels = np.rint(matrix / steps).astype(np.int8)
    np.savez(
        options.out / "matcher.npz",
        levels=levels,
        steps=steps,
        photo_mean=photo_mean,
        sketch_mean=sketch_mean,
    )
    write_checksums(options.out)


if __name__ == "__main__":
    main()
