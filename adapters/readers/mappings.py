"""Links from a file, whoever wrote it. The content decides the format."""

from ontorank.adapters.files import PathLike, read_text
from ontorank.adapters.links import Links
from ontorank.adapters.readers.alignment_format import parse_alignment


def read_mappings(path: PathLike) -> Links:
    return parse_alignment(read_text(path), path)
