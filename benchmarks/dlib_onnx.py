"""Convert dlib's face-recognition ResNet to an identity model, for tests and benchmarks only.

The weights are dlib_face_recognition_resnet_model_v1.dat, in the face_recognition_models package.
"""

import argparse
import json
import re
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from sketchdesk.core.arrays import Matrix
from sketchdesk.core.errors import ModelError
from sketchdesk.matching.models.manifest import Manifest

_SIDE = 150
_LENGTH = 128
_BLOCKS = 14
# The mean place of find_faces' points in dlib's own chips of 101 LFW photos.
_ANCHORS = ((46.2, 45.7), (101.1, 45.7), (73.5, 105.2))


class _Stream:
    """dlib's serialisation. Layers follow from input to output, each after its name."""

    def __init__(self, dat: Path) -> None:
        self._dat, self._data, self._at = dat, dat.read_bytes(), 0

    def skip_to(self, layer: str) -> None:
        found = re.compile(f"\x01{len(layer):c}{layer}".encode()).search(self._data, self._at)
        if not found:
            raise ModelError(f"{self._dat} is not dlib's face ResNet: it lacks a {layer} layer")
        self._at = found.end()

    def _take(self, count: int) -> bytes:
        self._at += count
        if self._at > len(self._data):
            raise ModelError(f"{self._dat} is cut short")
        return self._data[self._at - count : self._at]

    def integer(self) -> int:
        """A byte of sign and length, then the magnitude."""
        (head,) = self._take(1)
        magnitude = int.from_bytes(self._take(head & 0x0F), "little")
        return -magnitude if head & 0x80 else magnitude

    def integers(self, count: int) -> list[int]:
        return [self.integer() for _ in range(count)]

    def real(self) -> float:
        mantissa, exponent = self.integers(2)
        return mantissa * 2.0**exponent

    def tensor(self) -> Matrix:
        _version, *shape = self.integers(5)
        return np.frombuffer(self._take(4 * int(np.prod(shape))), "<f4")


@dataclass(frozen=True)
class _Map:
    """A square feature map in the graph."""

    name: str
    channels: int
    side: int


class _Graph:
    def __init__(self, stream: _Stream) -> None:
        self._stream = stream
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def node(self, operator: str, *inputs: str | Matrix, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: Matrix) -> str:
        self.constants.append(numpy_helper.from_array(values, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def convolve(self, source: _Map) -> _Map:
        """The file's next convolution, with the affine layer after it folded in."""
        self._stream.skip_to("con_4")
        values = self._stream.tensor()
        filters, kernel, _, stride, _, pad, _ = self._stream.integers(7)
        self._stream.skip_to("affine_")
        gain, shift = self._stream.tensor().reshape(2, filters)
        weights = values[:-filters].reshape(filters, source.channels, kernel, kernel)
        folded = weights * gain[:, None, None, None], values[-filters:] * gain + shift
        name = self.node("Conv", source.name, *folded, strides=[stride] * 2, pads=[pad] * 4)
        return _Map(name, filters, (source.side + 2 * pad - kernel) // stride + 1)

    def rectify(self, source: _Map) -> _Map:
        return _Map(self.node("Relu", source.name), source.channels, source.side)

    def halve(self, operator: str, source: _Map, kernel: int) -> _Map:
        name = self.node(operator, source.name, kernel_shape=[kernel] * 2, strides=[2, 2])
        return _Map(name, source.channels, (source.side - kernel) // 2 + 1)

    def residual(self, source: _Map) -> _Map:
        branch = self.convolve(self.rectify(self.convolve(source)))
        shortcut = source if branch.side == source.side else self.halve("AveragePool", source, 2)
        # dlib adds maps of unequal shape as if zeros lay beyond the smaller one's far edges.
        shape = branch.channels, shortcut.side
        total = self.node("Add", self._padded(branch, *shape), self._padded(shortcut, *shape))
        return self.rectify(_Map(total, *shape))

    def _padded(self, source: _Map, channels: int, side: int) -> str:
        after = [0, channels - source.channels, side - source.side, side - source.side]
        if not any(after):
            return source.name
        return self.node("Pad", source.name, np.array([0] * 4 + after, np.int64))


def _network(stream: _Stream) -> onnx.ModelProto:
    graph = _Graph(stream)
    features = graph.halve("MaxPool", graph.rectify(graph.convolve(_Map("face", 3, _SIDE))), 3)
    for _ in range(_BLOCKS):
        features = graph.residual(features)
    pooled = graph.node("Flatten", graph.node("GlobalAveragePool", features.name))
    stream.skip_to("fc_2")
    outputs, inputs = stream.integers(2)
    embedding = graph.node("MatMul", pooled, stream.tensor().reshape(inputs, outputs))
    body = helper.make_graph(
        graph.nodes,
        "dlib-resnet",
        [helper.make_tensor_value_info("face", onnx.TensorProto.FLOAT, ["N", 3, _SIDE, _SIDE])],
        [helper.make_tensor_value_info(embedding, onnx.TensorProto.FLOAT, ["N", _LENGTH])],
        graph.constants,
    )
    return helper.make_model_gen_version(body, opset_imports=[helper.make_opsetid("", 17)])


def convert(dat: Path, folder: Path) -> Path:
    """Write the network and its manifest into the folder. Returns the manifest's path."""
    stream = _Stream(dat)
    stream.skip_to("input_rgb_image_sized")
    mean = tuple(round(stream.real(), 3) for _ in "rgb")
    network = _network(stream).SerializeToString()
    manifest = Manifest(
        "dlib-resnet",
        "model.onnx",
        _SIDE,
        _SIDE,
        _ANCHORS,
        mean=mean,
        scale=1 / 256,
        sha256=sha256(network).hexdigest(),
        licence="CC0-1.0",
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / manifest.file).write_bytes(network)
    path = folder / "manifest.json"
    path.write_text(json.dumps(asdict(manifest), indent=2) + "\n", encoding="utf-8")
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dat", type=Path, help="dlib's weights")
    parser.add_argument("folder", type=Path, help="where the model and its manifest go")
    arguments = parser.parse_args()
    print(convert(arguments.dat, arguments.folder))
