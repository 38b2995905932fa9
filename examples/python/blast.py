"""Sedov's blast in the corner of a walled square: Euler's equations on an adaptive grid, of second
order in space and time. A cell holds density, momentum along x and y, and energy."""
import math

import muntin
from muntin import Point, Stencil

GAMMA, COURANT, ENERGY, AMBIENT = 1.4, 0.4, 0.25, 1e-5
Gas = tuple[float, float, float, float]  # density, velocity along x and y, pressure


@muntin.compiled
def most(a: float, b: float) -> float:
    return a if a > b else b


@muntin.compiled
def gas_in(q: tuple[float, ...]) -> Gas:
    volume = 1 / q[0]
    u, v = q[1] * volume, q[2] * volume
    return q[0], u, v, most((GAMMA - 1) * (q[3] - (q[1] * u + q[2] * v) / 2), 0.0)


@muntin.compiled
def edge(a: float, b: float, c: float) -> float:
    """The value on b's face towards c, by the lesser of its two slopes."""
    slope: float = most(-most(a - b, b - c), 0.0) - most(-most(b - a, c - b), 0.0)
    return b + slope / 2


@muntin.compiled
def face(a: Gas, b: Gas, c: Gas) -> Gas:
    return (edge(a[0], b[0], c[0]), edge(a[1], b[1], c[1]), edge(a[2], b[2], c[2]),
            edge(a[3], b[3], c[3]))


@muntin.compiled
def find_fluxes(at: Point, q: Stencil, flux: Stencil) -> None:
    """Rusanov's flux through a cell's low face, between the gases l and r on its two sides."""
    x, y = 1 - at.axis, at.axis
    below, above = gas_in(q[-x, -y]), gas_in(q[0, 0])
    rhol, ul, vl, pl = face(gas_in(q[-2 * x, -2 * y]), below, above)
    rhor, ur, vr, pr = face(gas_in(q[x, y]), above, below)
    wl, wr = x * ul + y * vl, x * ur + y * vr  # speeds across the face
    s = most(abs(wl), abs(wr)) + math.sqrt(GAMMA * most(pl / rhol, pr / rhor))
    ml, mr = rhol * (wl + s) / 2, rhor * (wr - s) / 2
    heat = (pl * (GAMMA * wl + s) + pr * (GAMMA * wr - s)) * (0.5 / (GAMMA - 1))
    flux[0, 0] = (ml + mr,
                  ml * ul + mr * ur + x * (pl + pr) / 2,
                  ml * vl + mr * vr + y * (pl + pr) / 2,
                  heat + (ml * (ul * ul + vl * vl) + mr * (ur * ur + vr * vr)) / 2)


@muntin.compiled
def survey(at: Point, q: Stencil, rate: Stencil, reach: Stencil) -> None:
    """How many cells a wave crosses in unit time, and how far out the gas is compressed twofold."""
    rho, u, v, p = gas_in(q[0, 0])
    rate[0, 0] = (most(abs(u), abs(v)) + math.sqrt(GAMMA * p / rho)) / at.spacing[0]
    reach[0, 0] = (rho > 2) * (at.x * at.x + at.y * at.y)


@muntin.compiled
def ignite(at: Point, q: Stencil) -> None:
    """The energy starts in the corner's cell, however small that is."""
    q[0, 0] = 1, 0, 0, ENERGY / (at.spacing[0] * at.spacing[1]) if at.i + at.j == 0 else AMBIENT


with muntin.start() as ctx:
    n = ctx.option_int("size", 64, "cells a side on the coarsest level")
    levels = ctx.option_int("levels", 4, "of refinement; 1 is uniform")
    tree = ctx.option_balancer(levels=levels, margin=4)  # waves cross 3.2 cells in 8 steps
    end = ctx.option_time(0.05)
    grid = ctx.adaptive(size=(n, n), upper=(1, 1), halo=2, boundary=muntin.EVEN, **tree)
    sides = [muntin.DEFAULT_BOUNDARY] * 16  # four for each component
    sides[4:6] = sides[10:12] = muntin.ODD, muntin.ODD  # momenta turn round at their walls
    q = grid.field("gas", components=4, component_sides=sides)
    dq = q.layout().field("rate", muntin.DOUBLE, 4)
    q.name_components("density,momentum_x,momentum_y,energy")

    start = grid.loop(ignite, writes=q)
    tags = grid.gradient_tags(q, 3, 0, 0.2)  # the energy, by a fifth
    start.iterate(1)
    while grid.refine(tags):
        start.iterate(1)
    mass, energy = grid.integral(q, 0), grid.integral(q, 3)

    waves = grid.loop(survey, reads_pointwise=q, reduces=[muntin.MAX, muntin.MAX])
    heun = grid.flux_loop(find_fluxes, reads=q, writes=dq).integrator(method=muntin.SSP_RK2)
    run = ctx.run_open_timed(end)
    run.track(q)
    while run.step():
        if run.current_step() % 8 == 0:
            grid.regrid(tags)
        waves.iterate(1)
        run.integrate(heun, COURANT / waves.result(0))

    waves.iterate(1)
    grid.report()
    ctx.report("shock_radius", math.sqrt(waves.result(1)))
    ctx.report("mass_change", grid.integral(q, 0) / mass - 1)
    ctx.report("energy_change", grid.integral(q, 3) / energy - 1)
