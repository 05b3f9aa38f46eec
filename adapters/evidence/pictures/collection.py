"""Finds which pictures show which concepts, by a folder's name or by a LabelMe annotation."""

import base64
import io
import json
import math
import os
from collections.abc import Iterable, Iterator
from pathlib import Path, PureWindowsPath
from typing import Any, BinaryIO, NamedTuple
from xml.etree import ElementTree

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.runtime.files import PathLike, read_text
from ontorank.adapters.runtime.progress import progress

MAX_ANNOTATION_BYTES = 256 << 20
_MAX_COORDINATE = 1e7
_CIRCLE_CORNERS = 32

Point = tuple[float, float]


class Region(NamedTuple):
    """The part of a picture that shows a concept."""

    concept: str
    outline: tuple[Point, ...] = ()
    """A polygon, in pixels. Without one, the region is the whole picture."""


class Annotation(NamedTuple):
    """What one annotation file says about its picture."""

    regions: tuple[Region, ...]
    size: tuple[int, int] | None
    """The width and height that the picture had when it was annotated."""
    places: list[Path]
    """Where the picture may be, the likeliest first."""
    embedded: str | None = None
    """The picture itself, in Base64."""


def read_annotation(path: Path) -> Annotation | None:
    """Read an annotation file. Return None if it is XML or JSON of another kind."""
    if path.is_file() and path.stat().st_size > MAX_ANNOTATION_BYTES:
        raise InputError(path, f"larger than the limit of {MAX_ANNOTATION_BYTES >> 20} MB")
    text = read_text(path).lstrip()
    try:
        if path.suffix.lower() == ".xml":
            return _from_xml(ElementTree.fromstring(text), path)
        return _from_json(json.loads(text), path)
    except KeyError as error:
        raise InputError(path, f"an annotation lacks {error}") from None
    except (SyntaxError, ValueError, TypeError, AttributeError, ArithmeticError) as error:
        raise InputError(path, f"not a readable annotation ({error})") from None
    except RecursionError:
        raise InputError(path, "nested too deeply") from None


def _from_xml(root: ElementTree.Element, path: Path) -> Annotation | None:
    if root.tag != "annotation":
        return None
    regions = []
    for item in root.iterfind("object"):
        if _field(item, "deleted") == "1":
            continue
        points = [_point(_field(pt, "x"), _field(pt, "y")) for pt in item.iterfind("polygon/pt")]
        if not points and (box := item.find("segm/box")) is not None:
            ends = ("min", "max")
            points = _box(*(_point(_field(box, f"x{end}"), _field(box, f"y{end}")) for end in ends))
        regions.append(Region(_field(item, "name"), tuple(points)))
    name = PureWindowsPath(_field(root, "filename")).name
    # The LabelMe database mirrors Annotations/ in Images/.
    mirror = Path(*("Images" if part == "Annotations" else part for part in path.absolute().parts))
    size = _size(_field(root, "imagesize/ncols"), _field(root, "imagesize/nrows"))
    return Annotation(_with_area(regions), size, [path.parent / name, mirror.parent / name])


def _from_json(document: Any, path: Path) -> Annotation | None:
    if not isinstance(document, dict) or "shapes" not in document:
        return None
    regions = [Region(str(shape["label"] or ""), _outline(shape)) for shape in document["shapes"]]
    named = PureWindowsPath(document.get("imagePath") or "")  # reads both kinds of slash
    relative = [] if named.anchor else [path.parent.joinpath(*named.parts)]
    size = _size(document.get("imageWidth"), document.get("imageHeight"))
    places = [*relative, path.parent / named.name]
    return Annotation(_with_area(regions), size, places, document.get("imageData"))


def _outline(shape: dict[str, Any]) -> tuple[Point, ...]:
    points = [_point(*point) for point in shape["points"]]
    kind = (shape.get("shape_type") or "polygon").strip().lower()
    if kind in ("rectangle", "mask") and len(points) == 2:
        return tuple(_box(*points))
    if kind == "circle":
        (x, y), rim = points
        radius = math.dist((x, y), rim)
        angles = (math.tau * step / _CIRCLE_CORNERS for step in range(_CIRCLE_CORNERS))
        return tuple((x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles)
    if kind in ("point", "points", "line", "linestrip"):
        return ()
    if kind != "polygon" and len(points) < 3:
        raise ValueError(f"a shape of the unknown type {kind!r}")
    return tuple(points)


def _with_area(regions: list[Region]) -> tuple[Region, ...]:
    return tuple(r for r in regions if r.concept.strip() and len(r.outline) >= 3)


def _field(element: ElementTree.Element, path: str) -> str:
    return element.findtext(path, "").strip()


def _point(x: str | float, y: str | float) -> Point:
    point = float(x), float(y)
    if not all(abs(coordinate) < _MAX_COORDINATE for coordinate in point):
        raise ValueError(f"a point at {point}")
    return point


def _box(first: Point, second: Point) -> list[Point]:
    return [first, (second[0], first[1]), second, (first[0], second[1])]


def _size(width: Any, height: Any) -> tuple[int, int] | None:
    size = int(float(width or 0)), int(float(height or 0))
    return size if min(size) > 0 else None


# Some of these cannot be decoded. They are listed so that a warning names their files.
_PICTURE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".gif", ".bmp", ".tif", ".tiff", ".webp"),
    *(".avif", ".jp2", ".pbm", ".pgm", ".ppm", ".heic", ".heif", ".jxl", ".dng", ".svg"),
)
_ANNOTATION_SUFFIXES = (".xml", ".json")


class Picture(NamedTuple):
    """A picture's file, and the regions of it that show concepts."""

    path: Path
    regions: tuple[Region, ...]
    annotated_size: tuple[int, int] | None = None
    is_embedded: bool = False
    """Whether `path` is an annotation that holds the picture."""
    sent: bytes | InputError | None = None
    """On a cluster's worker, this is the file's content, or why it could not be read."""

    def open(self) -> BinaryIO:
        if isinstance(self.sent, InputError):
            raise self.sent
        if self.sent is not None:
            return io.BytesIO(self.sent)
        if self.is_embedded:
            annotation = read_annotation(self.path)
            return io.BytesIO(base64.b64decode((annotation and annotation.embedded) or ""))
        return self.path.open("rb")

    def __reduce__(self) -> tuple[Any, ...]:
        """A picture travels with its content, since a cluster's workers do not see our files."""
        sent: bytes | InputError
        try:
            with self.open() as file:
                sent = file.read()
        except InputError as error:
            sent = error
        except (OSError, ValueError) as error:
            sent = InputError(self.path, getattr(error, "strerror", None) or str(error))
        return Picture, tuple(self._replace(sent=sent))


def is_picture_source(path: PathLike) -> bool:
    """Return whether the path is a folder or an annotation, as opposed to saved models."""
    return Path(path).is_dir() or Path(path).suffix.lower() in _ANNOTATION_SUFFIXES


def find_pictures(sources: Iterable[PathLike]) -> list[Picture]:
    """List the pictures under folders, at any depth, and those of annotation files, undecoded.

    A picture without an annotation shows the concept that its folder is named for.
    """
    files: dict[Path, None] = {}
    for source in sources:
        found = _files_of(Path(source))
        if not found:
            raise InputError(source, "holds no pictures and no LabelMe annotations")
        files |= dict.fromkeys(found)
    plain = [path for path in files if path.suffix.lower() in _PICTURE_SUFFIXES]
    annotations = [path for path in files if path.suffix.lower() in _ANNOTATION_SUFFIXES]

    pictures = []
    annotated: set[Path] = set()
    for path in progress(annotations, "reading annotations"):
        try:
            annotation = read_annotation(path)
        except InputError as error:
            warn(f"skipped {error}")
            annotated.update(_same_named(path))
            continue
        if annotation is None:
            continue
        # Files get renamed after they are annotated, but in pairs.
        place = next(filter(os.path.isfile, [*annotation.places, *_same_named(path)]), None)
        if place:
            annotated.add(_normal(place))
        if annotation.embedded:
            pictures.append(Picture(path, annotation.regions, annotation.size, is_embedded=True))
        elif place:
            pictures.append(Picture(place, annotation.regions, annotation.size))
        else:
            warn(f"skipped {path}: its picture, {annotation.places[0].name}, is missing")
    pictures += [Picture(p, (Region(p.parent.name),)) for p in plain if p not in annotated]
    return pictures


def _normal(path: Path) -> Path:
    """Make a path absolute without resolving links, since a link's name may be the concept's."""
    return Path(os.path.normpath(path.absolute()))


def _same_named(annotation: Path) -> list[Path]:
    return [annotation.with_suffix(case) for s in _PICTURE_SUFFIXES for case in (s, s.upper())]


def _files_of(source: Path) -> list[Path]:
    if not source.exists():
        raise InputError(source, "no such file or folder")
    paths = _walk(_normal(source)) if source.is_dir() else [_normal(source)]
    return [p for p in paths if p.suffix.lower() in _PICTURE_SUFFIXES + _ANNOTATION_SUFFIXES]


def _walk(top: Path) -> Iterator[Path]:
    def skip(error: OSError) -> None:
        warn(f"skipped {error.filename}: {error.strerror}")

    for name, folders, files in os.walk(top, onerror=skip, followlinks=True):
        folder = Path(name)
        if folder.is_symlink() and any(map(folder.samefile, folder.parents)):
            folders.clear()  # a link back up would never end
            continue
        unwanted = {"__MACOSX", *(("Masks", "Scribbles") if "Annotations" in folders else ())}
        folders[:] = sorted(f for f in folders if not f.startswith(".") and f not in unwanted)
        yield from (folder / file for file in sorted(files) if not file.startswith("."))
