from sketchdesk import Assessment


def test_filing_flags_and_links(desk, workspace, sample):
    filing = "--sought", "Driver", "--witness", "W. One", "--made", "2026-03-25"
    first = desk("search", sample.sketch_of("007"), "--case", "A", *filing).json
    (image,) = workspace.sought.images(workspace.sought.find("A", first["sought"]).key)
    assert (first["sought"], image.origin()) == ("Driver", "witness W. One, made 2026-03-25")
    workspace.reviews.assess(first["run"], "Ada", 1, Assessment("flagged"))
    sketch = sample.sketch_of("007", 1)
    second = desk("search", sketch, "--case", "B").json
    assert second["flagged_elsewhere"] == [{"rank": 1, "person": "007", "cases": ["A"]}]
    (link,) = desk("unsolved", sketch, "--case", "B").json["cases"]
    assert (link["case"], link["sought"]) == ("A", "Driver")
    named = desk("compare", sketch, "--person", second["candidates"][8]["person"]).json
    assert (named["named"], [one["rank"] for one in named["candidates"]]) == (True, [9])


def test_a_video_is_listed_and_searched(desk, sample, tmp_path):
    path, sheet = sample.video(), tmp_path / "faces.png"
    for _ in range(2):  # it replaces its own sheet
        listed = desk("video", path, "--faces", sheet).json
    assert [one["number"] for one in listed["people"]] == [1, 2]
    assert "not an earlier" in desk("video", path, "--faces", sample.blank(), status=1).err
    assert "choose one" in desk("search", path, status=1).json["error"]
    run = desk("search", path, "--video-person", 2, "--frames", 2, "--at", "0:02.5").json
    assert run["candidates"][0]["person"] == "012"
    assert [one["seconds"] for one in run["frames"]] == [*listed["people"][1]["best"][:2], 2.5]
    assert {one["sha256"] for one in run["frames"]} == {listed["sha256"]}
    run = desk("search", path, "--at", "3.5/1", "--deinterlace", "yes").json
    assert (run["candidates"][0]["person"], run["frames"][0]["deinterlaced"]) == ("007", True)


def test_a_network_is_offered_after_the_first_import_and_with_a_photo(command, sample, tmp_path):
    def offers(*words):
        return "models add" in command(*words, "-w", tmp_path / "new").err

    assert [offers("enroll", sample.photos / f"{one}.jpg") for one in ("001", "002")] == [
        True,
        False,
    ]
    assert offers("search", sample.photo_of("001", 1))
    assert not offers("search", sample.sketch_of("001"))
