"""Opening and marking the shortlist of a case of 10,000 runs, in the real window.

python -m benchmarks.casework WORKSPACE [SKETCH]

WORKSPACE is one that `benchmarks.crowd` filled. With SKETCH, the case is made first. Each run
lists other people, which is the worst case. `benchmarks.scale` runs this on a million people.
"""

import json
import os
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.window import loop_until, settle
from sketchdesk import Assessment, Workspace
from sketchdesk.store.folder import Store

RUNS, CASE, REVIEWER = 10_000, "many", "Reviewer"


def fill_with_runs(folder, sketch):
    """Copies of one real run, each with other candidates. Person n must have photo n."""
    with Workspace(folder) as workspace:
        if workspace.cases.find(CASE):
            return
        run = workspace.search(sketch, case=CASE)
        case, sought = workspace.cases.key_of(CASE), workspace.sought.of_run(run.key).key
        people = workspace.gallery.totals().people
    store, rng = Store(folder, create=False), np.random.default_rng(0)
    with store.db.write():
        for keys in rng.integers(1, people, (RUNS - 1, len(run.candidates))).tolist():
            listed = tuple(
                replace(one, photo_key=key, person=f"P{key:07}")
                for one, key in zip(run.candidates, keys, strict=True)
            )
            store.runs.add(replace(run, candidates=listed), case, sought, keys, "generated")
    store.close()


def measure(window):
    """Medians in ms: on the clock, and of the processor's time, which other programs sway less."""
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    from sketchdesk.gui.review.contact_sheet import ContactSheet
    from tests.gui.actions import click, control

    workspace, page, times = window.session.workspace, window.show_page("cases"), {}
    sought = workspace.sought.find(CASE).key
    workspace.reviews.reviewers.add(REVIEWER)

    def timed(name, work, *arguments):
        settle(window)
        began = time.perf_counter(), time.process_time()
        work(*arguments)
        times.setdefault(name, []).append(time.perf_counter() - began[0])
        times.setdefault(f"{name} (processor)", []).append(time.process_time() - began[1])

    def begin():
        """Until the first screen is painted with its faces."""
        click(page, "Begin review")

        def has_faces():
            sheet = page.findChild(ContactSheet)
            faces = sheet and [sheet.face(sheet.card(at).photo) for at in sheet.in_view()]
            return bool(faces) and all(face is not None for face in faces)

        loop_until(has_faces, 4)
        window.repaint()

    def press(key):
        QTest.keyClick(sheet := page.findChild(ContactSheet), key)
        sheet.viewport().repaint()

    def mark(entry):
        workspace.reviews.mark(sought, REVIEWER, [(entry, Assessment("excluded"))])

    for _ in range(5):
        page.open_shortlist(sought)
        settle(window)
        control(page, "Reviewer").setCurrentText(REVIEWER)
        timed("open the shortlist in the window", begin)
        timed("read it in Python", lambda: workspace.reviews.shortlist(sought, REVIEWER)[:200])
    for key in (Qt.Key.Key_X, Qt.Key.Key_P, Qt.Key.Key_X) * 5:
        timed("show a mark", press, key)
    for entry in workspace.reviews.shortlist(sought, REVIEWER)[200:209]:
        timed("store a mark", mark, entry)
    return {name: 1000 * statistics.median(values) for name, values in times.items()}


def main(folder, sketch=None):
    from sketchdesk.__main__ import use_one_thread_per_task

    use_one_thread_per_task()
    from sketchdesk.gui.launch import started

    if sketch:
        fill_with_runs(Path(folder), sketch)
    with tempfile.TemporaryDirectory() as settings:
        os.environ["XDG_CONFIG_HOME"] = settings
        window = started(Path(folder), ()).window
        window.showNormal()
        window.resize(1366, 700)
        print(json.dumps(measure(window)))
        window.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
