"""What a user says of a mapping set that ontorank writes: its prefixes, licence, name and maker."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ontorank.adapters.errors import InputError, OntorankError
from ontorank.adapters.iris.link_vocabulary import PREFIXES, legal_iri, looks_like_iri
from ontorank.adapters.iris.prefixes import PREFIX
from ontorank.adapters.mappings.sssom_metadata import parse_yaml
from ontorank.adapters.runtime.files import PathLike, read_text

_ORCID = re.compile(
    r"(?:orcid:|(?:https?://)?orcid\.org/)?((?:\d{4}-){3}\d{3}[\dX])", re.IGNORECASE
)


class SetOptions(NamedTuple):
    """The user's choices, checked. An empty value leaves the choice to ontorank."""

    prefix_map: Mapping[str, str] = {}
    license: str = ""
    set_id: str = ""
    creator_ids: Sequence[str] = ()  # IRIs
    creator_labels: Sequence[str] = ()

    @classmethod
    def of(
        cls,
        prefix_map: PathLike | Mapping[str, str] | None = None,
        license: str | None = None,
        set_id: str | None = None,
        creator: str | Sequence[str] = (),
    ) -> "SetOptions":
        """Check the choices as `Links.write` takes them, and read the file of prefixes."""
        for what, iri in ("licence", license), ("set's identifier", set_id):
            if iri and not _is_iri(iri):
                raise OntorankError(f"the {what} must be an IRI, such as https://…, not {iri!r}")
        prefixes = {} if prefix_map is None else _read_prefix_map(prefix_map)
        ids, labels = list[str](), list[str]()
        for name in map(str.strip, [creator] if isinstance(creator, str) else creator):
            prefix, _, local = name.partition(":")
            if orcid := _ORCID.fullmatch(name):
                name = f"https://orcid.org/{orcid[1]}"
            elif local and prefix in prefixes:
                name = prefixes[prefix] + local
            (ids if _is_iri(name) else labels).append(name)
        return cls(prefixes, license or "", set_id or "", ids, list(filter(None, labels)))


def _is_iri(text: Any) -> bool:
    return isinstance(text, str) and looks_like_iri(text) and legal_iri(text) == text


def _read_prefix_map(given: PathLike | Mapping[str, str]) -> dict[str, str]:
    """Read YAML or JSON that maps prefixes to IRIs, also under `curie_map` or `@context`."""
    source = "the prefix map" if isinstance(given, Mapping) else given
    values = given if isinstance(given, Mapping) else parse_yaml(read_text(given), given)
    if isinstance(values, Mapping):
        values = values.get("curie_map") or values.get("@context") or values
    if not isinstance(values, Mapping):
        raise InputError(source, "not a prefix map: it needs lines such as `EX: http://x.org/`")
    prefixes = {}
    for prefix, value in values.items():
        if str(prefix).startswith("@"):  # a keyword of JSON-LD
            continue
        namespace = value.get("@id") if isinstance(value, Mapping) else value
        if not PREFIX.fullmatch(str(prefix)) or not _is_iri(namespace):
            raise InputError(source, f"{str(prefix)[:80]!r} is not a prefix with an IRI")
        if PREFIXES.get(prefix, namespace) != namespace:
            raise InputError(source, f"the prefix {prefix} is reserved for {PREFIXES[prefix]}")
        prefixes[prefix] = str(namespace)
    return prefixes
