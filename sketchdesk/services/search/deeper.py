"""Longer lists for a shortlist that has been sifted to its end."""

from dataclasses import replace

from sketchdesk.core.cases.runs import Run
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import MOST_CANDIDATES
from sketchdesk.services.casework.cases import Cases
from sketchdesk.services.search.searching import Searching

_STEP = 200
"""Five screens of the contact sheet."""


def search_deeper(
    runs: list[Run], cases: Cases, searching: Searching, progress: Progress
) -> list[Run]:
    """Repeat each run, with a list that goes on to the next multiple of the step."""
    deeper = []
    for done, run in enumerate(runs):
        progress.report("Searching", done, len(runs))
        top = min((run.query.top // _STEP + 1) * _STEP, MOST_CANDIDATES)
        query = replace(cases.restore(run.query), top=top)
        deeper.append(searching.run(query, case=run.case, sought=run.sought))
    return deeper
