"""Imports run one way: command line, then the other interfaces, then methods, then adapters."""

import ast
import configparser
from pathlib import Path

import pytest

import ontorank

ROOT = Path(__file__).parents[1]


def imported_by(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from ((path, f"{node.module}.{alias.name}") for alias in node.names)


def test_adapters_never_import_the_plugin():
    allowed = ("ontorank.adapters.", "ontorank.ontologies")
    imports = [
        (path, name) for path, name in imported_by("adapters") if name.startswith("ontorank")
    ]
    assert imports
    assert [(path, name) for path, name in imports if not name.startswith(allowed)] == []


@pytest.mark.parametrize(
    "package", ["alignment", "evaluation", "learning", "relatedness", "similarity", "sparql", "web"]
)
def test_nothing_imports_the_command_line(package):
    assert [
        use for use in imported_by(f"plugin/{package}") if use[1].startswith("ontorank.cli")
    ] == []


def test_type_checkers_see_the_names_that_are_imported_on_use():
    declared = {name for path, name in imported_by("plugin") if path == ROOT / "plugin/__init__.py"}
    for name in ontorank.__all__:
        assert f"{getattr(ontorank, name).__module__}.{name}" in declared


def test_every_package_is_installed():
    settings = configparser.ConfigParser()
    settings.read(ROOT / "setup.cfg")
    roots = {
        "plugin": "ontorank",
        "adapters": "ontorank.adapters",
        "ontologies": "ontorank.ontologies",
    }
    packages = {
        ".".join([name, *path.parent.relative_to(ROOT / folder).parts])
        for folder, name in roots.items()
        for path in (ROOT / folder).rglob("*.py")
    }
    assert packages == set(settings["options"]["packages"].split())
