"""The peer: face_recognition's pipeline on a dlib built with BLAS.

It lives in an environment of its own, whose interpreter `Peer` takes:

    micromamba create -p PEER -c conda-forge python=3.11 "dlib=*=cpu*" pip pillow numpy
    PEER/bin/pip install --no-deps face_recognition face_recognition_models "setuptools<80"

The models' package imports pkg_resources, which newer setuptools lacks.
"""

import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from sketchdesk.core.arrays import Matrix
from sketchdesk.core.parallel import cores

_WORKER = Path(__file__).with_name("peer_worker.py")
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Peer:
    python: Path
    upsamplings: int = 1
    """Its default finds the most faces. Without it, it finds mugshots four times as fast."""
    reduction: int = 1
    """A JPEG is decoded at 1/2, 1/4 or 1/8 of its size."""

    def encode(self, paths: Sequence[Path]) -> tuple[Matrix, float]:
        """Each file's largest face as 128 numbers (NaN for none), and the wall seconds.

        One process a core. The clock runs from warm workers to saved encodings.
        """
        with _encodings_file() as file:
            (seconds,) = self._run("encode", paths, file)
            return np.load(file), seconds

    def search_seconds(self, probe_paths: Sequence[Path], gallery_encodings: Matrix) -> list[float]:
        """Each probe's time from file to ranking, warm. A faceless one stops after detection."""
        with _encodings_file() as file:
            np.save(file, gallery_encodings)
            return self._run("search", probe_paths, file)

    def _run(self, task: str, paths: Sequence[Path], encodings: Path) -> list[float]:
        numbers = cores(), self.upsamplings, self.reduction
        done = subprocess.run(
            [self.python, _WORKER, task, encodings, *map(str, numbers)],
            input=json.dumps([str(path) for path in paths]),
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | _ONE_THREAD,
            check=True,
        )
        seconds: list[float] = json.loads(done.stdout)
        return seconds


@contextmanager
def _encodings_file() -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        yield Path(folder, "encodings.npy")
