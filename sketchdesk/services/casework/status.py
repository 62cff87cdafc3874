"""How far each case has come, and what awaits a reviewer."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import Literal, TypeAlias

from sketchdesk.core.cases.case import Case, Sought
from sketchdesk.core.cases.reviews import Verdict
from sketchdesk.services.casework.leads import is_by, standings
from sketchdesk.services.casework.reviewers import Reviewers
from sketchdesk.services.policy import read_policy
from sketchdesk.store.folder import Store

Step: TypeAlias = Literal["adjudication", "second review", "first review"]
_URGENCY: tuple[Step, ...] = ("adjudication", "second review", "first review")
_OUTCOMES = ("identified", "lead", "disputed lead", "no viable candidate")


@dataclass(frozen=True)
class SoughtStatus:
    sought: Sought
    awaits: Step | None
    outcome: str
    """One of "identified", "lead", "disputed lead" and "no viable candidate", or nothing yet."""
    done_by: tuple[str, ...]
    """The reviewers who cannot take the awaited step, since it checks their own work."""
    searched: bool


@dataclass(frozen=True)
class CaseStatus:
    case: Case
    sought: tuple[SoughtStatus, ...]

    @property
    def status(self) -> str:
        if self.case.closed:
            return "closed"
        steps = [step for step in _URGENCY if any(one.awaits == step for one in self.sought)]
        if steps:
            return f"awaits {steps[0]}"
        return "reviewed" if any(one.searched for one in self.sought) else "open"

    @property
    def outcome(self) -> str:
        outcomes = [one.outcome for one in self.sought]
        if len(set(outcomes)) < 2:
            return "".join(outcomes[:1])
        counts = ((name, outcomes.count(name)) for name in _OUTCOMES if name in outcomes)
        return "; ".join(f"{name}: {count} of {len(outcomes)}" for name, count in counts)


def case_statuses(store: Store) -> list[CaseStatus]:
    """In the order of `Cases.all`. Unfiled searches await nothing."""
    with store.db.read():
        verdicts: dict[int, list[Verdict]] = {}
        for one in store.reviews.all(Verdict):
            verdicts.setdefault(one.sought, []).append(one)
        runs, by_case = store.runs.current(), dict[str, list[SoughtStatus]]()
        for sought in store.sought.filed():
            status = _status(
                store, sought, runs.get(sought.key, set()), verdicts.get(sought.key, [])
            )
            by_case.setdefault(sought.case, []).append(status)
        cases = store.cases.all().values()
    return [CaseStatus(case, tuple(by_case.get(case.number, ()))) for case in cases]


def awaiting(statuses: Sequence[CaseStatus]) -> list[SoughtStatus]:
    """The most urgent first, then the oldest."""
    waiting = [
        (_URGENCY.index(one.awaits), one.sought.key, one)
        for status in statuses
        for one in status.sought
        if one.awaits and not status.case.closed
    ]
    return [one for *_, one in sorted(waiting)]


def _status(
    store: Store, sought: Sought, runs: Set[int], verdicts: Sequence[Verdict]
) -> SoughtStatus:
    if sought.identification:
        return SoughtStatus(sought, None, "identified", (), bool(runs))
    leads = standings(store, verdicts)
    states = {lead.state for lead in leads}
    outcome = "no viable candidate" if verdicts else ""
    if "disputed" in states:
        outcome = "disputed lead"
    if states & {"single", "agreed", "upheld"}:
        outcome = "lead"
    given = [one for one in verdicts if not one.adjudication]
    judged = {
        name: _judged(store, [one for one in given if is_by(one, name)], runs)
        for name in {one.reviewer for one in given}
    }
    judges = {tuple(sorted(name for name in judged if run in judged[name])) for run in runs}
    # A second review is awaited whatever the first found, or the queue would give that away.
    alone = [names for names in judges if names and Reviewers(store).count(names) < 2]
    step: Step | None = "first review" if () in judges else None
    done_by: set[str] = set()
    if "disputed" in states:
        sides = (view for lead in leads if lead.state == "disputed" for view in lead.opinions)
        step, done_by = "adjudication", {view.verdict.reviewer for view in sides}
    elif "single" in states or (alone and not step):
        step = "second review"
        done_by = {name for names in alone for name in names} | {
            view.verdict.reviewer for one in leads if one.state == "single" for view in one.opinions
        }
    return SoughtStatus(sought, step, outcome, tuple(sorted(done_by)), bool(runs))


def _judged(store: Store, verdicts: Sequence[Verdict], runs: Set[int]) -> set[int]:
    """Running a search again leaves nothing to review, unless it lists someone new."""
    judged = {run for one in verdicts for run in one.runs}
    if runs <= judged or read_policy(store).require_second_review:  # which wants every run
        return judged
    offered = {photo for one in verdicts for photo in one.offered}
    rows = store.runs.rows("sought", verdicts[0].sought)
    images = {one.hashes for one in rows if one.key in judged}
    repeats = (one.key for one in rows if one.key in runs and one.hashes in images)
    return judged | {
        key
        for key in repeats
        if offered.issuperset(store.runs.listings("key", [key]).photos.tolist())
    }
