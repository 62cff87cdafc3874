import hashlib
import json
import os
import shutil
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import close_session
from hypothesis import given
from hypothesis import strategies as st

from sketchdesk import CancelledError, InputError, ModelError, Workspace
from sketchdesk.matching.models.added_network import Calibration
from sketchdesk.matching.models.manifest import read_manifest
from tests.networks import write_identity_model


def scores(workspace, image, **options):
    return {one.person: one.score for one in workspace.search(image, **options).candidates}


def test_training_is_measured_before_it_is_adopted_and_can_be_taken_back(
    workspace, sample, tmp_path
):
    pairs, sketch = shutil.copytree(sample.pairs(), tmp_path / "pairs"), sample.sketch_of("007")
    shutil.copy(sample.blank(), pairs / "photos/alone.png")
    untrained = scores(workspace, sketch, method="mcca")
    trial = workspace.trainings.trial(pairs)
    assert [note.reason for note in trial.solved.unpaired] == ["no sketch has this name"]
    assert trial.training.validation.mcca.after > 0.5
    assert "generated sketches" in workspace.search(sketch, method="mcca").notes[0]
    first = workspace.trainings.adopt(trial)
    assert "14 solved pairs" in workspace.search(sketch, method="mcca").notes[0]
    trained = scores(workspace, sketch, method="mcca")
    assert trained != untrained
    workspace.train(sample.pairs(range(221, 226)))
    assert scores(workspace, sketch, method="mcca") != trained
    workspace.trainings.use(first.key)
    assert scores(workspace, sketch, method="mcca") == trained
    workspace.trainings.use(None)
    assert scores(workspace, sketch, method="mcca") == untrained


def test_the_default_uses_a_trained_ensemble_only_with_a_weight(workspace, sample):
    sketch, trial = sample.sketch_of("007"), workspace.trainings.trial(sample.pairs())
    before = scores(workspace, sketch)
    for weight in (0.0, 0.5):
        validation = replace(trial.training.validation, weight=weight)
        workspace.trainings.adopt(
            replace(trial, training=replace(trial.training, validation=validation))
        )
        assert (scores(workspace, sketch) == before) == (weight == 0)
    assert workspace.search(sketch).candidates[0].person == "007"


def test_pairs_that_are_mixed_up_get_no_weight(workspace, sample, tmp_path):
    pairs = shutil.copytree(sample.pairs(), tmp_path / "pairs")
    paths = sorted((pairs / "sketches").iterdir())
    for path, data in zip(paths, [path.read_bytes() for path in paths[::-1]], strict=True):
        path.write_bytes(data)
    assert workspace.train(pairs).weight == 0


def test_a_damaged_ensemble_is_fitted_again(workspace, sample):
    before = scores(workspace, sample.sketch_of("007"), method="mcca")
    (path,) = workspace.folder.glob("ensembles/*.npz")
    path.write_bytes(path.read_bytes()[:5000])
    with Workspace(workspace.folder) as again:
        assert scores(again, sample.sketch_of("007"), method="mcca") == before


@pytest.mark.parametrize("kind", ["constant", "noise"])
def test_a_model_that_fails_its_self_test_is_not_added(workspace, tmp_path, kind):
    with pytest.raises(ModelError, match="failed its self-test"):
        workspace.models.add(write_identity_model(tmp_path / "model", kind))
    assert workspace.models.all() == []


def test_a_poor_model_never_changes_the_results(workspace, sample, tmp_path):
    sketch = sample.sketch_of("007")
    before = scores(workspace, sketch)
    workspace.models.add(write_identity_model(tmp_path / "model").parent)
    assert workspace.models.all()[0].calibration.weights == {"sketch": 0, "photo": 0}
    assert scores(workspace, sketch) == before


def test_a_calibrated_model_counts_until_it_is_removed(workspace, sample, tmp_path):
    photo = sample.photo_of("007", 1)
    before = scores(workspace, photo)
    added = workspace.models.add(write_identity_model(tmp_path / "model"))
    workspace.models.set_calibration(added, Calibration({"photo": 1.0}, photos=24))
    run = workspace.search(photo)
    assert run.candidates[0].person == "007"
    assert run.candidates[0].region_shares["whole face"] > 0.5
    assert "pixels" in run.models
    workspace.models.remove("pixels")
    assert scores(workspace, photo) == before


def test_search_goes_on_while_a_model_indexes_and_stopped_work_resumes(workspace, sample, tmp_path):
    class SearchesMeanwhile:
        def report(self, stage, done=0, total=0):
            if stage == "Indexing the gallery":
                found.append(workspace.search(sample.sketch_of("007")))
                raise CancelledError

    found = []
    with pytest.raises(CancelledError):
        workspace.models.add(write_identity_model(tmp_path / "model"), progress=SearchesMeanwhile())
    assert found[0].candidates[0].person == "007"
    assert "does not count yet" in found[0].notes[0]
    assert workspace.pending()
    workspace.maintain()
    assert not workspace.pending()


def test_a_search_calibrates_again_after_an_expungement(workspace, sample, tmp_path):
    workspace.models.add(write_identity_model(tmp_path / "model"))
    workspace.expunge("003", "court order")
    workspace.search(sample.sketch_of("007"))
    assert workspace.models.all()[0].calibration.photos == 23


def test_a_damaged_added_model_is_named(workspace, tmp_path):
    workspace.models.add(write_identity_model(tmp_path / "model"))
    next(workspace.folder.glob("models/*.onnx")).write_bytes(b"damaged")
    with Workspace(workspace.folder) as again:
        assert again.verify().problems == [
            "the model pixels is missing or damaged: remove it and add it again"
        ]


def test_offline_forbids_a_download(workspace):
    with pytest.raises(ModelError, match="SKETCHDESK_OFFLINE"):
        workspace.models.add("sface")
    with pytest.raises(InputError, match="has no download"):
        workspace.models.add("arcface")


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A manifest whose file only a stand-in for the hub, on loopback, has."""
    manifest = write_identity_model(tmp_path / "model")
    weights = manifest.with_name("pixels.onnx").read_bytes()
    manifest.with_name("pixels.onnx").unlink()

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            name = self.path.split("/")[2]  # a repository named 403 answers with that status
            self.send_response(200 if name == "pixels" else int(name))
            for header in (
                ("Content-Length", len(weights)),
                ("ETag", '"1"'),
                ("X-Repo-Commit", "a" * 40),
            ):
                self.send_header(*header)
            self.end_headers()

        def do_CONNECT(self):
            self.send_error(407)

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(weights)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.delenv("SKETCHDESK_OFFLINE")

        def describe(**changes):
            values = {
                "hub": "test/pixels",
                "sha256": hashlib.sha256(weights).hexdigest(),
                **changes,
            }
            manifest.write_text(json.dumps(json.loads(manifest.read_text()) | values))
            return manifest

        yield describe
        server.shutdown()


def test_a_download_shows_progress_and_is_checked_against_its_hash(workspace, hub):
    class Stages(set):
        def report(self, stage, done=0, total=0):
            self.add(stage)

    with pytest.raises(ModelError, match="does not have the SHA-256"):
        workspace.models.add(hub(sha256="0" * 64))
    workspace.models.add(hub(), progress=(stages := Stages()))
    assert "Downloading pixels" in stages
    assert [one.manifest.name for one in workspace.models.all()] == ["pixels"]


@pytest.mark.parametrize(
    ("status", "words"), [(403, "access was refused"), (404, "no such model"), (407, "proxy")]
)
def test_a_refusal_is_reported_as_what_it_is(empty_workspace, hub, status, words):
    with pytest.raises(ModelError, match=rf"{words}.*\(HTTP {status}\)"):
        empty_workspace.models.add(hub(hub=f"test/{status}"))


def test_a_proxy_that_refuses_the_connection_is_named(empty_workspace, hub, monkeypatch):
    stand_in = os.environ["HF_ENDPOINT"]
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HTTPS_PROXY", stand_in)
    monkeypatch.setenv("HF_ENDPOINT", stand_in.replace("http", "https"))
    close_session()  # the client reads the proxy once
    try:
        with pytest.raises(ModelError, match=r"proxy wants a user name.*\(HTTP 407\)"):
            empty_workspace.models.add(hub())
    finally:
        close_session()


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    st.lists,
    max_leaves=8,
)


@given(
    st.sampled_from(["name", "file", "width", "anchors", "colours", "mean", "scale", "hub", "x"]),
    JSON,
    st.integers(0, 400),
)
def test_a_mutated_manifest_is_read_or_refused_by_name(tmp_path_factory, key, value, cut):
    path = tmp_path_factory.getbasetemp() / "manifest.json"
    sound = {
        "name": "n",
        "file": "f",
        "width": 48,
        "height": 48,
        "anchors": [[9, 9], [30, 9], [20, 30]],
    }
    path.write_text(json.dumps(sound | {key: value})[:cut])
    try:
        manifest = read_manifest(path)
    except ModelError as error:
        assert str(path) in str(error)  # noqa: PT017 - either outcome is right
    else:
        assert manifest.height == 48
        assert 16 <= manifest.width <= 512
        assert len(manifest.anchors) == 3
