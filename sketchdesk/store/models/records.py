"""The tables of added networks and of trained models. Each model is one JSON record."""

from collections.abc import Iterable

from sketchdesk.store.database import Database, Row

StoredPair = tuple[str, bytes, bytes, bytes, bytes]
"""The person, the SHA-256 of the photo and of the sketch, and their aligned faces as PNG."""


class NetworkTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def records(self) -> list[str]:
        return self._db.column("SELECT record FROM identity_models ORDER BY name")

    def add(self, name: str, record: str) -> None:
        self._db.insert("identity_models", name=name, record=record)

    def update(self, name: str, record: str) -> None:
        self._db.run("UPDATE identity_models SET record = ? WHERE name = ?", record, name)

    def delete(self, name: str) -> None:
        self._db.run("DELETE FROM identity_models WHERE name = ?", name)


class TrainingTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def rows(self) -> list[Row]:
        """Each one's key, record, whether it is in use, and its pairs' count; the newest first."""
        return self._db.rows(
            "SELECT key, record, active, "
            "(SELECT count(*) FROM training_pairs WHERE training = key) "
            "FROM trainings ORDER BY key DESC"
        )

    def add(self, record: str, pairs: Iterable[StoredPair]) -> int:
        key = self._db.insert("trainings", record=record)
        for pair in pairs:
            self._db.run("INSERT INTO training_pairs VALUES (?, ?, ?, ?, ?, ?)", key, *pair)
        return key

    def update(self, key: int, record: str) -> None:
        self._db.update("trainings", key, {"record": record})

    def use(self, key: int | None) -> None:
        self._db.run("UPDATE trainings SET active = key IS ?", key)

    def pairs(self, key: int) -> list[Row]:
        return self._db.rows(
            "SELECT person, photo, sketch, photo_face, sketch_face FROM training_pairs "
            "WHERE training = ? ORDER BY rowid",
            key,
        )
