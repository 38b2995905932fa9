"""How many items a call's or a struct's arrays must have, where C would trust the caller."""
import re
from functools import cache
from operator import attrgetter
from typing import Any, Callable

from .declarations import SIGNATURES
from .native import lib
from .views import DTYPES

import numpy as np

Rule = Callable[[Any], Any]  # from the call's arguments and the struct's members, by their C names


def cells(a: Any) -> Any:
    return a.mesh.elements(a.mesh.dimension()).owned()


def at_root(a: Any) -> bool:
    return bool(getattr(a, "root", None) in (None, a.team.rank()))


def gathered(a: Any) -> Any:
    return at_root(a) * (a.count * a.team.ranks() if a.counts is None else sum(a.counts))


def records(a: Any) -> Any:
    return -(-a.count * a.record_size // np.asarray(a.records).itemsize)


def entries(a: Any, rows: int) -> Any:
    """Of compressed rows, whose offsets have been checked before."""
    return 0 if a.offsets is None or not rows else max(np.ravel(a.offsets)[:rows + 1])


RULES: dict[str, dict[str, Rule]] = {
    "layout_create": dict(owned_ids=lambda a: a.owned, ghost_ids=lambda a: a.ghosts),
    "layout_migrate": dict(owners=lambda a: a.layout.owned()),
    "plan_create": dict.fromkeys(("slots", "owners", "owner_slots"), lambda a: a.ghosts),
    "adaptive_move": dict(owners=lambda a: a.grid.block_count()),
    "graph_balancer": dict.fromkeys(("work", "owners"), lambda a: a.grid.block_count()),
    "graph_partition": dict(owners=lambda a: a.graph["vertex_count"] or 0),
    "connected_components": dict(ends=lambda a: 2 * a.edges, labels=lambda a: a.count),
    "mesh_.*": dict(owners=cells, weights=cells, point=lambda a: 3, nearest=lambda a: 3,
                    nodes=lambda a: lib.mtn_shape_nodes(a.mesh.element(a.dimension, a.slot, None)),
                    **dict.fromkeys(("count", "between_nodes", "within_nodes"), lambda a: 1)),
    "particles_.*": {
        **dict.fromkeys(("owners", "copies", "gone"), lambda a: a.particles.layout().owned()),
        "all": lambda a: a.particles.layout().total() * a.field.components()},
    "probes_create": dict(points=lambda a: 3 * a.count),
    "probes_evaluate": dict(values=lambda a: a.probes._notes["count"] * a.field.components()),
    "recovery_at_probes": dict(
        values=lambda a: a.probes._notes["count"] * a.recovery._notes["components"]),
    "tally_.*": dict.fromkeys(("y", "values"), lambda a: a.count),
    "tallies_reduce": dict(values=lambda a: a.set._notes["count"]),
    "matrix_add_by_.*": dict(
        columns=lambda a: a.count,
        values=lambda a: a.count * a.matrix._notes.get("components", 1) ** 2),
    "integrator_create": dict(rates=lambda a: a.count),
    "accumulator_add": dict(terms=lambda a: a.count * a.accumulator._notes["components"]),
    "transfer_.*": dict.fromkeys(("to", "from"), lambda a: a.transfer._notes["fields"]),
    "exchange_begin": dict(arrays=lambda a: a.exchange._notes["arrays"]),
    "route": dict(records=records, destinations=lambda a: a.count, received=lambda a: 1),
    "stream_.*": dict(records=records, count=lambda a: 1),
    "raster_put": dict(values=lambda a: a.rows * a.raster._notes["row"]),
    "dense_apply": dict(x=lambda a: a.matrix.rows() if a.transpose else a.matrix.columns(),
                        y=lambda a: a.matrix.columns() if a.transpose else a.matrix.rows()),
    "eigen_solve": dict(values=lambda a: a.count),
    "lu_.*": {**dict.fromkeys(("matrix", "factors"), lambda a: a.size ** 2),
              "vector": lambda a: a.size},
    "team_.*": {
        **dict.fromkeys(("data", "mine"), lambda a: a.count),
        **dict.fromkeys(("counts", "sent_counts", "received_counts"), lambda a: a.team.ranks()),
        "result": lambda a: at_root(a) * a.count, "all": gathered,
        "sent": lambda a: sum(a.sent_counts), "received": lambda a: sum(a.received_counts)},
}

# A struct's counts, each with the list that it counts.
COUNTS = {
    "mtn_mesh_desc": dict(node_count="node_tags", block_count="blocks", group_count="groups"),
    "mtn_element_block": dict(count="tags", group_count="groups"),
    "mtn_graph_desc": dict(vertex_count="ids"),
    "mtn_recovery_desc": dict(read_count="reads"),
    "mtn_tree_desc": dict(source_count="sources", result_count="results"),
    "mtn_exchange_desc": dict(arrays="entries"),
    "mtn_transfer_desc": dict(fields="entries"),
}

# Its other arrays.
MEMBERS: dict[str, dict[str, Rule]] = {
    "mtn_mesh_desc": dict(coordinates=lambda a: 3 * (a.node_count or 0)),
    "mtn_element_block": dict(nodes=lambda a: (a.count or 0) * lib.mtn_shape_nodes(a.shape or 0)),
    "mtn_graph_desc": dict(
        offsets=lambda a: a.vertex_count + 1 if a.vertex_count else 0,
        weights=lambda a: a.vertex_count or 0,
        **dict.fromkeys(("neighbors", "edge_weights"), lambda a: entries(a, a.vertex_count))),
    "mtn_matrix_desc": dict(
        offsets=lambda a: a.layout.owned() and a.layout.owned() + 1,
        columns=lambda a: entries(a, a.layout.owned()),
        values=lambda a: entries(a, a.layout.owned()) * (a.components or 1) ** 2),
    "mtn_transfer_desc": dict(source_ids=lambda a: a.target.owned() if a.target else 0),
    "mtn_integrator_desc": dict(
        level=lambda a: 1, **dict.fromkeys(("held", "remainders"), lambda a: (
            a.count if hasattr(a, "count") else a.loop._notes["kernel"].results))),
    "mtn_eigen_desc": dict(roundings=lambda a: a.count),
}


def check_exchanged(exchange: Any, arrays: Any) -> None:
    """Only a layout's plan tells the slots: in another, other ranks have chosen some of them."""
    layout = exchange._notes.get("layout")
    for array, entry in zip(*(each if isinstance(each, (list, tuple)) else [each]
                              for each in (arrays, exchange._notes["entries"]))):
        if layout and isinstance(entry, dict) and hasattr(array, "dtype"):
            dtype = np.dtype(DTYPES[entry.get("type", 0)])
            least = layout.slots() * entry.get("components", 1)
            if array.dtype != dtype or array.size < least:
                raise ValueError(f"an array of this exchange needs {least} items of {dtype}, and "
                                 f"has {array.size} of {array.dtype}")


def fill_in_counts(struct: str, members: dict[str, Any]) -> None:
    """A count that is left out is its list's length."""
    for count, listed in COUNTS.get(struct, {}).items():
        if members.get(count) is None and members.get(listed) is not None:
            members[count] = np.size(members[listed])


@cache
def member_rules(struct: str) -> dict[str, Rule]:
    counted = {listed: attrgetter(count) for count, listed in COUNTS.get(struct, {}).items()}
    return {**counted, **MEMBERS.get(struct, {})}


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
