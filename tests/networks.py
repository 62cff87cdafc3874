"""Tiny ONNX networks that stand in for a face-recognition model."""

import json

import onnx
from onnx import TensorProto, helper

_POOLED = [
    helper.make_node("AveragePool", ["face"], ["pooled"], kernel_shape=[4, 4], strides=[4, 4]),
    helper.make_node("Flatten", ["pooled"], ["pixels"]),
]
_LAST_NODES = {
    "pixels": [helper.make_node("MeanVarianceNormalization", ["pixels"], ["embedding"], axes=[1])],
    "constant": [
        helper.make_node("Sub", ["pixels", "pixels"], ["zeros"]),
        helper.make_node("Exp", ["zeros"], ["embedding"]),
    ],
    "noise": [helper.make_node("RandomNormalLike", ["pixels"], ["embedding"], seed=1.0)],
}


def write_identity_model(folder, kind="pixels"):
    """Returns the manifest's path. The model is named `kind`; only "pixels" passes its test."""
    face = helper.make_tensor_value_info("face", TensorProto.FLOAT, [1, 3, 48, 48])
    embedding = helper.make_tensor_value_info("embedding", TensorProto.FLOAT, [1, 432])
    graph = helper.make_graph([*_POOLED, *_LAST_NODES[kind]], kind, [face], [embedding])
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(model, folder / f"{kind}.onnx")
    manifest = {
        "name": kind,
        "file": f"{kind}.onnx",
        "width": 48,
        "height": 48,
        "anchors": [[15, 20], [33, 20], [24, 39]],
        "scale": 1 / 255,
    }
    path = folder / f"{kind}.json"
    path.write_text(json.dumps(manifest), encoding="utf-8")
    return path
