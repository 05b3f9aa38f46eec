import numpy as np
import pytest

import ontorank
from ontorank.similarity.terms import TermSpace


@pytest.fixture(scope="session")
def go():
    return ontorank.load("go-excerpt")


@pytest.fixture(scope="session")
def table(go, tmp_path_factory):
    """Sixty genes with random terms, of which g0 to g9 also repair DNA and bind it."""
    space, random = TermSpace(go), np.random.default_rng(0)
    terms = np.flatnonzero(space.taxonomy.is_term & (space.taxonomy.aspect_of > 0))
    rows = [(f"g{n}", go.iris[term]) for n in range(60) for term in random.choice(terms, 4)]
    rows += [(f"g{n}", term) for n in range(10) for term in ("GO:0006281", "GO:0003677")]
    path = tmp_path_factory.mktemp("annotations") / "genes.tsv"
    path.write_text("".join(f"{gene}\t{term}\n" for gene, term in rows))
    return path


@pytest.fixture(scope="session")
def space(go, table):
    return TermSpace(go, table)
