"""What an evaluation found, and its tables."""

from dataclasses import dataclass

from sketchdesk.core.notes import Note
from sketchdesk.evaluation.protocols import RANKS, IdentificationResult, Retrieval
from sketchdesk.matching.methods.registry import title_of
from sketchdesk.services.evaluation.groups import Group
from sketchdesk.services.evaluation.misses import Miss

Figures = tuple[list[str], list[list[str]]]
"""A header and its rows."""
_RANKS = ["came first" if rank == 1 else f"in top {rank}" for rank in RANKS]


@dataclass(frozen=True)
class IdentificationReport:
    results: tuple[IdentificationResult, ...]
    misses: dict[str, tuple[Miss, ...]]
    """By method, the worst first."""
    groups: tuple[Group, ...]
    people: int
    probes: int
    strangers: int
    """Probes of people who are not in the gallery. They count in the absent-person test alone."""
    skipped: tuple[Note, ...]
    notes: tuple[str, ...]

    def table(self) -> Figures:
        others = "found at 0.1% false alarms", "false alarm rate (FPIR)", "first and stood out"
        return ["method", *_RANKS, *others], [
            [
                title_of(one.method),
                *map(str, one.rates.values()),
                "too few people" if one.true_accepts is None else f"{100 * one.true_accepts:.1f}",
                str(one.false_standouts or "not calibrated"),
                str(one.true_standouts or ""),
            ]
            for one in self.results
        ]

    def group_table(self) -> Figures:
        return ["method", "recorded", "group", "people", "probes", *_RANKS], [
            [
                title_of(one.method),
                *map(str, (one.column, one.value, one.people, one.probes, *one.rates.values())),
            ]
            for one in self.groups
        ]


@dataclass(frozen=True)
class RetrievalReport:
    results: tuple[Retrieval, ...]
    people: int
    photos: int
    skipped: tuple[Note, ...]
    notes: tuple[str, ...]

    def table(self) -> Figures:
        return ["method", "images in query", "right at break-even", "without the query's own"], [
            [title_of(one.method), *map(str, (one.images, one.break_even, one.break_even_left_out))]
            for one in self.results
        ]


Report = IdentificationReport | RetrievalReport
