"""Compiles a kernel with Numba into a C function that needs no interpreter, unless it raises."""
import ctypes
import operator
import re
from collections import namedtuple
from typing import Any, Callable

import numba
import numpy as np
from numba import extending, types
from numba.core import cgutils

from . import in_kernels
from .errors import Error
from .frozen import watcher
from .kernels import SHARED, Array, Kernel
from .native import by_words
from .slices import report

intrinsic: Callable[[Any], Any] = extending.intrinsic
overload: Callable[..., Callable[[Any], Any]] = extending.overload
OPTIONS = dict(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)
task_result = by_words("mtn_task_result", 2)


@intrinsic
def load(_: Any, at: Any, dtype: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        kind = context.get_value_type(dtype.dtype)
        value = builder.load(builder.inttoptr(given[0], kind.as_pointer()))
        return context.cast(builder, value, dtype.dtype, signature.return_type)
    return (types.int64 if dtype.dtype == types.int32 else dtype.dtype)(types.int64, dtype), write


@intrinsic
def array(_: Any, at: Any, dtype: Any, shape: Any, writable: Any) -> Any:
    """Without memory, it has no items."""
    kind = types.Array(dtype.dtype, len(shape), "C")

    def write(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        made = context.make_array(kind)(context, builder)
        item = context.get_abi_sizeof(context.get_data_type(kind.dtype))
        sizes = cgutils.unpack_tuple(builder, given[2])
        strides = [cgutils.intp_t(item)]
        for size in sizes[:0:-1]:
            strides.insert(0, builder.mul(strides[0], size))
        sizes[0] = builder.select(cgutils.is_null(builder, given[0]), cgutils.intp_t(0), sizes[0])
        context.populate_array(made, data=builder.inttoptr(given[0], made.data.type), shape=sizes,
                               strides=strides, itemsize=item, meminfo=None)
        return made._getvalue()
    return kind(types.int64, dtype, types.UniTuple(types.int64, len(shape)), types.boolean), write


class StencilType(types.Type):  # type: ignore[misc]
    """A field round one point. It is a pointer and two strides, so that loops vectorise."""

    def __init__(self, dtype: Any, components: int, dimension: int) -> None:
        self.item, self.components, self.dimension = dtype, components, dimension
        super().__init__(f"Stencil({dtype}, {components} components, {dimension} axes)")


class StencilModel(extending.models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("start", types.CPointer(kind.item)),
                                         ("y", types.int64), ("z", types.int64)])


extending.register_model(StencilType)(StencilModel)


def stencil_maker(form: Array, dimension: int) -> Any:
    kind = StencilType(getattr(types, form.dtype), form.components, dimension)

    def make(_: Any, start: Any, slot: Any, stride: Any, size: Any) -> Any:
        def write(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            made = cgutils.create_struct_proxy(kind)(context, builder)
            made.start = builder.gep(builder.inttoptr(given[0], made.start.type),
                                     [builder.mul(given[1], given[1].type(form.components))])
            made.y, made.z = cgutils.unpack_tuple(builder, given[2])[1:]
            return made._getvalue()
        return kind(types.int64, types.int64, stride, size), write
    return intrinsic(make)


def value_type(stencil: Any, index: Any) -> Any:
    """Offsets give the point's number, or a tuple of its components; a further index picks one."""
    parts = list(index) if isinstance(index, types.BaseTuple) else [index]
    if (len(parts) - stencil.dimension not in (0, 1)
            or not all(isinstance(each, types.Integer) for each in parts)):
        raise numba.TypingError(f"give {stencil.dimension} whole offsets from the point, "
                                "and perhaps a component")
    single = len(parts) > stencil.dimension or stencil.components == 1
    return stencil.item if single else types.UniTuple(stencil.item, stencil.components)


def places(context: Any, builder: Any, signature: Any, given: Any) -> list[Any]:
    """The pointers to what an index stands for."""
    kind, index = signature.args[:2]
    stencil = cgutils.create_struct_proxy(kind)(context, builder, given[0])
    parts = (zip(cgutils.unpack_tuple(builder, given[1]), index)
             if isinstance(index, types.BaseTuple) else [(given[1], index)])
    offsets = [context.cast(builder, value, each, types.int64) for value, each in parts]
    word = stencil.y.type
    slots = offsets[0]
    for offset, stride in zip(offsets[1:kind.dimension], (stencil.y, stencil.z)):
        slots = builder.add(slots, builder.mul(offset, stride))
    point = builder.gep(stencil.start, [builder.mul(slots, word(kind.components))])
    components = offsets[kind.dimension:] or [word(each) for each in range(kind.components)]
    return [builder.gep(point, [each]) for each in components]


@intrinsic
def get(_: Any, stencil: Any, index: Any) -> Any:
    kind = value_type(stencil, index)

    def write(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        values = [builder.load(each) for each in places(context, builder, signature, given)]
        return values[0] if kind == stencil.item else context.make_tuple(builder, kind, values)
    return kind(stencil, index), write


@intrinsic
def put(_: Any, stencil: Any, index: Any, value: Any) -> Any:
    kind = value_type(stencil, index)
    several = isinstance(value, types.BaseTuple)
    if (len(value) if several else 0) != (0 if kind == stencil.item else len(kind)):
        raise numba.TypingError(f"a point holds {kind}, and not {value}")

    def write(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        values = (zip(cgutils.unpack_tuple(builder, given[2]), value) if several
                  else [(given[2], value)])
        for place, (each, was) in zip(places(context, builder, signature, given), values):
            builder.store(context.cast(builder, each, was, stencil.item), place)
        return context.get_dummy_value()
    return types.none(stencil, index, value), write


@overload(operator.getitem, jit_options=dict(forceinline=True))
def get_item(stencil, index):  # type: ignore[no-untyped-def]
    if isinstance(stencil, StencilType):
        return lambda stencil, index: get(stencil, index)


@overload(operator.setitem, jit_options=dict(forceinline=True))
def set_item(stencil, index, value):  # type: ignore[no-untyped-def]
    if isinstance(stencil, StencilType):
        return lambda stencil, index, value: put(stencil, index, value)


def result(task: int, value: Any) -> None:
    """Stands for the next function in compiled code."""


@overload(result)
def keep_result(task, value):  # type: ignore[no-untyped-def]
    def keep(task, value):  # type: ignore[no-untyped-def]
        data = np.ascontiguousarray(np.asarray(value)).reshape(-1).view(np.uint8)
        room = array(task_result(task, len(data)), np.uint8, (len(data),), True)
        for k in range(len(room)):
            room[k] = data[k]
    return (lambda task, value: None) if value == types.none else keep


def terms(at: int, first: int, end: int) -> Any:
    return array(at, np.float64, (end,), True)


extending.register_jitable(terms)
for each in in_kernels.random_uniform, in_kernels.random_normal, in_kernels.id_of:
    extending.register_jitable(each)


def guard(body: Any, struct: str) -> Any:
    """A C function that runs `body`, and hands its exception to Muntin, which Numba would drop."""
    code = body.overloads[body.signatures[0]]

    def raised(start: int, error: Any, frames: Any) -> None:
        trace = ctypes.cast(frames, ctypes.py_object).value if frames else None
        report(error.with_traceback(trace), struct, start)

    prototype = ctypes.PYFUNCTYPE(None, ctypes.c_int64, ctypes.py_object, ctypes.c_void_p)
    handler = prototype(raised)

    @intrinsic
    def guarded(_: Any, start: Any, user: Any) -> Any:
        def write(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            from llvmlite import ir  # type: ignore
            context.add_linking_libs([code.library])
            status, _ = context.call_internal_no_propagate(builder, code.fndesc, code.signature,
                                                           given)
            with builder.if_then(status.is_error, likely=False):
                python = context.get_python_api(builder)
                lock = python.gil_ensure()
                context.call_conv.raise_error(builder, python, status)
                parts = [cgutils.alloca_once(builder, python.pyobj) for _ in range(3)]
                form = ir.FunctionType(ir.VoidType(), [each.type for each in parts])
                for name in "PyErr_Fetch", "PyErr_NormalizeException":
                    builder.call(cgutils.get_or_insert_function(builder.module, form, name), parts)
                objects = [builder.load(each) for each in parts]
                form = ir.FunctionType(ir.VoidType(), [given[0].type, python.pyobj, python.pyobj])
                at = given[0].type(ctypes.cast(handler, ctypes.c_void_p).value)
                builder.call(builder.inttoptr(at, form.as_pointer()), [given[0], *objects[1:]])
                for each in objects:
                    python.decref(each)
                python.gil_release(lock)
            return context.get_dummy_value()
        return types.none(start, user), write

    entry = numba.cfunc("void(int64, int64)")(lambda start, user: guarded(start, user))
    entry.kept = handler, body
    return entry


built: dict[Any, Any] = {}


def build(kernel: Kernel) -> Any:
    kernel.watch = watcher(kernel.function)
    kernel.watch()
    key = kernel.function, kernel.source, *((a.dtype, a.components) for a in kernel.arrays)
    if key not in built:
        scope = {**SHARED, "load": load, "array": array, "terms": terms, "result": result,
                 "kernel": kernel.function, "__name__": __name__,
                 **{name: namedtuple(name, each) for name, each in kernel.tuples.items()},
                 **{f"stencil{k}": stencil_maker(form, kernel.settings.get("dimension", 0))
                    for k, form in enumerate(kernel.arrays)}}
        exec(compile(kernel.source, "<muntin>", "exec"), scope)
        try:
            body = numba.njit("void(int64, int64)", **OPTIONS)(scope["enter"])
        except (numba.NumbaError, TypeError) as error:
            said = re.sub(r"\x1b\[\d*m|Failed in nopython .*|During: .*", "", str(error))
            said = said.partition('File "<muntin>"')[0]
            if absent := re.search(r"Unknown attribute '(\w+)' of type (\w+)", said):
                if members := kernel.tuples.get(absent[2]):
                    said = f"this loop's {absent[2]} has no {absent[1]}, but {', '.join(members)}"
            if plain := re.search(r"Untyped global name '(\w+)'.*<class 'function'>", said):
                said = f"it calls {plain[1]}, which needs @muntin.compiled too"
            raise Error(f"cannot compile {kernel.function.__name__}: {said}") from None
        built[key] = guard(body, kernel.struct)
    return built[key]
