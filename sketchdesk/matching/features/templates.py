"""Project a described face onto the heads of a template.

A head is linear in the cells, so a hidden cell is left out, and a score splits by region.
"""

import io
from functools import cache

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.core.queries import Kind
from sketchdesk.core.weights import shipped
from sketchdesk.matching.cca import unit_sum
from sketchdesk.matching.features.cells import CELLS, DEPTH, LAYERS, Description

LAYER_OF = {
    "identity": "identity",
    "texture": "texture",
    "edges": "edges",
    "shape": "shape",
    "detail": "texture",
}
"""What each head reads, in the order of a template. How much of each cell shows comes last."""
LEVELS, _FULLY_VISIBLE = 250, 100
"""In a template: the length of each head, and the value of a cell that shows whole."""


def template_parts(face: Description, shares: Matrix, kind: Kind) -> Matrix:
    """Rows that sum to a template before rounding.

    `shares` is (rows, CELLS): how much of each cell counts in each row. The last row also takes
    the shape, which belongs to no region.
    """
    weights, visible = matcher_weights(), shares.sum(axis=0)
    counted = shares * visible  # a cell that is partly hidden is partly paint
    portions = counted.sum(axis=1) / (counted.sum() + 1e-9)
    centred = (face.cells - weights[f"{kind}_mean"])[:, None]
    layers = {name: centred[..., at] @ weights[f"{name}_cells"] for name, at in LAYERS.items()}
    heads = []
    for name, layer in LAYER_OF.items():
        if layer in layers:
            rows = counted @ (layers[layer] @ weights[name].reshape(CELLS, DEPTH, -1))[:, 0]
            # Paint changes the cells around it too, and alike in every face.
            rows -= np.outer(portions, (1 - visible) @ weights[f"{name}_paint"])
        else:
            rows = np.zeros((len(shares), weights[name].shape[1]), np.float32)
            rows[-1] = (face.shape - weights[f"{kind}_shape"]) @ weights[name]
        heads.append(LEVELS * unit_sum(rows))
    return np.hstack([*heads, _FULLY_VISIBLE * shares])


def heads_in(templates: Matrix) -> Matrix:
    return templates[..., :-CELLS]


def visibility_in(templates: Matrix) -> Matrix:
    """From 0 to 1 for each cell."""
    visible: Matrix = templates[..., -CELLS:] / np.float32(_FULLY_VISIBLE)
    return visible


@cache
def matcher_weights() -> dict[str, Vector]:
    """As `training.matcher` made them. The large ones are stored in 8 bits, with their steps."""
    with np.load(io.BytesIO(shipped("matcher.npz"))) as arrays:
        names = (name for name in arrays if not name.endswith("_steps"))
        return {name: arrays[name] * arrays.get(f"{name}_steps", np.float32(1)) for name in names}
