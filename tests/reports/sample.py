"""A made-up case with drawn pictures."""

import hashlib
import io
from dataclasses import replace
from datetime import UTC, date, datetime
from types import SimpleNamespace

import numpy as np
import pypdfium2
from PIL import Image, ImageDraw

from sketchdesk.core.cases.case import AuditEntry, Case, Sought, SoughtImage
from sketchdesk.core.cases.dossier import EXTRAS, Dossier, SoughtRecord
from sketchdesk.core.cases.reviews import Assessment, Review
from sketchdesk.core.cases.runs import REMOVED, Candidate, Run
from sketchdesk.core.edits import Edits
from sketchdesk.core.queries import Filters, Query, Tile
from sketchdesk.reports.registry import KINDS

NOW = datetime(2025, 3, 4, 10, 30, tzinfo=UTC)
SCRIPTS = (
    "Núñez, José", "Nguyễn Thị Hằng", "Γιώργος Παπάς", "Фёдор Щукин", "محمد عبد الله",
    "דוד בן־גוריון", "कृष्ण त्रिपाठी", "สมศักดิ์ ใจดี", "王伟", "さくら 髙橋", "김민준",
)  # fmt: skip
MARKUP = ("=1+1", "+x", "-x", "@x", "<b>x", "#x", "**x**", "$x$ // y", "<r>a&b</r>", "{=1+1}")


def drawing(seed):
    image = Image.new("RGB", (136, 160), (150 + seed % 97, 150 + seed // 97 % 97, 210))
    pen = ImageDraw.Draw(image)
    pen.ellipse((25, 20, 110, 140), fill="tan", outline="black")
    pen.text((68, 80), str(seed), fill="black", anchor="mm")
    return np.array(image)


def image_file(seed, kind="JPEG"):
    buffer = io.BytesIO()
    Image.fromarray(drawing(seed)).save(buffer, kind)
    return buffer.getvalue()


def sha256(data):
    return hashlib.sha256(data).hexdigest()


PROBE = image_file(0, "PNG")


def candidate(rank, name="Ann Lee", **changes):
    one = Candidate(rank, f"{rank:03}", name, f"mugshots/{rank:03}.jpg", rank, 2.5 - rank, rank / 4)
    return replace(one, **changes)


def expunged(rank):
    return Candidate(rank, REMOVED, None, REMOVED, None, 2.5 - rank, expunged=True)


def named(names):
    return [candidate(rank, name) for rank, name in enumerate(names, 1)]


def run(candidates, key=7, probe_name="sketch.jpg"):
    edits = Edits(((47, 68), (89, 68), (68, 114)), mirrored=True, covered=("hair",))
    tile = Tile(probe_name, sha256(PROBE), edits, "sketch", 1.5)
    query = Query((tile,), filters=Filters(sex="M", age=(20, 30)))
    notes, models = ("The sketch is faint.",), {"matcher": "drawn-1"}
    return Run(key, "24/117", NOW, "kim", query, tuple(candidates), False, 4.2, notes, models,
               1200, 34, 9)  # fmt: skip


def reviews():
    view = Assessment("flagged", "Same scar.", {"eyes": "similar", "chin": "different"})
    return (
        Review(
            7, "Det. Okafor", "kim", {1: view, 2: Assessment()}, "lead", "Check alibi.", time=NOW
        ),
        Review(7, "Sgt. Berg", "ola", {1: Assessment("excluded")}, blind=True),
    )


def dossier(*runs, pictures=(), **changes):
    """`pictures` replaces some of the ways to read a picture."""
    photos = {one.photo_key: image_file(one.photo_key) for searched in runs
              for one in searched.candidates if one.photo_key}  # fmt: skip
    readers = {
        "original": {sha256(data): data for data in (PROBE, *photos.values())}.get,
        "photo_hash": lambda one: one.photo_key and sha256(photos[one.photo_key]),
        "thumbnail": lambda one: one.photo_key and drawing(one.photo_key),
        "compared": lambda _: drawing(0)[..., 0],
        "before_and_after": lambda _: None,
    }
    images = tuple(SoughtImage(searched.query.tiles[0]) for searched in runs[:1])
    whole = Dossier(
        case=Case("24/117", "Robbery", date(2025, 2, 1), "Find leads", "Det. Okafor"),
        sought=(SoughtRecord(Sought(1, "24/117", "Person 1"), images, runs),) if runs else (),
        reviews=reviews(),
        audit=(AuditEntry(3, NOW.isoformat(), "kim", "search", "run 7", "00", "ab", "cd"),),
        exported_by="kim",
        exported_at=NOW,
        version="1.2",
        methods={
            "auto": ("Best", "A network describes each face."),
            "cica": ("cICA", "An unused method."),
        },
        limits=("Sketches from memory often fail.",),
        pictures=SimpleNamespace(**readers | dict(pictures)),
        extras=frozenset(EXTRAS),
    )
    return replace(whole, **changes)


def exported(kind, whole):
    buffer = io.BytesIO()
    KINDS[kind].write(whole, buffer)
    return buffer.getvalue()


def words(*pages):
    text = " ".join(page.get_textpage().get_text_range() for page in pages)
    return " ".join(text.split())


def photos_on(page):
    found = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    return [one.get_bitmap().to_pil().convert("RGB") for one in found]
