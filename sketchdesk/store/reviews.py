"""The reviews table."""

from collections.abc import Sequence

from sketchdesk.core.casework import Review
from sketchdesk.core.errors import InputError
from sketchdesk.core.plain import from_json, to_json
from sketchdesk.store.database import LISTED, Database
from sketchdesk.store.originals import sha256


def reviewer_key(reviewer: str) -> str:
    """Another spacing or letter case does not make another reviewer."""
    if not reviewer.strip():
        raise InputError("a review needs the reviewer's name")
    return " ".join(reviewer.casefold().split())


def reviews_of_runs(db: Database, runs: Sequence[int]) -> list[Review]:
    records = db.column(
        f"SELECT record FROM reviews WHERE run IN {LISTED} ORDER BY rowid", to_json(runs)
    )
    return [from_json(Review, record) for record in records]


def save_review(db: Database, review: Review) -> str:
    """Returns its digest. The log holds only that, or it would show a second reviewer the first's."""
    record = to_json(review)
    db.run(
        "INSERT INTO reviews VALUES (?1, ?2, ?3) ON CONFLICT (run, reviewer) DO UPDATE SET record = ?3",
        *(review.run, reviewer_key(review.reviewer), record),
    )
    return f"sha256:{sha256(record.encode())}"
