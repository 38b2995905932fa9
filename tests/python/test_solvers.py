"""The Python package with NumPy kernels: views, errors and several problems in turn."""
import launch
import pytest
import solvers


def test_numpy_heat_has_the_digest_of_c():
    text = (solvers.EXAMPLES / "heat.py").read_text()
    assert len(text.splitlines()) <= 30
    options = "--size", "40x24", "--steps", 9
    found = solvers.summary(solvers.write(text.replace("@muntin.compiled", "")), *options,
                            ranks=2, threads=2)
    assert found["digest"] == launch.summary("example-heat", *options)["digest"]


def test_no_view_outlives_its_memory():
    solvers.passes("""
        import pytest
        kept = []

        def double(at, old, new):
            kept.append(old[0, 0])
            new[0, 0] = 2 * old[0, 0]

        def derived(field):
            view = field.view()
            return [view, view[1:], view.T, view.reshape(view.shape), np.flip(view),
                    np.broadcast_arrays(view, 0)[0], np.add(view, 0, out=field.edit())]

        def check(views):
            for view in views:
                for use in np.sum, np.asarray, lambda v: v[0], lambda v: v + 1, lambda v: v.max():
                    with pytest.raises(muntin.StaleView):
                        use(view)

        with muntin.start([]) as ctx:
            grid = ctx.grid(size=(8, 6))
            u, v = grid.field("u"), grid.field("v")
            u.edit()[...] = np.arange(48).reshape(8, 6)
            assert (u.sum(), u.view()[7, 0], u.extrema()[1].position[:2]) == (1128, 42, (7.5, 5.5))
            copy = np.asarray(u.view())
            for array in copy, u.view():
                with pytest.raises(ValueError, match="read-only"):
                    array[0, 0] = 1
            atoms = ctx.particles(count=5)
            tree = ctx.adaptive(size=(16, 16), levels=2)
            w = tree.field("w")
            tree.fill(w, lambda x, y: x > 8)
            loop, tags = grid.loop(double, updates=u), tree.gradient_tags(w, 0, 0.1, 0)
            for field, change in ((u, lambda: loop.iterate(2)), (w, lambda: tree.regrid(tags)),
                                  (atoms.positions(), atoms.update), (u, u.destroy)):
                views = derived(field)
                change()
                check(views)
            for dead in u.sum, lambda: loop.iterate(1):
                with pytest.raises(muntin.Error, match="has ended"):
                    dead()
            views = derived(v)
        check(views + kept)
        assert copy.sum() == 1128
        with pytest.raises(muntin.Error, match="its Context has ended"):
            v.view()
    """)


def test_problems_follow_one_another_and_outlive_errors():
    solvers.passes("""
        import pytest

        def laplacian(at, u, out):
            out[0] = (2 * u[0] - u[-1] - u[1]) / at.spacing[0] ** 2

        for n in 16, 32:
            with pytest.raises(muntin.Error, match="--n"), muntin.start(["--n", "x"]) as ctx:
                ctx.option_int("n", 0, "cells")
                ctx.options_close()
            with muntin.start(["--n", n, "--m", 2 * n]) as ctx:
                ctx.options_allow_late()
                for name in "nm":
                    cells = ctx.option_int(name, 0, "cells")
                    grid = ctx.grid(size=cells, upper=1, boundary=muntin.ODD)
                    u, f = grid.field("u"), grid.field("f")
                    grid.fill(f, lambda x: np.sin(np.pi * x))
                    assert grid.loop(laplacian, reads=u, writes=f).solver().solve(f, u)
                    eigenvalue = (2 * cells * np.sin(np.pi / 2 / cells)) ** 2
                    assert np.allclose(u.view() * eigenvalue, f.view(), rtol=1e-7)
                    with pytest.raises(ValueError, match="2 sides, not 1"):
                        grid.field("v", sides=[muntin.ODD])
    """)


@pytest.mark.parametrize("text, status, message", [
    ("if ctx.rank() == 1: [][1]", 1, "IndexError"),
    ("if ctx.rank() == 0: raise SystemExit('no input')", 1, "solver: no input"),
    ("ctx.mesh_read('absent.msh')", 2, "absent.msh"),
])
def test_an_error_on_one_rank_ends_all(text, status, message):
    done = solvers.run(solvers.write(f"""
        with muntin.start() as ctx:
            {text}
            ctx.grid(size=8).field("u").sum()
    """), ranks=2)
    assert (done.returncode, done.stderr.count(message)) == (status, 1), done.stderr


def test_a_mistake_in_a_call_is_refused_before_c_meets_it():
    solvers.passes(f"""
        import pytest
        SUM, DOUBLE = muntin.SUM, muntin.DOUBLE

        with muntin.start([]) as ctx:
            assert ctx.option_newton("n", residual=print)["residual"] is print
            mesh = ctx.mesh_read({str(launch.ROOT / "examples" / "square.msh")!r})
            x, two = mesh.coordinates(), np.zeros(2)
            u, gone = (mesh.nodes().field(name, DOUBLE, 1) for name in "uv")
            run = ctx.run_open(2)
            run.track(gone)
            gone.destroy()
            for message, mistake in (
                    ("Field has ended", run.step),
                    ("take 3 param", lambda: x.layout().loop(lambda at, u: 0, updates=u)),
                    ("2 axes", lambda: ctx.grid(size=(4, 4), lower=-1)),
                    ("mine needs 2", lambda: ctx.team_allreduce([1], two, 2, DOUBLE, SUM)),
                    ("of int32", lambda: ctx.team_allreduce([1], two, 1, muntin.INT32, SUM)),
                    ("all needs 4", lambda: ctx.team_allgather(two, 2, two, None, DOUBLE)),
                    ("points needs 6", lambda: mesh.probes(2, [0.5, 0.5, 0])),
                    ("values needs 3", lambda: mesh.probes(1, [0.5, 0.5, 0]).evaluate(x, two)),
                    ("rates needs 2", lambda: muntin.integrator([u, x], [u], rate=print)),
                    ("time is written", lambda: muntin.integrator([u], [u], time=0.0)),
                    ("must be a Matrix", lambda: mesh.element_loop(2, print, matrix=u))):
                with pytest.raises((muntin.Error, TypeError, ValueError), match=message):
                    mistake()
            ctx.team_allreduce([1, 2], two, 2, DOUBLE, SUM)
            assert list(two) == [2, 4]
    """, ranks=2)


@pytest.mark.parametrize("package, ranks, lacking", [
    ("cffi", 1, "True"), ("numba", 3, "True"),
    ("cffi", 2, "'1' in map(os.getenv, ('PMI_RANK', 'PMIX_RANK'))")])
def test_a_missing_package_gets_one_line(package, ranks, lacking):
    done = solvers.run(solvers.write(f"""
        import os, sys
        if {lacking}:
            sys.modules[{package!r}] = None
            muntin.compiled(print)
        with muntin.start() as ctx:
            ctx.grid(size=8).field("u").sum()
    """), ranks=ranks)
    said = [line for line in done.stderr.splitlines() if "will run slowly" not in line]
    assert done.returncode == 1 and len(said) == 1, done.stderr
    assert f"pip install {package}" in said[0]
