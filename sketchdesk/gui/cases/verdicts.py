"""Finished reviews, a column each."""

from sketchdesk.core.reviews import Assessment
from sketchdesk.gui.cases.review_session import ReviewSession
from sketchdesk.gui.cases.sheet import html_table
from sketchdesk.reports.wording import checklist_facts, review_facts

_FACTS = ("Reviewer", "Verdict", "Comment", "Blind", "System user", "Time")


def verdicts_html(sitting: ReviewSession) -> str:
    reviews = [sitting.review, *sitting.others]
    facts = [dict(review_facts(review, sitting.run)) for review in reviews]
    rows = [[name, *(one.get(name, "") for one in facts)] for name in _FACTS]
    ranks = {rank for review in reviews for rank in review.assessments}
    for rank in sorted(ranks, key=sitting.position_of):
        views = (review.assessments.get(rank, Assessment()) for review in reviews)
        rows.append([sitting.caption(rank), *map(_in_words, views)])
    table = html_table((cells for cells in rows if any(cells[1:])), ruled=True)
    return f"<h4>{_agreement(sitting)}<br></h4>{table}"


def _agreement(sitting: ReviewSession) -> str:
    if not sitting.others:
        return "Your verdict is recorded. For a second opinion, choose Change reviewer."
    if all(one.flagged == sitting.review.flagged for one in sitting.others):
        return "The reviewers reached the same verdict."
    return "The reviewers differ in their verdicts, or in whom they flagged."


def _in_words(view: Assessment) -> str:
    answers = (f"{answer}: {parts}" for answer, parts in checklist_facts(view))
    return "\n".join(filter(None, ((view.mark or "").capitalize(), *answers, view.comment)))
