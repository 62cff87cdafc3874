"""The two papers' figures beside ours, with every difference in protocol."""

from unittest.mock import patch

from benchmarks.common import images, linked, options
from sketchdesk import Workspace
from sketchdesk.cli.context import table
from sketchdesk.matching.methods import cica
from sketchdesk.matching.methods.registry import METHODS
from training.data import CUHK_TRAINING_PEOPLE

LEARNED = ("auto", "mcca", "mcca-no-bagging", "cca", "pls", "pca-lda", "lfda")
PUBLISHED = {
    "CUFSF": {"mcca": 92.17, "cca": 86.71, "pls": 85.55, "lfda": 87.29},
    "CUHK": {"mcca": 100, "lfda": 99.47},
    "ORL": {("cica", 1): 76, ("cica", 2): 80, ("cica", 3): 90},
}
DIFFERENCES = """
CUFSF: the paper trains on 300 pairs and tests on 894. We have 600 of the 1,194: 300 train and 300
    test, so our gallery is a third of the size, which is easier. Our sketches are at half
    resolution and uncropped, and faces are aligned automatically; the paper gives no crop.
CUHK: the paper uses all of CUFS (306 train, 300 test). We have its CUHK part alone: the first 88
    pairs train and the last 100 test. SketchDesk's own networks learned from those 88.
Baselines: all share our HOG + MLBP features and were barely tuned; the paper tuned each. Its
    baselines without a figure here appear only in its ROC plot.
Best: cross-validation on the training pairs decides whether it uses them.
ORL: the paper draws 100 random queries on whole images scaled to 64 x 64, and seems to count the
    query images as hits. We draw 120 queries of each size, on aligned faces scaled to 64 x 64, as
    in a gallery. The paper gives no contrast function, closeness or step size. With 100 queries
    its own figures are uncertain by about 5 points."""


def cuhk_split(data, work):
    for part, chosen in (
        ("train", slice(CUHK_TRAINING_PEOPLE)),
        ("test", slice(CUHK_TRAINING_PEOPLE, None)),
    ):
        for kind in ("photos", "sketches"):
            linked(work / "cuhk" / part, images(data / "cuhk" / kind)[chosen], data / "cuhk")
    return work / "cuhk"


def orl(workspace, data, method, title=None):
    return [
        (
            f"ORL, break-even of {one.images}",
            title or METHODS[method].title,
            None if title else PUBLISHED["ORL"].get((method, one.images)),
            one.break_even,
            one.break_even_left_out,
        )
        for one in workspace.evaluate.retrieval(data / "orl", methods=(method,)).results
    ]


def main():
    args, rows = options(__doc__), []
    with Workspace(args.work / "papers") as workspace:
        for name, root in (
            ("CUFSF", args.data / "cufsf"),
            ("CUHK", cuhk_split(args.data, args.work)),
        ):
            folders = root / "test/photos", root / "test/sketches"
            for one in workspace.evaluate.identification(
                *folders, train=root / "train", methods=LEARNED
            ).results:
                rows.append(
                    (
                        f"{name}, rank 1",
                        METHODS[one.method].title,
                        PUBLISHED[name].get(one.method),
                        one.rates[1],
                        "",
                    )
                )
        rows += orl(workspace, args.data, "cica") + orl(workspace, args.data, "auto")
        with patch.object(cica, "extract_components", lambda _, references: references):
            rows += orl(workspace, args.data, "cica", "projection, without the solver")
    print(
        *table(("test", "method", "paper", "ours (95% interval)", "queries left out"), rows),
        DIFFERENCES,
        sep="\n",
    )


if __name__ == "__main__":
    main()
