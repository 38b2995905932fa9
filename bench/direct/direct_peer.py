"""Prints the seconds of REBOUND's direct sum, its energy, and the saved forces' worst error."""
import ctypes
import sys
import time

import numpy as np
import rebound

REPEATS = 5

bodies = np.load(sys.argv[1])
simulation = rebound.Simulation()
simulation.gravity = "basic"
for mass, (x, y, z), (vx, vy, vz) in zip(bodies["Masses"], bodies["Coordinates"],
                                         bodies["Velocities"]):
    simulation.add(m=mass, x=x, y=y, z=z, vx=vx, vy=vy, vz=vz)

began = time.perf_counter()
for _ in range(REPEATS):
    rebound.clibrebound.reb_simulation_update_acceleration(ctypes.byref(simulation))
seconds = (time.perf_counter() - began) / REPEATS

exact = np.array([(body.ax, body.ay, body.az) for body in simulation.particles])
errors = np.linalg.norm(bodies["Acceleration"] - exact, axis=1) / np.linalg.norm(exact, axis=1)
print(seconds, simulation.energy(), errors.max())
