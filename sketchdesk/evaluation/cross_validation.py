"""What training on solved pairs would gain, measured on people it has not seen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Vector
from sketchdesk.core.parallel import collect
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.evaluation.metrics import bootstrap_interval, mate_ranks
from sketchdesk.imaging.alignment import HEAD
from sketchdesk.matching.channels import Probe
from sketchdesk.matching.methods.mcca import train_mcca
from sketchdesk.matching.methods.mcca_pairs import MOST_MADE_PAIRS, made_pairs, paper_features
from sketchdesk.matching.methods.trained import TrainedChannel, train_on_templates
from sketchdesk.matching.models.registry import main_model
from sketchdesk.matching.scoring.fusion import Fusion
from sketchdesk.matching.scoring.memory_gallery import MemoryFaces

FOLDS = 3
FEWEST_PEOPLE = 12
_WEIGHTS = (0.25, 0.5, 1.0)  # against the built-in heads together
_QUICK_MEMBERS = 20
_MCCA_STRANGERS = 300
"""Their features take 0.5 MB each."""


@dataclass(frozen=True, eq=False)
class Pair:
    person: str
    photo: Pixels
    sketch: Pixels
    photo_hash: str
    sketch_hash: str


@dataclass(frozen=True, eq=False)
class Strangers:
    """Other people, searched with each fold's own: among a few, every sketch comes first."""

    templates: Matrix
    crop: Callable[[int], Pixels]


@dataclass(frozen=True)
class Gain:
    """The share of held-out sketches whose person came first, among so many people."""

    before: float
    after: float
    people: int = 0


@dataclass(frozen=True)
class Validation:
    best: Gain
    mcca: Gain | None
    weight: float
    """For the trained ensemble in the default method; 0 unless it surely helps."""
    gallery_people: int
    mcca_gains: bool = False
    """Whether MCCA's gain is larger than chance would give."""


def pair_templates(pairs: Sequence[Pair], progress: Progress) -> tuple[Matrix, Matrix]:
    def describe(pair: Pair) -> tuple[Vector, Vector]:
        sketch = Probe.of_face(pair.sketch, HEAD.anchors, "sketch")
        return main_model().template(pair.photo, HEAD.anchors), main_model().probe_template(sketch)

    photos, sketches = zip(*collect(describe, pairs, progress, "Describing the pairs"), strict=True)
    return np.array(photos), np.array(sketches)


def cross_validate(
    pairs: Sequence[Pair],
    progress: Progress = SILENT,
    strangers: Strangers | None = None,
    *,
    with_mcca: bool = True,
) -> Validation | None:
    """None for too few people to tell anything."""
    names, people = np.unique([pair.person for pair in pairs], return_inverse=True)
    if len(names) < FEWEST_PEOPLE:
        return None
    fold_of = np.random.default_rng(0).permutation(len(names))[people] % FOLDS

    def outcomes(scores_of: Callable[[Sequence[Pair], Vector], Iterator[Matrix]]) -> Matrix:
        """(the three `_outcomes`, variants, pairs)."""
        folds = []
        for fold in range(FOLDS):
            progress.report("Cross-validating", fold, FOLDS)
            held = fold_of == fold
            matrices = scores_of(list(compress(pairs, held)), held)
            folds.append(np.stack([_outcomes(scores, people[held]) for scores in matrices], axis=1))
        return np.concatenate(folds, axis=2)

    templates, among = pair_templates(pairs, progress), len(names) // FOLDS
    others = strangers.templates if strangers else templates[0][:0]
    hits, leads, beaten = outcomes(partial(_default_scores, templates, others))
    chosen, rates = 1 + int(leads[1:-1].mean(axis=1).argmax()), hits.mean(axis=1).tolist()
    tested = people[np.argsort(fold_of, kind="stable")]
    gain = bootstrap_interval(leads[chosen] - leads[0], tested)
    # Telling the pairs' photos from the strangers' is no gain: it must know faces within them.
    knows_faces = bootstrap_interval(beaten[-1], tested)[0] > 0.5
    no_loss = rates[chosen] >= rates[0] and beaten[chosen].mean() >= beaten[0].mean()
    weight = _WEIGHTS[chosen - 1] if gain[0] > 0 and knows_faces and no_loss else 0.0
    mcca, mcca_gains = None, False
    if with_mcca:
        sides = [one.photo for one in pairs], [one.sketch for one in pairs]
        rows = range(min(len(others), _MCCA_STRANGERS))
        crops = collect(strangers.crop, rows, progress, "Reading photos") if strangers else []
        features = [paper_features(side, progress) for side in ([*sides[0], *crops], sides[1])]
        before, after = outcomes(partial(_mcca_scores, features, crops))[0]
        mcca = Gain(float(before.mean()), float(after.mean()), among + len(crops))
        mcca_gains = bootstrap_interval(after - before, tested)[0] > 0
    best = Gain(rates[0], rates[chosen], among + len(others))
    return Validation(best, mcca, weight, best.people, mcca_gains)


def _outcomes(scores: Matrix, people: Vector) -> tuple[Vector, Vector, Vector]:
    """Whether each sketch's person came first; a soft form of that, which breaks ties at 100%;
    and the share of the other pairs' photos that they were ahead of.

    Where a person has other photos, the one that the sketch was paired with is left out.
    """
    columns = np.r_[people, -1 - np.arange(scores.shape[1] - len(people))]  # then the strangers
    own = people[:, None] == columns
    scores = (scores - scores.mean(axis=1, keepdims=True)) / (
        scores.std(axis=1, keepdims=True) + 1e-9
    )
    repeated = np.flatnonzero(own.sum(axis=1) > 1)
    scores[repeated, repeated] = -np.inf
    mate, others = np.where(own, scores, -np.inf).max(axis=1), ~own & (columns >= 0)
    beaten = (others & (scores < mate[:, None])).sum(axis=1) / others.sum(axis=1)
    lead = mate - np.where(own, -np.inf, scores).max(axis=1)
    return mate_ranks(scores, people, columns) == 1, np.tanh(lead), beaten


def _mcca_scores(
    features: Sequence[Matrix], strangers: Sequence[Pixels], tested: Sequence[Pair], held: Vector
) -> Iterator[Matrix]:
    """Untrained, then trained. A fifth of the members is enough to compare them."""
    gallery = [*(pair.photo for pair in tested), *strangers]
    drawn = np.random.default_rng(0).permutation(len(gallery))[:MOST_MADE_PAIRS]
    made = made_pairs([gallery[row] for row in drawn])
    searched = np.r_[held, np.ones(len(strangers), bool)]
    for photos, sketches in (
        [paper_features(side, SILENT) for side in made],
        [features[0][~searched], features[1][~held]],
    ):
        model = train_mcca(photos, sketches, members=_QUICK_MEMBERS)
        yield model.embed_sketches(features[1][held]) @ model.embed_photos(features[0][searched]).T


def _default_scores(
    templates: tuple[Matrix, Matrix], strangers: Matrix, tested: Sequence[Pair], held: Vector
) -> Iterator[Matrix]:
    """Untrained, then with the trained ensemble at each weight, then that alone."""
    keys = np.arange(len(tested) + len(strangers))
    faces = MemoryFaces(
        keys,
        {main_model().id: np.vstack([templates[0][held], strangers])},
        {},
        lambda key: (tested[key].photo, HEAD.anchors),
        keys >= 0,
    )
    probes = [Probe.of_face(pair.sketch, HEAD.anchors, "sketch") for pair in tested]
    trained = TrainedChannel(train_on_templates(templates[0][~held], templates[1][~held]), 1.0)
    plain, learned = (
        Fusion(channels, faces).matrix(faces, keys, probes)
        for channels in (main_model().channels, [trained])
    )
    yield plain
    yield from (plain + weight * learned for weight in _WEIGHTS)
    yield learned
