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


@dataclass(frozen=True, eq=False)
class Pair:
    person: str
    photo: Pixels
    sketch: Pixels
    photo_hash: str
    sketch_hash: str


@dataclass(frozen=True)
class Gain:
    """The share of held-out sketches whose person came first, among that fold's people."""

    before: float
    after: float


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
    pairs: Sequence[Pair], progress: Progress = SILENT, *, with_mcca: bool = True
) -> Validation | None:
    """None for too few people to tell anything."""
    names, people = np.unique([pair.person for pair in pairs], return_inverse=True)
    if len(names) < FEWEST_PEOPLE:
        return None
    fold_of = np.random.default_rng(0).permutation(len(names))[people] % FOLDS

    def outcomes(scores_of: Callable[[Sequence[Pair], Vector], Iterator[Matrix]]) -> Matrix:
        """(hits and leads, variants, pairs)."""
        folds = []
        for fold in range(FOLDS):
            progress.report("Cross-validating", fold, FOLDS)
            held = fold_of == fold
            matrices = scores_of(list(compress(pairs, held)), held)
            folds.append(np.stack([_outcomes(scores, people[held]) for scores in matrices], axis=1))
        return np.concatenate(folds, axis=2)

    hits, leads = outcomes(partial(_default_scores, pair_templates(pairs, progress)))
    chosen, rates = 1 + int(leads[1:].mean(axis=1).argmax()), hits.mean(axis=1).tolist()
    tested = people[np.argsort(fold_of, kind="stable")]
    gain = bootstrap_interval(leads[chosen] - leads[0], tested)
    weight = _WEIGHTS[chosen - 1] if gain[0] > 0 and rates[chosen] >= rates[0] else 0.0
    mcca, mcca_gains = None, False
    if with_mcca:
        sides = [one.photo for one in pairs], [one.sketch for one in pairs]
        features = [paper_features(side, progress) for side in sides]
        before, after = outcomes(partial(_mcca_scores, features))[0]
        mcca = Gain(float(before.mean()), float(after.mean()))
        mcca_gains = bootstrap_interval(after - before, tested)[0] > 0
    return Validation(Gain(rates[0], rates[chosen]), mcca, weight, len(names) // FOLDS, mcca_gains)


def _outcomes(scores: Matrix, people: Vector) -> tuple[Vector, Vector]:
    """Whether each sketch's person came first; and a soft form of that, which breaks ties at 100%.

    Where a person has other photos, the one that the sketch was paired with is left out.
    """
    own = people[:, None] == people
    scores = (scores - scores.mean(axis=1, keepdims=True)) / (
        scores.std(axis=1, keepdims=True) + 1e-9
    )
    scores[np.diag(own.sum(axis=1) > 1)] = -np.inf
    lead = np.where(own, scores, -np.inf).max(axis=1) - np.where(own, -np.inf, scores).max(axis=1)
    return mate_ranks(scores, people, people) == 1, np.tanh(lead)


def _mcca_scores(
    features: Sequence[Matrix], tested: Sequence[Pair], held: Vector
) -> Iterator[Matrix]:
    """Untrained, then trained. A fifth of the members is enough to compare them."""
    made = made_pairs([pair.photo for pair in tested[:MOST_MADE_PAIRS]])
    for photos, sketches in (
        [paper_features(side, SILENT) for side in made],
        [side[~held] for side in features],
    ):
        model = train_mcca(photos, sketches, members=_QUICK_MEMBERS)
        yield model.embed_sketches(features[1][held]) @ model.embed_photos(features[0][held]).T


def _default_scores(
    templates: tuple[Matrix, Matrix], tested: Sequence[Pair], held: Vector
) -> Iterator[Matrix]:
    """Untrained, then with the trained ensemble at each weight."""
    keys = np.arange(len(tested))
    faces = MemoryFaces(
        keys,
        {main_model().id: templates[0][held]},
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
