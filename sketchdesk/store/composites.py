"""Composites and their logs."""

import hashlib
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from typing import Any

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.core.composites import CompositeLog, CompositeSummary, Step
from sketchdesk.core.errors import InputError
from sketchdesk.core.serialisation import checked_json, from_json, to_json
from sketchdesk.store.audit import AuditLog, now
from sketchdesk.store.database import LISTED, Database

_TEXTS = ("sought", "witness", "description")
_FINISH = "finish composite"


class CompositeTable:
    def __init__(self, db: Database, audit: AuditLog) -> None:
        self._db, self._audit = db, audit

    def add(
        self, case: int, seed: int, salience: Vector, shares: dict[int, Vector], **texts: str
    ) -> int:
        """`shares` are by photo. `texts` are the person sought, the witness and the description."""
        with self._db.write():
            key = self._db.insert(
                "composites", case_key=case, started=now().isoformat(), seed=seed,
                salience=salience.astype("<f4").tobytes(), **texts,
            )  # fmt: skip
            for photo, row in shares.items():
                packed = row.astype("<f4").tobytes()
                self._db.insert("composite_shares", composite=key, photo=photo, shares=packed)
            self._audit.add("start composite", f"composite {key}", case=case)
        return key

    def all(self) -> list[CompositeSummary]:
        """The newest first."""
        return self._where("1")

    def get(self, key: int) -> CompositeSummary:
        if not (found := self._where("composites.key = ?", key)):
            raise InputError(f"there is no composite {key}")
        return found[0]

    def seed(self, key: int) -> int:
        return int(self._column("seed", key))

    def recipe(self, key: int) -> tuple[list[int], Matrix, Vector]:
        """The photos of its model that are still enrolled, their shares, and the salience."""
        rows = self._db.rows(
            "SELECT photo, shares FROM composite_shares JOIN photos ON photos.key = photo "
            "WHERE composite = ? AND state = 'enrolled' ORDER BY photo",
            key,
        )
        shares = np.array([np.frombuffer(row["shares"], "<f4") for row in rows])
        return [row[0] for row in rows], shares, np.frombuffer(self._column("salience", key), "<f4")

    def steps(self, key: int) -> list[Step]:
        return [from_json(Step, text) for text in self._of_steps("record", key)]

    def add_step(self, key: int, step: Step, picture: bytes) -> None:
        with self._db.write():
            count = self._db.value("SELECT count(*) FROM composite_steps WHERE composite = ?", key)
            if count != step.number:
                raise InputError(f"composite {key} was changed in another window: open it again")
            record = checked_json(step)
            self._db.insert(
                "composite_steps", composite=key, number=count, record=record, picture=picture
            )

    def finish(self, key: int, sha256: str, picture: bytes, heads: Matrix) -> None:
        """The audit log seals the picture and every step."""
        with self._db.write():
            packed = heads.astype("<f2").tobytes()
            self._db.update(
                "composites", key, {"sha256": sha256, "picture": picture, "heads": packed}
            )
            self._db.run("DELETE FROM composite_shares WHERE composite = ?", key)
            self._audit.add(_FINISH, self._seal(key), case=self._column("case_key", key))

    def picture(self, key: int) -> bytes:
        return bytes(self._column("picture", key))

    def heads(self, key: int) -> Vector:
        return np.frombuffer(self._column("heads", key), "<f2").astype(np.float32)

    def log(self, key: int) -> CompositeLog:
        with self._db.read():
            pictures = self._of_steps("picture", key)
            return CompositeLog(self.get(key), tuple(self.steps(key)), tuple(pictures))

    def logs(self, cases: Collection[str], hashes: Collection[str] = ()) -> list[CompositeLog]:
        """For a disclosure: every composite of these cases, finished or not; those whose pictures
        have these SHA-256s; and those from which any of them was morphed."""
        with self._db.read():
            found = self._where(
                f"number IN {LISTED} OR sha256 IN {LISTED}",
                to_json(list(cases)),
                to_json(list(hashes)),
            )
            logs, waiting = {}, [one.key for one in found]
            while waiting:
                if (key := waiting.pop()) not in logs:
                    logs[key] = self.log(key)
                    waiting += logs[key].steps[0].morphed
        return [logs[key] for key in sorted(logs)]

    def faults(self) -> list[str]:
        """Finished composites that are not as the audit log sealed them."""
        with self._db.read():
            sealed = self._db.column("SELECT text FROM audit WHERE action = ?", _FINISH)
            keys = {one.key for one in self.all() if one.finished}
            keys |= {int(text.split(";")[0].split()[1]) for text in sealed if text}
            changed = (key for key in sorted(keys) if self._seal(key) not in sealed)
            return [
                f"composite {key} or its log was changed after it was frozen" for key in changed
            ]

    def erase(self, photos: Collection[int]) -> None:
        """Unfinished composites go on without these photos."""
        self._db.run(f"DELETE FROM composite_shares WHERE photo IN {LISTED}", to_json(list(photos)))

    def rewrite_texts(self, scrub: Callable[[str], str]) -> None:
        for key, *texts in self._db.rows(f"SELECT key, {', '.join(_TEXTS)} FROM composites"):
            self._db.update("composites", key, dict(zip(_TEXTS, map(scrub, texts), strict=True)))

    def sitters(self, photos: Sequence[int]) -> dict[int, tuple[int, str | None]]:
        """By photo: its person, and their sex."""
        rows = self._db.rows(
            "SELECT photos.key, person, sex FROM photos JOIN people ON people.key = person "
            f"WHERE photos.key IN {LISTED}",
            to_json(list(photos)),
        )
        return {key: (person, sex) for key, person, sex in rows}

    def _seal(self, key: int) -> str:
        log = hashlib.sha256()
        for record, picture in zip(
            self._of_steps("record", key), self._of_steps("picture", key), strict=True
        ):
            log.update(record.encode() + picture)
        picture = hashlib.sha256(self._column("picture", key) or b"").hexdigest()
        return f"composite {key}; picture {picture}; log {log.hexdigest()}"

    def _column(self, name: str, key: int) -> Any:
        return self._db.value(f"SELECT {name} FROM composites WHERE key = ?", key)

    def _of_steps(self, name: str, key: int) -> list[Any]:
        return self._db.column(
            f"SELECT {name} FROM composite_steps WHERE composite = ? ORDER BY number", key
        )

    def _where(self, condition: str, *values: object) -> list[CompositeSummary]:
        rows = self._db.rows(
            "SELECT composites.key, number, sought, witness, description, started, sha256 "
            f"FROM composites JOIN cases ON cases.key = case_key WHERE {condition} "
            "ORDER BY composites.key DESC",
            *values,
        )
        return [
            CompositeSummary(key, case, sought, witness, told, datetime.fromisoformat(time), sha256)
            for key, case, sought, witness, told, time, sha256 in rows
        ]
