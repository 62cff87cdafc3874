"""Which photos a search may look at. Only what is recorded can rule someone out."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import reduce
from math import ceil, floor
from operator import or_

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.filters import FILTERED, Filters, margin_of
from sketchdesk.core.gallery.marks import wanted_marks
from sketchdesk.core.gallery.people import Field
from sketchdesk.store.database import Database
from sketchdesk.store.gallery import codes
from sketchdesk.store.gallery.blocks import fields_with, read_blocks
from sketchdesk.store.gallery.facts import COLLECTION, COLUMN
from sketchdesk.store.gallery.people import PeopleTable, facts_in

_MOST_OFFERED = 200
_MOST_IN_A_MESSAGE = 8


@dataclass(frozen=True, eq=False)
class Selection:
    allowed: Vector
    """True at the key of each photo that may be a candidate."""
    people: int
    filtered_out: int


def enrolled_mask(db: Database) -> Vector:
    with db.read():
        enrolled = np.ones(_size(db, "photos"), bool)
        enrolled[0] = False
        enrolled[db.keys("SELECT key FROM photos WHERE state != 'enrolled'")] = False
    return enrolled


def select(db: Database, filters: Filters) -> Selection:
    with db.read():
        allowed, everyone = enrolled_mask(db), db.value("SELECT people FROM totals")
        if not filters.in_words():
            return Selection(allowed, everyone, 0)
        staying = np.ones(_size(db, "people"), bool)
        for passed in _tests(db, filters, len(staying)):
            staying &= passed
        owners = read_blocks(db, codes.OWNER, len(allowed))
        allowed &= staying[owners]
        if filters.photo_from or filters.photo_until:
            span = filters.photo_from or date.min, filters.photo_until or date.max
            days = read_blocks(db, codes.PHOTO_DATE, len(allowed))
            allowed &= _within(days, *(codes.day_code(day.isoformat()) for day in span))
    staying[:] = False
    staying[owners[allowed]] = True
    people = int(np.count_nonzero(staying))
    return Selection(allowed, people, everyone - people)


def members(db: Database, collection: str) -> Vector:
    """The keys of those who have an enrolled photo."""
    with db.read():
        inside = read_blocks(db, COLLECTION + collection, _size(db, "people"))
        inside[db.keys("SELECT key FROM people WHERE photos = 0")] = 0
    return np.flatnonzero(inside)


def collection_names(db: Database) -> list[str]:
    return fields_with(db, COLLECTION)


def column_names(db: Database) -> list[str]:
    return fields_with(db, COLUMN)


def column_values(db: Database, column: str) -> list[str]:
    """The commonest first."""
    with db.read():
        numbers = read_blocks(db, field := _field_of(db, column), _size(db, "people"))
        found, holders, counts = np.unique(numbers, return_index=True, return_counts=True)
        order = np.argsort(-counts[found > 0], kind="stable")[:_MOST_OFFERED]
        keys = holders[found > 0][order].tolist()
        rows = PeopleTable(db).rows(keys)
    return [facts_in(rows[key])[field] for key in keys]


def _size(db: Database, table: str) -> int:
    return (db.value(f"SELECT max(key) FROM {table}") or 0) + 1


def _within(values: Vector, low: float, high: float) -> Vector:
    return np.asarray((values == 0) | ((values >= low) & (values <= high)))


def _tests(db: Database, filters: Filters, size: int) -> Iterator[Vector]:
    """For each filter, True at the key of each person who stays in."""
    for field in FILTERED:
        if getattr(filters, field.name):
            yield from _field_tests(db, filters, field, size)
    if filters.age:
        day, margin = filters.offence_date or date.today(), filters.age_margin
        oldest, youngest = (
            codes.day_code(day.isoformat()) - 10_000 * years
            for years in (ceil(max(filters.age) + margin) + 1, floor(min(filters.age) - margin))
        )
        yield _within(read_blocks(db, "birth_date", size), oldest + 1, youngest)
    for name in set(filters.collections).difference(filters.collections and collection_names(db)):
        raise InputError(f"there is no collection named {name!r}")
    if filters.collections:
        yield (
            reduce(or_, (read_blocks(db, COLLECTION + one, size) for one in filters.collections))
            > 0
        )
    for column, wanted in filters.by_column().items():
        values = read_blocks(db, _field_of(db, column), size)
        fitting = [values == codes.text_code(text) for text in wanted]
        for text, fits in zip(wanted, fitting, strict=True):
            if not fits.any():  # a typing error would silently leave only the unknown
                known = ", ".join(column_values(db, column)[:_MOST_IN_A_MESSAGE])
                raise InputError(f"nobody has {text!r} in the column {column!r}; it holds {known}")
        yield reduce(or_, fitting, values == 0)


def _field_tests(db: Database, filters: Filters, field: Field, size: int) -> Iterator[Vector]:
    wanted, values = getattr(filters, field.name), read_blocks(db, field.name, size)
    if field.kind == "measure":
        margin = getattr(filters, margin_of(field))
        yield _within(values, min(wanted) - margin, max(wanted) + margin)
    elif field.kind == "marks":
        for mark in wanted_marks("; ".join(wanted)):
            parts = codes.mark_fields(field.name, mark)
            fitting = (read_blocks(db, name, size) & places > 0 for name, places in parts)
            yield reduce(or_, fitting, values == 0)
    elif field.kind == "sex":
        if wanted not in codes.SEXES:
            raise InputError(f"{wanted!r} is not a sex: write M, F or X")
        yield (values == 0) | (values == codes.SEXES[wanted]) | (values == codes.SEXES["X"])
    elif bits := codes.choices_code(field, "/".join(wanted).split("/")):
        yield (values == 0) | (values & bits > 0)
    elif not set(wanted).issubset(field.choices):
        choices = ", ".join(field.choices)
        raise InputError(f"{field.label.lower()} cannot be {wanted[0]!r}: choose from {choices}")


def _field_of(db: Database, column: str) -> str:
    names = column_names(db)
    for name in names:
        if name.casefold() == column.strip().casefold():
            return COLUMN + name
    known = f"choose from {', '.join(names)}" if names else "no table had other columns"
    raise InputError(f"no imported column is named {column!r}: {known}")
