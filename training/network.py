"""The two trained trunks as one network in 8 bits."""

import logging

import torch
from onnxruntime import quantization
from torch import nn
from torch.nn import functional

from sketchdesk.matching.features.cells import HEIGHT, WIDTH, network_input
from training.loop import export
from training.trunk_model import Trunk

_ROOT_FLOOR = 0.01
# The spread in `standardise`; and the ends of the trunks, whose rounding the square root magnifies.
_EXACT = [
    "/Add", "/Add_1", "/Add_2", "/Add_3",
    "/conv1/Conv", "/Relu", "/MaxPool", "/conv1_1/Conv", "/Relu_1", "/MaxPool_1",
]  # fmt: skip


class Joined(nn.Module):
    """For each cell: the long trunk's layer3 and layer2, and the brief trunk's layer2.

    Each trunk reads its own plane of the input.
    """

    def __init__(self, work):
        super().__init__()
        self.long, self.brief = Trunk(), Trunk()
        self.long.load_state_dict(torch.load(work / "further.pt"))
        self.brief.load_state_dict(torch.load(work / "brief.pt"))

    def forward(self, images):
        middle, deep = self.long.maps(images[:, :1])
        layers = deep + _ROOT_FLOOR, middle + _ROOT_FLOOR, self.brief.maps(images[:, 1:])[0]
        cells = (layer.flatten(2).transpose(1, 2).sqrt() for layer in layers)
        return torch.cat([functional.normalize(layer, dim=2) for layer in cells], 2)


class Examples(quantization.CalibrationDataReader):
    def __init__(self, crops):
        self.batches = ({"images": network_input([crop]).repeat(2, axis=1)} for crop in crops)

    def get_next(self):
        return next(self.batches, None)


def export_network(work, path, examples):
    export(Joined(work), (1, 2, HEIGHT, WIDTH), work / "float.onnx", ["cells"])
    logging.disable(logging.WARNING)
    quantization.quantize_static(
        work / "float.onnx",
        path,
        Examples(examples),
        op_types_to_quantize=["Conv", "Relu", "Add", "MaxPool"],
        nodes_to_exclude=_EXACT,
        per_channel=True,
        reduce_range=True,  # 7-bit weights cannot overflow the fast sums of an x86 without VNNI
        extra_options={"CalibMovingAverage": True, "CalibMovingAverageConstant": 0.02},
        activation_type=quantization.QuantType.QUInt8,
    )
