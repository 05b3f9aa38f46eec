import os
import re
import sys
import threading
import time
from collections import defaultdict

import pytest

from ontorank.adapters.runtime import parallel
from ontorank.adapters.runtime import progress as module
from ontorank.adapters.runtime.blocks import map_blocks
from ontorank.adapters.runtime.progress import progress, working
from ontorank.cli.main import main
from tests.needs import need_module

termios = need_module("termios")

COLUMNS = 50


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(module, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(module, "_SECONDS_PER_DRAWING", 0.002)


@pytest.fixture
def on_terminal(monkeypatch):
    """What a call writes to standard error, when that is a terminal."""

    def run(call):
        def read():
            while not b"".join(written).endswith(b"\0"):
                written.append(os.read(screen, 1 << 16))

        (screen, device), written = os.openpty(), []
        termios.tcsetwinsize(device, (24, COLUMNS))
        reader = threading.Thread(target=read)
        reader.start()
        with os.fdopen(device, "w") as stream, monkeypatch.context() as patch:
            patch.setattr(sys, "stderr", stream)
            try:
                call()
            finally:
                print("\0", end="", file=stream, flush=True)
                reader.join()
        os.close(screen)
        return b"".join(written).decode()[:-1]

    return run


def left_on_screen(written):
    lines, row = defaultdict(str), 0
    for move, text in re.findall(r"(\r|\n|\x1b\[A|^)([^\r\n\x1b]*)", written):
        row += {"\n": 1, "\x1b[A": -1}.get(move, 0)
        lines[row] = text + lines[row][len(text) :]
    return "\n".join(line.rstrip() for line in lines.values()).rstrip("\n")


def long_work():
    with working("thinking about " + "it " * 40):
        time.sleep(0.3)
        for _ in progress(range(4), "counting"):
            time.sleep(0.02)
    for _ in progress(iter(range(4)), "streaming"):
        time.sleep(0.02)


def test_steps_are_named_counted_fitted_and_then_erased(impatient, on_terminal):
    written = on_terminal(long_work)
    assert "thinking about it" in written
    assert "counting |###############     | 3/4 [" in written
    assert "streaming 3 [" in written
    assert max(map(len, re.split(r"\r|\x1b\[A", written))) < COLUMNS
    assert left_on_screen(written) == ""


def test_quick_work_shows_nothing(on_terminal):
    assert on_terminal(lambda: list(progress(range(1000), "counting"))) == ""


def test_a_pipe_gets_nothing(impatient, capfd):
    long_work()
    assert capfd.readouterr() == ("", "")


def test_blocks_within_blocks_draw_no_second_bar(impatient, on_terminal):
    def outer(_):
        return list(map_blocks(time.sleep, [0.01] * 3, what="inner"))

    written = on_terminal(lambda: list(map_blocks(outer, range(4), what="outer")))
    assert "outer" in written
    assert "inner" not in written


def test_an_error_has_the_line_to_itself(impatient, on_terminal):
    def fail_late():
        with working("a name that is wider than the message " * 2):
            time.sleep(0.3)
            main(["info", "x"])

    written = on_terminal(fail_late)
    assert "a name that is wider" in written
    (message,) = left_on_screen(written).split("\n")
    assert message.startswith("ontorank: error: x: ")
    assert "wider" not in message


def test_no_thread_outlives_a_step_so_that_readers_can_fork(impatient, on_terminal):
    before = set(threading.enumerate())
    on_terminal(long_work)
    assert set(threading.enumerate()) <= before


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_running_clock_lets_a_process_and_its_child_fork(impatient, on_terminal, monkeypatch):
    def grandchild():
        with parallel.started(os.getppid) as wait:
            return wait() == os.getpid()

    def read():
        others = set(threading.enumerate()) - {threading.current_thread()}
        every = threading.enumerate
        monkeypatch.setattr(threading, "enumerate", lambda: set(every()) - others)
        with working("reading"):
            time.sleep(0.1)
            assert parallel.can_fork()
            with parallel.started(grandchild) as wait:
                assert wait()

    written = on_terminal(read)
    assert "reading [00:00]" in written
    assert not left_on_screen(written)
