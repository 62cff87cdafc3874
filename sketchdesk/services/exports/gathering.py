"""Gathering what an export may hold, and nothing of any other case."""

import tomllib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from sketchdesk import __version__
from sketchdesk.core.cases.case import DEFAULT_CASE, AuditEntry, Case, Sought, SoughtImage
from sketchdesk.core.cases.dossier import EXTRAS, Dossier, LeadRecord, SoughtRecord
from sketchdesk.core.cases.reviews import Lead, Verdict
from sketchdesk.core.cases.runs import Run
from sketchdesk.core.composites import CompositeLog
from sketchdesk.core.errors import InputError
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import Query
from sketchdesk.core.resources import resource
from sketchdesk.core.words import counted
from sketchdesk.matching.methods.registry import METHODS
from sketchdesk.reports.registry import ExportKind
from sketchdesk.services.casework.cases import Cases
from sketchdesk.services.casework.reviews import Reviews
from sketchdesk.services.casework.sought import PeopleSought
from sketchdesk.services.exports.pictures import StoredPictures
from sketchdesk.services.gallery.browsing import read_people
from sketchdesk.services.gallery.viewing import Gallery
from sketchdesk.services.search.targets import FolderTarget
from sketchdesk.store.audit import now, os_user
from sketchdesk.store.folder import Store

HEADING = "heading"
"""The setting that holds the agency's heading."""
_MAY_NAME_A_CASE = ("move run", "export", "export failed")


@dataclass(frozen=True)
class ExportScope:
    """What to export: a case, or some runs of one."""

    case: str | None = None
    runs: Sequence[Run] = ()
    sought: str | None = None
    """The label of the only person sought to export."""
    person: str | None = None
    """The id of the only lead to export."""
    include: Collection[str] = ()
    """Keys of EXTRAS."""
    folder: FolderTarget | None = None
    """The folder that the runs searched in place of the gallery."""


def extras_of(kind: ExportKind, include: Collection[str]) -> frozenset[str]:
    asked = {include} if isinstance(include, str) else set(include)
    if unknown := asked - EXTRAS.keys():
        raise InputError(f"{min(unknown)!r} cannot be included: choose from {', '.join(EXTRAS)}")
    if refused := asked - {*kind.always, *kind.optional}:
        raise InputError(f"a {kind.name} export has no place for {min(refused)}")
    return frozenset((*kind.always, *asked))


class Gathering:
    def __init__(self, store: Store, cases: Cases, gallery: Gallery) -> None:
        self._store, self._cases, self._gallery = store, cases, gallery
        self._reviews, self._sought = Reviews(store), PeopleSought(store, cases)

    def dossier(self, chosen: ExportScope, kind: ExportKind, progress: Progress) -> Dossier:
        """As one moment saw it, and only if the policy lets it leave."""
        extras = extras_of(kind, chosen.include)
        if chosen.person and not kind.leads_only:
            raise InputError("only a lead sheet can be limited to one person")
        with self._store.db.read():
            case, records = self._records(chosen, progress)
            if kind.leads_only:
                records = _standing(records, chosen.person)
            runs = [run for one in records for run in one.runs]
            leads = [found.lead for one in records for found in one.leads]
            self._reviews.check_second_review(
                [] if kind.leads_only else [run.key for run in runs], leads
            )
            keys = sorted(run.key for run in runs if run.key)
            is_whole = chosen.case is not None and not chosen.sought
            case_key = self._cases.key_of(case.number) if is_whole else None
            audit = self._store.audit.about(case_key, keys)
            withheld = _naming_other_cases(audit)
            saved, composites, foreign = self._belongings(case, records, is_whole=is_whole)
            left_out = (
                *(_outside_log(audit, keys) if is_whole else self._rest_of(case, records)),
                *foreign,
                withheld and f"the text of {counted(len(withheld), 'audit entry', 'audit entries')}"
                " from before a run was moved here, which may name another case",
            )  # fmt: skip
            texts = tomllib.loads(resource("report/methods.toml").read_text(encoding="utf-8"))
            return Dossier(
                case,
                tuple(records),
                tuple(self._reviews.of_runs(keys)),
                tuple(
                    replace(one, text=None, salt=None) if one.number in withheld else one
                    for one in audit
                ),
                os_user(),
                now(),
                __version__,
                {key: (one.title, one.description) for key, one in METHODS.items()},
                tuple(texts["limits"]),
                StoredPictures(
                    self._store, self._gallery, self._sought, runs, chosen.folder, progress
                ),
                self._store.db.setting(HEADING) or "",
                extras,
                tuple(one for one in left_out if isinstance(one, str)),
                saved,
                composites,
            )

    def _records(self, chosen: ExportScope, progress: Progress) -> tuple[Case, list[SoughtRecord]]:
        def read(key: int) -> Run:
            progress.report("Exporting")
            return self._cases.run(key)

        if chosen.case is not None:
            case = self._cases.get(chosen.case)
            if case.number == DEFAULT_CASE:
                raise InputError("the default case holds unrelated searches: export one run of it")
            everyone = self._sought.of_case(case.number)
            if chosen.sought:
                everyone = [self._sought.find(case.number, chosen.sought)]
            return case, [
                self._record(one, [*map(read, self._store.runs.keys(one.key))], is_whole=True)
                for one in everyone
            ]
        stored = [*map(read, sorted({run.key for run in chosen.runs if run.key}))]
        unstored = [run for run in chosen.runs if not run.key]
        if len(numbers := {run.case for run in (*stored, *unstored)}) != 1:
            raise InputError(
                "an export holds the runs of one case" if numbers else "there is no run to export"
            )
        number, groups = numbers.pop(), dict[int, list[Run]]()
        for run in stored:
            groups.setdefault(self._store.runs.sought_of(run.key), []).append(run)
        records = [
            self._record(self._sought.get(key), runs, is_whole=False)
            for key, runs in groups.items()
        ]
        if unstored:
            images = {tile: SoughtImage(tile) for run in unstored for tile in run.query.tiles}
            sought = Sought(0, number, "Folder search")
            records.append(SoughtRecord(sought, tuple(images.values()), tuple(unstored)))
        return self._cases.find(number) or Case(number), records

    def _record(self, sought: Sought, runs: list[Run], *, is_whole: bool) -> SoughtRecord:
        keys, images = {run.key for run in runs}, self._sought.images(sought.key)
        verdicts, sheets = self._reviews.verdicts(sought.key), self._reviews.worksheets(sought.key)
        every = self._leads(self._reviews.leads(sought.key), runs)
        leads = [one for one in every if is_whole or one.places]
        if not is_whole:
            hashes = {tile.sha256 for run in runs for tile in run.query.tiles}
            images = [one for one in images if one.tile.sha256 in hashes]
            judged = {view.verdict.key for one in leads for view in one.lead.opinions}
            verdicts = [one for one in verdicts if one.key in judged or keys & {*one.runs}]
            listed = {one.photo_key for run in runs for one in run.candidates}
            listed |= {one.lead.photo for one in leads}
            verdicts, sheets = [_on(one, listed) for one in verdicts], []
        others = sum(one.lead.stands for one in every) - sum(one.lead.stands for one in leads)
        return SoughtRecord(
            sought, tuple(images), tuple(runs), tuple(leads), others, tuple(verdicts),
            tuple(sheets), tuple(self._reviews.warnings(verdicts)),
        )  # fmt: skip

    def _leads(self, leads: Sequence[Lead], runs: Sequence[Run]) -> list[LeadRecord]:
        records, table = [], self._store.candidates
        for lead in leads:
            owner = list(table.owners([lead.photo]).values())
            theirs = {lead.photo, *table.photo_keys(owner)}
            places = {
                run.key: one
                for run in runs
                for one in reversed(run.candidates)
                if one.photo_key in theirs
            }
            details = read_people(self._store, owner)[0].details
            records.append(LeadRecord(lead, details, self._store.photos.get(lead.photo), places))
        return records

    def _rest_of(self, case: Case, records: Sequence[SoughtRecord]) -> Iterator[str]:
        if case.number == DEFAULT_CASE or not self._cases.find(case.number):
            yield "all but these searches, which are filed under no case"
            return
        runs = sum(bool(run.key) for one in records for run in one.runs)
        if others := len(self._cases.runs(case.number)) - runs:
            yield f"{counted(others, 'other run')}, with the reviews made there"
        everyone = self._sought.of_case(case.number)
        images = sum(len(one.images) for one in records if one.sought.key)
        if others := len(self._store.sought.images([one.key for one in everyone])) - images:
            yield counted(others, "other image")
        yield "any saved queries or other composites, and the audit entries about the case itself"

    def _belongings(
        self, case: Case, records: Sequence[SoughtRecord], *, is_whole: bool
    ) -> tuple[dict[str, Query], tuple[CompositeLog, ...], list[str]]:
        """The saved queries, the composites, and phrases for those left out as another case's."""
        own = {image.tile.sha256 for one in records for image in one.images}
        own |= {tile.sha256 for one in records for run in one.runs for tile in run.query.tiles}
        saved = self._cases.saved_queries(case.number) if is_whole else {}
        logs = self._store.composites.logs([case.number] * is_whole, own)
        if not (saved or logs):
            return {}, (), []
        others = [one.key for one in self._store.sought.filed() if one.case != case.number]
        foreign = {image.tile.sha256 for image in self._store.sought.images(others)} - own
        queries = {
            name: query
            for name, query in saved.items()
            if foreign.isdisjoint(tile.sha256 for tile in query.tiles)
        }
        composites = tuple(
            replace(one, summary=replace(one.summary, case=case.number))
            for one in logs
            if one.summary.sha256 not in foreign
        )
        phrases = [
            f"{counted(count, *noun)} with an image that now belongs to another case"
            for count, *noun in (
                (len(saved) - len(queries), "saved query", "saved queries"),
                (len(logs) - len(composites), "composite", "composites"),
            )
            if count
        ]
        return queries, composites, phrases


def _on(verdict: Verdict, photos: Collection[int | None]) -> Verdict:
    """Without its marks on candidates who are not in the export."""
    return replace(
        verdict, markings={key: one for key, one in verdict.markings.items() if key in photos}
    )


def _naming_other_cases(audit: Sequence[AuditEntry]) -> set[int]:
    """A run's earlier moves name other cases, and so may the files it was exported to there."""
    withheld: set[int] = set()
    earlier: dict[str, list[int]] = {}
    for one in audit:
        if one.text and one.action in _MAY_NAME_A_CASE and not _is_moved_out(one):
            run = " ".join(one.text.split()[:2])
            if one.action == "move run":
                withheld.update(earlier.pop(run, ()))
            earlier.setdefault(run, []).append(one.number)
    return withheld


def _is_moved_out(entry: AuditEntry) -> bool:
    return entry.action == "move run" and (entry.text or "").endswith(" to another case")


def _outside_log(audit: Sequence[AuditEntry], keys: Sequence[int]) -> Iterator[str]:
    """What the case's log mentions, and the case does not hold."""
    moved = {(one.text or "").split()[1] for one in audit if _is_moved_out(one)}
    if gone := len(moved - set(map(str, keys))):
        yield f"{counted(gone, 'run')} that moved to another case"
    if folders := sum(one.action == "search folder" for one in audit):
        yield f"the results of {counted(folders, 'search', 'searches')} of a folder, never kept"


def _standing(records: Sequence[SoughtRecord], person: str | None) -> list[SoughtRecord]:
    """Only the leads that can be handed over. Nobody is named: a second reviewer may be reading."""
    kept = []
    for one in records:
        known, standing = (
            one.sought.identification,
            [each for each in one.leads if each.lead.stands],
        )
        leads = tuple(
            each
            for each in standing
            if each.lead.person == (person or each.lead.person)
            and (not known or known.person == each.lead.person)
        )
        others = one.other_leads + len(standing) - len(leads)
        kept.append(replace(one, leads=leads, other_leads=others))
    if any(one.leads for one in kept):
        return kept
    raise InputError(
        "there is no lead to hand over. A lead sheet needs the verdict “lead”, with no open "
        "disagreement, and no identification of somebody else"
    )
