import numpy as np
import onnx

from sketchdesk.core.weights import checksums, shipped


def test_shipped_weights_cannot_overflow_the_fast_8_bit_sums():
    """Two products of 255 and a weight must fit in 16 bits."""
    kernels = [
        onnx.numpy_helper.to_array(one).astype(int)
        for name in checksums()
        if name.endswith(".onnx")
        for one in onnx.load_from_string(shipped(name)).graph.initializer
        if one.data_type == onnx.TensorProto.INT8 and len(one.dims) > 1
    ]
    assert max(np.abs(one).max() for one in kernels) <= 64
