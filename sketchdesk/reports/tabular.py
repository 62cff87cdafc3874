"""The candidate list as a table, and the one way that SketchDesk writes CSV."""

import codecs
import csv
from collections.abc import Iterable, Iterator, Sequence
from numbers import Number
from pathlib import Path
from typing import BinaryIO

from sketchdesk.core.cases.dossier import Dossier
from sketchdesk.core.cases.runs import DISCLAIMER
from sketchdesk.core.files import head_of
from sketchdesk.reports.wording import moment, query_names, remark

# A reader that does not know the byte-order mark misnames the first column, so `rank` is not it.
COLUMNS = (
    "case", "run", "query", "rank", "person", "name", "photo", "score", "strangers_as_high",
    "remark", "method", "searched_at", "result", "notice",
)  # fmt: skip
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def write_csv(file: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """UTF-8 that Excel recognises. Pass numbers as numbers: the text "-1" is kept as text."""
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file, "backslashreplace"))
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)


def _inert(cell: object) -> object:
    """An apostrophe stops a spreadsheet from running text as a formula."""
    if cell is None or isinstance(cell, Number):
        return cell
    text = str(cell)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def candidate_rows(dossier: Dossier) -> Iterator[tuple[object, ...]]:
    """Rows under COLUMNS. A search that left nobody keeps one row, with no rank."""
    for run in dossier.runs:
        before = (run.case, run.key, query_names(run))
        after = (run.query.method, moment(run.time), run.headline, DISCLAIMER)
        if not run.candidates:
            yield (*before, *[None] * (len(COLUMNS) - len(before) - len(after)), *after)
        for one in run.candidates:
            who = (one.rank, one.person, one.name, one.photo)
            yield (*before, *who, one.score, one.strangers, remark(one), *after)


def recognises(path: Path) -> bool:
    return head_of(path).startswith(",".join(COLUMNS[:4]).encode("utf-8-sig"))


def write(dossier: Dossier, file: BinaryIO) -> None:
    write_csv(file, COLUMNS, candidate_rows(dossier))
