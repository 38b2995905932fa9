/* A membrane, held at its rim, bulges under even pressure: -div grad u = 1 on cells of any shape.
 */
#include <muntin.h>

/* `at` is one quadrature point in several elements, and e is one of these. */
MTN_KERNEL static void stretch(const mtn_element_batch *batch, void *user) {
    (void)user;
    MTN_FOR_QUADRATURE(batch, MTN_CONSTANT_COEFFICIENTS, at) {
        const mtn_triple *gradient = mtn_shape_gradients(at);
        for (int a = 0; a < at->nodes; a++) {
            MTN_FOR_LANES(e)
                at->vector[a][e] += at->weight[e] * at->value[a];
            for (int b = 0; b < at->nodes; b++)
                MTN_FOR_LANES(e)
                    at->matrix[a * at->nodes + b][e] +=
                        at->weight[e] * MTN_DOT(gradient[a], gradient[b], e);
        }
    }
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t halvings = mtn_option_int(ctx, "refine", 0, "halve every edge this many times");
    mtn_mesh *mesh = mtn_mesh_read(ctx, mtn_argument(ctx, "MESH", "a Gmsh file"));
    mesh = mtn_mesh_refine(mesh, halvings);
    mtn_mesh_partition(mesh, NULL);

    mtn_field *height = mtn_field_create(mtn_mesh_nodes(mesh), "height", MTN_DOUBLE, 1);
    mtn_field *load = mtn_field_create(mtn_mesh_nodes(mesh), "load", MTN_DOUBLE, 1);
    mtn_field *rim = mtn_mesh_hold(mesh, "*", height, NULL); /* at 0, on the outer boundary */
    mtn_matrix *matrix = mtn_mesh_matrix(mesh, 1);
    mtn_mesh_assemble(mesh, mtn_mesh_dimension(mesh), stretch, NULL, 0, NULL, matrix, load);
    mtn_matrix_constrain(matrix, rim, height, load);

    mtn_solver *solver = mtn_solver_create(matrix, NULL); /* multigrid CG */
    if (!mtn_solver_solve(solver, load, height))
        mtn_fail(ctx, MTN_FAILED, "no solution: %s", mtn_solver_outcome(solver));

    mtn_report(ctx, "volume", mtn_mesh_integral(mesh, NULL, height, 0));
    mtn_field_write_result(1, &height);
    return mtn_finish(ctx);
}
