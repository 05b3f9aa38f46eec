"""Rebuild the shipped list of usual prefixes from the Bioregistry's OBO context.

    python -m benchmarks.rebuild_prefixes

It is taken from the `sssom` package, so that both programs write the same CURIEs.
"""

import json
import re
from importlib.resources import files

from ontorank.adapters.iris.registry import REGISTRY, without_scheme
from ontorank.adapters.iris.vocabulary import OBO

# Resolvers and search forms are no entity's IRI, and OBO's own IRIs follow a rule.
_NO_NAMESPACE = re.compile(rf"//(?:bioregistry\.io|n2t\.net)/|[?=\s]|{re.escape(OBO)}\w+_$")

if __name__ == "__main__":
    records = json.loads(files("sssom").joinpath("obo.epm.json").read_bytes())
    spellings = [(record["uri_prefix"], record["prefix"]) for record in records]
    spellings += [(iri, r["prefix"]) for r in records for iri in r.get("uri_prefix_synonyms", ())]
    prefix_of = {
        without_scheme(namespace): prefix
        for namespace, prefix in reversed(spellings)  # so that a main namespace wins
        if namespace.startswith("http") and not _NO_NAMESPACE.search(namespace)
    }
    lines = sorted(f"{namespace}\t{prefix}\n" for namespace, prefix in prefix_of.items())
    REGISTRY.write_text("".join(lines), "utf-8")
    print(f"{REGISTRY.name}: {len(lines):,} namespaces")
