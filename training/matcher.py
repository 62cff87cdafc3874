"""Export the trained trunks, and learn the projections that turn their cells into a template."""

import csv
from pathlib import Path

import numpy as np

from sketchdesk.imaging.networks import Network
from sketchdesk.matching.cca import unit_length
from sketchdesk.matching.features.cells import CELLS, DEPTH, LAYERS
from sketchdesk.matching.models.builtin import HEADS, LEVELS
from training.crops import load_crops
from training.data import parser
from training.loop import write_checksums
from training.network import export_network
from training.projection import Differences, projection
from training.views import PAIRED, load_views

# How much each kind of difference is played down. Each was tried at nothing and at three times
# this, on validation people. Mirror images and `emphasis` gave most; the generated kinds, little.
_DRAWING = {"sketch": 0.4, "drawn": 0.1, "memory": 0.03, "kit": 0.03, "caricature": 0.15}
_PEOPLE = {"known": 1, "everyone": 0.5}
_SAME_PHOTO = {"sketch": 1, "drawn": 1, "memory": 0.5, "day": 0.3, "hidden": 0.3, "medium": 0.5}
_OTHER_DAY = _DRAWING | {"day": 1, "medium": 0.5}
_FOR_PEOPLE = {"within": _OTHER_DAY, "between": _PEOPLE, "ridge": 0.3, "emphasis": 0.1}
_FOR_PHOTOS = {"within": _SAME_PHOTO, "between": {"everyone": 1}, "ridge": 1.0, "emphasis": 0}
_CELL_RECIPES = {"identity": _FOR_PEOPLE, "texture": _FOR_PHOTOS, "edges": _FOR_PHOTOS}
_FOR_HEADS = _FOR_PEOPLE | {"within": _OTHER_DAY | {"mirror": 1, "hidden": 0.15}, "ridge": 0.5}
_HEAD_RECIPES = {head.name: _FOR_HEADS for head in HEADS} | {"detail": _FOR_PHOTOS}
_TRAIT_HEADS, _TRAIT_RIDGE = 2, 0.1


def fit_cells(views, differences):
    """Each layer's projections by cell, the means by kind, and every view's reduced cells."""
    each = {name: [] for name in (*LAYERS, "photo", "sketch")}
    reduced = {name: np.empty((len(views.face), CELLS, DEPTH), np.float32) for name in LAYERS}
    for cell in range(CELLS):
        rows = views.cells[cell].astype(np.float32)
        scatters, photo, sketch = differences.scatters(rows)
        each["photo"].append(photo)
        each["sketch"].append(sketch)
        for name, at in LAYERS.items():
            own = {kind: scatter[at, at] for kind, scatter in scatters.items()}
            matrix = projection(own, DEPTH, **_CELL_RECIPES[name])
            each[name].append(matrix)
            reduced[name][:, cell] = rows[:, at] @ matrix - photo[at] @ matrix
    arrays = {
        f"{name}_{'cells' if name in LAYERS else 'mean'}": np.array(each[name]) for name in each
    }
    return arrays, reduced


def fit_heads(views, differences, reduced, drawn):
    """Each head's projection and what each cell is worth to it; and every view's heads."""
    counted = np.square(views.visible).repeat(DEPTH, axis=1)
    arrays, described = {}, {}
    for layer, cells in reduced.items():
        rows = cells.reshape(len(cells), -1)
        scatters, _, sketch = differences.scatters(rows, counted[differences.copies["hidden"]])
        for head in (head for head in HEADS if head.layer == layer):
            matrix = projection(scatters, head.size, **_HEAD_RECIPES[head.name])
            worth = (scatters["everyone"] @ matrix * matrix).reshape(CELLS, -1).sum(axis=1).clip(0)
            arrays |= {head.name: matrix, f"{head.name}_worth": worth / worth.sum()}
            described[head.name] = unit_length((rows - drawn[:, None] * sketch) * counted @ matrix)
    return arrays, described


def fit_traits(crops, views, used, templates):
    """Ridge regression to apparent sex and decade. The labels are model-labelled, by person."""
    with open(Path(__file__).with_name("traits.csv"), encoding="utf-8", newline="") as file:
        labels = {name: (int(sex), int(decade)) for name, sex, decade in list(csv.reader(file))[1:]}
    rows = np.flatnonzero((used & np.isin(crops.person, list(labels)))[views.face])
    faces = views.face[rows]
    _, people, counts = np.unique(crops.person[faces], return_inverse=True, return_counts=True)
    weights = (1 + (crops.is_sketch & np.isin(crops.source, PAIRED))[faces]) / counts[people] ** 0.5
    known = np.column_stack([templates[rows], np.full(len(rows), LEVELS)])
    gram = known.T * weights @ known
    gram[np.diag_indices_from(gram)] += _TRAIT_RIDGE * gram.diagonal()[:-1].mean()
    slopes = np.linalg.solve(gram, known.T * weights @ [labels[one] for one in crops.person[faces]])
    return {"trait_slopes": slopes[:-1], "trait_means": slopes[-1] * LEVELS}


def save(path, arrays):
    stored = {}
    for name, array in arrays.items():
        stored[name] = array.astype(np.float32)
        if array.size > 100_000:
            steps = np.abs(stored[name]).max(axis=-2, keepdims=True) / 127
            stored |= {name: np.rint(array / steps).astype(np.int8), f"{name}_steps": steps}
    np.savez(path, **stored)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--for-validation", action="store_true", help="leave its people out")
    options = arguments.parse_args()
    crops, path = load_crops(options.data, options.work), options.out / "matcher.onnx"
    export_network(options.work, path, crops.pixels[:: len(crops.pixels) // 160])
    views = load_views(crops, Network(path.read_bytes(), path.name), options.work)
    # Real sketches are too scarce to leave any out at the end.
    spare = options.for_validation or np.isin(crops.person, crops.person[crops.source == "lfw"])
    used = ~(crops.held_out & spare)
    differences = Differences(crops, views, used)
    drawn = crops.is_sketch[views.face] | np.isin(views.kind, ("drawn", "memory", "kit"))
    cells, reduced = fit_cells(views, differences)
    heads, described = fit_heads(views, differences, reduced, drawn)
    templates = LEVELS * np.hstack([described[head.name] for head in HEADS[:_TRAIT_HEADS]])
    save(options.out / "matcher.npz", cells | heads | fit_traits(crops, views, used, templates))
    write_checksums(options.out)


if __name__ == "__main__":
    main()
