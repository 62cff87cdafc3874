"""One reviewer at work on one run. All that is said of a candidate is worded here, so that blind
mode has one place to hide it."""

import random
from dataclasses import replace
from string import ascii_uppercase

from sketchdesk.core.reviews import Assessment, Mark, Review
from sketchdesk.core.runs import REMOVED, Candidate, Run
from sketchdesk.gui.common.cards import Card
from sketchdesk.reports.wording import remark
from sketchdesk.services.casework.reviews import Reviews


def letters(position: int) -> str:
    """A to Z, then AA: a number would be taken for a rank."""
    before, last = divmod(position, len(ascii_uppercase))
    return (letters(before - 1) if before else "") + ascii_uppercase[last]


class ReviewSession:
    def __init__(self, reviews: Reviews, run: Run, reviewer: str) -> None:
        self.run, self.review = run, reviews.own(run.key, reviewer)
        self.others: list[Review] = reviews.others(run.key, reviewer)
        self.blind = False
        self.saw_ranks = False
        self._shuffled = [one.rank for one in run.candidates]
        random.Random(f"{run.key} {reviewer.casefold()}").shuffle(self._shuffled)
        self._places = {rank: place for place, rank in enumerate(self._shuffled)}
        self._history: list[tuple[int, Assessment]] = []

    @property
    def unbiased(self) -> bool:
        """Whether work done now may be recorded as blind."""
        return self.blind and not self.saw_ranks

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def rank_at(self, position: int) -> int:
        return self._shuffled[position] if self.blind else position + 1

    def position_of(self, rank: int) -> int:
        return self._places[rank] if self.blind else rank - 1

    def candidate(self, rank: int) -> Candidate:
        return self.run.candidates[rank - 1]

    def can_assess(self, rank: int) -> bool:
        return not self.review.outcome and not self.candidate(rank).expunged

    def assessment(self, rank: int) -> Assessment:
        return self.review.assessments.get(rank, Assessment())

    def marked(self, mark: Mark) -> list[int]:
        ranks = (rank for rank, view in self.review.assessments.items() if view.mark == mark)
        return sorted(ranks, key=self.position_of)

    def assess(self, rank: int, assessment: Assessment) -> None:
        self._history.append((rank, self.assessment(rank)))
        self._put(rank, assessment)

    def undo(self) -> int:
        """Returns the rank that changed."""
        rank, earlier = self._history.pop()
        self._put(rank, earlier)
        return rank

    def summary(self) -> str:
        if self.blind:
            return "Blind: names, ranks and scores are hidden, and the order is shuffled."
        return f"{self.run.headline} Searched {self.run.time.astimezone().date()}."

    def image_name(self, index: int) -> str:
        tile = self.run.query.tiles[index]
        use = " (switched off)" if not tile.enabled else " (not like this)" if tile.unlike else ""
        return (f"Image {index + 1}" if self.blind else tile.name) + use

    def title(self, rank: int) -> str:
        one = self.candidate(rank)
        if one.expunged:
            return REMOVED
        return f"Candidate {letters(self._places[rank])}" if self.blind else one.name or one.person

    def caption(self, rank: int) -> str:
        """Enough to tell namesakes apart."""
        card = self.card(rank)
        rank_text = card.badge and f"rank {card.badge}"
        return " · ".join(filter(None, (card.title, card.subtitle, rank_text)))

    def facts(self, rank: int) -> str:
        one = self.candidate(rank)
        if one.expunged:
            return "This person was expunged after the search."
        known = (
            ()
            if self.blind
            else (one.name and one.person, f"rank {rank}", f"score {one.score:z.2f}")
        )
        return " · ".join(filter(None, (*known, remark(one))))

    def card(self, rank: int) -> Card:
        one, view = self.candidate(rank), self.assessment(rank)
        badge = "" if self.blind else str(rank)
        if one.expunged:
            return Card(None, REMOVED, badge=badge)
        noted = "notes" if view.comment or view.checklist else ""
        return Card(
            one.photo_key,
            self.title(rank),
            subtitle="" if self.blind or not one.name else one.person,
            badge=badge,
            figure="" if self.blind else f"{one.score:z.2f}",
            tag=" · ".join(filter(None, (view.mark, noted))).capitalize() or remark(one),
            tag_colour="accent" if view.mark == "flagged" else "muted",
            dimmed=view.mark == "excluded",
        )

    def _put(self, rank: int, assessment: Assessment) -> None:
        self.review = replace(
            self.review, assessments={**self.review.assessments, rank: assessment}
        )
