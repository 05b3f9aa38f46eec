"""Which links of a graph a run may replace.

It may change or remove a link only if it has just decided that very link again: ontorank wrote it,
nobody has accepted or edited it, and it is among the predicates and pairs that the run decided on.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ontorank.adapters.errors import OutputError, warn
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.links import LinkCounts
from ontorank.adapters.writers import triples as rdf
from ontorank.adapters.writers.triples import Description, LinkTriples, Triple, either_way, text_of

_REIFIED = tuple(f"<{terms.RDF}{part}>" for part in ("subject", "predicate", "object"))
_ANNOTATED = (rdf.SOURCE, rdf.PROPERTY, rdf.TARGET)
_ANNOTATIONS = (*rdf.SCORES, *rdf.PROVENANCE, rdf.VERDICT)
_IN_ORDER = (rdf.TYPE, *_ANNOTATED, *_ANNOTATIONS, rdf.CHECKSUM)
_LOGICAL_PROPERTIES = (f"<{terms.OWL}ObjectProperty>", f"<{terms.OWL}DatatypeProperty>")
_SKOS_ONTOLOGY = "www.w3.org/2004/02/skos/core"  # imported with either scheme
_VERSION = re.compile(rf"<{terms.OWN}v(\d{{1,9}}):")
_VOCABULARY = {*_IN_ORDER, *(f"<{iri}>" for iri in terms.PREDICATE_OF)}

_Node = dict[str, list[str]]


class Change(NamedTuple):
    """The statements to take out of a graph, those to put in, and what that does to its links."""

    remove: Sequence[Description]
    add: Sequence[Description]
    counts: LinkCounts = LinkCounts()


class _OwnLink(NamedTuple):
    """A link that is still as ontorank wrote it."""

    triple: Triple
    axiom: Description
    checksum: str
    job: str

    @property
    def is_accepted(self) -> bool:
        return rdf.is_accepted(self.axiom[1])


class Holdings:
    """The links in a graph, sorted into ontorank's own and those that a person has worked on."""

    def __init__(self, triples: Iterable[Triple]) -> None:
        self._present = dict.fromkeys(triples)
        self._nodes: defaultdict[str, _Node] = defaultdict(dict)
        for subject, predicate, object_ in self._present:
            self._nodes[subject].setdefault(predicate, []).append(object_)
        self._stated = {either_way(t): t for t in self._present if t[1][1:-1] in terms.PREDICATE_OF}
        referred_to = {triple[2] for triple in self._present if not _is_of_own_set(triple)}

        self._own: list[_OwnLink] = []
        self._curated = {
            either_way(t) for term in referred_to if term[1] == "<" and (t := _quoted(term))
        }
        self._corrected: set[str] = set()  # hashes of what edited links were at first
        for name, node in self._nodes.items():
            if not (triple := _about(node)):
                continue
            for job in node.get(rdf.JOB, ()):
                check_format_version(job)
            checksum = _checksum_if_untouched(node, triple)
            if not checksum or name in referred_to or triple not in self._stated:
                self._curated.add(triple)
                self._corrected.update(_triple_hash(text_of(c)) for c in node.get(rdf.CHECKSUM, ()))
                continue
            axiom = name, [(p, node[p][0]) for p in _IN_ORDER if p in node]
            self._own.append(link := _OwnLink(triple, axiom, checksum, node[rdf.JOB][0]))
            if link.is_accepted:
                self._curated.add(triple)

    def plan_change(self, new: LinkTriples) -> Change:
        """Work out the change after which the graph holds a run's links.

        A triple that was there without an axiom of ours is left alone, and never claimed.
        """
        assertions = {either_way(assertion.triple): assertion for assertion in new.assertions}
        theirs = self._curated | (self._stated.keys() - {link.triple for link in self._own})
        outdated: dict[str, _OwnLink] = {}  # by the axiom's node
        staying = set()
        for link in self._own:
            is_decided = link.triple in assertions or new.decides(link.triple)
            if is_decided and link.triple not in theirs and new.supersedes(link.job):
                outdated[link.axiom[0]] = link
            else:
                staying.add(link.triple)
        node_of = {link.checksum: node for node, link in outdated.items()}
        replaced = {link.triple for link in outdated.values()}

        skipped = {t for t in assertions if t in new.cross_referenced and t not in self._stated}
        warn_of_cross_references(len(skipped))
        theirs |= skipped
        needed = () if skipped == assertions.keys() else filter(self._needs, new.declarations)
        add = list(rdf.described(needed))
        added = changed = 0
        for triple, assertion in assertions.items():
            checksum = assertion.checksum()
            if triple in theirs or _triple_hash(checksum) in self._corrected:
                continue
            staying.add(triple)
            if triple not in self._stated:
                add.append(assertion.stated())
            if checksum in node_of:
                del outdated[node_of[checksum]]
            else:
                add.append(assertion.axiom(checksum))
                changed += triple in replaced
                added += triple not in replaced
        gone = {self._stated[x.triple]: None for x in outdated.values() if x.triple not in staying}
        remove = [*(link.axiom for link in outdated.values()), *rdf.described(gone)]
        kept = sum(map(new.decides, (self._curated & self._stated.keys()) - assertions.keys()))
        return Change(remove, add, LinkCounts(added, changed, len(gone), kept))

    def generated(self) -> set[Triple]:
        """Return what ontorank wrote and nobody has edited: links, axioms and declarations."""
        links = {self._stated[link.triple] for link in self._own}
        declared = _VOCABULARY | {term for triple in links for term in triple}
        types = (t for t in self._present if t[1] == rdf.TYPE and t[2].startswith(f"<{terms.OWL}"))
        axioms = rdf.flattened(link.axiom for link in self._own)
        of_sets = filter(_is_of_own_set, self._present)
        return {*links, *axioms, *of_sets, *(triple for triple in types if triple[0] in declared)}

    def handiwork(self) -> set[Triple]:
        """Return what a person has contributed: accepted links, and all that is not generated."""
        accepted = {link.triple for link in self._own if link.is_accepted}
        return (self._present.keys() - self.generated()) | accepted

    def _needs(self, declaration: Triple) -> bool:
        """Tell whether the graph lacks a declaration, and can take it and stay in OWL 2 DL."""
        name, _, kind = declaration
        if declaration in self._present or kind != rdf.ANNOTATION_PROPERTY:
            return declaration not in self._present
        # SKOS itself declares its matches object properties, and OWL 2 DL forbids being both.
        imports = (imported for _, predicate, imported in self._present if predicate == rdf.IMPORTS)
        if name.startswith(f"<{terms.SKOS}") and any(_SKOS_ONTOLOGY in iri for iri in imports):
            return False
        return not any(kind in _LOGICAL_PROPERTIES for kind in self._nodes[name].get(rdf.TYPE, ()))


def plan_change(new: LinkTriples, existing: Iterable[Triple]) -> Change:
    """Work out the change after which a graph with the `existing` triples holds a run's links."""
    return Holdings(existing).plan_change(new)


def _is_of_own_set(triple: Triple) -> bool:
    """Tell whether a triple is one of those that make a file of links an SSSOM mapping set."""
    if triple[0].startswith(f"<{terms.SSSOM}mappings/"):
        return triple[1] == rdf.MAPPINGS or triple[1:] in rdf.SET_HEADER
    return triple in rdf.SET_DECLARATIONS


def _triple_hash(checksum: str) -> str:
    return checksum.partition("-")[0]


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


def check_format_version(term: str) -> None:
    """Raise OutputError if a term of ours is from a later format than this release knows."""
    if (match := _VERSION.match(term)) and int(match[1]) > terms.FORMAT_VERSION:
        raise OutputError("the target holds links of a newer ontorank; upgrade to write to it")


def warn_of_cross_references(count: int) -> None:
    if count:
        warn(f"left out {count:,} mappings that the source already states as cross-references")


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
