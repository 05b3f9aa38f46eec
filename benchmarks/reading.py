"""Reading ontologies, as whole commands, beside other Python readers; and the readers' limits.

    pip install owlready2 pronto go3
    python -m benchmarks.reading [peers] [syntaxes] [limits]

`--slow` adds the peers that take most of a minute on GO.
"""

import argparse
import lzma
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.extreme_inputs import LARGE, PAST_THE_LIMITS
from benchmarks.harness import CACHE, DATA, ONTORANK, print_table, run_once, side_by_side

_PEERS = {
    "owlready2": "import owlready2 as o; o.get_ontology('file://' + path).load(only_local=True)",
    "rdflib": "import rdflib; rdflib.Graph().parse(path)",
    "pronto": "import pronto; pronto.Ontology(path, import_depth=0)",
    "go3": "import go3; go3.load_go_terms(path)",
}
_MEGABYTE = 1 << 20
_MEMORY_CAP, _SECONDS_CAP = 1024 * _MEGABYTE, 20


def _python(code: str, path: Path) -> list[object]:
    return [sys.executable, "-c", f"import sys; path = sys.argv[1]; {code}", path]


def _ours(path: Path, options: str = "") -> list[object]:
    return _python(f"import ontorank; ontorank.load(path, {options})", path)


def _go(suffix: str) -> Path:
    path = CACHE / f"reading-go{suffix}"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        packed = DATA / f"go/go-basic-2026-03-25{suffix}.xz"
        path.write_bytes(lzma.decompress(packed.read_bytes()))
    return path


def _converted(source: Path, suffix: str) -> Path:
    import pyhornedowl
    from pyoxigraph import RdfFormat, parse, serialize

    path = CACHE / f"reading-{source.parent.name}{suffix}"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        if rdf_format := RdfFormat.from_extension(suffix[1:]):
            triples = parse(path=source, format=RdfFormat.RDF_XML, lenient=True)
            serialize(triples, path, rdf_format)
        else:
            ontology = pyhornedowl.open_ontology_from_file(str(source), "rdf")
            ontology.save_to_file(str(path), suffix[1:])
    return path


def beside_peers(slow: bool) -> None:
    anatomy = DATA / "alignment/anatomy/mouse-human/target.owl"
    tasks = [
        ("Pizza, RDF/XML", DATA / "protege/pizza-rdfxml.owl", "", ["owlready2", "rdflib"]),
        ("Pizza, Turtle", DATA / "protege/pizza-turtle.ttl", "", ["rdflib"]),
        ("Pizza, OWL/XML", DATA / "protege/pizza-owlxml.owx", "", ["owlready2"]),
        ("Human anatomy, RDF/XML", anatomy, "", ["owlready2", "rdflib"]),
        ("GO, RDF/XML", _go(".owl"), "", ["owlready2"] + ["rdflib"] * slow),
        ("GO, OBO", _go(".obo"), "", ["go3"] + ["pronto"] * slow),
        ("GO, OBO, `labels_only`", _go(".obo"), "labels_only=True", ["go3"]),
    ]
    rows = []
    for name, path, options, peers in tasks:
        commands = {peer: _python(_PEERS[peer], path) for peer in peers}
        costs = side_by_side({"ontorank": _ours(path, options), **commands})
        ours = costs.pop("ontorank")
        rows += [
            (name, ours, peer, cost, f"{cost.seconds / ours.seconds:.1f}x")
            for peer, cost in costs.items()
        ]
    print_table(["File", "ontorank", "Peer", "Its cost", "Its time over ours"], rows)


def each_syntax() -> None:
    nci = DATA / "alignment/largebio/fma-nci-small/target.owl"
    suffixes = (".ttl", ".nt", ".nq", ".trig", ".jsonld", ".owx", ".ofn", ".omn")
    paths = [
        *sorted((DATA / "protege").iterdir()),
        DATA / "go/small/go-nucleus.obo",
        DATA / "go/small/go-nucleus.json",
        DATA / "robots/urdf/nao.urdf",
        DATA / "robots/soma/SOMA-ALL.owl",
        nci,
        *(_converted(nci, suffix) for suffix in suffixes),
    ]
    rows = [
        (path.name, f"{path.stat().st_size / _MEGABYTE:.2f}", run_once([ONTORANK, "info", path]))
        for path in paths
    ]
    print_table(["File", "MB", "`ontorank info`"], rows)


def at_the_limits() -> None:
    import resource

    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_CAP, _MEMORY_CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (_SECONDS_CAP, _SECONDS_CAP))

    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, (make, _) in (PAST_THE_LIMITS | LARGE).items():
            Path(folder, "file").write_bytes(make())
            start = time.perf_counter()
            done = subprocess.run(
                [ONTORANK, "info", "file"],
                cwd=folder,
                preexec_fn=cap,
                capture_output=True,
                text=True,
            )
            seconds = time.perf_counter() - start
            refusal = done.stderr.strip().removeprefix("ontorank: error: file: ") or "killed"
            rows.append((name, f"{seconds:.2f} s", refusal if done.returncode else "read"))
    print_table([f"Input, under caps of 1 GB and {_SECONDS_CAP} s", "Time", "Outcome"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["peers", "syntaxes", "limits"])
    parser.add_argument("--slow", action="store_true")
    arguments = parser.parse_args()
    if "peers" in arguments.parts:
        beside_peers(arguments.slow)
    if "syntaxes" in arguments.parts:
        each_syntax()
    if "limits" in arguments.parts:
        at_the_limits()


if __name__ == "__main__":
    main()
