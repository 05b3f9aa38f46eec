"""The measures of terms and genes straight from their definitions, with sets and loops."""

import math
from functools import cache

from hypothesis import strategies as st

WEIGHTS = {"is_a": 0.8, "part_of": 0.6, "equivalent_to": 1.0}
SIZE = 12


def curie(term):
    return f"X:{term:07d}"


def number(iri):
    return int(iri[-7:])


terms = st.integers(0, SIZE - 1)
_upward = st.tuples(terms, terms, st.sampled_from(["is_a", "is_a", "part_of"])).map(
    lambda edge: (max(edge[:2]), min(edge[:2]), edge[2])
)
_any_way = st.tuples(terms, terms, st.sampled_from(list(WEIGHTS)))
graphs = st.builds(
    list.__add__, st.lists(_upward, min_size=6, max_size=22), st.lists(_any_way, max_size=2)
)
"""Polyhierarchies with several roots, and now and then a cycle or an equivalence."""
annotation_lists = st.lists(st.tuples(st.sampled_from("abcdefg"), terms), min_size=1, max_size=20)


def write_obo(path, edges, size=SIZE):
    lines = {term: [f"[Term]\nid: {curie(term)}\nname: term {term}"] for term in range(size)}
    for child, parent, relation in edges:
        tag = "relationship: part_of" if relation == "part_of" else f"{relation}:"
        lines[child].append(f"{tag} {curie(parent)}")
    stanzas = "\n\n".join("\n".join(stanza) for stanza in lines.values())
    path.write_text(f"format-version: 1.2\nontology: x\n\n{stanzas}\n\n[Typedef]\nid: part_of\n")
    return path


def write_annotations(path, rows):
    path.write_text("gene\tterm\n" + "".join(f"{gene}\t{curie(term)}\n" for gene, term in rows))
    return path


class Oracle:
    def __init__(self, edges, rows=None):
        edges = edges + [(b, a, kind) for a, b, kind in edges if kind == "equivalent_to"]
        reach = {term: {term} for term in range(SIZE)}
        for _ in range(SIZE):
            for child, parent, _ in edges:
                reach[child] |= reach[parent]
        # Terms that reach each other are one node.
        self.node = {t: min(other for other in reach[t] if t in reach[other]) for t in reach}
        self.above = {term: {self.node[other] for other in reach[term]} for term in reach}
        merged = [(self.node[a], self.node[b], WEIGHTS[kind]) for a, b, kind in edges]
        self.edges = [edge for edge in merged if edge[0] != edge[1]]
        self.documents = {}
        for gene, term in rows or zip(reach, reach, strict=True):
            self.documents.setdefault(gene, set()).add(term)
        for method in ("depth", "information", "share"):
            setattr(self, method, cache(getattr(self, method)))

    def closed(self, gene):
        return set().union(*(self.above[term] for term in self.documents[gene]))

    def depth(self, term):
        parents = [parent for child, parent, _ in self.edges if child == self.node[term]]
        return 1 + max(map(self.depth, parents), default=0)

    def information(self, term):
        count = sum(self.node[term] in self.closed(gene) for gene in self.documents)
        return math.log(len(self.documents) / max(count, 1))

    def share(self, node, ancestor):
        paths = (
            w * self.share(parent, ancestor) for child, parent, w in self.edges if child == node
        )
        return 1.0 if node == ancestor else max(paths, default=0.0)

    def score(self, measure, a, b):
        common = self.above[a] & self.above[b]
        if not common:
            return 0.0
        best, both = max(map(self.information, common)), self.information(a) + self.information(b)
        match measure:
            case "resnik":
                return best
            case "lin":
                return 2 * best / both if both else float(self.node[a] == self.node[b])
            case "jiang-conrath":
                return 1 / (1 + both - 2 * best)
            case "wu-palmer":
                return 2 * max(map(self.depth, common)) / (self.depth(a) + self.depth(b))
            case "jaccard":
                return len(common) / len(self.above[a] | self.above[b])
        shares = [(t, self.share(self.node[x], t)) for x in (a, b) for t in self.above[x]]
        return sum(s for t, s in shares if t in common) / sum(s for _, s in shares)

    def neighbours(self, measure, a, count, cosines=(0,) * SIZE):
        def order(b):
            value = self.depth if measure == "wu-palmer" else self.information
            best = max(self.above[a] & self.above[b], key=lambda t: (value(t), self.depth(t)))
            apart = self.depth(a) + self.depth(b) - 2 * self.depth(best)
            return -round(self.score(measure, a, b), 10), apart, -round(cosines[b], 4), b

        related = [b for b in range(SIZE) if b != a and self.above[a] & self.above[b]]
        return sorted(related, key=order)[:count]

    def gene_score(self, measure, term_measure, first, second):
        if measure == "simgic":
            one, other = self.closed(first), self.closed(second)
            shared, either = (
                sum(map(self.information, part)) for part in (one & other, one | other)
            )
            return shared / either if either else float(first == second)
        rows = [
            [self.score(term_measure, a, b) for b in self.documents[second]]
            for a in self.documents[first]
        ]
        forth, back = list(map(max, rows)), list(map(max, zip(*rows, strict=True)))
        return (
            max(forth)
            if measure == "max"
            else (sum(forth) / len(forth) + sum(back) / len(back)) / 2
        )
