"""Settings for a process that runs one command. A library must not make them for its caller."""

import atexit
import gc
import os
import sys
from importlib.util import LazyLoader, find_spec, module_from_spec

_OBJECTS_PER_COLLECTION = 200_000
_SECONDS_PER_TURN = 0.0005
# SciPy imports all of NumPy's subpackages. These take half of its time, and no job uses them.
_UNUSED = ("f2py", "testing")
_LARGEST_REUSED_BYTES = 30 << 20  # glibc allows up to 32 MB


def tune_interpreter() -> None:
    """Make the settings that must come before NumPy is imported."""
    # Ontologies are millions of strings without cycles, which each collection would visit.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)  # The memory is about to be returned in any case.
    # An array operation waits this long for the interpreter's lock if another thread runs Python.
    sys.setswitchinterval(_SECONDS_PER_TURN)
    # An idle BLAS thread would spin for 2^26 cycles, on a core that a block of work could use.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")


def tune_numpy() -> None:
    """Put off the imports that no command needs, and let freed arrays' memory be used again."""
    import numpy as np

    for name in _UNUSED:
        if f"numpy.{name}" not in sys.modules and (spec := find_spec(f"numpy.{name}")):
            spec.loader = loader = LazyLoader(spec.loader)  # type: ignore[arg-type]
            sys.modules[spec.name] = module = module_from_spec(spec)
            loader.exec_module(module)
            setattr(np, name, module)
    # glibc returns a freed block to the system unless it has freed a larger one before, so each
    # temporary array would pay for fresh pages. See M_MMAP_THRESHOLD in mallopt(3).
    np.empty(_LARGEST_REUSED_BYTES, np.uint8)
