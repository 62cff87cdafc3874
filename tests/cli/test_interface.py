"""The names, shapes and exit statuses that scripts rely on."""

import argparse
import json
import shutil
import sys
from os.path import normpath
from pathlib import Path
from types import SimpleNamespace

import pytest

from sketchdesk.cli import context
from sketchdesk.cli.main import build_parser
from sketchdesk.core.places import default_workspace
from tests.support import finished, place, python, write_table


def test_enroll_and_list(command, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    place(sample, tmp_path / "mugshots", {"007.jpg": 7, "b.jpg": 2, "c.jpg": 2})
    shutil.copy(sample.blank(), "mugshots/x.jpg")
    header = ["file", "person id", "name", "sex", "birth date", "height"]
    write_table("t.csv", header, ["007.jpg", "007", "Núñez, José", "M", "1984-03-25", "180 cm"])
    report = command("enroll", "mugshots", "--table", "t.csv", "-w", "w", "--json", status=3).json
    assert report.items() >= {
        "enrolled": 2, "duplicates": 1,
        "skipped": [{"path": normpath("mugshots/x.jpg"), "reason": "no face found"}],
    }.items()  # fmt: skip
    known, unknown = command("list", "--workspace", "w", "--json").json["people"]
    assert known.items() >= {
        "person": "007", "name": "Núñez, José", "sex": "M", "birth_date": "1984-03-25",
        "height_cm": 180, "photos": [normpath("mugshots/007.jpg")],
    }.items()  # fmt: skip
    assert [unknown[key] for key in ("name", "sex", "birth_date", "height_cm")] == [None] * 4
    waiting = command("list", "--attention", "-w", "w", "--json").json["photos"]
    assert [one["path"] for one in waiting] == [normpath("mugshots/x.jpg")]


@pytest.mark.skipif(sys.platform != "linux", reason="moves the per-user folder by XDG_DATA_HOME")
def test_only_enrolling_creates_the_default_workspace(command, sample, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    for arguments in (["list"], ["verify"], ["search", sample.sketch_of("007")]):
        assert "enrol some photos first" in command(*arguments, status=1).err
    assert not default_workspace().exists()
    result = command("enroll", sample.photos / "007.jpg", "--link")
    assert "outside backups and expungement" in result.err
    assert command("list").out.startswith("007\n")


def test_search(desk, sample):
    sketches = [str(sample.sketch_of("007", witness)) for witness in (0, 1)]
    found = desk("search", *sketches, "--top", "3").json
    candidates = found["candidates"]
    assert (found["query"], found["method"]) == (sketches, "auto")
    assert found["standout"] in (True, False, None)
    assert [one["rank"] for one in candidates] == [1, 2, 3]
    assert [one["score"] for one in candidates] == sorted(one["score"] for one in candidates)[::-1]
    assert all(one["photo"] == str(sample.photos / f"{one['person']}.jpg") for one in candidates)


def test_each_image_gets_a_line_and_a_failure_says_why(desk, sample, tmp_path):
    blank, folder = str(sample.blank()), place(sample, tmp_path / "q", {"a.jpg": 1, "b/c.jpg": 2})
    failure = {"query": [blank], "error": "no face found"}
    *found, failed = desk("search", "--each", folder, blank, status=3).lines
    assert [(one["query"], one["candidates"][0]["person"]) for one in found] == [
        ([str(folder / "a.jpg")], "001"), ([str(folder / "b/c.jpg")], "002"),
    ]  # fmt: skip
    assert failed == desk("search", blank, status=1).json == failure
    assert "--each" in desk("search", folder, status=1).json["error"]


def test_a_folder_search_is_logged_and_under_policy_but_keeps_nothing(command, sample, tmp_path):
    folder, where = place(sample, tmp_path / "in", {"A/1.jpg": 1, "B/2.jpg": 2}), tmp_path / "w"
    search = "search", sample.photo_of("002", 1), "--gallery", folder, "-w", where, "--json"
    found = command(*search, "--person-from", "folder").json["candidates"]
    assert [one["person"] for one in found] == ["B", "A"]
    assert [path.name for path in where.iterdir() if path.suffix != ".lock"] == ["workspace.sqlite"]
    (entry,) = command("audit", "-w", where, "--json").json["entries"]
    assert entry["action"] == "search folder"
    command("policy", "--require-case", "-w", where)
    assert "case number" in command(*search, status=1).json["error"]
    command(*search, "--case", "C1")


@pytest.mark.parametrize(
    "arguments",
    [
        "nonsense", "enroll", "enroll a --person-from name", "enroll a --column file", "search",
        "search a --top 0", "search a --method good", "search a --age old", "search a --sex q",
        "search a --each --weight 2=1", "search a --height 1-2-3", "expunge 007 --reason x",
        "expunge 007 --yes", "gallery", "gallery edit 007 --birth-date 03/04/1980", "export a.csv",
    ],
)  # fmt: skip
def test_wrong_usage_is_status_2(desk, workspace, arguments):
    before = workspace.audit()
    result = desk(*arguments.split(), status=2)
    assert (result.out, "usage:" in result.err, workspace.audit()) == ("", True, before)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("enroll absent", "absent: no such file"), ("enroll .. --report a/b.csv", "no folder"),
        ("enroll .", "no files to enrol"), ("expunge 7 --reason x --yes", "no person"),
        ("backup a/b", "no folder"), ("backup .", "is a folder"), ("restore a", "not empty"),
        ("imports undo 9", "no import 9"), (f"cases run {2**70}", "too large"),
        ("cases show x", "no case"), ("review 9 --reviewer Ada", "no run 9"),
        ("gallery merge 001 \udcff", "not valid Unicode"), ("release 001 --reason x", "held back"),
        ("search a --export a.doc", "end the name with"),
    ],
)  # fmt: skip
def test_a_failure_is_status_1_and_one_line(desk, tmp_path, monkeypatch, arguments, cause):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    result = desk(*arguments.split(), status=1)
    assert (result.out, result.err.count("\n"), cause in result.err) == ("", 1, True)


def test_every_command_takes_workspace_and_json_and_has_help():
    def below(parser):
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                for one in action.choices.values():
                    yield from (one, *below(one))

    helps = {
        one.prog.removeprefix("sketchdesk "): one.format_help() for one in below(build_parser())
    }
    promised = "demo,enroll,list,search,train,evaluate identification,evaluate retrieval,models,"
    assert set(f"{promised}expunge,verify,backup,restore".split(",")) <= set(helps)
    assert all("-w DIR" in text and "--json" in text for text in helps.values())


def test_json_is_utf_8_and_text_survives_any_console(workspace):
    arguments = "-m", "sketchdesk", "list", "--find", "004", "-w", workspace.folder
    as_json, as_text = (
        python(*arguments, *more, PYTHONIOENCODING="ascii") for more in (["--json"], [])
    )
    assert json.loads(finished(as_json)[0])["people"][0]["name"] == "山田 太郎"
    assert finished(as_text)[0].startswith("004  \\u5c71")


def test_a_reader_that_leaves_early_causes_no_traceback(workspace):
    process = python("-m", "sketchdesk", "list", "-w", workspace.folder)
    process.stdout.close()
    with process:
        assert process.stderr.read() == ""


def test_a_name_cannot_steer_the_terminal(command, desk, workspace):
    desk("gallery", "edit", "001", "--id", "a\x1b[2J\nb")
    assert command("list", "-w", workspace.folder).out.startswith("a\\x1b[2J\\nb  Sample 001\n")


def test_ctrl_c_says_so(desk, sample, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("sketchdesk.cli.context.ProgressBar.report", interrupt)
    assert "cancelled" in desk("enroll", sample.photos, status=1).err


def test_wildcards_are_expanded_where_the_shell_does_not(monkeypatch, tmp_path):
    folder = tmp_path / "north [1]"
    folder.mkdir()
    for name in ("b.jpg", "a.jpg", "c.png"):
        (folder / name).touch()
    monkeypatch.setattr(context, "sys", SimpleNamespace(platform="win32"))
    words = ["enroll", str(folder / "*.jpg"), "none?.jpg", "--collection", "*"]
    args = build_parser().parse_args(words)
    assert args.sources == [folder / "a.jpg", folder / "b.jpg", Path("none?.jpg")]
    assert args.collection == "*"
