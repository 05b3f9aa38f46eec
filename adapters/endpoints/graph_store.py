"""Links into a server that offers the Graph Store protocol and no SPARQL Update."""

from collections.abc import Iterable
from dataclasses import replace

from ontorank.adapters.endpoints.protocol import Connection
from ontorank.adapters.errors import OutputError, ServiceError
from ontorank.adapters.iris.link_vocabulary import OWL
from ontorank.adapters.writers.ownership import plan_change
from ontorank.adapters.writers.triples import JOB, TYPE, LinkTriples, Triple, flattened


class GraphStore:
    """The protocol can only replace a graph whole, so a job shares its graph with nobody."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._name = connection, connection.endpoint.url

    def is_foreign(self, graph: str) -> bool:
        held = self._triples_of(graph)
        return bool(held) and not any(JOB in triple for triple in held)

    def write(self, triples: LinkTriples, graph: str, stage: str) -> None:
        held = self._triples_of(graph)
        if any(plan_change(triples, held)):
            # What a broken PUT has left is a part of what was staged.
            if not _is_job_alone(triples, held) and not held <= self._triples_of(stage):
                raise OutputError(
                    f"{self._name}: {graph} holds triples that this job did not write, and "
                    "without SPARQL Update it can only be replaced whole; name a new graph"
                )
            new = list(dict.fromkeys(flattened(plan_change(triples, ()).add)))
            new.sort(key=lambda triple: triple[0] != JOB)  # so that any part is known as ours
            for place in stage, graph:
                self._connection.send_graph("PUT", place, n_triples(new).encode())
                if (kept := len(self._triples_of(place))) != len(new):
                    raise ServiceError(
                        f"{self._name}: {place} kept {kept:,} of {len(new):,} triples"
                    )
        self._connection.send_graph("DELETE", stage)

    def _triples_of(self, graph: str) -> set[Triple]:
        return {(str(s), str(p), str(o)) for s, p, o, _ in self._connection.get_graph(graph)}


def n_triples(triples: Iterable[Triple]) -> str:
    return "".join(f"{s} {p} {o} .\n" for s, p, o in triples)


def _is_job_alone(job: LinkTriples, held: set[Triple]) -> bool:
    """Whether all is the job's untouched links, and declarations of the terms in them."""
    links = set(flattened(plan_change(replace(job, assertions=()), held).remove))
    terms = {term for triple in links for term in triple}
    return all(s in terms and p == TYPE and o.startswith(f"<{OWL}") for s, p, o in held - links)
