"""Composites: how well a simulated witness's are found, whether anyone shows in them, and speed.

The witness picks the three of 18 faces that dlib's network puts nearest to a photo, eight times.
Give dlib's .dat file as --model. It is the witness only: the search has no added network.
"""

import os
import shutil
import time
from functools import cache

import numpy as np
from PIL import Image

from benchmarks.common import images, median_ms, options, seconds, show
from sketchdesk import Workspace
from sketchdesk.imaging.composite_files import encode_picture
from sketchdesk.imaging.decoding import decode, to_grey
from sketchdesk.imaging.detection import find_faces
from sketchdesk.imaging.networks import Network
from sketchdesk.matching.models.added_network import embed
from sketchdesk.services.faces.probes import tile_from_bytes
from sketchdesk.services.models.network_files import locate, read_network

SCREENS, PICKS = 8, 3
PEOPLE = int(os.environ.get("PEOPLE", "600"))
"""An even sample of each test's targets, for a quicker run. Each takes two seconds of a core."""
OPTIONS = options(__doc__, "witness", "slips", "inside", "london", "privacy", "speed")
HALVES = [OPTIONS.data / f"cufsf/{half}/photos" for half in ("train", "test")]
HOME = OPTIONS.work / "composites"


@cache
def dlib():
    manifest, weights = read_network(OPTIONS.model, locate(OPTIONS.model, None)[0])
    return Network(weights, "dlib"), manifest


def seen(pixels):
    return embed(*dlib(), pixels, find_faces(to_grey(pixels))[0].points)


@cache
def gallery(*folders):
    workspace = Workspace(HOME / "-".join(folder.parent.name for folder in folders))
    workspace.enroll(*folders)
    return workspace


def composed(workspace, photo, seed, slips):
    memory, rng = seen(decode(photo.read_bytes())), np.random.default_rng(seed)
    composite = workspace.compose(seed=seed)
    for _ in range(SCREENS):
        order = np.argsort([-seen(face) @ memory for face in composite.faces()]).tolist()
        if slips:
            slip = rng.integers(PICKS)
            order[slip] = rng.choice([order[slip], *order[PICKS:]])
        composite.choose(order[:PICKS])
    composite.save(HOME / "face.jpg")
    return HOME / "face.jpg"


def rank(workspace, image, person):
    listed = [one.person for one in workspace.search(image, top=50).candidates]
    return listed.index(person) + 1 if person in listed else np.inf


def witnesses(name, targets, searched, *, slips=False):
    """`targets` are pairs of a workspace to compose in and a photo to remember."""
    ranks = []
    for seed in np.unique(np.linspace(0, len(targets) - 1, PEOPLE).astype(int)).tolist():
        workspace, photo = targets[seed]
        file = composed(workspace, photo, seed, slips)
        bare = tile_from_bytes(encode_picture(np.array(Image.open(file)), "PNG"), "bare")
        ranks.append([rank(searched, one, photo.stem) for one in (file, bare)])
    for note, column in zip(("", ", the picture alone"), np.array(ranks).T, strict=True):
        found = "/".join(f"{100 * np.mean(column <= top):.0f}" for top in (1, 10, 50))
        show(f"{name}{note}: rank 1/10/50 of {len(column)}", found)


def kept_out():
    pairs = zip(HALVES, HALVES[::-1], strict=True)
    return [(gallery(model), photo) for model, other in pairs for photo in images(other)]


def privacy(name, made_in, searched, count=144):
    """Random faces, searched as photos. With no leak, half of the best are in the model's half."""
    inside = {person.id for person in made_in.people()}
    faces = [face for seed in range(count // 18) for face in made_in.compose(seed=seed).faces()]
    runs = [searched.search(tile_from_bytes(encode_picture(face), "face"), top=1) for face in faces]
    theirs = np.array([run.candidates[0].person in inside for run in runs])
    standing = np.array([bool(run.standout) for run in runs])
    share = len(inside) / len(searched.people())
    show(f"{name}: best candidate is in the model (by chance {share:.0%})", f"{theirs.mean():.0%}")
    for whom, chosen in (("in", theirs), ("not in", ~theirs)):
        show(
            f"{name}: someone {whom} the model stands out",
            f"{(standing & chosen).sum()} of {count}",
        )


def speed():
    with Workspace(gallery(*HALVES).folder) as workspace:
        workspace.warm_up()
        work = time.process_time()
        fitting = seconds(workspace.compose)
        show("Fitting, s (and core-seconds)", f"{fitting:.1f} ({time.process_time() - work:.1f})")
        composite = workspace.compose()
        composite.faces()

        def turn(_):
            composite.choose([3, 7, 1])
            composite.faces()

        show("Next screen, with its log, ms", f"{median_ms(turn, range(SCREENS)):.0f}")
        composite.adjust(hair="long", beard="goatee", glasses="pilot", age=0.5)
        slide = median_ms(lambda at: composite.picture(nose_width=at), np.linspace(-1, 1, 21))
        show("A slider's redraw, ms", f"{slide:.1f}")


def main():
    shutil.rmtree(HOME, ignore_errors=True)
    HOME.mkdir()
    only, london = OPTIONS.only, OPTIONS.data / "london"
    if "speed" in only:
        speed()
    if "witness" in only:
        witnesses("Targets kept out", kept_out(), gallery(*HALVES))
    if "slips" in only:
        witnesses("One pick in three random", kept_out(), gallery(*HALVES), slips=True)
    if "inside" in only:
        own = [(gallery(half), photo) for half in HALVES for photo in images(half)]
        witnesses("Targets in the model's gallery", own, gallery(*HALVES))
    if "london" in only:
        everyone = gallery(london / "neutral")
        witnesses("london", [(everyone, one) for one in images(london / "smiling")], everyone)
    if "privacy" in only:
        privacy("300 people", gallery(HALVES[0]), gallery(*HALVES))
        with Workspace(HOME / "few") as few:
            few.enroll(*images(HALVES[0])[::9])
            privacy("34 people", few, gallery(*HALVES))


if __name__ == "__main__":
    main()
