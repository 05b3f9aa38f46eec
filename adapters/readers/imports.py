"""The documents that an ontology imports, directly or not, are found and parsed here."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import unquote, urljoin
from xml.etree.ElementTree import Element, ParseError, fromstring

from ontorank.adapters.errors import InputError, OntorankError, warn
from ontorank.adapters.iris.vocabulary import OBO
from ontorank.adapters.readers.interpret.triples import Need, Triples
from ontorank.adapters.readers.locations import is_file, is_web_url, local_path
from ontorank.adapters.readers.syntaxes.documents import read_document
from ontorank.adapters.readers.syntaxes.parsers import parse
from ontorank.adapters.readers.syntaxes.plain_xml import plain_xml
from ontorank.adapters.runtime.files import as_utf8, open_bytes, read_bytes

_ONTOLOGY_FILE = re.compile(
    r"(?i).*\.(owl|owx|ofn|omn|obo|rdfs?|xml|ttl|n3|nt|nq|trig|json|jsonld)(\.(gz|xz|bz2))?"
)
# A statement that refers to another ontology, and so does not declare it.
_REFERRING = rb"(?:mport|isDefinedBy|IAO_0000412)[^\r\n]{0,200}?(?:[\r\n]|/>|> ?[;.])"
_HEAD_BYTES = 1 << 20
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"


def imported_by(
    main: Triples, held: list[str], source: str, path: Path | None, network: bool
) -> list[Triples]:
    """Return the documents that `main` imports, except for the ontologies already `held`.

    Local files are searched only if `main` is itself a local file, at `path`.
    """
    finder = _ImportFinder(path, network)
    pending = [(main, path)]
    seen = set(map(_key, held))
    missing = []
    for importer, its_path in pending:
        for iri in importer.imports():
            if _key(iri) in seen:
                continue
            seen.add(_key(iri))
            try:
                found = finder.find(iri, its_path)
            except OntorankError as error:
                missing.append(f"{iri} ({error})")
                continue
            if found is None:
                missing.append(iri)
            elif found[0] is not None:
                seen.update(map(_key, found[0].ontology_names()))
                pending.append((found[0], found[1]))
    if missing:
        can_fetch = not network and any(map(is_web_url, missing))
        advice = " (--imports network looks on the web)" * can_fetch
        plural = "s" * (len(missing) > 1)
        warn(f"{source}: read without its import{plural} {', '.join(missing)}{advice}")
    return [triples for triples, _ in pending[1:]]


def _key(iri: str) -> str:
    """Normalise an ontology's IRI. Those of OBO have a different suffix for each syntax."""
    iri = iri.rstrip("#/").replace("https://", "http://", 1)
    return iri.removesuffix(".obo").removesuffix(".owl") if iri.startswith(OBO) else iri


class _ImportFinder:
    """The search for imports, which remembers the files that it has looked into or taken."""

    def __init__(self, main: Path | None, network: bool) -> None:
        self._network = network
        self._main = main.absolute() if main else None
        self._taken = {main.resolve()} if main else set()
        self._catalog = cache(_Catalog)
        self._declared: dict[Path, set[str]] = {}
        self._read = lru_cache(maxsize=1)(_read)  # a file is taken just after it is looked into

    def find(self, iri: str, importer: Path | None) -> tuple[Triples | None, Path | None] | None:
        """Return an import's triples and file. The triples are None if they were taken before."""
        folders = [p.absolute().parent for p in (self._main, importer) if p and importer]
        urls = [url for folder in folders for url in self._catalog(folder).locations(iri)]
        for path in self._files(iri, urls, list(dict.fromkeys(folders))):
            if path.resolve() in self._taken:
                return None, path
            self._taken.add(path.resolve())
            return self._read(path), path
        url = next(filter(is_web_url, [*urls, iri]), None)
        if url and self._network:
            from ontorank.adapters.readers.download import download

            return parse(download(url), Need.ONTOLOGY), None
        return None

    def _files(self, iri: str, urls: list[str], folders: list[Path]) -> Iterator[Path]:
        """Yield the local files that may hold an import, the likeliest first."""
        if not folders:
            return
        named = [local_path(url) for url in (*urls, iri) if url.startswith("file:")]
        yield from filter(_is_local_file, filter(None, named))
        name = unquote(re.split(r"[/\\]", iri.rstrip("#/"))[-1])
        beside = [path for folder in folders for path in _listing(folder)]
        same_name = [path for path in beside if path.name == name]
        fault = None
        for path in dict.fromkeys(same_name + beside):
            try:
                if self._declares(path, iri, name):
                    yield path
            except InputError as error:
                fault = error if path.name == name else fault
        if not is_web_url(iri):  # a place on another machine, such as ROS's package://
            yield from same_name
        if fault and not self._network:
            raise fault

    def _declares(self, path: Path, iri: str, name: str) -> bool:
        if path.resolve() in self._taken:  # its names are among those seen
            return False
        if path not in self._declared and (path.name == name or _may_declare(path, iri, name)):
            self._declared[path] = set()  # in case it cannot be read
            self._declared[path] = set(map(_key, self._read(path).ontology_names()))
        return _key(iri) in self._declared.get(path, ())


class _Catalog:
    """A folder's catalog-v001.xml, the OASIS catalogue in which Protégé locates imports."""

    def __init__(self, folder: Path) -> None:
        self._entries: list[tuple[str, str]] = []
        self._rewrites: list[tuple[str, str]] = []
        files = [folder / "catalog-v001.xml"]
        for file in files:
            if not file.is_file():
                continue
            try:
                root = fromstring(plain_xml(as_utf8(read_bytes(file), file), str(file))[0])
                files += [f for f in self._read(root, file.as_uri()) if f and f not in files]
            except (InputError, ParseError, ValueError) as error:
                warn(f"left out the catalogue {file}: {error.args[-1]}")

    def locations(self, iri: str) -> list[str]:
        """Return the URLs that stand for an IRI, the best first."""
        rewrites = sorted(self._rewrites, key=lambda rewrite: -len(rewrite[0]))
        return [url for name, url in self._entries if name == iri] + [
            prefix + iri.removeprefix(start) for start, prefix in rewrites if iri.startswith(start)
        ]

    def _read(self, element: Element, base: str) -> Iterator[Path | None]:
        """Take in the entries, and yield the further catalogues that they name."""
        base = urljoin(base, element.get(_XML_BASE, ""))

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


def _read(path: Path) -> Triples:
    return parse(read_document(path), Need.ONTOLOGY)


def _is_local_file(path: Path) -> bool:
    return not path.drive.startswith("\\\\") and is_file(path)  # a share is on the network


def _listing(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(filter(_is_local_file, folder.iterdir()))
    return []


def _may_declare(path: Path, iri: str, name: str) -> bool:
    """Tell from a file's beginning whether it may declare the IRI, which spares parsing most."""
    if not _ONTOLOGY_FILE.fullmatch(path.name):
        return False
    stem = re.escape(re.sub(r"\.(owl|obo)$", "", name).encode())
    mention = rb"""[/:;"'<]%b(\.owl|\.obo)?[#/]?["'>\s]""" % stem
    if iri.startswith(OBO) and name.endswith((".owl", ".obo")):  # not `xmlns:go=".../obo/go#"`
        mention = rb"\b%b\.(owl|obo)\b|ontology:\s*(\S+/)?%b\s" % (stem, stem)
    with open_bytes(path) as stream:
        head = stream.read(_HEAD_BYTES).replace(b"\0", b"")
    return bool(re.search(mention, re.sub(_REFERRING, b"", head)))
