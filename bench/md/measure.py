"""A Lennard-Jones melt of 32,000 atoms, 100 steps on two ranks, against LAMMPS with the same atoms.

LAMMPS's time is that of its steps alone; Muntin's is the whole of example-lennard-jones. Both keep
every pair within the cutoff, and their energies after the last step must agree to 1e-7.
"""
import re
from functools import partial
from pathlib import Path

from harness import Bench, Program, Report, Sample, Samples, Target, compare, near
from harness.programs import OPEN_MPI, output_of

CELLS, STEPS = 20, 100
SIDE = CELLS * (4 / 0.8442) ** (1 / 3)
EXPORT = """import sys, h5py, numpy
file = h5py.File(sys.argv[1])["VTKHDF"]
x, v = file["Points"][...], file["PointData/Velocities"][...]
ids = numpy.arange(1, len(x) + 1)
with open(sys.argv[2], "w") as data:
    print(f"atoms\\n\\n{len(x)} atoms\\n1 atom types", file=data)
    for axis in "xyz":
        print(0, sys.argv[3], f"{axis}lo {axis}hi", file=data)
    print("\\nAtoms\\n", file=data)
    numpy.savetxt(data, numpy.column_stack([ids, x]), "%d 1 %.17g %.17g %.17g")
    print("\\nVelocities\\n", file=data)
    numpy.savetxt(data, numpy.column_stack([ids, v]), "%d %.17g %.17g %.17g")"""
SCRIPT = f"""units lj
atom_modify sort 20 0
read_data ${{atoms}}
mass 1 1
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
pair_modify shift yes
neighbor ${{skin}} bin
neigh_modify every 1 delay 0 check yes
fix 1 all nve
run {STEPS}
print "energy $(etotal:%.12f)"
"""


def measure(bench: Bench) -> Report:
    bench.need_packages("lammps", "python3-h5py")
    melt = partial(bench.muntin("example-lennard-jones").whole_run, "--cells", CELLS, ranks=2)
    start, atoms, script = (bench.scratch / name for name in ("start.vtkhdf", "atoms", "melt"))
    melt("--steps", 0, "--output", start)
    output_of(["/usr/bin/python3", "-c", EXPORT, start, atoms, SIDE])
    script.write_text(SCRIPT)

    def muntin() -> Samples:
        summary = melt("--steps", STEPS, "--output", "none").summary
        return {"time": Sample(summary["seconds"], summary["energy_end"])}

    def lammps(skin: float) -> Samples:
        printed = Program(Path("lmp"), OPEN_MPI, True).output(
            "-sf", "opt", "-log", "none", "-in", script, "-var", "atoms", atoms, "-var", "skin",
            skin, ranks=2)
        seconds, energy = (float(re.findall(rf"(?m)^{start} (\S+)", printed)[0])
                           for start in ("Loop time of", "energy"))
        return {"time": Sample(seconds, energy)}

    return Report(compare(muntin, {f"skin {skin}": partial(lammps, skin) for skin in (0.3, 0.5)},
                          {"time": Target(floor=1, goal=1.7, against="LAMMPS",
                                          floats="search for candidate pairs is")},
                          near(lammps(0.3)["time"].answer, 1e-7)))
