"""Writes the Python package's C declarations, and a class with typed methods for each handle."""
import keyword
import re
import textwrap

from .model import Api, Function, Type, Variable

HEAD = "# Generated from the public headers by scripts/bindings.\n# flake8: noqa\n"
SCALARS = {"void": "None", "bool": "bool", "double": "float", "float": "float"}

# The classes in extras.py, which have these calls in another form. Loops take keywords instead.
EXTRAS = ("mtn_context", "mtn_field", "mtn_grid", "mtn_adaptive", "mtn_loop", "mtn_farm")
BY_HAND = re.compile(
    r"mtn_(start.*|finish|option_(sizes|reals)|field_(view|edit|data|bounds|extrema)|random_.*"
    r"|(grid|adaptive)_(fill.*|field)|farm_(create|field)|task_result"
    r"|loop_((reads|updates)(_pointwise)?|writes|uses|reduces|integrates|assembles))")

# Last parameters that may be left out, as they may on a grid.
DEFAULTS = {"mtn_field_create": {"type": "DOUBLE", "components": "1"},
            "mtn_mesh_matrix": {"components": "1"}}


def class_name(name: str) -> str:
    return name.removeprefix("mtn_").title().replace("_", "")


def plain(name: str) -> str:
    return name + "_" * keyword.iskeyword(name)


class Writer:
    """Turns calls into methods. Keywords stand for a descriptor, and a list for its count too."""

    def __init__(self, api: Api) -> None:
        self.api = api

    def is_handle(self, kind: Type, pointers: int = 1) -> bool:
        return kind.base in self.api.handles and kind.pointers == pointers

    def annotation(self, kind: Type) -> str:
        if self.is_handle(kind):
            return class_name(kind.base)
        if self.is_handle(kind, 2):
            return f"Sequence[{class_name(kind.base)}]"
        if kind.base in self.api.callbacks:
            return "Callable[..., Any]"
        if kind == Type("char", 1, True):
            return "str"
        if kind.pointers or kind.shape or kind.base in self.api.structs:
            return "Any"
        if kind.base in self.api.enums:
            return class_name(kind.base)
        return SCALARS.get(kind.base, "int")

    def parameter(self, each: Variable, optional: bool) -> str:
        kind = self.annotation(each.type)
        if kind == "str" and each.name in ("path", "stem"):
            kind += " | PathLike[str]"
        if optional or each.type.pointers:
            kind += " | None" * (kind != "Any")
        return f"{plain(each.name)}: {kind}" + " = None" * optional

    def is_loop(self, call: Function) -> bool:
        return call.result.base == "mtn_loop" and any(p.name == "kernel" for p in call.parameters)

    def function(self, name: str, call: Function, method: bool) -> str:
        names = [each.name for each in call.parameters]
        listed = next((each.name for each in call.parameters if self.is_handle(each.type, 2)), "")
        head, keywords, values = ["self"] * method, list[Variable](), ["self"] * method
        result = self.annotation(call.result)
        for each in call.parameters[method:]:
            if each.name == "user":
                values.append("None")
            elif each.name == "count" and listed:
                values.append(f"len(() if {listed} is None else {listed})")
            elif each.type.base.endswith("_desc"):
                members = [member for member in self.api.structs[each.type.base]
                           if member.name not in ("struct_size", "user", *names)]
                keywords += members
                values.append(
                    "{" + ", ".join(f'"{m.name}": {plain(m.name)}' for m in members) + "}")
                result = result if each.type.const else "dict[str, Any]"
            else:
                last = each.name == names[-1] and each.name in ("weights", "sides")
                default = DEFAULTS.get(call.name, {}).get(each.name)
                head.append(self.parameter(each, last) + f" = {default}" * bool(default))
                values.append(plain(each.name))
        if keywords and keywords[0].name == "name" and len(head) == 1:
            head.append(self.parameter(keywords.pop(0), True))
        head += ["*"] * bool(keywords) + [self.parameter(each, True) for each in keywords]
        body = f'call("{call.name}", {", ".join(values)})'.replace(", )", ")")
        if self.is_loop(call):
            head.append("**uses: Any")
            body = f'make_loop("{call.name}", [{", ".join(values[:-2])}], kernel, uses)'
        if result != "None":
            body = f"return {body}" if result == "Any" else f'return cast("{result}", {body})'
        return f'def {name}({", ".join(head)}) -> {result}:\n    """{call.name}"""\n    {body}\n'

    def members(self, handle: str | None) -> dict[str, Function]:
        """The calls whose first parameter is a handle of this type, by their names as methods."""
        found = {}
        for name, call in self.api.functions.items():
            first = call.parameters[0].type if call.parameters else Type("void")
            if (first.base if self.is_handle(first) else None) == handle:
                if not BY_HAND.fullmatch(name):
                    found[name.removeprefix(f"{handle}_").removeprefix("mtn_")] = call
        named = {}
        for name, call in found.items():
            short = name.removesuffix("_create")
            if call.name in self.api.twins.values():
                short = name.removesuffix("_text")
            named[plain(name if short in found else short)] = call
        return named

    def module(self) -> str:
        api = self.api
        parts = [HEAD +
                 '"""Muntin\'s calls. The C headers and docs/api.md give their contracts."""\n'
                 "from __future__ import annotations\n\nfrom enum import IntEnum\n"
                 "from os import PathLike\nfrom typing import Any, Callable, Sequence, cast\n\n"
                 "from . import extras\nfrom .calls import Handle, call\n"
                 "from .kernels import make_loop\n"]
        names = []
        for name, values in api.enums.items():
            short = {key.removeprefix("MTN_"): value for key, value in values.items()}
            parts.append(f"class {class_name(name)}(IntEnum):\n"
                         + "".join(f"    {key} = {value}\n" for key, value in short.items()))
            parts.append("".join(f"{key} = {class_name(name)}.{key}\n" for key in short))
            names += [class_name(name), *short]
        constants = {key.removeprefix("MTN_"): value for key, value in api.constants.items()}
        parts.append("".join(f"{key} = {value}\n" for key, value in constants.items()))
        for handle in api.handles:
            base = f"extras.{class_name(handle)}" if handle in EXTRAS else "Handle"
            methods = [self.function(name, call, True)
                       for name, call in self.members(handle).items()]
            parts.append(f'class {class_name(handle)}({base}):\n    """{handle}"""\n\n'
                         + textwrap.indent("\n".join(methods), "    "))
        free = self.members(None)
        parts += [self.function(name, call, False) for name, call in free.items()]
        names += [*constants, *map(class_name, api.handles), *free]
        return "\n\n".join(parts) + "\n\n__all__ = [\n" + "".join(
            f'    "{name}",\n' for name in names) + "]\n"

    def signature(self, call: Function) -> str:
        """Each parameter's name and base type, and whether the call may change what it names."""
        parameters = [(each.name, each.type.base, not each.type.const) for each in call.parameters]
        return f"    {call.name!r}: ({call.result.base!r}, {parameters!r}),\n"

    def declarations(self) -> str:
        return (HEAD + '"""The public headers as cffi reads them, and what it does not keep."""\n\n'
                + 'C = """\n' + "\n".join(self.api.declarations) + '\n"""\n\n'
                + "SIGNATURES: dict[str, tuple[str, list[tuple[str, str, bool]]]] = {\n"
                + "".join(map(self.signature, self.api.functions.values())) + "}\n")


def generate(api: Api) -> dict[str, str]:
    writer = Writer(api)
    return {"bindings/python/muntin/declarations.py": writer.declarations(),
            "bindings/python/muntin/api.py": writer.module()}
