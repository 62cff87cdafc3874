"""Tiny ONNX networks that stand in for a face-recognition model."""

import json

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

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


def write_arcface_like(path, *first_steps, **saving):
    """112 pixels in. Each step is an operator and its constant. Raw pixels would saturate it."""
    nodes, constants, name = [], [], "face"
    for operator, value in first_steps:
        constants.append(numpy_helper.from_array(np.full(1, value, np.float32), f"by {operator}"))
        nodes.append(helper.make_node(operator, [name, constants[-1].name], [name := operator]))
    constants.append(numpy_helper.from_array(np.ones(588, np.float32), "ones"))
    nodes += [
        helper.make_node("AveragePool", [name], ["small"], kernel_shape=[8, 8], strides=[8, 8]),
        helper.make_node("Flatten", ["small"], ["flat"]),
        helper.make_node("Mul", ["flat", "ones"], ["scaled"]),
        helper.make_node("Tanh", ["scaled"], ["embedding"]),
    ]
    face = helper.make_tensor_value_info("face", TensorProto.FLOAT, [1, 3, 112, 112])
    embedding = helper.make_tensor_value_info("embedding", TensorProto.FLOAT, [1, 588])
    graph = helper.make_graph(nodes, "arcface", [face], [embedding], constants)
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    onnx.save(model, path, **saving)
    return path


def dlib_layers():
    """A stem and two residual blocks, of which the second halves: (weights, bias, stride, pad)."""
    rng = np.random.default_rng(0)
    shapes = [
        (8, 3, 7, 2, 0),
        (8, 8, 3, 1, 1),
        (8, 8, 3, 1, 1),
        (64, 8, 3, 2, 0),
        (64, 64, 3, 1, 1),
    ]
    return [
        (
            rng.normal(size=(out, into, side, side)) / side / into**0.5,
            rng.normal(size=out) / 9,
            *rest,
        )
        for out, into, side, *rest in shapes
    ], rng.normal(size=(64, 32))


def dlib_file():
    """Those layers as dlib saves them. Each is followed by an affine one: times 2, plus 0.1."""

    def integers(*values):
        return b"".join(b"\4" + value.to_bytes(4, "little") for value in values)

    def layer(name, *parts):
        return bytes([1, len(name)]) + name.encode() + b"".join(parts)

    def tensor(*arrays):
        values = np.concatenate([np.ravel(one) for one in arrays]).astype("<f4")
        return integers(2, len(values), 1, 1, 1) + values.tobytes()

    (layers, last), data = dlib_layers(), layer("input_rgb_image_sized")
    for weights, bias, stride, pad in layers:
        out, _, side, _ = weights.shape
        settings = integers(out, side, side, stride, stride, pad, pad)
        data += layer("con_4", tensor(weights, bias), settings)
        data += layer("affine_", tensor(np.full(out, 2), np.full(out, 0.1)))
    return data + layer("fc_2", integers(32, 64), tensor(last))
