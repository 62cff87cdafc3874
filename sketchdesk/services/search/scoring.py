"""Rank a gallery's people by the method that a query asks for."""

from collections.abc import Sequence

from sketchdesk.core.errors import InputError
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import (
    METHODS,
    Query,
)
from sketchdesk.matching.channels import Probe
from sketchdesk.matching.methods.scorer import PhotoScores
from sketchdesk.services.search.candidates import Ranking, rank_people
from sketchdesk.services.search.targets import Target


def rank(
    target: Target, query: Query, probes: Sequence[Probe], progress: Progress
) -> tuple[Ranking, dict[str, str], list[str]]:
    check_not_empty(target)
    if not target.people:
        return Ranking((), [], None, None), {}, ["The filters removed everybody."]
    scores, versions, notes = _scored(target, query, probes, progress)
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
        versions,
        notes,
    )


def check_not_empty(target: Target) -> None:
    if not target.people + target.filtered_out:
        raise InputError("the gallery is empty: enrol some photos first")


def _scored(
    target: Target, query: Query, probes: Sequence[Probe], progress: Progress
) -> tuple[PhotoScores, dict[str, str], list[str]]:
    if query.method == "auto":
        return (
            target.scorer.best(probes, query.mode, query.top),
            target.models.versions,
            target.notes(),
        )
    if query.method == "mcca":
        ensemble, source = target.mcca(progress)
        scores = target.scorer.learned(ensemble, probes, progress, query.top)
        versions, notes = {"mcca": source}, [f"MCCA used {source}."]
    else:
        scores, versions = (
            target.scorer.cica(probes, progress, query.top),
            {"cica": "64 x 64 pixels"},
        )
        notes = (
            ["cICA does not use the images' weights."]
            if len({one.weight for one in probes}) > 1
            else []
        )
    if len(scores.keys) < (photos := int(target.faces.allowed.sum())):
        notes.append(
            f"{METHODS[query.method]} scored only a shortlist: the {len(scores.keys):,} "
            f"of {photos:,} photos that Best ranks first."
        )
    return scores, versions, notes
