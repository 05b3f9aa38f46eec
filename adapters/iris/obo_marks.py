"""How a line of an OBO file shows that ontorank wrote it.

Its qualifier `source` holds a format version, and then a checksum or the word "accepted".
"""

import re

from ontorank.adapters.iris.link_vocabulary import FORMAT_VERSION, SKOS

MARK = f"ontorank:v{FORMAT_VERSION}:"
ACCEPTED = MARK + "accepted"

_MARKED_LINE = re.compile(
    rb'\n(xref|property_value): *(\S+)[^\n]*[{ ]source="ontorank:v\d+:(\w+)"[^\n]*'
)


def without_proposals(data: bytes) -> bytes:
    """Blank the lines that ontorank proposed, so that a rerun sees what the first run saw.

    A cross-reference that a person accepted is read as the exact match that it stands for.
    """

    def read_as(line: re.Match[bytes]) -> bytes:
        if line[3] != b"accepted":
            return b"\n"
        exact_match = b"\nproperty_value: %bexactMatch %b" % (SKOS.encode(), line[2])
        return exact_match if line[1] == b"xref" else line[0]

    return _MARKED_LINE.sub(read_as, data) if b'source="ontorank:' in data else data
