"""Measures muntin-fem against known answers. As a program, rewrites the tables of a page."""
import csv
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import yaml
from fem_cases import ring, write_case
from fem_lattices import dimension_of, lattice, level_of, onto_sphere, warp
from fem_manufactured import ORTHOTROPIC, nonlinear_wave, orthotropic_wave, turned_wave
from launch import DATA, ROOT, summary

CASES = ROOT / "apps" / "fem" / "cases"
MESHES = DATA / "meshes"
INDEX = (MESHES / "INDEX.tsv").read_text().splitlines() if DATA.is_dir() else []
ROWS = {row["file"]: row for row in csv.DictReader(INDEX, delimiter="\t")}
FLAT_OR_SOLID = [name for name, row in ROWS.items() if "surface-in-3d" not in row["traits"]]

# For each case: what is measured, where the summary has it, the answer and the tolerance. The
# reactions are those of statics: the load times its projected area.
BENCHMARKS = {
    "t2": [("T at x = 0.1", ("probes", "B", "temperature"), 927.004, 1e-5)],
    "t3": [("T at x = 0.08, t = 32", ("probes", "B", "temperature"), 36.603, 0.01)],
    "t4": [("T at (0.6, 0.2)", ("probes", "E", "temperature"), 18.2538, 0.01)],
    "bar": [("T at x = 0.5", ("probes", "middle", "temperature"), math.sqrt(2.5) - 1, 1e-6),
            ("heat in at x = 1", ("reactions", "driven"), 1.5, 1e-6)],
    "disc": [("σ radial at the centre", ("probes", "centre", "stress", 0), 129.525e6, 0.005),
             ("σ hoop at the centre", ("probes", "centre", "stress", 2), 129.525e6, 0.005)],
    "cantilever": [(f"bending frequency {k + 1}", ("frequencies", 2 * k),
                    root**2 * math.sqrt(210e9 * 0.01**2 / 12 / 7850) / (2 * math.pi), 0.005)
                   for k, root in enumerate((1.87510, 4.69409, 7.85476))],
    "le1": [("σyy at (2, 0)", ("probes", "D", "stress", 1), 92.7e6, 0.02),
            ("reaction y on CD", ("reactions", "CD", 1), -10e6 * 3.25, 1e-6)],
    "le10": [("σyy at (2, 0, 0.3)", ("probes", "D", "stress", 1), -5.38e6, 0.02),
             ("reaction z on the midline", ("reactions", "midline", 2),
              1e6 * math.pi / 4 * (3.25 * 2.75 - 2), 1e-5)],
    "cook": [("uy at (48, 52)", ("probes", "middle", "displacement", 1), 23.96, 0.01),
             ("reaction y on the clamp", ("reactions", "clamped", 1), -1, 1e-6)]}

PATCH_TOLERANCE = 1e-9
SURFACES = ["tri3", "tri6", "quad4", "quad8", "quad9"]
KINDS = ["line2", "line3", *SURFACES, "tet4", "tet10", "hex8", "hex20", "hex27", "prism6",
         "prism15", "prism18", "pyramid5", "pyramid13", "pyramid14", "tri3 quad4", "tri6 quad9",
         "hex8 prism6 pyramid5", "hex20 prism15 pyramid13", "hex27 prism18 pyramid14"]
STUDIES = ([(kinds, "heat") for kinds in KINDS] + [(kinds, "sphere") for kinds in SURFACES]
           + [(kinds, "elasticity") for kinds in KINDS if not kinds.startswith("line")])

# For each study: the elements, the order in theory, and the case on a lattice of a given size.
ISOTROPIC = {"young": 2.6, "poisson": 0.3}
FURTHER_STUDIES = {
    "nonlinear transient heat, step ∝ h": ("quad4", 2, lambda size: nonlinear_wave(0.5 / size)),
    "nonlinear transient heat, step ∝ h²": ("tri6", 3, lambda size: nonlinear_wave(0.5 / size**2)),
    "orthotropic solid": ("hex20", 3, lambda _: orthotropic_wave("elasticity")),
    "orthotropic plane stress": ("tri6", 3, lambda _: orthotropic_wave("plane-stress")),
    "orthotropic plane strain": ("quad4", 2, lambda _: orthotropic_wave("plane-strain")),
    "axisymmetric": ("tri3", 2, lambda _: turned_wave(ISOTROPIC)),
    "axisymmetric, ν = 0.49": ("quad4", 2, lambda _: turned_wave({**ISOTROPIC, "poisson": 0.49})),
    "axisymmetric and orthotropic": ("tri6", 3, lambda _: turned_wave(ORTHOTROPIC))}


def solve(case, *options, ranks=1):
    return summary("muntin-fem", "solve", case, *options, "--output", "none", ranks=ranks,
                   threads=1)


def benchmark(name):
    """The unknowns, and each of the case's measures."""
    options = []
    mesh = CASES / yaml.safe_load((CASES / f"{name}.yaml").read_text())["mesh"]
    if not mesh.exists():
        subprocess.run(["gmsh", "-3", "-order", "2", "-v", "1", mesh.with_suffix(".geo"), "-o",
                        "mesh.msh"], check=True, timeout=120)
        options = ["--mesh", "mesh.msh"]
    result, values = solve(CASES / f"{name}.yaml", *options), []
    for _, path, _, _ in BENCHMARKS[name]:
        value = result
        for key in path:
            value = value[key]
        values.append(value)
    return result["unknowns"], values


def elastic_case(displacement, body_force=None, **boundaries):
    """Lamé's constants are 1.5 and 1."""
    forces = {"body_force": body_force} if body_force else {}
    return {"physics": "elasticity" if len(displacement) == 3 else "plane-strain",
            "material": {"young": 2.6, "poisson": 0.3, **forces}, "exact": displacement,
            "order": 1,
            "boundaries": {"*": dict(zip(("ux", "uy", "uz"), displacement)), **boundaries}}


def patch_error(name, physics, refine, ranks=1):
    """The root mean square error of a linear field of order one, given on the outer boundary."""
    measure, dimension = float(ROWS[name]["measure"]), int(ROWS[name]["dimension"])
    fields = [f"1 + ({slopes}) / {measure ** (1 / dimension)}"
              for slopes in ("2*x - 3*y + 5*z", "x + 4*y - 2*z", "3*z - y - 4*x")]
    keys = (elastic_case(fields[:dimension]) if physics == "elasticity" else
            {"boundaries": {"*": {"temperature": fields[0]}}, "exact": fields[0]})
    case = write_case(MESHES / name, tolerance=1e-13, **keys)
    return solve(case, "--refine", refine, ranks=ranks)["error_l2"] / measure ** 0.5


def manufactured_case(physics, dimension):
    """A plane wave, with its flux or traction on the side x = 0; or a harmonic on the sphere."""
    if physics == "sphere":
        return {"material": {"conductivity": 1, "source": "12*x*y*z"}, "exact": "x*y*z",
                "boundaries": {"*": {"temperature": "x*y*z"}}}
    wave = np.array([1.3, -1.1, 0.9])[:dimension]
    phase = " + ".join(f"({k})*{axis}" for k, axis in zip(wave, "xyz")) + " + 0.4"

    def times(amplitudes, function):
        return [f"({amplitude})*{function}({phase})" for amplitude in amplitudes]

    if physics == "heat":
        exact, source = times([1, wave @ wave], "sin")
        return {"material": {"conductivity": 1, "source": source}, "exact": exact,
                "boundaries": {"*": {"temperature": exact},
                               2: {"flux": times([-wave[0]], "cos")[0]}}}
    size = np.array([1, 0.5, -0.7])[:dimension]
    stress = 1.5 * (size @ wave) * np.eye(dimension) + np.outer(size, wave) + np.outer(wave, size)
    return elastic_case(times(size, "sin"), times(stress @ wave, "sin"),
                        **{"2": {"traction": times(-stress[0], "cos")}})


def expected_order(kinds):
    return 3 if level_of(kinds.split()[0]) else 2


def convergence(kinds, physics, scale=1):
    """The finer mesh's unknowns and L2 error, and the order seen from a mesh twice as coarse. Mixed
    meshes are made finer by --refine, and the others by a finer lattice."""
    mixed, dimension = " " in kinds, dimension_of(kinds.split()[0])
    size = scale * (8 if dimension < 3 else 4 if expected_order(kinds) == 2 else 2)
    results = []
    for level in (0, 1):
        mesh = lattice(kinds.split(), size if mixed else size << level,
                       onto_sphere if physics == "sphere" else warp)
        case = write_case(mesh, tolerance=1e-12, **manufactured_case(physics, dimension))
        results.append(solve(case, "--refine", level if mixed else 0))
    coarse, fine = results
    return fine["unknowns"], fine["error_l2"], math.log2(coarse["error_l2"] / fine["error_l2"])


def further_convergence(study, scale=1):
    """The finer mesh's L2 error, and the order seen from a mesh twice as coarse."""
    kind, order, make_case = FURTHER_STUDIES[study]
    size = scale * (2 if dimension_of(kind) == 3 else 8 if order == 2 else 4)
    coarse, fine = (solve(write_case(lattice([kind], n, warp), **make_case(n)))["error_l2"]
                    for n in (size, 2 * size))
    return fine, math.log2(coarse / fine)


def sector_and_ring(solid):
    """The results in a sector of 30 degrees with slanted supports, and in the ring of twelve such.
    A pressure that varies round the bore loads both."""
    results = []
    for sectors in (1, 12):
        held = {"cuts": {"normal": 0}} if sectors == 1 else {"on_x": {"uy": 0}, "on_y": {"ux": 0}}
        case = write_case(
            ring(sectors, solid), physics="elasticity" if solid else "plane-strain",
            material=ISOTROPIC, tolerance=1e-12, probes={"cut": [0.75 * math.sqrt(3), 0.75, 0]},
            boundaries={"bore": {"pressure": "(2 + cos(12*atan2(y, x)))*(1 + z)"}, **held,
                        **({"base": {"uz": 0}} if solid else {})})
        results.append(solve(case))
    return results


def benchmark_rows():
    yield "case", "unknowns", "quantity", "Muntin", "answer", "difference", "allowed", "passes"
    for name, measures in BENCHMARKS.items():
        unknowns, values = benchmark(name)
        for (quantity, _, answer, allowed), value in zip(measures, values):
            difference = value / answer - 1
            yield (f"`{name}`", f"{unknowns:,}", quantity, f"{value:.6g}", f"{answer:.6g}",
                   f"{100 * difference:+.4f}%", f"{100 * allowed:g}%", abs(difference) <= allowed)


def patch_rows():
    yield "physics", "`--refine`", "meshes", "largest error", "passes"
    for physics in ("heat", "elasticity"):
        for refine in (0, 1):
            worst = max(patch_error(name, physics, refine) for name in FLAT_OR_SOLID)
            yield physics, refine, len(FLAT_OR_SOLID), f"{worst:.0e}", worst < PATCH_TOLERANCE


def order_rows():
    columns = ("heat", "elasticity", "sphere")
    yield "elements", "theory", "heat", "elasticity", "heat on a sphere", "passes"
    for kinds in KINDS:
        found = {physics: convergence(kinds, physics, scale=2)
                 for physics in columns if (kinds, physics) in STUDIES}
        yield (kinds.replace(" ", ", "), expected_order(kinds),
               *("{2:.2f} ({1:.1e})".format(*found[physics]) if physics in found else ""
                 for physics in columns),
               all(abs(order - expected_order(kinds)) < 0.15 for _, _, order in found.values()))


def further_rows():
    yield "case", "elements", "theory", "order", "passes"
    for study, (kind, theory, _) in FURTHER_STUDIES.items():
        error, order = further_convergence(study, scale=2)
        yield study, kind, theory, f"{order:.2f} ({error:.1e})", abs(order - theory) < 0.15


def sector_rows():
    yield "body", "sector's unknowns", "ring's unknowns", "difference", "passes"
    for solid in (False, True):
        results = sector_and_ring(solid)
        part, whole = (np.array(result["probes"]["cut"]["displacement"]) for result in results)
        difference = np.linalg.norm(part - whole) / np.linalg.norm(whole)
        yield ("solid" if solid else "plane strain", *(f"{r['unknowns']:,}" for r in results),
               f"{difference:.0e}", difference < 1e-9)


def rewrite(page):
    """Replaces the tables of a page in turn, and says whether all their rows pass."""
    tables = iter([benchmark_rows, patch_rows, order_rows, further_rows, sector_rows])
    paragraphs, passed = page.read_text().rstrip().split("\n\n"), True
    for at in [at for at, text in enumerate(paragraphs) if text.startswith("|")]:
        make_rows = next(tables)
        if make_rows is patch_rows and not FLAT_OR_SOLID:
            print(f"No meshes in {MESHES}, so the patch tests' table stays as it is.\n")
            continue
        head, *rows = make_rows()
        passed &= all(row[-1] for row in rows)
        lines = [head, ["---"] * len(head),
                 *([*row[:-1], "yes" if row[-1] else "**no**"] for row in rows)]
        paragraphs[at] = "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
        print(paragraphs[at], end="\n\n", flush=True)
    page.write_text("\n\n".join(paragraphs) + "\n")
    return passed


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(0 if rewrite(target) else 1)
