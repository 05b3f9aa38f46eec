"""What MELT's two ways to call a matcher share: the command, and the web service."""

from pathlib import Path

from ontorank.adapters.mappings.alignment_format import write_alignment
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.runtime.files import PathLike
from ontorank.alignment.aligner import align


def match(source: Ontology, target: Ontology, known: PathLike | None) -> bytes:
    """The Alignment format, in ASCII: MELT copies a command's output in the platform's encoding."""
    links = align(source, target, examples=known)
    return b"".join(write_alignment(links)).decode().encode("ascii", "xmlcharrefreplace")


def fetch(url: str, path: Path) -> Path:
    from ontorank.adapters.readers.download import download

    path.write_bytes(download(url).data)
    return path
