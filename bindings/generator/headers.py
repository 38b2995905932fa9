"""Reads the public headers into an Api."""
import re
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from pycparser import c_ast, c_generator, c_parser  # type: ignore

from .model import Api, Function, Type, Variable

SYSTEM_HEADERS = ("stdbool.h", "stddef.h", "stdint.h", "mpi.h")
SYSTEM_TYPES = ("bool", "size_t", "ptrdiff_t", "int8_t", "uint8_t", "int32_t", "uint32_t",
                "int64_t", "uint64_t", "MPI_Comm")


def preprocess(include: Path) -> str:
    """The headers' text with their #defines, and with nothing from the system's headers."""
    with tempfile.TemporaryDirectory() as empty:
        for name in SYSTEM_HEADERS:
            Path(empty, name).touch()
        return subprocess.run(
            ["cc", "-E", "-P", "-dD", "-nostdinc", "-D__attribute__(x)=",
             f"-DINT64_MAX={2**63 - 1}", "-I", empty, "-I", str(include), "-"],
            input="#include <muntin.h>\n#include <muntin/interop.h>\n",
            stdout=subprocess.PIPE, text=True, check=True).stdout


class Reader:
    """Takes the declarations in turn."""

    def __init__(self) -> None:
        self.api = Api()
        self.values: dict[str, int] = {}
        self.aliases: dict[str, Type] = {}

    def value(self, node: Any) -> int:
        if isinstance(node, c_ast.Constant):
            return int(node.value, 0)
        if isinstance(node, c_ast.ID):
            return self.values[node.name]
        if isinstance(node, c_ast.UnaryOp) and node.op == "-":
            return -self.value(node.expr)
        left, right = self.value(node.left), self.value(node.right)
        return {"*": left * right, "+": left + right, "-": left - right}[node.op]

    def type(self, node: Any, owner: str) -> Type:
        if isinstance(node, c_ast.PtrDecl):
            target = self.type(node.type, owner)
            return replace(target, pointers=target.pointers + 1, shape=())
        if isinstance(node, c_ast.ArrayDecl):
            item = self.type(node.type, owner)
            node.dim = node.dim and c_ast.Constant("int", str(self.value(node.dim)))
            return replace(item, shape=(int(node.dim.value) if node.dim else 0, *item.shape))
        if isinstance(node, c_ast.FuncDecl):
            self.api.callbacks[owner] = self.function(owner, node)
            return Type(owner)
        inner = node.type
        name = inner.name if isinstance(inner, c_ast.Struct) else " ".join(inner.names)
        return replace(self.aliases.get(name, Type(name)), const="const" in node.quals)

    def variables(self, owner: str, nodes: Any) -> tuple[Variable, ...]:
        return tuple(Variable(node.name, self.type(node.type, f"{owner}_{node.name}"))
                     for node in nodes if getattr(node, "name", None))

    def function(self, name: str, node: Any) -> Function:
        return Function(name, self.type(node.type, name), self.variables(name, node.args.params))

    def enumerators(self, node: Any) -> dict[str, int]:
        values, value = {}, -1
        for item in node.values.enumerators:
            value = self.value(item.value) if item.value else value + 1
            values[item.name] = self.values[item.name] = value
        return values

    def typedef(self, name: str, node: Any) -> None:
        inner = node.type
        if isinstance(node, c_ast.FuncDecl):
            self.type(node, name)
        elif isinstance(inner, c_ast.Enum):
            self.api.enums[name] = self.enumerators(inner)
        elif not isinstance(inner, c_ast.Struct):
            self.aliases[name] = self.type(node, name)
        elif inner.decls:
            self.api.structs[name] = self.variables(name, inner.decls)
        elif name not in self.api.handles:
            self.api.handles.append(name)

    def declare(self, node: Any) -> None:
        if isinstance(node, c_ast.Typedef):
            self.typedef(node.name, node.type)
        elif isinstance(node.type, c_ast.Enum):
            self.api.constants.update(self.enumerators(node.type))
        else:
            call = self.function(node.name, node.type)
            if isinstance(node.type.args.params[-1], c_ast.EllipsisParam):
                self.api.twins[call.name] = f"{call.name}_text"
            elif Type("MPI_Comm") in (call.result, *(each.type for each in call.parameters)):
                self.api.twins[call.name] = f"{call.name}_fortran"
            else:
                self.api.functions[call.name] = call
        if node.name not in self.api.twins:
            self.api.declarations.append(c_generator.CGenerator().visit(node) + ";")


def read(include: Path) -> Api:
    """The Api of the headers under a folder. Inline functions are C's alone, and are left out."""
    text = preprocess(include)
    macros = dict(re.findall(r"^#define (\w+) (.+)$", text, re.MULTILINE))
    code = "".join(f"typedef int {name};" for name in SYSTEM_TYPES)
    code += re.sub(r"^#.*$", "", text, flags=re.MULTILINE)
    reader = Reader()
    for node in c_parser.CParser().parse(code).ext[len(SYSTEM_TYPES):]:
        if not isinstance(node, c_ast.FuncDef):
            reader.declare(node)
    api = reader.api
    api.version = macros["MTN_VERSION"].strip('"')
    for name, body in macros.items():
        if name.startswith("MTN_") and (number := macros.get(body, body)).isdigit():
            api.constants[name] = int(number)
    for name, twin in api.twins.items():
        if twin not in api.functions:
            raise SystemExit(f"bindings: {name} takes ... or MPI_Comm; declare {twin} beside it")
    return api
