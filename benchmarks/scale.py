"""A million faces against a thousand, and against faiss. Needs about 15 GB of disk."""

import shutil
import subprocess
import time

import faiss
import numpy as np
import psutil

from benchmarks.casework import RUNS, fill_with_runs
from benchmarks.common import COMMAND, images, in_child, median_ms, options, seconds, show
from benchmarks.crowd import add_crowd
from benchmarks.speed import empty, start_seconds
from sketchdesk import Filters, Workspace, open_tile
from sketchdesk.core.parallel import cores
from sketchdesk.matching.methods.best import Scorer
from sketchdesk.matching.scoring.pooling import pool
from sketchdesk.matching.scoring.shortlist import shortlist_size
from sketchdesk.services.faces.probes import examine

MILLION = 1_000_000
REAL_PHOTOS = (
    "lfw",
    "other_photo/gallery",
    "other_photo/train/photos",
    "cufsf/train/photos",
    "cufsf/test/photos",
    "cuhk/photos",
    "orl",
)


def real_workspace(args):
    with Workspace(args.work / "real") as workspace:
        if not workspace.gallery.totals().photos:
            for name in REAL_PHOTOS:
                workspace.enroll(
                    args.data / name, person_from="file" if name.startswith("cu") else "folder"
                )
    return workspace.folder


def crowd(args, size):
    return add_crowd(args.work / f"crowd-{size}", size, real_workspace(args))


def agreement(args):
    """Also with a shortlist that is 1% of the real faces, as it is of a gallery of 40,000."""
    paths = images(args.data / "other_photo/probes") + images(args.data / "cufsf/test/sketches")
    with Workspace(real_workspace(args)) as workspace:
        target, photos = workspace.searching.gallery(Filters()), workspace.gallery.totals().photos
        probes = [examine(open_tile(path)).probe() for path in paths]

        def top_tens(shortlist):
            scorer = Scorer(target.references.faces, target.references.fusion, shortlist)
            for scores in (scorer.best([probe], "same") for probe in probes):
                yield set(
                    scores.owners[pool(scores.total, scores.owners, normalised=True).best_rows[:10]]
                )

        exact = list(top_tens(None))
        for shortlist in (shortlist_size(photos), photos // 100):
            shared = np.mean(
                [len(one & other) for one, other in zip(exact, top_tens(shortlist), strict=True)]
            )
            show(
                f"top-10 agreement, {len(probes)} sketches, shortlist {shortlist} of "
                f"{photos} photos",
                f"{10 * shared:.2f}%",
            )
    size = sum(
        path.stat().st_size for path in images(workspace.folder) if "originals" not in path.parts
    )
    show("disk per photo, besides the original", f"{size / photos / 1000:.2f} KB")


def faiss_ms():
    vectors = np.random.default_rng(0).standard_normal((MILLION, 512), np.float32)
    faiss.omp_set_num_threads(cores())
    index = faiss.IndexFlatIP(512)
    index.add(vectors)
    return median_ms(lambda row: index.search(vectors[row : row + 1], 50), range(20))


def search(args):
    sketches = args.data / "cufsf/test/sketches"
    fill_with_runs(crowd(args, MILLION), images(sketches)[0])
    for size in (1000, MILLION):
        figures = in_child("searching", crowd(args, size), sketches)
        for name, value in figures["ms"].items():
            show(f"{size:,}: {name}", f"{value:.1f} ms")
        show(f"{size:,}: peak memory", f"{figures['memory_mb']:.0f} MB")
    peer = faiss_ms()
    show(
        "faiss IndexFlatIP, 1,000,000 x 512",
        f"{peer:.1f} ms; {peer / figures['ms']['template to top 50']:.1f}x ours",
    )


def window(args):
    for size in (1000, MILLION):
        show(f"{size:,}: start to a usable window", f"{start_seconds(crowd(args, size)):.2f} s")
        for name, value in in_child("window", "browse", crowd(args, size)).items():
            show(f"{size:,}: gallery page, {name}", f"{value:.0f} ms")
        drop = in_child("window", "drop", crowd(args, size), args.data / "cufsf/test/sketches")
        show(f"{size:,}: drop to visible results", f"{drop['median_ms']:.0f} ms")


def enrolment(args):
    """The same 6,455 real photos, into galleries that already hold so many."""
    for size in (10_000, 100_000):
        folder = add_crowd(empty(args.work / "growing"), size, real_workspace(args))
        began = time.perf_counter()
        child = subprocess.Popen(
            [*COMMAND, "enroll", "-w", folder, args.data / "lfw"], stdout=subprocess.DEVNULL
        )
        memory, watched = 0, psutil.Process(child.pid)
        while child.poll() is None:
            memory = max(memory, watched.memory_info().rss / 10**6)
            time.sleep(0.05)
        rate = len(images(args.data / "lfw")) / (time.perf_counter() - began)
        show(f"enrolment into {size:,}", f"{rate:.0f} photos a second; peak {memory:.0f} MB")
    shutil.rmtree(folder)


def casework(args):
    folder = crowd(args, MILLION)
    fill_with_runs(folder, images(args.data / "cufsf/test/sketches")[0])
    for name, value in in_child("casework", folder).items():
        show(f"a case of {RUNS:,} runs: {name}", f"{value:.0f} ms")
    with Workspace(folder) as workspace:
        listed = workspace.search(images(args.data / "cufsf/test/sketches")[1]).candidates[0].person
        show("expunge a person", f"{seconds(workspace.expunge, listed, 'a benchmark'):.1f} s")


PARTS = {part.__name__: part for part in (agreement, search, window, enrolment, casework)}

if __name__ == "__main__":
    arguments = options(__doc__, *PARTS)
    for name in arguments.only:
        PARTS[name](arguments)
