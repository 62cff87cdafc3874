"""Speed against the peer at 5,000 photos: through the API, the command line and the window."""

import shutil
import statistics
import time

from benchmarks.common import command, images, in_child, median_ms, options, seconds, show
from sketchdesk import Workspace
from sketchdesk.reports.registry import SUFFIXES

PHOTOS = 5000


def against(ours, theirs, unit):
    return f"{ours:.1f} {unit}" + (
        f"; peer {theirs:.1f} {unit}; {theirs / ours:.1f}x" if theirs else ""
    )


def flat_copy(paths, folder):
    if not folder.exists():
        folder.mkdir()
        for path in paths:
            shutil.copy(path, folder)
    return folder


def empty(folder):
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def enrolment(args, name, photos):
    """Returns the peer's encodings, and leaves the workspace enrolled."""
    encodings, peer_seconds = args.peer.encode(images(photos)) if args.peer else (None, 0)
    folder = args.work / name
    show(
        f"enrol {name}, command line, with its start",
        against(seconds(command, "enroll", "-w", empty(folder), photos), peer_seconds, "s"),
    )
    window = in_child("window", "enrol", empty(folder), photos)
    show(
        f"enrol {name}, window",
        f"{against(window['seconds'], peer_seconds, 's')}; longest stall "
        f"{window['stall_ms']:.0f} ms",
    )
    with Workspace(empty(folder)) as workspace:
        workspace.warm_up()
        show(f"enrol {name}, API", against(seconds(workspace.enroll, photos), peer_seconds, "s"))
        show("    the same again, with nothing new", f"{seconds(workspace.enroll, photos):.2f} s")
    return encodings


def start_seconds(folder):
    def once():
        began = time.time()
        return in_child("window", "start", folder)["usable_at"] - began

    return statistics.median(once() for _ in range(5))


def searches(args, folder, encodings):
    sketches = args.data / "cufsf/test/sketches"
    probes = images(sketches)[:40]
    peer = 1000 * statistics.median(args.peer.search_seconds(probes, encodings)) if args.peer else 0
    window = in_child("window", "drop", folder, sketches)
    show(
        "drop to visible results",
        f"{against(window['median_ms'], peer, 'ms')}; the first {window['first_ms']:.0f} ms",
    )
    with Workspace(folder) as workspace:
        workspace.warm_up()
        one = median_ms(workspace.search, probes)
        show("search, API", against(one, peer, "ms"))
        three = median_ms(lambda index: workspace.search(*probes[index : index + 3]), range(30))
        show("search with 3 images, API", f"{three:.1f} ms; {three / one:.1f}x one image")
        for method in ("mcca", "cica"):
            first = seconds(workspace.search, probes[0], method=method)
            later = median_ms(
                lambda probe, method=method: workspace.search(probe, method=method), probes[1:6]
            )
            show(f"search by {method}, API", f"{later:.0f} ms; the first {first:.1f} s")
        run = workspace.search(probes[0])
        for suffix in SUFFIXES:
            spent = seconds(workspace.exports.runs, [run], args.work / f"run{suffix}")
            show(f"export {suffix}", f"{1000 * spent:.0f} ms")
        show("verify", f"{seconds(workspace.verify):.1f} s")
        show("backup", f"{seconds(workspace.backup, args.work / 'backup.zip'):.1f} s")
    show(
        "search, command line, with its start",
        f"{median_ms(lambda probe: command('search', '-w', folder, probe), probes[:5]):.0f} ms",
    )
    show(
        "search --each, 300 sketches",
        f"{seconds(command, 'search', '-w', folder, '--each', sketches):.1f} s",
    )
    show("list", f"{seconds(command, 'list', '-w', folder, '--json'):.2f} s")
    show("start to a usable window", f"{start_seconds(folder):.2f} s")


def main():
    args = options(__doc__)
    enrolment(args, "300 photos of 512 x 768", args.data / "cufsf/test/photos")
    name = f"{PHOTOS} photos of 250 x 250"
    encodings = enrolment(
        args, name, flat_copy(images(args.data / "lfw")[:PHOTOS], args.work / "photos")
    )
    searches(args, args.work / name, encodings)
    show(
        "train on 300 pairs, with its cross-validation",
        f"{seconds(command, 'train', '-w', args.work / name, args.data / 'cufsf/train'):.1f} s",
    )


if __name__ == "__main__":
    main()
