"""The expected values of program_levels."""
import numpy as np

PROGRAM = "program_levels"
CELLS = np.array([12, 12, 4])


def heights(places, dimension):
    return places[..., :dimension] @ 100.0**np.arange(dimension)


def bounds(dimension):
    """Along the axes that it lacks, a grid is one coarse cell wide."""
    return [end for axis in range(3)
            for end in ((axis + 1, axis + 1 + 4 * CELLS[axis]) if axis < dimension else (-2, 2))]
