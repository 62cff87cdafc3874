"""The manual's examples run as they are written, on the sample's files."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import xlsxwriter

from sketchdesk.cli.main import build_parser, run
from tests.crowd import crowd_workspace

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "resources/models/README.md", *sorted(ROOT.glob("docs/*.md"))]
# What a page takes for granted.
ENROLLED = ["enroll mugshots --table people.csv"]
BEFORE = {
    "correcting.md": ENROLLED,
    "video.md": ENROLLED,
    "administration.md": ENROLLED,
    "exports.md": [
        *ENROLLED,
        "search sketch.png --case 24/117",
        "review 1 --reviewer A --flag 1 --verdict lead",
    ],
}


def blocks(page, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    return [text for kind, text in found if kind in language]


def commands(page):
    lines = (line for text in blocks(page, ("sh", "")) for line in text.splitlines())
    return [
        shlex.split(line, comments=True)[1:] for line in lines if line.startswith("sketchdesk ")
    ]


@pytest.fixture
def files(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    for name in ("mugshots", "photos"):
        shutil.copytree(sample.photos, name)
    shutil.copytree(sample.pairs(), "pairs")
    copies = {
        "people.csv": sample.table,
        "camera.mp4": sample.video(),
        "sketch.png": sample.sketch_of("007"),
        "second.png": sample.sketch_of("007", 1),
    }
    copies |= {f"sketches/{one}.png": sample.sketch_of(one) for one in ("007", "012")}
    copies |= {
        f"faces/{one}/{day}.jpg": sample.photo_of(one, day)
        for one in ("001", "007")
        for day in (1, 2)
    }
    for name, source in copies.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, name)
    with xlsxwriter.Workbook("people.xlsx") as book:
        book.add_worksheet().write_column(
            0, 0, ["file", *(path.name for path in sample.photos.iterdir())]
        )
    return tmp_path


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page)], ids=lambda page: page.name
)
def test_the_commands_of_a_page_succeed(page, files, capsys):
    for words in [*map(str.split, BEFORE.get(page.name, [])), *commands(page)]:
        if "--scheduler" in words:  # it names a machine of the reader's
            assert build_parser().parse_args(words).scheduler
        else:
            own = [
                word.replace("CURRENT_WORKSPACE", str(files / "data/workspace")) for word in words
            ]
            assert run(own, open_window=None) == 0, (words, capsys.readouterr().err)


def test_the_python_examples_run(files, capsys):
    names = {}
    for text in blocks(ROOT / "docs/api.md", ("python",)):
        exec(text, names)
    assert names["run"].candidates[0].person == "007"
    assert names["receipt"].photos == 1
    assert (files / "leads.pdf").read_bytes().startswith(b"%PDF")


def test_the_composite_example_runs(files, enrolled_folder, sample):
    with crowd_workspace(enrolled_folder, sample, files / "crowd") as workspace:
        exec(*blocks(ROOT / "docs/composites.md", ("python",)), names := {"workspace": workspace})
    assert names["run"].candidates
    assert (files / "bulletin.png").exists()


def test_the_video_example_runs(files, workspace):
    names = {"workspace": workspace}
    exec(*blocks(ROOT / "docs/video.md", ("python",)), names)
    assert names["run"].candidates[0].person == "012"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings
            ]
