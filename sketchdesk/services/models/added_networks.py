"""The face-recognition networks that a user has added to a workspace."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.core.errors import InputError, ModelError
from sketchdesk.core.files import replacing
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.serialisation import from_json, to_json
from sketchdesk.imaging.networks import Network
from sketchdesk.matching.models.added_network import AddedNetwork, Calibration, self_test
from sketchdesk.matching.models.manifest import Manifest
from sketchdesk.matching.models.registry import main_model
from sketchdesk.services.models.hub import download
from sketchdesk.services.models.network_files import DLIB_ADDRESS, locate, read_network
from sketchdesk.store.folder import Store
from sketchdesk.store.models.records import NetworkTable
from sketchdesk.store.models.templates import TemplateFiles, delete_templates
from sketchdesk.store.originals import read_if_intact, sha256

_TEST_PEOPLE = 12
_OFFER = (
    "A face-recognition network finds more people, above all from a photo. None is added yet.\n"
    f"    dlib: get {DLIB_ADDRESS}, then: sketchdesk models add FILE\n"
    "    SFace: sketchdesk models download sface"
)


@dataclass(frozen=True)
class AddedModel:
    manifest: Manifest
    model: str
    """Names its templates; it changes with the weights and with how they are fed."""
    width: int
    calibration: Calibration | None = None
    calibrated_with: str = ""
    """The main model that it was weighed against."""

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


class AddedNetworks:
    """`after` indexes and calibrates."""

    def __init__(self, store: Store, after: Callable[[Progress], None]) -> None:
        self._store, self._db, self._after = store, store.db, after
        self._table = NetworkTable(store.db)
        self._networks: dict[str, Network] = {}

    def all(self) -> list[AddedModel]:
        return [from_json(AddedModel, record) for record in self._table.records()]

    def offer(self) -> str | None:
        """For the command line: how to add a network, if there is none."""
        return None if self._table.records() else _OFFER

    def add(
        self, source: str | Path, *, preset: str | None = None, progress: Progress = SILENT
    ) -> AddedModel:
        """`source` is a preset's name, a published file, a manifest, or a folder that holds one;
        with `preset`, any ONNX file.

        Searches go on while it is indexed. If that is stopped, `Workspace.maintain` resumes it.
        """
        manifest, path = locate(Path(source).expanduser(), preset)
        if any(one.manifest.name == manifest.name for one in self.all()):
            raise InputError(f"a model named {manifest.name!r} is already added: remove it first")
        with self._store.scratch() as scratch:
            manifest, weights = read_network(
                path or download(manifest, scratch, progress), manifest
            )
        progress.report(f"Testing {manifest.name}")
        width = _tested(Network(weights, manifest.name), manifest)
        added = AddedModel(manifest, f"identity-{sha256(to_json(manifest).encode())[:12]}", width)
        with self._db.write():
            self._store.models.mkdir(exist_ok=True)
            with replacing(self._path(added)) as file:
                file.write(weights)
            self._table.add(manifest.name, to_json(added))
            self._store.log_model_change("add model", f"{manifest.name}; sha256:{manifest.sha256}")
        self._after(progress)
        return next((one for one in self.all() if one.id == added.id), added)

    def remove(self, name: str) -> None:
        with self._db.write():
            added = next((one for one in self.all() if one.manifest.name == name), None)
            if added is None:
                raise InputError(f"there is no added model named {name!r}")
            self._table.delete(name)
            self._store.log_model_change("remove model", name)
        self._path(added).unlink(missing_ok=True)
        self._store.close_files()
        delete_templates(self._db, self._store.folder / "templates", added.id)

    def load(self, added: AddedModel, *, afresh: bool = False) -> AddedNetwork:
        name = added.manifest.name
        if afresh or added.model not in self._networks:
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
            changed = replace(added, calibration=calibration, calibrated_with=main_model().id)
            self._table.update(name := added.manifest.name, to_json(changed))
            weights = to_json(calibration.weights) if calibration else "reset"
            self._store.log_model_change("calibrate model", f"{name}: {weights}")

    def files(self, added: AddedModel) -> TemplateFiles:
        """Its templates, reached without loading it."""
        return self._store.templates(added)

    def _path(self, added: AddedModel) -> Path:
        return self._store.models / f"{added.model}.onnx"


def _tested(network: Network, manifest: Manifest) -> int:
    from sketchdesk import portraits

    sittings = [
        [portraits.photo(person, sitting) for sitting in (0, 1)] for person in range(_TEST_PEOPLE)
    ]
    return self_test(
        network, manifest, [[(one.pixels, one.points) for one in pair] for pair in sittings]
    )
