"""MCCA and cICA against Best: 40 searches of 6,700 photos on the command line.

Each method searches three times: with nothing saved, with 40 other sketches, and with the first
40 again. Fitting MCCA is timed apart.
"""

import json
import os
import shutil
import time

from benchmarks.common import command, images, options, show
from benchmarks.speed import usual_workspace

SEARCHES = 40


def timed(*arguments):
    """The lists, the wall time and the processor time."""
    start, before = time.perf_counter(), sum(os.times()[2:4])
    lines = command("search", "--each", "--json", *arguments).splitlines()
    lists = [[one["person"] for one in json.loads(line).get("candidates", ())] for line in lines]
    return lists, time.perf_counter() - start, sum(os.times()[2:4]) - before


def main():
    args = options(__doc__)
    folder, test = usual_workspace(args), args.data / "cufsf/test"
    shutil.rmtree(folder / "ensembles", ignore_errors=True)
    sketches = images(test / "sketches")
    first, others = sketches[:SEARCHES], sketches[SEARCHES : 2 * SEARCHES]
    _, best_wall, best_processor = min(
        (timed(*first, "-w", folder) for _ in "ab"), key=lambda one: one[1]
    )
    show("Best: wall, processor", f"{best_wall:.1f} s, {best_processor:.1f} s")
    for method in ("cica", "mcca"):
        settings = "--method", method, "-w", folder
        show(f"{method}: the very first search", f"{timed(sketches[-1], *settings)[1]:.1f} s")
        found = []
        for name, probes in (
            ("nothing saved", first),
            ("other sketches", others),
            ("again", first),
        ):
            lists, wall, processor = timed(*probes, *settings)
            found.append(lists)
            ratios = f"{wall / best_wall:.1f}x, {processor / best_processor:.1f}x"
            show(f"{method}, {name}: wall, processor", ratios)
        show(f"{method}: the same lists from saved rows", found[0] == found[2])
        (rows,) = folder.glob(f"ensembles/rows.{method}.*")
        show(f"{method}: saved rows, at most", f"{rows.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
