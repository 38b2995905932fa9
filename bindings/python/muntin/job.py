"""Starts and finishes a context, with MPI, and turns its end into an exit status or an error."""
import atexit
import ctypes
import os
import sys
import time
from functools import cache
from typing import TYPE_CHECKING, Any, Sequence, cast

from .calls import Arguments, Handle, describe, kernel_errors, to_python
from .errors import Error, Missing
from .native import ffi, lib, linked, mpi_says, program_name, text
from .views import leases

if TYPE_CHECKING:
    from .api import Context

MPI_THREAD_FUNNELED = 1
RANK_ON_NODE = ("MPI_LOCALRANKID", "OMPI_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID")
unfinished: list[Handle] = []


@cache
def refuse_another_mpi() -> None:
    """Two MPI libraries in one process would crash, or count the ranks differently."""
    theirs = sys.modules["mpi4py.MPI"]
    entries = {ctypes.cast(library.MPI_Init, ctypes.c_void_p).value
               for library in (linked, ctypes.CDLL(theirs.__file__))}
    if len(entries) > 1:
        version = ctypes.create_string_buffer(1 << 14)
        linked.PMPI_Get_library_version(version, ctypes.byref(ctypes.c_int()))
        ours = " ".join(version.value.decode().splitlines()[0].split(",")[0].split())
        raise Missing(f"muntin: mpi4py uses {theirs.get_vendor()[0]}, and Muntin another MPI "
                      f"library ({ours}); build mpi4py with the mpicc of Muntin's: "
                      "MPICC=... pip install --force-reinstall --no-binary mpi4py mpi4py")


def leave_the_message_to_one_rank() -> None:
    """Before MPI starts, only the launcher's variables tell the ranks of a node apart."""
    if next((os.environ[name] for name in RANK_ON_NODE if name in os.environ), "0") != "0":
        time.sleep(2)  # a launcher may kill the rank that speaks as soon as another fails
        raise Missing(1)


def start(argv: Sequence[str] | None = None, *, comm: Any = None, purpose: str | None = None,
          output_suffix: str | None = None, other_suffix: str | None = None,
          threads: int | None = None) -> "Context":
    """A context, for a `with` statement. Collective.

    In a script, it reads the command line, and an error ends the process with C's exit status.
    With `argv`, which lists options only, or in a notebook, errors are raised, and more contexts
    may follow. `comm` is a communicator of mpi4py.
    """
    from . import api  # noqa: F401 (it defines the classes)
    script = getattr(sys.modules["__main__"], "__file__", None)
    is_program = argv is None and bool(script) and "ipykernel" not in sys.modules
    if isinstance(argv, str):
        raise TypeError('argv is a list of words, such as ["--size", "64"]')
    words = [program_name(), *(sys.argv[1:] if is_program else map(str, argv or ()))]
    if "mpi4py.MPI" in sys.modules:
        try:
            refuse_another_mpi()
        except Missing:
            leave_the_message_to_one_rank()
            raise
    if mpi_says("MPI_Finalized"):
        raise Error("MPI has ended with an earlier context; for several in turn, start each with "
                    "its options, as in muntin.start(sys.argv[1:])")
    if not is_program and not mpi_says("MPI_Initialized"):
        linked.MPI_Init_thread(None, None, MPI_THREAD_FUNNELED, ctypes.byref(ctypes.c_int()))
        atexit.register(lambda: mpi_says("MPI_Finalized") or linked.MPI_Finalize())
    atexit.unregister(finish_the_rest)
    atexit.register(finish_the_rest)  # last, so that it runs before MPI ends

    held = Arguments({})
    line = held.convert("argv", words + [None], ffi.typeof("char **"))
    program = held.convert("program", dict(purpose=purpose, output_suffix=output_suffix,
                                           other_suffix=other_suffix, threads=threads),
                           ffi.typeof("mtn_program_desc *"))
    if comm is None:
        pointer = lib.mtn_start_program([len(words)], [line], program)
    else:
        pointer = lib.mtn_start_on_fortran(comm.py2f(), len(words), line, program)
    if not pointer:
        raise MemoryError("muntin: out of memory at start-up")
    ctx = to_python(pointer, [])
    ctx._known[type(ctx), pointer] = ctx
    ctx._keep(held.kept)
    ctx._notes["is_program"] = is_program
    unfinished.append(ctx)
    return cast("Context", ctx)


class Latched(Error):
    """The context has an error, or has answered --help."""


def latched(ctx: Handle) -> Error:
    return Latched(text(lib.mtn_error_message(ctx._pointer)) or "the program has ended")


def finish(ctx: Handle, error: BaseException | None = None) -> int:
    """Ends a context. An exception that only this rank has met ends the others too."""
    pointer = ctx.pointer
    if isinstance(error, SystemExit):
        if error.code:
            said = error.code if isinstance(error.code, str) else f"exit status {error.code}"
            lib.mtn_fail_text(pointer, lib.MTN_FAILED, said.removeprefix("muntin: ").encode())
    elif error:
        lib.mtn_fail_text(pointer, lib.MTN_FAILED, describe(error).encode())
    leases.renew("mtn_finish")
    ctx._ended = True
    unfinished.remove(ctx)
    sys.stdout.flush()
    status = int(lib.mtn_finish(pointer))
    ctx._known.clear()
    kernel_errors.clear()
    return status


def leave(ctx: Handle, error: BaseException | None) -> bool:
    """The end of a `with` statement. It says whether the exception has been dealt with."""
    if ctx._ended:
        return False
    status = finish(ctx, error)
    if ctx._notes["is_program"] and (status or error):
        raise SystemExit(status) from None
    if status and not error:
        raise Error(f"the program ended with status {status}, for the reason printed above")
    return not status and isinstance(error, Latched)


def finish_the_rest() -> None:
    """Ends the contexts that a program has left open, and gives it their exit status."""
    error = None if hasattr(sys, "ps1") else getattr(sys, "last_value", None)
    if status := max([finish(ctx, error) for ctx in unfinished[::-1]], default=0):
        sys.stderr.flush()
        os._exit(status)
