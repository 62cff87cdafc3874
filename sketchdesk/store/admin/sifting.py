"""Find the few rows of a large table whose text holds one of some words."""

from collections.abc import Collection, Iterator

import numpy as np

from sketchdesk.core.serialisation import to_json
from sketchdesk.store.admin.mentions import folded
from sketchdesk.store.database import LISTED, Database, Row

_BLOCK = 1024


def rows_holding(
    db: Database, table: str, text: str, fragments: Collection[str], where: str = "TRUE"
) -> Iterator[Row]:
    """Each row as its `text`, its `row_key` and its columns. Case and accents do not matter.

    A block of texts is searched as one string, which is several times quicker than LIKE.
    """
    # JSON doubles a backslash, so only the longest piece between them is sought.
    needles = {max(one.split("\\"), key=len).encode(errors="replace") for one in fragments}
    block = f"FROM {table} WHERE rowid >= ?1 AND rowid < ?1 + {_BLOCK} AND {where}"
    found = []
    for start in range(0, (db.value(f"SELECT max(rowid) FROM {table}") or -1) + 1, _BLOCK):
        texts = db.value(
            f"SELECT CAST(group_concat(ifnull({text}, ''), x'ff') AS BLOB) {block}", start
        )
        if places := _places(texts or b"", needles):
            keys = db.keys(f"SELECT rowid AS key {block}", start)
            found += keys[places].tolist()
    query = f"SELECT {text}, rowid AS row_key, * FROM {table} WHERE rowid IN {LISTED}"
    return db.stream(query, to_json(found))


def _places(texts: bytes, needles: Collection[bytes]) -> list[int]:
    """Which of the texts hold a needle. They are joined by a byte that UTF-8 never uses."""
    if not texts.replace(b"\xff", b" ").isascii():
        texts = b"\xff".join(
            one if one.isascii() else folded(one.decode(errors="replace")).lower().encode()
            for one in texts.split(b"\xff")
        )
    texts, hits = texts.lower(), []
    for needle in needles:
        at = -1
        while (at := texts.find(needle, at + 1)) >= 0:
            hits.append(at)
    if not hits:
        return []
    ends = np.flatnonzero(np.frombuffer(texts, np.uint8) == 0xFF)
    places: list[int] = np.unique(np.searchsorted(ends, hits)).tolist()
    return places
