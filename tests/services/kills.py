"""kill -9 at seeded moments: python -m tests.services.kills FOLDER ROUNDS.

This process loads the networks once and forks each victim. A moment is the n-th call that
reaches the database or a file; every other round waits a little longer, to land inside a call.
"""

import itertools
import json
import os
import random
import shutil
import signal
import sys
import tempfile
import threading
import traceback
from pathlib import Path

import cv2

from sketchdesk import Details, Workspace
from sketchdesk.services.enrolment import imports
from sketchdesk.services.models import indexing
from sketchdesk.store.folder import is_workspace
from tests.leftovers import found_in, traces_of
from tests.networks import write_identity_model
from tests.sample import Sample
from tests.support import listing, place, sql

CALLS = {"commit", "executescript", "open", "fsync", "write", "replace", "rename", "unlink"}
CALLS |= {"mkdir", "rmdir", "execute"}


class Scene:
    """Each scenario acts, saying what is done; and then checks, and finishes what is not."""

    def __init__(self, folder):
        folder.mkdir(exist_ok=True)
        self.folder, self.work, self.sample = folder, folder / "work", Sample(folder)
        self.photos = place(self.sample, folder / "in", {f"P-{n:03}.jpg": n for n in range(1, 9)})
        self.pairs, self.probe = self.sample.pairs(range(201, 204)), self.sample.sketch_of("007")
        with Workspace(folder / "base") as base:
            base.enroll(self.photos)
            self.people = listing(base)
            base.models.add(write_identity_model(folder / "model"))
            base.editing.set_details("P-007", Details("Wystan Querrel"))
            base.search(self.probe)
        with Workspace(shutil.copytree(base.folder, folder / "indexed")) as indexed:
            indexed.maintain()
            self.files = _derived(indexed.folder)
            self.traces = traces_of(indexed, "P-007") | {"name": b"Querrel", "id": b"P-007"}
            indexed.backup(folder / "backup")
        with Workspace(shutil.copytree(indexed.folder, folder / "expunged")) as expunged:
            expunged.expunge("P-007", "order")
            self.others = listing(expunged)

    def enrol(self, say):
        with Workspace(self.work) as workspace:
            workspace.enroll(self.photos / "P-001.jpg")
            say("first")
            workspace.editing.set_details("P-001", Details("Edited"))
            say("edit")
            workspace.enroll(self.photos)
            say("all")

    def check_enrol(self, said):
        with _sound(self.work) as workspace:
            assert len(workspace.people()) >= (8 if "all" in said else "first" in said)
            workspace.enroll(self.photos)
            assert listing(workspace) == self.people
            assert sum(one.enrolled for one in workspace.imports.all()) == 8
            assert [one.action for one in workspace.audit()].count("enrol") == 8
            assert "edit" not in said or workspace.gallery.person("P-001").details.name == "Edited"
            assert _derived(self.work).items() <= self.files.items()

    def train(self, say):
        with Workspace(self.work) as workspace:
            workspace.train(self.pairs)
            say("trained")
            workspace.search(self.probe, method="mcca")
            say("searched")

    def check_train(self, said):
        with _sound(self.work) as workspace:
            trainings = [(one.pairs, one.active) for one in workspace.trainings.all()]
            assert trainings == [(3, True)] or (trainings, said) == ([], [])
            assert len(sql(self.work, "SELECT 1 FROM training_pairs")) == 3 * len(trainings)
            assert len(workspace.cases.runs("Unfiled")) >= 1 + ("searched" in said)
            if not trainings:
                workspace.train(self.pairs)
            assert "3 solved pairs" in workspace.search(self.probe, method="mcca").models["mcca"]

    def index(self, say):
        with Workspace(self.work) as workspace:
            workspace.maintain()
            say("indexed")

    def check_index(self, said):
        with _sound(self.work) as workspace:
            assert not said or workspace.models.all()[0].calibration
            workspace.maintain()
            assert (_derived(self.work), listing(workspace)) == (self.files, self.people)

    def expunge(self, say):
        with Workspace(self.work) as workspace:
            workspace.expunge("P-007", "order")
            say("expunged")

    def check_expunge(self, said):
        assert not said or found_in(self.work, self.traces) == []
        with Workspace(self.work) as workspace:
            if not workspace.expungement.receipts():
                assert (said, listing(workspace)) == ([], self.people)
                assert found_in(self.work, self.traces) == list(self.traces)
                workspace.expunge("P-007", "order")
        self._check_gone()

    def restore(self, say):
        Workspace.restore(
            self.folder / "backup", self.work, expungements=[self.folder / "expunged"]
        )
        say("restored")

    def check_restore(self, said):
        if not is_workspace(self.work):
            assert not said
            self.restore(said.append)
        self._check_gone()

    def _check_gone(self):
        assert found_in(self.work, self.traces) == []
        with _sound(self.work) as workspace:
            assert (listing(workspace), len(workspace.expungement.receipts())) == (self.others, 1)


STARTS = {"enrol": None, "train": "base", "index": "base", "expunge": "indexed", "restore": None}


def _derived(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("**/*.bin")}


def _sound(folder):
    workspace = Workspace(folder)
    found = workspace.verify()
    assert found.problems == [], found.problems
    assert not any("rebuilt" in line for line in found.repaired), found.repaired
    return workspace


def _die():
    os.kill(os.getpid(), signal.SIGKILL)


def _victim(act, pipe, moment, delay):
    """With no moment it runs to the end, and says how many there were."""
    calls = itertools.count()

    def watch(_, event, function):
        if event == "c_call" and function.__name__ in CALLS and next(calls) == moment:
            threading.Timer(delay, _die).start() if delay else _die()

    def say(word):
        os.writev(pipe, [f"{word} ".encode()])

    try:
        threading.setprofile(watch)
        sys.setprofile(watch)
        act(say)
        sys.setprofile(None)
        if moment is None:
            say(next(calls))
        _die()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def play(scene, name, moment=None, delay=0):
    """What the victim had said when it died."""
    shutil.rmtree(scene.work, ignore_errors=True)
    # Every round's copy is the same workspace, and would add its expungement to one ledger.
    os.environ["XDG_DATA_HOME"] = tempfile.mkdtemp(dir=scene.folder)
    if STARTS[name]:
        shutil.copytree(scene.folder / STARTS[name], scene.work)
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        _victim(getattr(scene, name), writing, moment, delay)
    os.close(writing)
    with open(reading) as pipe:
        said = pipe.read().split()
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    return said


def main(folder, rounds):
    cv2.setNumThreads(0)  # threads do not survive a fork
    imports._BATCH = indexing._BATCH = 3
    scene = Scene(folder)
    rehearsals = {name: play(scene, name) for name in STARTS}
    for seed, name in zip(range(rounds), itertools.cycle(STARTS)):
        chance, (*everything, moments) = random.Random(seed), rehearsals[name]
        moment = chance.randrange(int(moments))
        said = play(scene, name, moment, seed % 2 * chance.uniform(0, 0.002))
        print(f"seed {seed}: {name}, killed at call {moment}, after {said}", file=sys.stderr)
        print(json.dumps([name, said != everything]))
        getattr(scene, f"check_{name}")(said)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
