# Generated from the public headers by scripts/bindings.
# flake8: noqa
"""Muntin's calls. The C headers and docs/api.md give their contracts."""
from __future__ import annotations

from enum import IntEnum
from os import PathLike
from typing import Any, Callable, Sequence, cast

from . import extras
from .calls import Handle, call
from .kernels import make_loop


class Type(IntEnum):
    DOUBLE = 0
    FLOAT = 1
    INT32 = 2
    INT64 = 3
    BYTE = 4


DOUBLE = Type.DOUBLE
FLOAT = Type.FLOAT
INT32 = Type.INT32
INT64 = Type.INT64
BYTE = Type.BYTE


class Op(IntEnum):
    SUM = 0
    MIN = 1
    MAX = 2


SUM = Op.SUM
MIN = Op.MIN
MAX = Op.MAX


class BoundaryKind(IntEnum):
    DEFAULT_BOUNDARY = 0
    FIXED = 1
    PERIODIC = 2
    EVEN = 3
    ODD = 4
    CALLBACK = 5
    SLIP = 6


DEFAULT_BOUNDARY = BoundaryKind.DEFAULT_BOUNDARY
FIXED = BoundaryKind.FIXED
PERIODIC = BoundaryKind.PERIODIC
EVEN = BoundaryKind.EVEN
ODD = BoundaryKind.ODD
CALLBACK = BoundaryKind.CALLBACK
SLIP = BoundaryKind.SLIP


class Location(IntEnum):
    CENTERS = 0
    X_FACES = 1
    Y_FACES = 2
    Z_FACES = 4
    CORNERS = 7


CENTERS = Location.CENTERS
X_FACES = Location.X_FACES
Y_FACES = Location.Y_FACES
Z_FACES = Location.Z_FACES
CORNERS = Location.CORNERS


class Preconditioner(IntEnum):
    MULTIGRID = 0
    JACOBI = 1
    DIRECT = 2
    MULTIGRID_ONLY = 3


MULTIGRID = Preconditioner.MULTIGRID
JACOBI = Preconditioner.JACOBI
DIRECT = Preconditioner.DIRECT
MULTIGRID_ONLY = Preconditioner.MULTIGRID_ONLY


class SolverStatus(IntEnum):
    SOLVE_UNFINISHED = 0
    SOLVE_CONVERGED = 1
    SOLVE_AT_ROUNDING = 2
    SOLVE_STALLED = 3
    SOLVE_ILL_CONDITIONED = 4
    SOLVE_OUT_OF_ITERATIONS = 5
    SOLVE_BAD_DIAGONAL = 6
    SOLVE_NEGATIVE = 7
    SOLVE_NO_NULL_SPACE = 8
    SOLVE_INCOMPATIBLE = 9
    SOLVE_NOT_DEFINITE = 10
    SOLVE_NOT_SYMMETRIC = 11
    SOLVE_BAD_PRECONDITIONER = 12
    SOLVE_STAGNANT = 13
    SOLVE_OUT_OF_MEMORY = 14
    SOLVE_NOT_FINITE = 15


SOLVE_UNFINISHED = SolverStatus.SOLVE_UNFINISHED
SOLVE_CONVERGED = SolverStatus.SOLVE_CONVERGED
SOLVE_AT_ROUNDING = SolverStatus.SOLVE_AT_ROUNDING
SOLVE_STALLED = SolverStatus.SOLVE_STALLED
SOLVE_ILL_CONDITIONED = SolverStatus.SOLVE_ILL_CONDITIONED
SOLVE_OUT_OF_ITERATIONS = SolverStatus.SOLVE_OUT_OF_ITERATIONS
SOLVE_BAD_DIAGONAL = SolverStatus.SOLVE_BAD_DIAGONAL
SOLVE_NEGATIVE = SolverStatus.SOLVE_NEGATIVE
SOLVE_NO_NULL_SPACE = SolverStatus.SOLVE_NO_NULL_SPACE
SOLVE_INCOMPATIBLE = SolverStatus.SOLVE_INCOMPATIBLE
SOLVE_NOT_DEFINITE = SolverStatus.SOLVE_NOT_DEFINITE
SOLVE_NOT_SYMMETRIC = SolverStatus.SOLVE_NOT_SYMMETRIC
SOLVE_BAD_PRECONDITIONER = SolverStatus.SOLVE_BAD_PRECONDITIONER
SOLVE_STAGNANT = SolverStatus.SOLVE_STAGNANT
SOLVE_OUT_OF_MEMORY = SolverStatus.SOLVE_OUT_OF_MEMORY
SOLVE_NOT_FINITE = SolverStatus.SOLVE_NOT_FINITE


class AccessMode(IntEnum):
    READ_ACCESS = 0
    POINTWISE_READ_ACCESS = 1
    WRITE_ACCESS = 2
    UPDATE_ACCESS = 3
    POINTWISE_UPDATE_ACCESS = 4
    ROTATE_ACCESS = 5


READ_ACCESS = AccessMode.READ_ACCESS
POINTWISE_READ_ACCESS = AccessMode.POINTWISE_READ_ACCESS
WRITE_ACCESS = AccessMode.WRITE_ACCESS
UPDATE_ACCESS = AccessMode.UPDATE_ACCESS
POINTWISE_UPDATE_ACCESS = AccessMode.POINTWISE_UPDATE_ACCESS
ROTATE_ACCESS = AccessMode.ROTATE_ACCESS


class NormKind(IntEnum):
    NORM_1 = 0
    NORM_2 = 1
    NORM_MAX = 2


NORM_1 = NormKind.NORM_1
NORM_2 = NormKind.NORM_2
NORM_MAX = NormKind.NORM_MAX


class Shape(IntEnum):
    POINT1 = 0
    LINE2 = 1
    LINE3 = 2
    TRI3 = 3
    TRI6 = 4
    QUAD4 = 5
    QUAD8 = 6
    QUAD9 = 7
    TET4 = 8
    TET10 = 9
    HEX8 = 10
    HEX20 = 11
    HEX27 = 12
    PRISM6 = 13
    PRISM15 = 14
    PRISM18 = 15
    PYRAMID5 = 16
    PYRAMID13 = 17
    PYRAMID14 = 18


POINT1 = Shape.POINT1
LINE2 = Shape.LINE2
LINE3 = Shape.LINE3
TRI3 = Shape.TRI3
TRI6 = Shape.TRI6
QUAD4 = Shape.QUAD4
QUAD8 = Shape.QUAD8
QUAD9 = Shape.QUAD9
TET4 = Shape.TET4
TET10 = Shape.TET10
HEX8 = Shape.HEX8
HEX20 = Shape.HEX20
HEX27 = Shape.HEX27
PRISM6 = Shape.PRISM6
PRISM15 = Shape.PRISM15
PRISM18 = Shape.PRISM18
PYRAMID5 = Shape.PYRAMID5
PYRAMID13 = Shape.PYRAMID13
PYRAMID14 = Shape.PYRAMID14


class Status(IntEnum):
    DONE = 0
    FAILED = 1
    BAD_INPUT = 2
    STOPPED = 75


DONE = Status.DONE
FAILED = Status.FAILED
BAD_INPUT = Status.BAD_INPUT
STOPPED = Status.STOPPED


class DenseAlgorithm(IntEnum):
    DENSE_SUMMA = 0
    DENSE_HSUMMA = 1
    DENSE_SCATTER = 2


DENSE_SUMMA = DenseAlgorithm.DENSE_SUMMA
DENSE_HSUMMA = DenseAlgorithm.DENSE_HSUMMA
DENSE_SCATTER = DenseAlgorithm.DENSE_SCATTER


class RuleKind(IntEnum):
    CENTRE_RULE = 0
    STRAIGHT_RULE = 1
    STANDARD_RULE = 2
    NODAL_RULE = 3


CENTRE_RULE = RuleKind.CENTRE_RULE
STRAIGHT_RULE = RuleKind.STRAIGHT_RULE
STANDARD_RULE = RuleKind.STANDARD_RULE
NODAL_RULE = RuleKind.NODAL_RULE


class Transport(IntEnum):
    TRANSPORT_AUTO = 0
    TRANSPORT_P2P = 1
    TRANSPORT_NEIGHBOR = 2
    TRANSPORT_SHARED = 3


TRANSPORT_AUTO = Transport.TRANSPORT_AUTO
TRANSPORT_P2P = Transport.TRANSPORT_P2P
TRANSPORT_NEIGHBOR = Transport.TRANSPORT_NEIGHBOR
TRANSPORT_SHARED = Transport.TRANSPORT_SHARED


class Schedule(IntEnum):
    SCHEDULE_AUTO = 0
    SCHEDULE_STATIC = 1
    SCHEDULE_CYCLIC = 2
    SCHEDULE_DYNAMIC = 3
    SCHEDULE_GUIDED = 4


SCHEDULE_AUTO = Schedule.SCHEDULE_AUTO
SCHEDULE_STATIC = Schedule.SCHEDULE_STATIC
SCHEDULE_CYCLIC = Schedule.SCHEDULE_CYCLIC
SCHEDULE_DYNAMIC = Schedule.SCHEDULE_DYNAMIC
SCHEDULE_GUIDED = Schedule.SCHEDULE_GUIDED


class NewtonStatus(IntEnum):
    NEWTON_UNFINISHED = 0
    NEWTON_CONVERGED = 1
    NEWTON_AT_ROUNDING = 2
    NEWTON_STALLED = 3
    NEWTON_OUT_OF_STEPS = 4
    NEWTON_SINGULAR = 5
    NEWTON_NOT_FINITE = 6
    NEWTON_OUT_OF_RANGE = 7
    NEWTON_WRONG_JACOBIAN = 8


NEWTON_UNFINISHED = NewtonStatus.NEWTON_UNFINISHED
NEWTON_CONVERGED = NewtonStatus.NEWTON_CONVERGED
NEWTON_AT_ROUNDING = NewtonStatus.NEWTON_AT_ROUNDING
NEWTON_STALLED = NewtonStatus.NEWTON_STALLED
NEWTON_OUT_OF_STEPS = NewtonStatus.NEWTON_OUT_OF_STEPS
NEWTON_SINGULAR = NewtonStatus.NEWTON_SINGULAR
NEWTON_NOT_FINITE = NewtonStatus.NEWTON_NOT_FINITE
NEWTON_OUT_OF_RANGE = NewtonStatus.NEWTON_OUT_OF_RANGE
NEWTON_WRONG_JACOBIAN = NewtonStatus.NEWTON_WRONG_JACOBIAN


class TimeMethod(IntEnum):
    DEFAULT_METHOD = 0
    FORWARD_EULER = 1
    SSP_RK2 = 2
    SSP_RK3 = 3
    RK4 = 4
    BOGACKI_SHAMPINE = 5
    DORMAND_PRINCE = 6
    BACKWARD_EULER = 7
    SDIRK2 = 8
    SDIRK4 = 9


DEFAULT_METHOD = TimeMethod.DEFAULT_METHOD
FORWARD_EULER = TimeMethod.FORWARD_EULER
SSP_RK2 = TimeMethod.SSP_RK2
SSP_RK3 = TimeMethod.SSP_RK3
RK4 = TimeMethod.RK4
BOGACKI_SHAMPINE = TimeMethod.BOGACKI_SHAMPINE
DORMAND_PRINCE = TimeMethod.DORMAND_PRINCE
BACKWARD_EULER = TimeMethod.BACKWARD_EULER
SDIRK2 = TimeMethod.SDIRK2
SDIRK4 = TimeMethod.SDIRK4


class Decomposition(IntEnum):
    BY_PLACE = 0
    BY_ID = 1


BY_PLACE = Decomposition.BY_PLACE
BY_ID = Decomposition.BY_ID


class Cloud(IntEnum):
    NEAREST_POINT = 1
    CLOUD_IN_CELL = 2
    TRIANGULAR_CLOUD = 3


NEAREST_POINT = Cloud.NEAREST_POINT
CLOUD_IN_CELL = Cloud.CLOUD_IN_CELL
TRIANGULAR_CLOUD = Cloud.TRIANGULAR_CLOUD


class YamlKind(IntEnum):
    YAML_TEXT = 0
    YAML_LIST = 1
    YAML_MAP = 2


YAML_TEXT = YamlKind.YAML_TEXT
YAML_LIST = YamlKind.YAML_LIST
YAML_MAP = YamlKind.YAML_MAP


LENGTH = -1
MOST_ELEMENT_NODES = 27
BATCH_ELEMENTS = 64
MOST_DEGREE = 63
MOST_POLYNOMIALS = 4
ELEMENT_LANES = 8
DEFAULT_DEGREE = 0
CONSTANT_COEFFICIENTS = -1
PARTICLE_TYPES = 64
PAIR_LANES = 8
MOST_PAIR_SUMS = 32
MOST_RECOVERED = 9
ENDLESS = 9223372036854775807


class Context(extras.Context):
    """mtn_context"""

    def grid(self, *, size: Any = None, lower: Any = None, upper: Any = None, halo: int | None = None, diagonals: bool | None = None, boundary: BoundaryKind | None = None, sides: Any = None, process_grid: Any = None) -> Grid:
        """mtn_grid_create"""
        return cast("Grid", call("mtn_grid_create", self, {"size": size, "lower": lower, "upper": upper, "halo": halo, "diagonals": diagonals, "boundary": boundary, "sides": sides, "process_grid": process_grid}))

    def option_solver(self, name: str | None, *, tolerance: float | None = None, max_iterations: int | None = None, constant_null_space: bool | None = None, preconditioner: Preconditioner | None = None, coordinates: Field | None = None, unsymmetric: bool | None = None, monitor: bool | None = None) -> dict[str, Any]:
        """mtn_option_solver"""
        return cast("dict[str, Any]", call("mtn_option_solver", self, name, {"tolerance": tolerance, "max_iterations": max_iterations, "constant_null_space": constant_null_space, "preconditioner": preconditioner, "coordinates": coordinates, "unsymmetric": unsymmetric, "monitor": monitor}))

    def adaptive(self, *, size: Any = None, lower: Any = None, upper: Any = None, halo: int | None = None, diagonals: bool | None = None, boundary: BoundaryKind | None = None, sides: Any = None, process_grid: Any = None, levels: int | None = None, block: Any = None, margin: int | None = None, timed: bool | None = None, balancer: Callable[..., Any] | None = None, subcycling: bool | None = None) -> Adaptive:
        """mtn_adaptive_create"""
        return cast("Adaptive", call("mtn_adaptive_create", self, {"size": size, "lower": lower, "upper": upper, "halo": halo, "diagonals": diagonals, "boundary": boundary, "sides": sides, "process_grid": process_grid}, {"levels": levels, "block": block, "margin": margin, "timed": timed, "balancer": balancer, "subcycling": subcycling}))

    def tally_reduce(self, count: int, tallies: Any, values: Any) -> None:
        """mtn_tally_reduce"""
        call("mtn_tally_reduce", self, count, tallies, values)

    def tallies(self, count: int, op: Op) -> Tallies:
        """mtn_tallies_create"""
        return cast("Tallies", call("mtn_tallies_create", self, count, op))

    def layout(self, owned: int, owned_ids: Any, ghosts: int, ghost_ids: Any) -> Layout:
        """mtn_layout_create"""
        return cast("Layout", call("mtn_layout_create", self, owned, owned_ids, ghosts, ghost_ids))

    def mesh(self, name: str | None = None, *, node_count: int | None = None, node_tags: Any = None, coordinates: Any = None, block_count: int | None = None, blocks: Any = None, group_count: int | None = None, groups: Any = None) -> Mesh:
        """mtn_mesh_create"""
        return cast("Mesh", call("mtn_mesh_create", self, {"name": name, "node_count": node_count, "node_tags": node_tags, "coordinates": coordinates, "block_count": block_count, "blocks": blocks, "group_count": group_count, "groups": groups}))

    def team_broadcast(self, data: Any, count: int, type: Type, root: int) -> bool:
        """mtn_team_broadcast"""
        return cast("bool", call("mtn_team_broadcast", self, data, count, type, root))

    def team_reduce(self, mine: Any, result: Any, count: int, type: Type, op: Op, root: int) -> bool:
        """mtn_team_reduce"""
        return cast("bool", call("mtn_team_reduce", self, mine, result, count, type, op, root))

    def team_allreduce(self, mine: Any, result: Any, count: int, type: Type, op: Op) -> bool:
        """mtn_team_allreduce"""
        return cast("bool", call("mtn_team_allreduce", self, mine, result, count, type, op))

    def team_gather(self, mine: Any, count: int, all: Any, counts: Any, type: Type, root: int) -> bool:
        """mtn_team_gather"""
        return cast("bool", call("mtn_team_gather", self, mine, count, all, counts, type, root))

    def team_allgather(self, mine: Any, count: int, all: Any, counts: Any, type: Type) -> bool:
        """mtn_team_allgather"""
        return cast("bool", call("mtn_team_allgather", self, mine, count, all, counts, type))

    def team_scatter(self, all: Any, counts: Any, mine: Any, count: int, type: Type, root: int) -> bool:
        """mtn_team_scatter"""
        return cast("bool", call("mtn_team_scatter", self, all, counts, mine, count, type, root))

    def team_alltoall(self, sent: Any, sent_counts: Any, received: Any, received_counts: Any, type: Type) -> bool:
        """mtn_team_alltoall"""
        return cast("bool", call("mtn_team_alltoall", self, sent, sent_counts, received, received_counts, type))

    def rank(self) -> int:
        """mtn_rank"""
        return cast("int", call("mtn_rank", self))

    def ranks(self) -> int:
        """mtn_ranks"""
        return cast("int", call("mtn_ranks", self))

    def threads(self) -> int:
        """mtn_threads"""
        return cast("int", call("mtn_threads", self))

    def vector_bits(self) -> int:
        """mtn_vector_bits"""
        return cast("int", call("mtn_vector_bits", self))

    def fail(self, status: Status, text: str | None) -> None:
        """mtn_fail_text"""
        call("mtn_fail_text", self, status, text)

    def ok(self) -> bool:
        """mtn_ok"""
        return cast("bool", call("mtn_ok", self))

    def agree(self) -> bool:
        """mtn_agree"""
        return cast("bool", call("mtn_agree", self))

    def error_message(self) -> str:
        """mtn_error_message"""
        return cast("str", call("mtn_error_message", self))

    def error_clear(self) -> bool:
        """mtn_error_clear"""
        return cast("bool", call("mtn_error_clear", self))

    def note(self, text: str | None) -> None:
        """mtn_note_text"""
        call("mtn_note_text", self, text)

    def warn(self, text: str | None) -> None:
        """mtn_warn_text"""
        call("mtn_warn_text", self, text)

    def alloc(self, count: int, size: int) -> Any:
        """mtn_alloc"""
        return call("mtn_alloc", self, count, size)

    def free(self, memory: Any) -> None:
        """mtn_free"""
        call("mtn_free", self, memory)

    def parallel_for(self, count: int, grain: int, kernel: Callable[..., Any] | None) -> None:
        """mtn_parallel_for"""
        call("mtn_parallel_for", self, count, grain, kernel, None)

    def dense(self, name: str | None = None, *, rows: int | None = None, columns: int | None = None, block: int | None = None, process_grid: Any = None) -> Dense:
        """mtn_dense_create"""
        return cast("Dense", call("mtn_dense_create", self, {"name": name, "rows": rows, "columns": columns, "block": block, "process_grid": process_grid}))

    def dense_check_memory(self, inner: int, *, name: str | None = None, rows: int | None = None, columns: int | None = None, block: int | None = None, process_grid: Any = None, transpose_a: bool | None = None, transpose_b: bool | None = None, algorithm: DenseAlgorithm | None = None, groups: int | None = None) -> int:
        """mtn_dense_check_memory"""
        return cast("int", call("mtn_dense_check_memory", self, {"name": name, "rows": rows, "columns": columns, "block": block, "process_grid": process_grid}, inner, {"transpose_a": transpose_a, "transpose_b": transpose_b, "algorithm": algorithm, "groups": groups}))

    def plan(self, ghosts: int, slots: Any, owners: Any, owner_slots: Any) -> Plan:
        """mtn_plan_create"""
        return cast("Plan", call("mtn_plan_create", self, ghosts, slots, owners, owner_slots))

    def route(self, count: int, record_size: int, records: Any, destinations: Any, received: Any) -> Any:
        """mtn_route"""
        return call("mtn_route", self, count, record_size, records, destinations, received)

    def option_run_controls(self) -> None:
        """mtn_option_run_controls"""
        call("mtn_option_run_controls", self)

    def option_steps(self, fallback: int) -> int:
        """mtn_option_steps"""
        return cast("int", call("mtn_option_steps", self, fallback))

    def option_time(self, fallback: float) -> float:
        """mtn_option_time"""
        return cast("float", call("mtn_option_time", self, fallback))

    def run_open(self, steps: int) -> Run:
        """mtn_run_open"""
        return cast("Run", call("mtn_run_open", self, steps))

    def run_open_timed(self, end: float) -> Run:
        """mtn_run_open_timed"""
        return cast("Run", call("mtn_run_open_timed", self, end))

    def mesh_read(self, path: str | PathLike[str] | None) -> Mesh:
        """mtn_mesh_read"""
        return cast("Mesh", call("mtn_mesh_read", self, path))

    def mesh_read_result(self, path: str | PathLike[str] | None) -> Mesh:
        """mtn_mesh_read_result"""
        return cast("Mesh", call("mtn_mesh_read_result", self, path))

    def output_check(self, path: str | PathLike[str] | None) -> None:
        """mtn_output_check"""
        call("mtn_output_check", self, path)

    def particle_file_open(self, path: str | PathLike[str] | None, columns: str | None) -> ParticleFile:
        """mtn_particle_file_open"""
        return cast("ParticleFile", call("mtn_particle_file_open", self, path, columns))

    def dense_file_open(self, name: str | None, transpose: bool) -> DenseFile:
        """mtn_dense_file_open"""
        return cast("DenseFile", call("mtn_dense_file_open", self, name, transpose))

    def option_newton(self, name: str | None, *, loop: Loop | None = None, residual: Callable[..., Any] | None = None, jacobian: Callable[..., Any] | None = None, matrix: Matrix | None = None, held: Field | None = None, preconditioner: Operator | None = None, coordinates: Field | None = None, tolerance: float | None = None, scale: float | None = None, max_steps: int | None = None, monitor: bool | None = None, check: bool | None = None) -> dict[str, Any]:
        """mtn_option_newton"""
        return cast("dict[str, Any]", call("mtn_option_newton", self, name, {"loop": loop, "residual": residual, "jacobian": jacobian, "matrix": matrix, "held": held, "preconditioner": preconditioner, "coordinates": coordinates, "tolerance": tolerance, "scale": scale, "max_steps": max_steps, "monitor": monitor, "check": check}))

    def option_int(self, name: str | None, fallback: int, help: str | None) -> int:
        """mtn_option_int"""
        return cast("int", call("mtn_option_int", self, name, fallback, help))

    def option_real(self, name: str | None, fallback: float, help: str | None) -> float:
        """mtn_option_real"""
        return cast("float", call("mtn_option_real", self, name, fallback, help))

    def option_flag(self, name: str | None, help: str | None) -> bool:
        """mtn_option_flag"""
        return cast("bool", call("mtn_option_flag", self, name, help))

    def option_reals_by_kind(self, name: str | None, fallback: float, count: int, values: Any, help: str | None) -> None:
        """mtn_option_reals_by_kind"""
        call("mtn_option_reals_by_kind", self, name, fallback, count, values, help)

    def option_file(self, name: str | None, fallback: str | None, help: str | None) -> str:
        """mtn_option_file"""
        return cast("str", call("mtn_option_file", self, name, fallback, help))

    def option_text(self, name: str | None, fallback: str | None, help: str | None) -> str:
        """mtn_option_text"""
        return cast("str", call("mtn_option_text", self, name, fallback, help))

    def option_choice(self, name: str | None, choices: str | None, fallback: int, help: str | None) -> int:
        """mtn_option_choice"""
        return cast("int", call("mtn_option_choice", self, name, choices, fallback, help))

    def option_given(self, name: str | None) -> bool:
        """mtn_option_given"""
        return cast("bool", call("mtn_option_given", self, name))

    def option_mark_control(self, name: str | None) -> None:
        """mtn_option_mark_control"""
        call("mtn_option_mark_control", self, name)

    def option_refuse(self, name: str | None, text: str | None) -> None:
        """mtn_option_refuse_text"""
        call("mtn_option_refuse_text", self, name, text)

    def argument(self, name: str | None, help: str | None) -> str:
        """mtn_argument"""
        return cast("str", call("mtn_argument", self, name, help))

    def options_close(self) -> bool:
        """mtn_options_close"""
        return cast("bool", call("mtn_options_close", self))

    def options_allow_late(self) -> None:
        """mtn_options_allow_late"""
        call("mtn_options_allow_late", self)

    def particles(self, *, count: int | None = None, decomposition: Decomposition | None = None, lower: Any = None, upper: Any = None, cutoff: float | None = None, skin: float | None = None, move_cost: float | None = None) -> Particles:
        """mtn_particles_create"""
        return cast("Particles", call("mtn_particles_create", self, {"count": count, "decomposition": decomposition, "lower": lower, "upper": upper, "cutoff": cutoff, "skin": skin, "move_cost": move_cost}))

    def option_rebalance(self) -> None:
        """mtn_option_rebalance"""
        call("mtn_option_rebalance", self)

    def graph_partition(self, owners: Any, *, vertex_count: int | None = None, ids: Any = None, offsets: Any = None, neighbors: Any = None, weights: Any = None, edge_weights: Any = None, parts: int | None = None) -> None:
        """mtn_graph_partition"""
        call("mtn_graph_partition", self, {"vertex_count": vertex_count, "ids": ids, "offsets": offsets, "neighbors": neighbors, "weights": weights, "edge_weights": edge_weights, "parts": parts}, owners)

    def option_balancer(self, *, levels: int | None = None, block: Any = None, margin: int | None = None, timed: bool | None = None, balancer: Callable[..., Any] | None = None, subcycling: bool | None = None) -> dict[str, Any]:
        """mtn_option_balancer"""
        return cast("dict[str, Any]", call("mtn_option_balancer", self, {"levels": levels, "block": block, "margin": margin, "timed": timed, "balancer": balancer, "subcycling": subcycling}))

    def raster_result(self, name: str | None, type: Type, width: int, height: int) -> Raster:
        """mtn_raster_result"""
        return cast("Raster", call("mtn_raster_result", self, name, type, width, height))

    def raster_png(self, path: str | PathLike[str] | None, width: int, height: int) -> Raster:
        """mtn_raster_png"""
        return cast("Raster", call("mtn_raster_png", self, path, width, height))

    def report(self, key: str | None, value: float) -> None:
        """mtn_report"""
        call("mtn_report", self, key, value)

    def report_int(self, key: str | None, value: int) -> None:
        """mtn_report_int"""
        call("mtn_report_int", self, key, value)

    def report_text(self, key: str | None, value: str | None) -> None:
        """mtn_report_text"""
        call("mtn_report_text", self, key, value)

    def report_json(self, key: str | None, json: str | None) -> None:
        """mtn_report_json"""
        call("mtn_report_json", self, key, json)

    def report_name_components(self, key: str | None, member: str | None, names: str | None) -> None:
        """mtn_report_name_components"""
        call("mtn_report_name_components", self, key, member, names)

    def region_begin(self, name: str | None) -> None:
        """mtn_region_begin"""
        call("mtn_region_begin", self, name)

    def region_end(self) -> float:
        """mtn_region_end"""
        return cast("float", call("mtn_region_end", self))

    def roster_range(self, first: int, count: int, stride: int) -> Roster:
        """mtn_roster_range"""
        return cast("Roster", call("mtn_roster_range", self, first, count, stride))

    def roster(self, count: int, ranks: Any) -> Roster:
        """mtn_roster_create"""
        return cast("Roster", call("mtn_roster_create", self, count, ranks))

    def stream(self, *, from_: Context | None = None, to: Context | None = None, depth: int | None = None) -> Stream:
        """mtn_stream_create"""
        return cast("Stream", call("mtn_stream_create", self, {"from": from_, "to": to, "depth": depth}))

    def team_by_color(self, color: int) -> Context:
        """mtn_team_by_color"""
        return cast("Context", call("mtn_team_by_color", self, color))

    def team_by_node(self) -> Context:
        """mtn_team_by_node"""
        return cast("Context", call("mtn_team_by_node", self))

    def team_by_row(self, columns: int) -> Context:
        """mtn_team_by_row"""
        return cast("Context", call("mtn_team_by_row", self, columns))

    def team_by_column(self, columns: int) -> Context:
        """mtn_team_by_column"""
        return cast("Context", call("mtn_team_by_column", self, columns))

    def team_by_program(self) -> Context:
        """mtn_team_by_program"""
        return cast("Context", call("mtn_team_by_program", self))

    def team_from_roster(self, roster: Roster | None) -> Context:
        """mtn_team_from_roster"""
        return cast("Context", call("mtn_team_from_roster", self, roster))

    def team_roster(self) -> Roster:
        """mtn_team_roster"""
        return cast("Roster", call("mtn_team_roster", self))

    def team_destroy(self) -> None:
        """mtn_team_destroy"""
        call("mtn_team_destroy", self)

    def transfer(self, *, source: Layout | None = None, target: Layout | None = None, fields: int | None = None, entries: Any = None, source_ids: Any = None) -> Transfer:
        """mtn_transfer_create"""
        return cast("Transfer", call("mtn_transfer_create", self, {"source": source, "target": target, "fields": fields, "entries": entries, "source_ids": source_ids}))

    def yaml_read(self, path: str | PathLike[str] | None) -> Any:
        """mtn_yaml_read"""
        return call("mtn_yaml_read", self, path)

    def yaml_check_keys(self, map: Any, keys: str | None) -> bool:
        """mtn_yaml_check_keys"""
        return cast("bool", call("mtn_yaml_check_keys", self, map, keys))

    def yaml_real(self, node: Any, fallback: float) -> float:
        """mtn_yaml_real"""
        return cast("float", call("mtn_yaml_real", self, node, fallback))

    def yaml_choice(self, node: Any, choices: str | None, fallback: int) -> int:
        """mtn_yaml_choice"""
        return cast("int", call("mtn_yaml_choice", self, node, choices, fallback))

    def yaml_refuse(self, node: Any, text: str | None) -> None:
        """mtn_yaml_refuse_text"""
        call("mtn_yaml_refuse_text", self, node, text)

    def comm_fortran(self) -> int:
        """mtn_comm_fortran"""
        return cast("int", call("mtn_comm_fortran", self))


class Plan(Handle):
    """mtn_plan"""

    def destroy(self) -> None:
        """mtn_plan_destroy"""
        call("mtn_plan_destroy", self)

    def exchange(self, *, arrays: int | None = None, entries: Any = None, reverse: bool | None = None, op: Op | None = None, transport: Transport | None = None) -> Exchange:
        """mtn_exchange_create"""
        return cast("Exchange", call("mtn_exchange_create", self, {"arrays": arrays, "entries": entries, "reverse": reverse, "op": op, "transport": transport}))


class Layout(Handle):
    """mtn_layout"""

    def operator(self, *, apply: Callable[..., Any] | None = None, components: int | None = None, pointwise: bool | None = None, diagonal: Field | None = None) -> Operator:
        """mtn_operator_create"""
        return cast("Operator", call("mtn_operator_create", self, {"apply": apply, "components": components, "pointwise": pointwise, "diagonal": diagonal}))

    def matrix(self, *, components: int | None = None, offsets: Any = None, columns: Any = None, values: Any = None) -> Matrix:
        """mtn_matrix_create"""
        return cast("Matrix", call("mtn_matrix_create", self, {"components": components, "offsets": offsets, "columns": columns, "values": values}))

    def loop(self, kernel: Callable[..., Any] | None, **uses: Any) -> Loop:
        """mtn_layout_loop"""
        return cast("Loop", make_loop("mtn_layout_loop", [self], kernel, uses))

    def destroy(self) -> None:
        """mtn_layout_destroy"""
        call("mtn_layout_destroy", self)

    def owned(self) -> int:
        """mtn_layout_owned"""
        return cast("int", call("mtn_layout_owned", self))

    def slots(self) -> int:
        """mtn_layout_slots"""
        return cast("int", call("mtn_layout_slots", self))

    def total(self) -> int:
        """mtn_layout_total"""
        return cast("int", call("mtn_layout_total", self))

    def id(self, slot: int) -> int:
        """mtn_layout_id"""
        return cast("int", call("mtn_layout_id", self, slot))

    def span_count(self) -> int:
        """mtn_layout_span_count"""
        return cast("int", call("mtn_layout_span_count", self))

    def span(self, index: int) -> Any:
        """mtn_layout_span"""
        return call("mtn_layout_span", self, index)

    def migrate(self, owners: Any) -> None:
        """mtn_layout_migrate"""
        call("mtn_layout_migrate", self, owners)

    def plan(self) -> Plan:
        """mtn_layout_plan"""
        return cast("Plan", call("mtn_layout_plan", self))

    def field(self, name: str | None, type: Type = DOUBLE, components: int = 1) -> Field:
        """mtn_field_create"""
        return cast("Field", call("mtn_field_create", self, name, type, components))

    def accumulator(self, components: int) -> Accumulator:
        """mtn_accumulator_create"""
        return cast("Accumulator", call("mtn_accumulator_create", self, components))


class Field(extras.Field):
    """mtn_field"""

    def grid_owned(self) -> Any:
        """mtn_grid_owned"""
        return call("mtn_grid_owned", self)

    def adaptive_sample(self, from_: Field | None) -> None:
        """mtn_adaptive_sample"""
        call("mtn_adaptive_sample", self, from_)

    def destroy(self) -> None:
        """mtn_field_destroy"""
        call("mtn_field_destroy", self)

    def name_components(self, names: str | None) -> None:
        """mtn_field_name_components"""
        call("mtn_field_name_components", self, names)

    def layout(self) -> Layout:
        """mtn_field_layout"""
        return cast("Layout", call("mtn_field_layout", self))

    def name(self) -> str:
        """mtn_field_name"""
        return cast("str", call("mtn_field_name", self))

    def type(self) -> Type:
        """mtn_field_type"""
        return cast("Type", call("mtn_field_type", self))

    def components(self) -> int:
        """mtn_field_components"""
        return cast("int", call("mtn_field_components", self))

    def component_names(self) -> str:
        """mtn_field_component_names"""
        return cast("str", call("mtn_field_component_names", self))

    def update_ghosts(self) -> None:
        """mtn_field_update_ghosts"""
        call("mtn_field_update_ghosts", self)

    def sum(self) -> float:
        """mtn_field_sum"""
        return cast("float", call("mtn_field_sum", self))

    def min(self) -> float:
        """mtn_field_min"""
        return cast("float", call("mtn_field_min", self))

    def max(self) -> float:
        """mtn_field_max"""
        return cast("float", call("mtn_field_max", self))

    def dot(self, y: Field | None) -> float:
        """mtn_field_dot"""
        return cast("float", call("mtn_field_dot", self, y))

    def tally(self, y: Field | None, tally: Any) -> None:
        """mtn_field_tally"""
        call("mtn_field_tally", self, y, tally)

    def fill(self, value: float) -> None:
        """mtn_field_fill"""
        call("mtn_field_fill", self, value)

    def copy(self, from_: Field | None) -> None:
        """mtn_field_copy"""
        call("mtn_field_copy", self, from_)

    def scale(self, a: float) -> None:
        """mtn_field_scale"""
        call("mtn_field_scale", self, a)

    def axpby(self, a: float, x: Field | None, b: float) -> None:
        """mtn_field_axpby"""
        call("mtn_field_axpby", self, a, x, b)

    def multiply(self, x: Field | None, y: Field | None) -> None:
        """mtn_field_multiply"""
        call("mtn_field_multiply", self, x, y)

    def divide(self, x: Field | None, y: Field | None) -> None:
        """mtn_field_divide"""
        call("mtn_field_divide", self, x, y)

    def norm(self, kind: NormKind) -> float:
        """mtn_field_norm"""
        return cast("float", call("mtn_field_norm", self, kind))

    def fft(self, *, complex_values: bool | None = None, pencils: Any = None) -> Fft:
        """mtn_fft_create"""
        return cast("Fft", call("mtn_fft_create", self, {"complex_values": complex_values, "pencils": pencils}))

    def newton(self, *, loop: Loop | None = None, residual: Callable[..., Any] | None = None, jacobian: Callable[..., Any] | None = None, matrix: Matrix | None = None, held: Field | None = None, preconditioner: Operator | None = None, coordinates: Field | None = None, tolerance: float | None = None, scale: float | None = None, max_steps: int | None = None, name: str | None = None, monitor: bool | None = None, check: bool | None = None) -> Newton:
        """mtn_newton_create"""
        return cast("Newton", call("mtn_newton_create", self, {"loop": loop, "residual": residual, "jacobian": jacobian, "matrix": matrix, "held": held, "preconditioner": preconditioner, "coordinates": coordinates, "tolerance": tolerance, "scale": scale, "max_steps": max_steps, "name": name, "monitor": monitor, "check": check}))

    def interpolate(self, from_: Field | None) -> None:
        """mtn_field_interpolate"""
        call("mtn_field_interpolate", self, from_)

    def gradient(self, field: Field | None) -> None:
        """mtn_field_gradient"""
        call("mtn_field_gradient", self, field)


class Matrix(Handle):
    """mtn_matrix"""

    def destroy(self) -> None:
        """mtn_matrix_destroy"""
        call("mtn_matrix_destroy", self)

    def apply(self, x: Field | None, y: Field | None) -> None:
        """mtn_matrix_apply"""
        call("mtn_matrix_apply", self, x, y)

    def zero(self) -> None:
        """mtn_matrix_zero"""
        call("mtn_matrix_zero", self)

    def scale(self, a: float) -> None:
        """mtn_matrix_scale"""
        call("mtn_matrix_scale", self, a)

    def add(self, a: float, other: Matrix | None) -> None:
        """mtn_matrix_add"""
        call("mtn_matrix_add", self, a, other)

    def add_diagonal(self, a: float, diagonal: Field | None) -> None:
        """mtn_matrix_add_diagonal"""
        call("mtn_matrix_add_diagonal", self, a, diagonal)

    def add_by_slot(self, count: int, rows: Any, columns: Any, values: Any) -> None:
        """mtn_matrix_add_by_slot"""
        call("mtn_matrix_add_by_slot", self, count, rows, columns, values)

    def add_by_id(self, count: int, rows: Any, columns: Any, values: Any) -> None:
        """mtn_matrix_add_by_id"""
        call("mtn_matrix_add_by_id", self, count, rows, columns, values)

    def constrain(self, fixed: Field | None, x: Field | None, b: Field | None) -> None:
        """mtn_matrix_constrain"""
        call("mtn_matrix_constrain", self, fixed, x, b)

    def confine(self, projectors: Field | None, weight: float) -> None:
        """mtn_matrix_confine"""
        call("mtn_matrix_confine", self, projectors, weight)

    def operator(self) -> Operator:
        """mtn_matrix_operator"""
        return cast("Operator", call("mtn_matrix_operator", self))

    def preconditioner(self, *, tolerance: float | None = None, max_iterations: int | None = None, constant_null_space: bool | None = None, preconditioner: Preconditioner | None = None, coordinates: Field | None = None, unsymmetric: bool | None = None, name: str | None = None, monitor: bool | None = None) -> Operator:
        """mtn_matrix_preconditioner"""
        return cast("Operator", call("mtn_matrix_preconditioner", self, {"tolerance": tolerance, "max_iterations": max_iterations, "constant_null_space": constant_null_space, "preconditioner": preconditioner, "coordinates": coordinates, "unsymmetric": unsymmetric, "name": name, "monitor": monitor}))

    def solver(self, *, tolerance: float | None = None, max_iterations: int | None = None, constant_null_space: bool | None = None, preconditioner: Preconditioner | None = None, coordinates: Field | None = None, unsymmetric: bool | None = None, name: str | None = None, monitor: bool | None = None) -> Solver:
        """mtn_solver_create"""
        return cast("Solver", call("mtn_solver_create", self, {"tolerance": tolerance, "max_iterations": max_iterations, "constant_null_space": constant_null_space, "preconditioner": preconditioner, "coordinates": coordinates, "unsymmetric": unsymmetric, "name": name, "monitor": monitor}))


class Grid(extras.Grid):
    """mtn_grid"""

    def destroy(self) -> None:
        """mtn_grid_destroy"""
        call("mtn_grid_destroy", self)

    def field_at(self, name: str | None, location: Location, sides: Any = None) -> Field:
        """mtn_grid_field_at"""
        return cast("Field", call("mtn_grid_field_at", self, name, location, sides))

    def field(self, name: str | None = None, *, type: Type | None = None, components: int | None = None, location: Location | None = None, boundary: BoundaryKind | None = None, sides: Any = None, component_sides: Any = None) -> Field:
        """mtn_grid_field_create"""
        return cast("Field", call("mtn_grid_field_create", self, {"name": name, "type": type, "components": components, "location": location, "boundary": boundary, "sides": sides, "component_sides": component_sides}))

    def loop(self, kernel: Callable[..., Any] | None, **uses: Any) -> Loop:
        """mtn_grid_loop"""
        return cast("Loop", make_loop("mtn_grid_loop", [self], kernel, uses))

    def particles(self, count: int) -> Particles:
        """mtn_grid_particles"""
        return cast("Particles", call("mtn_grid_particles", self, count))

    def comm_fortran(self) -> int:
        """mtn_grid_comm_fortran"""
        return cast("int", call("mtn_grid_comm_fortran", self))


class Mesh(Handle):
    """mtn_mesh"""

    def destroy(self) -> None:
        """mtn_mesh_destroy"""
        call("mtn_mesh_destroy", self)

    def refine(self, times: int) -> Mesh:
        """mtn_mesh_refine"""
        return cast("Mesh", call("mtn_mesh_refine", self, times))

    def raise_order(self) -> Mesh:
        """mtn_mesh_raise_order"""
        return cast("Mesh", call("mtn_mesh_raise_order", self))

    def order(self) -> int:
        """mtn_mesh_order"""
        return cast("int", call("mtn_mesh_order", self))

    def move(self, owners: Any) -> None:
        """mtn_mesh_move"""
        call("mtn_mesh_move", self, owners)

    def dimension(self) -> int:
        """mtn_mesh_dimension"""
        return cast("int", call("mtn_mesh_dimension", self))

    def nodes(self) -> Layout:
        """mtn_mesh_nodes"""
        return cast("Layout", call("mtn_mesh_nodes", self))

    def elements(self, dimension: int) -> Layout:
        """mtn_mesh_elements"""
        return cast("Layout", call("mtn_mesh_elements", self, dimension))

    def coordinates(self) -> Field:
        """mtn_mesh_coordinates"""
        return cast("Field", call("mtn_mesh_coordinates", self))

    def element(self, dimension: int, slot: int, nodes: Any) -> Shape:
        """mtn_mesh_element"""
        return cast("Shape", call("mtn_mesh_element", self, dimension, slot, nodes))

    def element_tag(self, dimension: int, slot: int) -> int:
        """mtn_mesh_element_tag"""
        return cast("int", call("mtn_mesh_element_tag", self, dimension, slot))

    def node_tag(self, slot: int) -> int:
        """mtn_mesh_node_tag"""
        return cast("int", call("mtn_mesh_node_tag", self, slot))

    def group_count(self) -> int:
        """mtn_mesh_group_count"""
        return cast("int", call("mtn_mesh_group_count", self))

    def group(self, group: int) -> Any:
        """mtn_mesh_group"""
        return call("mtn_mesh_group", self, group)

    def element_group(self, dimension: int, slot: int, which: int) -> int:
        """mtn_mesh_element_group"""
        return cast("int", call("mtn_mesh_element_group", self, dimension, slot, which))

    def in_group(self, group: int, slot: int) -> bool:
        """mtn_mesh_in_group"""
        return cast("bool", call("mtn_mesh_in_group", self, group, slot))

    def outer_boundary(self) -> int:
        """mtn_mesh_outer_boundary"""
        return cast("int", call("mtn_mesh_outer_boundary", self))

    def bodies(self, body: Field | None) -> int:
        """mtn_mesh_bodies"""
        return cast("int", call("mtn_mesh_bodies", self, body))

    def parts(self, part: Field | None) -> int:
        """mtn_mesh_parts"""
        return cast("int", call("mtn_mesh_parts", self, part))

    def touching(self, labels: Field | None, count: Any) -> Any:
        """mtn_mesh_touching"""
        return call("mtn_mesh_touching", self, labels, count)

    def matrix(self, components: int = 1) -> Matrix:
        """mtn_mesh_matrix"""
        return cast("Matrix", call("mtn_mesh_matrix", self, components))

    def element_loop(self, dimension: int, kernel: Callable[..., Any] | None, **uses: Any) -> Loop:
        """mtn_mesh_element_loop"""
        return cast("Loop", make_loop("mtn_mesh_element_loop", [self, dimension], kernel, uses))

    def assemble(self, dimension: int, kernel: Callable[..., Any] | None, reads: Sequence[Field] | None, matrix: Matrix | None, vector: Field | None) -> None:
        """mtn_mesh_assemble"""
        call("mtn_mesh_assemble", self, dimension, kernel, None, len(() if reads is None else reads), reads, matrix, vector)

    def add_faces(self, layers: int) -> None:
        """mtn_mesh_add_faces"""
        call("mtn_mesh_add_faces", self, layers)

    def cell_loop(self, kernel: Callable[..., Any] | None, **uses: Any) -> Loop:
        """mtn_mesh_cell_loop"""
        return cast("Loop", make_loop("mtn_mesh_cell_loop", [self], kernel, uses))

    def for_cells(self, kernel: Callable[..., Any] | None, reads: Sequence[Field] | None) -> None:
        """mtn_mesh_for_cells"""
        call("mtn_mesh_for_cells", self, kernel, None, len(() if reads is None else reads), reads)

    def rule(self, shape: Shape, degree: int) -> Any:
        """mtn_mesh_rule"""
        return call("mtn_mesh_rule", self, shape, degree)

    def element_at(self, dimension: int, slot: int, room: Any) -> Any:
        """mtn_mesh_element_at"""
        return call("mtn_mesh_element_at", self, dimension, slot, room)

    def group_loop(self, group: str | None, kernel: Callable[..., Any] | None, **uses: Any) -> Loop:
        """mtn_mesh_group_loop"""
        return cast("Loop", make_loop("mtn_mesh_group_loop", [self, group], kernel, uses))

    def measure(self, group: str | None) -> float:
        """mtn_mesh_measure"""
        return cast("float", call("mtn_mesh_measure", self, group))

    def integral(self, group: str | None, field: Field | None, component: int) -> float:
        """mtn_mesh_integral"""
        return cast("float", call("mtn_mesh_integral", self, group, field, component))

    def hold(self, group: str | None, x: Field | None, *, components: int | None = None, value: float | None = None, function: Callable[..., Any] | None = None, fixed: Field | None = None, between_corners: bool | None = None) -> Field:
        """mtn_mesh_hold"""
        return cast("Field", call("mtn_mesh_hold", self, group, x, {"components": components, "value": value, "function": function, "fixed": fixed, "between_corners": between_corners}))

    def side_cell(self, side: int) -> int:
        """mtn_mesh_side_cell"""
        return cast("int", call("mtn_mesh_side_cell", self, side))

    def partition(self, weights: Any = None) -> None:
        """mtn_mesh_partition"""
        call("mtn_mesh_partition", self, weights)

    def repartition(self, weights: Any = None) -> int:
        """mtn_mesh_repartition"""
        return cast("int", call("mtn_mesh_repartition", self, weights))

    def rebalance(self, work: Field | None) -> int:
        """mtn_mesh_rebalance"""
        return cast("int", call("mtn_mesh_rebalance", self, work))

    def imbalance(self, weights: Any = None) -> float:
        """mtn_mesh_imbalance"""
        return cast("float", call("mtn_mesh_imbalance", self, weights))

    def cut(self, between_nodes: Any, within_nodes: Any) -> None:
        """mtn_mesh_cut"""
        call("mtn_mesh_cut", self, between_nodes, within_nodes)

    def report_partition(self, weights: Any = None) -> None:
        """mtn_mesh_report_partition"""
        call("mtn_mesh_report_partition", self, weights)

    def probes(self, count: int, points: Any) -> Probes:
        """mtn_probes_create"""
        return cast("Probes", call("mtn_probes_create", self, count, points))

    def nearest_node(self, point: Any, nearest: Any) -> None:
        """mtn_mesh_nearest_node"""
        call("mtn_mesh_nearest_node", self, point, nearest)

    def recovery(self, *, components: int | None = None, sampler: Callable[..., Any] | None = None, read_count: int | None = None, reads: Sequence[Field] | None = None, regions: Field | None = None) -> Recovery:
        """mtn_recovery_create"""
        return cast("Recovery", call("mtn_recovery_create", self, {"components": components, "sampler": sampler, "read_count": read_count, "reads": reads, "regions": regions}))


class Particles(Handle):
    """mtn_particles"""

    def destroy(self) -> None:
        """mtn_particles_destroy"""
        call("mtn_particles_destroy", self)

    def layout(self) -> Layout:
        """mtn_particles_layout"""
        return cast("Layout", call("mtn_particles_layout", self))

    def positions(self) -> Field:
        """mtn_particles_positions"""
        return cast("Field", call("mtn_particles_positions", self))

    def work(self) -> Field:
        """mtn_particles_work"""
        return cast("Field", call("mtn_particles_work", self))

    def update(self) -> None:
        """mtn_particles_update"""
        call("mtn_particles_update", self)

    def for_each(self, kernel: Callable[..., Any] | None) -> None:
        """mtn_particles_for_each"""
        call("mtn_particles_for_each", self, kernel, None)

    def pair_loop(self, kernel: Callable[..., Any] | None, **uses: Any) -> Loop:
        """mtn_particles_pair_loop"""
        return cast("Loop", make_loop("mtn_particles_pair_loop", [self], kernel, uses))

    def for_pairs(self, kernel: Callable[..., Any] | None, reads: Sequence[Field] | None) -> None:
        """mtn_particles_for_pairs"""
        call("mtn_particles_for_pairs", self, kernel, None, len(() if reads is None else reads), reads)

    def move(self, owners: Any) -> None:
        """mtn_particles_move"""
        call("mtn_particles_move", self, owners)

    def add(self, count: int) -> int:
        """mtn_particles_add"""
        return cast("int", call("mtn_particles_add", self, count))

    def copy(self, copies: Any) -> int:
        """mtn_particles_copy"""
        return cast("int", call("mtn_particles_copy", self, copies))

    def remove(self, gone: Any) -> None:
        """mtn_particles_remove"""
        call("mtn_particles_remove", self, gone)

    def imbalance(self) -> float:
        """mtn_particles_imbalance"""
        return cast("float", call("mtn_particles_imbalance", self))

    def rebalances(self) -> int:
        """mtn_particles_rebalances"""
        return cast("int", call("mtn_particles_rebalances", self))

    def gather(self, field: Field | None, all: Any) -> None:
        """mtn_particles_gather"""
        call("mtn_particles_gather", self, field, all)

    def sum_loop(self, kernel: Callable[..., Any] | None, **uses: Any) -> Loop:
        """mtn_particles_sum_loop"""
        return cast("Loop", make_loop("mtn_particles_sum_loop", [self], kernel, uses))

    def deposit(self, cloud: Cloud, onto: Field | None, factor: float, amounts: Field | None, first: int) -> None:
        """mtn_particles_deposit"""
        call("mtn_particles_deposit", self, cloud, onto, factor, amounts, first)

    def sample(self, cloud: Cloud, from_: Field | None, values: Field | None, first: int) -> None:
        """mtn_particles_sample"""
        call("mtn_particles_sample", self, cloud, from_, values, first)

    def tree(self, *, source_count: int | None = None, result_count: int | None = None, sources: Sequence[Field] | None = None, results: Sequence[Field] | None = None, moments_size: int | None = None, summarize: Callable[..., Any] | None = None, merge: Callable[..., Any] | None = None, near: Callable[..., Any] | None = None, far: Callable[..., Any] | None = None, theta: float | None = None) -> Tree:
        """mtn_tree_create"""
        return cast("Tree", call("mtn_tree_create", self, {"source_count": source_count, "result_count": result_count, "sources": sources, "results": results, "moments_size": moments_size, "summarize": summarize, "merge": merge, "near": near, "far": far, "theta": theta}))


class Operator(Handle):
    """mtn_operator"""

    def destroy(self) -> None:
        """mtn_operator_destroy"""
        call("mtn_operator_destroy", self)

    def apply(self, x: Field | None, y: Field | None) -> None:
        """mtn_operator_apply"""
        call("mtn_operator_apply", self, x, y)

    def solver(self, preconditioner: Operator | None, *, tolerance: float | None = None, max_iterations: int | None = None, constant_null_space: bool | None = None, coordinates: Field | None = None, unsymmetric: bool | None = None, name: str | None = None, monitor: bool | None = None) -> Solver:
        """mtn_operator_solver"""
        return cast("Solver", call("mtn_operator_solver", self, preconditioner, {"tolerance": tolerance, "max_iterations": max_iterations, "constant_null_space": constant_null_space, "coordinates": coordinates, "unsymmetric": unsymmetric, "name": name, "monitor": monitor}))

    def eigen_solve(self, b: Operator | None, values: Any, vectors: Sequence[Field] | None, *, tolerance: float | None = None, held: Field | None = None, coordinates: Field | None = None, preconditioner: Operator | None = None, iterations: Any = None, monitor: bool | None = None, roundings: Any = None) -> int:
        """mtn_eigen_solve"""
        return cast("int", call("mtn_eigen_solve", self, b, len(() if vectors is None else vectors), values, vectors, {"tolerance": tolerance, "held": held, "coordinates": coordinates, "preconditioner": preconditioner, "iterations": iterations, "monitor": monitor, "roundings": roundings}))


class Solver(Handle):
    """mtn_solver"""

    def destroy(self) -> None:
        """mtn_solver_destroy"""
        call("mtn_solver_destroy", self)

    def set_tolerance(self, tolerance: float) -> None:
        """mtn_solver_set_tolerance"""
        call("mtn_solver_set_tolerance", self, tolerance)

    def solve(self, b: Field | None, x: Field | None) -> bool:
        """mtn_solver_solve"""
        return cast("bool", call("mtn_solver_solve", self, b, x))

    def iterations(self) -> int:
        """mtn_solver_iterations"""
        return cast("int", call("mtn_solver_iterations", self))

    def residual(self) -> float:
        """mtn_solver_residual"""
        return cast("float", call("mtn_solver_residual", self))

    def outcome_code(self) -> SolverStatus:
        """mtn_solver_outcome_code"""
        return cast("SolverStatus", call("mtn_solver_outcome_code", self))

    def outcome(self) -> str:
        """mtn_solver_outcome"""
        return cast("str", call("mtn_solver_outcome", self))

    def method(self) -> str:
        """mtn_solver_method"""
        return cast("str", call("mtn_solver_method", self))


class Loop(extras.Loop):
    """mtn_loop"""

    def destroy(self) -> None:
        """mtn_loop_destroy"""
        call("mtn_loop_destroy", self)

    def rotates(self, field: Field | None, old: Field | None) -> None:
        """mtn_loop_rotates"""
        call("mtn_loop_rotates", self, field, old)

    def only(self, mask: Field | None) -> None:
        """mtn_loop_only"""
        call("mtn_loop_only", self, mask)

    def iterate(self, steps: int) -> None:
        """mtn_loop_iterate"""
        call("mtn_loop_iterate", self, steps)

    def result(self, reduction: int) -> float:
        """mtn_loop_result"""
        return cast("float", call("mtn_loop_result", self, reduction))

    def evaluate(self, op: Op) -> float:
        """mtn_loop_evaluate"""
        return cast("float", call("mtn_loop_evaluate", self, op))

    def operator(self) -> Operator:
        """mtn_loop_operator"""
        return cast("Operator", call("mtn_loop_operator", self))

    def matrix(self) -> Matrix:
        """mtn_loop_matrix"""
        return cast("Matrix", call("mtn_loop_matrix", self))

    def solver(self, *, tolerance: float | None = None, max_iterations: int | None = None, constant_null_space: bool | None = None, preconditioner: Preconditioner | None = None, coordinates: Field | None = None, unsymmetric: bool | None = None, name: str | None = None, monitor: bool | None = None) -> Solver:
        """mtn_loop_solver"""
        return cast("Solver", call("mtn_loop_solver", self, {"tolerance": tolerance, "max_iterations": max_iterations, "constant_null_space": constant_null_space, "preconditioner": preconditioner, "coordinates": coordinates, "unsymmetric": unsymmetric, "name": name, "monitor": monitor}))

    def integrator(self, *, method: TimeMethod | None = None, rate: Callable[..., Any] | None = None, time: Any = None, tolerance: float | None = None, absolute_tolerance: float | None = None, held: Sequence[Field] | None = None, hold: Callable[..., Any] | None = None, mass: Matrix | None = None, lumped_mass: Field | None = None, stiffness: Matrix | None = None, newton: Newton | None = None, origin: Field | None = None, span: Any = None, solve_stage: Callable[..., Any] | None = None, remainders: Sequence[Field] | None = None, level: Any = None) -> Integrator:
        """mtn_loop_integrator"""
        return cast("Integrator", call("mtn_loop_integrator", self, {"method": method, "rate": rate, "time": time, "tolerance": tolerance, "absolute_tolerance": absolute_tolerance, "held": held, "hold": hold, "mass": mass, "lumped_mass": lumped_mass, "stiffness": stiffness, "newton": newton, "origin": origin, "span": span, "solve_stage": solve_stage, "remainders": remainders, "level": level}))


class Adaptive(extras.Adaptive):
    """mtn_adaptive"""

    def destroy(self) -> None:
        """mtn_adaptive_destroy"""
        call("mtn_adaptive_destroy", self)

    def field(self, name: str | None = None, *, type: Type | None = None, components: int | None = None, location: Location | None = None, boundary: BoundaryKind | None = None, sides: Any = None, component_sides: Any = None) -> Field:
        """mtn_adaptive_field_create"""
        return cast("Field", call("mtn_adaptive_field_create", self, {"name": name, "type": type, "components": components, "location": location, "boundary": boundary, "sides": sides, "component_sides": component_sides}))

    def integral(self, field: Field | None, component: int) -> float:
        """mtn_adaptive_integral"""
        return cast("float", call("mtn_adaptive_integral", self, field, component))

    def loop(self, kernel: Callable[..., Any] | None, **uses: Any) -> Loop:
        """mtn_adaptive_loop"""
        return cast("Loop", make_loop("mtn_adaptive_loop", [self], kernel, uses))

    def flux_loop(self, kernel: Callable[..., Any] | None, **uses: Any) -> Loop:
        """mtn_adaptive_flux_loop"""
        return cast("Loop", make_loop("mtn_adaptive_flux_loop", [self], kernel, uses))

    def regrid(self, tags: Loop | None) -> bool:
        """mtn_adaptive_regrid"""
        return cast("bool", call("mtn_adaptive_regrid", self, tags))

    def refine(self, tags: Loop | None) -> bool:
        """mtn_adaptive_refine"""
        return cast("bool", call("mtn_adaptive_refine", self, tags))

    def gradient_tags(self, field: Field | None, component: int, absolute: float, relative: float) -> Loop:
        """mtn_adaptive_gradient_tags"""
        return cast("Loop", call("mtn_adaptive_gradient_tags", self, field, component, absolute, relative))

    def cells(self) -> int:
        """mtn_adaptive_cells"""
        return cast("int", call("mtn_adaptive_cells", self))

    def block_count(self) -> int:
        """mtn_adaptive_block_count"""
        return cast("int", call("mtn_adaptive_block_count", self))

    def block(self, block: int) -> Any:
        """mtn_adaptive_block"""
        return call("mtn_adaptive_block", self, block)

    def move(self, owners: Any) -> None:
        """mtn_adaptive_move"""
        call("mtn_adaptive_move", self, owners)

    def imbalance(self) -> float:
        """mtn_adaptive_imbalance"""
        return cast("float", call("mtn_adaptive_imbalance", self))

    def report(self) -> None:
        """mtn_adaptive_report"""
        call("mtn_adaptive_report", self)

    def graph_balancer(self, work: Any, owners: Any) -> None:
        """mtn_graph_balancer"""
        call("mtn_graph_balancer", self, work, owners)


class Tallies(Handle):
    """mtn_tallies"""

    def destroy(self) -> None:
        """mtn_tallies_destroy"""
        call("mtn_tallies_destroy", self)

    def of(self, thread: int) -> Any:
        """mtn_tallies_of"""
        return call("mtn_tallies_of", self, thread)

    def reduce(self, values: Any) -> None:
        """mtn_tallies_reduce"""
        call("mtn_tallies_reduce", self, values)


class Dense(Handle):
    """mtn_dense"""

    def destroy(self) -> None:
        """mtn_dense_destroy"""
        call("mtn_dense_destroy", self)

    def rows(self) -> int:
        """mtn_dense_rows"""
        return cast("int", call("mtn_dense_rows", self))

    def columns(self) -> int:
        """mtn_dense_columns"""
        return cast("int", call("mtn_dense_columns", self))

    def field(self) -> Field:
        """mtn_dense_field"""
        return cast("Field", call("mtn_dense_field", self))

    def for_tiles(self, kernel: Callable[..., Any] | None) -> None:
        """mtn_dense_for_tiles"""
        call("mtn_dense_for_tiles", self, kernel, None)

    def multiply(self, a: Dense | None, b: Dense | None, *, transpose_a: bool | None = None, transpose_b: bool | None = None, algorithm: DenseAlgorithm | None = None, groups: int | None = None) -> None:
        """mtn_dense_multiply"""
        call("mtn_dense_multiply", self, a, b, {"transpose_a": transpose_a, "transpose_b": transpose_b, "algorithm": algorithm, "groups": groups})

    def apply(self, transpose: bool, x: Any, y: Any) -> None:
        """mtn_dense_apply"""
        call("mtn_dense_apply", self, transpose, x, y)


class Exchange(Handle):
    """mtn_exchange"""

    def destroy(self) -> None:
        """mtn_exchange_destroy"""
        call("mtn_exchange_destroy", self)

    def begin(self, arrays: Any) -> None:
        """mtn_exchange_begin"""
        call("mtn_exchange_begin", self, arrays)

    def test(self) -> bool:
        """mtn_exchange_test"""
        return cast("bool", call("mtn_exchange_test", self))

    def end(self) -> None:
        """mtn_exchange_end"""
        call("mtn_exchange_end", self)


class Run(Handle):
    """mtn_run"""

    def default_real(self, option: str | None, value: float) -> float:
        """mtn_run_default_real"""
        return cast("float", call("mtn_run_default_real", self, option, value))

    def default_choice(self, option: str | None, choices: str | None, value: int) -> int:
        """mtn_run_default_choice"""
        return cast("int", call("mtn_run_default_choice", self, option, choices, value))

    def track(self, field: Field | None) -> None:
        """mtn_run_track"""
        call("mtn_run_track", self, field)

    def track_fields(self, fields: Sequence[Field] | None) -> None:
        """mtn_run_track_fields"""
        call("mtn_run_track_fields", self, len(() if fields is None else fields), fields)

    def track_derived(self, field: Field | None) -> None:
        """mtn_run_track_derived"""
        call("mtn_run_track_derived", self, field)

    def keep(self, field: Field | None) -> None:
        """mtn_run_keep"""
        call("mtn_run_keep", self, field)

    def keep_real(self, name: str | None, value: Any) -> None:
        """mtn_run_keep_real"""
        call("mtn_run_keep_real", self, name, value)

    def keep_int(self, name: str | None, value: Any) -> None:
        """mtn_run_keep_int"""
        call("mtn_run_keep_int", self, name, value)

    def keep_optional(self, field: Field | None) -> None:
        """mtn_run_keep_optional"""
        call("mtn_run_keep_optional", self, field)

    def until(self, name: str | None, value: Any, end: float) -> None:
        """mtn_run_until"""
        call("mtn_run_until", self, name, value, end)

    def equal_steps(self, dt: float) -> None:
        """mtn_run_equal_steps"""
        call("mtn_run_equal_steps", self, dt)

    def before_write(self, hook: Callable[..., Any] | None) -> None:
        """mtn_run_before_write"""
        call("mtn_run_before_write", self, hook, None)

    def series(self, stem: str | PathLike[str] | None, suffix: str | None) -> Series:
        """mtn_run_series"""
        return cast("Series", call("mtn_run_series", self, stem, suffix))

    def log(self, path: str | PathLike[str] | None, columns: str | None) -> Log:
        """mtn_run_log"""
        return cast("Log", call("mtn_run_log", self, path, columns))

    def next(self) -> int:
        """mtn_run_next"""
        return cast("int", call("mtn_run_next", self))

    def step(self) -> bool:
        """mtn_run_step"""
        return cast("bool", call("mtn_run_step", self))

    def advance(self, dt: float) -> float:
        """mtn_run_advance"""
        return cast("float", call("mtn_run_advance", self, dt))

    def fit_step(self, dt: float) -> float:
        """mtn_run_fit_step"""
        return cast("float", call("mtn_run_fit_step", self, dt))

    def time(self) -> float:
        """mtn_run_time"""
        return cast("float", call("mtn_run_time", self))

    def end(self) -> None:
        """mtn_run_end"""
        call("mtn_run_end", self)

    def restarted(self) -> bool:
        """mtn_run_restarted"""
        return cast("bool", call("mtn_run_restarted", self))

    def current_step(self) -> int:
        """mtn_run_current_step"""
        return cast("int", call("mtn_run_current_step", self))

    def farm(self, farm: Farm | None) -> None:
        """mtn_run_farm"""
        call("mtn_run_farm", self, farm)

    def integrate(self, integrator: Integrator | None, dt: float) -> float:
        """mtn_run_integrate"""
        return cast("float", call("mtn_run_integrate", self, integrator, dt))


class Series(Handle):
    """mtn_series"""

    def path(self) -> str:
        """mtn_series_path"""
        return cast("str", call("mtn_series_path", self))


class Log(Handle):
    """mtn_log"""

    def row(self, count: int, values: Any) -> None:
        """mtn_log_row"""
        call("mtn_log_row", self, count, values)


class Farm(extras.Farm):
    """mtn_farm"""

    def destroy(self) -> None:
        """mtn_farm_destroy"""
        call("mtn_farm_destroy", self)

    def run(self) -> None:
        """mtn_farm_run"""
        call("mtn_farm_run", self)

    def sum(self, index: int) -> float:
        """mtn_farm_sum"""
        return cast("float", call("mtn_farm_sum", self, index))


class Fft(Handle):
    """mtn_fft"""

    def destroy(self) -> None:
        """mtn_fft_destroy"""
        call("mtn_fft_destroy", self)

    def layout(self) -> Layout:
        """mtn_fft_layout"""
        return cast("Layout", call("mtn_fft_layout", self))

    def field(self, name: str | None) -> Field:
        """mtn_fft_field"""
        return cast("Field", call("mtn_fft_field", self, name))

    def forward(self, spectrum: Field | None, field: Field | None) -> None:
        """mtn_fft_forward"""
        call("mtn_fft_forward", self, spectrum, field)

    def backward(self, field: Field | None, spectrum: Field | None) -> None:
        """mtn_fft_backward"""
        call("mtn_fft_backward", self, field, spectrum)

    def loop(self, kernel: Callable[..., Any] | None, **uses: Any) -> Loop:
        """mtn_fft_loop"""
        return cast("Loop", make_loop("mtn_fft_loop", [self], kernel, uses))

    def poisson(self, f: Field | None, u: Field | None, *, spectral: bool | None = None, remove_mean: bool | None = None) -> None:
        """mtn_fft_poisson"""
        call("mtn_fft_poisson", self, f, u, {"spectral": spectral, "remove_mean": remove_mean})


class ParticleFile(Handle):
    """mtn_particle_file"""

    def close(self) -> None:
        """mtn_particle_file_close"""
        call("mtn_particle_file_close", self)

    def count(self) -> int:
        """mtn_particle_file_count"""
        return cast("int", call("mtn_particle_file_count", self))

    def info(self) -> Any:
        """mtn_particle_file_info"""
        return call("mtn_particle_file_info", self)

    def read_types(self, types: Field | None) -> None:
        """mtn_particle_file_read_types"""
        call("mtn_particle_file_read_types", self, types)

    def carry(self, particles: Particles | None) -> None:
        """mtn_particle_file_carry"""
        call("mtn_particle_file_carry", self, particles)

    def read(self, positions: Field | None, velocities: Field | None, masses: Field | None, labels: Field | None) -> None:
        """mtn_particle_file_read"""
        call("mtn_particle_file_read", self, positions, velocities, masses, labels)

    def columns(self, names: str | None, field: Field | None) -> None:
        """mtn_particle_file_columns"""
        call("mtn_particle_file_columns", self, names, field)


class DenseFile(Handle):
    """mtn_dense_file"""

    def close(self) -> None:
        """mtn_dense_file_close"""
        call("mtn_dense_file_close", self)

    def rows(self) -> int:
        """mtn_dense_file_rows"""
        return cast("int", call("mtn_dense_file_rows", self))

    def columns(self) -> int:
        """mtn_dense_file_columns"""
        return cast("int", call("mtn_dense_file_columns", self))

    def read(self, matrix: Dense | None) -> None:
        """mtn_dense_file_read"""
        call("mtn_dense_file_read", self, matrix)


class DenseResult(Handle):
    """mtn_dense_result"""

    def write(self) -> None:
        """mtn_dense_result_write"""
        call("mtn_dense_result_write", self)


class Newton(Handle):
    """mtn_newton"""

    def destroy(self) -> None:
        """mtn_newton_destroy"""
        call("mtn_newton_destroy", self)

    def add_loop(self, loop: Loop | None) -> None:
        """mtn_newton_add_loop"""
        call("mtn_newton_add_loop", self, loop)

    def shift(self, weight: float, mass: Matrix | None, lumped: Field | None, origin: Field | None) -> None:
        """mtn_newton_shift"""
        call("mtn_newton_shift", self, weight, mass, lumped, origin)

    def evaluate(self, r: Field | None) -> bool:
        """mtn_newton_evaluate"""
        return cast("bool", call("mtn_newton_evaluate", self, r))

    def solve(self) -> bool:
        """mtn_newton_solve"""
        return cast("bool", call("mtn_newton_solve", self))

    def step(self) -> NewtonStatus:
        """mtn_newton_step"""
        return cast("NewtonStatus", call("mtn_newton_step", self))

    def steps(self) -> int:
        """mtn_newton_steps"""
        return cast("int", call("mtn_newton_steps", self))

    def iterations(self) -> int:
        """mtn_newton_iterations"""
        return cast("int", call("mtn_newton_iterations", self))

    def method(self) -> str:
        """mtn_newton_method"""
        return cast("str", call("mtn_newton_method", self))

    def outcome_code(self) -> NewtonStatus:
        """mtn_newton_outcome_code"""
        return cast("NewtonStatus", call("mtn_newton_outcome_code", self))

    def outcome(self) -> str:
        """mtn_newton_outcome"""
        return cast("str", call("mtn_newton_outcome", self))


class Integrator(Handle):
    """mtn_integrator"""

    def destroy(self) -> None:
        """mtn_integrator_destroy"""
        call("mtn_integrator_destroy", self)

    def advance(self, from_: float, to: float, dt: float) -> None:
        """mtn_integrator_advance"""
        call("mtn_integrator_advance", self, from_, to, dt)

    def steps(self) -> int:
        """mtn_integrator_steps"""
        return cast("int", call("mtn_integrator_steps", self))

    def rejections(self) -> int:
        """mtn_integrator_rejections"""
        return cast("int", call("mtn_integrator_rejections", self))

    def stages(self) -> int:
        """mtn_integrator_stages"""
        return cast("int", call("mtn_integrator_stages", self))


class Probes(Handle):
    """mtn_probes"""

    def destroy(self) -> None:
        """mtn_probes_destroy"""
        call("mtn_probes_destroy", self)

    def cell(self, point: int) -> int:
        """mtn_probes_cell"""
        return cast("int", call("mtn_probes_cell", self, point))

    def evaluate(self, field: Field | None, values: Any) -> None:
        """mtn_probes_evaluate"""
        call("mtn_probes_evaluate", self, field, values)


class Raster(Handle):
    """mtn_raster"""

    def put(self, first_row: int, rows: int, values: Any) -> None:
        """mtn_raster_put"""
        call("mtn_raster_put", self, first_row, rows, values)

    def close(self) -> None:
        """mtn_raster_close"""
        call("mtn_raster_close", self)


class Recovery(Handle):
    """mtn_recovery"""

    def destroy(self) -> None:
        """mtn_recovery_destroy"""
        call("mtn_recovery_destroy", self)

    def at_nodes(self, magnitude: Callable[..., Any] | None, field: Field | None) -> None:
        """mtn_recovery_at_nodes"""
        call("mtn_recovery_at_nodes", self, magnitude, field)

    def in_cell(self, cell: Any, values: Any) -> None:
        """mtn_recovery_in_cell"""
        call("mtn_recovery_in_cell", self, cell, values)

    def at_probes(self, probes: Probes | None, values: Any) -> None:
        """mtn_recovery_at_probes"""
        call("mtn_recovery_at_probes", self, probes, values)


class Roster(Handle):
    """mtn_roster"""

    def destroy(self) -> None:
        """mtn_roster_destroy"""
        call("mtn_roster_destroy", self)

    def size(self) -> int:
        """mtn_roster_size"""
        return cast("int", call("mtn_roster_size", self))

    def member(self, position: int) -> int:
        """mtn_roster_member"""
        return cast("int", call("mtn_roster_member", self, position))

    def position(self, rank: int) -> int:
        """mtn_roster_position"""
        return cast("int", call("mtn_roster_position", self, rank))

    def translate(self, position: int, to: Roster | None) -> int:
        """mtn_roster_translate"""
        return cast("int", call("mtn_roster_translate", self, position, to))

    def union(self, b: Roster | None) -> Roster:
        """mtn_roster_union"""
        return cast("Roster", call("mtn_roster_union", self, b))

    def intersection(self, b: Roster | None) -> Roster:
        """mtn_roster_intersection"""
        return cast("Roster", call("mtn_roster_intersection", self, b))

    def difference(self, b: Roster | None) -> Roster:
        """mtn_roster_difference"""
        return cast("Roster", call("mtn_roster_difference", self, b))

    def include(self, positions: Roster | None) -> Roster:
        """mtn_roster_include"""
        return cast("Roster", call("mtn_roster_include", self, positions))


class Stream(Handle):
    """mtn_stream"""

    def send(self, count: int, record_size: int, records: Any) -> None:
        """mtn_stream_send"""
        call("mtn_stream_send", self, count, record_size, records)

    def send_field(self, field: Field | None) -> None:
        """mtn_stream_send_field"""
        call("mtn_stream_send_field", self, field)

    def serve(self) -> None:
        """mtn_stream_serve"""
        call("mtn_stream_serve", self)

    def end(self) -> None:
        """mtn_stream_end"""
        call("mtn_stream_end", self)

    def receive(self, record_size: int, count: Any) -> Any:
        """mtn_stream_receive"""
        return call("mtn_stream_receive", self, record_size, count)

    def receive_field(self, field: Field | None) -> bool:
        """mtn_stream_receive_field"""
        return cast("bool", call("mtn_stream_receive_field", self, field))

    def destroy(self) -> None:
        """mtn_stream_destroy"""
        call("mtn_stream_destroy", self)


class Transfer(Handle):
    """mtn_transfer"""

    def destroy(self) -> None:
        """mtn_transfer_destroy"""
        call("mtn_transfer_destroy", self)

    def forward(self, to: Sequence[Field] | None, from_: Sequence[Field] | None) -> None:
        """mtn_transfer_forward"""
        call("mtn_transfer_forward", self, to, from_)

    def backward(self, to: Sequence[Field] | None, from_: Sequence[Field] | None) -> None:
        """mtn_transfer_backward"""
        call("mtn_transfer_backward", self, to, from_)


class Accumulator(Handle):
    """mtn_accumulator"""

    def destroy(self) -> None:
        """mtn_accumulator_destroy"""
        call("mtn_accumulator_destroy", self)

    def add(self, thread: int, count: int, ids: Any, terms: Any) -> None:
        """mtn_accumulator_add"""
        call("mtn_accumulator_add", self, thread, count, ids, terms)

    def flush(self, field: Field | None) -> None:
        """mtn_accumulator_flush"""
        call("mtn_accumulator_flush", self, field)


class Tree(Handle):
    """mtn_tree"""

    def destroy(self) -> None:
        """mtn_tree_destroy"""
        call("mtn_tree_destroy", self)

    def only(self, mask: Field | None) -> None:
        """mtn_tree_only"""
        call("mtn_tree_only", self, mask)

    def evaluate(self) -> None:
        """mtn_tree_evaluate"""
        call("mtn_tree_evaluate", self)

    def interactions(self) -> int:
        """mtn_tree_interactions"""
        return cast("int", call("mtn_tree_interactions", self))


def box_extents(box: Any, first: Any, size: Any) -> int:
    """mtn_box_extents"""
    return cast("int", call("mtn_box_extents", box, first, size))


def tally_start(tally: Any, op: Op) -> None:
    """mtn_tally_start"""
    call("mtn_tally_start", tally, op)


def tally_add(tally: Any, count: int, terms: Any) -> None:
    """mtn_tally_add"""
    call("mtn_tally_add", tally, count, terms)


def tally_add_products(tally: Any, count: int, x: Any, y: Any) -> None:
    """mtn_tally_add_products"""
    call("mtn_tally_add_products", tally, count, x, y)


def tally_merge(tally: Any, other: Any) -> None:
    """mtn_tally_merge"""
    call("mtn_tally_merge", tally, other)


def tally_value(tally: Any) -> float:
    """mtn_tally_value"""
    return cast("float", call("mtn_tally_value", tally))


def field_digest(fields: Sequence[Field] | None) -> int:
    """mtn_field_digest"""
    return cast("int", call("mtn_field_digest", len(() if fields is None else fields), fields))


def shape_nodes(shape: Shape) -> int:
    """mtn_shape_nodes"""
    return cast("int", call("mtn_shape_nodes", shape))


def shape_dimension(shape: Shape) -> int:
    """mtn_shape_dimension"""
    return cast("int", call("mtn_shape_dimension", shape))


def shape_name(shape: Shape) -> str:
    """mtn_shape_name"""
    return cast("str", call("mtn_shape_name", shape))


def connected_components(count: int, edges: int, ends: Any, labels: Any) -> None:
    """mtn_connected_components"""
    call("mtn_connected_components", count, edges, ends, labels)


def version() -> str:
    """mtn_version"""
    return cast("str", call("mtn_version"))


def kernel_fail(text: str | None) -> None:
    """mtn_kernel_fail"""
    call("mtn_kernel_fail", text)


def shape_reference(shape: Shape) -> Any:
    """mtn_shape_reference"""
    return call("mtn_shape_reference", shape)


def reference_sample(reference: Any, sample: Any) -> None:
    """mtn_reference_sample"""
    call("mtn_reference_sample", reference, sample)


def batch_element(batch: Any, position: int) -> Any:
    """mtn_batch_element"""
    return call("mtn_batch_element", batch, position)


def element_frame(element: Any, sample: Any) -> Any:
    """mtn_element_frame"""
    return call("mtn_element_frame", element, sample)


def element_position(element: Any, sample: Any, position: Any) -> None:
    """mtn_element_position"""
    call("mtn_element_position", element, sample, position)


def element_gradients(element: Any, rule: Any, weights: Any, gradients: Any) -> None:
    """mtn_element_gradients"""
    call("mtn_element_gradients", element, rule, weights, gradients)


def element_interpolate(element: Any, sample: Any, field: Any, components: int, values: Any) -> None:
    """mtn_element_interpolate"""
    call("mtn_element_interpolate", element, sample, field, components, values)


def element_slopes(element: Any, rule: Any, field: Any, components: int, slopes: Any) -> None:
    """mtn_element_slopes"""
    call("mtn_element_slopes", element, rule, field, components, slopes)


def element_polynomials(element: Any, degree: int, rule: Any, weights: Any = None) -> Any:
    """mtn_element_polynomials"""
    return call("mtn_element_polynomials", element, degree, rule, weights)


def polynomials_at(polynomials: Any, element: Any, sample: Any, values: Any) -> None:
    """mtn_polynomials_at"""
    call("mtn_polynomials_at", polynomials, element, sample, values)


def quadrature_first(batch: Any, degree: int) -> Any:
    """mtn_quadrature_first"""
    return call("mtn_quadrature_first", batch, degree)


def quadrature_next(at: Any) -> Any:
    """mtn_quadrature_next"""
    return call("mtn_quadrature_next", at)


def quadrature_first_of(batch: Any, *, degree: int | None = None, count: int | None = None, index: Any = None, components: int | None = None, matrices: Any = None, vectors: Any = None, axisymmetric: bool | None = None) -> Any:
    """mtn_quadrature_first_of"""
    return call("mtn_quadrature_first_of", batch, {"degree": degree, "count": count, "index": index, "components": components, "matrices": matrices, "vectors": vectors, "axisymmetric": axisymmetric})


def shape_gradients(at: Any) -> Any:
    """mtn_shape_gradients"""
    return call("mtn_shape_gradients", at)


def value_at(at: Any, input: int, component: int) -> Any:
    """mtn_value_at"""
    return call("mtn_value_at", at, input, component)


def gradient_at(at: Any, input: int, component: int) -> Any:
    """mtn_gradient_at"""
    return call("mtn_gradient_at", at, input, component)


def corners_at(at: Any) -> Any:
    """mtn_corners_at"""
    return call("mtn_corners_at", at)


def position_at(at: Any) -> Any:
    """mtn_position_at"""
    return call("mtn_position_at", at)


def normal_at(at: Any) -> Any:
    """mtn_normal_at"""
    return call("mtn_normal_at", at)


def inverse_jacobian_at(at: Any) -> Any:
    """mtn_inverse_jacobian_at"""
    return call("mtn_inverse_jacobian_at", at)


def integral_at(at: Any, reduction: int) -> Any:
    """mtn_integral_at"""
    return call("mtn_integral_at", at, reduction)


def task_entry(task: Any, field: Field | None) -> Any:
    """mtn_task_entry"""
    return call("mtn_task_entry", task, field)


def task_fail(task: Any, text: str | None) -> None:
    """mtn_task_fail_text"""
    call("mtn_task_fail_text", task, text)


def task_serve(task: Any) -> None:
    """mtn_task_serve"""
    call("mtn_task_serve", task)


def field_read(name: str | None, field: Field | None) -> None:
    """mtn_field_read"""
    call("mtn_field_read", name, field)


def field_read_result(path: str | PathLike[str] | None, name: str | None, field: Field | None) -> None:
    """mtn_field_read_result"""
    call("mtn_field_read_result", path, name, field)


def field_write(path: str | PathLike[str] | None, fields: Sequence[Field] | None) -> None:
    """mtn_field_write"""
    call("mtn_field_write", path, len(() if fields is None else fields), fields)


def field_write_result(fields: Sequence[Field] | None) -> None:
    """mtn_field_write_result"""
    call("mtn_field_write_result", len(() if fields is None else fields), fields)


def matrix_write(path: str | PathLike[str] | None, matrix: Matrix | None) -> None:
    """mtn_matrix_write"""
    call("mtn_matrix_write", path, matrix)


def field_write_column(path: str | PathLike[str] | None, vector: Field | None) -> None:
    """mtn_field_write_column"""
    call("mtn_field_write_column", path, vector)


def dense_result_open(matrices: Sequence[Dense] | None) -> DenseResult:
    """mtn_dense_result_open"""
    return cast("DenseResult", call("mtn_dense_result_open", len(() if matrices is None else matrices), matrices))


def kernel_out_of_range(text: str | None) -> None:
    """mtn_kernel_out_of_range"""
    call("mtn_kernel_out_of_range", text)


def integrator(fields: Sequence[Field] | None, rates: Sequence[Field] | None, *, method: TimeMethod | None = None, rate: Callable[..., Any] | None = None, loop: Loop | None = None, time: Any = None, tolerance: float | None = None, absolute_tolerance: float | None = None, held: Sequence[Field] | None = None, hold: Callable[..., Any] | None = None, mass: Matrix | None = None, lumped_mass: Field | None = None, stiffness: Matrix | None = None, newton: Newton | None = None, origin: Field | None = None, span: Any = None, solve_stage: Callable[..., Any] | None = None, remainders: Sequence[Field] | None = None, level: Any = None) -> Integrator:
    """mtn_integrator_create"""
    return cast("Integrator", call("mtn_integrator_create", len(() if fields is None else fields), fields, rates, {"method": method, "rate": rate, "loop": loop, "time": time, "tolerance": tolerance, "absolute_tolerance": absolute_tolerance, "held": held, "hold": hold, "mass": mass, "lumped_mass": lumped_mass, "stiffness": stiffness, "newton": newton, "origin": origin, "span": span, "solve_stage": solve_stage, "remainders": remainders, "level": level}))


def lu_factor(size: int, matrix: Any, least_pivot: float) -> int:
    """mtn_lu_factor"""
    return cast("int", call("mtn_lu_factor", size, matrix, least_pivot))


def lu_solve(size: int, factors: Any, vector: Any) -> None:
    """mtn_lu_solve"""
    call("mtn_lu_solve", size, factors, vector)


def yaml_find(map: Any, key: str | None) -> Any:
    """mtn_yaml_find"""
    return call("mtn_yaml_find", map, key)


__all__ = [
    "Type",
    "DOUBLE",
    "FLOAT",
    "INT32",
    "INT64",
    "BYTE",
    "Op",
    "SUM",
    "MIN",
    "MAX",
    "BoundaryKind",
    "DEFAULT_BOUNDARY",
    "FIXED",
    "PERIODIC",
    "EVEN",
    "ODD",
    "CALLBACK",
    "SLIP",
    "Location",
    "CENTERS",
    "X_FACES",
    "Y_FACES",
    "Z_FACES",
    "CORNERS",
    "Preconditioner",
    "MULTIGRID",
    "JACOBI",
    "DIRECT",
    "MULTIGRID_ONLY",
    "SolverStatus",
    "SOLVE_UNFINISHED",
    "SOLVE_CONVERGED",
    "SOLVE_AT_ROUNDING",
    "SOLVE_STALLED",
    "SOLVE_ILL_CONDITIONED",
    "SOLVE_OUT_OF_ITERATIONS",
    "SOLVE_BAD_DIAGONAL",
    "SOLVE_NEGATIVE",
    "SOLVE_NO_NULL_SPACE",
    "SOLVE_INCOMPATIBLE",
    "SOLVE_NOT_DEFINITE",
    "SOLVE_NOT_SYMMETRIC",
    "SOLVE_BAD_PRECONDITIONER",
    "SOLVE_STAGNANT",
    "SOLVE_OUT_OF_MEMORY",
    "SOLVE_NOT_FINITE",
    "AccessMode",
    "READ_ACCESS",
    "POINTWISE_READ_ACCESS",
    "WRITE_ACCESS",
    "UPDATE_ACCESS",
    "POINTWISE_UPDATE_ACCESS",
    "ROTATE_ACCESS",
    "NormKind",
    "NORM_1",
    "NORM_2",
    "NORM_MAX",
    "Shape",
    "POINT1",
    "LINE2",
    "LINE3",
    "TRI3",
    "TRI6",
    "QUAD4",
    "QUAD8",
    "QUAD9",
    "TET4",
    "TET10",
    "HEX8",
    "HEX20",
    "HEX27",
    "PRISM6",
    "PRISM15",
    "PRISM18",
    "PYRAMID5",
    "PYRAMID13",
    "PYRAMID14",
    "Status",
    "DONE",
    "FAILED",
    "BAD_INPUT",
    "STOPPED",
    "DenseAlgorithm",
    "DENSE_SUMMA",
    "DENSE_HSUMMA",
    "DENSE_SCATTER",
    "RuleKind",
    "CENTRE_RULE",
    "STRAIGHT_RULE",
    "STANDARD_RULE",
    "NODAL_RULE",
    "Transport",
    "TRANSPORT_AUTO",
    "TRANSPORT_P2P",
    "TRANSPORT_NEIGHBOR",
    "TRANSPORT_SHARED",
    "Schedule",
    "SCHEDULE_AUTO",
    "SCHEDULE_STATIC",
    "SCHEDULE_CYCLIC",
    "SCHEDULE_DYNAMIC",
    "SCHEDULE_GUIDED",
    "NewtonStatus",
    "NEWTON_UNFINISHED",
    "NEWTON_CONVERGED",
    "NEWTON_AT_ROUNDING",
    "NEWTON_STALLED",
    "NEWTON_OUT_OF_STEPS",
    "NEWTON_SINGULAR",
    "NEWTON_NOT_FINITE",
    "NEWTON_OUT_OF_RANGE",
    "NEWTON_WRONG_JACOBIAN",
    "TimeMethod",
    "DEFAULT_METHOD",
    "FORWARD_EULER",
    "SSP_RK2",
    "SSP_RK3",
    "RK4",
    "BOGACKI_SHAMPINE",
    "DORMAND_PRINCE",
    "BACKWARD_EULER",
    "SDIRK2",
    "SDIRK4",
    "Decomposition",
    "BY_PLACE",
    "BY_ID",
    "Cloud",
    "NEAREST_POINT",
    "CLOUD_IN_CELL",
    "TRIANGULAR_CLOUD",
    "YamlKind",
    "YAML_TEXT",
    "YAML_LIST",
    "YAML_MAP",
    "LENGTH",
    "MOST_ELEMENT_NODES",
    "BATCH_ELEMENTS",
    "MOST_DEGREE",
    "MOST_POLYNOMIALS",
    "ELEMENT_LANES",
    "DEFAULT_DEGREE",
    "CONSTANT_COEFFICIENTS",
    "PARTICLE_TYPES",
    "PAIR_LANES",
    "MOST_PAIR_SUMS",
    "MOST_RECOVERED",
    "ENDLESS",
    "Context",
    "Plan",
    "Layout",
    "Field",
    "Matrix",
    "Grid",
    "Mesh",
    "Particles",
    "Operator",
    "Solver",
    "Loop",
    "Adaptive",
    "Tallies",
    "Dense",
    "Exchange",
    "Run",
    "Series",
    "Log",
    "Farm",
    "Fft",
    "ParticleFile",
    "DenseFile",
    "DenseResult",
    "Newton",
    "Integrator",
    "Probes",
    "Raster",
    "Recovery",
    "Roster",
    "Stream",
    "Transfer",
    "Accumulator",
    "Tree",
    "box_extents",
    "tally_start",
    "tally_add",
    "tally_add_products",
    "tally_merge",
    "tally_value",
    "field_digest",
    "shape_nodes",
    "shape_dimension",
    "shape_name",
    "connected_components",
    "version",
    "kernel_fail",
    "shape_reference",
    "reference_sample",
    "batch_element",
    "element_frame",
    "element_position",
    "element_gradients",
    "element_interpolate",
    "element_slopes",
    "element_polynomials",
    "polynomials_at",
    "quadrature_first",
    "quadrature_next",
    "quadrature_first_of",
    "shape_gradients",
    "value_at",
    "gradient_at",
    "corners_at",
    "position_at",
    "normal_at",
    "inverse_jacobian_at",
    "integral_at",
    "task_entry",
    "task_fail",
    "task_serve",
    "field_read",
    "field_read_result",
    "field_write",
    "field_write_result",
    "matrix_write",
    "field_write_column",
    "dense_result_open",
    "kernel_out_of_range",
    "integrator",
    "lu_factor",
    "lu_solve",
    "yaml_find",
]
