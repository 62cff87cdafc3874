"""A self-test of the installation, on generated faces whose right answers are known."""

import platform
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

import apsw
import numpy as np

from sketchdesk import __version__, portraits
from sketchdesk.core.errors import ModelError, NoWorkspaceError, explain
from sketchdesk.core.weights import checksums, shipped
from sketchdesk.imaging.alignment import face_size
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.imaging.detection import find_faces
from sketchdesk.matching.channels import Probe
from sketchdesk.matching.models.registry import main_model
from sketchdesk.services.workspace import Workspace

LIBRARIES = (
    "numpy",
    "onnxruntime",
    "opencv-python-headless",
    "pillow",
    "PySide6-Essentials",
    "pyqtgraph",
)
_PEOPLE = range(1, 7)


@dataclass
class Diagnosis:
    versions: dict[str, str]
    models: dict[str, str]
    checks: dict[str, str | None] = field(default_factory=dict)
    """What is wrong, by check; None if it passed."""

    @property
    def ok(self) -> bool:
        return not any(self.checks.values())


def examine_installation(workspace: Path | None = None) -> Diagnosis:
    versions = {
        "SketchDesk": __version__,
        "system": platform.platform(),
        "Python": platform.python_version(),
        "SQLite": apsw.sqlite_lib_version(),
    }
    found = Diagnosis(
        versions | {name: version(name) for name in LIBRARIES}, {"built-in model": main_model().id}
    )
    checks: dict[str, Callable[[], object]] = {
        "model files": lambda: [shipped(name) for name in checksums()],
        "finding faces": _finds_known_points,
        "ranking": _ranks_known_people,
        "workspace": lambda: found.models.update(_workspace_models(workspace)),
    }
    for name, check in checks.items():
        try:
            check()
            found.checks[name] = None
        except Exception as error:  # a diagnosis must outlive whatever it finds
            found.checks[name] = explain(error)
    return found


def _finds_known_points() -> None:
    for portrait in (portraits.photo(1), portraits.sketch(1)):
        faces = find_faces(to_grey(portrait.pixels))
        if len(faces) != 1 or np.abs(faces[0].points - portrait.points).max() > 0.15 * face_size(
            portrait.points
        ):
            raise ModelError("a test face was not found where it is")


def _ranks_known_people() -> None:
    photos = np.array(
        [main_model().template(one.pixels, one.points) for one in map(portraits.photo, _PEOPLE)],
        float,
    )
    sketches = np.array(
        [
            main_model().probe_template(Probe.of_face(one.pixels, one.points, "sketch"))
            for one in map(portraits.sketch, _PEOPLE)
        ],
        float,
    )
    scores = (sketches - sketches.mean(axis=0)) @ (photos - photos.mean(axis=0)).T
    if (scores.argmax(axis=1) != np.arange(len(scores))).any():
        raise ModelError("a test sketch did not find its own person first")


def _workspace_models(folder: Path | None) -> dict[str, str]:
    try:
        workspace = Workspace(folder, create=False)
    except NoWorkspaceError:
        return {}
    with workspace:
        models = {}
        for added in workspace.models.all():
            workspace.models.load(added)
            models[f"added model {added.manifest.name}"] = added.status
        if training := workspace.trainings.active():
            models[f"trained model {training.key}"] = training.verdict
        return models
