"""Reviewers, their worksheets and their verdicts, each sealed by a digest in the audit log."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from sketchdesk.core.cases.review_files import SentFile
from sketchdesk.core.cases.reviewers import folded
from sketchdesk.core.cases.reviews import Verdict, Work, Worksheet
from sketchdesk.core.serialisation import checked_json, from_json, to_json
from sketchdesk.store.audit import AuditLog
from sketchdesk.store.database import LISTED, Database
from sketchdesk.store.originals import sha256

REVIEW_ACTIONS = ("review", "verdict", "redact review", "move review", "upgrade review")
ALTERED_BEFORE_UPGRADE = "before the upgrade, reviews differed from what the audit log recorded"
Record = TypeVar("Record", bound=Work)
_SEAL = re.compile(r"(worksheet|verdict) (\d+) by .*; (?:sha256:(\w+)|deleted)", re.DOTALL)


def _noun(kind: type[Work]) -> str:
    return kind.__name__.lower()


class ReviewTable:
    def __init__(self, db: Database, audit: AuditLog) -> None:
        self._db, self._audit = db, audit

    def reviewers(self) -> dict[str, bool]:
        """Each name, and whether it is confirmed to be another person than any similar name."""
        rows = self._db.rows("SELECT name, confirmed FROM reviewers ORDER BY folded")
        return {name: bool(confirmed) for name, confirmed in rows}

    def add_reviewer(self, name: str, *, confirmed: bool) -> None:
        self._db.run(
            "INSERT INTO reviewers VALUES (?1, ?2, ?3) "
            "ON CONFLICT (folded) DO UPDATE SET confirmed = max(confirmed, ?3)",
            *(folded(name), name, confirmed),
        )

    def worksheet(self, sought: int, reviewer: str) -> Worksheet | None:
        found = self._read(Worksheet, "sought = ? AND reviewer = ?", sought, folded(reviewer))
        return found[0] if found else None

    def of(self, kind: type[Record], sought: Sequence[int]) -> list[Record]:
        """The oldest first."""
        return self._read(kind, f"sought IN {LISTED}", to_json(sought))

    def all(self, kind: type[Record]) -> list[Record]:
        return self._read(kind, "true")

    def flagging(self, kind: type[Record], photos: Sequence[int]) -> list[Record]:
        condition = f"EXISTS (SELECT 1 FROM json_each(flagged) WHERE value IN {LISTED})"
        return self._read(kind, condition, to_json(photos))

    def save(self, action: str, work: Record, run: int | None = None) -> Record:
        """The log gets only a digest, or it would show a second reviewer the first's view."""
        table, record = f"{_noun(type(work))}s", checked_json(replace(work, key=0))
        values = {"sought": work.sought, "flagged": to_json(work.flagged), "record": record}
        if isinstance(work, Worksheet):
            values["reviewer"] = folded(work.reviewer)
        if work.key:
            self._db.update(table, work.key, values)
        else:
            work = replace(work, key=self._db.insert(table, **values))
        self._log(action, work, f"sha256:{sha256(record.encode())}", run)
        return work

    def delete(self, action: str, worksheet: Worksheet) -> None:
        self._db.run("DELETE FROM worksheets WHERE key = ?", worksheet.key)
        self._log(action, worksheet, "deleted", None)

    def save_file(self, token: str, sent: SentFile) -> None:
        self._db.run(
            "INSERT OR REPLACE INTO review_files VALUES (?, ?, ?)",
            token,
            sent.sought,
            to_json(sent),
        )

    def file(self, token: str) -> SentFile | None:
        record = self._db.value("SELECT record FROM review_files WHERE token = ?", token)
        return from_json(SentFile, record) if record else None

    def faults(self) -> Iterator[str]:
        sealed: dict[tuple[str, int], str | None] = {}
        for (text,) in self._db.stream(
            f"SELECT CAST(text AS TEXT) FROM audit WHERE action IN {LISTED} ORDER BY number",
            to_json(REVIEW_ACTIONS),
        ):
            if seal := _SEAL.fullmatch(text or ""):
                sealed[seal[1], int(seal[2])] = seal[3]
            elif text == ALTERED_BEFORE_UPGRADE:
                yield text
        for noun in map(_noun, (Worksheet, Verdict)):
            for key, record, is_in_place in self._db.stream(
                "SELECT key, CAST(record AS BLOB), "
                f"json_valid(record) AND sought IS record ->> 'sought' FROM {noun}s"
            ):
                if sealed.pop((noun, key), None) != sha256(record) or not is_in_place:
                    yield f"the reviews differ from what the audit log recorded: {noun} {key}"
        for (noun, key), digest in sealed.items():
            if digest:
                yield f"the reviews differ from what the audit log recorded: {noun} {key} is gone"

    def _log(self, action: str, work: Work, seal: str, run: int | None) -> None:
        """Filed under a run where there is one, so that the entry moves with it."""
        latest = "SELECT max(key) FROM runs WHERE sought = ?"
        self._audit.add(
            action,
            f"{_noun(type(work))} {work.key} by {work.reviewer}; {seal}",
            run=run or self._db.value(latest, work.sought),
        )

    def _read(self, kind: type[Record], condition: str, *values: object) -> list[Record]:
        rows = self._db.rows(
            f"SELECT key, record FROM {_noun(kind)}s WHERE {condition} ORDER BY key", *values
        )
        return [replace(from_json(kind, record), key=key) for key, record in rows]
