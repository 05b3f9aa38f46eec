"""Fuzz the ontology readers: any input must load, or be refused with an `OntorankError`.

    pip install atheris
    python -m tests.fuzz.ontologies -max_total_time=300

The options are libFuzzer's. The corpus and the findings are kept in build/benchmarks/fuzz-readers.
"""

import re
import sys
import warnings
from random import Random

import atheris

from benchmarks.harness import CACHE

with atheris.instrument_imports(include=["ontorank"]):
    from ontorank.adapters.errors import OntorankError
    from ontorank.adapters.readers.interpret.interpret import interpret
    from ontorank.adapters.readers.interpret.triples import Need
    from ontorank.adapters.readers.syntaxes import (
        mending,  # noqa: F401
        obo,  # noqa: F401
        obo_graphs,  # noqa: F401
        owl,  # noqa: F401
        urdf,  # noqa: F401
    )
    from ontorank.adapters.readers.syntaxes.documents import as_document
    from ontorank.adapters.readers.syntaxes.parsers import parse
    from tests.syntax_samples import SAMPLES, URDF

_WORDS = r"""
    [Term] [Typedef] [Instance] id: is_a: union_of: relationship: property_value: idspace: import:
    subsetdef: instance_of: is_metadata_tag: namespace: synonym: true \\W {all_only=true}
    <!DOCTYPE <!ENTITY <![CDATA[ ]]> <!-- --> &e; &#0; xml:base= rdf:ID= encoding= <<( )>> {| |}
    owl:unionOf owl:members owl:hasValue owl:imports owl:Thing owl:Axiom owl:annotatedSource
    skos:exactMatch skos:broader rdf:first rdf:rest <urn:ontorank:job> null [] {} \\ud800 %00
    owl-axioms: {all_some=true} Rule: -> @en_US :Inc. <a[1]#b#c> INFf ObjectInverseOf( DisjointUnion
"""


def read(data: bytes) -> None:
    try:
        triples = parse(as_document(data, "input", "file:///input"), Need.ONTOLOGY)
        ontology = interpret(triples, "input", "")
    except OntorankError as error:
        str(error).encode()
    else:
        "".join([*ontology.iris, *ontology.labels, *ontology.names.text]).encode()


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Mostly by whole words and lines: a changed byte seldom gets past the syntax."""
    random = Random(seed)
    if random.random() < 0.2:
        return atheris.Mutate(data, max_size)
    parts = re.split(random.choice([rb"(\n)", rb'("[^"]*")', rb"([\w:#/.@<>-]+)", rb"(\w+)"]), data)
    for _ in range(random.randint(1, 3)):
        place, other = random.randrange(len(parts)), random.randrange(len(parts))
        word = random.choice(_WORDS.split()).encode()
        parts[place] = random.choice([parts[other - (other - place) % 2], b"", word])
    return b"".join(parts)[:max_size]


def main() -> None:
    folder = CACHE / "fuzz-readers"
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    with_dtd = SAMPLES["RDF/XML"].replace("?>", "?><!DOCTYPE r [<!ENTITY e 'x'>]>")
    axioms = "owl-axioms: " + SAMPLES["Functional syntax"].replace("\n", "\\n")
    variants = [
        with_dtd.replace(">arm<", ">&e;<"),
        f"{axioms}\n{SAMPLES['OBO']}",
        SAMPLES["Manchester syntax"] + "Rule: swrlb:equal(?x, 1) ->\nClass: Inc.\n",
    ]
    for number, text in enumerate([*SAMPLES.values(), URDF, *variants]):
        (corpus / f"seed-{number}").write_text(text, encoding="utf-8")
    (folder / "words").write_text("".join(f'"{word}"\n' for word in _WORDS.split()))
    warnings.simplefilter("ignore")
    options = [f"-dict={folder}/words", f"-artifact_prefix={folder}/", "-timeout=10"]
    atheris.Setup([sys.argv[0], *options, *sys.argv[1:], str(corpus)], read, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
