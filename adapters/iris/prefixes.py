"""Prefixes, which turn CURIEs such as `skos:exactMatch` into IRIs and back."""

import re
from collections.abc import Mapping
from itertools import repeat
from operator import add
from string import digits
from urllib.parse import unquote

from ontorank.adapters.iris.vocabulary import OBO, OBO_IN_OWL, OWL, RDF, RDFS, SKOS, XSD

_IN_OBO = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "xsd": XSD, "skos": SKOS, "oboInOwl": OBO_IN_OWL}
_SCHEMES = {"http", "https", "ftp", "urn", "file"}
_FOUNDRY_IRI = re.compile(re.escape(OBO) + r"([A-Za-z][\w-]*?)_(?:#(.+)|([^_#]+))")
_NAMESPACE = re.compile(r".*/obo/[A-Za-z]\w*_(?=\d+$)|[^#]*#|.*[/:]")
_PREFIX = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
# The `sssom` package drops a CURIE with such characters, and escaping them would change the IRI.
_UP_TO_LAST_UNFIT = re.compile(r".*(?:[^ -~]|[][#]|%(?![0-9A-Fa-f]{2}))")
# YAML would read these prefixes as Booleans or as null.
_YAML_WORDS = ("y", "n", "yes", "no", "on", "off", "true", "false", "null")


class Prefixes:
    """A prefix map, which grows when it is asked to shorten an IRI of a new namespace.

    A new prefix takes its name from `preferred` if that has the namespace, and else from the IRI.
    """

    def __init__(
        self, namespaces: Mapping[str, str], preferred: Mapping[str, str] | None = None
    ) -> None:
        self.namespaces = dict(namespaces)
        self._any_case = {name.casefold(): iri for name, iri in namespaces.items()}
        self._prefix_of = {iri: name for name, iri in reversed(self.namespaces.items())}
        self._preferred = {
            iri: name for name, iri in (preferred or {}).items() if _PREFIX.fullmatch(name)
        }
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
        # Most IRIs are the previous namespace and a number, which is quick to see.
        if not (local != iri and local.isascii() and local.isdigit()):
            namespace = namespace_of(iri)
            unfit = _UP_TO_LAST_UNFIT.match(iri, len(namespace))
            self._latest = iri[: unfit.end()] if unfit else namespace
            if self._latest not in self._prefix_of:
                self._declare(self._latest)
        return f"{self._prefix_of[self._latest]}:{iri[len(self._latest) :]}"

    def _declare(self, namespace: str) -> None:
        path = re.sub(r"\.(owl|rdf|ttl|obo|urdf)\b", "", namespace).replace("-", "_")
        words = [word.rstrip("_") for word in _PREFIX.findall(path)] or ["ns"]
        wanted = name = self._preferred.get(namespace, words[-1])
        while name.casefold() in self._any_case or name.casefold() in _YAML_WORDS:
            name = f"{wanted}{len(self.namespaces)}" if name == wanted else name + "_"
        self.namespaces[name] = self._any_case[name.casefold()] = namespace
        self._prefix_of[namespace] = name


def contract_iri(iri: str) -> str:
    """Return the identifier that an IRI of the OBO Foundry stands for, or else the IRI itself."""
    parts = _FOUNDRY_IRI.fullmatch(iri)
    return f"{parts[1]}:{unquote(parts[2] or parts[3])}" if parts else iri


def namespace_of(iri: str) -> str:
    """Return all but an IRI's local name. An OBO identifier's prefix is part of its namespace."""
    return match.group() if (match := _NAMESPACE.match(iri)) else ""
