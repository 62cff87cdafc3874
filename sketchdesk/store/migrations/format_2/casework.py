"""The tables of schema/casework.sql."""

from sketchdesk.store.database import Database


def upgrade(db: Database) -> None:
    pass
