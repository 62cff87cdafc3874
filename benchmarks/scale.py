"""A million faces against a thousand, and against faiss. Needs about 10 GB of disk."""

from contextlib import closing
from functools import partial

import faiss
import numpy as np

from benchmarks.casework import RUNS, fill_with_runs
from benchmarks.common import images, in_child, median_ms, options, seconds, show
from benchmarks.crowd import MILLION, add_crowd, real_workspace
from benchmarks.speed import start_seconds
from sketchdesk import Workspace
from sketchdesk.core.parallel import side_by_side
from sketchdesk.matching.bit_index import BitIndex
from sketchdesk.matching.models.registry import main_model
from sketchdesk.matching.scoring.shortlist import FIRST_CUT, shortlist_size
from sketchdesk.store.folder import Store


def crowd(args, size):
    return add_crowd(args.work / f"crowd-{size}", size, real_workspace(args))


def flat_ms():
    vectors = np.random.default_rng(0).random((MILLION, 512), np.float32)
    index = faiss.IndexFlatIP(512)
    index.add(vectors)
    return median_ms(lambda row: index.search(vectors[row : row + 1], 50), range(10))


def scan(args):
    """Recall is of the best 50 by the exact codes, among the photos that a scan hands on."""
    with closing(Store(crowd(args, MILLION), create=False)) as store:
        codes = np.array(store.templates(main_model()).codes.mapped())
    sample = codes[1:20_000].astype(np.float32)
    queries, allowed = sample[:30] - sample.mean(axis=0), np.ones(len(codes), bool)
    peer = faiss.IndexPQFastScan(codes.shape[1], 128, 4, faiss.METRIC_INNER_PRODUCT)
    peer.train(sample[:4000])
    exact = []
    for block in np.array_split(codes, 50):
        peer.add(floats := block.astype(np.float32))
        exact.append(queries @ floats.T)
    best, ours = np.argpartition(np.hstack(exact), -50)[:, -50:], BitIndex([codes])

    def by_ours(query, count):
        cut = partial(ours.best, query=query, allowed=allowed, count=count // ours.shards)
        return np.concatenate(side_by_side(cut, range(ours.shards)))

    for count in (1500, FIRST_CUT * shortlist_size(MILLION)):
        for name, find in (
            ("ours", partial(by_ours, count=count)),
            ("faiss fast scan", lambda query, count=count: peer.search(query[None], count)[1][0]),
        ):
            recall = np.mean(list(map(np.isin, best, map(find, queries))))
            figures = f"{median_ms(find, queries):.1f} ms; recall {recall:.2%}"
            show(f"best {count:,} of a million 64-byte codes, {name}", figures)


def search(args):
    sketches = args.data / "cufsf/test/sketches"
    fill_with_runs(crowd(args, MILLION), images(sketches)[0])
    for size in (1000, MILLION):
        figures = in_child("searching", crowd(args, size), sketches)
        for name, value in figures["ms"].items():
            show(f"{size:,}: {name}", f"{value:.1f} ms")
        show(f"{size:,}: peak memory", f"{figures['memory_mb']:.0f} MB")
    peer = flat_ms()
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


def casework(args):
    folder = crowd(args, MILLION)
    fill_with_runs(folder, images(args.data / "cufsf/test/sketches")[0])
    for name, value in in_child("casework", folder).items():
        show(f"a case of {RUNS:,} runs: {name}", f"{value:.0f} ms")
    with Workspace(folder) as workspace:
        listed = workspace.search(images(args.data / "cufsf/test/sketches")[1]).candidates[0].person
        show("preview an expungement", f"{seconds(workspace.expungement.preview, listed):.1f} s")
        show("expunge a person", f"{seconds(workspace.expunge, listed, 'a benchmark'):.1f} s")


PARTS = {part.__name__: part for part in (scan, search, window, casework)}

if __name__ == "__main__":
    arguments = options(__doc__, *PARTS)
    for name in arguments.only:
        PARTS[name](arguments)
