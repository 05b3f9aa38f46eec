"""Finds which pictures show which concepts, by their folder's name or by an annotation."""

import io
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.evidence.pictures.labelme import Region, embedded_picture, read_annotation
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.runtime.progress import progress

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
            return io.BytesIO(embedded_picture(self.path))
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
