"""A real Dask scheduler and worker processes on loopback, and blocks for them to run."""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from uuid import uuid4

from ontorank.adapters.errors import InputError

_LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]


class Cluster:
    def __init__(self, folder, workers=2, **settings):
        from distributed import Client

        self._folder, self._processes = folder, {}
        self._environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[1]), **settings}
        self._file = folder / "scheduler.json"
        self.client = None
        try:
            self.scheduler = self._start("scheduler", "--port=0")
            for _ in range(workers):
                self._start_worker()
            self.client = Client(scheduler_file=self._file, set_as_default=False)
            if workers:
                self.client.wait_for_workers(workers, timeout=120)
        except BaseException:
            self.close()
            raise
        self.address = json.loads(self._file.read_text())["address"]

    def add_worker(self, **settings):
        before = set(self.client.nthreads())
        pid = self._start_worker(**settings)
        deadline = time.monotonic() + 120
        while not set(self.client.nthreads()) - before:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return pid

    def worker_ids(self):
        return [pid for pid in self._processes if pid != self.scheduler]

    def kill(self, pid):
        process = self._processes.pop(pid)
        process.kill()
        process.wait()

    def finished(self):
        """How many tasks of each name the workers have run so far."""

        def count(dask_scheduler):
            return {n: p.state_counts["memory"] for n, p in dask_scheduler.task_prefixes.items()}

        return Counter(self.client.run_on_scheduler(count))

    def close(self):
        if self.client:
            self.client.close(timeout=5)
        for pid in list(self._processes):
            self.kill(pid)

    def _start_worker(self, **settings):
        options = "--nthreads=1", "--no-nanny", f"--local-directory={self._folder}"
        return self._start("worker", *options, **settings)

    def _start(self, role, *options, **settings):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *_LOOPBACK, *options]
        process = subprocess.Popen(
            [*command, f"--scheduler-file={self._file}"],
            cwd=self._folder,
            env=self._environment | settings,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self._processes[process.pid] = process
        return process.pid


class Parcel:
    """Large, and marked anew each time that it arrives somewhere."""

    def __init__(self, content):
        self.content, self.arrival = content, uuid4()

    def __reduce__(self):
        return Parcel, (self.content,)


def look_up(block, parcel):
    time.sleep(0.04)
    return int(parcel.content[block]), os.getpid(), parcel.arrival


def refuse(block):
    raise InputError("a.owl", f"block {block} is bad")


def repeated(block, kept):
    return block * kept.value


def kept_value(_, kept):
    return kept.value


def dot_products(rows, matrix):
    return (matrix[rows] @ matrix.T).tobytes()
