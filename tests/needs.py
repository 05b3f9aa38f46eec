"""What a test needs beyond the package. Without it the test skips, except in CI, where it fails."""

import os
from importlib import import_module
from importlib.util import find_spec

import pytest


def need(present, what):
    if present:
        return
    if os.environ.get("CI"):
        pytest.fail(f"CI must provide {what}")
    pytest.skip(f"needs {what}", allow_module_level=True)


def need_module(name):
    need(find_spec(name), f"the Python package {name}")
    return import_module(name)
