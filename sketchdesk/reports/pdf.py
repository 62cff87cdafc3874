"""The printed report. Its layout is resources/report/report.typ.

The template receives text as JSON data and never as source, so no name can act as markup.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import typst

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.dossier import Dossier
from sketchdesk.core.resources import resource
from sketchdesk.core.reviews import Review
from sketchdesk.core.runs import DISCLAIMER, REMOVED, Candidate, Run
from sketchdesk.reports import outcome, pictures, wording
from sketchdesk.reports.fonts import font_folders, typesettable

MOST_CARDS = 2500
"""Shared among a report's searches: each card takes about 140 kB of memory to typeset."""
FEWEST_CARDS = 5
_LONGEST_LABEL = 120


def recognises(path: Path) -> bool:
    return b"/Author(SketchDesk)" in path.read_bytes().replace(b" ", b"")


def write(dossier: Dossier, file: BinaryIO) -> None:
    album = pictures.Album()
    content = {
        "notice": DISCLAIMER,
        "case": _label(dossier.case.number),
        "facts": wording.case_facts(dossier),
        "outcomes": [_outcome(one, album.add) for one in outcome.outcomes(dossier)],
        "unreviewed": outcome.unreviewed(dossier),
        "runs": [_run(dossier, run, album.add) for run in dossier.runs],
        "method": wording.method_facts(dossier),
        "limits": dossier.limits,
    }
    sources = {
        "main.typ": resource("report/report.typ").read_bytes(),
        "content.json": json.dumps(_printable(content)).encode(),
        **album.files,
    }
    fonts = typst.Fonts(False, False, font_folders())
    compiler: Any = typst.Compiler(font_paths=fonts)  # its stub lacks the dict of sources
    file.write(compiler.compile(sources, pdf_tags=False))


def _outcome(found: outcome.RunOutcome, add: Callable[[Pixels | None], str | None]) -> object:
    return {
        "title": wording.run_title(found.run),
        "summary": found.summary,
        "headline": found.run.headline,
        "verdicts": found.verdicts,
        "flagged": [
            _card(one.candidate, [])
            | {
                "probe": add(one.probe),
                "photo": add(one.photo),
                "marks": [(mark, _label(by)) for mark, by in one.marks],
            }
            for one in found.flagged
        ],
    }


def _run(dossier: Dossier, run: Run, add: Callable[[Pixels | None], str | None]) -> dict[str, Any]:
    reviews = wording.reviews_of(dossier, run)
    share = max(FEWEST_CARDS, MOST_CARDS // len(dossier.runs))
    assessed = {one.rank for review in reviews for one, _ in wording.assessed(run, review)}
    shown = [one for one in run.candidates if one.rank <= share or one.rank in assessed]
    return {
        "title": wording.run_title(run),
        "query": _label(wording.query_names(run)),
        "headline": run.headline,
        "facts": wording.run_facts(run, dossier.method_title(run)),
        "probes": [
            {
                "original": add(pictures.preview(dossier.original(tile.sha256))),
                "aligned": add(dossier.aligned_tile(run, index)),
                "facts": wording.tile_facts(tile),
            }
            for index, tile in enumerate(run.query.tiles)
        ],
        "candidates": [
            _card(one, reviews)
            | {"photo": None if one.expunged else add(dossier.aligned_photo(one))}
            for one in shown
        ],
        "left_out": len(run.candidates) - len(shown),
        "reviews": [_review(run, review) for review in reviews],
    }


def _card(candidate: Candidate, reviews: list[Review]) -> dict[str, Any]:
    views = ((review, review.assessments.get(candidate.rank)) for review in reviews)
    return {
        "rank": str(candidate.rank),
        "person": _label(candidate.person),
        "name": _label(candidate.name or ""),
        "score": f"{candidate.score:z.2f}",
        "strangers": _strangers(candidate.strangers),
        "absent": REMOVED if candidate.expunged else "no photo",
        "remark": wording.IN_QUERY if candidate.in_query else None,
        "marks": [(view.mark, _label(by.reviewer)) for by, view in views if view and view.mark],
    }


def _strangers(count: float | None) -> str | None:
    if count is None:
        return None
    if count < 0.01:
        return "under 0.01"
    return f"{count:.2g}" if count < 10 else f"{count:,.0f}"


def _review(run: Run, review: Review) -> dict[str, Any]:
    return {
        "facts": wording.review_facts(review, run),
        "assessments": [
            {
                "rank": str(one.rank),
                "person": _label(one.person),
                "name": _label(one.name or ""),
                "mark": view.mark,
                "comment": view.comment,
                "checklist": wording.checklist_facts(view),
            }
            for one, view in wording.assessed(run, review)
        ],
    }


def _label(text: str) -> str:
    """One line that cannot outgrow a page. The end stays: it tells similar ids apart."""
    line, half = " ".join(text.split()), _LONGEST_LABEL // 2
    return line if len(line) <= _LONGEST_LABEL else f"{line[:half]}…{line[-half:]}"


def _printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _printable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_printable(item) for item in value]
    return typesettable(value) if isinstance(value, str) else value
