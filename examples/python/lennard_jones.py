"""Molecular dynamics: a Lennard-Jones crystal melts in a periodic box. Units are reduced."""
import math

import muntin

CUTOFF = 2.5
EDGE = 1 / CUTOFF**6
SHIFT = 4 * EDGE * (EDGE - 1)
SPACING = math.cbrt(4 / 0.8442)


@muntin.compiled
def attract(pair: muntin.Pair) -> tuple[float, float, float, float]:
    """What one neighbour adds to an atom's force, and to its half of their energy."""
    s2 = 1 / pair.distance_squared
    s6 = s2 * s2 * s2
    pull = 24 * s2 * s6 * (1 - 2 * s6)
    x, y, z = pair.offset
    return pull * x, pull * y, pull * z, (4 * s6 * (s6 - 1) - SHIFT) / 2


@muntin.compiled
def crystallise(atoms: muntin.Slots, x: muntin.View, v: muntin.View, n: int, heat: float) -> None:
    """A face-centred cubic lattice. All follows from the ids, and so is the same on any ranks."""
    for i in range(atoms.first, atoms.end):
        atom = muntin.id_of(atoms, i)
        cell, site = divmod(atom, 4)
        draws = muntin.random_normal(1, atom, 0, 3)
        for axis in range(3):
            x[i, axis] = SPACING * (cell % n + (0.5 if site < 3 and site != axis else 0))
            v[i, axis] = draws[axis] * math.sqrt(heat)
            cell //= n


def energy_per_atom(velocity: muntin.Field, potential: muntin.Field) -> float:
    return (velocity.dot(velocity) / 2 + potential.sum()) / velocity.layout().total()


with muntin.start() as ctx:
    n = ctx.option_int("cells", 10, "lattice cells per side, of four atoms each")
    steps = ctx.option_steps(1000)
    heat = ctx.option_real("temperature", 1.44, "at the start")
    room = ctx.option_real("room", 1, "length of the box in x, over the crystal's")
    dt = ctx.option_real("dt", 0.005, "time step")
    if not 1 <= n <= 100000:
        ctx.option_refuse("cells", "give 1 to 100000")
    if heat < 0 or room < 1:
        ctx.option_refuse("temperature" if heat < 0 else "room", f"give at least {int(heat >= 0)}")

    side = SPACING * n
    atoms = ctx.particles(count=4 * n**3, cutoff=CUTOFF, upper=(room * side, side, side))
    layout, position = atoms.layout(), atoms.positions()
    velocity = layout.field("Velocities", muntin.DOUBLE, 3)
    force = layout.field("Force", muntin.DOUBLE, 3)
    potential = layout.field("Potential", muntin.DOUBLE, 1)
    layout.loop(crystallise, writes=[position, velocity], args=(n, heat)).iterate(1)

    forces = atoms.sum_loop(attract, writes=[force, potential])
    forces.iterate(1)
    ctx.report("energy_start", energy_per_atom(velocity, potential))

    run = ctx.run_open(steps)
    run.equal_steps(dt)
    run.track_fields([position, velocity, potential])
    run.keep(force)
    while run.step():  # velocity Verlet
        velocity.axpby(dt / 2, force, 1)
        position.axpby(dt, velocity, 1)
        forces.iterate(1)
        velocity.axpby(dt / 2, force, 1)

    ctx.report("energy_end", energy_per_atom(velocity, potential))
    ctx.report("imbalance", atoms.imbalance())
    ctx.report_int("rebalances", atoms.rebalances())
