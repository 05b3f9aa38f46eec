"""SSSOM as JSON: the set's metadata, with its records in a list under `mappings`."""

from typing import Any

import orjson

from ontorank.adapters.errors import InputError
from ontorank.adapters.links import Links
from ontorank.adapters.mappings.records import COLUMNS, SLOTS, as_records
from ontorank.adapters.mappings.sssom import sssom_links
from ontorank.adapters.mappings.sssom_metadata import SetMetadata
from ontorank.adapters.mappings.verdicts import VERDICT_HEADING
from ontorank.adapters.readers.syntaxes.limits import check_json


def parse_sssom_json(data: bytes, source: str) -> Links:
    """Read a mapping set, or a bare list of its records. A context's URL is never fetched."""
    check_json(data, source)
    try:
        document = orjson.loads(data)
    except orjson.JSONDecodeError as error:
        raise InputError(source, f"not JSON: {error}") from None
    values = document if isinstance(document, dict) else {"mappings": document}
    rows = values.get("mappings")
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise InputError(source, "not SSSOM: it needs a list of records under `mappings`")
    used = dict.fromkeys([*COLUMNS, *(slot for row in rows for slot in row)])
    slots = [slot for slot in used if slot in SLOTS or VERDICT_HEADING.fullmatch(slot)]
    table = as_records(source, {slot: [_cell(row.get(slot)) for row in rows] for slot in slots})
    curie_map = values.get("curie_map") or {}
    if isinstance(curie_map, dict):
        curie_map = _context_prefixes(values.get("@context")) | curie_map
    return sssom_links(table, SetMetadata(values | {"curie_map": curie_map}, source))


def _context_prefixes(context: Any) -> dict[str, str]:
    """Return the prefixes of a JSON-LD context, which is where the `sssom` package puts them."""
    prefixes = {}
    for part in context if isinstance(context, list) else [context]:
        for name, term in part.items() if isinstance(part, dict) else ():
            namespace = term.get("@prefix") and term.get("@id") if isinstance(term, dict) else term
            if isinstance(namespace, str) and not name.startswith("@"):
                prefixes[name] = namespace
    return prefixes


def _cell(value: Any) -> str:
    """Spell a value as SSSOM/TSV does."""
    if isinstance(value, list):
        return "|".join(map(_cell, value))
    return "" if value is None else str(value).strip()
