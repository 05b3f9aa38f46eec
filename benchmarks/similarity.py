"""Similarity on GO: `python -m benchmarks.similarity [PART]...`.

The parts are pairs, speed, top, pair_growth, growth, shapes and quality. The first two, which run
by default, need `pip install go3`, which runs on all its threads.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from benchmarks.harness import DATA, ONTORANK, Cost, print_table, run_once, side_by_side
from ontorank.adapters.runtime.files import read_bytes
from ontorank.similarity.genes.term_sets import TermSets
from ontorank.similarity.terms import TermSpace

_JOBS = [sys.executable, Path(__file__).with_name("similarity_jobs.py")]
_OBO, _GAF = DATA / "go/go-basic-2026-03-25.obo.xz", DATA / "go/goa_human.gaf.gz"
_PAIRS, _GENES, _COPIES = 1_000_000, 1000, 10
_PAIRS_JOB = "similar: 10⁶ pairs for each copy"
_TERMS = {
    "GO:0006281": "DNA repair",
    "GO:0006915": "apoptotic process",
    "GO:0005634": "nucleus",
    "GO:0016301": "kinase activity",
}


def pairs(folder: Path) -> None:
    """Three files to a TSV of a million scores, as whole commands."""
    obo, gaf, listed, _ = _inputs(folder, 1)
    out, rows = folder / "out.tsv", []
    similar = [ONTORANK, "similar", obo, "--annotations", gaf, "--pairs", listed, "-o", out]
    for measure in ("lin", "resnik", "wang"):
        commands = {
            "go3": [*_JOBS, "go3", measure, obo, gaf, listed, out],
            "ontorank": [*similar, "--measure", measure],
        }
        costs = _in_turn(commands, out, repeats=3 if measure == "lin" else 1)
        rows.append(_row(f"three files to a TSV of 10⁶ scores: {measure}", "command", *costs))
    print_table(["Job", "Through", "go3", "ontorank", "Times faster"], rows)


def speed(folder: Path) -> None:
    obo, gaf, pairs, genes = _inputs(folder, 1)
    out, npy = ("-o", folder / "out.tsv"), ("-o", folder / "out.npy")
    similar = [ONTORANK, "similar", obo, "--annotations", gaf]
    bma = [ONTORANK, "genes", obo, gaf, "--measure", "bma"]

    def job(tool: str, name: str, *files: Path) -> list[object]:
        return [*_JOBS, tool, name, obo, gaf, *files]

    load = side_by_side({tool: job(tool, "load") for tool in ("go3", "ontorank", "labels")})
    rows = [
        _row("load GO and the human GAF", "Python", load["go3"], load["ontorank"]),
        _row("the same, without synonyms and definitions", "Python", load["go3"], load["labels"]),
    ]
    for name, listed in (("pairs", pairs), ("genes", genes)):
        theirs, ours = (_reported(job(tool, name, listed)) for tool in ("go3", "ontorank"))
        for key in theirs:
            title = f"10⁶ pairs: {key}" if name == "pairs" else "best-match average, 1,000 genes"
            rows.append(_row(title, "Python, loaded", theirs[key], ours[key]))
    theirs = run_once(job("go3", "genes", genes))
    ours = run_once([*bma, "--aspect", "BP", "--list", genes, *npy])
    rows.append(_row("best-match average, 1,000 genes, with loading", "command", theirs, ours))
    ours = run_once([*similar, "--top", 10, *out])
    rows.append(_row("top 10 of every term by Lin; go3 only loads", "command", load["go3"], ours))
    for aspect in ("BP", "all"):
        cost = run_once([*bma, "--aspect", aspect, *npy])
        count = len(np.load(npy[1], mmap_mode="r"))
        rows.append([f"best-match average in {aspect}, {count:,} genes", "command", "", cost, ""])
    print_table(["Job", "Through", "go3", "ontorank", "Times faster"], rows)


def top(folder: Path) -> None:
    """The five most related terms of four GO terms, beside the five most similar."""
    obo = folder / "go.obo"
    obo.write_bytes(read_bytes(_OBO))
    rows = []
    for way, terms in (("labels", _TERMS.values()), ("identifiers", _TERMS)):
        similar, related = side_by_side(
            {
                "similar": [ONTORANK, "similar", obo, *terms, "--top", 5],
                "relate": [ONTORANK, "relate", "--ontology", obo, *terms, "--top", 5],
            }
        ).values()
        rows.append([way, similar, related, f"{related.seconds / similar.seconds:.1f}"])
    print_table(["Four terms by their", "`similar`", "`relate`", "Times as long"], rows)


def pair_growth(folder: Path) -> None:
    growth(folder, _PAIRS_JOB)


def growth(folder: Path, only: str = "") -> None:
    """Ten renumbered copies of GO and of the genes, under the same three roots."""
    costs = []
    for copies in (1, _COPIES):
        obo, gaf, pairs, genes = _inputs(folder, copies)
        out = folder / "out.tsv"
        similar = [ONTORANK, "similar", obo, "--annotations", gaf, "-o", out]
        bma = [ONTORANK, "genes", obo, gaf, "--measure", "bma", "-o", out]
        listed = genes.read_text().split()
        pairs_of_genes = folder / "gene_pairs.tsv"
        _write_pairs(pairs_of_genes, listed, 10 * len(listed))
        genes.write_text("\n".join(listed[:100]))
        jobs = {
            "similar: top 10 of every term": [*similar, "--top", 10],
            _PAIRS_JOB: [*similar, "--pairs", pairs],
            "genes: 10⁴ pairs for each copy": [*bma, "--pairs", pairs_of_genes],
            "genes: top 10 of 100 genes among all": [*bma, "--list", genes, "--top", 10],
        }
        jobs = {only: jobs[only]} if only else jobs
        costs.append(_in_turn(jobs, out, repeats=3 if copies == 1 else 1))
    rows = (
        [name, small, large, *(f"{b / a:.1f}x" for a, b in zip(small, large, strict=True))]
        for name, small, large in zip(jobs, *costs, strict=True)
    )
    print_table(["Job", "GO", f"{_COPIES} times GO", "Time", "Memory"], rows)


def _in_turn(commands: Mapping[str, Sequence[object]], output: Path, repeats: int) -> list[Cost]:
    """Return each command's median cost, where each writes `output` as a new file."""
    side_by_side({})  # which compiles the source
    os.sync()  # or else the disk would still be busy with the inputs

    def cost(command: Sequence[object]) -> Cost:
        spent = run_once(command)
        output.unlink()
        return spent

    rounds = [list(map(cost, commands.values())) for _ in range(repeats)]
    return [Cost(*np.median(costs, axis=0)) for costs in zip(*rounds, strict=True)]


def shapes(folder: Path) -> None:
    """The top 10 of every term, and of 100 genes, in hierarchies that no one would draw."""
    rows = []
    for title, size, parent, name in (
        ("100,000 deep", 100_000, lambda term: term - 1, "term {}"),
        ("100,000 children", 100_000, lambda term: 0, "term {}"),
        ("10,000 with one name", 10_000, lambda term: (term - 1) // 5, "the same"),
    ):
        obo, table = folder / "shape.obo", folder / "shape.tsv"
        stanzas = (
            f"[Term]\nid: X:{term}\nname: {name.format(term)}\n"
            + f"is_a: X:{parent(term)}\n" * (term > 0)
            for term in range(size)
        )
        obo.write_text("format-version: 1.2\n\n" + "\n".join(stanzas))
        table.write_text("".join(f"g{term % 100}\tX:{term}\n" for term in range(0, size, 97)))
        commands = [
            *(["similar", obo, "--measure", measure] for measure in ("lin", "wang", "cosine")),
            ["genes", obo, table],
        ]
        rows.append([title, *(run_once([ONTORANK, *command]) for command in commands)])
    print_table(["Hierarchy", "lin", "wang", "cosine", "genes"], rows)


def quality(_: Path) -> None:
    from benchmarks import similarity_quality

    similarity_quality.protein_quality()
    similarity_quality.term_quality()
    similarity_quality.retrieval_recall()


def _inputs(folder: Path, copies: int) -> tuple[Path, Path, Path, Path]:
    """Uncompressed, which go3 needs; random pairs of terms, and random genes with a process."""
    obo, gaf, pairs, genes = (folder / name for name in ("go.obo", "h.gaf", "p.tsv", "genes.txt"))
    text, annotations = read_bytes(_OBO), read_bytes(_GAF)
    terms = text[text.index(b"[Term]") : text.index(b"[Typedef]")]
    below_roots = re.sub(rb"\[Term\]\nid: GO:000(?:8150|3674|5575)\n(?:.+\n)+", b"", terms)
    with obo.open("wb") as ontology, gaf.open("wb") as table:
        ontology.write(text)
        table.write(annotations)
        for copy in range(1, copies):
            ontology.write(b"\n" + _renumbered(below_roots, copy))
            table.write(
                _renumbered(annotations, copy).replace(b"\nUniProtKB\t", b"\nDB%d\t" % copy)
            )
    with warnings.catch_warnings(action="ignore"):
        space = TermSpace(obo, gaf, labels_only=True)
    in_go = np.flatnonzero(space.taxonomy.is_term & (space.taxonomy.aspect_of > 0)).tolist()
    curies = [curie for curie in map(space.finder.curie, in_go) if curie.startswith("GO:")]
    _write_pairs(pairs, curies, _PAIRS * copies)
    # go3 knows a gene by its symbol alone, which the copies share.
    profiles = TermSets(space, "BP")
    names = profiles.finder.symbols if copies == 1 else profiles.finder.ids
    usable = np.array(names)[profiles.finder.get_all(names) >= 0]
    chosen = np.random.default_rng(0).choice(usable, _GENES * copies, replace=False)
    genes.write_text("\n".join(chosen))
    return obo, gaf, pairs, genes


def _renumbered(text: bytes, copy: int) -> bytes:
    text = text.replace(b"GO:", b"GO:%d" % copy)
    for root in (b"0008150", b"0003674", b"0005575"):
        text = text.replace(b"GO:%d%s" % (copy, root), b"GO:" + root)
    return text


def _write_pairs(path: Path, names: Sequence[str], count: int) -> None:
    drawn = np.array(names, dtype=object)[
        np.random.default_rng(0).integers(len(names), size=(2, count))
    ]
    with path.open("w") as stream:
        stream.writelines(map("{}\t{}\n".format, *drawn))


def _reported(command: Sequence[object]) -> dict[str, float]:
    return json.loads(subprocess.check_output(list(map(str, command))))


def _row(job: str, way: str, theirs: object, ours: object) -> list[object]:
    if isinstance(ours, float):
        return [job, way, f"{theirs:.2f} s", f"{ours:.2f} s", f"{theirs / ours:.1f}"]
    return [job, way, theirs, ours, f"{theirs.seconds / ours.seconds:.1f}"]


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (pairs, speed, top, pair_growth, growth, shapes, quality)
    }
    with tempfile.TemporaryDirectory() as scratch:
        for wanted in sys.argv[1:] or ["pairs", "speed"]:
            parts[wanted](Path(scratch))
