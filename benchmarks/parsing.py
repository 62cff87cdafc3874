"""Landmarks, hidden parts and automatic repairs: `python -m benchmarks.parsing DATA`."""

import time

import cv2
import numpy as np

from benchmarks.common import images, options, show
from sketchdesk.imaging import landmarks as marks
from sketchdesk.imaging.alignment import HEAD, affine_between, align, face_size, transform
from sketchdesk.imaging.decoding import decode, to_grey
from sketchdesk.imaging.detection import find_faces
from sketchdesk.imaging.parsing import mean_landmarks, parse_face
from sketchdesk.imaging.restoring import restore
from tests.imaging import damage

SETS = ("cufsf/train/photos", "cufsf/train/sketches", "london/smiling", "other_photo/probes")
FACES = 40
# The London set's points, and the contours that they should lie on.
CONTOURS = {
    "eyes": (np.r_[18:34], (marks.LEFT_EYE, marks.RIGHT_EYE)),
    "brows": (np.r_[71:87], (marks.LEFT_BROW, marks.RIGHT_BROW)),
    "nose": (np.r_[50:61], (marks.NOSE,)),
    "lips": (np.r_[87:109], (marks.OUTER_LIPS, marks.INNER_LIPS)),
    "jaw": (np.r_[125:134], (marks.OUTLINE,)),
}


def pictures(folder):
    paths = images(folder)
    return [decode(path.read_bytes()) for path in paths[:: max(len(paths) // FACES, 1)][:FACES]]


def faces(folder):
    found = ((pixels, find_faces(to_grey(pixels))) for pixels in pictures(folder))
    return [(pixels, those[0].points) for pixels, those in found if those]


def landmarks(data):
    def distance(point, landmarks, groups):
        outlines = (landmarks[group].astype(np.float32) for group in groups)
        return min(abs(cv2.pointPolygonTest(one, tuple(point), True)) for one in outlines)

    misses = {name: [] for name in CONTOURS}
    for person, *numbers in np.loadtxt(data / "london/points.csv", str, delimiter=",", skiprows=1):
        truth = np.array(numbers, float).reshape(-1, 2)
        pixels = decode(next((data / "london/neutral").glob(f"{person}*")).read_bytes())
        points, gap = find_faces(to_grey(pixels))[0].points, np.hypot(*(truth[0] - truth[1]))
        average = transform(affine_between(HEAD.anchors, points), mean_landmarks())
        both = parse_face(pixels, points).landmarks, average
        for name, (theirs, groups) in CONTOURS.items():
            misses[name] += [
                [distance(one, ours, groups) / gap for ours in both] for one in truth[theirs]
            ]
    for name, rows in misses.items():
        ours, average = 100 * np.mean(rows, axis=0)
        show(
            f"London, {name}: miss in % of the eye gap (an average face's)",
            f"{ours:.1f} ({average:.1f})",
        )


def hiding(data):
    for name in SETS:
        those = faces(data / name)
        hidden = [bool(parse_face(*face).hiding) for face in those]
        show(
            f"{name}: faces with something hidden, real hats included",
            f"{sum(hidden)} of {len(those)}",
        )
        for thing, shade in (("hat", 25), ("hat", 120), ("sunglasses", 25), ("mask", 190)):
            shares = []
            for pixels, points in those:
                dressed, mask = damage.wearing(pixels, points, thing, shade)
                found = restore(dressed).faces
                if found:
                    there = align(mask * 255, found[0].points) > 127
                    shares.append(1 - parse_face(dressed, found[0].points).visible[there].mean())
            caught = sum(share > 0.8 for share in shares)
            show(
                f"  {thing} of grey {shade}: face found; 80% of it left out",
                f"{len(shares)}; {caught}",
            )


def repairs(data):
    for name in SETS:
        those = faces(data / name)
        needless = sum(bool(restore(pixels).repairs) for pixels, _ in those)
        show(f"{name}: repaired without need", f"{needless} of {len(those)}")
        is_drawn = "sketches" in name or "probes" in name
        spoilers = (damage.ruled,) if is_drawn else (damage.halved, damage.backlit)
        for spoil in (damage.negative, *spoilers):
            right = repaired = 0
            for pixels, points in those:
                restored = restore(spoil(pixels))
                stretch = pixels.shape[1] / restored.pixels.shape[1], 1
                misses = [np.abs(face.points * stretch - points).max() for face in restored.faces]
                right += bool(misses) and misses[0] < 0.2 * face_size(points)
                repaired += bool(restored.repairs)
            show(f"  {spoil.__name__}: face found; repaired", f"{right}; {repaired}")


def speed(data):
    those = faces(data / SETS[0])
    for name, work in {
        "finding the face": lambda pixels, _: find_faces(to_grey(pixels)),
        "finding it and checking for repairs": lambda pixels, _: restore(pixels),
        "landmarks and parts": parse_face,
    }.items():
        work(*those[0])
        start = time.process_time()
        for face in those:
            work(*face)
        show(f"{name}, ms of one core", f"{1000 * (time.process_time() - start) / len(those):.1f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (landmarks, hiding, repairs, speed)}
    chosen = options(__doc__, *parts)
    for part in chosen.only:
        parts[part](chosen.data)
