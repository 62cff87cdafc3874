"""Search a large workspace in a process of its own, so that its memory can be read.

python -m benchmarks.searching WORKSPACE SKETCHES
"""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from benchmarks.common import images, median_ms, peak_memory_mb, seconds
from sketchdesk import Filters, Query, Workspace, open_tile
from sketchdesk.services.faces.probes import examine
from sketchdesk.services.search.candidates import rank_people
from sketchdesk.store.database import Database


def template_to_list(workspace, paths):
    target = workspace.searching.gallery(Filters())

    def described(path):
        tile = open_tile(path)
        probe = examine(tile).probe()
        return Query((tile,)), [probe], [target.references.fusion.describe(probe)]

    def rank(prepared):
        query, probes, rows = prepared
        scores = target.references.scorer.best_of_described(probes, rows, "same", query.top)
        rank_people(scores, query, probes, target)

    return median_ms(rank, list(map(described, paths)))


def logging_ms(workspace, paths):
    """Freezing a run and its audit entry, timed inside searches: from the lock to the commit."""

    spent, write = [], Database.write

    @contextmanager
    def timed(database, *, flush=True):
        began = time.perf_counter()
        with write(database, flush=flush) as connection:
            yield connection
        if not flush:
            spent.append(1000 * (time.perf_counter() - began))

    with patch.object(Database, "write", timed):
        whole = median_ms(workspace.search, paths)
    return whole, sorted(spent)[len(spent) // 2]


def evict(folder):
    """In another process: closing the database here would drop SQLite's locks."""
    for path in (folder / "workspace.sqlite", *folder.glob("templates/*/templates.bin")):
        subprocess.run(["dd", f"if={path}", "iflag=nocache", "count=0", "status=none"], check=True)


def main(folder, sketches):
    paths = images(Path(sketches))[:40]
    with Workspace(folder) as workspace:
        figures = {"first search": 1000 * seconds(workspace.search, paths[0])}
        evict(Path(folder))
        figures["template to top 50, from the disk"] = template_to_list(workspace, paths)
        figures["template to top 50"] = template_to_list(workspace, paths)
        figures["search"], figures["of which logging"] = logging_ms(workspace, paths)
        figures["3 images"] = median_ms(
            lambda index: workspace.search(*paths[index : index + 3]), range(10)
        )
        filters = Filters(sex="M", age=(25, 35))
        figures["new filters"] = 1000 * seconds(workspace.search, paths[0], filters=filters)
        figures["the same filters"] = median_ms(
            lambda path: workspace.search(path, filters=filters), paths
        )
    print(json.dumps({"ms": figures, "memory_mb": peak_memory_mb()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
