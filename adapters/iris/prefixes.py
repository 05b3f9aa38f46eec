"""Prefixes, which turn CURIEs such as `skos:exactMatch` into IRIs and back."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import repeat
from operator import add
from string import digits
from unicodedata import normalize
from urllib.parse import unquote

from ontorank.adapters.iris.registry import registered_prefix
from ontorank.adapters.iris.vocabulary import OBO, OBO_IN_OWL, OWL, RDF, RDFS, SKOS, XSD

_IN_OBO = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "xsd": XSD, "skos": SKOS, "oboInOwl": OBO_IN_OWL}
_SCHEMES = {"http", "https", "ftp", "urn", "file"}
_FOUNDRY_IRI = re.compile(re.escape(OBO) + r"([A-Za-z][\w-]*?)_(?:#(.+)|([^_#]+))")
_NAMESPACE = re.compile(r".*/obo/[A-Za-z]\w*_(?=\d+$)|[^#]*#|.*[/:]")
# An identifier such as NCIT_C12434. A file's name and a word, as in "has_part", are not one.
_FOUNDRY_NAMESPACE = re.compile(re.escape(OBO) + r"[A-Za-z]\w*_(?=[^_#/]*\d[^_#/]*$)")
_BEFORE_ACCESSION = re.compile(r"[^_]*_|\D+(?=\d+$)")  # as in "EFO_0000001" and "fma7088"
PREFIX = re.compile(r"[A-Za-z][A-Za-z0-9_.-]*")
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_GENERATED = re.compile(r"(?:ns|default|j\.)\d+")  # what serializers call a namespace
# These parts of an IRI say nothing about whose namespace it is.
_COMMONPLACE = re.compile(
    r"https?|urn|www|org|com|net|edu|gov|io|owl|rdf|ttl|obo|urdf|xml|ns|id|def|data|core|v\d+|"
    r"ontolog(?:y|ies)|resources?|vocab(?:s|ulary)?|schemas?|terms?|class(?:es)?|entity|concepts?",
    re.IGNORECASE,
)
# The `sssom` package drops a CURIE with such characters, and escaping them would change the IRI.
_UP_TO_LAST_UNFIT = re.compile(r".*(?:[^ -~]|[][#]|%(?![0-9A-Fa-f]{2}))")
# YAML would read these prefixes as Booleans or as null.
_YAML_WORDS = ("y", "n", "yes", "no", "on", "off", "true", "false", "null")


class UsualPrefixes:
    """Shortens IRIs by prefixes that someone has given them, and makes none up.

    The longest namespace wins, so an IRI is `NCIT:C12434` although its file declares `obo`. Its
    prefix comes from the first of `declared` that has it, or else from the OBO Foundry's rule or
    from the registry.
    """

    def __init__(self, *declared: Mapping[str, str]) -> None:
        self._prefix_of = {
            namespace: name
            for prefixes in reversed(declared)
            for name, namespace in reversed(list(prefixes.items()))
            if PREFIX.fullmatch(name) and not _GENERATED.fullmatch(name)
        }
        self._lengths = sorted(set(map(len, self._prefix_of)), reverse=True)

    def split(self, iri: str) -> tuple[str, str] | None:
        """Return the prefix and the namespace of an IRI, if it has a known one."""
        starts = (iri[:length] for length in self._lengths if length < len(iri))
        declared = next(filter(self._prefix_of.__contains__, starts), "")
        if foundry := _FOUNDRY_NAMESPACE.match(iri):
            if foundry.end() > len(declared):
                return foundry[0][len(OBO) : -1], foundry[0]
        else:
            plain = namespace_of(iri)
            longer = _BEFORE_ACCESSION.match(iri, len(plain))
            for namespace in (iri[: longer.end()], plain) if longer else (plain,):
                if len(namespace) > len(declared) and (name := registered_prefix(namespace)):
                    return name, namespace
        is_fit = declared and "#" not in iri[len(declared) :]
        return (self._prefix_of[declared], declared) if is_fit else None

    def curie(self, iri: str) -> str:
        """Return an IRI's CURIE. An IRI with no known prefix, or other text, stays as it is."""
        known = self.split(iri)
        return f"{known[0]}:{iri[len(known[1]) :]}" if known else contract_iri(iri)


class Prefixes:
    """A prefix map, which grows when it is asked to shorten an IRI of a new namespace.

    A new prefix is one of `preferred`, or else the usual one, or else it is made from the IRI.
    """

    def __init__(
        self, namespaces: Mapping[str, str], preferred: Mapping[str, str] | None = None
    ) -> None:
        self.namespaces = dict(namespaces)
        self._any_case = {name.casefold(): iri for name, iri in namespaces.items()}
        self._prefix_of = {iri: name for name, iri in reversed(self.namespaces.items())}
        self._usual = UsualPrefixes(namespaces, preferred or {})
        self._namesakes: Counter[str] = Counter()
        self._latest = ""

    def expand(self, curie: str) -> str | None:
        """Return a CURIE's IRI, or None for any other text and for an undeclared prefix.

        The letter case of a prefix matters only between two that differ in nothing else.
        """
        prefix, colon, local = curie.partition(":")
        namespace = self.namespaces.get(prefix) or self._any_case.get(prefix.casefold())
        return namespace + local if colon and namespace and local[:2] != "//" else None

    def expand_obo(self, identifier: str, unprefixed: str = OBO) -> str:
        """Return an OBO identifier's IRI, by section 5.9 of the OBO 1.4 specification.

        An undeclared prefix belongs to the OBO Foundry, and a bare name to `unprefixed`.
        """
        prefix, colon, local = identifier.partition(":")
        if not colon:
            return unprefixed + identifier
        if prefix in _SCHEMES or local[:2] == "//":
            return identifier
        if namespace := self.namespaces.get(prefix) or _IN_OBO.get(prefix):
            return namespace + local
        return f"{OBO}{prefix}_{'#' if '_' in local else ''}{local}"

    def expand_all_obo(self, identifiers: list[str], unprefixed: str) -> list[str]:
        """Expand many OBO identifiers, and those that differ only in closing digits just once."""
        stems = list(map(str.rstrip, identifiers, repeat(digits)))
        expanded = {stem: self.expand_obo(stem, unprefixed) for stem in set(stems)}
        numbers = map(str.removeprefix, identifiers, stems)
        return list(map(add, map(expanded.__getitem__, stems), numbers))

    def compress(self, iri: str) -> str:
        """Return an IRI's CURIE, and add a prefix for its namespace if there is none."""
        local = iri.removeprefix(self._latest)
        # Most IRIs are the previous namespace and a number or a word, which is quick to see.
        is_word = local.isalnum() and local[-1].isalpha() and self._latest.endswith(("#", "/"))
        if not (local != iri and local.isascii() and (local.isdigit() or is_word)):
            name, namespace = self._usual.split(iri) or ("", namespace_of(iri))
            if namespace.endswith("://"):  # a bare host, as an ontology's own IRI may be
                name, namespace = f"{self._name_for(iri)}_ontology", iri
            unfit = _UP_TO_LAST_UNFIT.match(iri, len(namespace))
            self._latest = iri[: unfit.end()] if unfit else namespace
            if self._latest not in self._prefix_of:
                name = name or self._name_for(namespace)
                if unfit:  # So "om:röntgen" becomes "om_ro:ntgen".
                    letters = normalize("NFKD", unfit[0]).encode("ascii", "ignore").decode()
                    name += "_" + "".join(filter(str.isalnum, letters))
                self._declare(name, self._latest)
        return f"{self._prefix_of[self._latest]}:{iri[len(self._latest) :]}"

    def _declare(self, wanted: str, namespace: str) -> None:
        name = wanted
        while name.casefold() in self._any_case or name.casefold() in _YAML_WORDS:
            self._namesakes[wanted] += 1
            name = f"{wanted}{self._namesakes[wanted] + 1}"
        self.namespaces[name] = self._any_case[name.casefold()] = namespace
        self._prefix_of[namespace] = name

    def _name_for(self, namespace: str) -> str:
        """Make up a prefix from a namespace's last telling word, or from two if that is taken."""
        words = [word.rstrip("_") for word in _WORD.findall(namespace.replace("-", "_"))]
        words = [word for word in words if not _COMMONPLACE.fullmatch(word)] or ["ns"]
        return "_".join(words[-2:]) if words[-1].casefold() in self._any_case else words[-1]


def contract_iri(iri: str) -> str:
    """Return the identifier that an IRI of the OBO Foundry stands for, or else the IRI itself."""
    parts = _FOUNDRY_IRI.fullmatch(iri)
    return f"{parts[1]}:{unquote(parts[2] or parts[3])}" if parts else iri


def namespace_of(iri: str) -> str:
    """Return all but an IRI's local name. An OBO identifier's prefix is part of its namespace."""
    return match.group() if (match := _NAMESPACE.match(iri)) else ""
