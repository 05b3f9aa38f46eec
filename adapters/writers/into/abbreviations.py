"""Spelling the lines that are added to a file with that file's own prefixes."""

import re
from collections.abc import Mapping
from html import escape, unescape

from ontorank.adapters.iris.link_vocabulary import PREFIXES
from ontorank.adapters.readers.syntaxes.documents import Syntax
from ontorank.adapters.writers.into.quads import TURTLE_FAMILY

_STRING = r'"(?:[^"\\]|\\.)*+"'
_NAME = r"(?:[A-Za-z][\w-]*)?"
_LOCAL = r"\w(?:[\w.-]*[\w-])?"  # safe in Turtle and in OWL's syntaxes alike
_IN_FULL = re.compile(rf"{_STRING}|<([^>]*)>")
_PREFIXED = re.compile(rf"{_STRING}|<[^>]*>|(?<![\w-])({_NAME}):({_LOCAL})", re.ASCII)
_IS_LOCAL = re.compile(_LOCAL, re.ASCII).fullmatch
_FUNCTIONAL_PREFIX = re.compile(rf"(?m)^Prefix\(({_NAME}):=<([^>]*)>\)")
_OWL_XML_PREFIX = re.compile(r'<!--.*?-->|<Prefix name="([A-Za-z][\w-]*)" IRI="([^"]*)"', re.DOTALL)
_XML_IN_FULL = re.compile(r'<IRI>([^<]*)</IRI>|(?<= )IRI="([^"]*)"')
_XML_PREFIXED = re.compile(r'<AbbreviatedIRI>([^<]*)</AbbreviatedIRI>|abbreviatedIRI="([^"]*)"')
_RDF_ROOT = re.compile(r"<!--.*?-->|<(?:[\w.-]+:)?RDF\s([^>]*)>", re.DOTALL)
_XMLNS = re.compile(r"""\sxmlns:(\w+)=["']([^"']*)["']""")
_HEAD_BYTES = 1 << 16  # prefixes that are declared later than this are not used


class Abbreviations:
    """A file's prefixes. Those of Turtle may be declared anywhere, so its parser gives them."""

    def __init__(self, data: bytes, syntax: Syntax, parsed: Mapping[str, str]) -> None:
        self._syntax = syntax
        head = data[:_HEAD_BYTES].decode(errors="replace")
        declared: dict[str, str] = {}
        if syntax in TURTLE_FAMILY:  # Our own are declared again before the lines that use them.
            declared = {**parsed, **PREFIXES}
        elif syntax == Syntax.FUNCTIONAL:
            declared = dict(_FUNCTIONAL_PREFIX.findall(head))
        elif syntax == Syntax.OWL_XML:
            declared = {name: unescape(iri) for name, iri in _OWL_XML_PREFIX.findall(head) if name}
        elif syntax == Syntax.RDF_XML:
            declared = dict(_XMLNS.findall(" " + next(filter(None, _RDF_ROOT.findall(head)), "")))
        self._namespaces = declared
        # A prefix of a local file may be relative, and would then move with the file.
        usable = [
            (name, iri)
            for name, iri in declared.items()
            if re.fullmatch(_NAME, name, re.ASCII) and re.match(r"(?!file:)\w+:", iri)
            if not (syntax in TURTLE_FAMILY and iri in PREFIXES.values())
        ]
        self._longest_first = sorted(usable, key=lambda pair: (-len(pair[1]), len(pair[0])))

    def shorten(self, lines: str) -> str:
        """Use the file's prefixes in lines that have whole IRIs."""
        if self._syntax == Syntax.RDF_XML:  # Only names of elements can have a prefix.
            return _XMLNS.sub(lambda m: "" if self._namespaces.get(m[1]) == m[2] else m[0], lines)
        if self._syntax == Syntax.OWL_XML:
            return _XML_IN_FULL.sub(self._shorter_xml, lines)
        return _IN_FULL.sub(lambda m: self._curie(m[1] or "") or m[0], lines)

    def in_full(self, line: str) -> str:
        """Return a form of a line that is the same whichever prefixes it was spelled with."""
        if self._syntax == Syntax.RDF_XML:
            return _XMLNS.sub("", line)
        if self._syntax == Syntax.OWL_XML:
            return _XML_PREFIXED.sub(self._longer_xml, line)
        return _PREFIXED.sub(self._longer, line)

    def _curie(self, iri: str) -> str | None:
        for name, namespace in self._longest_first:
            if iri.startswith(namespace) and _IS_LOCAL(iri, len(namespace)):
                return f"{name}:{iri[len(namespace) :]}"
        return None

    def _longer(self, term: re.Match[str]) -> str:
        return f"<{self._namespaces[term[1]]}{term[2]}>" if term[1] in self._namespaces else term[0]

    def _shorter_xml(self, term: re.Match[str]) -> str:
        if not (curie := self._curie(unescape(term[1] or term[2] or ""))):
            return term[0]
        return (
            f"<AbbreviatedIRI>{curie}</AbbreviatedIRI>" if term[1] else f'abbreviatedIRI="{curie}"'
        )

    def _longer_xml(self, term: re.Match[str]) -> str:
        name, _, local = (term[1] or term[2] or "").partition(":")
        iri = escape(self._namespaces.get(name, "") + local)
        return f"<IRI>{iri}</IRI>" if term[1] else f'IRI="{iri}"'
