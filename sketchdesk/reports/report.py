"""The report: the outcome and its reasons first, then the searches behind it.

Runs that share an image get a line each, and only the latest of them prints its list.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.cases.differences import what_differs
from sketchdesk.core.cases.dossier import EXTRAS, Dossier, LeadRecord, SoughtRecord
from sketchdesk.core.cases.runs import REMOVED, Candidate, Run
from sketchdesk.core.queries import Tile
from sketchdesk.core.words import counted
from sketchdesk.reports import outcome, pdf, pictures, wording
from sketchdesk.reports.redaction import PATH, Redaction

MOST_CARDS = 640
"""Shared among a report's lists: each card takes about 0.1 MB of memory to typeset."""
MOST_IMAGES = 40
"""Searched images that are pictured, and lists that are printed. Each takes about 1.3 MB."""
FIRST_FEW = 5
"""The candidates named in the line of a run whose list is not printed."""
CARDS_OF_REPEATED = 56
"""One page, where the list is only the last of several."""
MOST_COMMENTS = 30
"""On other candidates than the leads, for each list."""
_SMALL_PICTURE = 320


def recognises(path: Path) -> bool:
    return pdf.template_of(path) == "report"


def write(dossier: Dossier, file: BinaryIO) -> None:
    file.write(_Report(dossier).typeset())


def series_of(record: SoughtRecord) -> list[list[Run]]:
    """The runs, grouped so that those which share an image of the person sought are together."""
    own = {image.tile.sha256 for image in record.images}
    first: dict[str, str] = {}

    def root(digest: str) -> str:
        while first.setdefault(digest, digest) != digest:
            digest = first[digest]
        return digest

    shown = [[one.sha256 for one in run.query.tiles if one.sha256 in own] for run in record.runs]
    for hashes in shown:
        for digest in hashes[1:]:
            first[root(digest)] = root(hashes[0])
    groups: dict[str | int, list[Run]] = {}
    for place, (run, hashes) in enumerate(zip(record.runs, shown, strict=True)):
        groups.setdefault(root(hashes[0]) if hashes else place, []).append(run)
    return list(groups.values())


class _Report:
    def __init__(self, dossier: Dossier) -> None:
        self._dossier, self._pictures = dossier, dossier.pictures
        self._document = pdf.Document(dossier, "report")
        self._reviews = wording.reviews_by_run(dossier)
        picked = {run.candidates[0].person for run in dossier.runs if run.named} | {
            run.at(rank).person
            for run in dossier.runs
            for review in self._reviews[run.key]
            for rank in review.flagged
        }
        leads = [found for one in dossier.sought for found in one.leads]
        self._redaction = Redaction(dossier, leads, picked)
        self._pictured = 0

    def typeset(self) -> bytes:
        dossier = self._dossier
        series = [(one, runs) for one in dossier.sought for runs in series_of(one)]
        ranked = sorted(range(len(series)), key=lambda at: not self._is_flagged(series[at][1]))
        printed = [series[at] for at in sorted(ranked[:MOST_IMAGES])]
        rest = [(series[at][0], run) for at in ranked[MOST_IMAGES:] for run in series[at][1]]
        share = MOST_CARDS // max(len(printed), 1)
        unsaid = [text.lower() for name, text in EXTRAS.items() if name not in dossier.extras]
        return self._document.typeset(
            {
                "facts": wording.case_facts(dossier),
                "not_whole": wording.not_whole(dossier.left_out),
                "outcomes": [self._outcome(one) for one in dossier.sought],
                "searches": [self._search(record, runs, share) for record, runs in printed],
                "other_runs": [self._other_run(*one) for one in rest],
                "method": wording.method_facts(dossier),
                "limits": dossier.limits,
                "unsaid": unsaid and f"This report leaves out: {'; '.join(unsaid)}.",
            }
        )

    def _is_flagged(self, runs: Sequence[Run]) -> bool:
        return any(review.flagged for run in runs for review in self._reviews[run.key])

    def _other_run(self, record: SoughtRecord, run: Run) -> list[str]:
        names = ", ".join(map(self._redaction.image_name, run.query.tiles))
        first = (self._redaction.identity(one)[0] or "–" for one in run.candidates[:FIRST_FEW])
        return [
            *_run_cells(run, pdf.label(f"{record.sought.label}: {names}")),
            ", ".join(pdf.label(person, 40) for person in first),
        ]

    def _outcome(self, record: SoughtRecord) -> dict[str, Any]:
        text, sought = self._redaction.text, record.sought
        return {
            "label": pdf.label(sought.label),
            "summary": outcome.summary(record),
            "facts": wording.known(
                ("Description", "notes" in self._dossier.extras and sought.description),
                ("Evidence", sought.identification and text(sought.identification.evidence)),
            ),
            "leads": [self._lead(record, found) for found in record.leads],
            "verdicts": [
                {
                    "by": pdf.label(given.reviewer),
                    "says": f"gave the verdict “{given.outcome}”",
                    "notes": [text(given.comment)] if given.comment else [],
                    "how": outcome.circumstances(record, given),
                }
                for given in record.verdicts
            ],
            "warnings": () if record.leads else record.warnings,
        }

    def _lead(self, record: SoughtRecord, found: LeadRecord) -> dict[str, Any]:
        dossier, image, add = self._dossier, outcome.image_of(record, found), self._document.picture
        face, photo = outcome.pair(dossier, record, found)
        said = (outcome.opinion(one, self._redaction) for one in found.lead.opinions)
        return {
            "state": found.lead.state_in_words,
            "image": add(face),
            "image_title": outcome.image_title(dossier, image),
            "photo": add(photo),
            "facts": pdf.labelled(outcome.record_facts(dossier, found))
            + outcome.search_facts(record, found),
            "reasons": [one | {"by": pdf.label(one["by"])} for one in said],
            "warnings": outcome.warnings(dossier, record, found),
        }

    def _search(self, record: SoughtRecord, runs: list[Run], share: int) -> dict[str, Any]:
        redaction = self._redaction
        last = next((run for run in reversed(runs) if not run.named), runs[-1])
        most = min(share, CARDS_OF_REPEATED) if runs[1:] else share
        flagged = {rank for review in self._reviews[last.key] for rank in review.flagged}
        shown = [one for at, one in enumerate(last.candidates) if at < most or one.rank in flagged]
        comments, versions = list(self._comments(record, runs)), _versions(record, runs, last)
        pictured = versions[: max(MOST_IMAGES - self._pictured, 1)]
        self._pictured += len(pictured)
        public = replace(
            last,
            folder=last.folder if "paths" in self._dossier.extras else last.folder and PATH,
            notes=tuple(map(redaction.note, last.notes)),
            models={part: redaction.text(version) for part, version in last.models.items()},
        )
        unprinted = (
            (len(last.candidates) - len(shown), "lower-ranked candidate"),
            (len(versions) - len(pictured), "more image"),
            (len(comments) - MOST_COMMENTS, "more comment"),
        )
        left = " and ".join(counted(count, noun) for count, noun in unprinted if count > 0)
        return {
            "label": pdf.label(record.sought.label),
            "images": [self._image(record, *use) for use in pictured],
            "runs": list(self._run_lines(record, runs)) if runs[1:] else [],
            "has_leads": bool(record.leads),
            "title": wording.run_title(last),
            "headline": last.headline,
            "facts": wording.run_facts(public, self._dossier.method_title(last)),
            "candidates": [self._card(last, one) for one in shown],
            "comments": comments[:MOST_COMMENTS],
            "unprinted": left and f"Not printed: {left}. The disclosure bundle has them all.",
        }

    def _image(self, record: SoughtRecord, run: Run, tile: Tile) -> dict[str, Any]:
        known = next((one for one in record.images if one.tile.sha256 == tile.sha256), None)
        facts = dict(wording.tile_facts(tile))
        for unwanted in ("File", "Eyes, mouth", "Video"):
            facts.pop(unwanted, None)
        if tile.weight == 1:
            del facts["Weight"]
        facts["Kind"] = wording.kind_of(self._dossier, tile)
        if log := self._dossier.composite_of(tile):
            facts["Made"] = wording.making(log)
        views: list[tuple[str, Pixels | None]]
        if changed := self._pictures.before_and_after(tile):
            views = list(zip(("Before changes", "After changes"), changed, strict=True))
        else:
            views = [("Original", pictures.decoded(self._pictures.original(tile.sha256)))]
        origin = wording.known(("Origin", known and self._redaction.origin(known)))
        return {
            "title": f"{pdf.label(self._redaction.image_name(tile))}, as in "
            f"{wording.run_title(run).lower()}",
            "views": [
                (caption, self._document.picture(pixels, _SMALL_PICTURE))
                for caption, pixels in (*views, ("As compared", self._pictures.compared(tile)))
            ],
            "hash": facts.pop("SHA-256", ""),
            "source": wording.video_source(tile),
            "facts": origin + list(facts.items()),
        }

    def _run_lines(self, record: SoughtRecord, runs: list[Run]) -> Iterator[list[str]]:
        queries = [self._redaction.query(run.query) for run in runs]
        for run, query, before in zip(runs, queries, [None, *queries], strict=False):
            remarks = (
                "" if before else "first search",
                "compared with one person, chosen by name" * run.named,
                what_differs(query, before),
            )
            places = (found.places.get(run.key) for found in record.leads)
            change = pdf.label("; ".join(filter(None, remarks)) or "the same again", 300)
            yield [
                *_run_cells(run, change),
                ", ".join(f"{one.rank:,}" if one else "not listed" for one in places),
            ]

    def _card(self, run: Run, candidate: Candidate) -> dict[str, Any]:
        person, name = self._redaction.identity(candidate)
        views = (review.assessments.get(candidate.rank) for review in self._reviews[run.key])
        marks = [view.mark for view in views if view and view.mark]
        photo = None if candidate.expunged else self._pictures.thumbnail(candidate)
        return {
            "rank": f"{candidate.rank:,}",
            "person": "" if candidate.expunged else pdf.label(person, 40),
            "name": pdf.label(name, 40),
            "score": f"{candidate.score:z.2f}",
            "photo": self._document.picture(photo),
            "absent": REMOVED if candidate.expunged else "no photo",
            "marks": [*dict.fromkeys(marks), *[wording.IN_QUERY] * candidate.in_query],
        }

    def _comments(self, record: SoughtRecord, runs: list[Run]) -> Iterator[dict[str, Any]]:
        """Each reviewer's latest flag or notes on a candidate who is not a lead."""
        leads = {one.person for found in record.leads for one in found.places.values()}
        latest = {
            (one.person, review.reviewer): (run, one, review, view)
            for run in runs
            for review in self._reviews[run.key]
            for one, view in wording.assessed(run, review)
            if (view.has_notes or view.mark == "flagged") and one.person not in leads
        }
        for run, one, review, view in sorted(latest.values(), key=lambda said: said[1].rank):
            yield {
                "place": f"Rank {one.rank:,}, run {run.key}",
                "who": pdf.label(" ".join(self._redaction.identity(one))),
                "by": pdf.label(review.reviewer) + " (not finished)" * (not review.outcome),
                "mark": view.mark or "",
                "notes": " ".join(outcome.notes(view, self._redaction)),
            }


def _run_cells(run: Run, about: str) -> list[str]:
    return [
        str(run.key),
        f"{run.time:%Y-%m-%d %H:%M} {pdf.label(run.user)}",
        about,
        f"{run.people:,}",
        {True: "yes", False: "no", None: "unknown"}[run.standout],
    ]


def _versions(record: SoughtRecord, runs: Sequence[Run], last: Run) -> list[tuple[Run, Tile]]:
    """Each image as it was last searched, as it was last retouched, and as it found a lead."""
    latest, retouched = {}, {}
    for run in (*runs, last):
        for tile in run.query.tiles:
            latest[tile.sha256] = run, tile
            if wording.retouching(tile):
                retouched[tile.sha256] = run, tile
    best = [outcome.best_run(record, found) for found in record.leads]
    finding = [(run, tile) for run in runs if run in best for tile in run.query.tiles]
    shown = {(tile.sha256, wording.changes(tile)): (run, tile) for run, tile in latest.values()}
    for run, tile in (*retouched.values(), *finding):
        if wording.retouching(tile):
            shown.setdefault((tile.sha256, wording.changes(tile)), (run, tile))
    return list(shown.values())
