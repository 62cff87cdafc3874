"""How many mates the shortlist loses: on real faces, and with those hidden among a million."""

from unittest.mock import patch

import numpy as np

from benchmarks.common import images, options, show
from benchmarks.crowd import MILLION, blends, real_workspace
from sketchdesk import Filters, InputError, Workspace, open_tile
from sketchdesk.core.parallel import ordered_map
from sketchdesk.matching.methods.best import Scorer
from sketchdesk.matching.models.registry import main_model
from sketchdesk.matching.scoring import shortlist
from sketchdesk.matching.scoring.fusion import Fusion
from sketchdesk.matching.scoring.memory_gallery import MemoryFaces
from sketchdesk.services.faces.probes import examine

TOP, _BLOCK = 50, 10_000


def read(args):
    """The real templates; and the sketches that no training saw, each with its mate's row."""
    paths = {path: path.parent.name for path in images(args.data / "other_photo/probes")}
    paths |= {path: path.stem for path in sorted(args.data.glob("cufsf/*/sketches/*"))}

    def probe(path):
        try:
            return examine(open_tile(path)).probe()
        except InputError:
            return None

    with Workspace(real_workspace(args)) as workspace:
        target = workspace.searching.gallery(Filters())
        keys = np.flatnonzero(target.references.faces.allowed)
        templates = target.references.faces.templates(main_model().id, keys)
        people = [person for person, _, _ in target.names(keys.tolist())]
    pairs = zip(ordered_map(probe, paths), paths.values(), strict=True)
    return templates, [(one, people.index(who)) for one, who in pairs if one and who in people]


class Gallery:
    def __init__(self, templates, searches):
        model, everyone = main_model(), np.arange(len(templates))
        codes = templates.take(model.code, axis=1)

        class Faces(MemoryFaces):
            def codes(self, _):
                return codes

            def with_siblings(self, keys):
                return keys, keys

        self.faces = Faces(everyone, {model.id: templates}, {}, None, everyone >= 0)
        self.fusion = Fusion(model.channels, self.faces)
        self.probes, self.mates = zip(*searches, strict=True)
        self.described = list(ordered_map(self.fusion.describe, self.probes))
        self.ranks = self._full_ranks()

    def _full_ranks(self):
        """A stranger is scored without the boost, which next to none of them reaches."""
        fusion, faces = self.fusion, self.faces
        aims = list(map(fusion.aim, (one.kind for one in self.probes), self.described))
        scaled = [list(zip(aim.weights, aim.channels, strict=True)) for aim in aims]
        queries = np.array([np.hstack([w * one.parts.sum(0) for w, one in row]) for row in scaled])
        bars = np.array([sum(w * one.offsets.sum() for w, one in row) for row in scaled])
        bars += [
            fusion.score(aim, fusion.vectors(faces, np.array([mate]))).sum() + 1e-3
            for aim, mate in zip(aims, self.mates, strict=True)
        ]

        def better(start):
            keys = np.arange(start, min(start + _BLOCK, faces.size()))
            scores = np.hstack(fusion.vectors(faces, keys)) @ queries.T.astype(np.float32)
            return (scores > bars).sum(axis=0)

        return 1 + sum(ordered_map(better, range(0, faces.size(), _BLOCK)))

    def report(self, name, count):
        scorer = Scorer(self.faces, self.fusion, count)
        aims = map(self.fusion.aim, (one.kind for one in self.probes), self.described)
        kept = np.array([
            mate in scorer.shortlisted([aim], np.ones(1), "same", 0)[0]
            for aim, mate in zip(aims, self.mates, strict=True)
        ])  # fmt: skip
        some = kept[self.ranks <= TOP]
        show(f"{name}; mates in the top {TOP}", f"{some.sum()} of {len(some)}: {some.mean():.2%}")


def main():
    templates, searches = read(options(__doc__))
    real, size = Gallery(templates, searches), len(templates)
    show("real photos, sketches", f"{size}, {len(searches)}")
    real.report("their own shortlist", shortlist.shortlist_size(size))
    with patch.multiple(shortlist, MANY_PHOTOS=0):
        count = round(shortlist.shortlist_size(MILLION) * size / MILLION)
        real.report(f"the share that a million gets: {count} photos", count)
        real.report("a sixth of that", count // 6)
    strangers, rng = np.delete(templates, real.mates, axis=0), np.random.default_rng(0)
    made = [blends(strangers, _BLOCK, rng) for _ in range(MILLION // _BLOCK)]
    million = Gallery(np.concatenate([templates, *made])[:MILLION], searches)
    million.report("among a million", shortlist.shortlist_size(MILLION))


if __name__ == "__main__":
    main()
