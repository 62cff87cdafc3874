import bz2

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

from sketchdesk import InputError, ModelError, portraits
from sketchdesk.imaging.networks import Network
from sketchdesk.matching.models.dlib_file import onnx_from_dlib
from sketchdesk.services.models.network_files import DLIB_FILE, presets, read_network
from tests.networks import dlib_file, dlib_layers, write_arcface_like

SMALL = f"small_{DLIB_FILE.removeprefix('dlib_')}"


def test_a_converted_dlib_network_computes_what_its_layers_say():
    def windows(maps, side, stride):
        return sliding_window_view(maps, (side, side), (1, 2))[:, ::stride, ::stride]

    def convolved(maps, weights, bias, stride, pad):
        patches = windows(np.pad(maps, ((0, 0), (pad, pad), (pad, pad))), weights.shape[2], stride)
        return 2 * (np.einsum("cyxij,ocij->oyx", patches, weights) + bias[:, None, None]) + 0.1

    (layers, last), face = dlib_layers(), np.random.default_rng(1).normal(size=(3, 150, 150))
    maps = windows(convolved(face, *layers[0]).clip(0), 3, 2).max(axis=(3, 4))
    maps = (maps + convolved(convolved(maps, *layers[1]).clip(0), *layers[2])).clip(0)
    total = convolved(convolved(maps, *layers[3]).clip(0), *layers[4])
    total[:8] += windows(maps, 2, 2).mean(axis=(3, 4))
    converted = onnx_from_dlib(dlib_file())
    onnx.checker.check_model(onnx.load_from_string(converted), full_check=True)
    found = Network(converted, "small")(face[None])[0][0]
    assert np.allclose(found, total.clip(0).mean(axis=(1, 2)) @ last, rtol=1e-3, atol=1e-2)


@pytest.mark.parametrize(("packed", "by_folder"), [(False, True), (True, True), (True, False)])
def test_dlibs_own_file_is_added(empty_workspace, tmp_path, packed, by_folder):
    (folder := tmp_path / "Downloads").mkdir()
    (folder / "shape_predictor_5_face_landmarks.dat").write_bytes(b"another of dlib's files")
    (folder / "settings.json").write_text("{}")
    path = folder / (f"{SMALL}.bz2" if packed else SMALL)
    path.write_bytes(bz2.compress(dlib_file()) if packed else dlib_file())
    assert "models add" in empty_workspace.models.offer()
    added = empty_workspace.models.add(folder if by_folder else path)
    assert (added.manifest.name, added.width) == ("dlib", 32)
    assert empty_workspace.models.offer() is None


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        (DLIB_FILE, dlib_file(), "does not have the SHA-256"),
        (SMALL, dlib_file()[:-9], "is damaged, or is not dlib's"),
        ("shape_predictor.dat", b"\1\2landmarks", "is not dlib's face-recognition network"),
        (f"{DLIB_FILE}.bz2", bz2.compress(dlib_file())[:999], "damaged or incomplete"),
        (f"{DLIB_FILE}.bz2", b"<html>Blocked</html>", "damaged or incomplete"),
    ],
    ids=range(5),
)
def test_a_wrong_dlib_file_is_refused_with_the_reason(empty_workspace, tmp_path, name, data, words):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(ModelError, match=words):
        empty_workspace.models.add(tmp_path / name)


def test_asking_for_dlib_by_name_says_where_to_get_it(empty_workspace):
    with pytest.raises(InputError, match=r"get dlib\.net/files/"):
        empty_workspace.models.add("dlib")


def test_external_data_is_refused_even_where_it_could_be_found(
    empty_workspace, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    path = write_arcface_like(tmp_path / "a.onnx", save_as_external_data=True, location="a.data")
    with pytest.raises(ModelError, match=r"keeps its weights in other files.*as one file"):
        empty_workspace.models.add(path, preset="arcface")


@pytest.mark.parametrize(
    "steps", [[("Sub", 127.5), ("Mul", 1 / 127.5)], [("Div", 127.5), ("Add", -1)], [("Mul", 1)]]
)
def test_an_arcface_graph_is_normalised_once_wherever_that_happens(
    empty_workspace, tmp_path, steps
):
    def template(path):
        added, face = empty_workspace.models.add(path, preset="arcface"), portraits.photo(1)
        found = empty_workspace.models.load(added).template(face.pixels, face.points)
        empty_workspace.models.remove("arcface")
        return found.astype(int)

    plain = template(write_arcface_like(tmp_path / "plain.onnx"))
    assert np.abs(template(write_arcface_like(tmp_path / "own.onnx", *steps)) - plain).max() <= 1


@given(st.booleans(), st.integers(0, 4000), st.binary(max_size=4), st.booleans())
def test_a_mutated_file_is_read_or_refused_by_name(tmp_path_factory, is_dlib, at, other, cut):
    path = tmp_path_factory.getbasetemp() / (SMALL if is_dlib else "mutated.onnx")
    data = dlib_file() if is_dlib else write_arcface_like(path, ("Sub", 128)).read_bytes()
    at %= 200 if at % 2 else len(data)
    path.write_bytes(data[:at] + other + (b"" if cut else data[at + len(other) :]))
    try:
        manifest, _ = read_network(path, presets()["dlib" if is_dlib else "arcface"])
    except ModelError as error:
        assert path.name in str(error)  # noqa: PT017 - either outcome is right
    else:
        assert len(manifest.sha256) == 64
