"""Three reasons to lower a photo, each read from the built-in templates.

Each is a dot product of a few numbers from the probe and from the photo, in strangers' spreads.
"""

from collections.abc import Callable

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.matching.cca import unit_length
from sketchdesk.matching.features.cells import face_share
from sketchdesk.matching.features.templates import heads_in, matcher_weights, visibility_in
from sketchdesk.matching.scoring.whitening import Whitening

Sides = tuple[Callable[[Matrix], Matrix], Callable[[Vector], Vector]]
"""From templates to the photos' numbers; and from a probe's template to its own."""

_PLAIN_SEX = (0.1, 0.6)
"""Between these readings, of 1 for a typical face, apparent sex goes from doubtful to plain."""
_OTHER_SEX, _PER_DECADE, _FREE_DECADES = 1.4, 0.35, 1
_DECADES = np.arange(9, dtype=np.float32)
_HUB = 2.0
"""Against none, this took the mean log rank of FS2K's validation sketches from 1.52 to 1.40."""
_HIDDEN_ALIKE = 8.0
"""Strangers who are hidden as the probe is then reach the top ten less often than others."""


def traits(cohort: Matrix) -> Sides:
    """Apparent sex or age plainly disagrees. Neither is stored or shown."""

    def read(templates: Matrix) -> Matrix:
        """How plainly female and male; then how near to each decade."""
        weights = matcher_weights()
        sex, decade = (heads_in(templates) @ weights["trait_slopes"] + weights["trait_means"]).T
        plain = np.interp(np.column_stack([-sex, sex]), _PLAIN_SEX, (0, 1))
        near = np.maximum(1 - np.abs(decade.clip(0, _DECADES[-1])[:, None] - _DECADES), 0)
        return np.hstack([plain, near], dtype=np.float32)

    def probe(template: Vector) -> Vector:
        (own,), sureness = read(template[None]), float(face_share(visibility_in(template))) ** 2
        apart = np.maximum(np.abs(_DECADES[:, None] - _DECADES) - _FREE_DECADES, 0)
        costs: Vector = np.append(_OTHER_SEX * own[1::-1], _PER_DECADE * apart @ own[2:])
        return -costs * sureness

    return read, probe


def hubs(cohort: Matrix) -> Sides:
    """The photo lies along the directions in which sketches vary most, so it attracts them all."""
    centring = Whitening(heads_in(cohort))

    def photos(templates: Matrix) -> Matrix:
        along = unit_length(centring.apply(heads_in(templates))) @ matcher_weights()["hub_axes"]
        reach: Matrix = np.linalg.norm(along, axis=1, keepdims=True) - 1
        return reach

    return photos, lambda _: np.array([-_HUB])


def hidden_alike(cohort: Matrix) -> Sides:
    """Two faces with the same part hidden agree by chance on the rest more often."""

    def hidden(templates: Matrix) -> Matrix:
        lost: Matrix = 1 - np.square(visibility_in(templates))
        return lost

    return hidden, lambda template: -_HIDDEN_ALIKE * matcher_weights()["worth"] * hidden(template)
