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


def test_a_missing_package_gets_one_line():
    done = solvers.run(solvers.write("import sys; sys.modules['cffi'] = None; muntin.start()"))
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert "pip install cffi" in done.stderr
