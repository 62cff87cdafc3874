"""Export the trained trunks, and learn the projections that turn their cells into a template."""

import numpy as np

from sketchdesk.imaging.networks import Network
from sketchdesk.matching.features.cells import OUTPUTS, describe_cells
from sketchdesk.matching.models.builtin import HEADS
from training.crops import load_crops
from training.data import parser
from training.loop import write_checksums
from training.network import Joined, export_network
from training.pairs import Pairs
from training.projection import projection

_RIDGE = 1.5
_REAL_SKETCH_WEIGHT = 3


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--for-validation", action="store_true", help="leave its people out")
    options = arguments.parse_args()
    crops, rng = load_crops(options.data, options.work), np.random.default_rng(0)
    if not options.for_validation:  # real sketches are too scarce to leave any out at the end
        crops.held_out &= crops.source == "lfw"
    pairs, path = Pairs(crops, rng, varied=True), options.out / "matcher.onnx"
    position = {crops.picture[photo]: at for at, photo in enumerate(pairs.photos)}
    copies = [sketch for sketch in pairs.sketches if crops.picture[sketch] in position]
    copied = [position[crops.picture[sketch]] for sketch in copies]
    photos, sketches = crops.pixels[pairs.photos], crops.pixels[copies]
    generated = np.array([pairs.drawn(photo) for photo in photos])

    model = Joined(options.work)
    model.fit_cells([*photos[::3], *photos[copied]], [*generated[::3], *sketches])
    export_network(model, options.work, path, [*photos[::60], *sketches[::8]])
    network = Network(path.read_bytes(), path.name)

    def cells(images):
        return np.array([describe_cells(network, np.ascontiguousarray(one)) for one in images])

    plain, real, drawn = cells(photos), cells(sketches), cells(generated)
    photo_mean, real_mean, drawn_mean = plain.mean(0), real.mean(0), drawn.mean(0)
    # The real sketches differ from the photos both in medium and in who sat for them. Taking out
    # all of that difference would erase age and sex; none of the second leaves faces that attract
    # every sketch.
    real_mean -= (plain[copied].mean(0) - photo_mean) / 2
    mirrored = [cells(photos[..., ::-1]) - photo_mean, cells(sketches[..., ::-1]) - real_mean]
    rows = np.concatenate([plain - photo_mean, real - real_mean, drawn - drawn_mean, *mirrored])
    index = np.concatenate([pairs.photos, copies, pairs.photos, pairs.photos, copies])
    unmirrored = len(index) - sum(map(len, mirrored))

    def learn(head):
        own, size = rows[:, OUTPUTS.index(head.output)], head.columns.stop - head.columns.start
        if head.name == "detail":
            pictures = crops.picture[index[:unmirrored]]
            return projection(own[:unmirrored], pictures, fewest=2, ridge=_RIDGE, size=size)
        # One photo makes three rows, so four means a real second picture.
        again = np.repeat(
            np.arange(len(own)), np.where(crops.is_sketch[index], _REAL_SKETCH_WEIGHT, 1)
        )
        return projection(own[again], crops.person[index[again]], fewest=4, ridge=_RIDGE, size=size)

    matrix = np.hstack([learn(head) for head in HEADS])
    steps = (np.abs(matrix).max(axis=0) / 127).astype(np.float32)
    np.savez(
        options.out / "matcher.npz",
        levels=np.rint(matrix / steps).astype(np.int8),
        steps=steps,
        photo_mean=photo_mean,
        sketch_mean=(real_mean + drawn_mean) / 2,
    )
    write_checksums(options.out)


if __name__ == "__main__":
    main()
