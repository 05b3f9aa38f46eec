"""The aligner beside LogMap and LogMapLt: `python -m benchmarks.alignment [PART]...`.

The parts are quality, speed, extras, ablation and embeddings. The first two are the default.
Every F1 comes from a model that was trained without that track.
"""

import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

import ontorank
from benchmarks import robots
from benchmarks.harness import ONTORANK, print_table, side_by_side
from benchmarks.logmap import OUTPUTS, logmap_command
from benchmarks.tracks import (
    ENGLISH,
    MULTILINGUAL,
    SUBSUMPTION_TASK,
    TRAINING_TRACKS,
    Case,
    cases,
    embedding_model_without,
    folder_of,
    model_without,
    track_f1,
)
from ontorank.adapters.links import Link, Links, Predicate, Provenance, Verdict
from ontorank.adapters.mappings.read import read_mappings
from ontorank.alignment.task import CLASSES
from ontorank.evaluation.mappings import score_mappings

# A row of a table: its title, its track, and the part of a task's name that picks it.
ROWS = (
    ("Anatomy", "anatomy", ""),
    ("Conference", "conference", ""),
    ("FMA-NCI small", "largebio", ""),
    ("MSE mi-emmo", "mse", "emmo"),
    ("MSE mi-matonto", "mse", "matonto"),
    ("DH, mean of four", "dh", ""),
    ("GO 2019 to 2026", "go", ""),
)


def f1(
    track: str, part: str, result: Callable[[Case], Links], embeddings: str | None = None
) -> float:
    picked = [case for case in cases(track, embeddings) if part in case.name]
    return track_f1(track, [case.counts(result(case)) for case in picked])


def equal_names(case: Case) -> Links:
    """The baseline: entities of one kind with a name in common, apart from case and separators."""
    task, lexicon = case.task, case.candidates.lexicon
    owners: dict[tuple[str, int], tuple[set[str], set[str]]] = {}
    for owner, text in zip(lexicon.owner.tolist(), lexicon.text.tolist(), strict=True):
        key = "".join(filter(str.isalnum, text.casefold())), task.family[owner]
        if task.is_matchable[owner]:
            owners.setdefault(key, (set(), set()))[int(task.in_target[owner])].add(task.iris[owner])
    pairs = {(s, t) for sources, targets in owners.values() for s in sources for t in targets}
    rows = (Link(s, Predicate.EXACT_MATCH, t, 1.0, "", "") for s, t in pairs)
    return Links.from_rows(rows, Provenance("align", "equal names"))


def set_aside_f1(track: str) -> float:
    def only_set_aside(case: Case, links: Links) -> Links:
        return links.take(np.array([case.is_set_aside(s) for s, _ in links.pairs()], dtype=bool))

    counts = [
        score_mappings(
            only_set_aside(c, c.mappings(model_without(track))), only_set_aside(c, c.reference)
        )
        for c in cases(track, None)
    ]
    return track_f1(track, counts)


def quality() -> None:
    def rows() -> Iterator[Sequence[object]]:
        for title, track, part in ROWS:
            both = model_without("anatomy", "largebio")
            shares_ncit = track in ("anatomy", "largebio")
            yield (
                title,
                f1(track, part, lambda case: case.mappings(model_without(case.track))),
                set_aside_f1(track) if shares_ncit or track == "conference" else "",
                f1(track, part, lambda case, m=both: case.mappings(m)) if shares_ncit else "",
                f1(track, part, equal_names),
            )

    header = ["Task", "F1", "Set-aside part", "Anatomy and FMA-NCI both left out", "Equal names"]
    print_table(header, rows())
    calibration()


def calibration() -> None:
    """Per band of confidence, the mean confidence and the share of mappings that are right."""
    edges = (0.4, 0.6, 0.8, 0.9, 1.01)
    judged = {}
    for track in TRAINING_TRACKS:
        found = []
        for case in cases(track, None):
            right = set(case.reference.equivalences().pairs())
            doubted = set(case.reference.take(case.reference.judged(Verdict.UNSURE)).pairs())
            links = case.mappings(model_without(track))
            pairs = zip(links.pairs(), links.scores, strict=True)
            found += [
                (p, pair in right) for pair, p in pairs if pair in right or pair not in doubted
            ]
        judged[track] = np.array(found)
    judged["all"] = np.concatenate(list(judged.values()))
    judged["all but go"] = np.concatenate([judged[t] for t in TRAINING_TRACKS if t != "go"])

    def band(found: np.ndarray, low: float, high: float) -> str:
        inside = found[(found[:, 0] >= low) & (found[:, 0] < high)]
        return "{:.2f} → {:.2f} ({:,})".format(*inside.mean(0), len(inside)) if len(inside) else ""

    print_table(
        ["Confidence → right (count)", *(f"{a}–{min(b, 1)}" for a, b in pairwise(edges))],
        ([name, *(band(found, *e) for e in pairwise(edges))] for name, found in judged.items()),
    )


def speed() -> None:
    """Whole commands, from the two files to a file in the Alignment format."""

    def rows(out: Path) -> Iterator[Sequence[object]]:
        for title, track, _ in (ROWS[0], ROWS[2], ROWS[6]):
            case = cases(track, None)[0]
            files = [folder_of(case.name) / name for name in ("source.owl", "target.owl")]
            # LogMap gives no answer on GO in 400 s.
            peers = ["LogMapLt"] if track == "go" else ["LogMapLt", "LogMap"]
            commands = {peer: logmap_command(peer, *files, out) for peer in peers}
            ours = [ONTORANK, "align", *files, "-o", out / "ontorank.rdf"]
            costs = side_by_side({"ontorank": ours, **commands})
            yield title, "ontorank", costs["ontorank"], "", ""
            for peer in peers:
                ratio = f"{costs[peer].seconds / costs['ontorank'].seconds:.1f}x"
                yield (
                    "",
                    peer,
                    costs[peer],
                    ratio,
                    case.counts(read_mappings(out / OUTPUTS[peer])).f1,
                )

    with tempfile.TemporaryDirectory() as out:
        print_table(["Task", "Matcher", "Cost", "Its time over ours", "Its F1"], rows(Path(out)))
    starts = {
        "ontorank --help": [ONTORANK, "--help"],
        "import sklearn": [sys.executable, "-c", "import sklearn"],
    }
    print_table(["Start-up", "Cost"], side_by_side(starts, repeats=5).items())


def extras() -> None:
    anatomy, reduced = cases("anatomy", None)[0], Case(SUBSUMPTION_TASK)
    sides = anatomy.task.source, anatomy.task.target
    fma = cases("largebio", None)[0].task.source
    model = model_without("anatomy", "largebio")
    bridged = ontorank.align(*sides, background=fma, model=model)
    related = ontorank.align(*sides, measure="google-kl")
    found = ontorank.align(
        reduced.task.source, reduced.task.target, subsumptions=True, model=model_without("mse")
    )
    found = found.take(reduced.task.family[found.subject_index] == CLASSES)
    ours, theirs = ({link[:3] for link in links} for links in (found, reduced.reference))
    rows = [
        ("Anatomy, with Anatomy and FMA-NCI left out", anatomy.counts(anatomy.mappings(model)).f1),
        ("the same, with FMA's fragment as `--background`", anatomy.counts(bridged).f1),
        ("Anatomy, `--measure google-kl`", anatomy.counts(related).f1),
        (
            "mireduced-matonto, `--subsumptions`",
            f"{2 * len(ours & theirs) / (len(ours) + len(theirs)):.3f} "
            f"({len(ours & theirs)} right of {len(ours)}; the reference has {len(theirs)})",
        ),
        *((name, robots.counts(name).f1) for name in robots.TASKS),
    ]
    print_table(["Task", "F1"], rows)


def ablation() -> None:
    """How F1 changes, in thousandths, without each feature. GO is left out of it."""
    tracks = [track for track in TRAINING_TRACKS if track != "go"]

    def scores(*dropped: str) -> np.ndarray:
        models = {track: model_without(track, "go", dropped=dropped) for track in tracks}
        return np.array([f1(t, "", lambda case: case.mappings(models[case.track])) for t in tracks])

    whole = scores()
    changes = {name: scores(name) - whole for name in model_without("go").feature_names}
    rows = ([name, *(f"{1000 * c:+.0f}" for c in change)] for name, change in changes.items())
    print_table(["Without", *tracks], rows)


def embeddings() -> None:
    """The first run embeds some 50,000 names twice, which takes minutes on a CPU."""

    def result(case: Case) -> Links:
        track = "conference" if case.track == "multifarm" else case.track
        return case.mappings(embedding_model_without(track))

    models, rows = (ENGLISH, MULTILINGUAL), [*ROWS[:-1], ("MultiFarm", "multifarm", "")]
    print_table(
        ["Task", *(model.partition("/")[2] for model in models)],
        ([title, *(f1(track, part, result, m) for m in models)] for title, track, part in rows),
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", ontorank.OntorankWarning)
    parts = {part.__name__: part for part in (quality, speed, extras, ablation, embeddings)}
    for name in sys.argv[1:] or ["quality", "speed"]:
        parts[name]()
