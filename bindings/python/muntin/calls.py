"""Makes any C call from Python values, by its signature, and raises the error that it latches."""
import difflib
import inspect
import numbers
import os
import re
import sys
import traceback
from functools import cache
from types import SimpleNamespace
from typing import Any, Iterable

from . import lengths
from .declarations import SIGNATURES
from .errors import Error, OutOfRange
from .native import HERE, address, ffi, lib, text
from .views import DTYPES as FIELD_DTYPES, leases, unwrap

import numpy as np  # after .native, which says what to install

LONGEST_MESSAGE = 2000
NEVER_RAISES = re.compile(r"mtn_(ok|agree|error_.*|ranks?|threads)")
MOVES_NOTHING = re.compile(
    r"mtn_(option_.*|report.*|region_.*|field_(edit|data)|team_(?!destroy).*)")
DESTROYS = re.compile(r"mtn_(?!options).*_(destroy|close)")
KEEPS_ARRAYS = re.compile(r"mtn_(run|exchange|transfer)_.*")
BORROWS = re.compile(r"mtn_(run_(track|keep).*|newton_add_loop)")
BORROWS_ANEW = ("mtn_loop_only", "mtn_newton_shift")  # each call replaces the last
WRITTEN_MEMBERS = ("time", "span", "iterations", "roundings")  # of descriptors
SIZED_BY = {"Matrix": "components", "Recovery": "components", "Accumulator": "components",
            "Probes": "count", "Tallies": "count", "Transfer": "fields"}
DTYPES = {"double": "f8", "float": "f4", "int": "i4", "int32_t": "i4", "int64_t": "i8",
          "uint64_t": "u8", "uint8_t": "u1", "_Bool": "?"}

kernel_errors: list[BaseException] = []  # the first since an error was last raised


class Handle:
    """An object that a context owns. It ends with any that it was made from."""
    classes: dict[str, type["Handle"]] = {}

    def __init_subclass__(cls) -> None:
        Handle.classes[cls.__doc__ or ""] = cls  # a generated class's docstring is its C type

    def __init__(self, pointer: Any, sources: Iterable["Handle"]) -> None:
        self._pointer, self._ended = pointer, False
        self._sources: list[Handle] = list({each: None for source in sources
                                            for each in (*source._sources, source)})
        self._root: Handle = self._sources[0] if self._sources else self
        self._known: dict[Any, Handle] = {}  # of a root: its handles, by their pointers
        self._kept: dict[int, Any] = {}  # what the C object points to
        self._borrowed: dict[Any, list[Handle]] = {}  # handles that later calls gave it
        self._notes: dict[str, Any] = {}  # what the C object knows, and has no call to tell

    def _alive(self) -> bool:
        return not self._ended and not any(each._ended for each in self._sources)

    @property
    def pointer(self) -> Any:
        """For the calls of muntin.lib."""
        if not self._alive():
            ended = next(each for each in (*self._sources, self) if each._ended)
            cause = "it" if ended is self else f"its {type(ended).__name__}"
            raise Error(f"this {type(self).__name__} cannot be used, since {cause} has ended")
        return self._pointer

    def _check_parts(self, seen: set["Handle"]) -> None:
        """Refuses to run if anything that it works with has ended, or has an outdated kernel."""
        seen.add(self)
        for kernel in self._notes.get("watched", ()):
            if kernel.watch:
                kernel.watch()
        for part in sum(self._borrowed.values(), self._sources):
            if not part._alive():
                raise Error(f"this {type(self).__name__} cannot be used, since its "
                            f"{type(part).__name__} has ended")
            if part not in seen:
                part._check_parts(seen)

    def _keep(self, objects: Iterable[Any]) -> None:
        self._kept.update((id(each), each) for each in objects)


def to_python(value: Any, sources: list[Handle]) -> Any:
    """A result or a callback's argument. Pointers to anything but handles and text stay cffi's."""
    if not isinstance(value, ffi.CData):
        return value
    kind = ffi.typeof(value)
    if kind.kind == "struct":
        return SimpleNamespace(**{name: to_python(getattr(value, name), sources)
                                  for name, _ in kind.fields})
    if kind.kind == "array":
        return tuple(to_python(each, sources) for each in value)
    if not value:
        return None
    if kind.kind == "pointer" and kind.item.cname == "char":
        return text(value)
    made = kind.kind == "pointer" and Handle.classes.get(kind.item.cname.removeprefix("struct "))
    if not made:
        return value
    known = sources[0]._root._known if sources else {}
    key = made, value  # a struct and its first member have one address
    if key not in known or not known[key]._alive():
        known[key] = made(value, sources)
    return known[key]


def describe(error: BaseException) -> str:
    """An exception and its traceback through the program's own code, as one line of a message."""
    frames = [f'File "{frame.filename}", line {frame.lineno}, in {frame.name}'
              + f": `{frame.line}`" * bool(frame.line)
              for frame in traceback.extract_tb(error.__traceback__)[::-1]
              if not frame.filename.startswith((str(HERE), "<muntin", "<string>"))
              and "/cffi/" not in frame.filename]
    name = "" if isinstance(error, Error) else f"{type(error).__name__}: "
    said = " ".join(f"{name}{error}".split()).removesuffix(":")[:LONGEST_MESSAGE // 2]
    if isinstance(error, AttributeError) and error.name and error.obj is not None:
        if near := difflib.get_close_matches(error.name, dir(error.obj)):
            said += f" (similar: {', '.join(near)})"
    said += f". Traceback, innermost first: {' <- '.join(frames)}" * bool(frames)
    return said.encode(errors="replace")[:LONGEST_MESSAGE].decode(errors="ignore")


def fail_in_kernel(error: BaseException) -> None:
    if isinstance(error, OutOfRange):
        lib.mtn_kernel_out_of_range(str(error).encode(errors="replace"))
    else:
        kernel_errors[:] = kernel_errors or [error]
        lib.mtn_kernel_fail(describe(error).encode())


def takes(function: Any, count: int) -> bool:
    """Whether it can be called with that many arguments, as far as Python can tell."""
    try:
        inspect.signature(getattr(function, "py_func", function)).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # a built-in function may have no signature
        pass
    return True


def scalar(name: str, value: Any, kind: Any) -> Any:
    """cffi's own refusal would not name the argument."""
    if kind.cname == "_Bool":
        return bool(value)
    real = kind.cname in ("double", "float")
    if isinstance(value, (str, list, tuple, type(None))) or (
            not real and isinstance(value, numbers.Real) and not hasattr(value, "__index__")):
        wanted = "a number" if real else "a whole number"
        if kind.kind == "enum":
            wanted = "one of " + ", ".join(kind.relements).replace("MTN_", "muntin.")
        raise TypeError(f"{name} must be {wanted}, not {value!r}")
    return value


class Arguments:
    """Converts the arguments of one call, and holds what they point to."""

    def __init__(self, notes: dict[str, Any], rules: dict[str, lengths.Rule] | None = None,
                 given: dict[str, Any] | None = None) -> None:
        self.notes, self.rules, self.given = notes, rules or {}, SimpleNamespace(**given or {})
        self.kept: list[Any] = []
        self.handles: list[Handle] = []
        self.has_callback = False

    def hold(self, value: Any) -> Any:
        self.kept.append(value)
        return value

    def convert(self, name: str, value: Any, kind: Any, changed: bool = False) -> Any:
        if isinstance(value, ffi.CData):
            return value
        if kind.kind == "struct":
            return self.struct(name, value, kind)
        if kind.kind == "array":
            items = list(value) if np.ndim(value) else [value]
            return [self.convert(name, each, kind.item) for each in items]
        if kind.kind not in ("pointer", "function"):
            return scalar(name, value, kind)
        if value is None:
            return ffi.NULL
        if kind.kind == "function":
            return self.callback(name, value, kind)
        target = kind.item
        if wanted := Handle.classes.get(target.cname.removeprefix("struct ")):
            if not isinstance(value, wanted):
                raise TypeError(f"{name} must be a {wanted.__name__}, not {type(value).__name__}")
            self.handles.append(value)
            return value.pointer
        if target.cname == "char":
            return self.hold(ffi.new("char[]", os.fsencode(value)))
        if target.kind in ("struct", "pointer"):
            items = [self.convert(name, each, target, changed)
                     for each in (value if isinstance(value, (list, tuple)) else [value])]
            self.check_length(name, len(items))
            if target.cname == "mtn_boundary":
                self.check_sides(name, len(items))
            return self.hold(ffi.new(ffi.getctype(target, "[]"), items))
        values = self.array(name, value, target, changed)
        if name != "arrays":  # an exchange's, whose rule counts the arrays
            self.check_length(name, values.size)
        return ffi.cast(kind, values.ctypes.data)

    def check_length(self, name: str, count: int) -> None:
        if name in self.rules and count < (least := self.rules[name](self.given)):
            raise ValueError(f"{name} needs {least} item{'s' * int(least > 1)}, and has {count}")

    def check_sides(self, name: str, count: int) -> None:
        wanted = 2 * self.notes["dimension"]
        wanted *= (self.notes.get("components") or 1) if name == "component_sides" else 1
        if count != wanted:
            raise ValueError(f"{name} must list {wanted} sides, not {count}")

    def array(self, name: str, value: Any, target: Any, changed: bool) -> Any:
        value, dtype = unwrap(value, []), DTYPES.get(target.cname)
        if not dtype and hasattr(self.given, "type"):
            dtype = np.dtype(FIELD_DTYPES[self.given.type]).str
        elif not dtype and hasattr(self.given, "raster"):
            dtype = np.dtype(FIELD_DTYPES[self.notes["type"]]).str
        elif not dtype and hasattr(self.given, "field"):
            dtype = np.dtype(FIELD_DTYPES[self.given.field.type()]).str
        if not changed:
            value = np.ascontiguousarray(value)
            value = value.astype(dtype or value.dtype, casting="same_kind" if value.size
                                 else "unsafe", copy=False)
        elif not (isinstance(value, np.ndarray) and value.flags.carray
                  and value.dtype == (dtype or value.dtype)):
            raise TypeError(f"{name} is written, so it must be a contiguous NumPy array"
                            + f" of {np.dtype(dtype)}" * bool(dtype))
        if changed and not value.size and name in (*WRITTEN_MEMBERS, "value"):
            raise ValueError(f"{name} needs an item, and has none")
        return self.hold(value)

    def struct(self, name: str, value: Any, kind: Any) -> dict[str, Any]:
        if kind.cname == "mtn_boundary":
            value = self.notes["boundary_from"](value, self)
        given = dict(vars(value) if isinstance(value, SimpleNamespace) else value)
        members = dict(kind.fields)
        if unknown := given.keys() - members.keys():
            raise TypeError(f"{name} has no {', '.join(unknown)}; it has {', '.join(members)}")
        lengths.fill_in_counts(kind.cname, given)
        outer = self.rules, self.given
        self.rules = lengths.member_rules(kind.cname)
        self.given = SimpleNamespace(**{**dict.fromkeys(members), **vars(self.given), **given})
        made = {key: self.convert(key, given[key], member.type, key in WRITTEN_MEMBERS)
                for key, member in members.items() if given.get(key) is not None}
        self.rules, self.given = outer
        if "struct_size" in members:
            made["struct_size"] = ffi.sizeof(kind)
        return made

    def callback(self, name: str, function: Any, kind: Any) -> Any:
        if not callable(function):
            raise TypeError(f"{name} must be a function, not {type(function).__name__}")
        self.has_callback, handles = True, self.handles
        has_user = kind.args[-1].cname == "void *"
        count = {"collect": 2, "function": 3}.get(name, len(kind.args) - has_user)
        if not takes(function, count):
            raise TypeError(f"{name} must take {count} parameter{'s' * (count != 1)}"
                            + ": x, y and z" * (name == "function"))

        def enter(*given: Any) -> Any:
            visit = Handle(None, handles[:1])  # handles that are new here end with the callback
            try:
                with leases.in_callback():
                    if name == "collect":
                        return function(given[0], ffi.buffer(given[1], given[2])[:]) and None
                    if name == "function":
                        return self.at_position(function, *given[:2])
                    result = function(*(to_python(each, [visit])
                                        for each in given[:len(given) - has_user]))
                    return None if kind.result.kind == "void" else result
            finally:
                visit._ended = True

        def failed(_: Any, error: BaseException, frames: Any) -> None:
            fail_in_kernel(error.with_traceback(frames))

        return self.hold(ffi.callback(kind, enter, onerror=failed))

    def at_position(self, function: Any, position: Any, values: Any) -> None:
        """An mtn_position_function, from one that takes x, y and z and returns the values."""
        if (found := function(*position[0:3])) is None:
            raise TypeError("function must return the value at x, y, z")
        count = self.given.x.components()
        values[0:count] = np.broadcast_to(np.asarray(found, float), count).tolist()


@cache
def moves_values(name: str) -> bool:
    return not MOVES_NOTHING.fullmatch(name) and any(
        changed and base in Handle.classes for _, base, changed in SIGNATURES[name][1])


def call(name: str, *values: Any) -> Any:
    from . import job, kernels
    function = getattr(lib, name)
    result_type, parameters = SIGNATURES[name]
    first = values[0] if values and isinstance(values[0], Handle) else None
    notes = dict(first._notes) if first else {}
    for (key, base, _), value in zip(parameters, values):
        if type(value) is dict:
            lengths.fill_in_counts(base, value)
        notes.update(value if type(value) is dict else {key: value})
    if name in ("mtn_grid_create", "mtn_adaptive_create"):
        notes["dimension"] = axes = int(np.count_nonzero(notes["size"]))
        for key in "lower", "upper":
            if notes[key] is not None and np.size(notes[key]) < axes:
                raise ValueError(f"{key} needs a number for each of the grid's {axes} axes")
    arguments = Arguments({**notes, "boundary_from": kernels.boundary}, lengths.rules(name),
                          {key: value for (key, _, _), value in zip(parameters, values)})
    converted: list[Any] = []
    for value, kind, (key, _, changed) in zip(values, ffi.typeof(function).args, parameters):
        if value is None and key not in ("user", "mine", "result", "all") and not converted:
            raise TypeError(f"{key} must not be None")
        converted.append(arguments.convert(key, value, kind, changed and key != "desc"))
    if name == "mtn_exchange_begin":
        lengths.check_exchanged(*values)
    handles = arguments.handles
    if "mpi4py.MPI" in sys.modules:
        job.refuse_another_mpi()
    if moves_values(name):
        for handle in () if DESTROYS.fullmatch(name) else handles:
            handle._check_parts(set())
        leases.renew(name)
    result = function(*converted)

    if first and DESTROYS.fullmatch(name):
        first._ended = True
        first._root._known.pop((type(first), first._pointer), None)
    if handles and not lib.mtn_ok(handles[0]._root._pointer) and not NEVER_RAISES.fullmatch(name):
        handles[0]._root._keep(arguments.kept)  # MPI may still hold the arrays
        cause = kernel_errors.pop() if kernel_errors else None
        raise (cause if isinstance(cause, KeyboardInterrupt) else job.latched(handles[0]._root)
               ) from cause
    if first and (name in BORROWS_ANEW or BORROWS.fullmatch(name)):
        first._borrowed[name if name in BORROWS_ANEW else tuple(handles)] = handles[1:]
    if name == "mtn_field_layout":
        handles = handles[0]._sources
    result = to_python(result, handles)
    if isinstance(result, Handle):
        if result not in handles and name != "mtn_field_layout":
            result._keep(arguments.kept)
            note_origin(result, first, notes)
            if "kernels" in arguments.notes:
                result._notes["watched"] = list(arguments.notes["kernels"].values())
    elif result_type == "void" and parameters[-1][::2] == ("desc", True):
        return filled_in(converted[-1][0], values[-1])
    elif first and (arguments.has_callback or KEEPS_ARRAYS.fullmatch(name)):
        first._keep(arguments.kept)
    return result


def filled_in(desc: Any, given: dict[str, Any]) -> dict[str, Any]:
    """The keywords for a descriptor that a call has changed."""
    found = {key: each for key, each in vars(to_python(desc, [])).items()
             if key != "struct_size" and (any(each) if isinstance(each, tuple) else each)}
    for key, each in given.items():
        if isinstance(each, Handle) or callable(each):
            found[key] = each
    return found


def note_origin(made: Any, maker: Handle | None, notes: dict[str, Any]) -> None:
    """Notes the sizes that kernels, views and the lengths of arrays depend on."""
    kind, source = type(made).__name__, type(maker).__name__
    if kind in ("Grid", "Adaptive"):
        made._notes.update(dimension=notes["dimension"], halo=notes.get("halo") or 1)
    elif kind == "Plan" and source == "Layout":
        made._notes["layout"] = maker
    elif kind == "Exchange":
        made._notes.update(notes, arrays=notes["arrays"] or 1)
    elif key := SIZED_BY.get(kind):
        made._notes[key] = notes.get(key) or int(key != "count")
    elif kind == "Raster":  # a picture's pixel is red, green and blue
        made._notes.update(row=notes["width"] * (1 if "type" in notes else 3),
                           type=notes.get("type", lib.MTN_BYTE))
    elif kind == "Field" and source in ("Grid", "Adaptive"):
        made.layout()._notes.update(dimension=notes["dimension"], uniform=source == "Grid",
                                    location=notes.get("location") or 0)


def handle_address(handle: Handle) -> int:
    return address(handle.pointer)
