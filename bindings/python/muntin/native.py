"""Loads the C library that belongs to this package."""
import ctypes
from pathlib import Path
from typing import Any

from . import declarations
from .errors import Missing, need

need("numpy")
ffi: Any = need("cffi").FFI()
ffi.cdef(declarations.C)

HERE = Path(__file__).parent
try:
    PATH = str(HERE / (HERE / "library.txt").read_text().strip())
    lib: Any = ffi.dlopen(PATH)
except OSError as error:
    raise Missing(f"muntin: cannot load the C library; install Muntin again ({error})") from None

# The same library, through which MPI's own calls are found too. Numba can call these.
linked = ctypes.CDLL(PATH)


def address(pointer: Any) -> int:
    return int(ffi.cast("uintptr_t", pointer))


def text(pointer: Any) -> str:
    return str(ffi.string(pointer).decode(errors="surrogateescape"))


def by_words(name: str, count: int, returns: bool = True) -> Any:
    """A call whose parameters and result are all integers or addresses, for either kernel."""
    word = ctypes.c_int64
    return ctypes.CFUNCTYPE(word if returns else None, *[word] * count)((name, linked))
