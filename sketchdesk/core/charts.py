"""A chart as data, so that the window and the exported picture show the same thing."""

from dataclasses import dataclass

from sketchdesk.core.arrays import Vector


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    x: Vector
    y: Vector
    colour: int
    """Series with the same number belong together."""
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
