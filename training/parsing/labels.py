"""Make each training face's map of parts from the teachers' outputs.

`tags.csv` (model-labelled, from contact sheets) says who among the first faces wears what. DINOv2
spreads those tags to the others. A tag and the landmarks then say what some patches show, a small
classifier learns the other patches from those, and the picture's own edges sharpen the result.
"""

import csv
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from sketchdesk.imaging import landmarks as marks
from sketchdesk.imaging.alignment import filled
from sketchdesk.imaging.filling import grown
from sketchdesk.imaging.parsing import Part
from training.data import parser
from training.parsing.occluders import ORIGIN, SHAPE, oval
from training.parsing.teachers import GRID, PATCH, WIDE

UNKNOWN = 255
TAGGED = 240
# The patches that show it; then how many of the likeliest faces surely have it, and how many may.
TAGS = {
    "headwear": (np.s_[1:4, 3:9], 225, 330),
    "glasses": (np.s_[5:8, 3:9], 440, 560),
    "beard": (np.s_[9:12, 4:8], 140, 450),
    "bald": (np.s_[1:4, 3:9], 100, 450),
    "long hair": (np.s_[7:12, ::11], 450, 1100),
}
LEARNED = np.array([Part.BACKGROUND, Part.FACE, Part.HAIR, Part.BEARD, Part.HEADWEAR], np.uint8)
DOWN, ACROSS = np.indices(SHAPE)


def spread_tags(names, patches, is_own):
    """For each tag and face: 1 if it has it, 0 if it may, and -1 if not."""
    with open(Path(__file__).with_name("tags.csv"), newline="", encoding="utf-8") as file:
        rows = list(csv.reader(file))
    is_real = is_own & ~np.char.startswith(names, "portraits") & (np.char.find(names, "sketch") < 0)

    def listed(tag):
        return np.isin(names, [name for name, its in rows if its == tag])

    tags = {"sunglasses": np.where(listed("sunglasses"), 1, -1)}
    for tag, (place, sure, possible) in TAGS.items():
        pooled = patches[:, *place].astype(np.float32).mean((1, 2))
        pooled = np.c_[(pooled - pooled.mean(0)) / pooled.std(0), np.full(len(names), 10)]
        seen, has = pooled[:TAGGED], listed(tag)[:TAGGED]
        weighted = seen.T * np.where(has, ((~has).sum() / has.sum()) ** 0.5, 1)
        score = pooled @ np.linalg.solve(
            weighted @ seen + 500 * np.eye(385), weighted @ (2 * has - 1)
        )
        high, low = np.sort(score[is_real])[[-sure, -possible]]
        tags[tag] = (score >= high).astype(int) - (score < low)
    tags["headwear"][np.char.startswith(names, "portraits")] = -1
    tags["headwear"][np.char.startswith(names, "caricatures") & (tags["headwear"] > 0)] = 0
    return [dict(zip(tags, row, strict=True)) for row in zip(*tags.values(), strict=True)]


def seeds(landmarks, person, has):
    """The parts that follow from geometry and the tags."""
    face, gap = filled(landmarks[marks.OUTLINE], SHAPE) > 0, WIDE.eye_gap
    brows = landmarks[np.r_[marks.LEFT_BROW, marks.RIGHT_BROW], 1].min()
    nose, lips = landmarks[marks.NOSE, 1].max(), landmarks[marks.OUTER_LIPS]
    body, beside = person > 170, ~grown(face, 4)
    is_central = np.abs(ACROSS - landmarks[marks.CHIN, 0]) < 0.55 * gap
    parts = np.full(SHAPE, UNKNOWN, np.uint8)
    parts[(person < 60) & beside & ((has["headwear"] < 0) | (brows < DOWN))] = Part.BACKGROUND
    parts[face & (brows - 0.15 * gap < DOWN) & ((has["beard"] < 0) | (nose - 8 > DOWN))] = Part.FACE
    if has["beard"] > 0:
        parts[face & (lips[:, 1].max() + 3 < DOWN)] = Part.BEARD
        parts[face & is_central & (nose < DOWN) & (lips[:, 1].mean() > DOWN)] = Part.BEARD
    below = (lips[:, 1].mean() < DOWN) & (beside if has["beard"] < 0 else ~grown(face, 22))
    parts[below & (is_central | (has["long hair"] < 0))] = Part.BACKGROUND
    if has["headwear"] > 0:
        parts[body & (brows - 0.3 * gap > DOWN)] = Part.HEADWEAR
    elif has["headwear"] < 0 and has["bald"] > 0:
        parts[body & is_central & (brows > DOWN)] = Part.FACE
    elif has["headwear"] < 0 and has["bald"] < 0:
        lowest = landmarks[marks.CHIN, 1] - 12 if has["long hair"] > 0 else brows + 4
        parts[
            body & ~grown(face, 9) & ~(grown(face, 18) & (brows - 8 > DOWN)) & (lowest > DOWN)
        ] = Part.HAIR
    return parts


def patch_classifier(patches, seeded):
    shares = np.array(
        [
            [(one == part).reshape(GRID[0], PATCH, -1, PATCH).mean((1, 3)) for part in LEARNED]
            for one in seeded
        ]
    ).transpose(0, 2, 3, 1)
    known = shares.sum(-1) > 0.7
    inputs, targets = torch.from_numpy(patches[known]), torch.from_numpy(shares[known]).float()
    model = nn.Sequential(nn.Linear(384, 64), nn.ReLU(), nn.Linear(64, len(LEARNED)))
    optimiser = torch.optim.AdamW(model.parameters(), 1e-3, weight_decay=0.3)
    weights = (targets.mean(0) * len(LEARNED)) ** -0.3
    for _ in range(1500):
        rows = torch.randint(len(inputs), (512,))
        optimiser.zero_grad()
        nn.functional.cross_entropy(model(inputs[rows].float()), targets[rows], weights).backward()
        optimiser.step()
    return model


def snapped(chances, grey):
    """Move soft edges to the picture's own: the guided filter of He, Sun and Tang (2010)."""

    def mean(values):
        return cv2.blur(values, (13, 13)).reshape(*SHAPE, -1)

    guide = grey[..., None] / np.float32(grey[60:150, 50:120].std() * 4 + 20)
    centre, usual = mean(guide), mean(chances)
    slope = (mean(guide * chances) - centre * usual) / (mean(guide**2) - centre**2 + 0.004)
    return mean(slope) * guide + mean(usual - slope * centre)


def skin_evidence(grey, landmarks, is_hair):
    """Log odds that a pixel is this person's skin and not their hair, by its tone and grain."""
    grain = cv2.blur(cv2.absdiff(grey, cv2.blur(grey, (3, 3))).astype(np.float32), (5, 5))
    kinds = grey // 16 * 4 + np.digitize(grain / (grey + 30.0), (0.006, 0.011, 0.02))
    face = filled(landmarks[marks.OUTLINE], SHAPE) > 0
    skin = face & ~is_hair & (landmarks[marks.NOSE, 1].max() > DOWN)
    skin &= np.abs(DOWN - landmarks[marks.LEFT_EYE, 1].mean() + 4) > 11
    skins, hairs = (
        (np.bincount(kinds[where], minlength=64) + 3) / (where.sum() + 192)
        for where in (skin, is_hair & ~grown(face, 16))
    )
    return np.clip(2 * np.log(skins / hairs), -4, 4)[kinds] * grown(face, 24)


def parts_of(logits, grey, landmarks, has):
    barred = np.array([0, 0, 0, has["beard"] < 0, has["headwear"] < 0], np.float32)
    logits = cv2.resize(logits, SHAPE[::-1]) - 20 * barred
    is_hair = logits.argmax(-1) == 2
    if is_hair.sum() > 1500:  # patches are too coarse for a hairline
        logits[..., 2] -= skin_evidence(grey, landmarks, is_hair) + 1
    chances = np.exp((logits - logits.max(-1, keepdims=True)) / 1.5)
    parts = LEARNED[snapped(chances / chances.sum(-1, keepdims=True), grey).argmax(-1)]
    face = filled(landmarks[marks.OUTLINE], SHAPE) > 0
    parts[face & (parts == Part.BACKGROUND)] = Part.FACE
    parts[~face & (parts == Part.FACE) & (landmarks[marks.JAW, 1].min() < DOWN)] = Part.BACKGROUND
    for group in (marks.OUTER_LIPS, marks.NOSE, marks.LEFT_EYE, marks.RIGHT_EYE):
        parts[filled(landmarks[group], SHAPE) > 0] = Part.FACE
    if has["headwear"] == 0:
        parts[parts == Part.HEADWEAR] = UNKNOWN
    if has["glasses"] >= 0 or has["sunglasses"] > 0:
        nose = (landmarks[marks.NOSE_BRIDGE[1], 0] - ORIGIN[0]) / WIDE.eye_gap
        lenses = [oval(side + nose / 2, 0.07, 0.47, 0.32, 2.6) for side in (-0.52, 0.52)]
        worn = sum(filled(lens * WIDE.eye_gap + ORIGIN, SHAPE) for lens in lenses) > 0
        kind = Part.GLASSES if has["glasses"] > 0 else UNKNOWN
        parts[worn & (parts != Part.HEADWEAR)] = Part.SUNGLASSES if has["sunglasses"] > 0 else kind
    return parts


def main():
    work = parser(__doc__).parse_args().work
    names, photos, patches, landmarks, people, crops = (
        np.load(work / f"taught_{column}.npy")
        for column in ("name", "photo", "patches", "landmarks", "person", "crop")
    )
    is_own = photos == np.arange(len(names))
    tags, own = spread_tags(names, patches, is_own), np.flatnonzero(is_own)
    torch.manual_seed(0)
    model = patch_classifier(patches[own], [seeds(landmarks[i], people[i], tags[i]) for i in own])
    greys, parts = [cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY) for crop in crops], []
    for index, photo in enumerate(photos):
        logits = model(torch.from_numpy(patches[index]).float()).detach().numpy()
        parts.append(parts_of(logits, greys[photo], landmarks[index], tags[photo]))
    np.save(work / "parts.npy", parts)


if __name__ == "__main__":
    main()
