"""The examples in the source's docstrings run, each in an empty folder."""

import doctest
from importlib import import_module

import pytest

from tests.source import MODULES

WITH_EXAMPLES = [name for name, path in MODULES.items() if ">>>" in path.read_text("utf-8")]


@pytest.mark.filterwarnings("ignore::ontorank.adapters.errors.OntorankWarning")
@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_examples_in_docstrings_run(name, tmp_path_factory, monkeypatch):
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for docstring in doctest.DocTestFinder().find(import_module(name)):
        if docstring.examples:
            monkeypatch.chdir(tmp_path_factory.mktemp("example"))
            runner.run(docstring)
    assert runner.tries
    assert not runner.failures
