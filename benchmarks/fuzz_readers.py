"""Fuzz the ontology readers: any input must load, or be refused with an `OntorankError`.

    pip install atheris
    python -m benchmarks.fuzz_readers -max_total_time=300

The options are libFuzzer's. The corpus and the findings are kept in build/benchmarks/fuzz-readers.
"""

import sys
import warnings

import atheris

from benchmarks.harness import CACHE

with atheris.instrument_imports(include=["ontorank"]):
    from ontorank.adapters.errors import OntorankError
    from ontorank.adapters.readers import obo, obo_graphs, owl, urdf  # noqa: F401
    from ontorank.adapters.readers.documents import as_document
    from ontorank.adapters.readers.interpret import interpret
    from ontorank.adapters.readers.parsers import parse
    from ontorank.adapters.readers.triples import Need
    from tests.syntax_samples import SAMPLES, URDF

_WORDS = [r"[Term]", r"[Typedef]", r"[Instance]", r"id:", r"is_a:", r"union_of:", r"relationship:", r"property_value:", r"idspace:", r"import:", r"subsetdef:", r"instance_of:", r"is_metadata_tag:", r"namespace:", r"synonym:", r"true", r"\\W", r"{all_only=true}", r"<!DOCTYPE", r"<!ENTITY", r"<![CDATA[", r"]]>", r"<!--", r"-->", r"&e;", r"&#0;", r"xml:base=", r"rdf:ID=", r"encoding=", r"<<(", r")>>", r"{|", r"|}", r"owl:unionOf", r"owl:members", r"owl:hasValue", r"owl:imports", r"owl:Thing", r"owl:Axiom", r"owl:annotatedSource", r"skos:exactMatch", r"skos:broader", r"rdf:first", r"rdf:rest", r"<urn:ontorank:job>", r"null", r"[]", r"{}", r"\\ud800", r"%00"]


def read(data: bytes) -> None:
    try:
        triples = parse(as_document(data, "input", "file:///input"), Need.ONTOLOGY)
        ontology = interpret(triples, "input", "")
    except OntorankError as error:
        str(error).encode()
    else:
        "".join([*ontology.iris, *ontology.labels, *ontology.names.text]).encode()


def main() -> None:
    folder = CACHE / "fuzz-readers"
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    with_dtd = SAMPLES["RDF/XML"].replace("?>", "?><!DOCTYPE r [<!ENTITY e 'x'>]>")
    for number, text in enumerate([*SAMPLES.values(), URDF, with_dtd.replace(">arm<", ">&e;<")]):
        (corpus / f"seed-{number}").write_text(text, encoding="utf-8")
    (folder / "words").write_text("".join(f'"{word}"\n' for word in _WORDS))
    warnings.simplefilter("ignore")
    options = [f"-dict={folder}/words", f"-artifact_prefix={folder}/", "-timeout=10"]
    atheris.Setup([sys.argv[0], *options, *sys.argv[1:], str(corpus)], read)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
