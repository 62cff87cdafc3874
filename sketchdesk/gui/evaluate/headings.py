"""The columns of an evaluation's table, in plain words."""

from sketchdesk.evaluation.protocols import RANKS

_METHOD = "How the faces were compared"
_RANK = "How often the right person was this high in the list. Higher is better"
IDENTIFICATION_TIPS = (
    _METHOD,
    *[_RANK] * len(RANKS),
    "How often the right person passed a score that only 1 stranger in 1,000 passes. "
    "Higher is better",
    "How often a candidate stood out although the right person was not in the gallery. "
    "Lower is better",
    "How often the right person came first and also stood out. Higher is better",
)
RETRIEVAL_TIPS = (
    _METHOD,
    "How many photos of the person were searched with together",
    "The share of right photos in a list with as many photos as the person has. Higher is better",
    "The same, not counting the photos that were searched with",
)
