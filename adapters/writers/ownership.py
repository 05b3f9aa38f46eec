"""Which triples of a graph are a job's own, and so may be replaced when it is written again."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ontorank.adapters.errors import OutputError
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.writers import triples as rdf
from ontorank.adapters.writers.triples import Description, LinkTriples, Triple, either_way, text_of

_REIFIED = tuple(f"<{terms.RDF}{part}>" for part in ("subject", "predicate", "object"))
_ANNOTATED = (rdf.SOURCE, rdf.PROPERTY, rdf.TARGET)
_ANNOTATIONS = (*rdf.SCORES, *rdf.PROVENANCE)
_IN_ORDER = (rdf.TYPE, *_ANNOTATED, *_ANNOTATIONS, rdf.CHECKSUM)
_LOGICAL_PROPERTIES = (f"<{terms.OWL}ObjectProperty>", f"<{terms.OWL}DatatypeProperty>")
_SKOS_ONTOLOGY = "www.w3.org/2004/02/skos/core"  # imported with either scheme
_VERSION = re.compile(rf"<{terms.OWN}v(\d{{1,9}}):")

_Node = dict[str, list[str]]


class Change(NamedTuple):
    """The statements to take out of a graph, and those to put in."""

    remove: list[Description]
    add: list[Description]


def plan_change(new: LinkTriples, existing: Iterable[Triple]) -> Change:
    """Work out the change after which a graph holds the job's new links.

    A triple is left alone, and never claimed, if it was there without an axiom of ours, or if
    anyone else has annotated it or has changed or referred to our axiom.
    """
    present = dict.fromkeys(existing)
    nodes: defaultdict[str, _Node] = defaultdict(dict)
    for subject, predicate, object_ in present:
        nodes[subject].setdefault(predicate, []).append(object_)
    stated = {either_way(t): t for t in present if t[1][1:-1] in terms.PREDICATE_OF}
    referred_to = {object_ for _, _, object_ in present}

    ours: dict[str, tuple[Triple, Description]] = {}  # by checksum
    of_other_jobs: set[Triple] = set()
    curated = {either_way(t) for term in referred_to if term[1] == "<" and (t := _quoted(term))}
    corrected: set[str] = set()
    for name, node in nodes.items():
        if not (triple := _about(node)):
            continue
        _check_version(node)
        checksum = _checksum_if_untouched(node, triple)
        if not checksum or name in referred_to or triple not in stated:
            curated.add(triple)
            corrected.update(text_of(c).partition("-")[0] for c in node.get(rdf.CHECKSUM, ()))
        elif node[rdf.JOB] == [f"<{new.job}>"]:
            ours[checksum] = triple, (name, [(p, node[p][0]) for p in _IN_ORDER if p in node])
        else:
            of_other_jobs.add(triple)
    claimed = of_other_jobs | {triple for triple, _ in ours.values()}

    add = list(rdf.described(d for d in new.declarations if _needs(d, present, nodes)))
    wanted = set()
    for assertion in new.assertions:
        triple = either_way(assertion.triple)
        checksum = assertion.checksum()
        is_theirs = triple in curated or (triple in stated and triple not in claimed)
        if is_theirs or checksum.partition("-")[0] in corrected:
            continue
        wanted.add(triple)
        if triple not in stated:
            add.append(assertion.stated())
        if not ours.pop(checksum, None):
            add.append(assertion.axiom(checksum))
    remove = [axiom for triple, axiom in ours.values() if triple not in curated]
    kept = wanted | curated | of_other_jobs
    remove += rdf.described({stated[t]: None for t, _ in ours.values() if t not in kept})
    return Change(remove, add)


def _about(node: _Node) -> Triple | None:
    """Return the triple that a node annotates or reifies, if any."""
    for source, predicate, target in (_ANNOTATED, _REIFIED):
        if source in node and predicate in node and target in node:
            return either_way((node[source][0], node[predicate][0], node[target][0]))
    return None


def _quoted(term: str) -> Triple | None:
    """Return the triple in an RDF 1.2 triple term, or None for any other term."""
    parts = term.split()
    return (parts[1], parts[2], parts[3]) if len(parts) == 5 else None


def _check_version(node: _Node) -> None:
    for job in node.get(rdf.JOB, ()):
        if (match := _VERSION.match(job)) and int(match[1]) > terms.FORMAT_VERSION:
            raise OutputError("the target holds links of a newer ontorank; upgrade to write to it")


def _checksum_if_untouched(node: _Node, triple: Triple) -> str:
    """Return an axiom's checksum if ontorank wrote it and nobody has edited it, or else ""."""
    if rdf.JOB not in node or rdf.CHECKSUM not in node or node.get(rdf.TYPE) != [rdf.AXIOM]:
        return ""
    if node.keys() - _IN_ORDER or max(map(len, node.values())) > 1:
        return ""
    try:
        annotations = [(p, _respelled(p, node[p][0])) for p in _ANNOTATIONS if p in node]
    except ValueError:
        return ""
    checksum = rdf.Assertion(triple, tuple(annotations)).checksum()
    return checksum if checksum == text_of(node[rdf.CHECKSUM][0]) else ""


@lru_cache(maxsize=256)
def _respelled(predicate: str, value: str) -> str:
    """Spell a value as we write it, since editors and stores respell numbers and strings."""
    if predicate in rdf.SCORES:
        return rdf.double(float(text_of(value)))
    return rdf.literal(text_of(value)) if value[0] == '"' else value


def _needs(declaration: Triple, present: dict[Triple, None], nodes: dict[str, _Node]) -> bool:
    """Tell whether a graph lacks a declaration, and can take it without leaving OWL 2 DL."""
    name, _, kind = declaration
    if declaration in present or kind != rdf.ANNOTATION_PROPERTY:
        return declaration not in present
    # SKOS itself declares its matches object properties, and OWL 2 DL forbids being both.
    imports = (imported for _, predicate, imported in present if predicate == rdf.IMPORTS)
    if name.startswith(f"<{terms.SKOS}") and any(_SKOS_ONTOLOGY in iri for iri in imports):
        return False
    return not any(kind in _LOGICAL_PROPERTIES for kind in nodes[name].get(rdf.TYPE, ()))
