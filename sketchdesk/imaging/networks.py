"""Run ONNX networks."""

import os
from functools import cache
from typing import Any

import numpy as np

from sketchdesk.core.arrays import Matrix
from sketchdesk.core.errors import ModelError
from sketchdesk.core.weights import shipped


class Network:
    """One thread per call, and safe to call from many: callers spread images over the cores."""

    def __init__(
        self, weights: bytes, name: str, *, may_overflow: bool = True, any_size: bool = False
    ) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # On x86 without VNNI, the fast 8-bit sums would overflow.
        if may_overflow:
            options.add_session_config_entry("session.x64quantprecision", "1")
        # Else it keeps a plan for each size, and the memory of its largest pictures, for good.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = not any_size
        options.log_severity_level = 4
        self._name = name
        try:
            self._session: Any = onnxruntime.InferenceSession(
                weights, options, providers=["CPUExecutionProvider"]
            )
            self._input: str = self._session.get_inputs()[0].name
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise ModelError(f"the model {name} is damaged or not ONNX: {error}") from error

    def __call__(self, batch: Matrix) -> list[Matrix]:
        feed = {self._input: np.ascontiguousarray(batch, np.float32)}
        try:
            outputs: list[Matrix] = self._session.run(None, feed)
        except Exception as error:
            raise ModelError(f"the model {self._name} failed to run: {error}") from error
        return outputs


@cache
def shipped_network(name: str) -> Network:
    """Its weights have 7 bits at most, so they need no guard against overflow."""
    return Network(shipped(f"{name}.onnx"), name, may_overflow=False, any_size=name == "detector")
