"""A new method or main model is one definition and one line in its registry."""

import json
from dataclasses import replace

import numpy as np
import pytest

from sketchdesk import Edits, InputError, Workspace, open_tile
from sketchdesk.cli.main import run as run_command
from sketchdesk.imaging.alignment import HEAD, Frame, align, similarity_between, transform
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.matching.cca import unit_length
from sketchdesk.matching.methods.best import PhotoScores
from sketchdesk.matching.methods.method import Method
from sketchdesk.matching.methods.registry import METHODS
from sketchdesk.matching.models import registry
from sketchdesk.matching.models.added_network import AddedNetwork, Calibration
from sketchdesk.matching.models.manifest import Manifest
from sketchdesk.services.faces.probes import examine

TIGHT = Frame(24, 24, 11, 7, 11)


class Toy:
    """A tight crop's pixels, scored as an added network's numbers are."""

    id, width, code = "toy-1", 24 * 24, np.arange(0, 24 * 24, 2)

    def __init__(self):
        self.probes = []
        manifest = Manifest("toy", "", 24, 24, tuple(map(tuple, TIGHT.anchors)), colours="grey")

        class Channel(AddedNetwork):
            probe_template = staticmethod(self.probe_template)

            def weight(self, kind):
                return 1.0

        self.channels = [Channel(None, manifest, self.id, self.width, Calibration())]

    def template(self, pixels, points):
        crop = align(to_grey(pixels), points, TIGHT).ravel().astype(float)
        return np.rint(600 * unit_length(crop - crop.mean())).clip(-127, 127).astype(np.int8)

    def probe_template(self, probe):
        self.probes.append(probe)
        return self.template(probe.pixels, probe.points).astype(np.float32)


def test_another_main_model_takes_over_and_old_brush_marks_stay(workspace, sample, monkeypatch):
    tile = replace(open_tile(sample.photo_of("007", 1)), edits=Edits(brush=((47.0, 68.0, 9.0),)))
    old = workspace.search(tile)
    before = examine(workspace.cases.restore(old.query).tiles[0]).probe()
    toy = Toy()
    monkeypatch.setattr(registry, "MAIN", lambda: toy)
    with Workspace(workspace.folder) as swapped:
        run = swapped.search(*swapped.cases.restore(old.query).tiles)
        assert run.models == {"built-in": "toy-1"}
        assert [one.name for one in swapped.folder.glob("templates/*")] == ["toy-1"]
        swapped.enroll(sample.photo_of("300", 0))
        assert swapped.search(sample.photo_of("300", 0)).candidates[0].person == "300"
        assert swapped.search(sample.photos / "012.jpg").candidates[0].person == "012"
        assert swapped.verify().ok
    after = toy.probes[0]
    assert np.array_equal(after.keep, before.keep)
    # The disc was on the left eye, and it is on the left eye of the toy's crop too.
    painted = to_grey(after.pixels) != to_grey(examine(replace(tile, edits=Edits())).probe().pixels)
    centre = np.argwhere(painted).mean(axis=0)[None, ::-1]
    in_toy = transform(similarity_between(after.points, TIGHT.anchors), centre)
    assert np.abs(in_toy - TIGHT.anchors[0]).max() < 1.5


def test_the_frame_in_which_brush_marks_are_stored_never_changes():
    assert Frame(136, 160, 42, 68, 46) == HEAD


def test_a_new_method_reaches_search_evaluation_and_the_command_line(
    workspace, sample, monkeypatch, capsys
):
    def last_first(references, progress):
        keys, owners = references.faces.with_siblings(np.flatnonzero(references.faces.allowed))
        return lambda request: PhotoScores(keys, owners, keys[:, None].astype(float))

    monkeypatch.setitem(METHODS, "last", Method("last", "Last first", "", "", last_first))
    sketch = sample.sketch_of("007")
    assert workspace.search(sketch, method="Last First").candidates[0].person == "024"
    run_command(
        ["search", str(sketch), "--method", "last", "--json", "-w", str(workspace.folder)],
        open_window=None,
    )
    assert json.loads(capsys.readouterr().out)["candidates"][0]["person"] == "024"
    report = workspace.evaluate.identification(sample.photos, sketch, methods=["last"])
    assert report.results[0].ranks.tolist() == [18]


@pytest.mark.parametrize("name", ["eigenfaces", "pls", ""])
def test_a_method_that_cannot_search_is_an_error(workspace, sample, name):
    with pytest.raises(InputError, match="is not a method: choose from auto, mcca, cica"):
        workspace.search(sample.sketch_of("007"), method=name)
