"""The tables of schema/composites.sql, which are all new."""

from sketchdesk.store.database import Database


def upgrade(db: Database) -> None:
    db.run(
        """
        CREATE TABLE composites (
            key INTEGER PRIMARY KEY AUTOINCREMENT, case_key INTEGER NOT NULL REFERENCES cases,
            sought TEXT NOT NULL, witness TEXT NOT NULL, description TEXT NOT NULL,
            started TEXT NOT NULL, seed INTEGER NOT NULL, salience BLOB NOT NULL,
            sha256 TEXT, picture BLOB, heads BLOB
        );
        CREATE TABLE composite_shares (
            composite INTEGER NOT NULL REFERENCES composites,
            photo INTEGER NOT NULL REFERENCES photos, shares BLOB NOT NULL,
            PRIMARY KEY (composite, photo)
        ) WITHOUT ROWID;
        CREATE TABLE composite_steps (
            composite INTEGER NOT NULL REFERENCES composites, number INTEGER NOT NULL,
            record TEXT NOT NULL, picture BLOB NOT NULL, PRIMARY KEY (composite, number)
        );
        """
    )
