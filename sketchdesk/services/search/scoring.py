"""Rank a gallery's people by the method that a query asks for."""

from collections.abc import Sequence

from sketchdesk.core.errors import InputError
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import (
    Query,
)
from sketchdesk.matching.channels import Probe
from sketchdesk.matching.methods.registry import method_named
from sketchdesk.services.search.candidates import Ranking, rank_people
from sketchdesk.services.search.targets import Target


def rank(
    target: Target, query: Query, probes: Sequence[Probe], progress: Progress
) -> tuple[Ranking, dict[str, str], list[str]]:
    check_not_empty(target)
    if not target.people:
        return Ranking((), [], None, None), {}, ["The filters removed everybody."]
    scores = method_named(query.method).score(
        target.references, probes, query.mode, query.top, progress
    )
    in_query = target.owners_of([tile.sha256 for tile in query.tiles if tile.counts])
    return (
        rank_people(
            scores,
            query,
            probes,
            people=target.people,
            photos=target.faces.size(),
            naming=target.naming,
            in_query=in_query,
        ),
        dict(scores.versions),
        list(scores.notes),
    )


def check_not_empty(target: Target) -> None:
    if not target.people + target.filtered_out:
        raise InputError("the gallery is empty: enrol some photos first")
