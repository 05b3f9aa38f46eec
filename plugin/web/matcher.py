"""`POST /match`, as MELT calls it: with two uploads, or with two addresses."""

import os
import threading
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, mkstemp

from werkzeug import Request, Response, exceptions

from ontorank.adapters.errors import InputError
from ontorank.adapters.readers.load import load
from ontorank.adapters.readers.locations import local_path
from ontorank.web.melt import fetch, match

_SOURCE, _TARGET, _KNOWN = "source", "target", "inputAlignment"


class MatchService:
    """Takes uploads. A request may name files only within `folders`, and URLs only with `urls`."""

    def __init__(self, results: Path, folders: Sequence[Path] = (), urls: bool = False) -> None:
        self._results = results
        self._folders = [folder.resolve() for folder in folders]
        self._urls = urls
        self._one_at_a_time = threading.Lock()  # each uses every core, and much memory

    def __call__(self, request: Request) -> Response:
        if missing := [n for n in (_SOURCE, _TARGET) if n not in {*request.files, *request.form}]:
            raise exceptions.BadRequest(f"the form has no {' and no '.join(missing)}")
        with TemporaryDirectory(prefix="ontorank-") as folder, self._one_at_a_time:
            paths = {n: self._file(request, n, Path(folder, n)) for n in (_SOURCE, _TARGET, _KNOWN)}
            try:
                # An import names a path or a URL as much as a field does.
                source, target = (load(paths[n] or "", imports="none") for n in (_SOURCE, _TARGET))
                alignment = match(source, target, paths[_KNOWN])
            except InputError as error:
                raise exceptions.BadRequest(str(error).replace(folder + os.sep, "")) from None
        if request.mimetype == "multipart/form-data":
            return Response(alignment, mimetype="application/xml")
        # MELT, having sent addresses, expects one back.
        descriptor, result = mkstemp(".rdf", "alignment-", self._results)
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(alignment)
        return Response(Path(result).as_uri(), mimetype="text/plain")

    def _file(self, request: Request, name: str, scratch: Path) -> Path | None:
        if name in request.files:
            request.files[name].save(scratch)
            return scratch
        if name not in request.form or (name == _KNOWN and not request.form[name]):
            return None
        address = request.form[name]
        path = local_path(address)
        if path is None:
            if not self._urls:
                raise exceptions.Forbidden(f"{name}: upload it, or serve with --allow-urls")
            # As a file only: an endpoint could ask for this process's credentials.
            return fetch(address, scratch)
        if "\0" not in str(path) and self._folders:
            path = Path(os.path.realpath(path))
            if any(map(path.is_relative_to, self._folders)):
                return path
        raise exceptions.Forbidden(f"{name}: upload it, or serve with --allow-files for its folder")
