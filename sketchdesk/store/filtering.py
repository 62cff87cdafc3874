"""Which photos a search may look at."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from typing import Any, get_args

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.core.errors import InputError
from sketchdesk.core.filters import Filters
from sketchdesk.core.people import EYE_COLOURS, HAIR_COLOURS, Sex
from sketchdesk.core.serialisation import to_json
from sketchdesk.store.database import LISTED, Database
from sketchdesk.store.people import MEMBERS, words_of

Clause = tuple[str, list[Any]]


@dataclass(frozen=True, eq=False)
class Selection:
    allowed: Vector
    """True at the key of each photo that may be a candidate."""
    people: int
    filtered_out: int


def enrolled_mask(db: Database) -> Vector:
    with db.read():
        enrolled = np.ones((db.value("SELECT max(key) FROM photos") or 0) + 1, bool)
        enrolled[0] = False
        enrolled[db.keys("SELECT key FROM photos WHERE state != 'enrolled'")] = False
    return enrolled


def select(db: Database, filters: Filters) -> Selection:
    """Call inside a read transaction."""
    allowed, everyone = enrolled_mask(db), db.value("SELECT people FROM totals")
    about_people, about_photos = _person_clauses(db, filters), _photo_clauses(filters)
    if not about_people and not about_photos:
        return Selection(allowed, everyone, 0)
    clauses = about_people + about_photos
    # One pass gives both keys, as person * span + photo.
    span = len(allowed)
    pairs = db.keys(
        f"SELECT people.key * {span} + photos.key AS key FROM photos "
        "CROSS JOIN people ON people.key = person WHERE state = 'enrolled' AND "
        + " AND ".join(f"({sql})" for sql, _ in clauses),
        *(value for _, values in clauses for value in values),
    )
    allowed[:] = False
    allowed[pairs % span] = True
    people = int(np.count_nonzero(np.bincount(pairs // span)))
    return Selection(allowed, people, everyone - people)


def _years_before(day: date, years: int) -> str:
    """As text, since 29 February of any year still sorts in the right place."""
    return f"{max(day.year - years, 0):04}-{day:%m-%d}"


def _or_unknown(column: str, test: str, *values: Any) -> Clause:
    return f"{column} IS NULL OR ({test})", list(values)


def _names_any(column: str, colours: Collection[str]) -> str:
    return (
        "(" + " OR ".join([f"instr('/' || {column} || '/', '/' || ? || '/')"] * len(colours)) + ")"
    )


def _colour_clause(column: str, wanted: list[str], known: set[str]) -> Clause:
    """Words such as "dark" or "dyed" name no colour, and rule nobody out."""
    test = f"{_names_any(column, wanted)} OR NOT {_names_any(column, known)}"
    # Nearly everyone who is ruled out has one plain colour, which is far quicker to look up.
    plain = to_json(list(known.difference(wanted)))
    return _or_unknown(column, f"{column} NOT IN {LISTED} AND ({test})", plain, *wanted, *known)


def _person_clauses(db: Database, filters: Filters) -> list[Clause]:
    clauses = []
    if filters.sex:
        if filters.sex not in get_args(Sex):
            raise InputError(f"{filters.sex!r} is not a sex: write M, F or X")
        clauses.append(_or_unknown("sex", "sex IN (?, 'X')", filters.sex))
    if filters.age:
        day, margin = filters.offence_date or date.today(), filters.age_margin
        oldest = _years_before(day, max(filters.age) + margin + 1)
        youngest = _years_before(day, min(filters.age) - margin)
        clauses.append(
            _or_unknown("birth_date", "birth_date > ? AND birth_date <= ?", oldest, youngest)
        )
    if filters.height_cm:
        (low, high), margin = sorted(filters.height_cm), filters.height_margin_cm
        clauses.append(
            _or_unknown("height_cm", "height_cm BETWEEN ? AND ?", low - margin, high + margin)
        )
    for column, wanted, known in (
        ("eyes", filters.eyes, set(EYE_COLOURS) - {"multicoloured"}),
        ("hair", filters.hair, set(HAIR_COLOURS)),
    ):
        if colours := [one for text in wanted for one in text.split("/")]:
            clauses.append(_colour_clause(column, colours, known))
    for word in words_of(" ".join(filters.marks)):
        clauses.append(_or_unknown("marks", "has_word(marks, ?)", word))
    if filters.collections:
        for name in filters.collections:
            if not db.row("SELECT 1 FROM collections WHERE name = ? LIMIT 1", name):
                raise InputError(f"there is no collection named {name!r}")
        members = f"{MEMBERS} IN {LISTED}"
        clauses.append((f"people.key IN ({members})", [to_json(filters.collections)]))
    if filters.marks:
        with db.read() as connection:
            connection.create_scalar_function("has_word", _has_word, 2, deterministic=True)
    return clauses


def _has_word(*values: object) -> bool:
    text, prefix = map(str, values)
    return any(word.startswith(prefix) for word in words_of(text))


def _photo_clauses(filters: Filters) -> list[Clause]:
    limits = (("photo_date >= ?", filters.photo_from), ("photo_date <= ?", filters.photo_until))
    return [_or_unknown("photo_date", test, day.isoformat()) for test, day in limits if day]
