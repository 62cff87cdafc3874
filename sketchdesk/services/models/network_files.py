"""From what the user names to a network's manifest and its ONNX bytes."""

import bz2
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from sketchdesk.core.errors import InputError, ModelError
from sketchdesk.core.files import printable
from sketchdesk.core.resources import resource
from sketchdesk.matching.models.dlib_file import onnx_from_dlib
from sketchdesk.matching.models.manifest import Manifest, read_manifest
from sketchdesk.matching.models.onnx_file import has_external_data, normalises_itself
from sketchdesk.store.originals import sha256

DLIB_FILE = "dlib_face_recognition_resnet_model_v1.dat"
DLIB_ADDRESS = f"dlib.net/files/{DLIB_FILE}.bz2"
_PUBLISHED = {"dlib": "face_recognition_resnet_model", "sface": "face_recognition_sface"}
"""By preset, what is in the name of its publisher's file."""
_DLIB_SUFFIXES = (".dat", ".bz2")
_MOST_BYTES = 1_000_000_000


def presets() -> dict[str, Manifest]:
    return {path.stem: read_manifest(path) for path in sorted(resource("identity").glob("*.json"))}


def locate(source: Path, preset: str | None) -> tuple[Manifest, Path | None]:
    """The manifest, and the weights' file unless they must be downloaded."""
    known, word = presets(), str(source).casefold()
    if preset is not None and preset not in known:
        raise InputError(f"{preset!r} is not a preset: choose from {', '.join(known)}")
    if not source.exists():
        if word not in known:
            raise InputError(f"there is no file, folder or preset named {printable(source)}")
        if known[word].hub:
            return known[word], None
        wanted = f"get {DLIB_ADDRESS} and add that file" if word == "dlib" else None
        raise InputError(
            f"{word} has no download: {wanted or 'give your ONNX file, with this preset'}"
        )
    if source.is_file() and source.suffix.lower() in _DLIB_SUFFIXES:
        return known["dlib"], source
    if preset is not None:
        if source.is_dir():
            source = _published_in(source).get(preset, source / known[preset].file)
        return known[preset], source
    if source.is_file() and source.suffix.lower() != ".onnx":
        return _described_by(source)
    folder = source if source.is_dir() else source.parent
    manifests, found = sorted(folder.glob("*.json")), []
    for path in manifests:
        with suppress(ModelError):  # a folder of downloads holds other JSON too
            found.append(_described_by(path))
    published = [(known[name], path) for name, path in _published_in(source).items()]
    choices = [one for one in found if source in (folder, one[1])] or published
    if len(choices) == 1:
        return choices[0]
    if len(manifests) == 1 and not found:
        read_manifest(manifests[0])  # it says what is wrong
    if choices:
        raise InputError(f"{printable(source)} holds several networks: choose the file of one")
    raise InputError(
        f"{printable(source)} has no manifest (.json), and is not a published network such as "
        f"{DLIB_FILE}. For another ONNX file, choose a preset: {', '.join(known)}"
    )


def read_network(path: Path, manifest: Manifest) -> tuple[Manifest, bytes]:
    """The manifest comes back as the network must really be fed."""
    name, data = printable(path.name), _unpacked(path)
    is_dlib = path.suffix.lower() in _DLIB_SUFFIXES
    # Others have trained dlib's network too, and publish it under names of their own.
    promised = not is_dlib or path.name.startswith(Path(manifest.file).stem)
    if promised and manifest.sha256 and manifest.sha256.lower() != sha256(data):
        raise ModelError(
            f"{name} does not have the SHA-256 that it should: it is damaged, incomplete or "
            "another file. Fetch it again"
        )
    try:
        with np.errstate(all="ignore"):  # damaged weights then fail the self-test
            data = onnx_from_dlib(data) if is_dlib else data
        external = has_external_data(data)
        if not external and normalises_itself(data):
            manifest = replace(manifest, mean=(0.0, 0.0, 0.0), scale=1.0)
    except (LookupError, ValueError) as error:
        kind = f"dlib's face-recognition network, {DLIB_FILE}" if is_dlib else "ONNX"
        raise ModelError(f"{name} is damaged, or is not {kind}") from error
    if external:
        raise ModelError(
            f"{name} keeps its weights in other files (ONNX “external data”), which cannot be "
            "checked or backed up with it. Save the network as one file, and add that"
        )
    licence = manifest.licence if promised else None
    return replace(manifest, sha256=sha256(data), licence=licence), data


def _described_by(path: Path) -> tuple[Manifest, Path | None]:
    manifest = read_manifest(path)
    weights = path.parent / manifest.file
    return manifest, None if manifest.hub and not weights.exists() else weights


def _published_in(source: Path) -> dict[str, Path]:
    """By preset. Of a packed file and its unpacked copy, the copy."""
    files = [*source.glob("*"), *source.glob("*/*")] if source.is_dir() else [source]
    return {
        preset: path
        for path in sorted(files, key=lambda one: (len(one.parts), len(one.name)), reverse=True)
        for preset, word in _PUBLISHED.items()
        if word in path.name
        and path.suffix.lower() in (*_DLIB_SUFFIXES, ".onnx")
        and path.is_file()
    }


def _unpacked(path: Path) -> bytes:
    name, packed = printable(path), path.suffix.lower() == ".bz2"
    if not path.is_file():
        raise ModelError(f"there is no file {name}")
    if path.stat().st_size <= _MOST_BYTES:
        if not packed:
            return path.read_bytes()
        with open(path, "rb") as file:
            try:
                data = bz2.BZ2File(file).read(_MOST_BYTES // 10 + 1)
            except (OSError, EOFError) as error:
                raise ModelError(f"{name} is damaged or incomplete: fetch it again") from error
        if len(data) <= _MOST_BYTES // 10:  # unpacking is slow, and dlib's file is 22 MB
            return data
    raise ModelError(f"{name} is too large to be a face-recognition network")
