"""Searches as a user runs them, and what the accuracy benchmarks count in them."""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass

import cv2
import numpy as np

from benchmarks.common import images
from sketchdesk import InputError, Workspace, open_tile
from sketchdesk.evaluation.protocols import RANKS
from sketchdesk.imaging.decoding import decode, to_grey
from sketchdesk.imaging.detection import find_faces

LISTED = 200


def by_folder(folder):
    return {path: path.parent.name for path in images(folder)}


def by_file(folder):
    return {path: path.stem for path in images(folder)}


@contextmanager
def gallery_of(args, name, *sources, person_from="file", model=None):
    """A throwaway copy of a workspace that is enrolled once, and indexed again by new weights."""
    kept, copy = args.work / name, args.work / f"{name}-copy"
    with Workspace(kept) as workspace:
        if not workspace.gallery.totals().people:
            workspace.enroll(*sources, person_from=person_from)
        workspace.maintain()
    shutil.rmtree(copy, ignore_errors=True)
    with Workspace(shutil.copytree(kept, copy)) as workspace:
        if model:
            workspace.models.add(model)
        yield workspace


def changed(args, name, people, change):
    """`people` maps files to people. `change` takes a picture and its eye and mouth points."""
    folder, copies = args.work / name, {}
    folder.mkdir(exist_ok=True)
    for path, person in people.items():
        copies[copy := folder / f"{path.stem}.png"] = person
        if not copy.exists():
            grey = to_grey(decode(path.read_bytes()))
            faces = find_faces(grey)
            cv2.imwrite(str(copy), change(grey, faces[0].points) if faces else grey)
    return copies


def percent(hits):
    return f"{100 * np.mean(hits):.1f}"


def rates(ranks):
    return " / ".join(percent(np.array(ranks) <= rank) for rank in RANKS)


@dataclass
class Trials:
    runs: list
    """None for a probe that could not be searched, which is a miss."""
    ranks: np.ndarray

    @classmethod
    def of(cls, workspace, probes):
        """`probes` maps files to people."""
        runs, ranks = [], []
        for path, person in probes.items():
            try:
                runs.append(workspace.search(open_tile(path), top=LISTED))
            except InputError:
                runs.append(None)
            listed = runs[-1].candidates if runs[-1] else ()
            ranks.append(next((one.rank for one in listed if one.person == person), np.inf))
        return cls(runs, np.array(ranks))

    def __str__(self):
        return rates(self.ranks)

    @property
    def standouts(self):
        """In % of the searches: the right person stood out; someone else did."""
        stood = np.array([bool(run and run.standout) for run in self.runs])
        return f"{percent(stood & (self.ranks == 1))}; {percent(stood & (self.ranks > 1))}"

    def listed(self, depth):
        """For each search, the people at the top of its list."""
        return [[one.person for one in run.candidates[:depth]] if run else [] for run in self.runs]
