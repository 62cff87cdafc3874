"""What indexing and scoring read from the photos."""

from sketchdesk.core.arrays import Vector
from sketchdesk.core.serialisation import to_json
from sketchdesk.store.database import LISTED, Database, Row

_KEPT = (
    f"SELECT key FROM photos WHERE key IN {LISTED} "
    "AND state IN ('enrolled', 'attention', 'removed')"
)


def photo_rows(db: Database, keys: list[int]) -> dict[int, Row]:
    """In any state."""
    rows = db.rows(f"SELECT * FROM photos WHERE key IN {LISTED}", to_json(keys))
    return {row["key"]: row for row in rows}


def with_pictures(db: Database, keys: Vector) -> Vector:
    """Those of these photos that must have a thumbnail."""
    return db.keys(_KEPT, to_json(keys.tolist()))


def with_faces(db: Database, keys: Vector) -> Vector:
    """Those of these photos that must have a template."""
    return db.keys(f"{_KEPT} AND points IS NOT NULL", to_json(keys.tolist()))


def face_stamps(db: Database, keys: Vector) -> dict[int, bytes]:
    """For each photo with a face, bytes that change whenever its aligned face does."""
    rows = db.rows(
        f"SELECT key, sha256, points FROM photos WHERE key IN {LISTED} AND points IS NOT NULL",
        to_json(keys.tolist()),
    )
    return {key: digest + points for key, digest, points in rows}


def is_erasing(db: Database) -> bool:
    """Whether an expungement has yet to delete its files."""
    return db.row("SELECT 1 FROM expungements WHERE pending IS NOT NULL") is not None
