"""Export the trained trunk in 8 bits, and learn the projections that make its templates."""

import logging

import torch
from onnxruntime import quantization

from sketchdesk.matching.cells import HEIGHT, WIDTH, network_input
from training.loop import export
from training.trunk_model import Trunk


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, crops):
        self.batches = ({"images": network_input([crop])} for crop in crops)

    def get_next(self):
        return next(self.batches, None)


def export_trunk(work, path, examples):
    model = Trunk()
    model.load_state_dict(torch.load(work / "trunk.pt"))
    export(model, (1, 1, HEIGHT, WIDTH), work / "trunk.onnx", ["identity", "detail"])
    logging.disable(logging.WARNING)
    quantization.quantize_static(
        work / "trunk.onnx",
        path,
        Calibration(examples),
        op_types_to_quantize=["Conv", "Relu", "Add", "MaxPool", "AveragePool", "Concat"],
        nodes_to_exclude=["/Add"],  # the spread in `standardise`
        per_channel=True,
        reduce_range=True,  # 7-bit weights cannot overflow on processors without VNNI
        activation_type=quantization.QuantType.QUInt8,
    )
