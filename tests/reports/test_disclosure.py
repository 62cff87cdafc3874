import csv
import io
import json
import shutil
import subprocess
import tracemalloc
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image

from sketchdesk.core.cases.runs import DISCLAIMER, Run
from sketchdesk.core.serialisation import from_json
from sketchdesk.reports import disclosure
from tests.reports import sample
from tests.reports.sample import (
    PROBE,
    candidate,
    dossier,
    expunged,
    image_file,
    run,
    sha256,
)


@pytest.fixture(scope="module")
def whole():
    people = [
        candidate(1, person="../up", photo="/etc/x.png"),
        expunged(2),
        candidate(3, photo_key=None),
        candidate(4),
    ]
    kept = {sha256(data): data for data in (PROBE, image_file(1))}
    runs = run(people, probe_name="../sketch.jpg"), run(people[:1], 8)
    return dossier(*runs, pictures={"original": kept.get})


@pytest.fixture(scope="module")
def bundle(whole):
    return ZipFile(io.BytesIO(sample.exported("bundle", whole)))


def test_paths_come_from_keys_and_content_alone(bundle):
    in_run = ("run.json", "reviews.json", "probe-1-edits.json", "probe-1-aligned.png")
    expected = [
        "README.txt", "SHA256SUMS", "report.pdf", "candidates.csv", "case.json", "audit.json",
        "sought.json", "saved-queries.json",
        "originals.csv", f"originals/{sha256(PROBE)}.png", f"originals/{sha256(image_file(1))}.jpg",
        *(f"runs/{key}/{name}" for key in (7, 8) for name in in_run),
    ]  # fmt: skip
    assert sorted(bundle.namelist()) == sorted(expected)


def test_the_contents_are_exact(bundle, whole):
    assert bundle.read(f"originals/{sha256(PROBE)}.png") == PROBE
    assert from_json(Run, bundle.read("runs/7/run.json")) == whole.runs[0]
    assert json.loads(bundle.read("runs/7/reviews.json"))[0]["outcome"] == "lead"
    assert json.loads(bundle.read("runs/8/reviews.json")) == []
    assert json.loads(bundle.read("audit.json"))[0]["text"] == "run 7"
    aligned = Image.open(bundle.open("runs/7/probe-1-aligned.png"))
    assert np.array_equal(aligned, sample.drawing(0)[..., 0])


def test_the_manifest_covers_every_other_file(bundle):
    others = set(bundle.namelist()) - {"SHA256SUMS"}
    expected = {f"{sha256(bundle.read(name))}  {name}" for name in others}
    assert set(bundle.read("SHA256SUMS").decode().splitlines()) == expected


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="needs sha256sum")
def test_sha256sum_accepts_the_bundle_until_it_is_changed(bundle, tmp_path):
    bundle.extractall(tmp_path)
    check = ["sha256sum", "-c", "SHA256SUMS"]
    assert subprocess.call(check, cwd=tmp_path) == 0
    (tmp_path / "case.json").write_text("{}")
    assert subprocess.call(check, cwd=tmp_path) == 1


def test_missing_originals_are_listed(bundle):
    readme = bundle.read("README.txt").decode()
    assert DISCLAIMER in readme
    assert "leaves out the original of 3 pictures" in readme.splitlines()[0]
    assert readme.splitlines()[-3:] == [
        "  Run 7, candidate 2: removed",
        "  Run 7, candidate 3: never enrolled",
        "  Run 7, candidate 4: no longer available",
    ]
    index = list(csv.DictReader(io.TextIOWrapper(bundle.open("originals.csv"), "utf-8-sig")))
    assert index[1]["file"] == f"originals/{sha256(image_file(1))}.jpg"
    assert (index[4]["sha256"], index[4]["file"]) == (sha256(image_file(4)), "")


@pytest.mark.usefixtures("bundle")  # so that imports are not counted
def test_memory_does_not_grow_with_the_originals(tmp_path):
    large = dossier(run(sample.named("x" * 20)), pictures={"original": lambda _: bytes(1_000_000)})
    tracemalloc.start()
    with open(tmp_path / "case.zip", "wb") as file:
        disclosure.write(large, file)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5_000_000
    assert (tmp_path / "case.zip").stat().st_size > 20_000_000
