"""The tables of schema/admin.sql."""

from sketchdesk.store.database import Database


def upgrade(db: Database) -> None:
    db.run(
        """
        ALTER TABLE copies RENAME TO old_copies;
        CREATE TABLE copies (
            key INTEGER PRIMARY KEY, time TEXT NOT NULL, kind TEXT NOT NULL, path TEXT NOT NULL,
            runs TEXT NOT NULL, last_photo INTEGER, hashes BLOB NOT NULL DEFAULT x''
        );
        INSERT INTO copies SELECT rowid, *, x'' FROM old_copies;
        DROP TABLE old_copies;
        CREATE TABLE checksums (name TEXT PRIMARY KEY, total INTEGER NOT NULL) WITHOUT ROWID;
        """
    )
