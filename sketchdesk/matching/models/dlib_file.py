"""dlib's face-recognition ResNet, from dlib's own file format to ONNX."""

import math
from dataclasses import dataclass

import numpy as np

from sketchdesk.core.arrays import Matrix
from sketchdesk.matching.models.onnx_file import GraphWriter

SIDE = 150


class _Stream:
    """dlib's serialisation. Layers follow from input to output, each after its name."""

    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def find(self, layer: str) -> int:
        """Where the next such layer's values start; past the end if there is none."""
        marker = f"\x01{len(layer):c}{layer}".encode()
        found = self._data.find(marker, self._at)
        return found + len(marker) if found >= 0 else len(self._data) + 1

    def skip_to(self, layer: str) -> None:
        self._at = self.find(layer)
        self._take(0)

    def integers(self, count: int) -> list[int]:
        """Each is a byte of sign and length, then the magnitude. None that is needed is signed."""
        return [int.from_bytes(self._take(self._take(1)[0] & 15), "little") for _ in range(count)]

    def tensor(self) -> Matrix:
        _version, *shape = self.integers(5)
        return np.frombuffer(self._take(4 * math.prod(shape)), "<f4")

    def _take(self, count: int) -> bytes:
        self._at += count
        if self._at > len(self._data):
            raise ValueError("it ends too soon")
        return self._data[self._at - count : self._at]


@dataclass(frozen=True)
class _Map:
    """A square feature map in the graph."""

    name: str
    channels: int
    side: int


class _ResNet(GraphWriter):
    def __init__(self, stream: _Stream) -> None:
        super().__init__()
        self._stream = stream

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
        return _Map(name, filters, (source.side + 2 * pad - kernel) // max(stride, 1) + 1)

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
        return self.node("Pad", source.name, np.array([0] * 4 + after))


def onnx_from_dlib(data: bytes) -> bytes:
    """Raises ValueError for any other file. The result takes the input of the preset "dlib"."""
    stream = _Stream(data)
    stream.skip_to("input_rgb_image_sized")
    graph, last_layer = _ResNet(stream), stream.find("fc_2")
    features = graph.halve("MaxPool", graph.rectify(graph.convolve(_Map("face", 3, SIDE))), 3)
    while stream.find("con_4") < last_layer:
        features = graph.residual(features)
    pooled = graph.node("Flatten", graph.node("GlobalAveragePool", features.name))
    stream.skip_to("fc_2")
    outputs, inputs = stream.integers(2)
    embedding = graph.node("MatMul", pooled, stream.tensor().reshape(inputs, outputs))
    return graph.finished((1, 3, SIDE, SIDE), embedding, outputs)
