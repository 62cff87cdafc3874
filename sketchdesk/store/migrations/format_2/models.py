"""The tables of schema/models.sql."""

from sketchdesk.store.database import Database


def upgrade(db: Database) -> None:
    pass
