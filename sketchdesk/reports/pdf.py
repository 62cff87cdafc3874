"""What the PDF kinds share. Their layouts are the Typst templates in resources/report.

A template receives text as JSON data and never as source, so no name can act as markup.
"""

import base64
import hashlib
import json
import mmap
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typst
from PIL import Image

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.cases.dossier import Dossier
from sketchdesk.core.cases.runs import DISCLAIMER
from sketchdesk.core.resources import resource
from sketchdesk.reports import pictures, wording
from sketchdesk.reports.fonts import Typesetter

_LONGEST_LABEL = 120
_LONG_SIDE = 720
_INFO = re.compile(rb"(?:/Keywords ?\((\w+)\)\s*)?/Author ?\(SketchDesk\)")


def template_of(path: Path) -> str | None:
    """Which of ours made this file. Release 0.1 made only reports, and did not label them."""
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        found = _INFO.search(data) if data[:4] == b"%PDF" else None
        return (found[1] or b"report").decode() if found else None


class Document:
    def __init__(self, dossier: Dossier, template: str) -> None:
        self._dossier, self._template = dossier, template
        self._files: dict[str, bytes] = {}

    def picture(self, pixels: Pixels | None, long_side: int = _LONG_SIDE) -> str | None:
        """Its name in the template. Each is stored once, however often it is shown."""
        if pixels is None:
            return None
        image = Image.fromarray(pixels)
        image.thumbnail((long_side, long_side))
        jpeg = pictures.saved(image, "JPEG")
        name = f"{hashlib.sha256(jpeg).hexdigest()}.svg"
        # Typst takes only text from memory. Wrapping the JPEG keeps faces out of temporary files.
        size = f'width="{image.width}" height="{image.height}"'
        self._files[name] = (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size}><image {size} '
            f'href="data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"/></svg>'
        ).encode()
        return name

    def typeset(self, content: dict[str, Any]) -> bytes:
        dossier = self._dossier
        content = content | {
            "template": self._template,
            "notice": DISCLAIMER,
            "heading": dossier.heading.splitlines(),
            "case": label(dossier.case.number),
            "exported": wording.exported(dossier),
        }
        texts: list[str] = []
        _each_text(content, texts.append)
        setter = Typesetter("".join(texts))
        content = _each_text(content, setter.typesettable) | {"spelled": setter.has_spelled}
        sources = {
            "main.typ": resource(f"report/{self._template}.typ").read_bytes(),
            "common.typ": resource("report/common.typ").read_bytes(),
            "content.json": json.dumps(content).encode(),
            **self._files,
        }
        compiler: Any = typst.Compiler(font_paths=setter.fonts)  # its stub lacks a dict of sources
        typeset: bytes = compiler.compile(sources, pdf_tags=False)
        return typeset


def label(text: str, longest: int = _LONGEST_LABEL) -> str:
    """One line that cannot outgrow a page. The end stays: it tells similar ids apart."""
    line, half = " ".join(text.split()), longest // 2
    return line if len(line) <= longest else f"{line[:half]}…{line[-half:]}"


def labelled(facts: wording.Facts) -> wording.Facts:
    return [(label(name, _LONGEST_LABEL // 3), label(value)) for name, value in facts]


def _each_text(value: Any, change: Callable[[str], object]) -> Any:
    if isinstance(value, dict):
        return {key: _each_text(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
