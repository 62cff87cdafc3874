"""Accuracy on the test sets, through the same searches that a user runs."""

import shutil
from collections import defaultdict
from dataclasses import replace

import cv2
import numpy as np

from benchmarks.common import images, linked, options, show
from sketchdesk import Edits, InputError, Workspace, open_tile
from sketchdesk.evaluation.protocols import RANKS
from sketchdesk.imaging.alignment import HEAD
from sketchdesk.services.faces.probes import examine, tile_from_bytes
from training.data import load_samples


def fresh(args, name):
    shutil.rmtree(args.work / name, ignore_errors=True)
    return Workspace(args.work / name)


def rates(ranks):
    return " / ".join(f"{100 * np.mean(np.array(ranks) <= rank):.1f}" for rank in RANKS)


def searched(workspace, probes, tile_of=open_tile):
    """`probes` maps files to people. One that cannot be searched is a miss."""
    ranks = []
    for path, person in probes.items():
        try:
            listed = [one.person for one in workspace.search(tile_of(path)).candidates]
        except InputError:
            listed = []
        ranks.append(listed.index(person) + 1 if person in listed else np.inf)
    return rates(ranks)


def by_peer(peer, gallery, probes):
    photos, queries = (peer.encode(list(side))[0] for side in (gallery, probes))
    distances = np.nan_to_num(np.linalg.norm(queries[:, None] - photos, axis=2), nan=np.inf)
    own = distances[
        np.arange(len(probes)), [list(gallery.values()).index(one) for one in probes.values()]
    ]
    return rates(np.where(np.isfinite(own), (distances <= own[:, None]).sum(axis=1), np.inf))


def by_folder(folder):
    return {path: path.parent.name for path in images(folder)}


def by_file(folder):
    return {path: path.stem for path in images(folder)}


def evaluated(title, workspace, gallery, probes, **settings):
    (result,) = workspace.evaluate.identification(gallery, probes, **settings).results
    show(title, " / ".join(map(str, result.rates.values())))
    show(
        "    standouts: person absent; right person",
        f"{result.false_standouts}; {result.true_standouts}",
    )


def with_top_covered(path):
    """The aligned sketch with its top 30% blacked out, and brushed over as covered."""
    crop, rows = examine(open_tile(path)).aligned(), round(0.3 * HEAD.height)
    crop[:rows] = 0
    dabs = tuple((x, y, 8) for x in range(0, HEAD.width + 2, 2) for y in range(rows - 8, -8, -8))
    tile = tile_from_bytes(cv2.imencode(".png", crop)[1].tobytes(), path.name)
    return replace(tile, edits=Edits(points=tuple(map(tuple, HEAD.anchors.tolist())), brush=dabs))


def with_model(args, workspace):
    workspace.models.add(args.model)
    show("    the identity model", workspace.models.all()[0].status)


def other_photo(args):
    gallery, probes = args.data / "other_photo/gallery", args.data / "other_photo/probes"
    own_set = [path for path in images(gallery) if path.parent.name[2:].isdigit()]
    alone = linked(args.work / "fs2k", own_set, gallery)
    with fresh(args, "other-photo") as workspace:
        workspace.enroll(gallery, person_from="folder")
        for suffix in ("", ", identity model") if args.model else ("",):
            if suffix:
                with_model(args, workspace)
            show(f"other_photo, searched{suffix}", searched(workspace, by_folder(probes)))
            for title, folder in (
                ("other_photo", gallery),
                (f"its {len(own_set)} FS2K people", alone),
            ):
                evaluated(f"{title}{suffix}", workspace, folder, probes, person_from="folder")
    if args.peer:
        show("other_photo, peer", by_peer(args.peer, by_folder(gallery), by_folder(probes)))
        show("its FS2K people, peer", by_peer(args.peer, by_folder(alone), by_folder(probes)))


def same_photo(args):
    gallery, probes = args.data / "cufsf/test/photos", args.data / "cufsf/test/sketches"
    with fresh(args, "cufsf") as workspace:
        workspace.enroll(gallery)
        show("cufsf/test, searched", searched(workspace, by_file(probes)))
        evaluated("cufsf/test", workspace, gallery, probes)
        show("cufsf/test, top 30% covered", searched(workspace, by_file(probes), with_top_covered))
        training = workspace.train(args.data / "cufsf/train")
        show(
            f"cufsf/test after `train` (weight {training.weight})",
            searched(workspace, by_file(probes)),
        )
    if args.peer:
        show("cufsf/test, peer", by_peer(args.peer, by_file(gallery), by_file(probes)))


def gallery_size(args):
    """LFW's other photos were trained on, but only as other people."""
    data, probes = args.data, by_folder(args.data / "other_photo/probes")
    strangers = [images(folder)[0] for folder in sorted((data / "lfw").iterdir())]
    own_set = [
        path for path in images(data / "other_photo/gallery") if path.parent.name[2:].isdigit()
    ]
    with fresh(args, "sizes") as workspace:
        for added in (own_set, [data / "other_photo/gallery"], strangers):
            workspace.enroll(*added, person_from="folder")
            show(
                f"other_photo's sketches among {workspace.gallery.totals().people} people",
                searched(workspace, probes),
            )


def photo_probes(args):
    """LFW's validation people: the first photo is enrolled, and up to three others are searched."""
    photos = defaultdict(list)
    for sample in load_samples(args.data):
        if sample.source == "lfw" and sample.held_out:
            photos[sample.person].append(sample.path)
    gallery = {paths[0]: person for person, paths in photos.items()}
    probes = {path: person for person, paths in photos.items() for path in paths[1:4]}
    with fresh(args, "lfw") as workspace:
        workspace.enroll(*gallery, person_from="folder")
        show(f"{len(probes)} LFW photos among {len(gallery)} people", searched(workspace, probes))
        if args.model:
            with_model(args, workspace)
            show("the same, identity model", searched(workspace, probes))
    if args.peer:
        show("the same, peer", by_peer(args.peer, gallery, probes))


PARTS = {part.__name__: part for part in (other_photo, same_photo, gallery_size, photo_probes)}

if __name__ == "__main__":
    arguments = options(__doc__, *PARTS)
    show("", "rank 1 / 10 / 50, %")
    for name in arguments.only:
        PARTS[name](arguments)
