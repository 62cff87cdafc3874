"""How far down a list is worth reading.

Mates' and strangers' scores are taken for two normal curves of one width. A mate then ranks within
the first share f of any gallery with the chance Φ(SEPARATION + Φ⁻¹(f)).
"""

from statistics import NormalDist

SEPARATION = 2.0
"""Of sketches drawn from another photo, among strangers photographed alike: `benchmarks.depth`."""
_ENOUGH = 0.8
_DEPTHS = (5, 10, 20, 30, 50, 100, 200)
"""The last is five screens of the contact sheet. Beyond that, filters help more than patience."""
_NORMAL = NormalDist()


def chance_within(depth: int, people: int, separation: float = SEPARATION) -> float:
    """That a person who is in the gallery ranks so high."""
    if depth >= people:
        return 1.0
    return _NORMAL.cdf(separation + _NORMAL.inv_cdf((depth - 0.5) / people))


def reading_depths(people: int) -> tuple[tuple[int, float], ...]:
    """The depth to read, and then each longer one, with their chances."""
    chances = [(depth, round(chance_within(depth, people), 3)) for depth in _DEPTHS]
    return tuple(one for one in chances if one[1] >= _ENOUGH) or (chances[-1],)
