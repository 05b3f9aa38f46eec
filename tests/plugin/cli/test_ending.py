"""Every command as a real process, stopped by a signal, a closed pipe or a full disk."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import pytest

from ontorank.cli.main import COMMANDS
from ontorank.ontologies import BUNDLED, HUMANOID_REFERENCE
from tests.needs import need

need(sys.platform == "linux", "Linux, for /dev/full")

ONTORANK = [sys.executable, "-m", "ontorank"]
A, B, GO = (BUNDLED[name] for name in ("humanoid-a", "humanoid-b", "go-excerpt"))
# The first file among the words is the first that the command reads.
WORDS = {
    "align": [A, B],
    "map": [Path("corpus.txt"), GO, "--column", "1"],
    "check": [HUMANOID_REFERENCE, A, B],
    "similar": [GO, "--top", "3", "--measure", "lin"],
    "genes": [GO, "genes.tsv", "--top", "1", "--measure", "bma"],
    "reduce": [GO, "enrichment.tsv"],
    "relate": ["--pairs", Path("pairs.tsv")],
    "index": [Path("corpus.txt")],
    "explain": [A, B, "knee joint"],
    "train": ["align", A, B, HUMANOID_REFERENCE, "--complete", "-C100", "--epsilon=0", "--folds=2"],
    "evaluate": [HUMANOID_REFERENCE, HUMANOID_REFERENCE],
    "info": [A],
    "review": [A, B, "--no-browser"],
    "serve": [A, "--port", "0"],
    "melt": [A, B],
}
STOPS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
NEEDS_OUTPUT = {"index": ["-o", "out"], "train": ["-o", "out"]}
PRINTING = [name for name in WORDS if name not in ("index", "review", "serve")]
WRITING = [
    ("align", "-o", "out.sssom.tsv"),
    ("align", "-o", "out.html"),
    ("align", "--into", "out.ttl"),
    ("similar", "-o", "out.ttl"),
    ("genes", "-o", "out.tsv"),
    ("reduce", "-o", "out.csv"),
    ("relate", "-o", "out.jsonld"),
    ("index", "-o", "out"),
    ("train", "-o", "out"),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    Path("genes.tsv").write_text("a\tGO:0006281\nb\tGO:0006302\nc\tGO:0006302\nd\tGO:0008150\n")
    Path("enrichment.tsv").write_text("ID\tpvalue\nGO:0006281\t1e-4\nGO:0006302\t3e-9\n")
    Path("corpus.txt").write_text("The forest runs down to the coast.\n")
    Path("pairs.tsv").write_text("coast\tforest\n")


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def words_of(name):
    return [name, *WORDS[name], *NEEDS_OUTPUT.get(name, [])]


def start(words, before="", **streams):
    """In a process group of its own, with the signals that a terminal's shell leaves it."""
    code = (
        "import os, signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"signal.signal(signal.SIGHUP, signal.SIG_DFL)\n{before}\n"
        "from ontorank.cli.main import main; sys.exit(main())"
    )
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    command = [sys.executable, "-c", code, *map(str, words)]
    return subprocess.Popen(command, text=True, start_new_session=True, **streams)


def ending(process):
    """The status and the errors of a command that has left no process behind."""
    try:
        _, errors = process.communicate(timeout=60)
    finally:
        with pytest.raises(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    # What the repair drops depends on the model, and is said before the command ends.
    return process.returncode, re.sub("ontorank: warning: repair dropped .*\n", "", errors)


def opened_by(process, fifo):
    while process.poll() is None:
        with suppress(OSError):  # until it has a reader
            return os.fdopen(os.open(fifo, os.O_WRONLY | os.O_NONBLOCK), "w")
        time.sleep(0.02)
    pytest.fail(process.stderr.read())


def test_no_command_is_left_out():
    assert set(WORDS) == set(COMMANDS)


@pytest.mark.parametrize(("name", "stop"), list(zip(WORDS, cycle(STOPS))))
def test_a_signal_while_reading(name, stop):
    words = words_of(name)
    at = next(at for at, word in enumerate(words) if isinstance(word, Path))
    words[at] = f"slow{words[at].suffix}"
    os.mkfifo(words[at])
    before, process = files(), start(words)
    with opened_by(process, words[at]):
        process.send_signal(stop)
    # Closed first: Python heeds a signal that comes just before a read only when the read returns.
    assert ending(process) == (-stop, "")
    assert files() == before


# A file that does not fit, below, ends the other writers in the same way.
@pytest.mark.parametrize(("words", "stop"), list(zip(WRITING[::2], cycle(STOPS))))
def test_a_signal_while_writing(words, stop):
    name, *output = words
    before, hook = files(), f"os.fsync = lambda _: signal.raise_signal({stop})"
    assert ending(start([name, *WORDS[name], *output], hook)) == (-stop, "")
    assert files() == before


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_a_signal_ends_the_processes_that_read_too(send):
    need(len(os.sched_getaffinity(0)) > 1, "two cores")
    Path("big.ttl").write_text(A.read_text() + "#" * 1_000_000)
    hook = (
        "import time; "
        "os.register_at_fork(after_in_child=lambda: (print(flush=True), setattr("
        "sys.modules['ontorank.adapters.readers.load'], 'parse', lambda _: time.sleep(99))))"
    )
    process = start(["align", "big.ttl", "big.ttl"], hook)
    process.stdout.readline()
    time.sleep(0.1)
    send(process.pid, signal.SIGTERM)
    assert ending(process) == (-signal.SIGTERM, "")


def test_a_signal_waits_for_no_block():
    hook = (
        "import time; from ontorank.cli import info; from ontorank.adapters.runtime import blocks\n"
        "nap = lambda seconds: (print(flush=True), time.sleep(seconds))\n"
        "info.run = lambda _: list(blocks.map_blocks(nap, [999] * 9, what=''))"
    )
    process = start(["info", A], hook)
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert ending(process) == (-signal.SIGINT, "")


def test_under_nohup_a_hang_up_is_ignored():
    hook = "signal.signal(1, signal.SIG_IGN); os.fsync = lambda _: signal.raise_signal(1)"
    assert ending(start(words_of("index"), hook)) == (0, "")
    assert Path("out").exists()


@pytest.mark.parametrize("name", ["review", "serve"])
def test_a_server_that_is_stopped_has_done_its_job(name):
    before, process = files(), start(words_of(name))
    assert "http://127.0.0.1" in process.stderr.readline()
    time.sleep(0.2)
    process.terminate()
    status, errors = ending(process)
    assert (status, files()) == (0, before)
    assert "Traceback" not in errors


# Each command meets one of the two errors, since one handler takes both.
@pytest.mark.parametrize("words", [*map(words_of, PRINTING[::2]), ["--help"]], ids=lambda w: w[0])
def test_a_closed_pipe(words):
    process = start(words)
    process.stdout.close()
    assert ending(process) == (141, "")


@pytest.mark.parametrize("name", PRINTING[1::2])
def test_standard_output_on_a_full_disk(name):
    with Path("/dev/full").open("w") as full:
        process = start(words_of(name), stdout=full)
        assert ending(process) == (1, "ontorank: error: No space left on device\n")


@pytest.mark.parametrize("words", WRITING, ids=" ".join)
def test_a_file_that_does_not_fit(words):
    name, *output = words
    before, hook = files(), "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (30, 30))"
    hook += "; sys.dont_write_bytecode = True"
    process = start([name, *WORDS[name], *output], hook)
    assert ending(process) == (1, f"ontorank: error: {output[1]}: File too large\n")
    assert files() == before


def test_results_do_not_vanish_into_a_closed_stream():
    shell = ["sh", "-c", '"$@" >&-', "-", *ONTORANK, "info", A]
    done = subprocess.run(shell, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "ontorank: error: Bad file descriptor\n")


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_a_warning_that_cannot_be_shown_stops_nothing(redirection):
    Path("a.ttl").write_text(A.read_text() + "<urn:a> owl:imports <missing.owl> .")
    shell = ["sh", "-c", f'"$@" {redirection}', "-", *ONTORANK, "info", "a.ttl"]
    assert subprocess.check_output(shell, text=True).startswith("source")
