"""The tables of schema/gallery.sql."""

from sketchdesk.store.database import Database


def upgrade(db: Database) -> None:
    pass
