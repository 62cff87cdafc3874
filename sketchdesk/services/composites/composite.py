"""One witness's composite. Every screen and every change is written to its log at once."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from operator import index
from pathlib import Path
from typing import Any, get_args

import numpy as np

from sketchdesk.composites.frame import FRAME, ORIGIN, origins
from sketchdesk.composites.model import AppearanceModel, BareFace, row_of
from sketchdesk.composites.painting import CHOICES, paint, shape_with, with_parts
from sketchdesk.composites.publishing import Style, composite_file, screen_picture
from sketchdesk.composites.steering import SCREEN, Judged, baseline_codes, believe, next_screen
from sketchdesk.core.arrays import Matrix, Pixels
from sketchdesk.core.composites import (
    FACE_SLIDERS,
    PARTS,
    STYLED,
    Blemish,
    Code,
    CompositeLog,
    CompositeSummary,
    Draft,
    Looks,
    Step,
)
from sketchdesk.core.errors import InputError
from sketchdesk.core.files import FileKind, head_of
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.queries import Tile
from sketchdesk.imaging.composite_files import SIGNATURE, encode_picture
from sketchdesk.imaging.decoding import decode
from sketchdesk.services.casework.sought import PeopleSought
from sketchdesk.services.composites.fitting import Fitted, fit_again
from sketchdesk.services.faces.probes import tile_from_bytes
from sketchdesk.store.admin.outputs import Contents
from sketchdesk.store.audit import now, os_user
from sketchdesk.store.folder import Store

FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG"}
_FILE = FileKind("composite", lambda path: SIGNATURE.encode() in head_of(path))


class Composite:
    """Change it from one thread at a time. Faces count from 0 here, and from 1 in the log."""

    def __init__(self, store: Store, sought: PeopleSought, key: int) -> None:
        self._store, self._table, self._sought, self.key = store, store.composites, sought, key
        self._steps = self._table.steps(key)
        self._fitted: Fitted | None = None
        self._guard, self._expungements = store.guard(), -1
        self._fitting = threading.Lock()
        self._shown: tuple[object, list[Pixels]] = None, []
        self.remark = ""
        """What the operator should know about the faces."""

    @property
    def summary(self) -> CompositeSummary:
        return self._table.get(self.key)

    @property
    def step(self) -> Step:
        """The latest one."""
        return self._steps[-1]

    @property
    def draft(self) -> Draft:
        return self.step.draft

    def log(self) -> CompositeLog:
        return self._table.log(self.key)

    def faces(self) -> list[Pixels]:
        """The screen, as the witness sees it. Seeing it is logged."""
        model, draft = self.prepare(), self.draft
        if self._shown[0] != (showing := (model, draft.screen, draft.locked, draft.looks)):
            heads = self._heads(self._steps[draft.screen].codes, draft)
            faces = [paint(head, draft.looks, choosing=True)[0] for head in heads]
            text = f"Showed screen {self._screen_number()}"
            self._append(replace(self.step, text=text, codes=()), screen_picture(faces))
            self._shown = showing, faces
        return [face.copy() for face in self._shown[1]]

    def choose(self, picks: Iterable[int]) -> None:
        """The faces that are most alike, the best first. The next screen moves towards them."""
        chosen = tuple(map(self._face_number, picks))
        if not 0 < len(chosen) == len(set(chosen)) < SCREEN:
            raise InputError("pick at least one face but not all of them, and none twice")
        self.faces()
        choices = (*self.draft.choices, (self.draft.screen, chosen))
        numbers = ", ".join(str(pick + 1) for pick in chosen)
        self._next_screen(f"Picked {numbers} on screen {self._screen_number()}", choices)

    def skip(self) -> None:
        """None of these is alike: show others."""
        self._next_screen(f"Picked none on screen {self._screen_number()}", self.draft.choices)

    def take(self, face: int, part: str | None = None) -> None:
        """Use a face of the screen as the composite; or take one part of it, and lock that."""
        draft, face = self.draft, self._face_number(face)
        code = self._steps[draft.screen].codes[face]
        where = f"face {face + 1} on screen {self._screen_number()}"
        if part is None:
            self._change(f"Took {where}", replace(draft, face=code))
        else:
            locked = {**draft.locked, _part(part): code}
            self._change(f"Took the {part} of {where}", replace(draft, locked=locked))

    def lock(self, part: str) -> None:
        """Keep this part as it is in the composite, on every later face."""
        locked = {_part(part): self.draft.face, **self.draft.locked}
        self._change(f"Locked the {part}", replace(self.draft, locked=locked))

    def unlock(self, part: str) -> None:
        locked = {name: code for name, code in self.draft.locked.items() if name != _part(part)}
        self._change(f"Unlocked the {part}", replace(self.draft, locked=locked))

    def adjust(self, **changes: Any) -> None:
        """Set hair, hair_tone, beard, glasses, blemishes, or any slider from -1 to 1."""
        looks = self._looks_with(changes)
        text = "; ".join(looks.changes_from(self.draft.looks))
        self._change(text.capitalize(), replace(self.draft, looks=looks))

    def add_blemish(self, kind: Any, start: Sequence[float], end: Sequence[float] = ()) -> None:
        """A "mole" at a pixel of `picture`, as large as `end` is far; or a "scar" between two."""
        (head,) = self._heads([self.draft.face], self.draft)
        places = (origins(shape_with(head, self.draft.looks)) - ORIGIN) / FRAME.eye_gap
        ends = np.clip(np.array([start, end or start], int), 0, (FRAME.width - 1, FRAME.height - 1))
        first, last = (tuple(places[y, x].round(3).tolist()) for x, y in ends)
        if kind not in ("mole", "scar") or (kind == "scar" and first == last):
            raise InputError("add a mole at one place, or a scar from one place to another")
        self.adjust(blemishes=(*self.draft.looks.blemishes, Blemish(kind, first, last)))

    def undo(self) -> None:
        self.prepare()
        if (target := self.step.undo) is not None:
            self._return_to("Undid the last change", target, (*self.step.redo, self.step.number))

    def redo(self) -> None:
        self.prepare()
        if waiting := self.step.redo:
            self._return_to("Redid the last change", waiting[-1], waiting[:-1])

    def picture(self, **trying: Any) -> Pixels:
        """The composite so far. With arguments as for `adjust`, how it would then look."""
        if self.summary.finished:
            return decode(self._table.picture(self.key))
        return paint(self._heads([self.draft.face], self.draft)[0], self._looks_with(trying))[0]

    def finish(self) -> Tile:
        """Freeze it for good, and file it under its case. Returns it as a query image."""
        if not self.summary.finished:
            model = self.prepare()
            codes = model.guarded(baseline_codes(len(self.draft.face)))
            baseline = model.heads(codes, described=False)
            self.freeze([*self._heads([self.draft.face], self.draft), *baseline], self.draft.looks)
        return self._tile(self._table.picture(self.key))

    def save(self, path: str | Path, bulletin: Style | None = None) -> None:
        """Finish it and write it as a JPEG or PNG. `bulletin` is "photo" or "pencil"."""
        path = Path(path)
        if not (kind := FORMATS.get(path.suffix.lower())):
            raise InputError("a composite is saved as a .jpg or .png file")
        if bulletin not in (None, *get_args(Style)):
            raise InputError("a bulletin's style is 'photo' or 'pencil'")
        self._store.outputs.check(path, _FILE)
        data = self.finish().data
        if bulletin or kind != "JPEG":
            data = composite_file(self.frozen_heads(), self.draft.looks, kind, bulletin)
        with self._store.outputs.write(path, _FILE, Contents()) as file:
            file.write(data)

    def begin(self, fitted: Fitted) -> None:
        self._fitted, self._expungements = fitted, self._store.expungements()
        self.remark = fitted.remark
        self._next_screen("Started", ())

    def prepare(self, progress: Progress = SILENT) -> AppearanceModel:
        """The model, which is made again if it is not there or someone was expunged since."""
        if self.summary.finished:
            raise InputError(f"composite {self.key} is finished and frozen: start a new one")
        with self._fitting:
            if self._expungements != (count := self._store.expungements()) or not self._fitted:
                self._fitted, self._shown, self._guard = None, (None, []), self._store.guard()
                self._fitted, self._expungements = fit_again(self._store, self.key, progress), count
            return self._fitted.model

    def freeze(
        self, heads: Sequence[BareFace], looks: Looks, morphed: tuple[int, ...] = ()
    ) -> None:
        """`heads` are the composite's, and then its baseline's."""
        summary, tile = self.summary, self._tile(composite_file(heads, looks, "JPEG", None))
        draft = replace(self.draft if self._steps else Draft(), looks=looks)
        step = Step(0, now(), "", "Finished and frozen", draft, morphed=morphed)
        with self._guard.write():
            self._sought.add_image(
                summary.case, tile, summary.sought or None, witness=summary.witness,
                artist=f"SketchDesk, operated by {os_user()}", made=now().astimezone().date(),
            )  # fmt: skip
            self._append(step, decode(tile.data))
            self._table.finish(self.key, tile.sha256, tile.data, np.array(list(map(row_of, heads))))
        self._fitted, self._shown = None, (None, [])

    def frozen_heads(self) -> list[BareFace]:
        return BareFace.unpacked(self._table.heads(self.key))

    def _tile(self, data: bytes) -> Tile:
        return tile_from_bytes(data, f"composite-{self.key}.jpg")

    def _heads(self, codes: Sequence[Code], draft: Draft) -> list[BareFace]:
        heads = self.prepare().heads(np.array([*codes, *draft.locked.values()]))
        donors = dict(zip(draft.locked, heads[len(codes) :], strict=True))
        return [with_parts(head, donors) for head in heads[: len(codes)]]

    def _next_screen(self, text: str, choices: tuple[tuple[int, tuple[int, ...]], ...]) -> None:
        model, number = self.prepare(), len(self._steps)
        judged = [Judged(np.array(self._steps[screen].codes), picks) for screen, picks in choices]
        belief = believe(judged, model.recipe.salience)
        rng = np.random.default_rng(
            [self._table.seed(self.key), sum(bool(one.codes) for one in self._steps)]
        )
        *codes, face = _codes(model.guarded(np.vstack([next_screen(belief, rng), belief.likeness])))
        before = self.draft if number else Draft()
        face = before.face if number and choices == before.choices else face
        self._change(text, replace(before, screen=number, choices=choices, face=face), tuple(codes))

    def _change(self, text: str, draft: Draft, codes: tuple[Code, ...] = ()) -> None:
        self.prepare()
        if not self._steps or draft != self.draft:
            undo = self.step.number if self._steps else None
            self._append_with_face(Step(0, now(), "", text, draft, undo, codes=codes))

    def _return_to(self, text: str, number: int, redo: tuple[int, ...]) -> None:
        self._append_with_face(replace(self._steps[number], text=text, redo=redo, codes=()))

    def _append_with_face(self, step: Step) -> None:
        self._append(
            step, paint(self._heads([step.draft.face], step.draft)[0], step.draft.looks)[0]
        )

    def _append(self, step: Step, picture: Pixels) -> None:
        step, jpeg = (
            replace(step, number=len(self._steps), time=now(), user=os_user()),
            encode_picture(picture),
        )
        with self._guard.write(flush=False):
            self._table.add_step(self.key, step, jpeg)
        self._steps.append(step)

    def _screen_number(self) -> int:
        return sum(bool(one.codes) for one in self._steps[: self.draft.screen + 1])

    def _looks_with(self, changes: Mapping[str, Any]) -> Looks:
        looks = self.draft.looks
        for name, value in changes.items():
            if name in FACE_SLIDERS:
                if not (isinstance(value, int | float) and -1 <= value <= 1):
                    raise InputError(f"{name} is a number from -1 to 1")
                sliders = {**looks.sliders, name: float(value)}
                looks = replace(looks, sliders={key: at for key, at in sliders.items() if at})
            elif name in STYLED and value is not None and value not in CHOICES[name]:
                raise InputError(
                    f"{value!r} is no choice of {name}: take one of {'; '.join(CHOICES[name])}"
                )
            elif name in (*STYLED, "blemishes"):
                looks = replace(looks, **{name: value})
            else:
                raise InputError(
                    f"{name!r} cannot be set: take one of {', '.join(STYLED | FACE_SLIDERS)}"
                )
        return looks

    @staticmethod
    def _face_number(face: int) -> int:
        if not (hasattr(face, "__index__") and 0 <= face < SCREEN):
            raise InputError(f"{face!r} is not a face: they are numbered 0 to {SCREEN - 1}")
        return index(face)


def _part(name: str) -> str:
    if name not in PARTS:
        raise InputError(f"{name!r} is not a part: take one of {', '.join(PARTS)}")
    return name


def _codes(rows: Matrix) -> list[Code]:
    return list(map(tuple, rows.round(3).tolist()))
