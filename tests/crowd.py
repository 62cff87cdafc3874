"""A gallery that is just large enough for composites."""

import shutil
from functools import cache

from sketchdesk import Workspace
from tests.support import write_table

EXTRA = [f"{number:03}" for number in range(25, 45)]


@cache
def _enrolled(enrolled_folder, sample):
    folder = shutil.copytree(enrolled_folder, sample.folder / "crowd-workspace")
    photos = sample.folder / "crowd"
    photos.mkdir()
    for person in EXTRA:
        shutil.copy(sample.photo_of(person, 0), photos)
    rows = [(f"{person}.jpg", person, "FM"[int(person) % 2]) for person in EXTRA]
    table = write_table(sample.folder / "crowd.csv", ("file", "person id", "sex"), *rows)
    with Workspace(folder) as workspace:
        workspace.enroll(photos, table=table)
    return folder


def crowd_workspace(enrolled_folder, sample, folder):
    """The sample's people and twenty more. Odd ones are M."""
    return Workspace(shutil.copytree(_enrolled(enrolled_folder, sample), folder))
