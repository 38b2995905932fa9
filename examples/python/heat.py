"""Heat spreads from a hot disc on a periodic square."""
import muntin


@muntin.compiled  # without this line, the same kernel runs in NumPy, on a block of points at once
def diffuse(at: muntin.Point, u: muntin.Stencil, new: muntin.Stencil, r: float) -> None:
    new[0, 0] = u[0, 0] + r * (u[-1, 0] + u[1, 0] + u[0, -1] + u[0, 1] - 4 * u[0, 0])


with muntin.start() as ctx:
    n = ctx.option_sizes("size", (1024, 1024), "cells per side")
    steps = ctx.option_steps(1000)  # also declares --restart, --every, ...
    r = ctx.option_real("r", 0.2, "diffusion number; stable up to 0.25")

    grid = ctx.grid(size=n, lower=(-0.5, -0.5), upper=(0.5, 0.5), halo=1, boundary=muntin.PERIODIC)
    u = grid.field("temperature")
    grid.fill(u, lambda x, y: x * x + y * y < 0.1)

    run = ctx.run_open(steps)  # restart, checkpoints, snapshots, progress
    run.equal_steps(r / (n[0] * n[1]))  # the time, for a diffusivity of 1
    run.track(u)
    step = grid.loop(diffuse, updates=u, args=r)  # reads the old u with its halo, writes the new
    while batch := run.next():
        step.iterate(batch)

    ctx.report("heat", u.sum())
