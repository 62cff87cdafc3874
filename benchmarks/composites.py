"""Composites: how well a simulated witness's are found, whether anyone shows in them, and speed.

The witness picks the three of 18 faces that dlib's network puts nearest to a photo, eight times.
Give dlib's .dat file as --model. It is the witness only: the search has no added network.

A composite takes two seconds of a core, so each is kept in WORK/composites/made and only searched
again. Delete that folder to make them anew. PEOPLE=100 takes a random sample of each test.
"""

import os
import time
from functools import cache

import numpy as np

from benchmarks.common import images, median_ms, options, seconds, show
from sketchdesk import Workspace
from sketchdesk.core.parallel import ordered_map
from sketchdesk.imaging.composite_files import encode_picture
from sketchdesk.imaging.decoding import decode, to_grey
from sketchdesk.imaging.detection import find_faces
from sketchdesk.imaging.networks import Network
from sketchdesk.matching.models.added_network import embed
from sketchdesk.services.faces.probes import tile_from_bytes
from sketchdesk.services.models.network_files import locate, read_network

SCREENS, PICKS = 8, 3
PEOPLE = int(os.environ.get("PEOPLE", "600"))
OPTIONS = options(__doc__, "witness", "slips", "inside", "london", "privacy", "speed")
TRAIN, TEST = (OPTIONS.data / f"cufsf/{half}/photos" for half in ("train", "test"))
HOME = OPTIONS.work / "composites"


@cache
def dlib():
    manifest, weights = read_network(OPTIONS.model, locate(OPTIONS.model, None)[0])
    return Network(weights, "dlib"), manifest


def seen(pixels):
    return embed(*dlib(), pixels, find_faces(to_grey(pixels))[0].points)


@cache
def gallery(*folders, every=1):
    name = "-".join([*(folder.parent.name for folder in folders), str(every)])
    workspace = Workspace(HOME / name)
    workspace.enroll(*(photo for folder in folders for photo in images(folder)[::every]))
    return workspace


def compose(workspace, photo, seed, slips, file):
    memory, rng = seen(decode(photo.read_bytes())), np.random.default_rng(seed)
    composite = workspace.compose(seed=seed)
    for _ in range(SCREENS):
        nearness = np.array(list(ordered_map(seen, composite.faces()))) @ memory
        order = np.argsort(-nearness).tolist()
        if slips:
            slip = rng.integers(PICKS)
            order[slip] = rng.choice([order[slip], *order[PICKS:]])
        composite.choose(order[:PICKS])
    composite.save(file)


def rank(workspace, image, person):
    listed = [one.person for one in workspace.search(image, top=50).candidates]
    return listed.index(person) + 1 if person in listed else np.inf


def targets(*pairs):
    """From pairs of folders: the face model's photos, and the photos to remember.

    The first pair comes first, so that a sample of CUFSF holds nobody whom settings were chosen on.
    """
    rng = np.random.default_rng(0)
    return [(model, one) for model, folder in pairs for one in rng.permutation(images(folder))]


def witnesses(name, remembered, searched, *, slips=False):
    (made := HOME / "made" / name).mkdir(parents=True, exist_ok=True)
    ranks = []
    for seed, (model, photo) in enumerate(remembered[:PEOPLE]):
        if not (file := made / f"{photo.stem}.jpg").exists():
            compose(gallery(model), photo, seed, slips, file)
        ranks.append(rank(searched, file, photo.stem))
    found = "/".join(f"{100 * np.mean(np.array(ranks) <= top):.0f}" for top in (1, 10, 50))
    show(f"{name}: rank 1/10/50 of {len(ranks)} witnesses", found)


def privacy(made_in, everyone):
    """Random faces as the witness sees them, and made into composites. Does the model show?"""
    inside, screens, finished = {person.id for person in made_in.people()}, [], []
    for seed in range(36):
        composite = made_in.compose(seed=seed)
        if seed < 4:
            screens += [tile_from_bytes(encode_picture(one), "face") for one in composite.faces()]
        composite.take(0)
        finished.append(composite.finish())
    share = len(inside) / len(everyone.people())
    for kind, tiles in (("faces", screens), ("composites", finished)):
        name = f"Model of {len(inside)}, {len(tiles)} random {kind}"
        standing = sum(bool(made_in.search(tile, top=1).standout) for tile in tiles)
        show(f"{name}: someone in it stands out", standing)
        firsts = [everyone.search(tile, top=1).candidates[0].person for tile in tiles]
        theirs = np.mean([person in inside for person in firsts])
        show(f"{name}: the first of everyone is in it (by chance {share:.0%})", f"{theirs:.0%}")


def speed():
    with Workspace(gallery(TRAIN, TEST).folder) as workspace:
        workspace.warm_up()
        work = time.process_time()
        fitting = seconds(workspace.compose)
        show("Fitting, s (and core-seconds)", f"{fitting:.1f} ({time.process_time() - work:.1f})")
        composite = workspace.compose()
        composite.faces()

        def turn(_):
            composite.choose([3, 7, 1])
            composite.faces()

        def timed(name, action, items):
            work = time.process_time()
            taken = median_ms(action, items)
            each = 1000 * (time.process_time() - work) / len(items)
            show(f"{name}, ms (and core-ms)", f"{taken:.0f} ({each:.0f})")

        timed("Next screen, with its log", turn, range(SCREENS))
        composite.adjust(hair="long", beard="goatee", glasses="pilot", age=0.5)
        timed("A slider's redraw", lambda at: composite.picture(weight=at), np.linspace(-1, 1, 21))


def main():
    only, london = OPTIONS.only, OPTIONS.data / "london"
    kept_out = targets((TRAIN, TEST), (TEST, TRAIN))
    if "speed" in only:
        speed()
    if "witness" in only:
        witnesses("Targets kept out", kept_out, gallery(TRAIN, TEST))
    if "slips" in only:
        witnesses("One pick in three random", kept_out, gallery(TRAIN, TEST), slips=True)
    if "inside" in only:
        own = targets((TEST, TEST), (TRAIN, TRAIN))
        witnesses("Targets in the model", own, gallery(TRAIN, TEST))
    if "london" in only:
        smiling = targets((london / "neutral", london / "smiling"))
        witnesses("london", smiling, gallery(london / "neutral"))
    if "privacy" in only:
        for every in (9, 1):
            privacy(gallery(TRAIN, every=every), gallery(TRAIN, TEST))


if __name__ == "__main__":
    main()
