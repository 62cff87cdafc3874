"""The tables of schema/casework.sql.

Format 1 knew only runs, and reviews of one run each. Each face that a case searched becomes a
person sought, since nothing says that two sketches show one person. A finished review becomes a
verdict, and every mark goes on its reviewer's worksheet.
"""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sketchdesk.core.cases.case import NEW_SOUGHT, SoughtImage
from sketchdesk.core.cases.reviewers import folded
from sketchdesk.core.cases.reviews import Assessment, Marking, Review, Verdict, Worksheet
from sketchdesk.core.cases.runs import Run
from sketchdesk.core.queries import Tile
from sketchdesk.core.serialisation import from_json
from sketchdesk.store.audit import AuditLog
from sketchdesk.store.casework.reviews import ALTERED_BEFORE_UPGRADE, ReviewTable
from sketchdesk.store.casework.runs import unpack_keys
from sketchdesk.store.casework.sought import SoughtTable
from sketchdesk.store.database import Database
from sketchdesk.store.originals import sha256

_OLD = ("cases", "saved_queries", "runs", "reviews")
_SCHEMA = Path(__file__).parents[2] / "schema" / "casework.sql"
_ACTION = "upgrade review"


def upgrade(db: Database) -> None:
    db.run("DROP INDEX runs_by_case")
    for table in _OLD:
        db.run(f"ALTER TABLE {table} RENAME TO old_{table}")
    db.run(_SCHEMA.read_text("utf-8"))
    db.run("INSERT OR REPLACE INTO cases SELECT * FROM old_cases")
    db.run("INSERT INTO saved_queries SELECT * FROM old_saved_queries")
    _file_runs(db)
    _convert_reviews(db)
    for table in reversed(_OLD):
        db.run(f"DROP TABLE old_{table}")


def _file_runs(db: Database) -> None:
    sought = SoughtTable(db)
    for key, case in db.rows("SELECT key, case_key FROM old_runs ORDER BY key"):
        tiles: list[Tile] = []
        with suppress(zlib.error, ValueError, TypeError):  # a damaged run is for `verify` to report
            record = zlib.decompress(db.value("SELECT record FROM old_runs WHERE key = ?", key))
            tiles = sought.showing(from_json(Run, record).query)
        whom = sought.choose(case, tiles, NEW_SOUGHT)
        for tile in tiles:
            sought.keep_image(whom, SoughtImage(tile))
        _copy_run(db, key, whom)
    db.run(
        "UPDATE runs SET superseded = 0 "
        "WHERE key IN (SELECT max(key) FROM runs GROUP BY sought, hashes)"
    )


def _copy_run(db: Database, key: int, sought: int) -> None:
    kept = "key, case_key, time, title, hashes, photos, people, record"
    db.run(
        f"INSERT INTO runs (sought, superseded, {kept}) SELECT ?, 1, {kept} FROM old_runs "
        "WHERE key = ?",
        *(sought, key),
    )
    db.run("DELETE FROM old_runs WHERE key = ?", key)  # so that its pages serve the next


def _old_reviews(db: Database, audit: AuditLog) -> Iterator[Review]:
    """In the order of their making. What `verify` would have reported, it still reports."""
    sealed = {}
    for (text,) in db.stream(
        "SELECT CAST(text AS TEXT) FROM audit WHERE text IS NOT NULL "
        "AND action IN ('review', 'verdict', 'redact review') ORDER BY number"
    ):
        who, _, digest = text.rpartition("; sha256:")
        sealed[who] = digest
    stored, reviews = set(), []
    for record in db.column(
        "SELECT CAST(record AS BLOB) FROM old_reviews WHERE run IN (SELECT key FROM runs)"
    ):
        with suppress(ValueError):
            reviews.append(from_json(Review, record))
            stored.add(sha256(record))
    if stored != set(sealed.values()):
        audit.add(_ACTION, ALTERED_BEFORE_UPGRADE)
    yield from sorted(reviews, key=lambda one: (str(one.time), one.run))


def _convert_reviews(db: Database) -> None:
    audit = AuditLog(db)
    table, sheets = ReviewTable(db, audit), dict[tuple[int, str], Worksheet]()
    unfinished: set[tuple[str, int]] = set()
    for review in _old_reviews(db, audit):
        ((sought, *packed),) = db.rows(
            "SELECT sought, photos, people FROM runs WHERE key = ?", review.run
        )
        photos, people = (unpack_keys(one).tolist() for one in packed)
        table.add_reviewer(" ".join(review.reviewer.split()), confirmed=False)
        name = next(one for one in table.reviewers() if folded(one) == folded(review.reviewer))
        markings = {
            photos[rank - 1]: Marking(view, review.run, people[rank - 1])
            for rank, view in review.assessments.items()
            if view and 0 < rank <= len(photos) and photos[rank - 1]
        }
        work = Worksheet(
            sought=sought, reviewer=name, user=review.user, time=review.time, blind=review.blind,
            markings=markings,
        )  # fmt: skip
        before = sheets.get((sought, name), replace(work, markings={}))
        if review.outcome:
            # That release forgot marks between runs, so silence does not withdraw a lead.
            leads = {before.markings[photo].owner for photo in before.flagged}
            offered = tuple(
                photo
                for photo, owner in zip(photos, people, strict=True)
                if photo in markings or (photo and owner not in leads)
            )
            verdict = Verdict(
                **{name: value for name, value in vars(work).items() if name != "seen"},
                outcome=review.outcome, comment=review.comment, runs=(review.run,), offered=offered,
            )  # fmt: skip
            table.save(_ACTION, verdict, review.run)
        else:
            unfinished.add((name, review.run))
        sheets[sought, name] = _after(before, work, {run for who, run in unfinished if who == name})
    for sheet in sheets.values():
        table.save(_ACTION, sheet)


def _after(before: Worksheet, later: Worksheet, unfinished: set[int]) -> Worksheet:
    """The later mark wins. An unfinished review is in no verdict, so it is kept as a note."""
    markings = dict(later.markings)
    marked = {one.owner: photo for photo, one in markings.items()}
    for photo, old in before.markings.items():
        now = photo if photo in markings else marked.get(old.owner)
        if now is None:
            markings[photo] = old
        elif old.run in unfinished or not markings[now].assessment.mark:
            was, view = old.assessment, markings[now].assessment
            differs = was.mark and view.mark not in (None, was.mark)
            said = f"Run {old.run}: {was.mark}." if differs else ""
            notes = dict.fromkeys(filter(None, (view.comment, said, was.comment)))
            both = Assessment(
                view.mark or was.mark, "\n".join(notes), {**was.checklist, **view.checklist}
            )
            markings[now] = replace(markings[now], assessment=both)
    seen = tuple(sorted({*before.seen, *markings}))
    return replace(later, markings=markings, seen=seen, blind=before.blind and later.blind)
