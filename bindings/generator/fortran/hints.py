"""What a C declaration does not say about a pointer, and a Fortran one must."""

# Parameters that may be NULL, and so are optional. So is every descriptor.
NULLABLE = {"group", "fallback", "sides", "stem", "member", "reads", "counts", "map",
            "node", "least", "greatest", "mtn_run_log.path", "mtn_particle_file_open.columns",
            "mtn_option_solver.name", "mtn_option_newton.name", "mtn_mesh_element.nodes",
            "mtn_element_gradients.gradients", "mtn_mesh_assemble.matrix", "mtn_field_tally.y",
            "mtn_mesh_assemble.vector", "mtn_loop_assembles.matrix", "mtn_loop_assembles.vector",
            "mtn_loop_only.mask", "mtn_tree_only.mask", "mtn_operator_solver.preconditioner",
            "mtn_eigen_solve.vectors", "mtn_integrator_create.rates", "mtn_output_check.path",
            "mtn_field_read_result.name", "sent_counts", "received_counts",
            "mtn_graph_balancer.work", *(f"mtn_mesh_{call}.weights" for call in (
                "partition", "repartition", "imbalance", "report_partition"))}

# Pointers to one number, which a call sets.
SCALARS = {"low", "high", "count", "received", "between_nodes", "within_nodes"}

# Pointers to one number, which Muntin keeps.
KEPT = {"value", "time", "span", "level", "iterations"}

# Pointers to several structs.
LISTS = {"tallies", "declarations", "sides"}

# How muntin_declared learns which field each of a kernel's arrays is.
NOTES = {
    "mtn_loop_reads": "note(loop, MTN_READ_ACCESS, [field])",
    "mtn_loop_reads_pointwise": "note(loop, MTN_POINTWISE_READ_ACCESS, [field])",
    "mtn_loop_writes": "note(loop, MTN_WRITE_ACCESS, [field])",
    "mtn_loop_updates": "note(loop, MTN_UPDATE_ACCESS, [field])",
    "mtn_loop_updates_pointwise": "note(loop, MTN_POINTWISE_UPDATE_ACCESS, [field])",
    "mtn_loop_rotates": "note(loop, MTN_ROTATE_ACCESS, [field, old])",
    "mtn_loop_uses": "note_all(loop, declarations(:count))",
    "mtn_loop_destroy": "detach(loop)",
}

# The bounds of what a call returns, or of what a member of the struct `of` points to.
LANES = "1:MTN_ELEMENT_LANES"
UNKNOWNS = "1:unknown"
RESULTS = {
    "mtn_shape_gradients": f"{LANES}, 1:3, 1:at%nodes",
    "mtn_value_at": LANES,
    "mtn_gradient_at": f"{LANES}, 1:3",
    "mtn_position_at": f"{LANES}, 1:3",
    "mtn_normal_at": f"{LANES}, 1:3",
    "mtn_inverse_jacobian_at": f"{LANES}, 1:3, 1:3",
    "mtn_integral_at": LANES,
    "mtn_mesh_touching": "1:count",
    "mtn_tallies_of": UNKNOWNS,
}
NODES = "mtn_shape_nodes(of%shape)"
BATCH = "0:of%count - 1"
WIDTH = f"1:{NODES} * components"
MEMBERS = {
    "mtn_quadrature": {"value": "1:of%nodes", "vector": f"{LANES}, 1:of%nodes * components",
                       "matrix": f"{LANES}, 1:of%nodes * components, 1:of%nodes * components"},
    "mtn_element_batch": {"elements": BATCH, "nodes": f"1:{NODES}, {BATCH}",
                          "coordinates": f"1:3, 1:{NODES}, {BATCH}",
                          "matrices": f"{WIDTH}, {WIDTH}, {BATCH}", "vectors": f"{WIDTH}, {BATCH}"},
    "mtn_pairs": {"start": "of%first:of%end", "other": "0:unknown", "offset": "0:unknown",
                  "distance_squared": "0:unknown"},
    "mtn_cells": {"start": "0:of%end", "faces": "0:unknown", "volumes": "0:unknown",
                  "centers": "1:3, 0:unknown"},
    "mtn_modes": {"k": "0:of%end - 1", "weight": "0:of%end - 1"},
    "mtn_task": {"terms": "0:unknown"},
    "mtn_rule": {"samples": "1:of%count"},
    "mtn_span": {"ids": "1:of%count"},
    "mtn_dense_tile": {"values": "0:of%stride - 1, 0:of%rows - 1"},
}
