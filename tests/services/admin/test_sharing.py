"""Several programs on one workspace at once."""

import json

from sketchdesk import Details, Workspace
from tests.leftovers import found_in, traces_of
from tests.support import finished, listing, place, python, ranked


def command(*arguments, folder):
    return python("-m", "sketchdesk", *arguments, "-w", folder, "--json")


def test_two_imports_create_one_workspace_and_double_nothing(sample, tmp_path):
    both = [command("enroll", sample.photos, folder=tmp_path / "w") for _ in range(2)]
    reports = [json.loads(finished(process)[0]) for process in both]
    assert sorted((one["enrolled"], one["duplicates"]) for one in reports) == [(0, 24), (24, 0)]
    with Workspace(tmp_path / "w") as workspace:
        assert (len(workspace.people()), workspace.verify().problems) == (24, [])


def test_searching_and_editing_go_on_beside_an_import_and_an_expungement(
    workspace, sample, tmp_path
):
    traces, probe = (
        traces_of(workspace, "007") | {"name": "Núñez".encode()},
        sample.sketch_of("007"),
    )
    folder = place(sample, tmp_path / "in", {f"{n}.jpg": n for n in range(101, 109)})
    assert "007" in ranked(workspace.search(probe))
    others = [
        command("enroll", folder, folder=workspace.folder),
        command("expunge", "007", "--reason", "order", "--yes", folder=workspace.folder),
    ]
    rounds = 1
    while any(process.poll() is None for process in others):
        rounds += 1
        workspace.search(probe)
        workspace.editing.set_details("001", Details(f"Round {rounds}"))
    for process in others:
        finished(process)
    assert found_in(workspace.folder, traces) == []
    people = ranked(workspace.search(probe))
    assert (sorted(people), len(people)) == (sorted(listing(workspace)), 31)
    assert len(workspace.cases.runs("Unfiled")) == rounds + 1
    assert workspace.gallery.person("001").details.name == f"Round {rounds}"
    found = workspace.verify()
    assert (found.problems, found.repaired) == ([], [])
