"""The figures that the matcher's settings are chosen on. No test set is read."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from sketchdesk.imaging.alignment import HEAD, align
from sketchdesk.imaging.detection import find_faces
from sketchdesk.matching.channels import Probe
from sketchdesk.matching.models.builtin import builtin
from sketchdesk.matching.scoring.fusion import Fusion
from sketchdesk.matching.scoring.memory_gallery import MemoryFaces
from sketchdesk.matching.scoring.score_normalisation import fit_strangers
from training.crops import load_crops, summary
from training.data import parser
from training.witness import Kit, remembered


@dataclass
class Gallery:
    """One photo a person, the mates' too: adapting to the strangers alone would flatter them."""

    templates: np.ndarray
    probes: list
    mates: np.ndarray  # each probe's row

    def faces(self):
        keys = np.arange(len(self.templates))
        return MemoryFaces(keys, {builtin().id: self.templates}, {}, None, keys >= 0)

    def outcomes(self):
        """Each mate's rank, and whether anyone stands out, with the mate and without."""
        faces = self.faces()
        scores = Fusion(builtin().channels, faces).matrix(faces, faces.owners, self.probes)
        for row, mate, probe in zip(scores, self.mates, self.probes, strict=True):
            standouts = (stands_out(one, probe.kind) for one in (row, np.delete(row, mate)))
            yield (row >= row[mate]).sum(), *standouts


def stands_out(scores, kind):
    ordered = np.sort(scores)[::-1]
    return ordered[0] > fit_strangers(ordered, len(ordered), [kind]).standout_score


def probes_of(crops, kind="sketch"):
    return [Probe.of_face(crop, HEAD.anchors, kind) for crop in crops]


def other_photos(crops, kind, galleries):
    """Held-out people's pictures, each against galleries with another photo of that person."""
    rng, photos = np.random.default_rng(0), np.flatnonzero(~crops.is_sketch)
    asked = np.flatnonzero(crops.held_out & (crops.is_sketch == (kind == "sketch")))
    probes = probes_of(crops.pixels[asked], kind)
    template = cache(lambda photo: builtin().template(crops.pixels[photo], HEAD.anchors))
    for _ in range(galleries):
        chosen = rng.permutation(photos)
        chosen = chosen[np.unique(crops.person[chosen], return_index=True)[1]]
        same = crops.person[asked, None] == crops.person[chosen]
        used, mates = np.nonzero(same & (crops.picture[asked, None] != crops.picture[chosen]))
        yield Gallery(np.array([*map(template, chosen)]), [probes[one] for one in used], mates)


def aligned(folder):
    greys = (cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in sorted(folder.iterdir()))
    return np.array([align(grey, find_faces(grey)[0].points) for grey in greys])


def validation_sets(data, work):
    """By name, a list of galleries. CUFSF's training pairs stand for an unseen artist."""
    crops, rng = load_crops(data, work), np.random.default_rng(1)
    photos, sketches = (aligned(data / "cufsf/train" / side) for side in ("photos", "sketches"))
    kit = Kit(aligned(data / "london/neutral"), rng)
    studio = np.array([builtin().template(one, HEAD.anchors) for one in photos])
    drawings = {
        "CUFSF": sketches,
        "CUFSF, misremembered": [remembered(one, sketches, rng) for one in sketches],
        "CUFSF, from a kit": [kit.assembled(one) for one in photos],
    }
    lfw = crops.only("lfw")
    return {
        "FS2K": [*other_photos(crops.only("other_photo"), "sketch", 12)],
        "caricatures": [*other_photos(crops.only("caricatures"), "sketch", 4)],
        "LFW photos": [*other_photos(lfw.where(lfw.held_out), "photo", 2)],
    } | {
        name: [Gallery(studio, probes_of(drawn), np.arange(len(studio)))]
        for name, drawn in drawings.items()
    }


def report(sets):
    for name, galleries in sets.items():
        ranks, present, absent = np.array([row for one in galleries for row in one.outcomes()]).T
        right = np.mean(present * (ranks == 1))
        print(
            f"{name}: {summary(ranks)}; standouts: right {right:.1%}, if absent {absent.mean():.1%}"
        )


if __name__ == "__main__":
    options = parser(__doc__).parse_args()
    report(validation_sets(options.data, options.work))
