"""Find the few rows of a large table whose text holds one of some words."""

from collections.abc import Collection, Iterator

import numpy as np

from sketchdesk.core.serialisation import to_json
from sketchdesk.store.admin.mentions import folded
from sketchdesk.store.database import LISTED, Database, Row

_BLOCK = 1024


def rows_holding(db: Database, table: str, text: str, fragments: Collection[str]) -> Iterator[Row]:
    """Each row as its `text`, its `row_key` and its columns. Case and accents do not matter.

    A block of texts is searched as one string, which is several times quicker than LIKE.
    """
    # JSON doubles a backslash, so only the longest piece between them is sought.
    pieces = {max(one.split("\\"), key=len) for one in fragments}
    needles = {_caseless(one.encode(errors="replace")) for one in pieces}
    block = f"FROM {table} WHERE rowid >= ?1 AND rowid < ?1 + {_BLOCK}"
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
    if (np.frombuffer(texts, np.uint8) + 1).max(initial=0) > 128:  # not all ASCII
        texts = b"\xff".join(
            one if one.isascii() else folded(one.decode(errors="replace")).lower().encode()
            for one in texts.split(b"\xff")
        )
    caseless, hits = _caseless(texts), []
    for needle in needles:
        at = -1
        while (at := caseless.find(needle, at + 1)) >= 0:
            hits.append(at)
    if not hits:
        return []
    ends = np.flatnonzero(np.frombuffer(texts, np.uint8) == 0xFF)
    places: list[int] = np.unique(np.searchsorted(ends, hits)).tolist()
    return places


def _caseless(text: bytes) -> bytes:
    """Quicker than `lower`. It also makes some other signs alike, which only finds more."""
    return (np.frombuffer(text, np.uint8) | 32).tobytes()
