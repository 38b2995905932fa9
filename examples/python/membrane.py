"""A membrane, held at its rim, bulges under even pressure: -div grad u = 1 on any cells."""
import muntin


@muntin.compiled
def stretch(at: muntin.Quadrature) -> None:
    """`at` is one quadrature point in several elements, and e is one of these."""
    g = at.gradient
    for a in range(at.nodes):
        for e in range(at.lanes):
            at.vector[a, e] += at.weight[e] * at.value[a]
        for b in range(at.nodes):
            for e in range(at.lanes):
                dot = g[a, 0, e] * g[b, 0, e] + g[a, 1, e] * g[b, 1, e] + g[a, 2, e] * g[b, 2, e]
                at.matrix[a, b, e] += at.weight[e] * dot


with muntin.start() as ctx:
    halvings = ctx.option_int("refine", 0, "halve every edge this many times")
    mesh = ctx.mesh_read(ctx.argument("MESH", "a Gmsh file")).refine(halvings)
    mesh.partition()

    height = mesh.nodes().field("height", muntin.DOUBLE, 1)
    load = mesh.nodes().field("load", muntin.DOUBLE, 1)
    rim = mesh.hold("*", height)  # at 0, on the outer boundary
    matrix = mesh.matrix(1)
    mesh.element_loop(mesh.dimension(), stretch, degree=muntin.CONSTANT_COEFFICIENTS,
                      matrix=matrix, vector=load).iterate(1)
    matrix.constrain(rim, height, load)

    solver = matrix.solver()  # multigrid CG
    if not solver.solve(load, height):
        ctx.fail(muntin.FAILED, f"no solution: {solver.outcome()}")

    ctx.report("volume", mesh.integral(None, height, 0))
    muntin.field_write_result([height])
