"""OBO identifiers as IRIs, by section 5.9 of the OBO 1.4 specification."""

import re
from collections.abc import Mapping
from itertools import repeat
from operator import add
from string import digits
from urllib.parse import unquote

from ontorank.adapters.iris.vocabulary import OBO, OBO_IN_OWL, OWL, RDF, RDFS, SKOS, XSD

_BUILT_IN = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "xsd": XSD, "skos": SKOS, "oboInOwl": OBO_IN_OWL}
_SCHEMES = {"http", "https", "ftp", "urn", "file"}
_FOUNDRY_IRI = re.compile(re.escape(OBO) + r"([A-Za-z][\w-]*?)_(?:#(.+)|([^_#]+))")


def expand_id(identifier: str, idspaces: Mapping[str, str], unprefixed: str = OBO) -> str:
    prefix, colon, local = identifier.partition(":")
    if not colon:
        return unprefixed + identifier
    if prefix in _SCHEMES or local[:2] == "//":
        return identifier
    if namespace := idspaces.get(prefix) or _BUILT_IN.get(prefix):
        return namespace + local
    return f"{OBO}{prefix}_{'#' if '_' in local else ''}{local}"


def expand_ids(identifiers: list[str], idspaces: Mapping[str, str], unprefixed: str) -> list[str]:
    """Most identifiers of a file differ in their closing digits alone, which need no work."""
    stems = list(map(str.rstrip, identifiers, repeat(digits)))
    expanded = {stem: expand_id(stem, idspaces, unprefixed) for stem in set(stems)}
    numbers = map(str.removeprefix, identifiers, stems)
    return list(map(add, map(expanded.__getitem__, stems), numbers))


def contract_iri(iri: str) -> str:
    """The identifier that an IRI of the OBO Foundry stands for. Any other stays as it is."""
    parts = _FOUNDRY_IRI.fullmatch(iri)
    return f"{parts[1]}:{unquote(parts[2] or parts[3])}" if parts else iri
