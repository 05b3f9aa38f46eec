"""Links as an ontology of their own that imports their source, which stays as it is."""

from collections.abc import Iterator

from ontorank.adapters.iris.link_vocabulary import legal_iri
from ontorank.adapters.readers.syntaxes.parsers import parse
from ontorank.adapters.writers.into.sources import SourceFile
from ontorank.adapters.writers.ownership import plan_change
from ontorank.adapters.writers.triples import IMPORTS, ONTOLOGY, TYPE, Description, LinkTriples


def importing_ontology(triples: LinkTriples, source: object) -> Iterator[Description]:
    file = SourceFile.of(source)
    name = next(iter(parse(file.document).ontology_names()), file.document.base)
    yield f"<{triples.job}>", ((TYPE, ONTOLOGY), (IMPORTS, f"<{legal_iri(name)}>"))
    yield from plan_change(triples, file.property_declarations()).add
