"""Makes a loop's C kernel from a Python function.

Each kind of loop has a few lines of Python, written here as text, that take the C struct apart and
call the function. Numba compiles them with a compiled kernel (jit.py); for any other they run as
they are, on NumPy's arrays (slices.py). Text from a program never becomes part of them.
"""
import numbers
from collections import namedtuple
from dataclasses import dataclass, field
from typing import Any, Callable, Sequence

from .calls import Arguments, Handle, call, handle_address, takes
from .declarations import SIGNATURES
from .native import by_words, ffi, lib, need
from .views import DTYPES

import numpy as np

# For each keyword: whether the field is an `in`, whether an `out`, and whether its halo is read.
ACCESS = {"reads": (True, False, True), "reads_pointwise": (True, False, False),
          "writes": (False, True, False), "updates": (True, True, True),
          "updates_pointwise": (True, True, False), "rotates": (True, True, True)}
SCALARS = {"int": "int32", "int64_t": "int64", "ptrdiff_t": "int64", "double": "float64"}
LANES, PAIR_LANES = lib.MTN_ELEMENT_LANES, lib.MTN_PAIR_LANES
FACE = np.dtype([("neighbor", "i4"), ("element", "i4"), ("area", "f8"), ("normal", "f8", 3),
                 ("center", "f8", 3)])
OF_A_BATCH = {"count", "elements", "coordinates", "vectors", "matrices"}
UNDER_WAY = np.zeros(1 << 16, np.int64)  # each thread's mtn_quadrature, while it has one

# The names that the text may use, beside those that each way of running it brings.
SHARED: dict[str, Any] = {
    "FACE": FACE, **{each.__name__: each for each in DTYPES},
    **{name: by_words(name, len(SIGNATURES[name][1])) for name in (
        "mtn_layout_slots", "mtn_task_entry", "mtn_quadrature_first", "mtn_quadrature_next",
        "mtn_shape_gradients", "mtn_position_at", "mtn_normal_at", "mtn_value_at",
        "mtn_gradient_at", "mtn_integral_at", "mtn_shape_nodes")},
    "Sample": namedtuple("Sample", "value gradient")}


@dataclass
class Array:
    """A parameter of a kernel: its `role` is in, out or terms, and `position` counts those."""
    role: str
    position: int
    dtype: str = "float64"
    components: int = 1
    reach: int = 0  # on a grid
    layout: int = 0  # its address


@dataclass
class Kernel:
    """A function with all that its C kernel depends on."""
    function: Any
    struct: str
    arrays: list[Array]
    args: tuple[Any, ...] = ()
    settings: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise TypeError(f"a kernel must be a function, not {type(self.function).__name__}")
        self.compiled = hasattr(self.function, "py_func")
        self.words = np.zeros(len(self.arrays) + len(self.args) + 1, np.int64)  # C's `user`
        self.words[:len(self.arrays)] = [each.layout for each in self.arrays]
        self.words[-1] = self.settings.get("layout", 0)
        self.lines: list[str] = []
        self.tuples: dict[str, tuple[str, ...]] = {}
        self.forms = [self.form(each) for each in self.args]
        self.set_args(self.args)
        FORMS[self.struct](self)
        self.source = "def enter(s, user):\n" + "".join(f"    {line}\n" for line in self.lines)
        if self.compiled:
            from .jit import build
        else:
            from .slices import build
        self.watch: Callable[[], None] | None = None
        self.entry = build(self)
        self.pointer = ffi.cast(f"void (*)({self.struct} *, void *)", self.entry.address)
        self.user = ffi.cast("void *", self.words.ctypes.data)

    @property
    def results(self) -> int:
        """The fields that it writes or assembles."""
        return sum(each.role == "out" for each in self.arrays) + bool(self.settings.get("vector"))

    def form(self, value: Any) -> str:
        """The text that gets an argument of a compiled kernel from its word at {}."""
        if not self.compiled:
            return ""
        if isinstance(value, numbers.Real):
            return f"load({{}}, {'int64' if isinstance(value, numbers.Integral) else 'float64'})"
        if isinstance(value, np.ndarray) and value.dtype in DTYPES and value.flags.c_contiguous:
            return f"array(load({{}}, int64), {value.dtype}, {value.shape}, True)"
        raise TypeError("a compiled kernel's args are numbers and contiguous NumPy arrays, "
                        f"not {type(value).__name__}")

    def set_args(self, args: Sequence[Any]) -> None:
        if len(args) == len(self.forms):  # a whole number will do for a real one
            args = [float(each) if isinstance(each, numbers.Real) and form == self.form(0.0)
                    and self.compiled else each for each, form in zip(args, self.forms)]
        if [self.form(each) for each in args] != self.forms:
            raise TypeError("the new args must have the number, types and shapes of the first")
        self.args = tuple(args)
        for at, value in enumerate(args if self.compiled else (), len(self.arrays)):
            if isinstance(value, np.ndarray):
                self.words[at] = value.ctypes.data
            else:
                self.words.view("i8" if isinstance(value, numbers.Integral) else "f8")[at] = value

    def member(self, name: str, *index: int, of: str = "", at: str = "s") -> str:
        """The text that reads a member of the struct; a pointer is read as an integer."""
        kind = dict(ffi.typeof(of or self.struct).fields)[name].type
        kind = kind.item if index else kind
        dtype = SCALARS.get(kind.cname, "int32" if kind.kind == "enum" else "int64")
        return f"load({at} + {ffi.offsetof(of or self.struct, name, *index)}, {dtype})"

    def begin(self, *names: str) -> list[str]:
        """Reads some members into variables, and returns the variables of the program's args."""
        self.lines += [f"{name} = {self.member(name)}" for name in names]
        for k, each in enumerate(self.arrays):
            if each.role in dict(ffi.typeof(self.struct).fields):
                self.lines.append(
                    f"p{k} = load({self.member(each.role)} + {8 * each.position}, int64)")
        if not self.compiled:
            return ["*args()"]
        self.lines += [f"a{k} = " + form.format(f"user + {8 * (len(self.arrays) + k)}")
                       for k, form in enumerate(self.forms)]
        return [f"a{k}" for k in range(len(self.forms))]

    def record(self, name: str, *variables: str, **members: str) -> str:
        members = {**{each: each for each in variables}, **members}
        self.tuples[name] = tuple(members)
        return f"{name}({', '.join(members.values())})"

    def whole(self, k: int) -> str:
        """The text for a field's array by slot."""
        each = self.arrays[k]
        shape = f"mtn_layout_slots(load(user + {8 * k}, int64)), "
        shape += str(each.components) * (each.components > 1)
        return f"array(p{k}, {each.dtype}, ({shape}), {each.role != 'in'})"

    def run(self, depth: int, *arguments: str, form: str = "{}") -> None:
        given = len(arguments) + (len(self.args) - 1) * ("*args()" in arguments)
        if not takes(self.function, given):
            raise TypeError(
                f"the kernel {getattr(self.function, '__name__', '')} must take {given} "
                f"parameter{'s' * (given > 1)}: its record, {given - 1 - len(self.args)} for the "
                f"loop's fields and terms (an updated field comes twice), and {len(self.args)} "
                "for args")
        self.lines.append("    " * depth + form.format(f"kernel({', '.join(arguments)})"))


def for_box(kernel: Kernel) -> None:
    args = kernel.begin("slot", "step", "side", "thread", "level", "axis")
    dimension, location = kernel.settings["dimension"], kernel.settings.get("location", 0)
    for name in ("first", "size", "stride", "cells", "lower", "spacing"):
        kernel.lines.append(f"{name} = ({', '.join(kernel.member(name, a) for a in range(3))})")
    if kernel.compiled:
        kernel.lines += [
            "for k in range(first[2], first[2] + size[2]):",
            "    for j in range(first[1], first[1] + size[1]):",
            "        row = slot + (k - first[2]) * stride[2] + (j - first[1]) * stride[1]",
            "        for n in range(size[0]):",
            "            i, c = first[0] + n, row + n"]
    else:
        kernel.lines.append(f"i, j, k, c = *indices(first, size, {dimension}), slot")
    position = {"xyz"[a]: f"lower[{a}] + ({'ijk'[a]} + {0.0 if location >> a & 1 else 0.5})"
                f" * spacing[{a}]" for a in range(dimension)}
    point = kernel.record("Point", *"ijk"[:dimension], "step", "side", "thread", "level", "axis",
                          "cells", "lower", "spacing", **position)
    kernel.run(3 * kernel.compiled, point,
               *(f"stencil{k}(p{k}, c, stride, size)" for k in range(len(kernel.arrays))), *args)


def for_slots(kernel: Kernel) -> None:
    args = kernel.begin("first", "end", "thread", "step")
    at, more = kernel.member, {}
    kernel.lines.append(f"layout = load(user + {8 * (len(kernel.words) - 1)}, int64)")

    def table(name: str, dtype: str, shape: str, *index: int) -> str:
        return f"array({at(name, *index)}, {dtype}, ({shape},), False)"

    if kernel.struct == "mtn_pairs":
        kernel.lines.append(f"n = load({at('start')} + 8 * (end - first), int64)")
        more = dict(start=table("start", "int64", "end - first + 1"),
                    other=table("other", "int32", "n"),
                    offset=f"({', '.join(table('offset', 'float64', 'n', a) for a in range(3))})",
                    distance_squared=table("distance_squared", "float64", "n"))
    elif kernel.struct == "mtn_cells":
        kernel.lines.append("n = mtn_layout_slots(layout)")
        more = dict(start=table("start", "int64", "n + 1"),
                    faces=table("faces", "FACE", f"load({at('start')} + 8 * n, int64)"),
                    volumes=table("volumes", "float64", "n"),
                    centers=table("centers", "float64", "n, 3"))
    elif kernel.struct == "mtn_modes":
        more = dict(k=f"({', '.join(table('k', 'float64', 'end', a) for a in range(3))})",
                    weight=table("weight", "float64", "end"))
    record = kernel.record("Slots", "first", "end", "thread", "step", "layout", **more)
    kernel.run(0, record, *(f"terms(p{k}, first, end)" if each.role == "terms" else kernel.whole(k)
                            for k, each in enumerate(kernel.arrays)), *args)


def for_pair_sums(kernel: Kernel) -> None:
    if not kernel.compiled:
        raise TypeError("a sum loop needs a compiled kernel; for NumPy, use pair_loop")
    args = kernel.begin("row_count", "rows", "cutoff_squared", "sums", "step")
    inputs = [k for k, each in enumerate(kernel.arrays) if each.role == "in"]
    count = sum(each.components for each in kernel.arrays if each.role != "in")
    row = f"rows + {ffi.sizeof('mtn_pair_row')} * row"
    kernel.lines += [
        *(f"w{k} = {kernel.whole(k)}" for k in inputs),
        f"total = array(sums, float64, ({count}, {PAIR_LANES}), True)",
        f"own = array(s + {ffi.offsetof('mtn_pair_lanes', 'slot')}, int64, ({PAIR_LANES},), False)",
        "for row in range(row_count):",
        f"    d = array({row}, float64, (3, {PAIR_LANES}), False)",
        f"    others = array({row} + {ffi.offsetof('mtn_pair_row', 'other')}, int64,"
        f" ({PAIR_LANES},), False)",
        f"    for lane in range({PAIR_LANES}):",
        "        slot, other = own[lane], others[lane]",
        "        x, y, z = d[0, lane], d[1, lane], d[2, lane]",
        "        squared = x * x + y * y + z * z",
        "        if (squared < cutoff_squared) & ((other != slot) | (squared > 0)):"]
    pair = kernel.record("Pair", "slot", "other", "step", offset="(x, y, z)",
                         distance_squared="squared")
    kernel.run(3, pair, *(f"w{k}" for k in inputs), *args,
               form=", ".join(f"t{k}" for k in range(count)) + " = {}")
    kernel.lines += [f"            total[{k}, lane] += t{k}" for k in range(count)]


def assembled(kernel: Kernel, lanes: int, place: Callable[[str], str],
              shapes: dict[str, tuple[str, str]]) -> dict[str, str]:
    """The members for what a loop assembles, from each one's name and shape.

    Newton's method gives C no matrix where it wants the residual only, and a compiled kernel that
    added to none would crash. So it gets a spare one, which nothing reads.
    """
    threads = kernel.settings["threads"]
    room = lanes * (lib.MTN_MOST_ELEMENT_NODES * kernel.settings["components"]) ** 2
    kernel.settings["spare"] = spare = np.zeros(threads * room)
    kernel.words[-1] = spare.ctypes.data
    kernel.lines.append(f"spare = load(user + {8 * (len(kernel.words) - 1)}, int64)"
                        f" + {8 * room} * (thread % {threads})")
    members = {name: f"array({place(name)} or spare, float64, ({shape}), True)"
               for key, (name, shape) in shapes.items() if kernel.settings[key]}
    return {**members, "wants_matrix": f"{place(shapes['matrix'][0])} != 0"}


def for_elements(kernel: Kernel) -> None:
    args = kernel.begin("shape", "thread", "count", "step")
    at = kernel.member
    kernel.lines += ["n = mtn_shape_nodes(shape) & 0xffff",
                     f"m = n * {kernel.settings.get('components', 1)}"]
    if "degree" in kernel.settings:
        return for_quadrature(kernel, args)
    code = getattr(getattr(kernel.function, "py_func", kernel.function), "__code__", None)
    names = set(code.co_names if code else ())
    if names & {"lanes", "weight"} and not names & OF_A_BATCH:
        raise TypeError(f"the kernel {kernel.function.__name__} works at quadrature points, so its "
                        "loop needs a degree, such as degree=muntin.DEFAULT_DEGREE")
    shapes = dict(elements="int64, (count,), False", nodes="int64, (count, n), False",
                  coordinates="float64, (count, n, 3), False")
    sums = assembled(kernel, lib.MTN_BATCH_ELEMENTS, at,
                     dict(matrix=("matrices", "count, m, m"), vector=("vectors", "count, m")))
    batch = kernel.record("Batch", "shape", "thread", "count", "step", **sums,
                          **{name: f"array({at(name)}, {rest})" for name, rest in shapes.items()})
    kernel.run(0, batch, *(f"array(p{k}, float64, (count,), True)" if each.role == "terms"
                           else kernel.whole(k) for k, each in enumerate(kernel.arrays)), *args)


def for_quadrature(kernel: Kernel, args: list[str]) -> None:
    def lanes(start: str, shape: str = "", writable: bool = False) -> str:
        return f"array({start}, float64, ({shape}{LANES},), {writable})"

    def at(name: str) -> str:
        return kernel.member(name, of="mtn_quadrature", at="q")

    def parameter(k: int, each: Array) -> str:
        if each.role == "terms":
            return lanes(f"mtn_integral_at(q, {each.position})", writable=True)
        if each.role == "out":
            return kernel.whole(k)
        samples = [f"Sample({lanes(f'mtn_value_at(q, {each.position}, {c})')}, "
                   f"{lanes(f'mtn_gradient_at(q, {each.position}, {c})', '3, ')})"
                   for c in range(each.components)]
        return f"({', '.join(samples)})"

    normal = {"normal": lanes("mtn_normal_at(q)", "3, ")} if kernel.settings.get("normal") else {}
    point = kernel.record(
        "Quadrature", "thread", "step", nodes="n", lanes=str(LANES),
        weight=lanes(f"q + {ffi.offsetof('mtn_quadrature', 'weight')}"),
        value=f"array({at('value')}, float64, (n,), False)",
        gradient=lanes("mtn_shape_gradients(q)", "n, 3, "),
        position=lanes("mtn_position_at(q)", "3, "), **normal,
        **assembled(kernel, LANES, at, dict(matrix=("matrix", f"m, m, {LANES}"),
                                            vector=("vector", f"m, {LANES}"))))
    mine = f"array({UNDER_WAY.ctypes.data} + 8 * thread, int64, (1,), True)[0]"
    kernel.lines += [f"q = {mine} = mtn_quadrature_first(s, {int(kernel.settings['degree'])})",
                     "while q:"]
    kernel.run(1, point, *(parameter(*each) for each in enumerate(kernel.arrays)), *args)
    kernel.lines += ["    q = mtn_quadrature_next(q)", f"{mine} = 0"]


def end_quadrature(batch: int) -> None:
    """Passes over the points that an exception has left, since C has each rule run to its end."""
    thread = ffi.cast("mtn_element_batch *", batch).thread
    point, UNDER_WAY[thread] = int(UNDER_WAY[thread]), 0
    while point:
        point = SHARED["mtn_quadrature_next"](point)


def for_task(kernel: Kernel) -> None:
    args = kernel.begin("number", "thread")
    task = kernel.record("Task", "number", "thread", terms=(
        f"array({kernel.member('terms')}, float64, ({int(kernel.settings['sums'])},), True)"))
    for k in range(len(kernel.arrays)):
        kernel.lines += [f"p{k} = mtn_task_entry(s, load(user + {8 * k}, int64))",
                         f"if p{k} == 0: return"]
    kernel.run(0, task, *(f"array(p{k}, {each.dtype}, ({each.components},), True)"
                          for k, each in enumerate(kernel.arrays)), *args, form="result(s, {})")


FORMS = {"mtn_box": for_box, "mtn_pair_lanes": for_pair_sums, "mtn_element_batch": for_elements,
         "mtn_task": for_task,
         **dict.fromkeys(("mtn_range", "mtn_pairs", "mtn_cells", "mtn_modes"), for_slots)}

# The layout of a loop over slots, from its container.
HOMES: dict[str, Callable[[Any], Any]] = {
    "mtn_range": lambda layout: layout, "mtn_cells": lambda mesh: mesh.elements(mesh.dimension()),
    "mtn_pairs": lambda particles: particles.layout(), "mtn_modes": lambda fft: fft.layout()}


def listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [value]


def make_loop(name: str, leading: list[Any], function: Any, uses: dict[str, Any]) -> Any:
    """A loop whose kernel takes the arrays in the keywords' order, and then `args`."""
    struct = ffi.typeof(getattr(lib, name)).args[-2].args[0].item.cname
    settings = dict(leading[0]._notes)
    args = tuple(listed(uses.pop("args", ())))
    matrix = vector = None
    if struct == "mtn_element_batch":
        settings.update((key, uses.pop(key)) for key in ("degree", "normal") if key in uses)
        matrix, vector = uses.pop("matrix", None), uses.pop("vector", None)
        for key, value, kind in ("matrix", matrix, "mtn_matrix"), ("vector", vector, "mtn_field"):
            if value is not None and not isinstance(value, wanted := Handle.classes[kind]):
                raise TypeError(f"{key} must be a {wanted.__name__}, not {type(value).__name__}")
        settings.update(matrix=bool(matrix), vector=bool(vector),
                        threads=call("mtn_threads", leading[0]._root))
        settings["components"] = (vector.components() if vector else
                                  matrix._notes["components"] if matrix else 1)
    arrays: list[Array] = []
    declarations: list[tuple[Any, ...]] = []

    def add(role: str, *details: Any) -> None:
        arrays.append(Array(role, sum(each.role == role for each in arrays), *details))

    for key, value in uses.items():
        if key == "integrates":
            if struct != "mtn_box":
                raise TypeError("integrates is for a grid's loop; here, give reduces=muntin.SUM, "
                                "and multiply by the weight or the volume in the kernel")
            value = [None] * value
        elif key != "reduces" and key not in ACCESS:
            own = {"mtn_box": ["integrates"],
                   "mtn_element_batch": ["degree", "normal", "vector", "matrix"]}.get(struct, [])
            raise TypeError(f"this loop has no keyword {key}; it has "
                            f"{', '.join([*ACCESS, 'reduces', *own])} and args")
        given, olds = listed(value), []
        if key == "rotates":
            if len(given) % 2:
                raise TypeError("rotates takes fields in pairs, as in rotates=(u, old)")
            given, olds = given[::2], given[1::2]
        for at, each in enumerate(given):
            old = olds[at:at + 1]
            declarations.append((f"mtn_loop_{key}", *([] if key == "integrates" else [each]), *old))
            if key not in ACCESS:
                add("terms")
                continue
            if not isinstance(each, Handle.classes["mtn_field"]):
                raise TypeError(f"{key} takes fields, not {type(each).__name__}")
            used: Any = each
            read, written, halo = ACCESS[key]
            form = DTYPES[used.type()].__name__, used.components()
            if read:
                add("in", *form, settings.get("halo", 0) * halo, handle_address(used.layout()))
            if old:
                add("in", *form, 0, handle_address(used.layout()))
            if written:
                add("out", *form, 0, handle_address(used.layout()))
                settings.setdefault("location", used.layout()._notes.get("location", 0))
    if FORMS[struct] is for_slots:
        settings["layout"] = handle_address(HOMES[struct](leading[0]))
    kernel = Kernel(function, struct, arrays, args, settings)
    loop = call(name, *leading, kernel.pointer, kernel.user)
    loop._keep([kernel])
    loop._notes.update(kernel=kernel, watched=[kernel])
    if matrix or vector:
        declarations.append(("mtn_loop_assembles", matrix, vector))
    for declare, *given in declarations:
        call(declare, loop, *given)
        loop._sources += [each for each in given if isinstance(each, Handle)]
    return loop


def boundary(given: Any, arguments: Arguments) -> dict[str, Any]:
    """A side's members, from a kind or from a dict. Its kernel gets the field as in and out."""
    side: dict[str, Any] = dict(given) if isinstance(given, dict) else {"kind": given or 0}
    if side.get("kernel"):
        notes = arguments.notes
        if "name" not in notes:
            raise TypeError("a side with a kernel needs the field's type; give it to grid.field")
        form = DTYPES[notes.get("type") or 0].__name__, notes.get("components") or 1
        made = notes.setdefault("kernels", {})  # components on one side must share one
        if side["kernel"] not in made:
            made[side["kernel"]] = arguments.hold(Kernel(
                side["kernel"], "mtn_box", [Array("in", 0, *form, 2 * notes["halo"]),
                                            Array("out", 0, *form)],
                settings={"dimension": notes["dimension"], "location": notes["location"] or 0}))
        kernel = made[side["kernel"]]
        side.update(kind=lib.MTN_CALLBACK, kernel=kernel.pointer, user=kernel.user)
    return side


def compiled(function: Any) -> Any:
    """Has Numba compile a kernel, or a function that one calls. It then runs on all threads."""
    import os
    os.environ["NUMBA_DISABLE_INTEL_SVML"] = "1"  # its bits depend on the vector width
    numba = need("numba")
    from . import jit  # noqa: F401 (it teaches Numba the calls for kernels)
    return numba.njit(function, error_model="numpy", forceinline=True, no_cfunc_wrapper=True)
