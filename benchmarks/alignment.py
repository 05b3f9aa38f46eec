"""The aligner beside LogMap and LogMapLt: `python -m benchmarks.alignment [PART]...`.

The parts are quality, near_misses, speed, extras and embeddings. The first three are the default.
Every figure comes from a model that was trained without the task's whole field.
"""

import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product
from pathlib import Path
from statistics import fmean

import numpy as np

import ontorank
from benchmarks import robots
from benchmarks.harness import ONTORANK, print_table, side_by_side
from benchmarks.logmap import OUTPUTS, as_rdf_xml, logmap_command
from benchmarks.near_misses import COPIED, NAME_PAIRS, confidences, wrong_partners
from benchmarks.tracks import (
    ANATOMIES,
    CHEBI,
    ENGLISH,
    FIELDS,
    MULTILINGUAL,
    SUBSUMPTION_TASK,
    Case,
    case,
    embedding_model_without,
    field_of,
    model_without,
    tasks_of,
    track_f1,
)
from ontorank.adapters.mappings.read import read_mappings
from ontorank.alignment.task import CLASSES

RESTAURANTS = "fields/restaurants"
OTHER_FIELDS = tuple(
    name
    for tasks, _ in FIELDS.values()
    for name in tasks
    if name.startswith("fields/") and name != RESTAURANTS
)
ROWS = {
    "Anatomy": tasks_of("anatomy"),
    "FMA-NCI small": tasks_of("largebio"),
    "Six anatomies, mean": ANATOMIES,
    "ChEBI 2013 to 2026": (CHEBI,),
    "GO 2019 to 2026": ("go/2019-2026",),
    "Eight other fields, mean": OTHER_FIELDS,
    "Restaurants": (RESTAURANTS,),
    "Conference": tasks_of("conference"),
    "MSE mi-emmo": ("mse/mi-emmo",),
    "MSE mi-matonto": ("mse/mi-matonto",),
    "DH, mean of four": tasks_of("dh"),
}
TIMED = {
    **{title: ROWS[title][0] for title in ("Anatomy", "FMA-NCI small")},
    "ZFA to Uberon": "life/zfa_uberon",
    **{title: ROWS[title][0] for title in ("GO 2019 to 2026", "ChEBI 2013 to 2026")},
}
ENCODER_FEATURES = frozenset(
    ["names_encoded", "differences_encoded", "labels_encoded", "entities_encoded", "encoded_lead"]
)


def f1(
    names: Sequence[str], found: Callable[[Case], np.ndarray], embeddings: str | None = None
) -> float:
    """Score the pairs that `found` gives for each of the named tasks, which are of one kind."""
    cases = [case(name, embeddings) for name in names]
    return track_f1(cases[0].track, [one.counts(found(one)) for one in cases])


def held_out(task: Case) -> np.ndarray:
    return task.found(model_without(field_of(task.name)))[0]


def equal_names(task: Case) -> np.ndarray:
    """Pair entities of one kind that have a name in common, apart from case and separators."""
    lexicon, family = task.candidates.lexicon, task.task.family
    owners: dict[tuple[str, int], tuple[set[int], set[int]]] = {}
    rows = task.task.is_matchable[lexicon.owner] & ~lexicon.is_trimmed & (lexicon.lengths > 0)
    for owner, text in zip(lexicon.owner[rows].tolist(), lexicon.text[rows].tolist(), strict=True):
        key = "".join(filter(str.isalnum, text.casefold())), family[owner]
        owners.setdefault(key, (set(), set()))[int(task.task.in_target[owner])].add(owner)
    pairs = {(s, t) for sources, targets in owners.values() for s in sources for t in targets}
    return np.array(sorted(pairs), dtype=np.intp).reshape(-1, 2)


def quality() -> None:
    rows = ROWS | {name: (name,) for name in (*ANATOMIES, *OTHER_FIELDS)}
    print_table(
        ["Task", "F1", "Equal names", "F1 of the shipped model, which has seen it"],
        (
            (
                title,
                f1(names, held_out),
                f1(names, equal_names),
                f1(names, lambda t: t.found(model_without())[0]),
            )
            for title, names in rows.items()
        ),
    )
    calibration()


def calibration() -> None:
    """Print, per band, the mean confidence and the share of mappings that are right."""
    edges = (0.4, 0.6, 0.8, 0.9, 1.01)
    judged = {}
    for field, (names, _) in FIELDS.items():
        found = []
        for task in (case(name, None) for name in names):
            pairs, confidence = task.found(model_without(field))
            counts, is_right = task.verdicts(pairs)
            found.append(np.column_stack([confidence, is_right])[counts])
        if found:
            judged[field] = np.concatenate(found)

    def band(found: np.ndarray, low: float, high: float) -> str:
        inside = found[(found[:, 0] >= low) & (found[:, 0] < high)]
        return "{:.2f} → {:.2f} ({:,})".format(*inside.mean(0), len(inside)) if len(inside) else ""

    print_table(
        ["Confidence → right (count)", *(f"{a}–{min(b, 1)}" for a, b in pairwise(edges))],
        ([name, *(band(found, *e) for e in pairwise(edges))] for name, found in judged.items()),
    )


def near_misses() -> None:
    rates = {name: wrong_partners(name, model_without(field_of(name)))[1] for name in COPIED}
    rates["mean"] = fmean(rates.values())
    print_table(
        ["Copies of", "Wrong partners per 1,000"], ((n, f"{r:.1f}") for n, r in rates.items())
    )

    def rows() -> Iterator[Sequence[object]]:
        for (title, path), independent in product(NAME_PAIRS.items(), (False, True)):
            different, same = confidences(path, model_without(), independent)
            yield (
                title,
                "independent ontologies" if independent else "equal classes",
                f"{(different > 0).sum()} of {len(different)}",
                (different >= 0.9).sum(),
                f"{(same == 0).sum()} of {len(same)}",
            )

    print_table(
        ["Pairs", "Among", "Different names mapped", "At 0.9 or more", "Equivalent names missed"],
        rows(),
    )


def speed() -> None:
    """Time whole commands, from the two files to a file in the Alignment format."""

    def rows(out: Path) -> Iterator[Sequence[object]]:
        for title, name in TIMED.items():
            task, output = case(name, None), out / "ontorank.rdf"
            files = list(map(as_rdf_xml, task.files))
            # LogMap gives no answer on GO in 400 s, so it runs on OAEI's two tasks alone.
            is_small = task.track in ("anatomy", "largebio")
            peers = ["LogMapLt", "LogMap"] if is_small else ["LogMapLt"]
            commands = {peer: logmap_command(peer, *files, out) for peer in peers}
            ours = [ONTORANK, "align", *files, "-o", output]
            costs = side_by_side({"ontorank": ours, **commands}, fresh=output)
            yield title, "ontorank", costs["ontorank"], "", ""
            for peer in peers:
                ratio = f"{costs[peer].seconds / costs['ontorank'].seconds:.1f}x"
                found = task.numbers(read_mappings(out / OUTPUTS[peer]).equivalences())
                yield "", peer, costs[peer], ratio, task.counts(np.unique(found, axis=0)).f1

    with tempfile.TemporaryDirectory() as out:
        print_table(["Task", "Matcher", "Cost", "Its time over ours", "Its F1"], rows(Path(out)))
    starts = {
        "ontorank --help": [ONTORANK, "--help"],
        "import sklearn": [sys.executable, "-c", "import sklearn"],
    }
    print_table(["Start-up", "Cost"], side_by_side(starts, repeats=5).items())


def extras() -> None:
    anatomy, reduced = case(ROWS["Anatomy"][0], None), Case(SUBSUMPTION_TASK)
    sides = anatomy.task.source, anatomy.task.target
    fma = case(ROWS["FMA-NCI small"][0], None).task.source
    bridged = ontorank.align(*sides, background=fma, model=model_without("anatomy"))
    related = ontorank.align(*sides, measure="google-kl")
    unencoded = anatomy.found(model_without("anatomy", dropped=ENCODER_FEATURES))[0]
    found = ontorank.align(
        reduced.task.source,
        reduced.task.target,
        subsumptions=True,
        model=model_without("engineering"),
    )
    found = found.take(reduced.task.family[found.subject_index] == CLASSES)
    ours, theirs = ({link[:3] for link in links} for links in (found, reduced.reference))
    rows = [
        ("Anatomy, with no feature from the name encoder", anatomy.counts(unencoded).f1),
        (
            "Anatomy, with FMA's fragment as `--background`",
            anatomy.counts(anatomy.numbers(bridged)).f1,
        ),
        ("Anatomy, `--measure google-kl`", anatomy.counts(anatomy.numbers(related)).f1),
        (
            "mireduced-matonto, `--subsumptions`",
            f"{2 * len(ours & theirs) / (len(ours) + len(theirs)):.3f} "
            f"({len(ours & theirs)} right of {len(ours)}; the reference has {len(theirs)})",
        ),
        *((name, robots.counts(name).f1) for name in robots.TASKS),
    ]
    print_table(["Task", "F1"], rows)


def embeddings() -> None:
    """Score `--embeddings`. The first run embeds many names twice, which takes minutes on a CPU."""

    def found(task: Case) -> np.ndarray:
        return task.found(embedding_model_without(field_of(task.name)))[0]

    models = ENGLISH, MULTILINGUAL
    rows = {title: ROWS[title] for title in ("Conference", "DH, mean of four")}
    print_table(
        ["Task", *(model.partition("/")[2] for model in models)],
        (
            [title, *(f1(names, found, model) for model in models)]
            for title, names in (rows | {"MultiFarm": tasks_of("multifarm")}).items()
        ),
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", ontorank.OntorankWarning)
    parts = {part.__name__: part for part in (quality, near_misses, speed, extras, embeddings)}
    for name in sys.argv[1:] or ["quality", "near_misses", "speed"]:
        parts[name]()
