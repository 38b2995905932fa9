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
                    ("muntin.SDIRK2, .* not 'rk4'",
                     lambda: muntin.integrator([u], [u], method="rk4")),
                    ("size must be a whole number", lambda: ctx.grid(size=(4.5, 4))),
                    ("x, y and z", lambda: mesh.hold("*", u, function=lambda x, y: 0)),
                    ("needs a degree", lambda: mesh.element_loop(2, lambda at: at.weight)),
                    ("give reduces", lambda: mesh.element_loop(2, print, degree=1, integrates=1)),
                    ("must be a Matrix", lambda: mesh.element_loop(2, print, matrix=u))):
                with pytest.raises((muntin.Error, TypeError, ValueError), match=message):
                    mistake()
            ctx.team_allreduce([1, 2], two, 2, DOUBLE, SUM)
            assert list(two) == [2, 4]
    """, ranks=2)


def test_a_short_array_is_refused_and_one_of_full_length_is_taken():
    solvers.passes("""
        import pytest
        from functools import partial
        ENTRY, BYTE = dict(type=muntin.DOUBLE, components=1), muntin.BYTE

        def each_list_must_be_whole(call, **lists):
            for name, items in lists.items():
                with pytest.raises(ValueError, match=f"^{name.rstrip('_')} needs"):
                    call(**{**lists, name: items[:-1]})
            return call(**lists)

        def triangle(nodes, **more):
            block = dict(shape=muntin.TRI3, tags=[1], nodes=nodes)
            return ctx.mesh("a triangle", node_tags=[1, 2, 3], blocks=[block], **more)

        def rate(at, u, out):
            out[at.first:at.end] = 1

        with muntin.start([]) as ctx:
            mesh = each_list_must_be_whole(triangle, nodes=[1, 2, 3],
                                           coordinates=[0, 0, 0, 1, 0, 0, 0, 1, 0])
            assert mesh.measure(None) == pytest.approx(0.5)
            nodes = mesh.nodes()
            u, v, flags = nodes.field("u"), nodes.field("v"), nodes.field("flags", BYTE)
            matrix = each_list_must_be_whole(nodes.matrix, offsets=[0, 1, 2, 3], columns=[0, 1, 2],
                                             values=[1, 2, 3])
            u.fill(1)
            matrix.apply(u, v)
            assert v.sum() == 6
            each_list_must_be_whole(partial(ctx.graph_partition, ids=[0, 1], parts=2),
                                    owners=np.zeros(2, "i4"), offsets=[0, 1, 2], neighbors=[1, 0],
                                    weights=[1, 1], edge_weights=[1, 1])
            transfer = each_list_must_be_whole(
                partial(ctx.transfer, source=nodes, target=nodes, fields=1),
                entries=[ENTRY], source_ids=[2, 1, 0])
            each_list_must_be_whole(transfer.forward, to=[u], from_=[v])
            assert u.sum() == 6
            exchange = nodes.plan().exchange(entries=[ENTRY])
            with pytest.raises(ValueError, match="needs 3 items of float64"):
                exchange.begin([np.zeros(2)])
            each_list_must_be_whole(exchange.begin, arrays=[np.zeros(3)])
            exchange.end()
            for make in (partial(muntin.integrator, [u], [v], rate=print),
                         nodes.loop(rate, reads=u, writes=v).integrator):
                each_list_must_be_whole(make, held=[flags])
            each_list_must_be_whole(partial(matrix.operator().eigen_solve, None, vectors=[u]),
                                    values=np.zeros(1), roundings=np.zeros(1))
            each_list_must_be_whole(partial(mesh.element, 2, 0), nodes=np.zeros(3, "i8"))
            each_list_must_be_whole(partial(muntin.connected_components, 3, 1), ends=[0, 2],
                                    labels=np.zeros(3, "i4"))
            each_list_must_be_whole(partial(ctx.dense(rows=2, columns=3).apply, False),
                                    x=[1, 2, 3], y=np.zeros(2))
            each_list_must_be_whole(partial(nodes.accumulator(2).add, 0, 1), ids=[0], terms=[1, 2])
            raster = ctx.raster_png("a.png", 2, 1)
            each_list_must_be_whole(partial(raster.put, 0, 1), values=np.zeros(6, "u1"))
            raster.close()
    """)


def test_a_misspelt_name_gets_the_similar_ones():
    done = solvers.run(solvers.write("""
        with muntin.start() as ctx:
            muntin.SDIRK
    """))
    assert done.returncode == 1 and "similar: SDIRK4, SDIRK2" in done.stderr, done.stderr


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
