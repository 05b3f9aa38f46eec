from benchmarks.awkward_tasks import near_equal_synonyms
from ontorank import load
from ontorank.alignment.candidates import proposals
from ontorank.alignment.candidates.search import find_candidates
from ontorank.alignment.task import Task


def test_queries_do_not_grow_with_the_number_of_synonyms(tmp_path, monkeypatch):
    def nearest(queries, *rest):
        entries.append(queries.nnz / queries.shape[0])
        return search(queries, *rest)

    entries, search = [], proposals.nearest_sparse
    monkeypatch.setattr(proposals, "nearest_sparse", nearest)
    candidates = find_candidates(Task(*map(load, near_equal_synonyms(tmp_path, 150))))
    links = candidates.analysis.links.strengths
    assert links[[candidates.analysis.names.words.index("subunit")]].nnz > 250
    assert 0 < max(entries) < 70
