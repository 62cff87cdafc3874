"""Turn the bytes of an image file into upright 8-bit pixels of a workable size."""

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import cache
from typing import Any

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, TiffImagePlugin

from sketchdesk.core.arrays import Pixels, once_per_picture
from sketchdesk.core.errors import InputError

LONG_SIDE = 2000
MOST_BYTES = 256_000_000
MOST_PAGES = 2000
MOST_SIDE = 65_535
MOST_JPEG_PIXELS = 210_000_000
MOST_PIXELS = 150_000_000
MOST_COSTLY_PIXELS = 65_000_000
"""For the formats and modes whose decoding takes ten or more bytes a pixel."""

# The groups are named after Pillow's plugins.
_SIGNATURES = re.compile(
    rb"(?P<JPEG>\xff\xd8\xff)|(?P<PNG>\x89PNG)|(?P<TIFF>II[*+]\0|MM\0[*+])|(?P<GIF>GIF8[79]a)"
    rb"|(?P<BMP>BM.{13}\0\0\0)|(?P<WEBP>RIFF....WEBP)|(?P<PPM>P[1-6]\s+[\d#])"
    rb"|(?P<JPEG2000>\0\0\0\x0cjP  |\xff\x4f\xff\x51)"
    rb"|(?P<AVIF>....ftyp(?:m[is]f1(?:....){1,6}?)?avi[fs])|(?P<HEIF>....ftyp(?:he[iv].|m[is]f1))"
    rb"|(?P<PDF>.{0,1024}?%PDF-)",
    re.DOTALL,
)
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT, 3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM, 5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270, 7: Image.Transpose.TRANSVERSE, 8: Image.Transpose.ROTATE_90,
}  # fmt: skip
_JPEG_SCAN, _JPEG_END = b"\xff\xda", b"\xff\xd9"
_LARGE_PIXELS = 25_000_000
_one_large_image = threading.Lock()  # Peak memory must not grow with the number of threads.
_pdfium = threading.Lock()  # PDFium is not thread-safe.

Image.MAX_IMAGE_PIXELS = MOST_JPEG_PIXELS
# Pillow knows 16-bit WhiteIsZero in Intel's byte order only.
TiffImagePlugin.OPEN_INFO.setdefault((b"MM", 0, (1,), 1, (16,), ()), ("I;16B", "I;16B"))
# Pillow warns of odd metadata, which changes no pixel and gives a user nothing to do.
warnings.filterwarnings("ignore", module=r"PIL\.")


def image_format(data: bytes) -> str | None:
    """The supported format that a file starts like, if any."""
    signature = _SIGNATURES.match(data)
    return signature.lastgroup if signature else None


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"the file is larger than {MOST_BYTES // 10**6} MB")


def decode(data: bytes, page: int = 0) -> Pixels:
    """(H, W) if the file is grey, else (H, W, 3) RGB; at most LONG_SIDE each way. Read-only."""
    check_size(len(data))
    kind = image_format(data)
    if kind is None:
        raise InputError("not an image in a supported format" if data else "the file is empty")
    with _refusing_damage(kind):
        if kind == "PDF":
            return _render_pdf(data, page)
        image = _open(data, kind)
        if page:
            image.seek(page)
        _check_pixels(image.size, _pixel_limit(image, kind))
        with _one_large_image if image.width * image.height > _LARGE_PIXELS else nullcontext():
            if kind == "JPEG" and data.rfind(_JPEG_END) < data.rfind(_JPEG_SCAN):
                return _jpeg_without_end(image, data)
            return _pixels_of(image, data, page)


def original_scale(data: bytes) -> float:
    """Pixels of the file for each pixel that `decode` gives. Reads only the header."""
    kind = image_format(data)
    if kind is None or kind == "PDF":
        return 1.0
    with _refusing_damage(kind):
        image = _open(data, kind)
        side = max(image.size)
        _draft(image)
        return side / min(max(image.size), LONG_SIDE)


def page_numbers(data: bytes) -> list[int]:
    """What `decode` takes as `page`. Only TIFF and PDF files have more than one."""
    kind = image_format(data)
    if kind == "PDF":
        with _refusing_damage(kind), _open_pdf(data) as document:
            return list(range(len(document)))
    if kind != "TIFF":
        return [0]
    pages = [0]
    with _refusing_damage(kind):
        image: Any = _open(data, kind)
        for page in range(1, MOST_PAGES + 1):
            try:
                image.seek(page)
            except EOFError:
                return pages
            if not image.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & 0b101:  # Thumbnail or mask.
                pages.append(page)
    raise _too_many_pages()


def to_grey(pixels: Pixels) -> Pixels:
    return pixels if pixels.ndim == 2 else _without_colour(pixels)


@once_per_picture
def _without_colour(pixels: Pixels) -> Pixels:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


@contextmanager
def _refusing_damage(kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (Image.DecompressionBombError, MemoryError) as error:
        raise InputError("the image is too large") from error
    except Exception as error:  # Decoders raise nearly every kind of exception on damaged input.
        raise InputError(f"the {kind} file is damaged or incomplete") from error


def _too_many_pages() -> InputError:
    return InputError(f"the file has more than {MOST_PAGES:,} pages")


def _check_pixels(size: tuple[int, int], limit: int) -> None:
    width, height = size
    if max(size) > MOST_SIDE:
        raise InputError(f"the image is too large: a side is over {MOST_SIDE:,} pixels")
    if width * height > limit:
        raise InputError(
            f"the image is too large: {width} x {height} is over {limit // 10**6} megapixels"
        )


@cache
def _register_heif() -> None:
    import pillow_heif

    pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def _open(data: bytes, kind: str) -> Image.Image:
    if kind == "HEIF":
        _register_heif()
    image = Image.open(io.BytesIO(data), formats=[kind])
    if kind == "JPEG":
        image.decodermaxblock = len(data)  # One call to the decoder, which releases the GIL.
    return image


def _has_deep_colour(image: Any) -> bool:
    """Pillow keeps only the high byte of 16-bit colour, which leaves 10-bit data black."""
    return image.mode == "RGB" and bool(image.tile) and "RGB;16" in str(image.tile[0].args)


def _pixel_limit(image: Image.Image, kind: str) -> int:
    if kind == "JPEG" and image.mode != "CMYK" and not image.info.get("progressive"):
        return MOST_JPEG_PIXELS
    costly = (
        kind in ("JPEG2000", "WEBP", "HEIF", "AVIF")
        or image.mode not in ("1", "L", "P", "RGB")
        or image.has_transparency_data
        or _has_deep_colour(image)
    )
    return MOST_COSTLY_PIXELS if costly else MOST_PIXELS


def _draft(image: Image.Image) -> None:
    if max(image.size) > LONG_SIDE:
        # JPEG decodes at a half, a quarter or an eighth of its size for much less work.
        image.draft(None, _fitted(image.size, LONG_SIDE * 3 // 4))


def _pixels_of(image: Image.Image, data: bytes, page: int) -> Pixels:
    _draft(image)
    if _has_deep_colour(image):
        flags = cv2.IMREAD_ANYDEPTH | cv2.IMREAD_COLOR  # OpenCV applies the orientation itself.
        _, pages = cv2.imdecodemulti(np.frombuffer(data, np.uint8), flags, range=(page, page + 1))
        image = Image.fromarray(cv2.cvtColor(_to_8_bits(pages[0]), cv2.COLOR_BGR2RGB))
    image.load()
    stretch = _pixel_aspect(image)
    turn = _turn(image)
    image = _flattened(image)
    size = _fitted((image.width, round(image.height * stretch)), LONG_SIDE)
    if size != image.size:
        image = image.resize(size, Image.Resampling.BILINEAR, reducing_gap=1.5)
    return np.asarray(image if turn is None else image.transpose(turn))


def _jpeg_without_end(image: Image.Image, data: bytes) -> Pixels:
    """The picture is whole if no bytes that might follow can change a pixel of it."""
    if data.endswith(bytes(3)):  # A stopped copy may end in zeros.
        data = data.rstrip(b"\0")
    data = data.removesuffix(b"\xff")
    readings = []
    for filler in (b"\x55" * 64, b"\xc9" * 64):
        restarts = b"".join(b"\xff%c%b" % (marker, filler) for marker in range(0xD0, 0xD8))
        ended = data + filler + restarts + _JPEG_END
        readings.append(_pixels_of(_open(ended, "JPEG"), ended, 0))
    lacks_scans = image.info.get("progressive") and _finished(data) < 64 * len(image.getbands())
    if lacks_scans or not np.array_equal(readings[0], readings[1]):
        raise InputError("the JPEG file is damaged or incomplete")
    return readings[0]


def _finished(data: bytes) -> int:
    """How many coefficients of a progressive JPEG get their last bit (ITU T.81, B.2.3)."""
    count = 0
    for scan in re.finditer(_JPEG_SCAN + rb"\0.([\1-\4])", data, re.DOTALL):
        bands = scan[1][0]
        at = scan.end() + 2 * bands
        first, last, bits = data[at : at + 3].ljust(3, b"\1")
        if not bits & 15 and (first, last) != (0, 63):  # The whole range is a thumbnail's.
            count += bands * (last - first + 1)
    return count


def _fitted(size: tuple[int, int], long_side: int) -> tuple[int, int]:
    scale = min(1.0, long_side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _pixel_aspect(image: Image.Image) -> float:
    """A fax has half as many rows to the inch as columns."""
    across, down = map(float, image.info.get("dpi", (1, 1)) if image.mode == "1" else (1, 1))
    return across / down if down and 1.5 < across / down < 2.5 else 1.0


def _turn(image: Image.Image) -> Image.Transpose | None:
    try:
        return _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # Damaged metadata is no reason to lose a sound picture.
        return None


def _flattened(image: Image.Image) -> Image.Image:
    """As mode L or RGB, on white."""
    if image.mode[0] in "IF":
        grey = Image.fromarray(_to_8_bits(np.asarray(image)))
        # Pillow itself turns WhiteIsZero over only up to 8 bits.
        is_negative = getattr(image, "tag_v2", {}).get(ExifTags.Base.PhotometricInterpretation) == 0
        return ImageOps.invert(grey) if is_negative else grey
    mode = "L" if _is_grey(image) else "RGB"
    if image.has_transparency_data:
        layer = image if image.mode == "RGBA" else image.convert("RGBA")
        white = Image.new(mode, image.size, "white")
        white.paste(layer, mask=layer)
        return white
    return image if image.mode == mode else image.convert(mode)


def _is_grey(image: Image.Image) -> bool:
    if image.mode == "P":
        palette = image.getpalette() or []
        return palette[0::3] == palette[1::3] == palette[2::3]
    return image.mode in ("1", "L", "LA")


def _to_8_bits(values: Pixels) -> Pixels:
    """Scale by the narrowest usual depth that holds the data: 12 bits often travel in 16."""
    if values.dtype.kind == "f":
        values = np.nan_to_num(values, posinf=0, neginf=0)
    low, high = min(float(values.min()), 0), float(values.max())
    tops = (1, 255, 1023, 4095, 16383, 65535) if low == 0 else ()
    top = next((top for top in tops if high <= top), high)
    scale = 255 / ((top - low) or 1)
    native = values.astype(values.dtype.newbyteorder("="), copy=False)
    return cv2.convertScaleAbs(native, alpha=scale, beta=-low * scale)


@contextmanager
def _open_pdf(data: bytes) -> Iterator[Any]:
    import pypdfium2

    with _pdfium:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise InputError("the PDF is protected by a password") from error
            raise
        with closing(document):
            if len(document) > MOST_PAGES:
                raise _too_many_pages()
            yield document


def _render_pdf(data: bytes, number: int) -> Pixels:
    with _open_pdf(data) as document, closing(document[number]) as page:
        for item in page.get_objects():
            if hasattr(item, "get_px_size"):
                _check_pixels(item.get_px_size(), MOST_PIXELS)
        # PDFium rounds the size up.
        scale = (LONG_SIDE - 0.01) / max(page.get_size())
        with closing(page.render(scale=scale, rev_byteorder=True)) as bitmap:
            pixels = np.array(bitmap.to_numpy()[..., :3])
    is_grey = (pixels[..., 1:] == pixels[..., :1]).all()
    return to_grey(pixels) if is_grey else pixels
