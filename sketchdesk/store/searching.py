"""What a search reads besides templates: names, and what earlier searches listed."""

from collections.abc import Sequence

from sketchdesk.core.serialisation import to_json
from sketchdesk.store.database import LISTED, Database


def names_of_photos(db: Database, keys: Sequence[int]) -> list[tuple[str, str | None, str]]:
    """Each photo's person, name and path."""
    rows = db.rows(
        "SELECT photos.key, coalesce(id, former_id), name, path FROM photos "
        f"JOIN people ON people.key = person WHERE photos.key IN {LISTED}",
        to_json(keys),
    )
    named = {key: (person, name, path) for key, person, name, path in rows}
    return [named.get(key, ("", None, "")) for key in keys]


def recent_lists(db: Database, but_case: str, most: int, depth: int) -> list[tuple[str, bytes]]:
    """The latest list of each other case, and the unfiled ones, the newest first.

    Each is its images' hashes, and the packed keys of its first `depth` people.
    """
    rows = db.rows(
        "SELECT hashes, substr(people, 1, 8 * ?3) FROM runs WHERE key IN ("
        "SELECT (SELECT max(key) FROM runs WHERE case_key = cases.key AND superseded = 0) "
        "FROM (SELECT key FROM cases WHERE number != ?1 ORDER BY key DESC LIMIT ?2) AS cases "
        "UNION SELECT * FROM (SELECT key FROM runs WHERE case_key = 1 AND superseded = 0 "
        "ORDER BY key DESC LIMIT ?2)) ORDER BY key DESC LIMIT ?2",
        but_case,
        most,
        depth,
    )
    return [(hashes, people or b"") for hashes, people in rows]
