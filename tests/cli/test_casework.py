def test_a_case_is_worked_to_an_identification(desk, sample):
    sketches = [sample.sketch_of("007", witness) for witness in (0, 1)]
    first = desk("search", sketches[0], "--case", "C1", "--top", 5).json["candidates"][0]["person"]
    desk("review", 1, "--reviewer", "Reyes", "--flag", 1, "--looked-at", 5, "--verdict", "lead")
    desk("cases", "image", "C1", sketches[1], "--witness", "W2", "--date", "2026-03-01")
    desk("search", sketches[1], "--case", "C1", "--top", 24)
    people = desk("cases", "shortlist", "C1", "--reviewer", "Reyes").json["people"]
    assert len(people) == 24
    assert [people[0][key] for key in ("person", "mark", "best_rank", "runs")] == [
        first,
        "flagged",
        1,
        [1, 2],
    ]
    assert {one["mark"] for one in desk("cases", "shortlist", "C1").json["people"]} == {None}

    assert "has Reyes" in desk("review", 1, "--reviewer", "D. Reyes", "--flag", 1, status=1).err
    second = desk("review", 1, "--reviewer", "Okafor", "--verdict", "no viable candidate")
    assert "0 of 5" in second.err
    assert "one system account" in second.json["warnings"][0]
    assert desk("reviews").json["queue"][0]["awaits"] == "adjudication"
    settled = desk(
        "reviews", "adjudicate", "C1", "--reviewer", "Cy", "--uphold", first, "--reasons", "jaw"
    )
    assert settled.json["leads"][0]["state"] == "upheld"

    desk("cases", "sought", "C1", "Person 1", "--rename", "Driver")
    (sought,) = desk("cases", "identify", "C1", "007", "--evidence", "DNA").json["sought"]
    assert (sought["label"], sought["images"][1]["witness"]) == ("Driver", "W2")
    assert desk("cases").json["cases"][1]["outcome"] == "identified"
