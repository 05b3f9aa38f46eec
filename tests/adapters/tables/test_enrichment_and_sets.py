import warnings
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontorank import OntorankError
from ontorank.adapters.tables.associations import read_associations
from ontorank.adapters.tables.enrichment import read_enrichment
from ontorank.adapters.tables.named_sets import read_sets

CELLS = ["GO:1", "GO:2", "GO:1;GO:2", "ID", "term", "set", "pvalue", "term_group", "0", "1e-3"]
CELLS += ["-2", "7", "NA", "", '"', "%", "# x", "a b"]
rows = st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=4)


def meanings(text):
    return [int(text[3])] if text in ("GO:1", "GO:2") else []


@settings(max_examples=300)
@given(rows, st.sampled_from("\t,; "), st.sampled_from([".txt", ".gmt"]))
def test_any_table_is_read_or_refused_in_words(tmp_path_factory, rows, separator, suffix):
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    path.write_text("\n".join(map(separator.join, rows)))
    with warnings.catch_warnings(action="ignore"):
        with suppress(OntorankError):
            table, terms, significance, _ = read_enrichment(path, meanings)
            assert len(terms) == len(significance) == len(table)
            assert len(table.written) == len(table.columns)
            assert not (significance < 0).any()
        with suppress(OntorankError):
            assert all(all(members) for members in read_sets(path, meanings).values())


def test_a_gmt_file_loses_its_descriptions_and_weights_but_no_set(tmp_path):
    (path := tmp_path / "x.gmt").write_text("a\tGO:2\tGO:1,0.5\t\nb\t\tGO:2\n")
    assert read_sets(path, meanings) == {"a": ["GO:1"], "b": ["GO:2"]}
    path.write_text("a\t\tGO:1\na\t\tGO:2\n")
    with pytest.raises(OntorankError, match="'a' is there twice"):
        read_sets(path, meanings)


def test_hpoa_gives_the_same_with_and_without_its_fixed_columns(tmp_path):
    header = "database_id disease_name qualifier hpo_id reference evidence onset frequency sex"
    lines = [
        [*header.split(), "modifier", "aspect", "biocuration"],
        ["OMIM:2", "Z", "", "HP:1", "PMID:1", "PCS", "", "0/4", "", "", "P", "HPO:a"],
        ["OMIM:2", "A", "", "HP:2", "PMID:1", "TAS", "", "1/4", "", "", "P", "HPO:a"],
        ["OMIM:1", "B", "NOT", "HP:2", "PMID:1", "IEA", "", "", "", "", "P", "HPO:a"],
    ]
    for width in 12, 11:
        (tmp_path / "a").write_text("".join("\t".join(line[:width]) + "\n" for line in lines))
        found = read_associations(tmp_path / "a")
        assert (found.genes.values, found.symbols) == (["OMIM:1", "OMIM:2"], ["B", "A"])
        assert found.negated.tolist() == [True, False, True]


@pytest.mark.parametrize(
    ("heading", "value"),
    [("p_pathology", 0.01), ("P logistic", 0.01), ("-log10(p)", 2), ("negLog10P", 2), ("LogP", -2)],
)
def test_only_a_heading_that_says_so_is_a_logarithm(tmp_path, heading, value):
    (path := tmp_path / "x.tsv").write_text(f"term\t{heading}\nGO:1\t{value}\n")
    assert read_enrichment(path, meanings).significance.tolist() == [2]
