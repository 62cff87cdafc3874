import pytest


def test_the_options_become_the_edits_of_the_run(desk, workspace, sample):
    options = (
        "--cover headwear --cover Glasses --only eyes,brows,nose,mouth,jaw --erase beard "
        "--slider age:0.5 --slider 1=nose-width:-1 --automatic repair"
    )
    key = desk("search", sample.sketch_of("007"), *options.split()).json["run"]
    assert workspace.cases.run(key).query.tiles[0].edits.in_words() == [
        "erased: beard",
        "age +0.5",
        "nose width -1",
        "covered: headwear, glasses, hair",
        "hidden parts not left out automatically",
    ]


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--slider age", "from -1 to 1"),
        ("--slider ears:1", "choose from"),
        ("--page 1,2", "8 numbers"),
    ],
)
def test_a_bad_option_names_its_cause(desk, sample, option, cause):
    assert cause in desk("search", sample.sketch_of("007"), *option.split(), status=2).err
