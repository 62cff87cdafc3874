from dataclasses import replace

import pytest

from sketchdesk import Assessment, Edits, open_tile


class Desk:
    """Case C1 seeks person 007, whose sketch has been searched once."""

    def __init__(self, workspace, sample):
        self.workspace, self.reviews, self._sample = workspace, workspace.reviews, sample
        self.run = self.search()
        self.sought = workspace.sought.of_run(self.run.key).key

    def search(self, person="007", witness=0, case="C1", top=10, **edits):
        tile = open_tile(self._sample.sketch_of(person, witness))
        return self.workspace.search(replace(tile, edits=Edits(**edits)), case=case, top=top)

    def id_at(self, rank):
        return self.run.at(rank).person

    def entries(self, reviewer="Ada"):
        return {one.person: one for one in self.reviews.shortlist(self.sought, reviewer)}

    def marks(self, reviewer="Ada"):
        entries = self.entries(reviewer).items()
        return {person: one.assessment.mark for person, one in entries if one.assessment.mark}

    def mark(self, person, mark="flagged", reviewer="Ada", comment=""):
        view = self.entries(reviewer)[person], Assessment(mark, comment)
        self.reviews.mark(self.sought, reviewer, [view])

    def verdict(self, reviewer, *leads, comment=""):
        for person in leads:
            self.mark(person, reviewer=reviewer)
        outcome = "lead" if leads else "no viable candidate"
        return self.reviews.give_verdict(self.sought, reviewer, outcome, comment)

    def leads(self):
        return {lead.person: lead.state for lead in self.reviews.leads(self.sought)}


@pytest.fixture
def case(workspace, sample):
    return Desk(workspace, sample)
