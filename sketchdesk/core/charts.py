"""A chart as data, so that the window and the exported picture show the same thing."""

from dataclasses import dataclass

from sketchdesk.core.arrays import Vector

COLOURS = ("#2f7ed8", "#e8710a", "#1aa179", "#d6409f", "#8e6fe0", "#b39700", "#e5484d", "#7d8a99")
"""One for each method that can be evaluated; they show on light and on dark."""


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    x: Vector
    y: Vector
    colour: int
    """A position in COLOURS. Series with the same one belong together."""
    dashed: bool = False
    marker: tuple[float, float] | None = None
    """A point worth showing, such as the break-even point."""
    band: tuple[Vector, Vector, Vector] | None = None
    """Some x values, with the low and high ends of the 95% interval at each."""


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    x_label: str
    y_label: str
    log_x: bool
    series: tuple[Series, ...]
    reading: str
    """How to read it."""
    group: str = ""
    """Charts of one group show the same results, in the same colours."""
