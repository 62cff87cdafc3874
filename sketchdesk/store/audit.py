"""The hash-chained log. The chain covers a salted digest of each text, so a text can be erased."""

import hashlib
import os
import secrets
import sys
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import cache

from sketchdesk.core.cases.case import AuditEntry
from sketchdesk.core.serialisation import to_json
from sketchdesk.store.database import LISTED, Database, Row

# SQLite lets any column hold any type, and a log that was tampered with must still be readable.
_ENTRIES = (
    "SELECT number, CAST(time AS TEXT), CAST(user AS TEXT), CAST(action AS TEXT), "
    "CAST(text AS TEXT), CAST(salt AS BLOB), CAST(digest AS BLOB), CAST(chain AS BLOB) FROM audit"
)


@cache
def os_user() -> str:
    """The account that runs this process, whatever the environment claims."""
    if sys.platform == "win32":
        return os.getlogin()
    import pwd

    try:
        return pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        return f"uid {os.getuid()}"


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def _digest(salt: bytes, text: str) -> bytes:
    return hashlib.sha256((salt.hex() + text).encode()).digest()


def _link(previous: bytes, number: int, time: str, user: str, action: str, digest: bytes) -> bytes:
    lines = (previous.hex(), str(number), time, user, action, digest.hex())
    return hashlib.sha256("\n".join(lines).encode()).digest()


def _entry(row: Row) -> AuditEntry:
    number, time, user, action, text, salt, digest, chain = row
    return AuditEntry(
        number, time, user, action, text, salt and salt.hex(), digest.hex(), chain.hex()
    )


class AuditLog:
    def __init__(self, db: Database) -> None:
        self._db = db

    def __len__(self) -> int:
        return self._db.value("SELECT max(number) FROM audit") or 0

    def add(
        self,
        action: str,
        text: str,
        *,
        case: int | None = None,
        run: int | None = None,
        person: int | None = None,
        photo: int | None = None,
    ) -> None:
        """Call inside the transaction that makes the change. The keys say what it concerns."""
        with self._db.write():
            last = self._db.row(f"{_ENTRIES} ORDER BY number DESC LIMIT 1")
            number, previous = (last[0] + 1, last[-1]) if last else (1, b"")
            time, user, salt = now().isoformat(), os_user(), secrets.token_bytes(12)
            digest = _digest(salt, text)
            chain = _link(previous, number, time, user, action, digest)
            self._db.run(
                "INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                *(number, time, user, action, text, salt, digest, chain, case, run, person, photo),
            )

    def latest(self, text: str = "", *, before: int | None = None, limit: int) -> list[AuditEntry]:
        rows = self._db.rows(
            f"{_ENTRIES} WHERE number < ?1 AND (?2 = '' OR instr(lower("
            "time || ' ' || user || ' ' || action || ' ' || coalesce(text, '')), lower(?2))) "
            "ORDER BY number DESC LIMIT ?3",
            before or len(self) + 1,
            text,
            limit,
        )
        return [_entry(row) for row in rows]

    def entries(self) -> Iterator[AuditEntry]:
        return map(_entry, self._in_order())

    def about(self, case: int | None, runs: Iterable[int]) -> list[AuditEntry]:
        rows = self._db.rows(
            f"{_ENTRIES} WHERE run IN {LISTED} UNION {_ENTRIES} WHERE case_key = ? ORDER BY 1",
            to_json(list(runs)),
            case,
        )
        return [_entry(row) for row in rows]

    def erase(self, numbers: Iterable[int]) -> None:
        """Blank these entries' texts, and log which, so that a silent blanking shows."""
        listed = to_json(sorted(numbers))
        self._db.run(
            f"UPDATE audit SET text = NULL, salt = NULL WHERE number IN {LISTED}",
            listed,
        )
        self.add("erase entries", listed)

    def faults(self) -> Iterator[str]:
        erased = set(
            self._db.column(
                "SELECT value FROM audit, json_each(text) "
                "WHERE action = 'erase entries' AND json_valid(text)"
            )
        )
        previous, expected = b"", 1
        for number, time, user, action, text, salt, digest, chain in self._in_order():
            if number != expected:
                yield f"audit entries {expected} to {number - 1} are missing"
            elif chain != _link(previous, number, time, user, action, digest):
                yield f"audit entry {number} breaks the chain"
            elif text is None and number not in erased:
                yield f"the text of audit entry {number} was blanked without an expungement"
            elif text is not None and digest != _digest(salt or b"", text):
                yield f"the text of audit entry {number} was altered"
            previous, expected = chain, number + 1

    def _in_order(self) -> Iterator[Row]:
        return self._db.stream(f"{_ENTRIES} ORDER BY number")
