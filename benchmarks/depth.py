"""The headline's depth to read, against where mates really rank."""

import numpy as np

from benchmarks.common import images, linked, options, show
from sketchdesk import Workspace
from sketchdesk.services.search.depth import chance_within, reading_depths

DEPTHS = (1, 5, 10, 20, 30, 50)


def main():
    args = options(__doc__)
    photos = (root := args.data / "other_photo") / "gallery"
    alike = [path for path in images(photos) if path.parent.name.startswith("fs")]
    gallery = linked(args.work / "alike", alike, photos)
    with Workspace(args.work / "depth") as workspace:
        report = workspace.evaluate.identification(gallery, root / "probes", person_from="folder")
    ranks, people = report.results[0].ranks, len(alike)
    found = np.array([np.mean(ranks <= depth) for depth in DEPTHS])

    def misfit(separation):
        return np.abs(found - [chance_within(one, people, separation) for one in DEPTHS]).sum()

    show("the separation that fits best", f"{min(np.arange(1, 4, 0.05), key=misfit):.2f}")
    for depth, share in zip(DEPTHS, found, strict=True):
        said = chance_within(depth, people)
        show(f"mates within {depth} of {people}: found (expected)", f"{share:.2f} ({said:.2f})")
    show("the depth in the headline", reading_depths(people)[0][0])


if __name__ == "__main__":
    main()
