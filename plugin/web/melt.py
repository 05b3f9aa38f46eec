"""The code that MELT's two ways to call a matcher share: the command and the web service."""

import re
from pathlib import Path

from ontorank.adapters.mappings.alignment_format import write_alignment
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.runtime.files import PathLike, read_bytes
from ontorank.alignment.aligner import align


def match(source: Ontology, target: Ontology, known: PathLike | None) -> bytes:
    """Align, and return the Alignment format in ASCII, which survives any platform's encoding."""
    links = align(source, target, examples=None if known is None or _is_empty(known) else known)
    return b"".join(write_alignment(links)).decode().encode("ascii", "xmlcharrefreplace")


def _is_empty(alignment: PathLike) -> bool:
    """Tell an alignment without cells, which MELT passes on when an earlier matcher found none."""
    data = read_bytes(alignment)
    return re.search(rb"[<:]Alignment[\s>/]", data) is not None and b"entity1" not in data


def fetch(url: str, path: Path) -> Path:
    """Download a URL to `path`, and return that."""
    from ontorank.adapters.readers.download import download

    path.write_bytes(download(url).data)
    return path
