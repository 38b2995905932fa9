"""The examples, and both kinds of kernel on every container, with their slips and exceptions."""
import shutil
import textwrap

import launch
import pytest
import solvers
from manual import code_blocks

SQUARE = launch.ROOT / "examples" / "square.msh"
both_kinds = pytest.mark.parametrize("compiled", [False, True], ids=["numpy", "compiled"])


@pytest.mark.parametrize("name, options, key, answer, error", [
    ("membrane", [SQUARE, "--refine", 6], "volume", 0.035144, 1e-4),  # a sine series
    ("lennard_jones", "--cells 4 --steps 5 --temperature 0".split(), "energy_end", -6.33281, 1e-4),
    ("sweep", "--points 100 --paths 10000".split(), "rms_error", 0.005, 0.005),
    ("blast", "--time 0.04".split(), "shock_radius", 0.2008, 0.004),  # Sedov
])
def test_an_example_gives_the_known_answer_and_the_bits_of_c(name, options, key, answer, error):
    found = solvers.summary(solvers.EXAMPLES / f"{name}.py", *options, ranks=2)
    assert found[key] == pytest.approx(answer, abs=error)
    in_c = launch.summary(f"example-{name.replace('_', '-')}", *options)
    assert (found.keys(), found["digest"]) == (in_c.keys(), in_c["digest"])


@pytest.mark.parametrize("ranks", [1, 2, 3])
@pytest.mark.parametrize("threads", [1, 2])
def test_heat_has_the_digest_of_c(ranks, threads):
    options = "--size", "160x112", "--steps", 21
    found = solvers.summary(solvers.EXAMPLES / "heat.py", *options, ranks=ranks, threads=threads)
    assert found["digest"] == launch.summary("example-heat", *options)["digest"]


def test_checkpoints_restart_across_languages():
    script = shutil.copy(solvers.EXAMPLES / "heat.py", "example-heat.py")
    launch.summary("example-heat", "--size", 48, "--steps", 5, "--checkpoint", "a.h5")
    solvers.summary(script, "--size", 48, "--steps", 9, "--restart", "a.h5", "--checkpoint", "b.h5")
    found = launch.summary("example-heat", "--size", 48, "--steps", 14, "--restart", "b.h5")
    assert found["digest"] == launch.summary("example-heat", "--size", 48, "--steps", 14)["digest"]


@both_kinds
@pytest.mark.parametrize("body, messages", [
    ("new[0, 0] = u[1, 1]", ['"u"', "diagonal"]),
    ("new[0, 0] = u[2, 0]", ["halo"]),
    ("pass", ['"v"']),
    ("new[0, 0] = 0\n            if np.any(np.asarray(at.i == 15)): raise ValueError('too far')",
     ["Traceback", 'solver.py", line', "ValueError: too far"]),
], ids=["corner", "far", "unset", "exception"])
def test_a_slip_ends_the_job_with_its_cause(compiled, body, messages):
    done = solvers.run(solvers.write(f"""
        @kernel
        def slip(at, u, new):
            {body}

        with muntin.start() as ctx:
            grid = ctx.grid(size=(16, 8))
            u, v = grid.field("u"), grid.field("v")
            grid.fill(u, lambda x, y: x * y)
            grid.loop(slip, reads=u, writes=v).iterate(1)
            ctx.report("sum", v.sum())
    """, compiled), ranks=2, threads=2)
    assert (done.returncode, done.stdout) == (1, ""), done.stderr
    assert all(message in done.stderr for message in messages), done.stderr


@both_kinds
def test_every_kind_of_loop(compiled):
    solvers.passes(f"""
        import pytest

        @kernel
        def ramp(at, inside, ghost):
            ghost[0] = at.x

        @kernel
        def slope(at, u, total, factor):
            total[0] = factor * (u[1] - u[-1]) / 2

        @kernel
        def line_up(slots, x):
            for i in range(slots.first, slots.end):
                x[i, 0], x[i, 1:] = muntin.id_of(slots, i), 0

        @kernel
        def count(pairs, total):
            total[pairs.first:pairs.end] = pairs.start[1:] - pairs.start[:-1]

        @kernel
        def perimeter(cells, area, total):
            for c in range(cells.first, cells.end):
                area[c] = cells.volumes[c]
                total[c] = 0
                for f in range(cells.start[c], cells.start[c + 1]):
                    total[c] += cells.faces[f]["area"] * (cells.faces[f]["neighbor"] < 0)

        @kernel
        def moment(at, x, total):
            total += at.weight * x[0].value * x[1].gradient[1]

        @kernel
        def share(batch):
            batch.vectors[:] = 1 / batch.nodes.shape[1]

        @kernel
        def square(task, entry):
            entry[0] = task.terms[0] = task.number ** 2
            return np.arange(task.number)

        @kernel
        def give_up(task):
            if task.number == 2:
                raise muntin.TaskFailed("no root")

        with muntin.start([]) as ctx:
            grid = ctx.grid(size=12)
            u = grid.field("u", sides=[dict(kernel=ramp)] * 2)
            grid.fill(u, lambda x: x)
            loop = grid.loop(slope, reads=u, reduces=muntin.SUM, args=1.0)
            assert loop.evaluate(muntin.SUM) == 12
            loop.args = 0.5
            assert loop.evaluate(muntin.SUM) == 6

            atoms = ctx.particles(count=10, cutoff=1.5)
            atoms.layout().loop(line_up, writes=atoms.positions()).iterate(1)
            assert atoms.pair_loop(count, reduces=muntin.SUM).evaluate(muntin.SUM) == 18

            mesh = ctx.mesh_read({str(SQUARE)!r}).refine(2)
            mesh.add_faces(1)
            area = mesh.elements(2).field("area", muntin.DOUBLE, 1)
            rim = mesh.cell_loop(perimeter, writes=area, reduces=muntin.SUM).evaluate(muntin.SUM)
            assert (rim, area.sum()) == pytest.approx((4, 1))
            loop = mesh.element_loop(2, moment, degree=2, reads=mesh.coordinates(),
                                     reduces=muntin.SUM)
            assert loop.evaluate(muntin.SUM) == pytest.approx(0.5)
            load = mesh.nodes().field("load", muntin.DOUBLE, 1)
            mesh.element_loop(2, share, vector=load).iterate(1)
            assert load.sum() == pytest.approx(mesh.elements(2).total())

            sizes = []
            farm = ctx.farm(square, tasks=5, sums=1, fields=dict(squares=(muntin.INT64, 1)),
                            collect=lambda task, result: sizes.append(len(result) // 8))
            farm.run()
            assert farm.sum(0) == farm.fields["squares"].sum() == 30
            assert sizes == ([] if ctx.rank() else [0, 1, 2, 3, 4])

            def triple(x, y):
                y.edit()[:] = 3 * x.view()
            copy = mesh.nodes().field("copy", muntin.DOUBLE, 1)
            assert mesh.nodes().operator(apply=triple).solver(None).solve(load, copy)
            assert 3 * copy.sum() == pytest.approx(load.sum())

        with pytest.raises(muntin.Error, match="no root"), muntin.start([]) as ctx:
            ctx.farm(give_up, tasks=4).run()
    """, compiled, ranks=2)


def test_newton_finds_a_known_answer_with_one_digest():
    script = launch.ROOT / "tests" / "python" / "reaction.py"
    one, three = (solvers.summary(script, SQUARE, ranks=n, threads=4 - n) for n in (1, 3))
    assert one["error"] < 1e-9 and one["digest"] == three["digest"]


def test_the_manuals_programs_give_what_it_says():
    blocks = code_blocks("docs/python.md", "python")
    front, on_a_mesh = (code for code in blocks if code.startswith("import muntin"))
    found = solvers.summary(solvers.write(front), ranks=2)
    assert found["speed"] == pytest.approx(2 - 1.5 / 75, abs=0.005)  # Bramson's delay, at t = 75
    integral = textwrap.indent(next(code for code in blocks if "def square" in code), "    ")
    linear = on_a_mesh.replace("args=10.0", "args=0.0")
    found = solvers.summary(solvers.write(linear + integral), SQUARE)
    assert found["norm"] == pytest.approx(0.0412615, rel=2e-3)  # a sine series


def test_a_value_that_changes_after_compilation_is_refused():
    solvers.passes("""
        import pytest, types
        dt, table, pair, case = 1.0, np.ones(2), (1.0, 2.0), types.ModuleType("case")
        case.k = inner = deep = 1.0
        helper = kernel(lambda: deep)

        @kernel
        def residual(at, u, f):
            f[0] = u[0] - dt * table[0] * pair[0] * case.k * helper() * (lambda: inner)()

        with muntin.start([]) as ctx:
            grid = ctx.grid(size=8)
            u = grid.field("u")
            loop = grid.loop(residual, reads_pointwise=u, writes=grid.field("f"))
            newton, later = u.newton(loop=loop), u.newton()
            later.add_loop(loop)
            for name, other in {"dt": "0.5", "table[0]": "2", "pair": "2.0, 2.0", "case.k": "2",
                                "inner": "2", "deep": "2", "helper": "kernel(lambda: 2.0)"}.items():
                was = eval(name)
                exec(f"{name} = {other}")
                for use in newton.solve, later.solve, lambda: loop.iterate(1):
                    with pytest.raises(muntin.Error, match="compiled with.* " + name[:4]):
                        use()
                exec(f"{name} = was")
            assert newton.solve() and u.sum() == pytest.approx(8)

            def plain():
                return 1.0
            with pytest.raises(muntin.Error, match="calls plain, which needs @muntin.compiled"):
                grid.loop(kernel(lambda at: plain()))
    """, compiled=True)


@pytest.mark.parametrize("first", [True, False], ids=["mpi4py first", "muntin first"])
def test_mpi4py_shares_the_ranks_or_is_refused(first):
    pytest.importorskip("mpi4py")
    done = solvers.run(solvers.write(f"""
        if {first}:
            from mpi4py import MPI
        with muntin.start(comm=MPI.COMM_WORLD if {first} else None) as ctx:
            from mpi4py import MPI
            assert ctx.ranks() == MPI.Comm.f2py(ctx.comm_fortran()).allreduce(1) == 2
    """), ranks=2)
    vendor = solvers.run(solvers.write("""
        import mpi4py
        mpi4py.rc.initialize = False
        from mpi4py import MPI
        print(MPI.get_vendor()[0], end="")
    """)).stdout
    if (vendor == "Open MPI") == launch.OPEN_MPI:
        assert done.returncode == 0, done.stderr
    else:
        assert (done.returncode, done.stderr.count(f"mpi4py uses {vendor}")) == (1, 1), done.stderr


@both_kinds
def test_two_time_levels_rotate_and_restart(compiled):
    """At a Courant number of 1, leapfrog moves any shape by one cell a step."""
    script = solvers.write("""
        @kernel
        def leap(at, u, old, new):
            new[0] = u[-1] + u[1] - old[0]

        with muntin.start() as ctx:
            steps = ctx.option_steps(1)
            grid = ctx.grid(size=(64,), boundary=muntin.PERIODIC)
            u, old, exact = grid.field("u"), grid.field("old"), grid.field("exact")
            grid.fill(old, lambda x: (x + 1) % 64)
            grid.fill(u, lambda x: x % 64)
            run = ctx.run_open(steps)
            run.track(u)
            run.track(old)
            step = grid.loop(leap, rotates=(u, old))
            while batch := run.next():
                step.iterate(batch)
            grid.fill(exact, lambda x: (x - steps) % 64)
            assert u.dot(exact) == u.dot(u) == exact.dot(exact)
    """, compiled)
    solvers.summary(script, "--steps", 9, "--checkpoint", "a.h5")
    solvers.summary(script, "--steps", 22, "--restart", "a.h5", ranks=3)
