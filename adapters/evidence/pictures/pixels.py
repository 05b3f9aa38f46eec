"""A picture's regions as small arrays of grey, upright, however the picture was stored."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageDraw, ImageOps, JpegImagePlugin, UnidentifiedImageError

from ontorank.adapters.errors import InputError
from ontorank.adapters.evidence.pictures.collection import Picture
from ontorank.adapters.numeric.arrays import Bools, Floats

MAX_PIXELS = 175_000_000
MAX_JPEG_PIXELS = 500_000_000
"""This limit is higher because a JPEG is shrunk while it is decoded."""

# Pillow's other formats are left out, since some of them run other programs.
_FORMATS = ("PNG", "GIF", "BMP", "TIFF", "WEBP", "AVIF", "JPEG2000", "PPM")
_JPEG_START = b"\xff\xd8\xff"
_SIDEWAYS = (5, 6, 7, 8)  # the EXIF orientations that swap width and height
_SMALLEST_SIDE = 8
_LIMIT_LOCK = Lock()


class View(NamedTuple):
    """One region of a picture, cropped and scaled."""

    concept: str
    grey: Floats
    """Brightness runs from 0, black, to 255."""
    inside: Bools
    """The pixels that belong to the region."""


@contextmanager
def quiet_decoders() -> Iterator[None]:
    """Silence remarks on size and metadata. Enter it before the threads that decode start."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=r"PIL\.")
        yield


def read_views(picture: Picture, detail: int, side: int) -> list[View]:
    """Return each region at `side` pixels on its longer side, and no sharper than at `detail`.

    Regions under 8 pixels wide or high are left out.
    """
    image, reduction = _read(picture, detail)
    frame = np.array(picture.annotated_size or np.multiply(image.size, reduction))
    views = []
    for region in picture.regions:
        outline = np.array(region.outline or [(0, 0), frame])
        low, high = corners = np.clip([outline.min(axis=0), outline.max(axis=0)], 0, frame)
        if min(high - low) < _SMALLEST_SIDE:
            continue
        left, top, right, bottom = (corners / frame * image.size).ravel()
        size = _fitted(high - low, side)
        blurred = image.resize(_fitted(high - low, detail), box=(left, top, right, bottom))
        inside = Image.new("1", size, not region.outline)
        if region.outline:
            polygon = (outline - low) / (high - low) * size
            ImageDraw.Draw(inside).polygon(polygon.ravel().tolist(), fill=1)
        grey = np.asarray(blurred.resize(size), np.float32)
        views.append(View(region.concept, grey, np.asarray(inside)))
    return views


def _fitted(extent: Floats, side: int) -> tuple[int, int]:
    width, height = np.maximum(np.rint(extent / extent.max() * side), 1)
    return int(width), int(height)


def _read(picture: Picture, detail: int) -> tuple[Image.Image, float]:
    """Return the picture in grey, and how many times smaller it is than in its file."""
    path = picture.path
    try:
        with picture.open() as file:
            image = _open(file)
            size = image.size
            shrink = max(_smallest_share(picture, size) * max(size) / (2 * detail), 1)
            image.draft("L", (math.ceil(size[0] / shrink), math.ceil(size[1] / shrink)))
            if not _was_annotated_on_its_side(picture, image, size):
                ImageOps.exif_transpose(image, in_place=True)
            return _grey(image), max(size) / max(image.size)
    except InputError:
        raise
    except UnidentifiedImageError:
        raise InputError(path, "not a picture in a format that ontorank reads") from None
    except Image.DecompressionBombError:
        limits = f"{MAX_PIXELS // 10**6} megapixels ({MAX_JPEG_PIXELS // 10**6} for a JPEG)"
        raise InputError(path, f"larger than the limit of {limits}") from None
    except Exception as error:  # each decoder fails in ways of its own
        raise InputError(path, getattr(error, "strerror", None) or str(error)) from None


def _open(file: BinaryIO) -> Image.Image:
    is_jpeg = file.read(len(_JPEG_START)) == _JPEG_START
    file.seek(0)
    image = _open_jpeg(file) if is_jpeg else Image.open(file, formats=_FORMATS)
    if image.width * image.height > (MAX_JPEG_PIXELS if is_jpeg else MAX_PIXELS):
        raise Image.DecompressionBombError
    return image


def _open_jpeg(file: BinaryIO) -> Image.Image:
    """Read a JPEG's header without Pillow's own limit, which a phone's camera exceeds."""
    with _LIMIT_LOCK:  # The limit holds for the whole process, so it is put back at once.
        limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            return JpegImagePlugin.JpegImageFile(file)
        finally:
            Image.MAX_IMAGE_PIXELS = limit


def _smallest_share(picture: Picture, size: tuple[int, int]) -> float:
    """Return the smallest region's longer side, as a share of the picture's."""
    whole = max(picture.annotated_size or size)
    extents = [np.ptp(r.outline, axis=0).max() for r in picture.regions if r.outline]
    return min([whole, *extents]) / whole


def _was_annotated_on_its_side(picture: Picture, image: Image.Image, size: tuple[int, int]) -> bool:
    """Return whether the annotation ignores the picture's EXIF rotation, as older tools do."""
    is_sideways = image.getexif().get(ExifTags.Base.Orientation) in _SIDEWAYS
    return is_sideways and picture.annotated_size == size and size[0] != size[1]


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Pillow would clip these at 255, and few fill their whole range.
        deep = np.nan_to_num(np.array(image, np.float32), copy=False, posinf=0, neginf=0)
        deep -= deep.min()
        deep *= 255 / (deep.max() or 1)
        return Image.fromarray(np.rint(deep, out=deep).astype(np.uint8))
    if image.has_transparency_data:
        layer = image.convert("LA")
        paper = Image.new("L", image.size, 255)
        paper.paste(layer, mask=layer)
        return paper
    return image.convert("L")
