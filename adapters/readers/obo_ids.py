"""OBO identifiers as IRIs, by section 5.9 of the OBO 1.4 specification."""

from collections.abc import Mapping

from ontorank.adapters.readers.vocabulary import OBO, OBO_IN_OWL, OWL, RDF, RDFS, XSD

_BUILT_IN = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "xsd": XSD, "oboInOwl": OBO_IN_OWL}
_SCHEMES = ("http", "https", "ftp", "urn", "file")


def expand_id(identifier: str, idspaces: Mapping[str, str], unprefixed: str = OBO) -> str:
    prefix, colon, local = identifier.partition(":")
    if not colon:
        return unprefixed + identifier
    if prefix in _SCHEMES or local.startswith("//"):
        return identifier
    if namespace := idspaces.get(prefix) or _BUILT_IN.get(prefix):
        return namespace + local
    return f"{OBO}{prefix}_{'#' if '_' in local else ''}{local}"
