"""A large RDF/XML document is cut between its root's children, and parsed in several processes.

The places to cut are guessed from the indentation. A wrong guess leaves a tag or a comment open,
which the parser refuses, and the document is then read whole.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import pairwise

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris.vocabulary import BLANK
from ontorank.adapters.readers.interpret.triples import Need, Triples
from ontorank.adapters.readers.syntaxes.documents import Document
from ontorank.adapters.readers.syntaxes.rdf import from_quads, needs_axioms, open_quads, read_rdf
from ontorank.adapters.runtime import parallel

_LEAST_PART_BYTES = 1_500_000
_BETWEEN_TAGS = rb"(?:\s|<\?.*?\?>|<!--.*?-->)*+"
_ROOT = re.compile(
    rb"""%b<([\w.-]+:RDF)\s(?:[^>"']|"[^"]*"|'[^']*')*+>""" % _BETWEEN_TAGS, re.DOTALL
)
_SPACE = re.compile(_BETWEEN_TAGS, re.DOTALL)
_NODE_ID = re.compile(rb"""nodeID\s*=\s*["']([^"']*)""")


def read_in_parts(document: Document, need: Need, most: int) -> Triples:
    """Return the triples that `read_rdf` does, with up to `most` processes."""
    count = min(most, len(document.data) // _LEAST_PART_BYTES) if parallel.can_fork() else 1
    if len(parts := _parts(document.data, count)) < 2:
        return read_rdf(document, need)
    read = partial(_read, document, needs_axioms(document, need))
    try:
        with ExitStack() as running:
            others = [parallel.started(partial(_read_apart, read, part)) for part in parts[1:]]
            waits = list(map(running.enter_context, others))
            triples = read(parts[0])
            for nodes, part in (wait() for wait in waits):
                triples.add_as(part, triples.number(nodes))
            return triples
    except InputError:
        return read_rdf(document, need)  # which mends it, or gives the error its right line


def _parts(data: bytes, count: int) -> list[list[memoryview]]:
    """Return the pieces of up to `count` documents, each of which has the root's tags."""
    root = _ROOT.match(data)
    if not root or not (space := _SPACE.match(data, root.end())):
        return []
    indent = space[0].rpartition(b"\n")[2]
    if not indent.isspace():
        return []
    child_end = re.compile(rb"\n%b</[^>]+>" % indent)
    found = (child_end.search(data, len(data) * n // count) for n in range(1, count))
    cuts = [root.end(), *sorted({end.end() for end in found if end and end.start() > root.end()})]
    whole, closing = memoryview(data), memoryview(b"</%b>" % root[1])
    opening = whole[: root.end()]
    closed = [[opening, whole[start:end], closing] for start, end in pairwise(cuts)]
    return [*closed, [opening, whole[cuts[-1] :]]]


def _read(document: Document, with_axioms: bool, pieces: list[memoryview]) -> Triples:
    with open_quads(document._replace(data=b"".join(pieces))) as quads:
        triples = from_quads(quads, with_axioms)
        triples.prefixes = quads.prefixes
    return triples


def _read_apart(
    read: Callable[[list[memoryview]], Triples], pieces: list[memoryview]
) -> tuple[list[str], Triples]:
    """Return a part's nodes in the order of their numbers, and its triples.

    The parser's own labels for blank nodes are marked, since forks may draw the same random ones.
    """
    triples, labels = read(pieces), b" ".join(set(_NODE_ID.findall(pieces[1])))
    if b"&" in labels:
        raise InputError("a part", "a blank node's label is escaped")
    written = {BLANK + label for label in labels.decode().split(" ")}
    mark = f" {os.urandom(8).hex()}"
    nodes = [n + mark if n.startswith(BLANK) and n not in written else n for n in triples.numbers]
    return nodes, replace(triples, numbers=defaultdict())
