"""What the alignment's report and the review's page have in common."""

from pathlib import Path
from urllib.parse import urlsplit

from ontorank.adapters.ontology import Ontology
from ontorank.reports.page import page


def explained_page(name: str, title: str, body: str) -> str:
    """A page with the style and the script of that name, which may draw explanations."""
    style, script = (asset(f"explanation.{end}") + asset(f"{name}.{end}") for end in ("css", "js"))
    return page(title, body, style=style, script=script)


def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def short_name(ontology: Ontology) -> str:
    """Its file's name or its host's, with no folder or credential to give away."""
    origin = ontology.source or ontology.iri
    if "://" in origin:
        url = urlsplit(origin)
        return Path(url.path).name or url.hostname or "ontology"
    return Path(origin).name or "ontology"
