"""Muntin in Python: write a solver with `muntin.start`, or read its results with `muntin.open`."""

import contextlib
import importlib.util
from typing import TYPE_CHECKING, Any

from . import errors
from .errors import Error as Error, StaleView as StaleView, TaskFailed as TaskFailed  # noqa: F401
from .errors import OutOfRange as OutOfRange  # noqa: F401
from .parameters import (Batch as Batch, Pair as Pair, Point as Point,  # noqa: F401
                         Quadrature as Quadrature, Slots as Slots, Stencil as Stencil, Task as Task)

if TYPE_CHECKING:
    from .api import *  # noqa: F401, F403
    from .in_kernels import id_of as id_of  # noqa: F401
    from .in_kernels import random_normal as random_normal  # noqa: F401
    from .in_kernels import random_uniform as random_uniform  # noqa: F401
    from .job import start as start  # noqa: F401
    from .kernels import compiled as compiled  # noqa: F401
    from .native import ffi as ffi, lib as lib  # noqa: F401
    from .results import open as open  # noqa: F401
    from .views import View as View  # noqa: F401
else:
    _HOMES = {"open": "results", "start": "job", "compiled": "kernels", "ffi": "native",
              "lib": "native", "View": "views", "id_of": "in_kernels",
              "random_normal": "in_kernels", "random_uniform": "in_kernels"}

    def __getattr__(name: str) -> Any:
        """Loads each half on first use, so that neither needs the other's packages."""
        if name in _HOMES:
            home = importlib.import_module(f".{_HOMES[name]}", __name__)
        elif name.startswith("_") or importlib.util.find_spec(f"{__name__}.{name}"):
            home = None
        else:
            home = importlib.import_module(".api", __name__)
        if not home or not hasattr(home, name):
            raise AttributeError(f"module 'muntin' has no attribute '{name}'")
        globals()[name] = getattr(home, name)
        return globals()[name]

    def __dir__() -> list[str]:
        """For completion and help(): the names of each half that can be loaded."""
        names = set(globals())
        with contextlib.suppress(ImportError):
            __getattr__("open")
            names.add("open")
        with contextlib.suppress(errors.Missing):
            calls = importlib.import_module(".api", __name__).__all__
            names.update(calls, _HOMES.keys() - {"open"})
        return sorted(names)
