import subprocess
import sys

import pytest

from ontorank.adapters.errors import OntorankWarning
from ontorank.adapters.runtime.cache import Cache


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTORANK_CACHE", str(tmp_path / "cache"))


def test_values_return_to_their_own_origin_and_keys_are_not_stored():
    Cache("hits", "here").write({"private label": b"1", "": b""})
    assert Cache("hits", "here").read(["other", "private label", ""]) == {
        "private label": b"1",
        "": b"",
    }
    assert Cache("hits", "there").read(["private label"]) == {}
    assert b"private" not in Cache("hits", "here").path.read_bytes()


def test_runs_at_the_same_time_lose_nothing():
    code = (
        "import sys; from ontorank.adapters.runtime.cache import Cache\n"
        "cache = Cache('hits', 'here')\n"
        "for i in range(30): cache.write({f'{sys.argv[1]}{i}': b'x', 'all': b'y'}); cache.read('a')"
    )
    runs = [subprocess.Popen([sys.executable, "-W", "error", "-c", code, run]) for run in "abc"]
    assert [run.wait() for run in runs] == [0, 0, 0]
    keys = [f"{run}{i}" for run in "abc" for i in range(30)]
    assert Cache("hits", "here").read(keys) == dict.fromkeys(keys, b"x")


def test_a_damaged_cache_is_named_once_and_left_alone():
    cache = Cache("hits", "here")
    cache.path.parent.mkdir()
    cache.path.write_text("not a database" * 20)
    with pytest.warns(OntorankWarning, match=cache.path.name) as caught:
        cache.write({"a": b"1"})
        assert cache.read(["a"]) == {}
    assert len(caught) == 1
