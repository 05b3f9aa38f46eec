"""`--cluster`, for the commands whose heavy steps can run on other machines."""

from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager


def add_cluster_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--cluster",
        metavar="ADDRESS",
        help="run the heavy steps on the workers of this Dask scheduler, as in tcp://HOST:8786",
    )


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    if address is None:
        yield
        return
    import logging

    from ontorank.adapters.runtime.cluster import cluster

    # Dask logs tracebacks for what it recovers from, and for what we then say in one line.
    logging.disable()
    try:
        with cluster(address):
            yield
    finally:
        logging.disable(logging.NOTSET)
