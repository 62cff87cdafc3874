import io
import random
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from sketchdesk.core.errors import InputError
from sketchdesk.imaging import decoding
from sketchdesk.imaging.decoding import decode, to_grey

QUARTERS = np.array([[(220, 30, 30), (30, 200, 30)], [(30, 30, 220), (240, 240, 240)]], np.uint8)
COLOUR = QUARTERS.repeat(32, axis=0).repeat(48, axis=1)
GREY = np.asarray(Image.fromarray(COLOUR).convert("L"))
HEIC = Path(__file__).with_name("turned.heic").read_bytes()
FORMATS = ["JPEG", "PNG", "TIFF", "BMP", "GIF", "WEBP", "PPM", "JPEG2000", "AVIF", "PDF"]


def saved(image, kind, **options):
    file = io.BytesIO()
    image = Image.fromarray(image) if isinstance(image, np.ndarray) else image
    image.save(file, kind, **options)
    return file.getvalue()


def assert_shows(pixels, expected):
    assert pixels.dtype == np.uint8
    assert pixels.shape == expected.shape
    assert np.abs(pixels.astype(int) - expected).mean() < 5


@pytest.mark.parametrize("kind", FORMATS[:-1])
def test_colour_files_give_rgb(kind):
    assert_shows(decode(saved(COLOUR, kind)), COLOUR)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "BMP", "GIF", "PPM", "JPEG2000"])
def test_grey_files_stay_grey(kind):
    assert_shows(decode(saved(GREY, kind)), GREY)


def test_to_grey_weighs_the_channels_as_luma():
    assert np.abs(to_grey(COLOUR).astype(int) - GREY).max() <= 1
    assert to_grey(GREY) is GREY


def test_cmyk_progressive_and_two_picture_jpegs():
    image = Image.fromarray(COLOUR)
    assert_shows(decode(saved(image.convert("CMYK"), "JPEG")), COLOUR)
    assert_shows(decode(saved(image, "JPEG", progressive=True)), COLOUR)
    phone = saved(image, "MPO", save_all=True, append_images=[Image.new("RGB", (8, 8))])
    assert_shows(decode(phone), COLOUR)
    assert decoding.page_numbers(phone) == [0]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_exif_orientation_is_undone(kind, orientation):
    stored = [
        COLOUR, COLOUR[:, ::-1], COLOUR[::-1, ::-1], COLOUR[::-1], COLOUR.swapaxes(0, 1),
        np.rot90(COLOUR), COLOUR[::-1, ::-1].swapaxes(0, 1), np.rot90(COLOUR, -1),
    ][orientation - 1]  # fmt: skip
    exif = Image.Exif()
    exif[274] = orientation
    assert_shows(decode(saved(stored.copy(), kind, exif=exif)), COLOUR)


def test_damaged_exif_does_not_lose_the_picture():
    assert_shows(decode(saved(COLOUR, "JPEG", exif=b"Exif\0\0nonsense")), COLOUR)


def test_a_heic_is_turned_exactly_once():
    assert_shows(decode(HEIC), COLOUR)


def test_transparency_lies_on_white():
    ink = np.zeros((1, 3, 4), np.uint8)
    ink[0, :, 3] = 0, 128, 255
    assert decode(saved(ink, "PNG"))[0, :, 0].tolist() == [255, 127, 0]
    assert decode(saved(ink[..., 2:].copy(), "PNG")).tolist() == [[255, 127, 0]]
    palette = Image.fromarray(np.array([[0, 1]], np.uint8))
    palette.putpalette([0, 0, 0, 200, 0, 0])
    assert decode(saved(palette, "PNG", transparency=0)).tolist() == [[[255] * 3, [200, 0, 0]]]


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("bits", [8, 10, 12, 16])
@pytest.mark.parametrize("pixels", [GREY, COLOUR], ids=["grey", "colour"])
def test_sixteen_bit_files_keep_their_brightness(suffix, bits, pixels):
    deep = (pixels / 255 * (2**bits - 1)).round().astype(np.uint16)
    data = cv2.imencode(suffix, deep[..., ::-1] if deep.ndim == 3 else deep)[1].tobytes()
    assert_shows(decode(data), pixels)


def test_big_endian_float_and_one_bit_tiffs():
    assert_shows(decode(saved((GREY.astype("u2") * 257).astype(">u2"), "TIFF")), GREY)
    assert_shows(decode(saved((GREY / 255).astype(np.float32), "TIFF")), GREY)
    assert_shows(decode(saved(GREY > 100, "TIFF", compression="group4")), (GREY > 100) * 255)


@pytest.mark.parametrize("order", ["<u2", ">u2"])
@pytest.mark.parametrize("top", [4095, 65535])
def test_a_sixteen_bit_tiff_whose_zero_is_white(order, top):
    data = saved(((255 - GREY) / 255 * top).astype(order), "TIFF")
    black, white = (struct.pack(f"{order[0]}HHIH", 262, 3, 1, zero) for zero in (1, 0))
    assert_shows(decode(data.replace(black, white)), GREY)


def test_an_avif_under_the_general_brand():
    assert_shows(decode(saved(COLOUR, "AVIF").replace(b"ftypavif", b"ftypmif1")), COLOUR)


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
def test_a_jpeg_may_lack_its_end_marker_but_nothing_more(options):
    data = saved(
        np.random.default_rng(0).integers(0, 256, (48, 32, 3), np.uint8), "JPEG", **options
    )
    for ending in (b"", b"\xff", bytes(500)):
        assert np.array_equal(decode(data[:-2] + ending), decode(data))
    markers = [at for at in range(len(data) - 2) if data[at] == 255 and data[at + 1]]
    for size in (*range(3, len(data) - 4, 17), *markers[1:]):
        for ending in (b"", bytes(5000)):
            with pytest.raises(InputError, match=r"incomplete|not an image"):
                decode(data[:size] + ending)


def test_a_fax_gets_square_pixels():
    assert decode(saved(GREY > 100, "TIFF", dpi=(200, 100))).shape == (128, 96)


@pytest.mark.parametrize("pixels", [GREY, COLOUR], ids=["grey", "colour"])
def test_pdfs_render_alike_in_several_threads(pixels):
    with ThreadPoolExecutor(3) as pool:
        pages = list(pool.map(decode, [saved(pixels, "PDF")] * 3))
    assert pages[0].shape[:2] == (1334, 2000)
    assert all(np.array_equal(page, pages[0]) for page in pages)
    assert_shows(cv2.resize(pages[0], (96, 64), interpolation=cv2.INTER_AREA), pixels)


@pytest.mark.parametrize("kind", ["JPEG", "BMP"])
def test_large_images_are_reduced(kind):
    data = saved(Image.new("L", (3200, 8)), kind)
    assert decoding.original_scale(data) == 3200 / decode(data).shape[1] > 1
    pixels = decode(saved(cv2.resize(GREY, (4500, 3000), interpolation=cv2.INTER_NEAREST), kind))
    assert pixels.shape == (1333, 2000)
    assert_shows(cv2.resize(pixels, (96, 64), interpolation=cv2.INTER_AREA), GREY)


@pytest.mark.parametrize("kind", FORMATS)
def test_half_a_file_is_refused(kind):
    noise = np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)
    data = saved(noise, kind)
    with pytest.raises(InputError, match="damaged or incomplete"):
        decode(data[: len(data) // 2])


def png_claiming(width, height):
    data = saved(GREY, "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def locked_pdf():
    lock = b"/Encrypt <</Filter/Standard/V 1/R 2/P -4/O(%b)/U(%b)>>" % (b"o" * 32, b"u" * 32)
    return saved(GREY, "PDF").replace(b"/Root", lock + b"/Root")


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"BMW drivers, by county", "not an image"),
        (saved(GREY, "EPS"), "not an image"),
        (png_claiming(13_000, 13_000), "13000 x 13000 is over 150 megapixels"),
        (png_claiming(90_000, 90_000), "too large"),
        (png_claiming(100_000_000, 1), "too large"),
        (saved(GREY, "PDF").replace(b"/Width 96", b"/Width 9600000"), "too large"),
        (locked_pdf(), "password"),
    ],
    ids=range(8),
)
def test_refusals_name_their_cause(data, reason):
    with pytest.raises(InputError, match=reason):
        decode(data)


def test_a_file_past_the_byte_limit_is_refused(monkeypatch):
    monkeypatch.setattr(decoding, "MOST_BYTES", 100)
    with pytest.raises(InputError, match="larger than"):
        decode(saved(COLOUR, "BMP"))


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
@pytest.mark.parametrize("kind", [*FORMATS, "HEIC"])
def test_mutated_files_give_pixels_or_an_input_error(kind):
    original, chance = HEIC if kind == "HEIC" else saved(COLOUR, kind), random.Random(kind)
    refusals = 0
    for _ in range(15 if kind == "PDF" else 100):
        data = bytearray(original)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(min(len(data), chance.choice([200, 100_000])))
            data[at : at + chance.choice([1, 1, 1, 9])] = chance.randbytes(1)
        try:
            pixels = decode(bytes(data))
        except InputError:
            refusals += 1
            continue
        assert pixels.dtype == np.uint8
        assert pixels.shape[2:] in [(), (3,)]
        assert 0 < min(pixels.shape[:2]) <= max(pixels.shape) <= 2000
    assert refusals
