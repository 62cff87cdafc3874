"""The reviews table."""

from collections.abc import Iterator, Sequence

from sketchdesk.core.casework import Review
from sketchdesk.core.errors import InputError
from sketchdesk.core.serialisation import from_json, to_json
from sketchdesk.store.audit import AuditLog
from sketchdesk.store.database import LISTED, Database
from sketchdesk.store.originals import sha256

REVIEW_ACTIONS = ("review", "verdict", "redact review")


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


def save_review(db: Database, audit: AuditLog, action: str, review: Review) -> None:
    """The log gets only a digest, or it would show a second reviewer the first's view."""
    record = to_json(review)
    db.run(
        "INSERT INTO reviews VALUES (?1, ?2, ?3) "
        "ON CONFLICT (run, reviewer) DO UPDATE SET record = ?3",
        *(review.run, reviewer_key(review.reviewer), record),
    )
    text = f"run {review.run} by {review.reviewer}; sha256:{sha256(record.encode())}"
    audit.add(action, text, run=review.run)


def review_faults(db: Database) -> Iterator[str]:
    latest = {}
    for run, text in db.stream(
        "SELECT run, CAST(text AS TEXT) FROM audit WHERE run IS NOT NULL AND text IS NOT NULL "
        f"AND action IN {LISTED} ORDER BY run, number",
        to_json(REVIEW_ACTIONS),
    ):
        who, _, digest = text.rpartition("; sha256:")
        latest[who] = run, digest
    stored = db.stream("SELECT run, CAST(record AS BLOB) FROM reviews")
    differing = {(run, sha256(record)) for run, record in stored} ^ set(latest.values())
    for run in sorted({run for run, _ in differing}):
        yield f"the reviews of run {run} differ from what the audit log recorded"
