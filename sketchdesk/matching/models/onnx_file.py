"""The little of the ONNX format that adding a network needs. The numbers are onnx.proto's.

The `onnx` package would do this, but is far larger than the networks themselves.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from sketchdesk.core.arrays import Matrix

Fields = dict[int, list[memoryview]]

_FLOAT, _INT64, _INTS = 1, 7, 7
_NESTED = {
    "model": {7: "graph", 25: "function"},
    "function": {7: "node"},
    "graph": {1: "node", 5: "tensor", 15: "sparse"},
    "node": {5: "attribute"},
    "attribute": {5: "tensor", 6: "graph", 10: "tensor", 11: "graph", 22: "sparse", 23: "sparse"},
    "sparse": {1: "tensor", 2: "tensor"},
}
_FIRST_NODES = 4


def _varint(data: memoryview, at: int) -> tuple[int, int]:
    value = shift = 0
    while data[at] > 127 and shift < 63:
        value, shift, at = value | (data[at] & 127) << shift, shift + 7, at + 1
    return value | data[at] << shift, at + 1


def _fields(data: memoryview) -> Fields:
    """Each field's bytes, by its number. Raises LookupError unless this is a protocol buffer."""
    found: Fields = defaultdict(list)
    at = 0
    while at < len(data):
        tag, at = _varint(data, at)
        if tag & 7 == 2:
            size, at = _varint(data, at)
        else:
            size = _varint(data, at)[1] - at if tag & 7 == 0 else {1: 8, 5: 4}[tag & 7]
        found[tag >> 3].append(data[at : at + size])
        at += size
    return found


def has_external_data(model: bytes) -> bool:
    """Whether some weights lie in other files. Raises LookupError if it is not ONNX."""
    waiting = [("model", memoryview(model))]
    while waiting:
        kind, data = waiting.pop()
        fields = _fields(data)
        if kind == "tensor" and b"\1" in fields[14]:
            return True
        waiting += [
            (inner, one) for at, inner in _NESTED.get(kind, {}).items() for one in fields[at]
        ]
    return False


def normalises_itself(model: bytes) -> bool:
    """Whether its first steps expect pixels from 0 to 255, as in graphs exported from MXNet."""
    graph = _fields(_fields(memoryview(model))[7][0])
    nodes = [_fields(one) for one in graph[1]]
    tensors = {b"".join(one[8]): one for one in map(_fields, graph[5])}
    for node in nodes:
        if node[4] == [b"Constant"] and (values := _fields(node[5][0])[5]):
            tensors[bytes(node[2][0])] = _fields(values[0])
    inputs = (bytes(_fields(one)[1][0]) for one in graph[11])
    name = next((one for one in inputs if one not in tensors), b"")
    for _ in range(_FIRST_NODES):
        step = next((node for node in nodes if name in node[1]), None)
        if step is None:
            break
        operator, name = bytes(step[4][0]), bytes(step[2][0])
        sizes = [_size(tensors[key]) for key in map(bytes, step[1]) if key in tensors]
        if operator in (b"Sub", b"Add", b"Div", b"Mul") and sizes:
            if 0 < sizes[0] < 0.02 if operator == b"Mul" else sizes[0] > 50:
                return True
        elif operator == b"BatchNormalization":
            return len(sizes) == 4 and sizes[2] > 50  # its mean
        elif operator not in (b"Identity", b"Cast", b"Transpose"):
            break
    return False


def _size(tensor: Fields) -> float:
    kind = {b"\x01": "<f4", b"\x0a": "<f2", b"\x0b": "<f8"}.get(b"".join(tensor[2]))
    values = np.frombuffer(b"".join(tensor[9] + tensor[4] + tensor[10]), kind) if kind else ()
    return float(np.abs(values).max(initial=0))


def _field(number: int, *values: int | str | bytes) -> bytes:
    def varint(value: int) -> bytes:
        return bytes([value & 127 | 128]) + varint(value >> 7) if value > 127 else bytes([value])

    def encoded(value: int | bytes) -> bytes:
        if isinstance(value, int):
            return varint(number << 3) + varint(value)
        return varint(number << 3 | 2) + varint(len(value)) + value

    return b"".join(encoded(one.encode() if isinstance(one, str) else one) for one in values)


class GraphWriter:
    """A graph whose one input is named "face"."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def node(self, operator: str, *inputs: str | Matrix, **lists: Sequence[int]) -> str:
        """Add a step, and return the name of its output. An array is a constant."""
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"{operator}{len(self._parts)}"
        attributes = (
            _field(1, name) + _field(8, *values) + _field(20, _INTS)
            for name, values in lists.items()
        )
        node = _field(1, *names) + _field(2, output) + _field(4, operator) + _field(5, *attributes)
        self._parts.append(_field(1, node))
        return output

    def finished(self, face_shape: Sequence[int], output: str, length: int) -> bytes:
        def described(name: str, shape: Sequence[int]) -> bytes:
            tensor = _field(1, _FLOAT) + _field(2, _field(1, *(_field(1, side) for side in shape)))
            return _field(1, name) + _field(2, _field(1, tensor))

        ends = _field(11, described("face", face_shape)) + _field(
            12, described(output, (1, length))
        )
        graph = b"".join(self._parts) + _field(2, "network") + ends
        return _field(1, 8) + _field(7, graph) + _field(8, _field(2, 17))  # IR 8, operator set 17

    def _constant(self, values: Matrix) -> str:
        name = f"constant{len(self._parts)}"
        kind, stored = (_FLOAT, "<f4") if values.dtype.kind == "f" else (_INT64, "<i8")
        tensor = _field(1, *values.shape) + _field(2, kind) + _field(8, name)
        self._parts.append(_field(5, tensor + _field(9, values.astype(stored).tobytes())))
        return name
