"""How many items a call's arrays must have, where C would trust the caller."""
import re
from functools import cache
from typing import Any, Callable

from .declarations import SIGNATURES

Rule = Callable[[Any], Any]  # from the call's arguments, by their names in C


def cells(a: Any) -> Any:
    return a.mesh.elements(a.mesh.dimension()).owned()


def at_root(a: Any) -> bool:
    return bool(getattr(a, "root", None) in (None, a.team.rank()))


def gathered(a: Any) -> Any:
    return at_root(a) * (a.count * a.team.ranks() if a.counts is None else sum(a.counts))


RULES: dict[str, dict[str, Rule]] = {
    "layout_create": dict(owned_ids=lambda a: a.owned, ghost_ids=lambda a: a.ghosts),
    "layout_migrate": dict(owners=lambda a: a.layout.owned()),
    "plan_create": dict.fromkeys(("slots", "owners", "owner_slots"), lambda a: a.ghosts),
    "adaptive_move": dict(owners=lambda a: a.grid.block_count()),
    "mesh_.*": dict(owners=cells, weights=cells, point=lambda a: 3, nearest=lambda a: 3),
    "particles_.*": {
        **dict.fromkeys(("owners", "copies", "gone"), lambda a: a.particles.layout().owned()),
        "all": lambda a: a.particles.layout().total() * a.field.components()},
    "probes_create": dict(points=lambda a: 3 * a.count),
    "probes_evaluate": dict(values=lambda a: a.probes._notes["count"] * a.field.components()),
    "tallies_reduce": dict(values=lambda a: a.set._notes["count"]),
    "matrix_add_by_.*": dict(
        columns=lambda a: a.count,
        values=lambda a: a.count * a.matrix._notes.get("components", 1) ** 2),
    "integrator_create": dict(rates=lambda a: a.count),
    "eigen_solve": dict(values=lambda a: a.count),
    "lu_.*": {**dict.fromkeys(("matrix", "factors"), lambda a: a.size ** 2),
              "vector": lambda a: a.size},
    "team_.*": {
        **dict.fromkeys(("data", "mine"), lambda a: a.count),
        **dict.fromkeys(("counts", "sent_counts", "received_counts"), lambda a: a.team.ranks()),
        "result": lambda a: at_root(a) * a.count, "all": gathered,
        "sent": lambda a: sum(a.sent_counts), "received": lambda a: sum(a.received_counts)},
}


@cache
def rules(name: str) -> dict[str, Rule]:
    """A call's rules by parameter. By default, `count` counts the parameter after it."""
    keys = [key for key, _, _ in SIGNATURES[name][1]]
    found: dict[str, Rule] = {key: lambda a: a.count
                              for before, key in zip(keys, keys[1:]) if before == "count"}
    for pattern, more in RULES.items():
        if re.fullmatch(f"mtn_{pattern}", name):
            found.update(more)
    return found
