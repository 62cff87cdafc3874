"""What the verdicts on a person sought come to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sketchdesk.core.cases.reviewers import folded
from sketchdesk.core.cases.reviews import Assessment, LeadState, Marking, Opinion, Verdict, Work
from sketchdesk.services.casework.reviewers import Reviewers
from sketchdesk.store.folder import Store

_PRECEDENCE = {"flagged": 2, None: 1, "excluded": 0}
REFILED = "This photo was under another person's record when it was marked. Check the record."


@dataclass(frozen=True)
class Standing:
    """Where one flagged candidate stands."""

    owner: int
    photo: int
    marking: Marking
    state: LeadState
    opinions: tuple[Opinion, ...]


def by_owner(markings: Mapping[int, Marking], owners: Mapping[int, int]) -> dict[int, int]:
    """The marked photo that speaks for each person. After a merge, a flag is never hidden."""
    order = sorted(markings, key=lambda photo: _PRECEDENCE[markings[photo].assessment.mark])
    return {owners[photo]: photo for photo in order if photo in owners}


def is_by(work: Work, reviewer: str) -> bool:
    return folded(work.reviewer) == folded(reviewer)


def covered(store: Store, verdict: Verdict, people: Sequence[int]) -> set[int]:
    """Those of these people whom the verdict had before it."""
    photos = store.candidates.photo_keys(people)
    return {photos[key] for key in photos.keys() & {*verdict.offered, *verdict.markings}}


def standings(store: Store, verdicts: Sequence[Verdict]) -> list[Standing]:
    """Of everyone whom one of these verdicts flagged, the earliest first."""
    if not any(one.flagged for one in verdicts):
        return []
    owners = store.candidates.owners({photo for one in verdicts for photo in one.markings})
    first: dict[int, tuple[int, Marking]] = {}
    for verdict in verdicts:
        for photo in filter(owners.__contains__, verdict.flagged):
            first.setdefault(owners[photo], (photo, verdict.markings[photo]))
    history: dict[int, list[Opinion]] = {owner: [] for owner in first}
    for verdict in verdicts:
        marked = by_owner(verdict.markings, owners)
        for owner in first.keys() & {*covered(store, verdict, list(first)), *marked}:
            view = verdict.markings[marked[owner]].assessment if owner in marked else Assessment()
            history[owner].append(Opinion(verdict, view))
    return [Standing(owner, *first[owner], *_weigh(store, history[owner])) for owner in first]


def _weigh(store: Store, history: Sequence[Opinion]) -> tuple[LeadState, tuple[Opinion, ...]]:
    latest: dict[str, Opinion] = {}
    ruling: Opinion | None = None
    for opinion in history:
        if opinion.verdict.adjudication:
            ruling = opinion
            continue
        before = latest.get(reviewer := folded(opinion.verdict.reviewer))
        is_news = before is None or before.supports != opinion.supports
        if ruling and is_news and opinion.supports != ruling.supports:
            ruling = None  # the adjudicator did not know of this
        latest[reviewer] = opinion
    opinions = tuple(latest.values())
    supporters = [one.verdict.reviewer for one in opinions if one.supports]
    if ruling:
        return "upheld" if ruling.supports else "rejected", (*opinions, ruling)
    if not supporters:
        return "withdrawn", opinions
    if len(supporters) < len(opinions):
        return "disputed", opinions
    return "agreed" if Reviewers(store).count(supporters) > 1 else "single", opinions


def independence(store: Store, verdicts: Sequence[Verdict]) -> list[str]:
    """Warnings where reviews under different names may be one person's."""
    accounts: dict[tuple[str, str], dict[str, None]] = {}
    for one in verdicts:
        accounts.setdefault((one.user, one.computer), {})[one.reviewer] = None
    warnings = [
        f"The reviews by {', '.join(others)} and {last} came from one system account, {user}."
        for (user, _), (*others, last) in accounts.items()
        if others
    ]
    names = {one.reviewer: None for one in verdicts}
    if Reviewers(store).count(names) < len(names):
        warnings.append(f"Some of these names may be one person's: {', '.join(names)}.")
    return warnings
