"""The bundled examples. Each name works wherever an ontology is asked for."""

from pathlib import Path

_FOLDER = Path(__file__).parent

BUNDLED = {
    "humanoid-a": _FOLDER / "humanoid-a.ttl",
    "humanoid-b": _FOLDER / "humanoid-b.ttl",
    "go-excerpt": _FOLDER / "go-excerpt.obo",
}

HUMANOID_REFERENCE = _FOLDER / "humanoid-reference.sssom.tsv"
"""A model-labelled alignment of `humanoid-a` with `humanoid-b`."""
