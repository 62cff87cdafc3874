"""The half of `peer` that runs under the peer's interpreter, where SketchDesk is not installed.

Arguments: the task, an encodings file, a process count, the upsamplings and the JPEG reduction.
Paths come in and seconds go out as JSON.
"""

import json
import sys
from multiprocessing import Barrier, Pool, synchronize
from time import perf_counter

import face_recognition  # type: ignore[import-not-found]
import numpy as np
from numpy.typing import NDArray
from PIL import Image

_LENGTH = 128
_WARM_UP_SECONDS = 300
PROCESSES, UPSAMPLINGS, REDUCTION = map(int, sys.argv[3:])


def largest_face(path: str) -> NDArray[np.float64]:
    try:
        with Image.open(path) as file:
            file.draft("RGB", (file.width // REDUCTION, file.height // REDUCTION))
            image = np.array(file if file.mode == "RGB" else file.convert("RGB"))
    except OSError:
        return np.full(_LENGTH, np.nan)
    boxes = face_recognition.face_locations(image, UPSAMPLINGS)
    if not boxes:
        return np.full(_LENGTH, np.nan)
    largest = max(boxes, key=lambda box: (box[2] - box[0]) * (box[1] - box[3]))
    return np.asarray(face_recognition.face_encodings(image, [largest])[0])


def warm_up() -> None:
    blank = np.zeros((150, 150, 3), np.uint8)
    face_recognition.face_locations(blank)
    face_recognition.face_encodings(blank, [(0, 149, 149, 0)])


def start_worker(all_warm: synchronize.Barrier) -> None:
    warm_up()
    all_warm.wait()


def time_enrolment(paths: list[str], file: str, processes: int) -> float:
    all_warm = Barrier(processes + 1)
    with Pool(processes, start_worker, (all_warm,)) as pool:
        all_warm.wait(_WARM_UP_SECONDS)
        start = perf_counter()
        np.save(file, np.reshape(pool.map(largest_face, paths, chunksize=1), (-1, _LENGTH)))
        return perf_counter() - start


def time_search(path: str, gallery: NDArray[np.float64]) -> float:
    start = perf_counter()
    encoding = largest_face(path)
    if np.isfinite(encoding).all():
        np.argsort(face_recognition.face_distance(gallery, encoding))
    return perf_counter() - start


def main() -> None:
    task, file = sys.argv[1:3]
    paths = json.load(sys.stdin)
    if task == "encode":
        seconds = [time_enrolment(paths, file, PROCESSES)]
    else:
        gallery = np.load(file)
        warm_up()
        seconds = [time_search(path, gallery) for path in paths]
    json.dump(seconds, sys.stdout)


if __name__ == "__main__":
    main()
