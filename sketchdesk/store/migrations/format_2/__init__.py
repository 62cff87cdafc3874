"""From format 1, which release 0.1.0 wrote."""

from sketchdesk.store.database import Database
from sketchdesk.store.migrations.format_2 import admin, casework, composites, gallery, models


def upgrade(db: Database) -> None:
    for topic in (gallery, casework, composites, models, admin):
        topic.upgrade(db)
