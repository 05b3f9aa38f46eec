"""Fuzz the readers of tables and mappings: any input is read, or refused in words.

    pip install atheris
    python -m tests.fuzz.links -max_total_time=60

What is read must also be written in every format, and read back from SSSOM with the same labels.
"""

import logging
import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["ontorank"]):
    from ontorank.adapters.errors import OntorankError
    from ontorank.adapters.links import Verdict
    from ontorank.adapters.mappings import link_triples  # noqa: F401 (imported late otherwise)
    from ontorank.adapters.mappings.alignment_format import write_alignment
    from ontorank.adapters.mappings.read import parse_mappings
    from ontorank.adapters.mappings.sssom_rdflib import sssom_triples
    from ontorank.adapters.mappings.sssom_writer import write_sssom
    from ontorank.adapters.readers.syntaxes.documents import Syntax
    from ontorank.adapters.tables.link_table import write_tsv
    from ontorank.adapters.tables.pairs import pair_first, ratings_of
    from ontorank.adapters.tables.table import parse_table, table_text
    from ontorank.adapters.writers import rdf_syntaxes
    from ontorank.adapters.writers.claims import writable
    from ontorank.adapters.writers.into.comments import comments_in
    from ontorank.adapters.writers.into.quads import default_graph
    from ontorank.adapters.writers.ownership import plan_change
    from ontorank.adapters.writers.triples import LinkTriples, described

from tests.sample_links import mappings

BASE = "file:///fuzz"
SAMPLE = mappings("Arm", "=É")
LAYOUTS = rdf_syntaxes.N_TRIPLES, rdf_syntaxes.TURTLE, rdf_syntaxes.RDF_XML, rdf_syntaxes.JSON_LD
SSSOM_SEEDS = [
    b"#curie_map:\n#  a: http://a/\n#object_source: a:o\n"
    b"#extension_definitions: [{slot_name: e, property: 'a:e', type_hint: 'xsd:int'}]\n"
    b"subject_id,predicate_id,object_id,reviewer_agreement,match_type,status,e\n"
    b"a:1,skos:exactMatch,sssom:NoTermFound,-1,Lexical,declined,1\n",
    b'{"@context": {"a": {"@id": "http://a/", "@prefix": true}}, "mappings": [{"subject_id": "a:1",'
    b' "predicate_id": "owl:sameAs", "object_id": "a:2", "reviewer_id": ["a:3"], "score": 1}]}',
    b"@prefix s: <https://w3id.org/sssom/> . @prefix o: <http://www.w3.org/2002/07/owl#> .\n"
    b"<a:s> a s:MappingSet ; s:mappings [ o:annotatedSource <a:1> ; o:annotatedProperty o:sameAs ;"
    b" o:annotatedTarget <a:2> ; s:predicate_modifier s:NegatedPredicate ] .",
    b"source,target,relation,verdict\na,b,=,accepted\nc,d,%,\n",
]


def as_triples(links):
    triples = LinkTriples.of(links)
    declarations = list(described(triples.declarations))
    return [b"".join(layout.write(declarations, triples.assertions)) for layout in LAYOUTS]


def check(data):
    data = data.decode(errors="ignore").encode()  # decoding is a library's work, and slow
    with suppress(OntorankError):
        ratings_of(pair_first(parse_table(table_text(data, "fuzz"), "fuzz")))
    with suppress(OntorankError):
        plan_change(LinkTriples.of(SAMPLE), default_graph(data))
    for syntax in Syntax.TURTLE, Syntax.RDF_XML:
        with suppress(OntorankError):
            comments_in(data, syntax)
    with suppress(OntorankError):
        sssom_triples(data.decode(), "fuzz", None)
    try:
        links = parse_mappings(data, "fuzz", BASE)
    except OntorankError:
        return
    for text in b"".join(write_alignment(links)), b"".join(write_tsv(links)), *as_triples(links):
        parse_mappings(text, "written", BASE)
    back = parse_mappings(b"".join(write_sssom(links)), "written", BASE)
    assert [row.subject_label for row in back] == [
        row.subject_label for row in writable(links, *Verdict)
    ]


def main():
    warnings.simplefilter("ignore")
    logging.disable()
    seeds = [b"".join(write(SAMPLE)) for write in (write_alignment, write_sssom, write_tsv)]
    seeds += [
        *as_triples(SAMPLE),
        b'Title\n\nword1;word2;score\n"a;b";c;1,5\r\n',
        b"a b 1\nc d 2\n",
    ]
    seeds += [b"#curie_map: {a: x}\nsubject_id,predicate_id,object_id\na:1,skos:exactMatch,a:2\n"]
    seeds += SSSOM_SEEDS
    corpus = Path(tempfile.mkdtemp(prefix="fuzz-links-"))
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    atheris.Setup([*sys.argv, f"-artifact_prefix={corpus}/", "-timeout=20", str(corpus)], check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
