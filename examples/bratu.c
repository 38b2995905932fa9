/* Bratu's problem of ignition, -div grad u = lambda exp(u) with u = 0 on the boundary, from its
 * residual alone. On the unit square it has solutions up to lambda = 6.808. */
#include <math.h>
#include <muntin.h>

MTN_KERNEL static void heat_balance(const mtn_element_batch *batch, void *user) {
    const double lambda = *(const double *)user;
    MTN_FOR_QUADRATURE(batch, MTN_DEFAULT_DEGREE, at) {
        const mtn_triple *gradient = mtn_shape_gradients(at);
        const mtn_reals *slope = mtn_gradient_at(at, 0, 0);
        const double *u = mtn_value_at(at, 0, 0);
        mtn_reals source;
        MTN_FOR_LANES(e)
            source[e] = lambda * exp(u[e]);
        for (int a = 0; a < at->nodes; a++)
            MTN_FOR_LANES(e)
                at->vector[a][e] +=
                    at->weight[e] * (MTN_DOT(gradient[a], slope, e) - at->value[a] * source[e]);
    }
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    double lambda = mtn_option_real(ctx, "lambda", 6, "the strength of the source");
    const int64_t halvings = mtn_option_int(ctx, "refine", 0, "halve every edge this many times");
    const int64_t steps = mtn_option_steps(ctx, MTN_ENDLESS);
    mtn_newton_desc settings = MTN_NEWTON();
    mtn_option_newton(ctx, "newton", &settings); /* --newton-monitor and others */
    mtn_mesh *mesh = mtn_mesh_read(ctx, mtn_argument(ctx, "MESH", "a Gmsh file"));
    mesh = mtn_mesh_refine(mesh, halvings);
    mtn_mesh_partition(mesh, NULL);

    mtn_field *u = mtn_field_create(mtn_mesh_nodes(mesh), "u", MTN_DOUBLE, 1);
    mtn_field *residual = mtn_field_create(mtn_mesh_nodes(mesh), "residual", MTN_DOUBLE, 1);
    settings.held = mtn_mesh_hold(mesh, "*", u, NULL); /* at 0, on the outer boundary */
    settings.loop = mtn_mesh_group_loop(mesh, NULL, heat_balance, &lambda);
    mtn_loop_reads(settings.loop, u);
    mtn_loop_assembles(settings.loop, NULL, residual);
    mtn_newton *newton = mtn_newton_create(u, &settings);

    /* mtn_newton_solve would do, but a run can be stopped and restarted between steps. */
    mtn_run *run = mtn_run_open(ctx, steps);
    mtn_run_track(run, u);
    while (mtn_run_step(run)) {
        const mtn_newton_status status = mtn_newton_step(newton);
        if (status == MTN_NEWTON_CONVERGED || status == MTN_NEWTON_AT_ROUNDING)
            mtn_run_end(run);
        else if (status != MTN_NEWTON_UNFINISHED)
            mtn_fail(ctx, MTN_FAILED, "at lambda = %g, %s", lambda, mtn_newton_outcome(newton));
    }
    mtn_report(ctx, "u_max", mtn_field_max(u));
    mtn_report_int(ctx, "newton_steps", mtn_run_current_step(run));
    return mtn_finish(ctx);
}
