"""Loads the C library that belongs to this package, and the Python packages that it needs."""
import ctypes
import importlib
import os
import sys
from pathlib import Path
from typing import Any

from . import declarations
from .errors import Missing

HERE = Path(__file__).parent
try:
    PATH = str(HERE / (HERE / "library.txt").read_text().strip())
    linked = ctypes.CDLL(PATH)  # MPI's own calls are found through it too. Numba can call these.
except OSError as error:
    raise Missing(f"muntin: cannot load the C library; install Muntin again ({error})") from None


def mpi_says(question: str) -> bool:
    answer = ctypes.c_int()
    linked[question](ctypes.byref(answer))
    return bool(answer.value)


def program_name() -> str:
    script = getattr(sys.modules["__main__"], "__file__", None)
    return os.path.basename(script or "muntin").removesuffix(".py")


def fail_as_a_job(message: str) -> int:
    """Has the library say it once, and end the ranks that have no such trouble."""
    words = [os.fsencode(word) for word in (program_name(), *sys.argv[1:])]
    argv = (ctypes.c_char_p * (len(words) + 1))(*words)
    linked.mtn_start.restype = ctypes.c_void_p
    count, line = ctypes.c_int(len(words)), ctypes.pointer(argv)
    ctx = ctypes.c_void_p(linked.mtn_start(ctypes.byref(count), ctypes.byref(line)))
    linked.mtn_fail_text(ctx, 1, message.encode())
    return int(linked.mtn_finish(ctx))


def need(package: str) -> Any:
    try:
        return importlib.import_module(package)
    except ModuleNotFoundError as error:
        if error.name != package:
            raise
    message = (f"this needs the Python package {package}; run `pip install {package}`, or "
               f"`apt install python3-{package}`")
    launched = {"PMI_RANK", "PMIX_RANK"} & os.environ.keys() and "ipykernel" not in sys.modules
    if launched and "mpi4py.MPI" not in sys.modules and not mpi_says("MPI_Initialized"):
        raise Missing(fail_as_a_job(message))
    raise Missing(f"muntin: {message}")


need("numpy")
ffi: Any = need("cffi").FFI()
ffi.cdef(declarations.C)
lib: Any = ffi.dlopen(PATH)


def address(pointer: Any) -> int:
    return int(ffi.cast("uintptr_t", pointer))


def text(pointer: Any) -> str:
    return str(ffi.string(pointer).decode(errors="surrogateescape"))


def by_words(name: str, count: int, returns: bool = True) -> Any:
    """A call whose parameters and result are all integers or addresses, for either kernel."""
    word = ctypes.c_int64
    return ctypes.CFUNCTYPE(word if returns else None, *[word] * count)((name, linked))
