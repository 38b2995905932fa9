"""The generated modules behind `use muntin`."""
from ..model import Api
from . import arrays, calls, declarations


def generate(api: Api) -> dict[str, str]:
    modules = {"types": declarations.types, "c": declarations.interfaces,
               "calls": calls.module, "arrays": arrays.module}
    return {f"bindings/fortran/generated/muntin_{name}.f90": write(api)
            for name, write in modules.items()}
