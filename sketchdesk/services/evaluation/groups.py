"""Accuracy by what is recorded of the people sought. Nothing is inferred from a face."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path, PureWindowsPath

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import FIELDS, Booking, described
from sketchdesk.evaluation.protocols import RANKS, IdentificationResult, Rate
from sketchdesk.intake.tables.table import read_table

UNRECORDED = "not recorded"
_AGES = {"under 25": 25, "25 to 34": 35, "35 to 49": 50, "50 and over": 999}
_MOST_GROUPS = 12
"""A column with more values is reported only if asked for; numbers are then split in quarters."""
_DECLARED = {one.label.casefold() for one in FIELDS.values()} - {"sex"}


@dataclass(frozen=True)
class Group:
    method: str
    column: str
    value: str
    probes: int
    people: int
    rates: Mapping[int, Rate]
    """By rank, against the whole gallery."""


def records_in(table: Path) -> dict[str, Booking]:
    """By a row's person, and by its file without the suffix; without letter case."""
    records: dict[str, Booking] = {}
    for row in read_table(table):
        file = PureWindowsPath(row.file)
        names = [
            row.booking.person,
            *((file.with_suffix("").as_posix(), file.stem) if file.name else ()),
        ]
        for name in filter(None, () if row.fault else names):
            records.setdefault(name.casefold(), row.booking)
    return records


def columns_of(records: Sequence[Booking | None], wanted: Sequence[str]) -> dict[str, list[str]]:
    """For each record, its group in sex, age, `wanted` and every imported column of few values."""
    rows = [_values(one) if one else {} for one in records]
    names = dict.fromkeys(name for row in rows for name in row)
    known = {name: [row.get(name) for row in rows] for name in names}
    asked = [name.strip().casefold() for name in wanted]
    if unknown := [name for name in asked if name not in known]:
        choices = f"choose from {', '.join(known)}" if known else "give a table with their details"
        raise InputError(f"no probe's person has a value for “{unknown[0]}”: {choices}")
    return {
        name: _grouped(name, values)
        for name, values in known.items()
        if name in (*asked, "sex", "age") or (name not in _DECLARED and _is_category(values))
    }


def groups_of(
    result: IdentificationResult, columns: Mapping[str, Sequence[str]], truth: Vector
) -> list[Group]:
    """`columns` and `truth` have a value for each probe."""
    groups = []
    for column, values in columns.items():
        for value in sorted(set(np.array(values)[truth >= 0].tolist()), key=_order):
            own = (np.array(values) == value) & (truth >= 0)
            rates = {rank: Rate.of(result.ranks[own] <= rank, truth[own]) for rank in RANKS}
            people = len(np.unique(truth[own]))
            groups.append(Group(result.method, column, value, int(own.sum()), people, rates))
    return groups


def _values(record: Booking) -> dict[str, str]:
    """Age is at the gallery photo's date; if that is unknown, today."""
    values = {}
    if born := record.details.birth_date:
        day = record.photo_date or date.today()
        values["age"] = str(day.year - born.year - ((day.month, day.day) < (born.month, born.day)))
    shown = {label.casefold(): text.strip() for label, text in described(record.details)}
    return {name: text for name, text in (shown | values).items() if text}


def _is_category(values: Sequence[str | None]) -> bool:
    recorded = [one.casefold() for one in values if one]
    return 2 <= len(set(recorded)) <= min(_MOST_GROUPS, len(recorded) / 2)


def _grouped(name: str, values: Sequence[str | None]) -> list[str]:
    distinct = sorted(set(filter(None, values)))
    spelling: dict[str, str] = {}
    labels = {one: spelling.setdefault(one.casefold(), one) for one in distinct}
    numbers = {one: _number(one) for one in distinct}
    if np.isfinite([*numbers.values()]).all():
        if name == "age":
            labels = {
                one: next((band for band, end in _AGES.items() if age < end), one)
                for one, age in numbers.items()
            }
        elif len(distinct) > _MOST_GROUPS:
            edges = np.quantile([numbers[one] for one in values if one], (0.25, 0.5, 0.75))
            quarter = {one: int(np.searchsorted(edges, number)) for one, number in numbers.items()}
            for part in set(quarter.values()):
                own = sorted((one for one in distinct if quarter[one] == part), key=_number)
                labels |= dict.fromkeys(own, f"{own[0]} to {own[-1]}")
    return [labels[one] if one else UNRECORDED for one in values]


def _number(text: str) -> float:
    """Of its first word, as in "180 cm"; infinite if that is no number."""
    word = text.split(maxsplit=1)[0]
    return float(word) if word.replace(".", "", 1).isdecimal() else np.inf


def _order(value: str) -> tuple[bool, bool, float, str]:
    return value == UNRECORDED, value != next(iter(_AGES)), _number(value), value
