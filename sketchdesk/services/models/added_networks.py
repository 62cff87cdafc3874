"""The face-recognition networks that a user has added to a workspace."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.core.errors import InputError, ModelError
from sketchdesk.core.files import replacing
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.resources import resource
from sketchdesk.core.serialisation import from_json, to_json
from sketchdesk.imaging.networks import Network
from sketchdesk.matching.models.added_network import AddedNetwork, Calibration, self_test
from sketchdesk.matching.models.manifest import Manifest, read_manifest
from sketchdesk.services.models.hub import download
from sketchdesk.store.folder import Store
from sketchdesk.store.originals import read_if_intact, sha256
from sketchdesk.store.templates import TemplateFiles

_MOST_BYTES = 1_000_000_000
_TEST_PEOPLE = 12


@dataclass(frozen=True)
class AddedModel:
    manifest: Manifest
    model: str
    """Names its templates; it changes with the weights and with how they are fed."""
    width: int
    calibration: Calibration | None = None

    @property
    def id(self) -> str:
        return self.model

    @property
    def code(self) -> Vector:
        return np.arange(self.width)

    @property
    def status(self) -> str:
        if self.calibration is None:
            return "not calibrated yet, so it does not count"
        weights = ", ".join(
            f"{kind} {self.calibration.weights.get(kind, 0):g}" for kind in ("sketch", "photo")
        )
        return f"weights: {weights}. {self.calibration.evidence}"


def presets() -> dict[str, Manifest]:
    return {path.stem: read_manifest(path) for path in sorted(resource("identity").glob("*.json"))}


class AddedNetworks:
    def __init__(self, store: Store) -> None:
        self._store, self._db = store, store.db
        self._networks: dict[str, Network] = {}

    def all(self) -> list[AddedModel]:
        records = self._db.column("SELECT record FROM identity_models ORDER BY name")
        return [from_json(AddedModel, record) for record in records]

    def add(
        self, source: str | Path, *, preset: str | None = None, progress: Progress = SILENT
    ) -> AddedModel:
        """`source` is a preset's name, a manifest or its folder; with `preset`, an ONNX file.

        The model counts for nothing until `Workspace.maintain` has indexed and calibrated it.
        """
        manifest, path = _locate(Path(source), preset)
        if any(one.manifest.name == manifest.name for one in self.all()):
            raise InputError(f"a model named {manifest.name!r} is already added: remove it first")
        self._store.models.mkdir(exist_ok=True)
        with self._store.scratch() as scratch:
            weights = _read(path or download(manifest, scratch, progress), manifest)
        manifest = replace(manifest, sha256=sha256(weights))
        progress.report(f"Testing {manifest.name}")
        width = _tested(Network(weights, manifest.name), manifest)
        added = AddedModel(manifest, f"identity-{sha256(to_json(manifest).encode())[:12]}", width)
        with self._db.write():
            with replacing(self._path(added)) as file:
                file.write(weights)
            self._db.insert("identity_models", name=manifest.name, record=to_json(added))
            self._store.log_model_change("add model", f"{manifest.name}; sha256:{manifest.sha256}")
        return added

    def remove(self, name: str) -> None:
        with self._db.write():
            added = next((one for one in self.all() if one.manifest.name == name), None)
            if added is None:
                raise InputError(f"there is no added model named {name!r}")
            self._db.run("DELETE FROM identity_models WHERE name = ?", name)
            self._db.run("DELETE FROM indexed WHERE model = ?", added.model)
            self._store.log_model_change("remove model", name)
        self._path(added).unlink(missing_ok=True)
        self._store.close_files()
        shutil.rmtree(self._store.folder / "templates" / added.model, ignore_errors=True)

    def load(self, added: AddedModel) -> AddedNetwork:
        name = added.manifest.name
        if added.model not in self._networks:
            weights = read_if_intact(self._path(added), added.manifest.sha256 or "")
            if weights is None:
                raise ModelError(
                    f"the model {name} is missing or damaged: remove it and add it again"
                )
            self._networks[added.model] = Network(weights, name)
        calibration = added.calibration or Calibration()
        return AddedNetwork(
            self._networks[added.model], added.manifest, added.model, added.width, calibration
        )

    def set_calibration(self, added: AddedModel, calibration: Calibration | None) -> None:
        with self._db.write():
            record, name = to_json(replace(added, calibration=calibration)), added.manifest.name
            self._db.run("UPDATE identity_models SET record = ? WHERE name = ?", record, name)
            weights = to_json(calibration.weights) if calibration else "reset"
            self._store.log_model_change("calibrate model", f"{name}: {weights}")

    def files(self, added: AddedModel) -> TemplateFiles:
        """Its templates, reached without loading it."""
        return self._store.templates(added)

    def _path(self, added: AddedModel) -> Path:
        return self._store.models / f"{added.model}.onnx"


def _locate(source: Path, preset: str | None) -> tuple[Manifest, Path | None]:
    """The manifest, and the weights' file unless they must be downloaded."""
    known = presets()
    if preset is not None:
        if preset not in known:
            raise InputError(f"{preset!r} is not a preset: choose from {', '.join(known)}")
        manifest = known[preset]
        return manifest, source / manifest.file if source.is_dir() else source
    if str(source) in known and not source.exists():
        if not known[str(source)].hub:
            raise InputError(f"{source} has no download: give your ONNX file, with this preset")
        return known[str(source)], None
    if source.suffix.lower() == ".onnx":
        source = source.parent
    found = sorted(source.glob("*.json")) if source.is_dir() else [source]
    if len(found) != 1:
        raise InputError(
            f"{source} must hold one manifest (.json), or else choose a preset: {', '.join(known)}"
        )
    manifest = read_manifest(found[0])
    path = found[0].parent / manifest.file
    return manifest, None if manifest.hub and not path.exists() else path


def _read(path: Path, manifest: Manifest) -> bytes:
    if not path.is_file() or path.stat().st_size > _MOST_BYTES:
        raise ModelError(f"{path} is missing, or is larger than {_MOST_BYTES // 10**6} MB")
    weights = path.read_bytes()
    if manifest.sha256 and manifest.sha256.lower() != sha256(weights):
        raise ModelError(f"{path.name} does not have the SHA-256 that its manifest gives")
    return weights


def _tested(network: Network, manifest: Manifest) -> int:
    from sketchdesk import portraits

    sittings = [
        [portraits.photo(person, sitting) for sitting in (0, 1)] for person in range(_TEST_PEOPLE)
    ]
    return self_test(
        network, manifest, [[(one.pixels, one.points) for one in pair] for pair in sittings]
    )
