"""What release 0.1.0 stored opens whole."""

import json
import shutil
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from sketchdesk import CancelledError, Workspace
from sketchdesk.services.models.indexing import INDEXING
from sketchdesk.store import migrations
from tests.support import At, cancel, finished, python, ranked, sql

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected.json").read_text())
SHAPE = """
SELECT one.name, column.name, column.type, column."notnull", column.pk
FROM sqlite_schema AS one, pragma_table_info(one.name) AS column WHERE one.type = 'table'
UNION SELECT name, tbl_name, type, '', '' FROM sqlite_schema WHERE sql IS NOT NULL
"""


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(HERE / "workspace.zip", tmp_path / "old")
    return tmp_path / "old"


def test_people_runs_reviews_and_models_are_all_there(released):
    with Workspace(released) as workspace:
        people = {one.id: one for one in workspace.people()}
        assert people.keys() == EXPECTED["people"].keys()
        for person, (details, hashes) in EXPECTED["people"].items():
            found = {name: getattr(people[person].details, name) for name in details}
            assert json.loads(json.dumps(found, default=str)) == details
            assert [photo.sha256 for photo in people[person].photos] == hashes
        for key, candidates in EXPECTED["runs"].items():
            run = workspace.cases.run(int(key))
            assert [[one.person, one.score] for one in run.candidates] == candidates

        case = workspace.cases.get("26-114")
        assert (case.offence, case.offence_date) == ("Robbery", date(2026, 11, 30))
        assert case.notes == "[removed] was seen with Maribel Oxendine"
        edits = workspace.cases.run(2).query.tiles[0].edits
        assert (edits.covered, edits.brush) == (("hair",), ((40, 100, 9),))
        assert len(workspace.cases.saved_queries("26-114")["both witnesses"].tiles) == 2
        for name in ("Reyes", "Okafor"):
            review = workspace.reviews.own(2, name)
            assert (review.outcome, review.comment) == ("lead", "follow up")
            assert review.assessments[1].mark == "flagged"
            assert review.assessments[1].checklist == {"chin": "similar"}
        assert workspace.reviews.own(4, "Reyes").outcome == "no viable candidate"
        unfinished = workspace.reviews.own(1, "Reyes").assessments[2]
        assert (unfinished.mark, unfinished.comment) == ("excluded", "too young")
        sought = workspace.sought.of_run(2).key
        (lead,) = workspace.reviews.leads(sought)
        assert (lead.person, lead.state) == (EXPECTED["runs"]["2"][0][0], "agreed")
        first = workspace.reviews.shortlist(sought, "Reyes")[0]
        assert (first.person, first.assessment.mark) == (lead.person, "flagged")
        assert workspace.policy.require_second_review
        assert workspace.trainings.active().pairs == 8
        assert [one.reason for one in workspace.expungement.receipts()] == ["order 26-007"]
        assert len(workspace.people(collection="north")) == 20
        assert workspace.verify().problems == []


def test_work_goes_on_in_a_released_workspace(old, sample):
    with Workspace(old) as workspace:
        assert {one.chain for one in workspace.audit()} >= set(EXPECTED["audit"])
        query = workspace.cases.restore(workspace.cases.run(2).query)
        assert "P1" in ranked(workspace.search(*query.tiles, case="26-114"))[:3]
        assert ranked(workspace.search(sample.photo_of("006", 2)))[0] == "P6"
        assert workspace.enroll(sample.photo_of("002", 0)).enrolled == 0
        details = workspace.people("P3")[0].details
        workspace.editing.set_details("P3", replace(details, hair="grey"))
        workspace.expunge("P4", "order 26-008")
        assert workspace.verify().problems == []
    for path in filter(Path.is_file, old.rglob("*")):
        assert not any(name in path.read_bytes() for name in (b"Oxendine", b"Harrow", b"Quixley"))


def test_new_weights_index_a_released_gallery_again_and_a_search_waits(released, sample):
    with Workspace(released) as workspace:
        assert workspace.pending()
        with pytest.raises(CancelledError):
            workspace.maintain(At(INDEXING, 0, cancel))
    with Workspace(released) as workspace:
        told = At(INDEXING, 0, lambda: None)
        assert ranked(workspace.search(sample.photo_of("006", 2), progress=told))[0] == "P6"
        assert told.reached
        assert not workspace.pending()


def test_an_upgraded_database_has_the_tables_of_a_new_one(old, empty_workspace):
    Workspace(old).close()
    assert sql(old, SHAPE) == sql(empty_workspace.folder, SHAPE)
    assert sql(old, "PRAGMA user_version") == [(migrations.FORMAT_VERSION,)]


def test_a_kill_during_the_upgrade_leaves_format_1_whole_and_no_copy(old):
    script = """
import os, sys
from sketchdesk import Workspace
from sketchdesk.store.migrations import UPGRADES
upgrade = UPGRADES[2]
UPGRADES[2] = lambda db: (db.run("PRAGMA cache_size = 1"), upgrade(db), os._exit(9))
Workspace(sys.argv[1])
"""
    shape, files = sql(old, SHAPE), set(old.rglob("*"))
    finished(python("-c", script, old), status=9)
    assert (sql(old, "PRAGMA user_version"), sql(old, SHAPE)) == ([(1,)], shape)
    assert {path.suffix for path in set(old.rglob("*")) - files} <= {".lock"}
    with Workspace(old) as workspace:
        assert len(workspace.people()) == len(EXPECTED["people"])
