"""What the tests of the store, the services and the commands share."""

import csv
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import apsw
from PIL import Image

from sketchdesk import CancelledError

ROOT = Path(__file__).parents[1]


def place(sample, folder, files):
    """Copy photos to these names. A person is a number, or a number and a sitting."""
    for name, person in files.items():
        number, sitting = person if isinstance(person, tuple) else (person, 0)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(sample.photo_of(f"{number:03}", sitting), folder / name)
    return folder


def write_table(path, *rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def read_csv(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def write_pages(path, *images):
    first, *others = (Image.open(image).convert("RGB") for image in images)
    path.parent.mkdir(parents=True, exist_ok=True)
    first.save(path, save_all=True, append_images=others)
    return path


def listing(workspace):
    """Each person's id, with the file names of their photos."""
    return {one.id: [Path(photo.path).name for photo in one.photos] for one in workspace.people()}


def ranked(run):
    return [one.person for one in run.candidates]


def sql(folder, statement, *values):
    """Read or tamper with a workspace's database, as another program would."""
    with closing(apsw.Connection(str(folder / "workspace.sqlite"))) as connection:
        return connection.execute(statement, values).fetchall()


def python(*arguments, wrapper=(), **environment):
    """Run Python in a process of its own, which can import the tests."""
    return subprocess.Popen(
        [*map(str, wrapper), sys.executable, *map(str, arguments)],
        cwd=ROOT,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1", **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def finished(process, status=0, seconds=300):
    """What it wrote to standard output and standard error."""
    try:
        out, err = process.communicate(timeout=seconds)
    finally:
        process.kill()
    assert process.returncode == status, err
    return out, err


class At:
    """A Progress that does something once, when a stage has come this far."""

    def __init__(self, stage, done, action):
        self._stage, self._done, self._action = stage, done, action
        self.reached = False

    def report(self, stage, done=0, total=0):
        if stage == self._stage and done >= self._done and not self.reached:
            self.reached = True
            self._action()


def cancel():
    raise CancelledError


def identify(workspace, sample, people):
    """For each person, a case with their sketch and a confirmed identification."""
    for person in people:
        run = workspace.search(sample.sketch_of(person), case=f"solved {person}")
        workspace.sought.identify(workspace.sought.of_run(run.key).key, person, "DNA report")
