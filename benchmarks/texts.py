"""`ontorank map` beside trigrams and text2term: `python -m benchmarks.texts [PART]`.

The parts are quality, near-misses, speed [TASK...] and rows [COUNT...]. For speed, text2term runs
in the Python that the variable TEXT2TERM_PYTHON names, or else in this one, REPEATS times (3).
"""

import os
import sys
import time
from collections import Counter
from datetime import date
from itertools import chain, product, starmap
from pathlib import Path
from statistics import fmean, median

import numpy as np
import rdflib
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.harness import CACHE, ONTORANK, SHARED, print_table, run_once, side_by_side
from benchmarks.near_misses import name_pairs, only_children
from benchmarks.text_tasks import CURATED, curated_texts, model_without, ontology_of, target_of
from benchmarks.tracks import LIFE, load_once, path_of
from ontorank.adapters.numeric.retrieval import nearest
from ontorank.adapters.runtime.files import read_bytes
from ontorank.adapters.tables.text_sheet import write_rows
from ontorank.adapters.tables.workbooks import Formatted, write_workbook_rows
from ontorank.learning.model import Model
from ontorank.term_mapping.answers import Answers
from ontorank.term_mapping.examples import GivenAnswers
from ontorank.term_mapping.ranker import TermRanker
from ontorank.term_mapping.ranking import shipped_model
from ontorank.term_mapping.terms import OfferedTerms, text_key

_TOO_LARGE_FOR_TEXT2TERM = "atlas_chebi-2026"
_TEXT2TERM = """
import sys, text2term
texts = [line.split("\\t")[0] for line in open(sys.argv[1], encoding="utf-8")][1:]
found = text2term.map_terms(texts, sys.argv[2], max_mappings=1, min_score=0)
found[["Source Term", "Mapped Term IRI"]].to_csv(sys.argv[3], sep="\\t", index=False, quoting=3)
"""


class TextTask:
    def __init__(self, name: str) -> None:
        self.name, self.terms = name, OfferedTerms([load_once(path_of(ontology_of(name)))])
        self.texts = [text for text, _ in curated_texts(name)]
        self.right = {t: set(map(self.terms.identified, ids)) for t, ids in curated_texts(name)}

    def are_right(self, texts: list[str], terms: np.ndarray) -> np.ndarray:
        return np.array([term in self.right[text] for text, term in zip(texts, terms, strict=True)])

    def judged(self, answers: Answers) -> np.ndarray:
        return self.are_right(answers.texts, answers.term[:, 0])

    def by_trigrams(self) -> float:
        names = self.terms.ontology.names
        rows = np.flatnonzero(self.terms.is_offered[names.owner])
        vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), dtype=np.float32)
        items = csr_array(vectorizer.fit_transform(names.text[rows]))
        queries = csr_array(vectorizer.transform(self.texts))
        text, name, _ = nearest(queries, items, 1, budget=1 << 30)
        texts = [self.texts[number] for number in text]
        return self.are_right(texts, names.owner[rows[name]]).sum() / len(self.texts)

    def rdf_xml(self) -> Path:
        path = CACHE / f"{target_of(self.name)}.owl"
        if not path.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            data = read_bytes(path_of(ontology_of(self.name)))
            graph = rdflib.Graph().parse(data=data, format="obo")
            graph.serialize(path, format="xml")
        return path


def quality() -> None:
    rows, scores, verdicts = [], [], []
    for task in map(TextTask, CURATED):
        ranker = TermRanker(task.terms, model_without(target_of(task.name)))
        answers = ranker.answers(task.texts)
        is_right, is_mapped = task.judged(answers), answers.is_mapped
        scores.append(answers.score[:, 0])
        verdicts.append(is_right)
        # Every fifth text is an example, and the others are mapped with and without them.
        texts = {text_key(t): t for t in task.texts[::5] if min(task.right[t]) >= 0}
        taught = ranker.taught(
            GivenAnswers(texts, {k: min(task.right[t]) for k, t in texts.items()})
        )
        is_new = np.array([text_key(text) not in texts for text in task.texts])
        gain = (task.judged(taught.answers(task.texts)) * 1 - is_right)[is_new].mean()
        figures = is_right.mean(), task.by_trigrams(), is_mapped.mean(), is_right[is_mapped].mean()
        rows.append([task.name, *map(float, figures), float(gain)])
    rows.append(["mean", *(fmean(column) for column in list(zip(*rows, strict=True))[1:])])
    header = (
        "Task",
        "First term right",
        "Trigrams",
        "Mapped",
        "Right among those",
        "Gain by examples",
    )
    print_table(header, rows)
    score, is_right = np.concatenate(scores), np.concatenate(verdicts)
    bins = np.digitize(score, [0.1, 0.3, 0.5, 0.7, 0.9])
    print_table(
        ["Texts", "Mean score", "Right"],
        ([(at := bins == n).sum(), score[at].mean(), is_right[at].mean()] for n in np.unique(bins)),
    )


def mapped_name_pairs(model: Model) -> list[tuple[dict[str, str], bool]]:
    """Tell whether either name of a pair gets the other's term, in an ontology without its own."""
    found = []
    for pair in name_pairs(SHARED / "cases" / "names.tsv"):
        task, is_mapped = only_children(pair["one"], pair["other"]).task, False
        for text, ontology in (pair["one"], task.target), (pair["other"], task.source):
            answers = TermRanker(OfferedTerms([ontology]), model).answers([text])
            is_mapped |= bool(answers.is_mapped[0] and answers.term[0, 0] == 0)
        found.append((pair, is_mapped))
    return found


def near_misses() -> None:
    counts = Counter((pair["same"], mapped) for pair, mapped in mapped_name_pairs(shipped_model()))
    print_table(
        ["The names are the same", "Pairs", "Mapped either way"],
        ([s, counts[s, True] + counts[s, False], counts[s, True]] for s in ("yes", "no")),
    )


def speed(*names: str) -> None:
    def row(task: TextTask) -> list[object]:
        texts, found = LIFE / "texts" / f"{task.name}.tsv", CACHE / "text2term.tsv"
        python = os.environ.get("TEXT2TERM_PYTHON", sys.executable)
        commands = {
            "own": [ONTORANK, "map", texts, task.rdf_xml(), "--column", "text"],
            "peer": [python, "-c", _TEXT2TERM, texts, task.rdf_xml().as_uri(), found],
        }
        own, peer = side_by_side(commands, int(os.environ.get("REPEATS", 3))).values()
        first = dict(line.split("\t") for line in reversed(found.read_text("utf-8").splitlines()))
        terms = np.array([task.terms.identified(first.get(text, "")) for text in task.texts])
        ranker, seconds = TermRanker(task.terms, shipped_model()), []
        for text in [text for text in task.texts if not ranker.settled(text)][:100]:
            start = time.perf_counter()
            ranker.answers([text]).matches()
            seconds.append(time.perf_counter() - start)
        share = float(task.are_right(task.texts, terms).mean())
        ratio = f"{peer.seconds / own.seconds:.1f}"
        return [task.name, own, peer, ratio, share, f"{1000 * median(seconds):.1f} ms"]

    tasks = names or [name for name in CURATED if name != _TOO_LARGE_FOR_TEXT2TERM]
    header = "Task", "ontorank", "text2term", "Ratio", "Its first term right", "One ranked text"
    print_table(header, map(row, map(TextTask, tasks)))


def many_rows(*sizes: str) -> None:
    """Map tables of four columns, whose thousand texts repeat, from each format to itself."""
    texts = [text for text, _ in curated_texts("atlas_cl")]

    def row(size: int, suffix: str) -> list[object]:
        table, mapped = CACHE / f"rows-{size}{suffix}", CACHE / f"mapped{suffix}"
        if not table.exists():
            day = Formatted(date(2020, 1, 31), "yyyy-mm-dd")
            rows = ([f"S{n:07}", n % 97, day, texts[n % len(texts)]] for n in range(size))
            rows = chain([["sample", "donor", "day", "text"]], rows)
            is_text = suffix == ".csv"
            chunks = write_rows(rows, suffix) if is_text else [write_workbook_rows(rows)]
            table.write_bytes(b"".join(chunks))
        mapped.unlink(missing_ok=True)
        command = ["map", table, path_of("life/cl"), "--column", "text", "-o", mapped]
        return [f"{size:,}", suffix, run_once([ONTORANK, *command])]

    CACHE.mkdir(parents=True, exist_ok=True)
    cases = product(map(int, sizes or (100_000, 1_000_000)), (".csv", ".xlsx"))
    print_table(["Rows", "Format", "ontorank"], starmap(row, cases))


if __name__ == "__main__":
    parts = {"quality": quality, "near-misses": near_misses, "speed": speed, "rows": many_rows}
    for part in sys.argv[1:2] or parts:
        parts[part](*sys.argv[2:])
