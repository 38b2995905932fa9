"""-div grad u + k u^2 = k x^4 - 2 by Newton's method. Second-order elements hold u = x^2."""
import muntin


@muntin.compiled
def balance(at, u, k):
    g, value, slope = at.gradient, u.value, u.gradient
    for e in range(at.lanes):
        if value[e] < -50:
            raise muntin.OutOfRange("u is far below zero")
        source = k * (value[e] ** 2 - at.position[0, e] ** 4) + 2
        for a in range(at.nodes):
            flux = g[a, 0, e] * slope[0, e] + g[a, 1, e] * slope[1, e]
            at.vector[a, e] += at.weight[e] * (flux + at.value[a] * source)
            for b in range(at.nodes):  # even where no matrix is wanted
                dot = g[a, 0, e] * g[b, 0, e] + g[a, 1, e] * g[b, 1, e]
                mass = at.value[a] * at.value[b]
                at.matrix[a, b, e] += at.weight[e] * (dot + 2 * k * value[e] * mass)


with muntin.start() as ctx:
    settings = ctx.option_newton("newton")
    mesh = ctx.mesh_read(ctx.argument("MESH", "a Gmsh file")).refine(2).raise_order()
    mesh.partition()
    u, residual = (mesh.nodes().field(name, muntin.DOUBLE, 1) for name in ("u", "residual"))
    held = mesh.hold("*", u, function=lambda x, y, z: x * x)
    loop = mesh.group_loop(None, balance, degree=6, reads=u, args=1.0, vector=residual,
                           matrix=mesh.matrix(1))
    loop.args = 20
    newton = u.newton(loop=loop, held=held, **settings)
    assert newton.solve(), newton.outcome()
    residual.edit()[:] = u.view() - mesh.coordinates().view()[:, 0] ** 2
    ctx.report("error", residual.norm(muntin.NORM_MAX))
    muntin.field_write_result([u])
    u.fill(-100)
    assert not newton.solve() and "far below zero" in newton.outcome()
