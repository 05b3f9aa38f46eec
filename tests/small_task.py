"""Two small ontologies in which explanation, repair and review all have something to say."""

HOSTILE = "</script><img src=x onerror=\"document.title='run'\"> {0} &amp;"
SOURCE_IRI, TARGET_IRI = "http://example.org/s#", "http://example.org/t#"

_HEAD = """
@prefix : <{}> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
# Each is a label, the number of the parent, and further statements.
_SOURCE = [
    ("device", None, "owl:disjointWith :C0005"),
    ("camera", 0, 'skos:definition "It takes pictures."'),
    ("depth camera", 1, ""),
    ("thermal camera", 1, ""),
    ("monitor", 0, ""),
    ("person", None, ""),
    (HOSTILE, 0, f"skos:definition '''{HOSTILE}'''; skos:altLabel '''{HOSTILE}!'''"),
    ("zeppelin", 0, ""),
]
_TARGET = [
    ("device", None, ""),
    ("imager", 0, 'skos:altLabel "camera"'),
    ("depth camera", 1, ""),
    ("thermal camera", 1, ""),
    ("monitor", 5, ""),
    ("person", None, ""),
    (HOSTILE, 0, ""),
    ("blimp hangar", 0, ""),
]


def write_small_task(folder):
    """The two paths. Entity n of either side has the IRI that ends in C000n."""
    paths = folder / "s.ttl", folder / "t.ttl"
    for path, iri, classes in zip(paths, (SOURCE_IRI, TARGET_IRI), (_SOURCE, _TARGET), strict=True):
        lines = [_HEAD.format(iri)]
        for number, (label, parent, more) in enumerate(classes):
            below = "" if parent is None else f"rdfs:subClassOf :C{parent:04};"
            lines.append(f":C{number:04} a owl:Class; rdfs:label '''{label}'''; {below} {more} .")
        path.write_text("\n".join(lines))
    return paths
