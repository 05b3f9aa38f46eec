"""`POST /match`, as MELT calls it: with two uploads, or with two addresses."""

import os
import threading
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, mkstemp

from werkzeug import Request, Response, exceptions

from ontorank.adapters.errors import InputError
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.readers.download import download
from ontorank.adapters.readers.interpret.interpret import interpret
from ontorank.adapters.readers.interpret.triples import Need
from ontorank.adapters.readers.load import load
from ontorank.adapters.readers.locations import local_path
from ontorank.adapters.readers.syntaxes.parsers import parse
from ontorank.web.melt import fetch, match

_SOURCE, _TARGET, _KNOWN = "source", "target", "inputAlignment"


class MatchService:
    """Aligns uploads. A request may name files only within `folders`, and URLs only if `urls`."""

    def __init__(self, results: Path, folders: Sequence[Path] = (), urls: bool = False) -> None:
        self._results = results
        self._folders = [folder.resolve() for folder in folders]
        self._urls = urls
        self._one_at_a_time = threading.Lock()  # each uses every core, and much memory

    def __call__(self, request: Request) -> Response:
        if missing := [n for n in (_SOURCE, _TARGET) if n not in {*request.files, *request.form}]:
            raise exceptions.BadRequest(f"the form has no {' and no '.join(missing)}")
        with TemporaryDirectory(prefix="ontorank-") as folder, self._one_at_a_time:
            try:
                alignment = self._match(request, Path(folder))
            except InputError as error:
                raise exceptions.BadRequest(str(error).replace(folder + os.sep, "")) from None
        if request.mimetype == "multipart/form-data":
            return Response(alignment, mimetype="application/xml")
        # MELT, having sent addresses, expects one back.
        descriptor, result = mkstemp(".rdf", "alignment-", self._results)
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(alignment)
        return Response(Path(result).as_uri(), mimetype="text/plain")

    def _match(self, request: Request, folder: Path) -> bytes:
        source, target = (_read(self._place(request, n, folder)) for n in (_SOURCE, _TARGET))
        known = None
        if _KNOWN in request.files or request.form.get(_KNOWN):
            place = self._place(request, _KNOWN, folder)
            known = place if isinstance(place, Path) else fetch(place, folder / _KNOWN)
        alignment = match(source, target, known)
        if f'rdf:resource="{folder.resolve().as_uri()}/'.encode() in alignment:
            raise exceptions.BadRequest(
                "an upload has IRIs relative to its own address; give it an xml:base or @base"
            )
        return alignment

    def _place(self, request: Request, name: str, folder: Path) -> Path | str:
        """Return the file or the URL that a field gives, if the server allows it."""
        if name in request.files:
            request.files[name].save(folder / name)
            return folder / name
        path = local_path(request.form[name])
        if path is None:
            if not self._urls:
                raise exceptions.Forbidden(f"{name}: upload it, or serve with --allow-urls")
            return request.form[name]
        if "\0" not in str(path) and self._folders:
            path = Path(os.path.realpath(path))
            if any(map(path.is_relative_to, self._folders)):
                return path
        raise exceptions.Forbidden(f"{name}: upload it, or serve with --allow-files for its folder")


def _read(place: Path | str) -> Ontology:
    """Read an ontology without its imports, which could name any path or URL."""
    if isinstance(place, Path):
        return load(place, imports="none")
    # As a document only: an endpoint could ask for this process's credentials.
    document = download(place)
    return interpret(parse(document, Need.ONTOLOGY), document.source, document.syntax)
