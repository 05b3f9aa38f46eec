"""The source files, by the names under which they are installed."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
_PACKAGES = {
    "plugin": "ontorank",
    "adapters": "ontorank.adapters",
    "ontologies": "ontorank.ontologies",
}
MODULES = {
    ".".join([package, *path.relative_to(ROOT / folder).with_suffix("").parts]).removesuffix(
        ".__init__"
    ): path
    for folder, package in _PACKAGES.items()
    for path in sorted((ROOT / folder).rglob("*.py"))
}
