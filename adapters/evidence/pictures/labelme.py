"""Annotated regions of pictures, from LabelMe's XML and labelme's JSON."""

import base64
import json
import math
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple
from xml.etree import ElementTree

from ontorank.adapters.errors import InputError
from ontorank.adapters.runtime.files import read_text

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


def embedded_picture(path: Path) -> bytes:
    """Return the picture that an annotation file holds."""
    annotation = read_annotation(path)
    return base64.b64decode(annotation.embedded or "") if annotation else b""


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
