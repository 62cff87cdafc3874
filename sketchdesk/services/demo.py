"""A sample gallery of generated faces, in a workspace of its own."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import cv2

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.files import replacing
from sketchdesk.core.parallel import collect
from sketchdesk.core.places import demo_folder
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.services.workspace import Workspace

PEOPLE = 120
SKETCHED = (7, 1, 24)


@dataclass(frozen=True)
class Demo:
    workspace: Path
    sketches: tuple[Path, ...]
    """Each is named after the person it shows, who sat for it on another day."""


def _save(path: Path, pixels: Pixels) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    ordered = pixels if pixels.ndim == 2 else pixels[..., ::-1]
    with replacing(path) as file:
        file.write(cv2.imencode(".jpg", ordered, (cv2.IMWRITE_JPEG_QUALITY, 92))[1].tobytes())


def build_demo(progress: Progress = SILENT) -> Demo:
    """Paint and enrol whatever is not there yet."""
    from sketchdesk import portraits

    home = demo_folder()
    photos = {
        home / f"photos/sample-{person:03}/{sitting + 1}.jpg": (person, sitting)
        for person in range(1, PEOPLE + 1)
        for sitting in range(1 + (person % 4 == 0))
    }
    sketches = {home / f"sketches/sample-{person:03}.jpg": person for person in SKETCHED}
    missing = [path for path in photos if not path.exists()]
    collect(
        lambda path: _save(path, portraits.photo(*photos[path]).pixels),
        missing,
        progress,
        "Painting sample faces",
    )
    for path, person in sketches.items():
        if not path.exists():
            _save(path, portraits.sketch(person).pixels)
    with Workspace(home / "workspace") as workspace:
        if workspace.gallery.totals().photos < len(photos):
            rows = ["file,sex,birth date"]
            for path, (person, _) in photos.items():
                sex, age = portraits.sex_and_age(person)
                rows.append(f"{path.parent.name}/{path.name},{sex},{date.today().year - age}-01-01")
            (table := home / "people.csv").write_text("\n".join(rows), encoding="utf-8")
            workspace.enroll(home / "photos", person_from="folder", table=table, progress=progress)
    return Demo(home / "workspace", tuple(sketches))
