"""Writing statements as Turtle, N-Triples, RDF/XML and JSON-LD.

Each description takes whole lines, so that it can be added to a file and taken out again.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from html import escape
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from ontorank.adapters.iris.link_vocabulary import OWN, PREFIXES, XSD
from ontorank.adapters.iris.local_files import is_on_this_computer, reference, warn_of_path
from ontorank.adapters.iris.vocabulary import DCTERMS
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.runtime.progress import progress
from ontorank.adapters.writers import triples as rdf
from ontorank.adapters.writers.checksums import with_footer
from ontorank.adapters.writers.triples import DOUBLE, TYPE, Assertion, Description, Pair, text_of

_ROWS_PER_BLOCK = 2048
_PLACEHOLDER = re.compile("[\0-\3]")
_STRING = f"^^<{XSD}string>"  # a plain literal would take on the language of its document
SIGNATURE = "Links by ontorank"
XML_FOOT = f"<!-- {SIGNATURE}, checksum %08x -->\n"

# Most terms and pairs are vocabulary and provenance, which recur in every row.
_cached = lru_cache(maxsize=1024)


class Layout(NamedTuple):
    """How one RDF syntax begins a file, spells a description, and ends the file."""

    head: str
    line: Callable[[Description], str]
    foot: str  # a template for the checksum of all that comes before it
    escape: Callable[[str], str] = str  # what `line` does to an IRI

    def write(
        self,
        descriptions: Iterable[Description],
        assertions: Sequence[Assertion] = (),
        mapping_set: str = "",
    ) -> Iterator[bytes]:
        """Write a whole file, in chunks: the descriptions, and then each link with its axiom.

        With the node of a `mapping_set`, the axioms are listed as its records.
        """
        if mapping_set:
            header = *rdf.described(rdf.SET_DECLARATIONS), (mapping_set, rdf.SET_HEADER)
            descriptions = *descriptions, *header
        start = self.head + "".join(map(self.line, descriptions))
        if start == N_TRIPLES.head and not assertions:  # readers know an empty result by this
            return iter([start.encode()])
        blocks = (
            "".join(self._lines(assertion, mapping_set) for assertion in assertions[block])
            for block in progress(row_blocks(len(assertions), _ROWS_PER_BLOCK), "writing")
        )
        return with_footer(map(str.encode, chain([start], blocks)), self.foot)

    def relative_to(self, base: str) -> "Layout":
        """Return this layout for a file at `base`, with local files' terms named relative to it."""

        def spelled(iri: str) -> str:
            if not is_on_this_computer(iri):
                return iri
            if (short := iri if self is N_TRIPLES else reference(iri, base)) == iri:
                warn_once(iri.partition("#")[0])
            return short

        def term(text: str) -> str:
            return f"<{spelled(text[1:-1])}>" if text[0] == "<" else text

        def line(description: Description) -> str:
            subject, pairs = description
            return self.line((term(subject), [(name, term(value)) for name, value in pairs]))

        warn_once = cache(warn_of_path)
        return self._replace(line=line, escape=lambda iri: self.escape(spelled(iri)))

    def _lines(self, assertion: Assertion, mapping_set: str) -> str:
        """Spell a link and its axiom, by filling in a template that many links share."""
        (subject, predicate, object_), annotations = assertion
        scored_by, score = annotations[0]
        if scored_by not in rdf.SCORES:
            return _spelled(self.line, assertion, assertion.checksum(), mapping_set)
        template, in_order = _template(
            self.line, predicate, scored_by, annotations[1:], mapping_set
        )
        iris = self.escape(subject[1:-1]), self.escape(object_[1:-1])
        return template % in_order((*iris, score[1 : -len(DOUBLE) - 1], assertion.checksum()))


def _spelled(
    line: Callable[[Description], str], assertion: Assertion, checksum: str, mapping_set: str
) -> str:
    axiom = assertion.axiom(checksum)
    listing = line((mapping_set, [(rdf.MAPPINGS, axiom[0])])) if mapping_set else ""
    return line(assertion.stated()) + line(axiom) + listing


@_cached
def _template(
    line: Callable[[Description], str],
    predicate: str,
    scored_by: str,
    shared: tuple[Pair, ...],
    mapping_set: str,
) -> tuple[str, Callable[[tuple[str, ...]], tuple[str, ...]]]:
    """Return a link's lines as a % template, and a function that orders the values for it.

    The lines are spelled with the control characters 0 to 3 as subject, object, score and checksum.
    """
    blank = Assertion(("<\0>", predicate, "<\1>"), ((scored_by, f'"\2"{DOUBLE}'), *shared))
    text = _spelled(line, blank, "\3", mapping_set).replace("%", "%%")
    return _PLACEHOLDER.sub("%s", text), itemgetter(*map(ord, _PLACEHOLDER.findall(text)))


@_cached
def _short(term: str) -> str:
    """Shorten a term of our vocabulary to a prefixed name, and leave any other as it is."""
    for prefix, namespace in PREFIXES.items():
        if term.startswith(namespace, 1) and (name := term[len(namespace) + 1 : -1]).isidentifier():
            return f"{prefix}:{name}" if name.isascii() and term[0] == "<" else term
    return term


def _n_triples(description: Description) -> str:
    subject, pairs = description
    return "".join([f"{subject} {predicate} {value} .\n" for predicate, value in pairs])


def _turtle(description: Description) -> str:
    subject, pairs = description
    return f"{subject} {' ; '.join(map(_turtle_pair, pairs))} .\n"


@_cached
def _turtle_pair(pair: Pair) -> str:
    predicate, value = pair
    if value.endswith(DOUBLE):
        value = value.removesuffix(DOUBLE) + "^^xsd:double"
    elif value.startswith(_VOCABULARY):
        value = _short(value)
    return f"{'a' if predicate == TYPE else _short(predicate)} {value}"


def _rdf_xml(description: Description, declarations: str = "", indent: str = "") -> str:
    """Spell a description in one line or, with an `indent`, in one for each property."""
    subject, pairs = description
    start = f'<rdf:Description rdf:about="{escape(subject[1:-1])}"{declarations}>'
    line_break = "\n" if indent else ""
    content = (line_break + indent).join([start, *map(_xml_pair, pairs)])
    return f"{content}{line_break}</rdf:Description>\n"


def embedded_rdf_xml(description: Description) -> str:
    """Spell a description as RDF/XML that means the same in any document.

    It is in ASCII, and has its own namespaces and datatypes. An axiom takes several lines.
    """
    prefixes = {"rdf"} | {_short(predicate).partition(":")[0] for predicate, _ in description[1]}
    declarations = "".join(f' xmlns:{prefix}="{PREFIXES[prefix]}"' for prefix in sorted(prefixes))
    subject, pairs = description
    typed = [(name, value + _STRING if value[-1] == '"' else value) for name, value in pairs]
    lines = _rdf_xml((subject, typed), declarations, indent="    " if len(pairs) > 1 else "")
    return lines.encode("ascii", "xmlcharrefreplace").decode()


@_cached
def _xml_pair(pair: Pair) -> str:
    name, value = _short(pair[0]), pair[1]
    if name == rdf.LICENSE:  # The head declares no prefix for it.
        name = f'license xmlns="{DCTERMS}"'
    if value[0] == "<":
        return f'<{name} rdf:resource="{escape(value[1:-1])}"/>'
    datatype = "" if value[-1] == '"' else f' rdf:datatype="{value.rpartition("<")[2][:-1]}"'
    return f"<{name}{datatype}>{escape(text_of(value))}</{name}>"


def _json_ld(description: Description) -> str:
    subject, pairs = description
    return f',\n{{"@id": "{subject[1:-1]}", {", ".join(map(_json_pair, pairs))}}}'


@_cached
def _json_pair(pair: Pair) -> str:
    predicate, value = pair
    if predicate == TYPE:
        return f'"@type": "{value[1:-1]}"'
    if value[0] == "<":
        value = f'{{"@id": "{value[1:-1]}"}}'
    elif value.endswith(DOUBLE):
        value = f'{{"@value": {value.removesuffix(DOUBLE)}, "@type": "{XSD}double"}}'
    return f'"{predicate[1:-1]}": {value}'


_VOCABULARY = tuple(f"<{namespace}" for namespace in PREFIXES.values())
_TURTLE_PREFIXES = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items())
_XML_PREFIXES = "".join(f'\n  xmlns:{name}="{iri}"' for name, iri in PREFIXES.items())

N_TRIPLES = Layout(f"# {SIGNATURE}\n", _n_triples, f"# {SIGNATURE}, checksum %08x\n")
TURTLE = Layout(f"# {SIGNATURE}\n{_TURTLE_PREFIXES}\n", _turtle, N_TRIPLES.foot)
RDF_XML = Layout(
    f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {SIGNATURE} -->\n<rdf:RDF{_XML_PREFIXES}>\n',
    _rdf_xml,
    f"{XML_FOOT}</rdf:RDF>\n",
    escape,
)
# An array, since the OWL API fails on an object. Its first node lets all others begin with a comma.
JSON_LD = Layout(f'[{{"@id": "{OWN}"}}', _json_ld, f',\n{{"@id": "{OWN}checksum:%08x"}}\n]\n')
LAYOUTS = {".ttl": TURTLE, ".owl": RDF_XML, ".nt": N_TRIPLES, ".jsonld": JSON_LD}
