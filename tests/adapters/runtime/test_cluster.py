import os
import pickle
import shutil
import socket
import sys
import threading
import time
from contextlib import closing
from functools import partial
from itertools import product

import numpy as np
import pytest
from PIL import Image

import ontorank
from ontorank.adapters.errors import InputError, ServiceError
from ontorank.adapters.evidence.pictures.collection import find_pictures
from ontorank.adapters.evidence.pictures.pixels import read_views
from ontorank.adapters.numeric import retrieval
from ontorank.adapters.runtime import cluster as module
from ontorank.adapters.runtime.blocks import Kept, map_blocks
from ontorank.adapters.runtime.cluster import cluster
from ontorank.adapters.text import tokens
from ontorank.adapters.version import VERSION
from ontorank.alignment.candidates import embedded
from ontorank.alignment.candidates.search import find_candidates
from ontorank.alignment.task import Task
from ontorank.ontologies import BUNDLED, HUMANOID_REFERENCE
from ontorank.similarity.genes.compare import GENE_MEASURES
from ontorank.similarity.measures.best_match import BestMatch
from ontorank.similarity.measures.registry import MEASURES
from tests.dask_cluster import Cluster, Parcel, dot_products, kept_value, look_up, refuse, repeated
from tests.needs import need_module

need_module("distributed")

ALIGN = ["align", "humanoid-a", "humanoid-b"]
SQUARES = np.arange(2_000_000) ** 2


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    # Dask then drops idle copies of data as often in a short test as in a long job.
    settings = {"DASK_DISTRIBUTED__SCHEDULER__ACTIVE_MEMORY_MANAGER__INTERVAL": "100ms"}
    with closing(Cluster(tmp_path_factory.mktemp("dask"), **settings)) as started:
        yield started


@pytest.fixture
def dask(running):
    while len(running.worker_ids()) < 2:
        running.add_worker()
    return running


def look_ups(count, **options):
    return map_blocks(look_up, range(count), Parcel(SQUARES), what="", **options)


def test_both_workers_take_blocks_and_get_what_is_shared_once(dask):
    with cluster(dask.client):
        values, workers, arrivals = zip(*look_ups(40), strict=True)
    assert list(values) == SQUARES[:40].tolist()
    assert set(workers) == set(dask.worker_ids())
    assert len(set(arrivals)) == 2


def test_a_local_step_stays_and_so_does_all_work_afterwards(dask):
    with cluster(dask.client):
        assert {pid for _, pid, _ in look_ups(2, local=True)} == {os.getpid()}
    assert {pid for _, pid, _ in look_ups(2)} == {os.getpid()}
    assert dask.client.status == "running"


def test_a_stream_of_blocks_is_read_only_so_far_ahead(dask, monkeypatch):
    monkeypatch.setattr(module, "_BYTES_AHEAD", 10_000)
    blocks = iter([bytes(5000)] * 30)
    with cluster(dask.client):
        lengths = map_blocks(len, blocks, what="")
        assert next(lengths) == 5000
        assert len(list(blocks)) == 25


def test_an_error_in_a_block_arrives_as_itself_and_leaves_nothing_behind(dask):
    with pytest.raises(InputError, match="block 0 is bad"), cluster(dask.client):
        list(map_blocks(refuse, range(20), what=""))
    deadline = time.monotonic() + 30
    while any(dask.client.has_what().values()):
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def jobs(tmp_path, monkeypatch):
    """Commands, each with the tasks that it must give the workers, cut into many blocks."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(retrieval, "_QUERIES_PER_BLOCK", 8)
    monkeypatch.setattr(BestMatch, "tile", (16, 16))
    chance = np.random.default_rng(0)
    terms = [line[4:] for line in go_lines() if line.startswith("id: GO:")]
    rows = [f"gene{gene}\t{term}\n" for gene in range(90) for term in chance.choice(terms, 4)]
    (tmp_path / "genes.tsv").write_text("".join(rows))
    (tmp_path / "corpus.txt").write_text("\n".join(go_lines() * 15))
    (tmp_path / "texts.txt").write_text("DNA reapir\nmismatch repairs\n")
    for concept in ("cat", "dog"):
        (tmp_path / "photos" / concept).mkdir(parents=True)
        for number in range(20):
            grey = chance.integers(0, 255, (40, 40), np.uint8)
            Image.fromarray(grey).save(tmp_path / "photos" / concept / f"{number}.png")
    (tmp_path / "photos" / "cat" / "broken.png").write_text("not a picture")
    (tmp_path / "photos" / "cat" / "gone.png").symlink_to("nowhere")
    genes = ["genes", "go-excerpt", "genes.tsv", "--measure", "bma"]
    return {
        "align": (ALIGN, "likeness"),
        "map": (["map", "texts.txt", "go-excerpt", "--top", "2"], "best-terms"),
        "similar": (["similar", "go-excerpt", "--top", "3", "--measure", "wang"], "search"),
        "top genes": ([*genes, "--top", "3"], "search"),
        "all genes": ([*genes, "--matrix", "-o", "out.tsv"], "tile"),
        "train": (
            [
                "train",
                *ALIGN,
                HUMANOID_REFERENCE,
                "--complete",
                "--folds=2",
                "--C=100",
                "-o",
                "out.json",
            ],
            "try-fold",
        ),
        "index": (["index", "corpus.txt", "-o", "out.index"], "of-text"),
        "pictures": (["index", "--images", "photos", "-o", "out.npz"], "count-block"),
        "relate": (
            ["relate", "cat", "dog", "--images", "photos", "--corpus", "corpus.txt"],
            "distances",
        ),
    }


def go_lines():
    return BUNDLED["go-excerpt"].read_text().splitlines()


def result_of(cli, words, folder):
    outcome = cli(*words)
    assert outcome.status == 0, outcome.err
    files = [path.read_bytes() for path in folder.glob("out.*")]
    for path in folder.glob("out.*"):
        path.unlink()
    assert outcome.out or files
    return outcome, files


@pytest.mark.parametrize(
    "job",
    ["align", "map", "similar", "top genes", "all genes", "index", "pictures", "relate", "train"],
)
def test_a_job_runs_on_the_workers_and_gives_the_same_bytes(dask, cli, jobs, job, tmp_path):
    words, task = jobs[job]
    alone, before = result_of(cli, words, tmp_path), dask.finished()
    assert result_of(cli, [*words, "--cluster", dask.address], tmp_path) == alone
    assert (dask.finished() - before)[f"ontorank-{task}"]


def test_embeddings_are_searched_on_the_workers(dask, monkeypatch):
    def embed(texts, _):
        rows = np.array([[text.count(c) + 0.1 for c in "aeiourstln"] for text in texts], "f4")
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    def align():
        return find_candidates(task, embeddings="letters").pairs

    monkeypatch.setattr(embedded, "embed", embed)
    task = Task(*map(ontorank.load, ALIGN[1:]))
    with cluster(dask.client):
        found = align()
    assert np.array_equal(found, align())
    assert dask.finished()["ontorank-search"]


def test_the_workers_need_not_see_the_pictures(jobs, tmp_path):
    picture = find_pictures(["photos/dog"])[0]
    (view,), sent = read_views(picture, 32, 32), pickle.dumps(picture)
    shutil.rmtree(tmp_path / "photos")
    assert np.array_equal(read_views(pickle.loads(sent), 32, 32)[0].grey, view.grey)


def test_an_alignment_is_the_same_when_a_worker_is_killed_midway(dask, cli, jobs, monkeypatch):
    def kill_then_wait(workers, future):
        waits.append(future)
        if len(waits) == 2:
            holder = next(iter(filter(None, dask.client.who_has([future]).values())), None)
            dask.kill(dask.client.run(os.getpid)[holder[0]] if holder else dask.worker_ids()[0])
        return wait(workers, future)

    waits, wait = [], module._Workers._result
    monkeypatch.setattr(module._Workers, "_result", kill_then_wait)
    assert cli(*ALIGN, "--cluster", dask.address) == cli(*ALIGN)
    assert len(dask.worker_ids()) == 1


def test_what_is_shared_outlives_every_worker_that_held_it(dask):
    first_workers = dask.worker_ids()
    with cluster(dask.client):
        results = look_ups(30)
        found = [next(results)]
        for pid in first_workers:
            dask.kill(pid)
        dask.add_worker()
        found += results
    assert [value for value, _, _ in found] == SQUARES[:30].tolist()
    assert found[0][1] in first_workers
    assert found[-1][1] not in first_workers


@pytest.mark.parametrize(
    ("change", "undoing", "cause"),
    [
        ("version.VERSION = '0.0.1'", f"version.VERSION = '{VERSION}'", "has ontorank 0.0.1"),
        ("sys.modules[name] = None", "sys.modules[name] = version", "has no ontorank"),
    ],
)
def test_a_worker_without_this_version_is_named(dask, cli, change, undoing, cause):
    worker = min(dask.client.nthreads())
    start = "import sys; name = 'ontorank.adapters.version'; from ontorank.adapters import version;"
    dask.client.run(lambda: exec(start + change), workers=[worker])
    try:
        status, _, err = cli(*ALIGN, "--cluster", dask.address)
    finally:
        dask.client.run(lambda: exec(start + undoing), workers=[worker])
    needed = f"each worker needs ontorank {VERSION}"
    assert (status, err) == (1, f"ontorank: error: the worker {worker} {cause}; {needed}\n")


def test_another_version_is_refused_after_the_first_check_too(dask, monkeypatch):
    with cluster(dask.client), pytest.raises(ServiceError, match=f"found ontorank {VERSION}"):
        monkeypatch.setattr(module, "VERSION", "99")
        list(look_ups(2))


def test_a_worker_without_ontorank_that_joins_midway_is_an_error(dask, tmp_path):
    (tmp_path / "ontorank.py").write_text("raise ImportError('No module named ontorank')")
    with cluster(dask.client):
        results = look_ups(2000)
        next(results)
        stranger = dask.add_worker(PYTHONPATH=str(tmp_path))
        with pytest.raises(ServiceError, match="on a worker: No module named ontorank; each"):
            list(results)
    dask.kill(stranger)


@pytest.mark.parametrize(
    ("job", "measure"), [*product(["similar"], MEASURES), *product(["genes"], GENE_MEASURES)]
)
def test_every_measure_can_travel(dask, jobs, job, measure):
    def scores():
        links = getattr(ontorank, job)(
            "go-excerpt", annotations="genes.tsv", top=2, measure=measure
        )
        return links.pairs(), links.scores.tolist()

    with cluster(dask.client):
        found = scores()
    assert found == scores()


def test_no_workers_and_then_no_scheduler(tmp_path, monkeypatch):
    with closing(Cluster(tmp_path, workers=0)) as empty:
        with monkeypatch.context() as patch, cluster(empty.address):
            patch.setattr(module, "SECONDS_WITHOUT_WORKERS", 0.3)
            with pytest.raises(ServiceError, match="has had no workers"):
                list(look_ups(2))
        monkeypatch.setattr(module, "CONNECTING_SECONDS", 1)
        empty.client.close()
        with pytest.raises(ServiceError, match="lost the cluster"), cluster(empty.address):
            threading.Timer(0.3, empty.kill, [empty.scheduler]).start()
            list(look_ups(2))


@pytest.mark.parametrize("address", ["127.0.0.1:{}", "ftp://127.0.0.1:{}", "127.0.0.1:x", ""])
def test_a_wrong_address_is_one_line(cli, address, monkeypatch):
    monkeypatch.setattr(module, "CONNECTING_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        status, out, err = cli(*ALIGN, "--cluster", address.format(deaf.getsockname()[1]))
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert "scheduler" in err or "empty" in err


def test_without_dask_the_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, err = cli(*ALIGN, "--cluster", "127.0.0.1:8786")
    assert status == 1
    assert "extra [cluster]" in err


def test_long_lists_of_texts_are_split_on_the_workers(dask, monkeypatch):
    texts = [f"term {number % 7} of kind-{number}" for number in range(50)] + ["", "last"]
    monkeypatch.setattr(tokens, "_BATCH", 1)
    with cluster(dask.client):
        found = tokens.tokenize(texts)
    words = [[found.vocabulary[n] for n in ids] for ids in np.split(found.ids, found.starts[1:-1])]
    assert words == list(map(tokens.split_words, texts))
    assert dask.finished()["ontorank-chunks"]


def test_what_no_block_uses_stays_behind(dask):
    unused = Parcel(threading.Lock())  # which cannot be pickled
    with cluster(dask.client):
        assert list(map_blocks(kept_value, "a", Kept([3, unused], unused), what="")) == [[3, None]]


@pytest.mark.parametrize("count", [1, 2])
def test_products_round_as_on_one_machine(dask, count):
    matrix = np.random.default_rng(0).normal(size=(999, 128)).astype(np.float32)
    job = partial(map_blocks, dot_products, [slice(170)] * count, matrix, what="")
    with cluster(dask.client):
        found = list(job())
    assert (found == list(job())) is True  # spares pytest a diff of megabytes


def test_a_kept_value_is_sent_once_for_several_steps(dask):
    kept, before = Kept(3), dask.finished()
    with cluster(dask.client):
        for _ in range(2):
            assert list(map_blocks(repeated, "ab", kept, what="")) == ["aaa", "bbb"]
    assert (dask.finished() - before)["ontorank-shared"] == 1
