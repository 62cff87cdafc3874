"""The figures that the matcher's settings are chosen on. No test set is read."""

import numpy as np

from sketchdesk.imaging.alignment import HEAD
from sketchdesk.matching.channels import Probe
from sketchdesk.matching.features.regions import blank_covered
from sketchdesk.matching.models.builtin import HEADS, builtin
from sketchdesk.matching.scoring.fusion import Fusion
from sketchdesk.matching.scoring.memory_gallery import MemoryFaces
from sketchdesk.matching.scoring.score_normalisation import fit_strangers
from training.crops import cufsf_validation, load_crops, mate_ranks, summary
from training.data import parser


def gallery_of(photos, owners=None):
    keys = np.arange(len(photos))
    rows = {builtin().id: np.array([builtin().describe(photo) for photo in photos])}
    return MemoryFaces(
        keys if owners is None else owners, rows, {builtin().id: builtin().code}, None, keys >= 0
    )


def probes_of(crops, kind, *, covered_rows=0):
    keep = np.ones((HEAD.height, HEAD.width), np.float32)
    keep[:covered_rows] = 0
    return [
        Probe(blank_covered(crop, HEAD.anchors, keep), HEAD.anchors, keep, kind) for crop in crops
    ]


def scores_of(faces, probes, cohort=None):
    """Of every photo, with the matcher adapted to `cohort` alone."""
    fusion = Fusion(HEADS, faces if cohort is None else faces.only(cohort))
    return fusion.matrix(faces, np.arange(len(faces.owners)), probes)


def standouts(scores, kind):
    ordered = (np.sort(row[np.isfinite(row)])[::-1] for row in scores)
    return np.array(
        [row[0] > fit_strangers(row, len(row), [kind]).standout_score for row in ordered]
    )


class Validation:
    def __init__(self, data, work):
        self.crops = crops = load_crops(data, work)
        self.photos = np.flatnonzero(crops.held_out & ~crops.is_sketch)
        self.sketches = np.flatnonzero(crops.held_out & crops.is_sketch)
        self.faces = gallery_of(crops.pixels[self.photos])
        firsts = np.unique(crops.person[self.photos], return_index=True)[1]
        self.one_each = np.isin(np.arange(len(self.photos)), firsts)
        self.probes = {
            "sketch": (self.sketches, probes_of(crops.pixels[self.sketches], "sketch")),
            "photo": (self.photos, probes_of(crops.pixels[self.photos], "photo")),
        }
        photos, sketches = cufsf_validation(data)
        self.cufsf = gallery_of(photos)
        self.cufsf_probes = [probes_of(sketches, "sketch", covered_rows=rows) for rows in (0, 48)]

    def other_photo(self, kind):
        (rows, probes), crops = self.probes[kind], self.crops
        scores, own_set = (
            scores_of(self.faces, probes, self.one_each),
            crops.source[self.photos] != "lfw",
        )
        absent = np.where(crops.person[rows][:, None] == crops.person[self.photos], -np.inf, scores)
        line = f"{kind}: {summary(mate_ranks(crops, scores, rows, self.photos))}"
        if kind == "sketch":
            alone = mate_ranks(crops, scores[:, own_set], rows, self.photos[own_set])
            line += f", FS2K alone {summary(alone)}"
        return f"{line}, standouts if absent {standouts(absent[:, self.one_each], kind).mean():.1%}"

    def same_photo(self):
        plain, covered = (scores_of(self.cufsf, probes) for probes in self.cufsf_probes)
        first, first_covered = (
            one.argmax(axis=1) == np.arange(len(one)) for one in (plain, covered)
        )
        absent = np.where(np.eye(len(plain), dtype=bool), -np.inf, plain)
        return (
            f"cufsf/train: {first.mean():.1%}, covered {first_covered.mean():.1%}, "
            f"right standouts {(first & standouts(plain, 'sketch')).mean():.1%}, "
            f"if absent {standouts(absent, 'sketch').mean():.1%}"
        )


def main():
    options = parser(__doc__).parse_args()
    validation = Validation(options.data, options.work)
    print(
        validation.other_photo("sketch"),
        validation.other_photo("photo"),
        validation.same_photo(),
        sep="\n",
    )


if __name__ == "__main__":
    main()
