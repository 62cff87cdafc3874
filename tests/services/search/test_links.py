from dataclasses import replace
from datetime import date

import pytest

from sketchdesk import InputError, Origin, Policy, PolicyError


def test_a_sketch_finds_the_unsolved_case_of_the_same_offender(workspace, sample):
    assert workspace.search_cases(sample.sketch_of("101")) == []
    for person in ("101", "102", "103", "104", "105"):
        workspace.search(sample.sketch_of(person, 1), case=f"case {person}")
    workspace.search(sample.sketch_of("103", 2))

    def cases(**options):
        return [
            one.sought.case for one in workspace.search_cases(sample.sketch_of("103"), **options)
        ]

    assert (cases()[0], len(cases())) == ("case 103", 5)
    workspace.cases.update("case 101", replace(workspace.cases.get("case 101"), closed=True))
    workspace.sought.identify(workspace.sought.find("case 102").key, "002", "DNA")
    assert sorted(cases(case="CASE 103")) == ["case 104", "case 105"]
    entry = workspace.audit(limit=1)[0]
    assert (entry.action, "case 104" in entry.text) == ("search cases", False)
    assert workspace.search_cases(sample.sketch_of("104", 1))[0].same_image
    workspace.policy = Policy(forbid_sketches=True)
    with pytest.raises(PolicyError):
        cases()


def test_a_search_is_filed_with_its_person_sought_and_origin(workspace, sample):
    origin = Origin("W. One", "A. Artist", date(2026, 3, 25))
    run = workspace.search(sample.sketch_of("007"), case="C", sought="Driver", origin=origin)
    (image,) = workspace.sought.images(workspace.sought.of_run(run.key).key)
    assert (run.sought, Origin(image.witness, image.artist, image.made)) == ("Driver", origin)
    others = workspace.search_each(sample.sketch_of("008"), sample.sketch_of("009"), case="C")
    assert sorted(one.sought for one in others) == ["Person 2", "Person 3"]
    assert workspace.run_again("C")[0].run.sought == "Driver"
    with pytest.raises(InputError, match="keeps no image"):
        workspace.search(sample.sketch_of("007"), gallery=sample.photos, origin=origin)
