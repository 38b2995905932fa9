"""The options and the expected values of program_grid_files."""
import numpy as np

PROGRAM = "program_grid_files"


def options(size, location=0, periodic=False, components=1):
    cells = [f"--n{axis}={count}" for axis, count in zip("xyz", size)]
    return [*cells, f"--location={location}", f"--components={components}",
            *["--periodic"] * periodic]


def heights(size, location=0, periodic=False, components=1):
    """Cells are 4 wide, and the lower corner is (1, 2, 3)."""
    axes = []
    for axis, cells in enumerate(size):
        staggered = location >> axis & 1
        index = np.arange(cells + (staggered and not periodic))
        axes.append(100**axis * (axis + 1 + 4 * index + 2 * (1 - staggered)))
    values = sum(np.meshgrid(*axes[::-1], indexing="ij"))
    return np.stack([values] * components, axis=-1) if components > 1 else values
