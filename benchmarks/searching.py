"""Search a large workspace in a process of its own, so that its memory can be read.

python -m benchmarks.searching WORKSPACE SKETCHES
"""

import json
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from datetime import date
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks.common import images, median_ms, peak_memory_mb, seconds
from sketchdesk import Filters, Query, Workspace, open_tile
from sketchdesk.services.faces.probes import examine
from sketchdesk.services.search.candidates import rank_people
from sketchdesk.store.database import Database
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery.filtering import select

FILTERS = {
    "sex": Filters(sex="F"),
    "marks": Filters(marks=("tattoo",)),
    "two marks with places": Filters(marks=("neck tattoo", "scar on right cheek")),
    "height": Filters(height_cm=(170, 180)),
    "eyes": Filters(eyes=("blue", "green")),
    "photo date": Filters(photo_from=date(2000, 1, 1)),
    "collection": Filters(collections=("North",)),
    "imported column": Filters(columns=(("precinct", "7"),)),
    "sex and age": Filters(sex="M", age=(25, 35)),
}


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
        for name, filters in FILTERS.items():
            spent = seconds(workspace.search, paths[0], filters=filters)
            figures[f"new filter: {name}"] = 1000 * spent
        figures["the same filter"] = median_ms(
            lambda path: workspace.search(path, filters=filters), paths
        )
        memory = peak_memory_mb()
    with closing(Store(Path(folder), create=False)) as store:
        for name in ("sex", "marks", "two marks with places"):
            figures[f"the filter alone: {name}"] = median_ms(
                partial(select, store.db), [FILTERS[name]] * 7
            )
    print(json.dumps({"ms": figures, "memory_mb": memory}))


if __name__ == "__main__":
    main(*sys.argv[1:])
