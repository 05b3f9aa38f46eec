"""The metadata of an SSSOM mapping set: its prefixes, its extension slots and its defaults."""

from collections.abc import Mapping
from os.path import isfile
from pathlib import Path
from textwrap import dedent
from typing import Any

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.iris.prefixes import Prefixes
from ontorank.adapters.readers.syntaxes.limits import MAX_NESTING, TOO_DEEP
from ontorank.adapters.runtime.files import read_text
from ontorank.adapters.tables.headings import heading
from ontorank.adapters.tables.table import Table

MAX_METADATA = 2_000_000
"""The most characters of YAML. A map of every prefix in the Bioregistry needs a tenth of it."""


class SetMetadata:
    """What a set says of itself, from the values that its YAML or JSON holds."""

    def __init__(self, values: Any, source: object) -> None:
        declared = (values.get("curie_map") or {}) if isinstance(values, dict) else None
        if not isinstance(declared, dict) or not all(isinstance(v, str) for v in declared.values()):
            raise InputError(source, "the curie_map does not map prefixes to IRIs")
        self.prefixes = Prefixes(declared | terms.PREFIXES)
        self.has_prefixes = bool(declared)
        self.defaults: dict[str, str] = {k: v for k, v in values.items() if isinstance(v, str)}
        definitions = values.get("extension_definitions")
        # The specification says to ignore a definition that is malformed.
        self.extensions: dict[str, Mapping[str, str]] = {
            heading(definition["slot_name"]): definition
            for definition in (definitions if isinstance(definitions, list) else [definitions])
            if isinstance(definition, dict)
            and all(isinstance(value, str) for value in definition.values())
            and "slot_name" in definition
        }


def metadata_of(table: Table, file: Path | None) -> SetMetadata:
    """Read the comments above a table, or else the YAML file that lies beside its `file`."""
    text, source = dedent("\n".join(table.comments)), table.source
    if "curie_map" not in text:  # The comments may be any prose.
        apart = next(filter(isfile, _metadata_files(file) if file else ()), None)
        text, source = (read_text(apart), apart) if apart else ("", source)
    return SetMetadata(parse_yaml(text, source) if text.strip() else {}, source)


def _metadata_files(file: Path) -> list[Path]:
    name = file.name
    for suffixes in (".gz", ".xz", ".bz2"), (".tsv", ".csv", ".txt", ".xlsx"), (".sssom",):
        name = name.rpartition(".")[0] if name.lower().endswith(suffixes) else name
    return [file.parent / f"{name}{end}" for end in (".sssom.yml", ".sssom.yaml", ".yml", ".yaml")]


def parse_yaml(text: str, source: object) -> Any:
    """Parse YAML or JSON into strings, lists and dicts, or raise InputError."""
    import yaml

    if len(text) > MAX_METADATA:
        raise InputError(source, f"the metadata is over the limit of {MAX_METADATA:,} characters")
    # A base loader makes only strings, lists and maps, so that the prefix `NO` is no Boolean.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        depth = 0
        for event in yaml.parse(text, loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                raise yaml.MarkedYAMLError(problem=f"it is {TOO_DEEP}")
        return yaml.load(text, loader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        cause = getattr(error, "problem", None) or "it holds characters that YAML forbids"
        raise InputError(source, f"the metadata is not YAML: {cause}") from None
