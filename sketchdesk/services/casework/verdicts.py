"""Recording a reviewer's verdict, and an adjudicator's."""

from collections.abc import Mapping, Sequence

from sketchdesk.core.cases.reviews import (
    Assessment,
    Marking,
    Outcome,
    Verdict,
    Worksheet,
    check_outcome,
)
from sketchdesk.core.errors import InputError
from sketchdesk.services.casework.candidate_lists import leads_of
from sketchdesk.services.casework.leads import is_by
from sketchdesk.services.casework.reviewers import Reviewers
from sketchdesk.services.casework.worksheets import seen_among
from sketchdesk.store.audit import now, os_user
from sketchdesk.store.folder import Store


def verdicts_by(store: Store, sought: int, reviewer: str) -> list[Verdict]:
    name, given = Reviewers(store).meant(reviewer), store.reviews.of(Verdict, [sought])
    return [one for one in given if is_by(one, name) and not one.adjudication]


def record_verdict(
    store: Store, sheet: Worksheet, markings: Mapping[int, Marking], runs: Sequence[int],
    offered: Sequence[int], outcome: Outcome, comment: str, blind: bool,
) -> Verdict:  # fmt: skip
    earlier = verdicts_by(store, sheet.sought, sheet.reviewer)
    verdict = Verdict(
        sought=sheet.sought, reviewer=sheet.reviewer, user=os_user(), time=now(),
        # An earlier verdict showed them the others' leads.
        blind=blind and (sheet.blind or sheet.time is None) and not earlier,
        markings=markings, outcome=outcome, comment=comment, runs=tuple(runs),
        offered=tuple(offered), looked_at=len(seen_among(store, sheet, offered)),
    )  # fmt: skip
    check_outcome(outcome, flagged=bool(verdict.flagged))
    return store.reviews.save("verdict", verdict, runs[-1])


def adjudicate(
    store: Store, sought: int, reviewer: str, upheld: Sequence[str], reasons: str,
    among: Sequence[str] | None,
) -> Verdict:  # fmt: skip
    if not reasons.strip():
        raise InputError("an adjudication needs its reasons")
    with store.db.write():
        reviewer = Reviewers(store).add(reviewer)
        disputed = {one.person: one for one in leads_of(store, sought) if one.state == "disputed"}
        if not disputed:
            raise InputError("the reviewers do not disagree on any lead")
        if among is not None and set(among) != disputed.keys():
            raise InputError("the leads changed meanwhile: look at them again")
        if unknown := set(upheld) - disputed.keys():
            raise InputError(f"{min(unknown)} is not a lead on whom the reviewers disagree")
        sides = [view.verdict for one in disputed.values() for view in one.opinions]
        names = [one.reviewer for one in sides]
        if Reviewers(store).count([*names, reviewer]) == Reviewers(store).count(names):
            raise InputError(f"{reviewer} is one of the reviewers: a third person must decide")
        owners = store.candidates.owners(one.photo for one in disputed.values())
        markings = {
            one.photo: Marking(
                Assessment("flagged" if person in upheld else "excluded"),
                one.run or 0,
                owners[one.photo],
            )
            for person, one in disputed.items()
        }
        verdict = Verdict(
            sought=sought, reviewer=reviewer, user=os_user(), time=now(), markings=markings,
            outcome="lead" if upheld else "no viable candidate", comment=reasons.strip(),
            runs=tuple(sorted({run for one in sides for run in one.runs})),
            offered=tuple(markings), looked_at=len(markings), adjudication=True,
        )  # fmt: skip
        return store.reviews.save("verdict", verdict)
