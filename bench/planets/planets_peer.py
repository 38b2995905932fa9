"""Prints the seconds of REBOUND's IAS15 on a table of bodies, and its first and last energies."""
import sys
import time

import numpy as np
import rebound

simulation = rebound.Simulation()
simulation.integrator = "ias15"
simulation.G = float(sys.argv[2])
for mass, x, y, z, vx, vy, vz in np.loadtxt(sys.argv[1], delimiter=",", skiprows=1):
    simulation.add(m=mass, x=x, y=y, z=z, vx=vx, vy=vy, vz=vz)

energy = simulation.energy()
began = time.perf_counter()
simulation.integrate(float(sys.argv[3]))
print(time.perf_counter() - began, energy, simulation.energy())
