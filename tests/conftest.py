import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from ontorank.cli.main import main
from tests.browser import BROWSERS, launched
from tests.needs import need

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

SHARED = Path(os.environ.get("ONTORANK_SHARED", Path(__file__).parents[2] / "shared"))


@pytest.fixture(scope="session")
def shared():
    need((SHARED / "data").is_dir(), "the real ontologies in ../shared")
    return SHARED


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capfd):
    """Run the command line in this process."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as exit_:
            status = exit_.code
        return Outcome(status, *capfd.readouterr())

    return run


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["ONTORANK_CACHE"] = str(tmp_path_factory.mktemp("cache"))


def pytest_make_parametrize_id(val, argname):
    """Bytes make long names, and gzip's hold the time, on which parallel workers would disagree."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="module", params=BROWSERS)
def visit(request):
    """Open a URL in each browser in turn: `with visit(url) as tab`."""
    with launched(request.param) as opener:
        yield opener


def pytest_collection_modifyitems(items):
    """Start with the file that trains on real tasks, so that no worker is left alone with it."""
    items.sort(key=lambda item: item.path.name != "test_real_tasks.py")
