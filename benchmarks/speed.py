"""Speed against the peer at its quickest: through the API, the command line and the window."""

import shutil
import statistics
import time
from dataclasses import replace

import numpy as np
from PIL import Image, ImageOps

from benchmarks.common import command, images, in_child, median_ms, options, seconds, show
from sketchdesk import Workspace
from sketchdesk.reports.registry import SUFFIXES

MUGSHOTS, LARGE_PHOTOS = 846, 100


def against(ours, theirs, unit):
    return f"{ours:.1f} {unit}" + (
        f"; peer {theirs:.1f} {unit}; {theirs / ours:.1f}x" if theirs else ""
    )


def empty(folder):
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def mugshots(args):
    """CUFSF's 600 photos of 512 x 768, and mirror images of some."""
    if not (folder := args.work / "mugshots").exists():
        folder.mkdir()
        for path in (paths := sorted(args.data.glob("cufsf/*/photos/*"))):
            shutil.copy(path, folder)
        for path in paths[: MUGSHOTS - len(paths)]:
            ImageOps.mirror(Image.open(path)).save(folder / f"m{path.name}", quality=90)
    return folder


def large_photos(args):
    """Enlarged to 3000 x 4000, with a camera's grain, so that each file has about 2 MB."""
    if not (folder := args.work / "large").exists():
        folder.mkdir()
        grain = np.random.default_rng(0).integers(-5, 6, (4000, 3000, 1), np.int16)
        for path in images(args.data / "cufsf/test/photos")[:LARGE_PHOTOS]:
            large = ImageOps.fit(Image.open(path).convert("RGB"), (3000, 4000), Image.BILINEAR)
            grainy = (np.asarray(large) + grain).clip(0, 255).astype(np.uint8)
            Image.fromarray(grainy).save(folder / path.name, quality=92)
    return folder


def peer_enrols(args, photos, reduction=1):
    """Its encodings and its time."""
    if not args.peer:
        return None, 0
    encodings, spent = replace(args.peer, upsamplings=0, reduction=reduction).encode(images(photos))
    found = np.isfinite(encodings[:, 0]).sum()
    show(f"peer, decoding at 1/{reduction}", f"{found} faces in {len(encodings)} photos")
    return encodings, spent


def enrolment(args):
    photos, folder = mugshots(args), args.work / "enrolled"
    _, peer = peer_enrols(args, photos)
    spent = seconds(command, "enroll", "-w", empty(folder), photos)
    show(f"enrol {MUGSHOTS} of 512 x 768, command line, with its start", against(spent, peer, "s"))
    window = in_child("window", "enrol", empty(folder), photos)
    show("    in the window", against(window["seconds"], peer, "s"))
    show("    the window's longest stall", f"{window['stall_ms']:.0f} ms")
    show("    again, with nothing new", f"{seconds(command, 'enroll', '-w', folder, photos):.1f} s")


def large(args):
    photos = large_photos(args)
    spent = seconds(command, "enroll", "-w", empty(args.work / "enrolled"), photos)
    for reduction in (2, 4, 8):
        _, peer = peer_enrols(args, photos, reduction)
        show(f"enrol {LARGE_PHOTOS} of 12 megapixels, command line", against(spent, peer, "s"))


def usual_workspace(args):
    """Of 6,700 photos."""
    with Workspace(args.work / "usual") as workspace:
        if not workspace.gallery.totals().photos:
            workspace.enroll(args.data / "cufsf/test/photos", link=True)
            workspace.enroll(args.data / "lfw", person_from="folder", link=True)
        workspace.maintain()
        show("photos", workspace.gallery.totals().photos)
    return workspace.folder


def start_seconds(folder):
    def once():
        began = time.time()
        return in_child("window", "start", folder)["usable_at"] - began

    return statistics.median(once() for _ in range(3))


def searches(args):
    folder, sketches = usual_workspace(args), args.data / "cufsf/test/sketches"
    probes, peer = images(sketches)[:40], 0
    if args.peer:  # what the gallery's encodings hold makes no difference to its time
        quickest, gallery = replace(args.peer, upsamplings=0), np.ones((6700, 128))
        peer = 1000 * statistics.median(quickest.search_seconds(probes, gallery))
    window = in_child("window", "drop", folder, sketches)
    show("drop to painted results", against(window["median_ms"], peer, "ms"))
    show("    the first of a sitting", f"{window['first_ms']:.0f} ms")
    with Workspace(folder) as workspace:
        workspace.warm_up()
        show("search, API", against(median_ms(workspace.search, probes), peer, "ms"))
        three = median_ms(lambda index: workspace.search(*probes[index : index + 3]), range(20))
        show("search with 3 images, API", f"{three:.1f} ms")
        run = workspace.search(probes[0])
        for suffix in SUFFIXES:
            spent = seconds(workspace.exports.runs, [run], args.work / f"run{suffix}")
            show(f"export {suffix}", f"{1000 * spent:.0f} ms")
        show("verify", f"{seconds(workspace.verify):.1f} s")
        show("backup", f"{seconds(workspace.backup, args.work / 'backup.zip'):.1f} s")
    one = median_ms(lambda probe: command("search", "-w", folder, probe), probes[:3])
    show("search, command line, with its start", f"{one:.0f} ms")
    each = seconds(command, "search", "-w", folder, "--each", sketches)
    show("search --each, 300 sketches", f"{each:.1f} s")
    show("list", f"{seconds(command, 'list', '-w', folder, '--json'):.2f} s")
    show("start to a usable window", f"{start_seconds(folder):.2f} s")


def training(args):
    folder = shutil.copytree(usual_workspace(args), empty(args.work / "trained"))
    spent = seconds(command, "train", "-w", folder, args.data / "cufsf/train")
    show("train on 300 pairs, with its cross-validation", f"{spent:.1f} s")


PARTS = {part.__name__: part for part in (enrolment, large, searches, training)}

if __name__ == "__main__":
    arguments = options(__doc__, *PARTS)
    for name in arguments.only:
        PARTS[name](arguments)
