"""The shape of the source: imports run one way, and names are unique and documented."""

import ast
import configparser
import inspect
import re
from collections import defaultdict
from functools import cached_property
from graphlib import TopologicalSorter

import pytest

import ontorank
from tests.source import MODULES, ROOT

# A folder may import those of its own layer and of earlier ones.
LAYERS = [
    {"ontologies"},
    {"adapters"},
    {"learning", "comparison"},
    {"alignment", "curation", "evaluation", "paper", "relatedness", "similarity"},
    {"term_mapping"},
    {"reports"},
    {"sparql", "web"},
    {"cli"},
]
TREES = {name: ast.parse(path.read_text("utf-8")) for name, path in MODULES.items()}


def imported_names(tree):
    """Yield every import's full name, also from inside functions and TYPE_CHECKING blocks."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def own_imports(tree):
    names = (name for name in imported_names(tree) if name.split(".")[0] == "ontorank")
    return {name if name in MODULES else name.rpartition(".")[0] for name in names}


# The package's own module only gathers the public names, so it stands above every layer.
IMPORTS = {
    name: own_imports(tree) - {name}
    for name, tree in TREES.items()
    if name not in ("ontorank", "ontorank.__main__")
}


def folder_imports():
    folders = defaultdict(set)
    for module, imported in IMPORTS.items():
        folder = module.split(".")[1]
        folders[folder] |= {f"{other}.".split(".")[1] for other in imported} - {folder}
    return folders


def test_imports_go_down_the_layers():
    level = {folder: at for at, layer in enumerate(LAYERS) for folder in layer}
    upward = [
        (module, other)
        for module, imported in IMPORTS.items()
        for other in imported
        if other == "ontorank" or level[other.split(".")[1]] > level[module.split(".")[1]]
    ]
    assert upward == []


def test_no_folders_import_each_other():
    assert list(TopologicalSorter(folder_imports()).static_order())  # a circle raises CycleError


def test_no_files_import_each_other():
    # `Links.write`, `to_pandas` and its notebook table are shortcuts to code that takes `Links`.
    links = "ontorank.adapters.links"
    at_top = ast.Module([node for node in TREES[links].body if type(node) is not ast.ClassDef], [])
    assert list(TopologicalSorter(IMPORTS | {links: own_imports(at_top)}).static_order())


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for module, tree in TREES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(module)
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}


def missing_from_docstring(thing, owner=None):
    """Yield what the numpydoc docstring lacks. A method's example may stand in its class's."""
    text = inspect.getdoc(thing) or ""
    sections = dict(re.findall(r"^(\w+)\n-+\n(.*?)(?=^\w+\n-+\n|\Z)", text, re.M | re.S))
    described = " ".join(sections.get(title, "") for title in ("Parameters", "Attributes"))
    entries = re.findall(r"\w+", " ".join(re.findall(r"^ ?([*\w][^:\n]*)", described, re.M)))
    if not (inspect.isclass(thing) and issubclass(thing, Exception)):
        signature = inspect.signature(thing)
        yield from (name for name in signature.parameters if name not in ("self", *entries))
        has_result = not inspect.isclass(thing) and signature.return_annotation not in (
            None,
            "None",
        )
        if has_result and not {"Returns", "Yields"} & set(sections):
            yield "Returns"
    if ">>>" not in text and not (owner and f".{thing.__name__}(" in inspect.getdoc(owner)):
        yield "an example"


@pytest.mark.parametrize("name", ontorank.__all__)
def test_public_names_document_their_parameters_result_and_an_example(name):
    thing = getattr(ontorank, name)
    missing = {name: list(missing_from_docstring(thing))}
    for member in vars(thing) if inspect.isclass(thing) else ():
        method = getattr(thing, member)
        is_ours = inspect.isroutine(method) and not isinstance(method, cached_property)
        if is_ours and member[0] != "_" and f"def {member}(" in inspect.getsource(thing):
            missing[member] = list(missing_from_docstring(method, thing))
    assert {member: lacks for member, lacks in missing.items() if lacks} == {}


def test_type_checkers_see_the_names_that_are_imported_on_use():
    declared = set(imported_names(TREES["ontorank"]))
    for name in ontorank.__all__:
        assert f"{getattr(ontorank, name).__module__}.{name}" in declared


def test_every_package_is_installed():
    settings = configparser.ConfigParser()
    settings.read(ROOT / "setup.cfg")
    packages = {name for name, path in MODULES.items() if path.name == "__init__.py"}
    assert {name.rpartition(".")[0] for name in MODULES} - {""} <= packages
    assert packages == set(settings["options"]["packages"].split())
