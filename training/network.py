"""The two trained trunks as one network in 8 bits."""

import logging

import numpy as np
import torch
from onnxruntime import quantization
from torch import nn
from torch.nn import functional

from sketchdesk.matching.features.cells import CELLS, DEPTH, HEIGHT, OUTPUTS, WIDTH, network_input
from training.loop import export
from training.pairs import as_batch
from training.projection import projection
from training.trunk_model import Trunk

_CELL_RIDGE = 1.0
# The spread in `standardise`; and the brief trunk's ends, whose rounding its square root magnifies.
_EXACT = ["/Add", "/long/Add", "/conv1/Conv", "/Relu", "/MaxPool", "/AveragePool"]


class Joined(nn.Module):
    """The long trunk's two heads, and the brief trunk's layer2, projected cell by cell."""

    def __init__(self, work):
        super().__init__()
        self.long, self.brief = Trunk(), Trunk()
        for name, trunk in self.named_children():
            trunk.load_state_dict(torch.load(work / f"{name}.pt"))
        self.register_buffer("cell_means", torch.zeros(CELLS, 1, 128))
        self.register_buffer("cell_projections", torch.zeros(CELLS, 128, DEPTH))
        self.eval()

    def textures(self, images):
        """(CELLS, images, 128)."""
        roots = self.brief.maps(images)[0].float().sqrt()
        return functional.normalize(roots, dim=1).flatten(2).permute(2, 0, 1)

    def fit_cells(self, photos, sketches):
        """Keep in each cell what a photo and a sketch of it agree on."""

        def described(crops):
            batches = (as_batch(crops[start : start + 50]) for start in range(0, len(crops), 50))
            return torch.cat([self.textures(batch) for batch in batches], 1).numpy()

        with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
            sides = described(photos), described(sketches)
        rows = np.concatenate([side - side.mean(1, keepdims=True) for side in sides], 1)
        labels = np.tile(np.arange(len(photos)), 2)
        each = [projection(cell, labels, fewest=2, ridge=_CELL_RIDGE, size=DEPTH) for cell in rows]
        self.cell_means[:] = torch.from_numpy(np.concatenate(sides, 1).mean(1, keepdims=True))
        self.cell_projections[:] = torch.from_numpy(np.array(each))

    def forward(self, images):
        textures = (self.textures(images) - self.cell_means) @ self.cell_projections
        return *self.long(images), textures.permute(1, 2, 0)


class Examples(quantization.CalibrationDataReader):
    def __init__(self, crops):
        self.batches = ({"images": network_input([crop])} for crop in crops)

    def get_next(self):
        return next(self.batches, None)


def export_network(model, work, path, examples):
    export(model, (1, 1, HEIGHT, WIDTH), work / "float.onnx", list(OUTPUTS[:3]))
    logging.disable(logging.WARNING)
    quantization.quantize_static(
        work / "float.onnx",
        path,
        Examples(examples),
        op_types_to_quantize=["Conv", "Relu", "Add", "MaxPool", "AveragePool", "Concat"],
        nodes_to_exclude=_EXACT,
        per_channel=True,
        extra_options={"CalibMovingAverage": True, "CalibMovingAverageConstant": 0.02},
        activation_type=quantization.QuantType.QUInt8,
    )
