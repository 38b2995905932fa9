"""Fisher's equation, du/dt = div grad u + u (1 - u), by finite elements on a plane mesh.

The first values and those on the boundary are from a travelling wave, and the error is against it.
"""
import numpy as np

import muntin


@muntin.compiled
def wave(x, y, t):
    """Ablowitz and Zeppetella's exact front, which moves along (0.8, 0.6) at 5 / sqrt(6)."""
    return 1 / (1 + np.exp((0.8 * x + 0.6 * y) / np.sqrt(6) - 5 * t / 6)) ** 2


@muntin.compiled
def inertia(at):
    for a in range(at.nodes):
        for b in range(at.nodes):
            for e in range(at.lanes):
                at.matrix[a, b, e] += at.weight[e] * at.value[a] * at.value[b]


@muntin.compiled
def spread(at, u):
    g, slope = at.gradient, u.gradient
    for e in range(at.lanes):
        growth = u.value[e] * (1 - u.value[e])
        for a in range(at.nodes):
            flux = g[a, 0, e] * slope[0, e] + g[a, 1, e] * slope[1, e]
            at.vector[a, e] += at.weight[e] * (at.value[a] * growth - flux)


@muntin.compiled
def squared_error(at, u, total, t):
    for e in range(at.lanes):
        total[e] += at.weight[e] * (u.value[e] - wave(at.position[0, e], at.position[1, e], t)) ** 2


def solve(ctx):
    end = ctx.option_time(2)
    dt = ctx.option_real("dt", 0.2, "the time step")
    halvings = ctx.option_int("refine", 0, "halve every edge this many times")
    mesh = ctx.mesh_read(ctx.argument("MESH", "a Gmsh file")).refine(halvings)
    mesh.partition()

    def hold(t, group="*"):
        return mesh.hold(group, u, function=lambda x, y, z: wave(x, y, t))

    u, rate, mass = mesh.nodes().field("u"), mesh.nodes().field("rate"), mesh.matrix()
    hold(0.0, None)  # all cells
    mesh.group_loop(None, inertia, degree=2, matrix=mass).iterate(1)
    loop = mesh.group_loop(None, spread, degree=2, reads=u, vector=rate)
    integrator = loop.integrator(method=muntin.SDIRK2, mass=mass, held=[hold(0.0)], hold=hold)

    run = ctx.run_open_timed(end)
    run.track(u)
    while run.step():
        run.integrate(integrator, dt)

    squares = mesh.group_loop(None, squared_error, degree=4, reads=u, reduces=muntin.SUM,
                              args=run.time())
    error = np.sqrt(squares.evaluate(muntin.SUM))
    ctx.report("error_l2", error)
    return error


if __name__ == "__main__":
    with muntin.start() as ctx:
        solve(ctx)
