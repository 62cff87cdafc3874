"""Every search method. A new one is a module that defines a `Method`, and one entry here."""

from dataclasses import replace

from sketchdesk.core.errors import InputError
from sketchdesk.core.progress import Progress
from sketchdesk.matching.methods.best import PhotoScores
from sketchdesk.matching.methods.learned import MCCA, MCCA_BASELINES
from sketchdesk.matching.methods.method import Method, References, Score, ScoreRequest
from sketchdesk.matching.methods.pixels import CICA


def _fit_best(references: References, _: Progress) -> Score:
    def score(request: ScoreRequest) -> PhotoScores:
        scores = references.scorer.best(request.probes, request.mode, request.top)
        return replace(scores, versions=references.versions, notes=references.notes)

    return score


BEST = Method(
    "auto",
    "Best",
    "The most accurate method, and the only one whose scores are compared with strangers'",
    "Each face is aligned by its eyes and mouth and described by a small neural network. Scores "
    "are put on the scale of strangers' scores in this gallery, summed over the models in use, "
    "and pooled per person with a correction for how many photos each person has.",
    _fit_best,
    calibrated=True,
)

METHODS = {one.key: one for one in (BEST, MCCA, CICA, *MCCA_BASELINES)}


def search_methods() -> list[Method]:
    return [one for one in METHODS.values() if not one.baseline]


def method_named(text: str, *, baselines: bool = False) -> Method:
    """By its key or its title, in any letter case."""
    known = list(METHODS.values()) if baselines else search_methods()
    for one in known:
        if text.strip().casefold() in (one.key, one.title.casefold()):
            return one
    raise InputError(f"{text!r} is not a method: choose from {', '.join(one.key for one in known)}")


def title_of(key: str) -> str:
    """A stored run may name a method that this installation lacks."""
    return METHODS[key].title if key in METHODS else key
