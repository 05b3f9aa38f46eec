"""The code that MELT's two ways to call a matcher share: the command and the web service."""

from pathlib import Path

from ontorank.adapters.mappings.alignment_format import write_alignment
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.runtime.files import PathLike
from ontorank.alignment.aligner import align


def match(source: Ontology, target: Ontology, known: PathLike | None) -> bytes:
    """Align, and return the Alignment format in ASCII, which survives any platform's encoding."""
    links = align(source, target, examples=known)
    return b"".join(write_alignment(links)).decode().encode("ascii", "xmlcharrefreplace")


def fetch(url: str, path: Path) -> Path:
    """Download a URL to `path`, and return that."""
    from ontorank.adapters.readers.download import download

    path.write_bytes(download(url).data)
    return path
