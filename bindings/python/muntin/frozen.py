"""Notices when a value from outside a kernel, which Numba has built into it, changes."""
import dis
import numbers
from functools import cache, partial
from types import CodeType, ModuleType
from typing import Any, Callable, Iterator

import numpy as np

from .errors import Error

MOST_COPIED = 10 ** 6  # bytes of an array; Numba builds in the address of a larger one


def paths(code: CodeType) -> Iterator[tuple[str, ...]]:
    """Each name that the code loads from outside, with the attributes that follow it."""
    path: tuple[str, ...] = ()
    for each in dis.get_instructions(code):
        if path and each.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            path += (each.argval,)
        elif each.opname != "EXTENDED_ARG":
            if path:
                yield path
            outside = each.opname == "LOAD_GLOBAL" or (
                each.opname == "LOAD_DEREF" and each.argval in code.co_freevars)
            path = (each.argval,) if outside else ()
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from (path for path in paths(inner) if path[0] not in code.co_cellvars)


def look_up(function: Any, path: tuple[str, ...]) -> Any:
    free = function.__code__.co_freevars
    value = (function.__closure__[free.index(path[0])].cell_contents if path[0] in free
             else function.__globals__.get(path[0]))
    for name in path[1:]:
        value = getattr(value, name, None) if isinstance(value, ModuleType) else value
    return value


def imprint(value: Any) -> Any:
    """What compiled code holds of a value, in a form that compares with ==."""
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes() if value.nbytes <= MOST_COPIED else value.ctypes.data
    if isinstance(value, tuple):
        return tuple(map(imprint, value))
    if isinstance(value, (numbers.Number, np.bool_, str)):
        return value if value == value else "nan"
    return value.py_func.__code__ if hasattr(value, "py_func") else None


@cache
def own_values(function: Any) -> list[tuple[str, Callable[[], Any], Any, Any]]:
    """Each one's name, reader, value and imprint, as of the first loop that needs the function."""
    if function.targetoptions.get("fastmath"):
        raise Error(f"{function.__name__} has fastmath, which makes results depend on the ranks "
                    "and threads; use @muntin.compiled")
    readers = {".".join(path): partial(look_up, function.py_func, path)
               for path in paths(function.py_func.__code__)}
    return [(name, read, read(), imprint(read())) for name, read in readers.items()
            if imprint(read()) is not None]


def watcher(kernel: Any) -> Callable[[], None]:
    """A check that those of a kernel, and of the functions that it calls, are as they were."""
    functions = [kernel]
    for function in functions:
        functions += {value for _, _, value, _ in own_values(function)
                      if hasattr(value, "py_func") and value not in functions}
    frozen = [(function, *each) for function in functions for each in own_values(function)]

    def watch() -> None:
        for function, name, read, value, was in frozen:
            if imprint(read()) == was:
                continue
            start = f"{function.__name__} was compiled with"
            if hasattr(value, "py_func"):
                raise Error(f"{start} an earlier {name}; define {function.__name__} again")
            change = (f"{name} = {value}, which has become {read()}"
                      if isinstance(value, numbers.Number) else f"{name}, which has changed")
            raise Error(f"{start} {change}; pass it in the loop's args, and set loop.args")
    return watch
