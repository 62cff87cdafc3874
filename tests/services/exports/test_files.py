"""The disclosure bundle, and what holds for every kind of file."""

import csv
import io
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from sketchdesk import CancelledError, Case, InputError, Query, open_tile
from sketchdesk.reports.registry import KINDS
from sketchdesk.services.exports.gathering import ExportScope
from tests.crowd import EXTRA
from tests.support import At, cancel, place


@pytest.fixture
def bundle(workspace, tmp_path):
    def members(chosen):
        workspace.exports.write(chosen, tmp_path / "bundle.zip")
        with ZipFile(tmp_path / "bundle.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    return members


def first_line(members):
    return members["README.txt"].decode().splitlines()[0]


def test_a_bundle_says_on_its_first_line_whether_it_is_the_whole_case(case, bundle):
    case.search(mirrored=True)
    assert first_line(bundle(ExportScope("C1"))) == "This is the whole of case C1."
    assert "not the whole case. It leaves out 1 other run" in first_line(
        bundle(ExportScope(runs=[case.run]))
    )


def test_an_empty_case_can_be_disclosed(workspace, bundle):
    workspace.cases.create(Case("C9"))
    assert first_line(bundle(ExportScope("C9"))) == "This is the whole of case C9."


def test_a_bundle_holds_nothing_of_a_run_that_moved_away(case, workspace, sample, bundle):
    tile = open_tile(sample.sketch_of("012"))
    stray = workspace.search(tile, case="C1", sought="Someone else")
    workspace.cases.save_query("C1", "stray", Query((tile,)))
    workspace.cases.move_run(stray.key, "C2-secret")
    members = bundle(ExportScope("C1"))
    assert tile.data not in members.values()
    assert not [name for name, data in members.items() if b"C2-secret" in data]
    assert all(one in first_line(members) for one in ("1 run that moved", "1 saved query"))
    assert tile.data in bundle(ExportScope("C2-secret")).values()


def test_a_composites_every_screen_and_choice_is_disclosed(workspace, sample, bundle):
    workspace.enroll(*(sample.photo_of(person, 0) for person in EXTRA))
    composite = workspace.compose(seed=1, case="C1")
    composite.choose([3, 7, 1])
    composite.faces()
    folder = f"composites/{composite.key}"
    members = bundle(ExportScope("C1"))
    steps = list(csv.DictReader(io.StringIO(members[f"{folder}/steps.csv"].decode("utf-8-sig"))))
    assert "Picked 4, 8, 2 on screen 1" in [step["action"] for step in steps]
    assert tuple(members[f"{folder}/{one['picture']}"] for one in steps) == composite.log().pictures

    run = workspace.search(composite.finish(), case="C1", top=1)
    workspace.cases.move_run(run.key, "C2")
    left, moved = bundle(ExportScope("C1")), bundle(ExportScope(runs=[run]))
    assert not [name for name in left if name.startswith(folder)]
    assert "1 composite with an image that now belongs to another case" in first_line(left)
    assert b'"case": "C2"' in moved[f"{folder}/log.json"]


def test_each_kind_is_private_listed_on_receipts_and_replaces_only_its_own(case, tmp_path):
    case.verdict("Ada", "007")
    exports = case.workspace.exports
    paths = {name: tmp_path / f"{name}{kind.suffix}" for name, kind in KINDS.items()}
    for name, path in paths.items():
        exports.case("C1", path, kind=name)
        assert sys.platform == "win32" or path.stat().st_mode & 0o777 == 0o600
        assert [one for one, kind in KINDS.items() if kind.file_kind.recognises(path)] == [name]
    with pytest.raises(InputError, match="not an earlier report"):
        exports.case("C1", paths["lead"])

    def listed(person):
        return {Path(one.path) for one in case.workspace.expunge(person, "order").copies}

    assert listed(case.id_at(2)) == {*paths.values()} - {paths["lead"]}
    assert listed("007") == {*paths.values()}


def test_the_export_of_a_folder_search_is_listed_on_a_receipt(workspace, sample, tmp_path):
    folder = place(sample, tmp_path / "loose", {"a.jpg": 7, "b.jpg": 12, "c.jpg": 3})
    workspace.search(sample.sketch_of("007"), gallery=folder, export=tmp_path / "a.pdf")
    assert [Path(one.path).name for one in workspace.expunge("007", "order").copies] == ["a.pdf"]


def test_a_lead_sheet_is_in_its_cases_log(case, bundle, tmp_path):
    case.verdict("Ada", "007")
    case.workspace.exports.case("C1", tmp_path / "handed-over.pdf", kind="lead")
    assert b"handed-over.pdf" in bundle(ExportScope("C1"))["audit.json"]


def test_a_stopped_export_keeps_the_older_file_and_leaves_nothing_else(case, tmp_path):
    path = tmp_path / "out/case.zip"
    path.parent.mkdir()
    case.workspace.exports.case("C1", path)
    older, later = path.read_bytes(), At("Exporting", 0, cancel)

    class SecondReport:
        def report(self, *_):
            self.report = later.report

    with pytest.raises(CancelledError):
        case.workspace.exports.case("C1", path, SecondReport())
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], older)
