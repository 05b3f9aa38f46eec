"""Writing links into an OBO file. Whole lines are added and removed, and no other byte changes.

The rule for replacing earlier links is that of `ownership`. A line's checksum has two parts, as an
axiom's has: the first is of the link alone, so one that someone has redirected is still known.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property

from ontorank.adapters.errors import warn
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.iris.obo_marks import ACCEPTED, MARK
from ontorank.adapters.iris.prefixes import Prefixes, UsualPrefixes, contract_iri
from ontorank.adapters.iris.vocabulary import OBO
from ontorank.adapters.links import LinkCounts, Links, Predicate
from ontorank.adapters.readers.syntaxes.documents import Document
from ontorank.adapters.readers.syntaxes.obo import read_stanzas
from ontorank.adapters.tables.display import printable
from ontorank.adapters.writers import triples as rdf
from ontorank.adapters.writers.claims import digest, former_iris
from ontorank.adapters.writers.into.obo_clauses import Clause, place_for
from ontorank.adapters.writers.into.quads import LossError
from ontorank.adapters.writers.ownership import check_format_version, warn_of_cross_references
from ontorank.adapters.writers.triples import Assertion, LinkTriples, Triple, text_of

_EXACT_MATCH = terms.PREDICATE_IRIS[Predicate.EXACT_MATCH]
_STAMP = f"property_value: {terms.OWN}copiedFrom"
_LINK_DIGITS, _LINE_DIGITS = 4, 6  # enough to tell apart the lines of one stanza


class OboFile:
    """The text of an OBO file, cut into its header and its stanzas."""

    def __init__(self, data: bytes, document: Document) -> None:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            raise LossError("it is not in UTF-8, as OBO must be") from None
        self._mark = text[:1] * text.startswith("\ufeff")
        self._break = "\n" if "\n" in text else "\r"
        self._return = "\r" * ("\r\n" in text)
        self._missing_end = "" if text.endswith(self._break) else self._return + self._break
        whole = self._break + text[len(self._mark) :] + self._missing_end
        self._header, *self._stanzas = re.split(rf"{self._break}(?=[ \t\ufeff]*\[)", whole)
        self._ids, self._iris, self._is_typedef, self._idspaces = read_stanzas(document)
        if len(self._iris) != len(self._stanzas):
            raise LossError("its lines end in several ways")

    def __bytes__(self) -> bytes:
        text = self._break.join([self._header, *self._stanzas])[1:]
        return (self._mark + text.removesuffix(self._missing_end)).encode()

    @property
    def stamps(self) -> list[str]:
        """The fingerprints that the header gives of the file that this one is a copy of."""
        return re.findall(rf'{_STAMP} "([^"]*)"', self._header)

    def stamp(self, fingerprint: str) -> None:
        """Note at the end of the header which file this one is a copy of."""
        lines = [line for line in self._header.split(self._break) if not line.startswith(_STAMP)]
        last = max((at for at, line in enumerate(lines) if line.strip()), default=0)
        lines.insert(last + 1, f'{_STAMP} "{fingerprint}" xsd:string{self._return}')
        self._header = self._break.join(lines)

    def write(self, links: Links, new: LinkTriples, prefix_map: Mapping[str, str]) -> LinkCounts:
        """Change the stanzas so that they hold a run's links, which `new` states as triples."""
        if any(
            link.triple[1][1:-1] not in terms.PREDICATE_IRIS.values() for link in new.assertions
        ):
            raise LossError("only annotations can be added to OBO")
        stanzas_of: defaultdict[str, list[int]] = defaultdict(list)  # OBO allows several for an id
        for number, iri in enumerate(self._iris):
            stanzas_of[iri].append(number)
        ids = dict(zip(self._iris, self._ids, strict=True))
        spelling = _OboNames(links, ids, self._idspaces, prefix_map, self._header)
        wanted: defaultdict[str, dict[Triple, Clause]] = defaultdict(dict)
        for link in new.assertions:
            if stanzas := stanzas_of.get(subject := link.triple[0][1:-1]):
                wanted[subject][link.triple] = spelling.clause(link, self._is_typedef[stanzas[0]])
        if homeless := len(new.assertions) - sum(map(len, wanted.values())):
            if not wanted:
                raise LossError("the subjects of these links have no stanzas in it")
            warn(f"left out {homeless:,} links whose subjects have no stanza in the OBO file")

        counts: Counter[str] = Counter()
        marked = (
            i for i, text in zip(self._iris, self._stanzas, strict=True) if "ontorank:" in text
        )
        for subject in dict.fromkeys([*wanted, *marked]):
            counts += self._update(subject, stanzas_of[subject], wanted[subject], new, spelling)
        warn_of_cross_references(counts.pop("stated", 0))
        return LinkCounts(**counts)

    def _update(
        self,
        subject: str,
        stanzas: list[int],
        wanted: Mapping[Triple, Clause],
        new: LinkTriples,
        spelling: "_OboNames",
    ) -> Counter[str]:
        """Bring one entity's lines up to date, and count what became of its links."""
        lines = {number: self._stanzas[number].split(self._break) for number in stanzas}
        own: defaultdict[Triple, list[tuple[int, str, Clause]]] = defaultdict(list)
        theirs, curated, corrected = set(), set(), set()
        for number, line in ((n, line) for n in stanzas for line in lines[n]):
            if not (clause := Clause.parse(line)):
                continue
            triple = spelling.triple(subject, clause)
            source = clause.qualifiers.get("source", "")
            if not source.startswith("ontorank:"):
                theirs.add(triple)
            elif source == _checksum(triple, clause) and not clause.rest:
                own[triple].append((number, line, clause))
            else:
                check_format_version(f"<urn:{source}")
                curated.add(triple)
                if source != ACCEPTED:
                    corrected.add(source[: len(MARK) + _LINK_DIGITS])

        counts = Counter(kept=sum(map(new.decides, curated - wanted.keys())))
        for triple in dict.fromkeys([*wanted, *filter(new.decides, own)]):
            earlier, clause = own.get(triple, []), wanted.get(triple)
            if triple in curated or _link_hash(triple) in corrected:
                continue
            if not earlier and (triple in theirs or triple in new.cross_referenced):
                counts["stated"] += 1
                continue
            if clause and [old.qualifiers for *_, old in earlier] == [clause.qualifiers]:
                continue
            for number, line, _ in earlier:
                lines[number].remove(line)
            if clause and triple not in theirs:
                first, line = lines[stanzas[0]], str(clause)
                first.insert(
                    place_for(line, first, self._is_typedef[stanzas[0]]), line + self._return
                )
                counts["changed" if earlier else "added"] += 1
            else:
                counts["removed"] += 1
        for number in stanzas:
            self._stanzas[number] = self._break.join(lines[number])
        return counts


class _OboNames:
    """How one file names the properties and the objects of links."""

    def __init__(
        self,
        links: Links,
        ids: Mapping[str, str],
        idspaces: Mapping[str, str],
        prefix_map: Mapping[str, str],
        header: str,
    ) -> None:
        self._objects, self._id_of = links.objects, ids
        self._expand = Prefixes(idspaces).expand_obo
        self._idspaces = idspaces
        self._usual = UsualPrefixes(idspaces, prefix_map)
        self._logical_prefixes = set(re.findall(r"treat-xrefs-as-[\w-]+:\s*([^\s!]+)", header))
        used = links.objects.ids[links.object_index], links.objects.labels[links.object_index]
        self._label_of = dict(zip(*used, strict=True))

    def clause(self, link: Assertion, in_typedef: bool) -> Clause:
        """Spell a link. An exact match is a cross-reference wherever that changes no meaning."""
        _, predicate, iri = (term[1:-1] for term in link.triple)
        values = {
            re.sub(".*[/:]", "", name[:-1]): text_of(value)
            for name, value in link.annotations
            if name in (*rdf.SCORES, rdf.MEASURE)
        }
        is_accepted = rdf.is_accepted(link.annotations)
        curie = self._usual.curie(iri)
        # A typedef's cross-reference gives it its IRI, and a header may turn others into axioms.
        is_logical = curie.partition(":")[0] in self._logical_prefixes and not is_accepted
        if predicate != _EXACT_MATCH or in_typedef or is_logical:
            clause = Clause(self._exactly(predicate), self._exactly(iri), "", values)
        else:  # The label lets a maintainer judge a proposal in the diff.
            label = "" if is_accepted else " ".join(printable(self._label_of.get(iri, "")).split())
            clause = Clause("", curie, label, values)
        if is_accepted and values.get("confidence") == "1":
            del values["confidence"]
        values["source"] = ACCEPTED if is_accepted else _checksum(link.triple, clause)
        return clause

    def triple(self, subject: str, clause: Clause) -> Triple:
        """Return the link that a line states."""
        predicate = self._expand(clause.property) if clause.property else _EXACT_MATCH
        iri = self._iri_of.get(clause.target) or self._expand(clause.target)
        return f"<{subject}>", f"<{predicate}>", f"<{iri}>"

    def _exactly(self, iri: str) -> str:
        """Return an identifier that every reader of this file expands to the IRI."""
        declared = (f"{p}:{iri[len(s) :]}" for p, s in self._idspaces.items() if iri.startswith(s))
        exact = (curie for curie in (*declared, contract_iri(iri)) if self._expand(curie) == iri)
        return self._id_of.get(iri) or min(exact, key=len, default=iri)

    @cached_property
    def _iri_of(self) -> dict[str, str]:
        """The IRIs of the identifiers that the file's own rules do not expand."""
        known = *self._objects.ids.tolist(), *former_iris(self._objects)
        iris = (terms.legal_iri(iri) for iri in known if not iri.startswith(OBO))
        return {self._usual.curie(iri): iri for iri in iris} | {
            id_: iri for iri, id_ in self._id_of.items() if ":" not in id_
        }


def _link_hash(triple: Triple) -> str:
    return MARK + digest(*triple)[:_LINK_DIGITS]


def _checksum(triple: Triple, clause: Clause) -> str:
    values = sorted(f"{k}={v}" for k, v in clause.qualifiers.items() if k != "source")
    return _link_hash(triple) + digest(*triple, clause.description, *values)[:_LINE_DIGITS]
