"""Protégé's catalog-v001.xml: an OASIS XML catalogue of where imports are kept."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urljoin
from xml.etree.ElementTree import Element, ParseError, fromstring

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.readers.locations import local_path
from ontorank.adapters.readers.syntaxes.plain_xml import plain_xml
from ontorank.adapters.runtime.files import read_text

_BASE = "{http://www.w3.org/XML/1998/namespace}base"


class Catalog:
    def __init__(self, folder: Path) -> None:
        self._entries: list[tuple[str, str]] = []
        self._rewrites: list[tuple[str, str]] = []
        files = [folder / "catalog-v001.xml"]
        for file in files:
            if not file.is_file():
                continue
            try:
                root = fromstring(plain_xml(read_text(file).encode(), str(file))[0])
                files += [f for f in self._read(root, file.as_uri()) if f and f not in files]
            except (InputError, ParseError, ValueError) as error:
                warn(f"left out the catalogue {file}: {error.args[-1]}")

    def locations(self, iri: str) -> list[str]:
        """The URLs that stand for an IRI, the best first."""
        rewrites = sorted(self._rewrites, key=lambda rewrite: -len(rewrite[0]))
        return [url for name, url in self._entries if name == iri] + [
            prefix + iri.removeprefix(start) for start, prefix in rewrites if iri.startswith(start)
        ]

    def _read(self, element: Element, base: str) -> Iterator[Path | None]:
        """Take in the entries, and yield the further catalogues that they name."""
        base = urljoin(base, element.get(_BASE, ""))

        def url(key: str) -> str:
            return urljoin(base, element.get(key, "").replace("\\", "/"))

        match element.tag.rpartition("}")[2]:
            case "uri":
                self._entries.append((element.get("name", ""), url("uri")))
            case "rewriteURI":
                self._rewrites.append((element.get("uriStartString", ""), url("rewritePrefix")))
            case "nextCatalog" if base.startswith("file:"):
                yield local_path(url("catalog"))
        for child in element:
            yield from self._read(child, base)
