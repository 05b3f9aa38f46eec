"""Generated files at and past the readers' limits, for the benchmark and the tests."""

import gzip
from collections.abc import Callable, Iterable

SIZE = 100_000
_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_OWL = "http://www.w3.org/2002/07/owl#"


def _turtle(statements: Iterable[str]) -> bytes:
    prefixes = {
        "": "urn:x:",
        "owl": _OWL,
        "rdf": _RDF,
        "s": "http://www.w3.org/2000/01/rdf-schema#",
    }
    head = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in prefixes.items())
    return (head + "\n".join(statements) + "\n").encode()


def _rdf_xml(body: str, dtd: str = "") -> bytes:
    root = f'<rdf:RDF xmlns:rdf="{_RDF}" xmlns="{_OWL}">{body}</rdf:RDF>'
    return f"<!DOCTYPE rdf:RDF [{dtd}]>{root}".encode()


def _nested(opening: str, core: str, closing: str) -> str:
    return opening * SIZE + core + closing * SIZE


def _entities(count: int, uses: int) -> bytes:
    chain = (f'<!ENTITY e{n + 1} "{f"&e{n};" * uses}">' for n in range(count))
    return _rdf_xml(f"<Class><a>&e{count};</a></Class>", '<!ENTITY e0 "x">' + "".join(chain))


def _shared_parts() -> bytes:
    members = " ".join(f":m{n}" for n in range(5000))
    users = (f":c{n} s:subClassOf _:all ." for n in range(5000))
    return _turtle([f"_:all owl:intersectionOf ({members}) .", *users])


_DEEP, _GROWTH = "limit of 200 levels", "limit of 20 times"

PAST_THE_LIMITS: dict[str, tuple[Callable[[], bytes], str]] = {
    "RDF/XML, nested": (lambda: _rdf_xml(_nested("<Class><a>", "", "</a></Class>")), _DEEP),
    "RDF/XML, attributes": (
        lambda: _rdf_xml("<Class " + " ".join(f'rdf:_{n}="x"' for n in range(SIZE)) + "/>"),
        "limit of 2000 attributes",
    ),
    "XML entities, multiplied": (lambda: _entities(12, 10), _GROWTH),
    "XML entities, chained": (lambda: _entities(SIZE, 1), "XML entities"),
    "XML entity, repeated": (
        lambda: _rdf_xml(f"<Class><a>{'&e;' * SIZE}</a></Class>", f'<!ENTITY e "{"x" * SIZE}">'),
        _GROWTH,
    ),
    "XML entities, in a second DTD": (lambda: _rdf_xml(_entities(12, 10).decode()), "well-formed"),
    "OWL/XML, nested": (
        lambda: f'<Ontology xmlns="{_OWL}">{_nested("<a>", "", "</a>")}</Ontology>'.encode(),
        _DEEP,
    ),
    "URDF, nested": (
        lambda: f'<robot name="r">{_nested("<a>", "", "</a>")}</robot>'.encode(),
        _DEEP,
    ),
    "Functional syntax, nested": (
        lambda: (
            f"Ontology(SubClassOf(<a:a> {_nested('ObjectComplementOf(', '<a:b>', ')')}))".encode()
        ),
        _DEEP,
    ),
    "Manchester syntax, nested": (
        lambda: f"Class: <a:a> SubClassOf: {_nested('<a:p> some ', '<a:b>', '')}\n".encode(),
        _DEEP,
    ),
    "JSON-LD, nested": (lambda: _nested('{"a:p":', "1", "}").encode(), _DEEP),
    "OBO Graphs JSON, nested": (lambda: f'{{"graphs":{_nested("[", "", "]")}}}'.encode(), _DEEP),
    "Turtle, nested triples": (
        lambda: _turtle([f":a :p {_nested('<<( :a :p ', ':b', ' )>>')} ."]),
        _DEEP,
    ),
    "Turtle, an expression within itself": (
        lambda: _turtle([":a s:subClassOf _:x . _:x owl:intersectionOf (:b _:x) ."]),
        _DEEP,
    ),
    "Turtle, one expression in 5,000 classes": (_shared_parts, "limit of 10,000,000 edges"),
    "Turtle, a literal of 20 MB": (lambda: _turtle([f':a :p "{"x" * 20_000_000}" .']), "16 MB"),
    "gzip of 1 GB": (lambda: gzip.compress(b" " * (1 << 24)) * 64, "limit of 500 times"),
}
"""Each file, and words from its refusal."""

LARGE: dict[str, tuple[Callable[[], bytes], int]] = {
    "100,000 deep, Turtle": (
        lambda: _turtle(f":c{n + 1} s:subClassOf :c{n} ." for n in range(SIZE)),
        SIZE + 1,
    ),
    "100,000 deep, OBO": (
        lambda: "".join(f"[Term]\nid: X:{n + 1}\nis_a: X:{n}\n" for n in range(SIZE)).encode(),
        SIZE + 1,
    ),
    "100,000 rules to drop, Manchester syntax": (
        lambda: ("Class: <a:a>\n" + "Rule: swrlb:equal(?x, 1) ->\n" * SIZE).encode(),
        1,
    ),
    "100,000 language tags to mend": (
        lambda: _turtle([":a a owl:Class .", *(f':a s:label "{n}"@en_US .' for n in range(SIZE))]),
        1,
    ),
    "100,000 children": (
        lambda: _turtle(f":c{n} s:subClassOf :a ." for n in range(SIZE)),
        SIZE + 1,
    ),
    "a disjoint union of 100,000": (
        lambda: _turtle([":a owl:disjointUnionOf (", *(f":c{n}" for n in range(SIZE)), ") ."]),
        SIZE + 1,
    ),
    "10,000 classes with one name": (
        lambda: _turtle(f':c{n} a owl:Class ; s:label "same" .' for n in range(10_000)),
        10_000,
    ),
    "100,000 names of one class": (
        lambda: _turtle([":a a owl:Class .", *(f':a s:label "{n}" .' for n in range(SIZE))]),
        1,
    ),
    "10,000 properties in use": (
        lambda: _turtle([":i a :c .", *(f':i :p{n} :i ; :q{n} "x" .' for n in range(10_000))]),
        10_002,
    ),
}
"""Each file, and how many entities it has."""
