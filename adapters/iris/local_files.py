"""IRIs that name a file of this computer, as relative IRIs such as `<#heart>` do once resolved.

Written in full, they would show the path of the user's folder, and stop naming their terms when
that folder moves. RDF can spell them relative again. A table has no base, so it drops the folder.
"""

import posixpath
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ontorank.adapters.errors import warn
from ontorank.adapters.links import Links, Terms
from ontorank.adapters.numeric.arrays import strings
from ontorank.adapters.readers.locations import local_path

LOCAL_FILE = "file:///"


def is_on_this_computer(iri: str) -> bool:
    """Tell whether an IRI lies in a folder that exists here, and not on its author's machine."""
    return iri.startswith(LOCAL_FILE) and _is_folder(iri.partition("#")[0].rpartition("/")[0])


@lru_cache(maxsize=64)
def _is_folder(iri: str) -> bool:
    return (local_path(iri + "/") or Path()).is_dir()


def reference(iri: str, base: str) -> str:
    """Return an IRI relative to a base, or as it is unless both are under one top folder."""
    (path, *fragment), base = iri.split("#", 1), base.partition("#")[0]
    if not iri.startswith(LOCAL_FILE) or path.split("/")[:4] != base.split("/")[:4]:
        return iri
    folder, _, name = path.removeprefix("file://").rpartition("/")
    steps = posixpath.relpath(folder or "/", posixpath.dirname(base.removeprefix("file://")))
    # Without "./", a name with a colon would be read as a scheme.
    relative = name if steps == "." and name and ":" not in name else f"{steps}/{name}"
    return "#".join(["" if path == base else relative, *fragment])


def warn_of_path(iri: str) -> None:
    file = iri.partition("#")[0]
    warn(f"{file} has no base IRI, and this result can name its terms only by that path")


def without_folder(iri: str, kept: int = 0) -> str:
    """Shorten `file:///home/me/a.ttl#heart` to `file:///a.ttl#heart`. Other IRIs stay whole.

    So many of the last folders are `kept`.
    """
    if not iri.startswith(LOCAL_FILE):
        return iri
    path, mark, fragment = iri.removeprefix(LOCAL_FILE).partition("#")
    return LOCAL_FILE + "/".join(path.split("/")[-1 - kept :]) + mark + fragment


def shared_steps(first: str, second: str) -> int:
    """Count the steps in which the paths of two `file:` IRIs end alike, the file's name too."""
    paths = (iri.removeprefix(LOCAL_FILE).partition("#")[0] for iri in (first, second))
    return len(posixpath.commonprefix([path.split("/")[::-1] for path in paths]))


def folderless_forms(iris: Iterable[str]) -> dict[str, str]:
    """Return the form without its folder of each `file:` IRI that shares it with no other."""
    forms = {iri: without_folder(iri) for iri in iris if iri.startswith(LOCAL_FILE)}
    uses = Counter(forms.values())
    return {iri: form for iri, form in forms.items() if uses[form] == 1}


def shown_iris(iris: list[str], kept: int = 0) -> list[str]:
    """Return IRIs as a table shows them. `ListFinder` finds each one's term again."""
    local = filter(is_on_this_computer, folderless_forms(iris))
    forms = {iri: without_folder(iri, kept) for iri in local}
    return [forms.get(iri, iri) for iri in iris] if forms else iris


def without_folders(links: Links) -> Links:
    """Return links with the IRIs that a table shows.

    If the two sides are files of one name, as two versions are, the folders that differ stay.
    """
    sides = {terms: terms.ids.tolist() for terms in {links.subjects, links.objects}}
    files = {terms: _files_by_name(iris) for terms, iris in sides.items()}
    if not any(files.values()):
        return links
    own, others = files[links.subjects], files[links.objects]
    namesakes = ((file, others[name]) for name, file in own.items() if name in others)
    kept = max((shared_steps(one, other) for one, other in namesakes if one != other), default=0)

    def shown(terms: Terms) -> Terms:
        if (iris := shown_iris(sides[terms], kept)) is sides[terms]:
            return terms
        prefixes = {name: without_folder(iri, kept) for name, iri in terms.prefixes.items()}
        return replace(terms, ids=strings(iris), prefixes=prefixes)

    return replace(links, subjects=shown(links.subjects), objects=shown(links.objects))


def _files_by_name(iris: list[str]) -> dict[str, str]:
    files = (iri.partition("#")[0] for iri in iris if iri.startswith(LOCAL_FILE))
    return {file.rpartition("/")[2]: file for file in files}
