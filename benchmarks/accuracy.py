"""Accuracy on the test sets: `python -m benchmarks.accuracy DATA --model DLIB_FILE`."""

import csv
from collections import Counter, defaultdict

import numpy as np

from benchmarks.common import images, options, show
from benchmarks.trials import Trials, by_file, by_folder, changed, gallery_of, percent, rates
from tests.imaging import damage
from training.data import load_samples

_SMALLEST_GROUP, _AWKWARD_STRANGERS, _NEWCOMERS = 40, 5, 3


def by_peer(peer, gallery, probes):
    photos, queries = (peer.encode(list(side))[0] for side in (gallery, probes))
    distances = np.nan_to_num(np.linalg.norm(queries[:, None] - photos, axis=2), nan=np.inf)
    own = distances[
        np.arange(len(probes)), [list(gallery.values()).index(one) for one in probes.values()]
    ]
    return rates(np.where(np.isfinite(own), (distances <= own[:, None]).sum(axis=1), np.inf))


def evaluated(title, workspace, probes, **settings):
    (result,) = workspace.evaluate.identification(None, probes, **settings).results
    show(title, " / ".join(map(str, result.rates.values())))
    show(
        "    standouts: person absent; right person",
        f"{result.false_standouts}; {result.true_standouts}",
    )


def show_reading(trials):
    told = [
        (run.reading[0], rank)
        for run, rank in zip(trials.runs, trials.ranks, strict=True)
        if run and run.reading
    ]
    if told:
        depths, shares = np.array([reading for reading, _ in told]).T
        within = percent([rank for _, rank in told] <= depths)
        show(
            "    headline: median depth; share promised; share found",
            f"{np.median(depths):.0f}; {percent(shares)}; {within}",
        )


def fs2k_people(args):
    photos = by_folder(args.data / "other_photo/gallery")
    return {path: person for path, person in photos.items() if person[2:].isdigit()}


def one_source(args):
    photos, probes = fs2k_people(args), args.data / "other_photo/probes"
    with gallery_of(args, "fs2k", *photos, person_from="folder") as workspace:
        evaluated(
            f"other_photo, {len(photos)} FS2K people", workspace, probes, person_from="folder"
        )
        show_reading(Trials.of(workspace, by_folder(probes)))
    if args.peer:
        show("    peer", by_peer(args.peer, photos, by_folder(probes)))


def mixed(args):
    gallery, probes = args.data / "other_photo/gallery", args.data / "other_photo/probes"
    with gallery_of(args, "mixed", gallery, person_from="folder") as workspace:
        evaluated("other_photo, 1,000 people", workspace, probes, person_from="folder")
        show("    searched", before := Trials.of(workspace, by_folder(probes)))
        show_reading(before)
        newcomers = images(args.data / "lfw")[::1000][:_NEWCOMERS]
        workspace.enroll(*newcomers, person_from="folder")
        after = Trials.of(workspace, by_folder(probes))
    moves = [
        abs(new.index(person) - place)
        for old, new in zip(before.listed(50), after.listed(100), strict=True)
        for place, person in enumerate(old)
    ]
    show(
        "    three more people: the largest move in any top 50; share over 3",
        f"{max(moves)}; {np.mean(np.array(moves) > 3):.2%}",
    )
    if args.peer:
        show("    peer", by_peer(args.peer, by_folder(gallery), by_folder(probes)))


def spoiled_paper(args):
    gallery, probes = args.data / "other_photo/gallery", by_folder(args.data / "other_photo/probes")
    with gallery_of(args, "mixed", gallery, person_from="folder") as workspace:
        for spoil in (damage.ruled, damage.negative):
            copies = changed(args, spoil.__name__, probes, lambda grey, _, do=spoil: do(grey))
            show(f"other_photo, 1,000 people, {spoil.__name__}", Trials.of(workspace, copies))


def same_photo(args):
    test, train = args.data / "cufsf/test", args.data / "cufsf/train"
    with gallery_of(args, "cufsf", test / "photos") as workspace:
        evaluated("cufsf/test", workspace, test / "sketches")
        absent = Trials.of(workspace, by_file(train / "sketches"))
    show("    other people's sketches: standouts, right; wrong", absent.standouts)
    counts = Counter(person for listed in absent.listed(10) for person in listed)
    show(
        "    their top tens that hold the most-listed stranger (3.3 if even)",
        f"{100 * max(counts.values()) / len(absent.runs):.1f}",
    )
    if args.peer:
        show("    peer", by_peer(args.peer, by_file(test / "photos"), by_file(test / "sketches")))


def groups(args):
    halves = [args.data / "cufsf" / half for half in ("train", "test")]
    probes = by_file(halves[0] / "sketches") | by_file(halves[1] / "sketches")
    with gallery_of(args, "cufsf-all", *(half / "photos" for half in halves)) as workspace:
        show("CUFSF, all 600", trials := Trials.of(workspace, probes))
    first, hits = dict(zip(probes.values(), trials.ranks == 1, strict=True)), defaultdict(list)
    with open(args.data / "cufsf/groups.csv", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            for group in (row["sex"], row["group"], f"born in the {row['birth year'][:3]}0s"):
                hits[group].append(first[row["person"]])
    for group, own in sorted(hits.items()):
        if len(own) >= _SMALLEST_GROUP:
            show(f"    {group} ({len(own)}), rank 1", percent(own))


def hidden(args, half="test"):
    """A few strangers in the gallery are hidden just as the sketches are."""
    photos, sketches = (
        by_file(args.data / "cufsf" / half / kind) for kind in ("photos", "sketches")
    )
    others = by_file(args.data / "cufsf" / ("train" if half == "test" else "test") / "photos")
    strangers = dict(list(others.items())[:_AWKWARD_STRANGERS])
    for hide in (damage.tight, damage.disguised):
        name = f"{hide.__name__}-{half}"
        alike = changed(args, f"{name}-strangers", strangers, hide)
        with gallery_of(args, name, *photos, *alike) as workspace:
            trials = Trials.of(workspace, changed(args, f"{name}-sketches", sketches, hide))
        show(f"cufsf/{half}, {hide.__name__}, with {len(alike)} such strangers", trials)
        show("    standouts: right; wrong", trials.standouts)
        firsts = [bool(set(listed) & set(alike.values())) for listed in trials.listed(1)]
        show("    such a stranger comes first", percent(firsts))
        show_reading(trials)


def added_network(args):
    if not args.model:
        return
    data, sketches = args.data, args.data / "other_photo/probes"
    for name, sources, probes, person_from in (
        ("fs2k", fs2k_people(args), sketches, "folder"),
        ("mixed", [data / "other_photo/gallery"], sketches, "folder"),
        ("cufsf", [data / "cufsf/test/photos"], data / "cufsf/test/sketches", "file"),
    ):
        with gallery_of(args, name, *sources, person_from=person_from, model=args.model) as added:
            evaluated(f"{name}, with the added network", added, probes, person_from=person_from)
            show("    its status", added.models.all()[0].status)


def gallery_size(args):
    """LFW's other photos were trained on, but only as other people."""
    strangers = [images(folder)[0] for folder in sorted((args.data / "lfw").iterdir())]
    sources = args.data / "other_photo/gallery", *strangers
    with gallery_of(args, "large", *sources, person_from="folder") as workspace:
        trials = Trials.of(workspace, by_folder(args.data / "other_photo/probes"))
        show(f"other_photo among {workspace.gallery.totals().people} people", trials)
        show_reading(trials)


def photo_probes(args):
    """LFW's validation people: the first photo is enrolled, and up to three others are searched."""
    photos = defaultdict(list)
    for sample in load_samples(args.data):
        if sample.source == "lfw" and sample.held_out:
            photos[sample.person].append(sample.path)
    gallery = {paths[0]: person for person, paths in photos.items()}
    probes = {path: person for person, paths in photos.items() for path in paths[1:4]}
    for model in dict.fromkeys((None, args.model)):
        with gallery_of(args, "lfw", *gallery, person_from="folder", model=model) as workspace:
            title = f"{len(probes)} LFW photos among {len(gallery)} people"
            trials = Trials.of(workspace, probes)
            show("    with the added network" if model else title, trials)
            show("    standouts: right; wrong", trials.standouts)
            show_reading(trials)
    if args.peer:
        show("    peer", by_peer(args.peer, gallery, probes))


PARTS = {
    part.__name__: part
    for part in (
        one_source, mixed, spoiled_paper, same_photo, groups, hidden, added_network, gallery_size,
        photo_probes,
    )
}  # fmt: skip

if __name__ == "__main__":
    arguments = options(__doc__, *PARTS)
    show("", "rank 1 / 10 / 50, %")
    for name in arguments.only:
        PARTS[name](arguments)
