"""Prints the seconds of REBOUND's tree at an opening angle of 0.5, and saves its accelerations."""
import ctypes
import sys
import time

import numpy as np
import rebound

bodies = np.load(sys.argv[1])
simulation = rebound.Simulation()
simulation.gravity = "tree"
simulation.opening_angle2 = 0.5**2
simulation.softening = float(sys.argv[3])
simulation.root_size = 2.01 * np.abs(bodies["Coordinates"]).max()
for mass, (x, y, z) in zip(bodies["Masses"], bodies["Coordinates"]):
    simulation.add(m=mass, x=x, y=y, z=z)

began = time.perf_counter()
rebound.clibrebound.reb_simulation_update_acceleration(ctypes.byref(simulation))
print(time.perf_counter() - began)
np.save(sys.argv[2], [(body.ax, body.ay, body.az) for body in simulation.particles])
