"""Prints the median and 99th-percentile errors of Muntin's forces and then of the peer's."""
import sys

import numpy as np

SAMPLE = 3000

bodies, softening = np.load(sys.argv[1]), float(sys.argv[3])
x, mass = np.ascontiguousarray(bodies["Coordinates"].T), bodies["Masses"]
sample = np.random.default_rng(1).choice(len(mass), SAMPLE, replace=False)
exact = np.empty((SAMPLE, 3))
for row, target in enumerate(sample):
    apart = x - x[:, target, None]
    squared = np.einsum("ij,ij->j", apart, apart) + softening**2
    exact[row] = apart @ (mass / (squared * np.sqrt(squared)))
for forces in bodies["Acceleration"], np.load(sys.argv[2]):
    errors = np.linalg.norm(forces[sample] - exact, axis=1) / np.linalg.norm(exact, axis=1)
    print(*np.percentile(errors, [50, 99]))
