"""Reading and writing model files, which are JSON that names its format, version and job."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from ontorank.adapters.errors import InputError, OntorankError
from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.runtime.files import PathLike, atomic_write, open_bytes, read_bytes

FORMAT = "ontorank-model"
VERSION = 2
"""Version 2 added `feature_map`. A model without one is still written as version 1."""
_SIGNIFICANT_DIGITS = 8
_LIST_OF_NUMBERS = re.compile(r"\[\n[-+.,\de\s]*\]")


def write_model(path: PathLike, job: str, method: str, content: Mapping[str, Any]) -> None:
    """Write `content` under the common header, with each list of numbers on one line."""
    version = VERSION if "feature_map" in content else 1
    document = {"format": FORMAT, "version": version, "job": job, "method": method, **content}
    text = json.dumps(_for_json(document), indent=2, ensure_ascii=False, allow_nan=False)
    text = _LIST_OF_NUMBERS.sub(lambda found: f"[{' '.join(found[0][1:-1].split())}]", text)
    with atomic_write(path) as stream:
        stream.write(f"{text}\n".encode())


@contextmanager
def read_model(path: PathLike, job: str, method: str) -> Iterator[dict[str, Any]]:
    """Yield the content of a model file after checking its header.

    If the `with` block trips over a missing or misshapen part, that error is raised again as an
    InputError that calls the model damaged.
    """
    data = read_bytes(path)
    try:
        document = json.loads(data)
    except (ValueError, RecursionError):
        raise InputError(path, "not an ontorank model, or cut short: it is not JSON") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(path, "not an ontorank model; `ontorank train` makes one")
    try:
        if document["version"] > VERSION:
            raise InputError(
                path,
                f"a model of version {document['version']}, from a newer ontorank; "
                f"this one reads up to version {VERSION}, so upgrade it",
            )
        check_job(path, document["job"], job)
        if document["method"] != method:
            advice = "add" if document["method"] == "paper" else "leave out"
            raise InputError(
                path, f"a model of the {document['method']} method; {advice} `--method paper`"
            )
        yield document
    except OntorankError:
        raise
    except KeyError as error:
        raise InputError(path, f"the model is damaged: {error} is missing or unknown") from None
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(path, f"the model is damaged: {error}") from None


def is_model_file(path: PathLike) -> bool:
    """Return whether a file begins as a model does, without parsing it."""
    with open_bytes(path) as stream:
        return f'"{FORMAT}"'.encode() in stream.read(100)


def check_job(source: object, found: str, wanted: str) -> None:
    """Raise InputError if a model was trained for another job than the one that wants it."""
    if found != wanted:
        raise InputError(source, f"a model for `{found}`, which `{wanted}` cannot use")


def numbers(value: Any, *shape: int) -> Floats:
    """Return `value` as finite numbers of the given shape, in which -1 stands for any length."""
    array = np.array(value, dtype=np.float64).reshape(shape)
    if not np.isfinite(array).all():
        raise ValueError("a number is not finite")
    return array


def _for_json(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _for_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_for_json(item) for item in value]
    return float(f"{value:.{_SIGNIFICANT_DIGITS}g}") if isinstance(value, float) else value
