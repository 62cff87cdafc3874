"""Peak memory and time of exporting a case of 200 runs, each export in a process of its own."""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from benchmarks.common import images, in_child, options, peak_memory_mb, seconds, show
from sketchdesk import Edits, Workspace, open_tile

RUNS = 200
CASES = {"200 sketches": RUNS, "one sketch": 1}
"""How many different sketches the runs of each use."""


def build(folder, data):
    probes = images(data / "probes")
    with Workspace(folder) as workspace:
        workspace.enroll(data / "gallery", person_from="folder")
        for case, count in CASES.items():
            for number in range(RUNS):
                brush = ((20 + number / 2, 10, 4),)
                tile = replace(open_tile(probes[number % count]), edits=Edits(brush=brush))
                workspace.search(tile, case=case)


def measure(folder, case, path):
    with Workspace(folder) as workspace:
        spent = seconds(workspace.exports.case, case, path)
    print(json.dumps([peak_memory_mb(), spent, Path(path).stat().st_size / 1e6]))


def main():
    args = options(__doc__)
    folder = args.work / "exports"
    shutil.rmtree(folder, ignore_errors=True)
    build(folder, args.data / "other_photo")
    for case in CASES:
        for suffix in (".zip", ".pdf"):
            figures = in_child("exports", "--child", folder, case, args.work / f"{case}{suffix}")
            text = "{:.0f} MB of memory, {:.1f} s, a file of {:.1f} MB".format(*figures)
            show(f"export {suffix}, {RUNS} runs of {case}", text)


if __name__ == "__main__":
    measure(*sys.argv[2:]) if sys.argv[1:2] == ["--child"] else main()
