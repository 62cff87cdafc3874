"""Export the trained trunks, and learn the projections that turn their cells into a template."""

import csv
from pathlib import Path

import numpy as np

from sketchdesk.imaging.networks import Network
from sketchdesk.matching.cca import unit_length
from sketchdesk.matching.features.cells import CELLS, DEPTH, LAYERS
from sketchdesk.matching.features.templates import LAYER_OF, LEVELS
from sketchdesk.matching.models.builtin import HEADS
from training.crops import load_crops
from training.data import parser
from training.loop import write_checksums
from training.network import export_network
from training.projection import Differences, projection
from training.views import GENERATED, PAIRED, load_views

# How much each kind of difference is played down. Each was tried at nothing and at three times
# this, on validation people. Mirror images and `emphasis` gave most; the generated kinds, little.
_DRAWING = {"sketch": 0.3, "drawn": 0.1, "memory": 0.04, "kit": 0.05, "caricature": 0.2}
_PEOPLE = {"known": 1, "everyone": 0.5}
_SAME_PHOTO = {"sketch": 1, "drawn": 1, "memory": 0.5, "day": 0.3, "hidden": 0.3, "medium": 0.5}
_OTHER_DAY = _DRAWING | {"day": 1, "medium": 5}
_FOR_PEOPLE = {"within": _OTHER_DAY, "between": _PEOPLE, "ridge": 0.3, "emphasis": 0.1}
_FOR_PHOTOS = {"within": _SAME_PHOTO, "between": {"everyone": 1}, "ridge": 1.0, "emphasis": 0}
_CELL_RECIPES = {"identity": _FOR_PEOPLE, "texture": _FOR_PHOTOS, "edges": _FOR_PHOTOS}
_FOR_HEADS = _FOR_PEOPLE | {"within": _OTHER_DAY | {"mirror": 1, "hidden": 0.15}, "ridge": 0.5}
_HEAD_RECIPES = dict.fromkeys(LAYER_OF, _FOR_HEADS) | {
    "edges": _FOR_HEADS | {"within": _FOR_HEADS["within"] | {"mirror": 3}},
    "detail": _FOR_PHOTOS | {"within": _SAME_PHOTO | {"day": 0.6, "caricature": 0.15}},
    "shape": _FOR_HEADS | {"ridge": 0.002},
}
_PAINT_RIDGE, _TRAIT_RIDGE = 3, 0.1
_HUB_AXES = 48


def fit_cells(views, differences):
    """Each layer's projections by cell, the means by kind, and every view's reduced cells."""
    each = {name: [] for name in (*LAYERS, "photo", "sketch")}
    reduced = {name: np.empty((len(views.face), CELLS, DEPTH), np.float32) for name in LAYERS}
    for cell in range(CELLS):
        rows = views.cells[:, cell].astype(np.float32)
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
    """Each head's projection and what paint adds to it; and every view's heads."""
    arrays, described, hidden = {}, {}, differences.hidden
    lost = 1 - views.visible[hidden]
    by_loss = np.linalg.solve(lost.T @ lost + _PAINT_RIDGE * np.eye(CELLS, dtype="f"), lost.T)
    for layer, cells in (reduced | {"shape": views.shapes}).items():
        rows, counted = cells.reshape(len(cells), -1), np.ones((len(cells), 1), np.float32)
        if layer in LAYERS:
            counted = np.square(views.visible).repeat(DEPTH, axis=1)
        scatters, photo, sketch = differences.scatters(rows, counted[hidden])
        centred = (rows - np.where(drawn[:, None], sketch, photo)) * counted
        for head in (head for head in HEADS if LAYER_OF[head.name] == layer):
            arrays[head.name] = matrix = projection(scatters, head.size, **_HEAD_RECIPES[head.name])
            described[head.name] = LEVELS * unit_length(centred @ matrix)
            if layer in LAYERS:
                paint = differences.paint(rows, counted[hidden])
                arrays[f"{head.name}_paint"] = by_loss @ paint @ matrix
        if layer == "shape":
            arrays |= {"photo_shape": photo, "sketch_shape": sketch}
        if layer == "identity":
            worth = (scatters["everyone"] @ matrix * matrix).reshape(CELLS, -1).sum(axis=1).clip(0)
            arrays["worth"] = worth / worth.sum()
    return arrays, np.hstack([described[head.name] for head in HEADS])


def fit_hubs(crops, views, used, templates):
    """The directions in which sketches vary most. A usual photo reaches 1 along them.

    Half of the sketches are artists' portraits; the rest are caricatures and generated ones.
    """
    rng, source = np.random.default_rng(0), crops.source[views.face]
    used, real = used[views.face], crops.is_sketch[views.face] & (views.kind == "plain")
    drawn = real & (source == "fs2k_more")
    kinds = drawn, drawn, real & (source == "caricatures"), np.isin(views.kind, GENERATED)
    rows = np.concatenate([rng.choice(np.flatnonzero(used & kind), 600) for kind in kinds])
    # As in a search, where each head's cosine is divided by its spread.
    scales = np.concatenate(
        [[(one.weights["sketch"] / one.usual_spread) ** 0.5] * one.size for one in HEADS]
    )
    axes = scales[:, None] * np.linalg.svd(templates[rows] * scales, False)[2][:_HUB_AXES].T
    photos = unit_length(templates[~crops.is_sketch[views.face] & (views.kind == "plain")])
    return {"hub_axes": axes / np.linalg.norm(photos @ axes, axis=1).mean()}


def fit_traits(crops, views, used, templates):
    """Ridge regression to apparent sex and decade. The labels are model-labelled, by person."""
    with open(Path(__file__).with_name("traits.csv"), encoding="utf-8", newline="") as file:
        labels = {name: (int(sex), int(decade)) for name, sex, decade in list(csv.reader(file))[1:]}
    rows = np.flatnonzero((used & np.isin(crops.person, list(labels)))[views.face])
    faces = views.face[rows]
    _, people, counts = np.unique(crops.person[faces], return_inverse=True, return_counts=True)
    weights = (1 + (crops.is_sketch & np.isin(crops.source, PAIRED))[faces]) / counts[people] ** 0.5
    sexes = np.array([labels[one][0] for one in crops.person[faces]]) > 0
    weights /= np.where(sexes, weights[sexes].sum(), weights[~sexes].sum())  # most are men
    known = np.column_stack(
        [templates[rows, : HEADS[-1].columns.start], np.full(len(rows), LEVELS)]
    )
    gram = known.T * weights @ known
    gram[np.diag_indices_from(gram)] += _TRAIT_RIDGE * gram.diagonal()[:-1].mean()
    slopes = np.linalg.solve(gram, known.T * weights @ [labels[one] for one in crops.person[faces]])
    unread = (0, HEADS[-1].size), (0, 0)  # the detail head, which would learn hair and collars
    return {"trait_slopes": np.pad(slopes[:-1], unread), "trait_means": slopes[-1] * LEVELS}


def save(path, arrays):
    stored = {}
    for name, array in arrays.items():
        stored[name] = array.astype(np.float32)
        if array.size > 100_000:
            steps = np.abs(stored[name]).max(axis=-2, keepdims=True) / 127
            stored |= {name: np.rint(array / steps).astype(np.int8), f"{name}_steps": steps}
    np.savez(path, **stored)


def fit(crops, views, used):
    differences = Differences(crops, views, used)
    drawn = crops.is_sketch[views.face] | np.isin(views.kind, GENERATED)
    cells, reduced = fit_cells(views, differences)
    heads, templates = fit_heads(views, differences, reduced, drawn)
    traits, hubs = (one(crops, views, used, templates) for one in (fit_traits, fit_hubs))
    return cells | heads | traits | hubs


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--for-validation", action="store_true", help="leave its people out")
    options = arguments.parse_args()
    crops, path = load_crops(options.data, options.work), options.out / "matcher.onnx"
    export_network(options.work, path, crops.pixels[:: len(crops.pixels) // 160])
    views = load_views(crops, Network(path.read_bytes(), path.name), options.work)
    # Real sketches are too scarce to leave any out at the end.
    spare = options.for_validation or np.isin(crops.person, crops.person[crops.source == "lfw"])
    save(options.out / "matcher.npz", fit(crops, views, ~(crops.held_out & spare)))
    write_checksums(options.out)


if __name__ == "__main__":
    main()
