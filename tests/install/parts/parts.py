"""parts.c in Python."""
import muntin
import numpy as np

with muntin.start() as ctx:
    grid = ctx.grid(size=(18, 8), upper=(2 * np.pi, 2 * np.pi), boundary=muntin.PERIODIC)
    f, u = grid.field("f"), grid.field("u")
    grid.fill(f, lambda x, y: 9 * np.sin(3 * x))
    u.fft().poisson(f, u, spectral=True)
    ctx.report("peak", u.norm(muntin.NORM_MAX))

    tree = ctx.adaptive(size=(32, 32), upper=(1, 1), boundary=muntin.PERIODIC, levels=2)
    v = tree.field("v")
    tree.fill(v, lambda x, y: x)
    if tree.refine(tree.gradient_tags(v, 0, 0.1, 0)):
        ctx.report("integral", tree.integral(v, 0))
    ctx.report_text("library", muntin.version())
