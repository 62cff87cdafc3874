"""A blind review at another computer: the file that goes there, and the answer that comes back."""

import io
import platform
import secrets
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from PIL import Image

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.cases.review_files import Answer, ReviewFile, SentFile
from sketchdesk.core.cases.reviewers import folded
from sketchdesk.core.cases.reviews import Assessment, Marking, Outcome, Verdict, check_outcome
from sketchdesk.core.errors import InputError
from sketchdesk.core.files import FileKind, head_of, printable, replacing
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.serialisation import checked_json, from_json, to_json
from sketchdesk.imaging.decoding import decode
from sketchdesk.services.casework.reviews import Reviews
from sketchdesk.services.casework.sought import PeopleSought
from sketchdesk.services.casework.worksheets import with_work
from sketchdesk.services.gallery.viewing import Gallery
from sketchdesk.store.admin.outputs import Contents
from sketchdesk.store.audit import now, os_user
from sketchdesk.store.folder import Store
from sketchdesk.store.originals import sha256

_INDEX = "sketchdesk-review.json"
_SCALE = 4
"""544 × 640 pixels, about the size of a face in the comparison."""
_JPEG_QUALITY = 92
_MOST_PHOTOS = 3
_MOST_BYTES = 500_000_000
_MOST_MEMBER_BYTES = 20_000_000


def is_review_file(path: Path) -> bool:
    """A ZIP file whose first member, named from byte 30, is the index."""
    return path.is_file() and head_of(path)[30:].startswith(_INDEX.encode())


_REVIEW = FileKind("review", is_review_file)
_ANSWER = FileKind.starting_with("verdict", '{"sketchdesk_verdict":')


def _checked(answer: Answer) -> Answer:
    return replace(answer, check=sha256(checked_json(replace(answer, check="")).encode()))


def _read(path: Path, most: int) -> bytes:
    with open(path, "rb") as file:
        data = file.read(most + 1)
    if len(data) > most:
        raise ValueError("too large")
    return data


class OpenedReviewFile:
    """It needs no workspace."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        try:
            data = _read(self.path, _MOST_BYTES)
            self._archive, self._hash = zipfile.ZipFile(io.BytesIO(data)), sha256(data)
            members = self._archive.infolist()
            if any(one.compress_type or one.file_size > _MOST_MEMBER_BYTES for one in members):
                raise ValueError("not as SketchDesk writes it")
            self.index = from_json(ReviewFile, self._archive.read(_INDEX))
            names = {*self.index.images, *(one for own in self.index.candidates for one in own)}
            if self._archive.testzip() or not names <= set(self._archive.namelist()):
                raise ValueError("damaged")
        except (zipfile.BadZipFile, ValueError, KeyError, RuntimeError) as error:
            raise InputError(f"{printable(path)} is damaged, or is not a review file") from error

    def picture(self, name: str) -> Pixels:
        return decode(self._archive.read(name))

    def answer(
        self, path: str | Path, reviewer: str, outcome: Outcome, comment: str,
        assessments: Mapping[int, Assessment], seen: Iterable[int],
    ) -> None:  # fmt: skip
        """Write the verdict to send back. Candidates go by their place in this file, from 0."""
        folded(reviewer)
        views = {place: view for place, view in assessments.items() if view}
        flagged = [place for place, view in views.items() if view.mark == "flagged"]
        check_outcome(outcome, flagged=bool(flagged))
        answer = Answer(
            self.index.token, self.index.runs_hash, self._hash, reviewer.strip(), os_user(),
            platform.node(), now(), outcome, comment, tuple(sorted({*seen, *flagged})), views,
        )  # fmt: skip
        _ANSWER.check_place(Path(path))
        with replacing(Path(path)) as file:
            file.write(to_json({"sketchdesk_verdict": _checked(answer)}).encode())


class ReviewFiles:
    def __init__(
        self, store: Store, sought: PeopleSought, reviews: Reviews, gallery: Gallery
    ) -> None:
        self._store, self._sought, self._reviews, self._gallery = store, sought, reviews, gallery

    def write(self, sought: int, path: str | Path, progress: Progress = SILENT) -> int:
        """Faces only: no case, name, rank, score or mark. Returns how many candidates it holds."""
        store, token, guard = self._store, secrets.token_hex(16), self._store.guard()
        store.outputs.check(Path(path), _REVIEW)
        with store.db.read():
            runs, entries = store.runs.keys(sought), self._reviews.blind_list(sought, token)
            runs_hash = store.runs.digest(runs)
        if not entries:
            raise InputError("there are no candidates to review yet: search first")
        pictures: dict[str, tuple[str, bytes]] = {}

        def add(digest: str, pixels: Pixels) -> str:
            Image.fromarray(pixels).save(data := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY)
            pictures[name := f"{len(pictures) + 1}.jpg"] = digest, data.getvalue()
            return name

        images = {
            add(face.image.tile.sha256, face.pixels): face.warnings
            for face in self._sought.faces(sought, _SCALE)
            if face.pixels is not None
        }
        candidates, shown = [], []
        for done, entry in enumerate(entries):
            progress.report("Writing the review file", done, len(entries))
            photos = store.candidates.photos_beside(entry.photo)[:_MOST_PHOTOS]
            faces = [(one.sha256, self._gallery.portrait(one.key, _SCALE)) for one in photos]
            if faces and faces[0][1] is not None:
                candidates.append(tuple(add(one, face) for one, face in faces if face is not None))
                shown.append((entry.photo, entry.best_run or 0))
        with zipfile.ZipFile(whole := io.BytesIO(), "w") as archive:
            archive.writestr(
                _INDEX, to_json(ReviewFile(token, runs_hash, images, tuple(candidates)))
            )
            for name, (_, data) in pictures.items():
                archive.writestr(name, data)
        listing = sorted({run for _, run in shown if run})
        contents = Contents(listing, photos=[digest for digest, _ in pictures.values()])
        digests = {name: digest for name, (digest, _) in pictures.items()}
        sent = SentFile(
            sought, tuple(runs), runs_hash, sha256(whole.getvalue()), tuple(shown), digests
        )
        with store.outputs.write(Path(path), _REVIEW, contents, guard) as file:
            file.write(whole.getvalue())
            with guard.write():
                store.reviews.save_file(token, sent)
                text = f"{len(shown)} candidates; sha256:{sent.file_hash}"
                store.audit.add("send for review", text, run=runs[-1])
        return len(shown)

    def read_answer(self, path: str | Path) -> Answer:
        try:
            data = _read(Path(path), _MOST_MEMBER_BYTES)
            answer = from_json(dict[str, Answer], data)["sketchdesk_verdict"]
            if answer == _checked(answer):
                return answer
        except (ValueError, KeyError, RecursionError):
            pass
        raise InputError(f"{printable(path)} was changed or damaged, or is not a verdict file")

    def take_answer(self, path: str | Path, reviewer: str | None = None) -> Verdict:
        """Record the verdict that came back, under the name in it or under this listed one."""
        answer, store = self.read_answer(path), self._store
        with store.db.write():
            sent = self._sent(answer)
            name = self._reviews.reviewers.add(reviewer or answer.reviewer)
            sought = store.runs.sought_of(sent.runs[-1])
            own = [one for one in self._reviews.verdicts(sought) if one.reviewer == name]
            if {run for one in own for run in one.runs}.issuperset(sent.runs):
                raise InputError(f"{name} has given a verdict on these lists, which is final")
            owners = store.candidates.owners(photo for photo, _ in sent.candidates)
            markings = {}
            for place, view in answer.assessments.items():
                view.check()
                (photo, run), notes = sent.candidates[place], view.annotations
                notes = tuple(replace(one, picture=sent.pictures[one.picture]) for one in notes)
                markings[photo] = Marking(replace(view, annotations=notes), run, owners[photo])
            sheet, seen = self._reviews.worksheet(sought, name), set(answer.seen)
            sheet = with_work(
                store, sheet, markings, (sent.candidates[one][0] for one in seen), blind=True
            )
            verdict = Verdict(
                sought=sought, reviewer=name, user=answer.user, time=answer.time,
                blind=sheet.blind and not own, markings=markings, outcome=answer.outcome,
                comment=answer.comment, runs=sent.runs, offered=tuple(owners), looked_at=len(seen),
                computer="" if answer.computer == platform.node() else answer.computer,
            )  # fmt: skip
            check_outcome(verdict.outcome, flagged=bool(verdict.flagged))
            store.reviews.save("review", sheet)
            store.reviews.save_file(
                answer.token, replace(sent, answers=(*sent.answers, answer.check))
            )
            return store.reviews.save("verdict", verdict)

    def _sent(self, answer: Answer) -> SentFile:
        sent, runs = self._store.reviews.file(answer.token), self._store.runs
        if sent is None:
            raise InputError(
                "this verdict answers a review file of another workspace, or one that held a "
                "person who has been expunged since: send a new review file"
            )
        if answer.check in sent.answers:
            raise InputError("this verdict is recorded already")
        pictures = {one.picture for view in answer.assessments.values() for one in view.annotations}
        if (
            (answer.file_hash, answer.runs_hash) != (sent.file_hash, sent.runs_hash)
            or not {*answer.seen, *answer.assessments} <= set(range(len(sent.candidates)))
            or not pictures <= sent.pictures.keys()
        ):
            raise InputError("this verdict was given on a review file that had been changed")
        is_whole = set(runs.keys(runs.sought_of(sent.runs[-1]))).issuperset(sent.runs)
        if not is_whole or runs.digest(sent.runs) != sent.runs_hash:
            raise InputError(
                "the searches were moved or changed after the review file was made: send a new one"
            )
        return sent
