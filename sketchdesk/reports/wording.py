"""What every format says about a run and its candidates, so that they cannot disagree."""

from datetime import datetime

from sketchdesk.core.runs import REMOVED, Candidate, Run

IN_QUERY = "part of the query"


def remark(candidate: Candidate) -> str:
    if candidate.expunged:
        return REMOVED
    return IN_QUERY if candidate.in_query else ""


def query_names(run: Run) -> str:
    return ", ".join(tile.name for tile in run.query.tiles if tile.enabled)


def moment(time: datetime) -> str:
    return time.isoformat(" ", "seconds")
