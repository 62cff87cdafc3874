"""Whole jobs from the command line."""

from sketchdesk.core.cases.runs import DISCLAIMER
from tests.support import listing, place, read_csv, sql, write_pages, write_table


def people_in(found):
    return sorted(one["person"] for one in found["candidates"])


def test_table_options_reports_and_undo(desk, workspace, sample, tmp_path):
    folder = place(sample, tmp_path / "in", {"a.jpg": 101})
    table = write_table(
        tmp_path / "t.csv", ["file", "Kennung", "dob"], ["a.jpg", "0042", "3/4/1980"]
    )
    enroll = "enroll", folder, "--table", table, "--column", "person=Kennung"
    assert "--date-order" in desk(*enroll, status=1).err
    key = desk(*enroll, "--date-order", "dmy", "--report", tmp_path / "r.csv").json["import"]
    assert desk("list", "--find", "42").json["people"][0]["birth_date"] == "1980-04-03"
    assert [row["person"] for row in read_csv(tmp_path / "r.csv")] == ["0042"]
    assert desk("imports", "resume", key).json["duplicates"] == 1
    desk("imports", "undo", key)
    assert [one["state"] for one in desk("imports").json["imports"]][1] == "undone"
    assert "0042" not in listing(workspace)


def test_editing_the_gallery(desk, workspace):
    desk("gallery", "edit", "001", "--height", "5'11\"", "--eyes", "", "--id", "A")
    details = workspace.gallery.person("A").details
    assert (details.height_cm, details.eyes, details.name) == (180, None, "Sample 001")
    for step in (
        "merge 002 A",
        "move A 3",
        "split B 1",
        "remove 4 5",
        "restore 5",
        "collect N A B",
    ):
        desk("gallery", *step.split())
    people = listing(workspace)
    assert (people["A"], people["B"], len(people)) == (["002.jpg", "003.jpg"], ["001.jpg"], 22)
    assert [one["key"] for one in desk("list", "--removed").json["photos"]] == [4]
    assert [one["person"] for one in desk("list", "--collection", "N").json["people"]] == ["A", "B"]


def test_filters(command, desk, workspace, sample):
    search = "search", sample.sketch_of("007")
    age = "--age", "30-31", "--age-margin", "0", "--offence-date", "2000-03-25"
    assert people_in(desk(*search, *age).json) == ["010", "011"]
    height = "--height", "5'5-5'7", "--height-margin", "0", "--sex", "male"
    assert people_in(desk(*search, *height).json) == ["007", "009", "011"]
    text = command(*search, *height, "--eyes", "blu,green", "-w", workspace.folder).out
    assert "removed 22 people" in text
    assert DISCLAIMER in text


def test_a_case_from_search_to_export(desk, sample, tmp_path):
    desk("cases", "set", "C1", "--offence", "Theft", "--date", "2020-01-02")
    run = desk("search", sample.sketch_of("101")).json["run"]
    assert [one["key"] for one in desk("cases", "move", run, "C1").json["runs"]] == [run]
    desk("review", run, "--reviewer", "Ada", "--flag", "2", "--verdict", "lead")
    second = "review", run, "--reviewer", "Bo"
    assert len(desk(*second, "--exclude", "2").json["reviews"]) == 1
    reviews = desk(*second, "--verdict", "no viable candidate").json["reviews"]
    assert [one["assessments"]["2"]["mark"] for one in reviews] == ["excluded", "flagged"]
    desk("enroll", sample.photo_of("101", 0))
    assert [one["person"] for one in desk("cases", "again").json["new"]] == ["101"]
    assert len(desk("cases", "run", run).json["candidates"]) == 24
    desk("export", tmp_path / "c.csv", "--case", "C1")
    assert len(read_csv(tmp_path / "c.csv")) == 24 + 25


def test_backup_expunge_restore_and_verify(command, desk, workspace, tmp_path):
    desk("backup", tmp_path / "backup")
    receipt = desk("expunge", "007", "--reason", "12", "--yes", "--receipt", tmp_path / "r").json
    assert (receipt["person"], receipt["copies"][0]["path"]) == ("007", str(tmp_path / "backup"))
    for name, more, count in (("a", [], 23), ("b", ["--expungements", tmp_path / "r"], 23)):
        result = command("restore", tmp_path / "backup", "-w", tmp_path / name, *more)
        assert "Later expungements repeated: 1" in result.err
        assert len(command("list", "-w", tmp_path / name, "--json").json["people"]) == count
    assert desk("verify").json["ok"]
    sql(workspace.folder, "DELETE FROM audit WHERE number = 2")
    assert desk("verify", status=1).json["problems"][0] == "audit entries 2 to 2 are missing"


def test_an_export_replaces_only_an_export(desk, sample, tmp_path):
    scan = write_pages(tmp_path / "scans/scan.pdf", sample.sketch_of("007"))
    desk("backup", tmp_path / "b.zip")
    desk("backup", tmp_path / "b.zip")
    run = desk("search", scan, "--top", 1).json["run"]
    for target, cause in (
        (tmp_path / "b.zip", "not an earlier bundle"),
        (sample.photos / "../people.csv", "is the table of import 1"),
        (scan, "not an earlier report"),
    ):
        before = target.read_bytes()
        assert cause in desk("search", scan, "--export", target, status=1).err
        assert cause in desk("search", scan.parent, "--each", "--export", target, status=1).err
        assert cause in desk("export", target, "--run", run, status=1).err
        assert target.read_bytes() == before
    for _ in range(2):
        desk("export", tmp_path / "old.zip", "--run", run)


def test_a_method_is_named_in_any_letter_case(desk, sample):
    search = "search", sample.sketch_of("007"), "--method"
    assert [desk(*search, one).json["method"] for one in ("Best", "cICA")] == ["auto", "cica"]


def test_an_import_reports_updates_and_copies(command, desk, workspace, sample, tmp_path):
    folder = place(sample, tmp_path / "in", {"copy.jpg": 1})
    table = write_table(
        tmp_path / "t.csv", ["file", "person id", "name"], ["copy.jpg", "001", "Al"]
    )
    report = desk("enroll", folder, "--table", table).json
    assert report["updated"] == 1
    assert [note["path"] for note in report["duplicate_files"]] == [str(folder / "copy.jpg")]
    write_table(table, ["file", "person id", "name"], ["copy.jpg", "001", "Bo"])
    assert (
        "people updated 1"
        in command("enroll", folder, "--table", table, "-w", workspace.folder).out
    )


def test_an_import_that_cannot_start_makes_no_workspace(command, sample, tmp_path):
    (tmp_path / "empty").mkdir()
    for arguments in (
        [tmp_path / "nope"],
        [tmp_path / "empty"],
        [sample.photos, "--table", tmp_path / "nope.csv"],
    ):
        command("enroll", *arguments, "-w", tmp_path / "new", status=1)
    assert not (tmp_path / "new").exists()


def test_a_comment_on_nothing_is_refused_and_not_dropped(desk, workspace, sample):
    run = workspace.search(sample.sketch_of("007"))
    refused = desk("review", run.key, "--reviewer", "Ruiz", "--comment", "alike", status=1)
    assert "a comment goes with --flag" in refused.err
