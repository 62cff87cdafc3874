"""Time MCCA's training, features included, against scikit-image and scikit-learn.

The reference would take minutes, so a few of its images and members are timed and scaled up.
Both sides start from aligned crops and use one thread.
"""

import argparse
import json
import warnings
from pathlib import Path
from time import process_time

import cv2
import numpy as np
from skimage.feature import hog, local_binary_pattern
from skimage.filters import difference_of_gaussians
from skimage.util import view_as_windows
from sklearn.cross_decomposition import CCA
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

from sketchdesk.imaging.alignment import align
from sketchdesk.imaging.detection import find_faces
from sketchdesk.matching.features.hog_lbp import CELL, DIRECTIONS, PATTERNS, RADII, hog_lbp
from sketchdesk.matching.methods.mcca import RANK, train_mcca

MEMBERS = 100
SHARE = 0.05
TIMED_IMAGES = 20
TIMED_MEMBERS = 3


def aligned_crops(folder):
    images = (cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in sorted(folder.iterdir()))
    return [align(image, find_faces(image)[0].points) for image in images]


def reference_features(crop):
    band = difference_of_gaussians(crop, 1, 4)
    parts = [hog(band, DIRECTIONS, (CELL, CELL), (2, 2), block_norm="L1-sqrt")]
    for radius in RADII:
        patterns = local_binary_pattern(band, 8, radius, "nri_uniform").astype(np.uint8)
        patches = view_as_windows(patterns, 2 * CELL, CELL).reshape(-1, (2 * CELL) ** 2)
        parts += [np.bincount(patch, minlength=PATTERNS) for patch in patches]
    return np.sqrt(np.concatenate(parts))


def reference_member(photos, sketches, rng):
    """scikit-learn's CCA has no ridge, so only its time compares, not its accuracy."""
    pairs, width = photos.shape
    sample = np.ix_(rng.integers(pairs, size=pairs), rng.choice(width, int(SHARE * width), False))
    x, y = (PCA(RANK, random_state=0).fit_transform(side[sample]) for side in (photos, sketches))
    return CCA(RANK).fit(x, y)


def timed(work):
    start = process_time()
    result = work()
    return result, process_time() - start


def measure(data: Path) -> dict:
    crops = [aligned_crops(data / "cufsf/train" / kind) for kind in ("photos", "sketches")]
    pairs, rng = len(crops[0]), np.random.default_rng(0)
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        sides, features = timed(lambda: [np.stack(list(map(hog_lbp, side))) for side in crops])
        _, training = timed(lambda: train_mcca(*sides, members=MEMBERS, share=SHARE))
        _, images = timed(lambda: list(map(reference_features, crops[0][:TIMED_IMAGES])))
        _, members = timed(lambda: [reference_member(*sides, rng) for _ in range(TIMED_MEMBERS)])
    reference = {
        "reference_features_s": images * 2 * pairs / TIMED_IMAGES,
        "reference_training_s": members * MEMBERS / TIMED_MEMBERS,
    }
    return {
        "pairs": pairs,
        "features_s": features,
        "training_s": training,
        **reference,
        "speedup": sum(reference.values()) / (features + training),
        "note": f"CPU time; reference scaled from {TIMED_IMAGES} images, {TIMED_MEMBERS} members",
    }


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="the folder that holds cufsf/train")
    print(json.dumps(measure(arguments.parse_args().data), indent=2))
