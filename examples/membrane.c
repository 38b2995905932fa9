/* A membrane, held at its rim, bulges under even pressure: -div grad u = 1 on linear triangles. */
#include <math.h>
#include <muntin.h>

static void stretch(const mtn_element_batch *batch, void *ctx) {
    if (batch->shape != MTN_TRI3) {
        mtn_fail(ctx, MTN_BAD_INPUT, "the mesh has %s cells, and may have only tri3",
                 mtn_shape_name(batch->shape));
        return;
    }
    for (int64_t e = 0; e < batch->count; e++) {
        const double *corner = batch->coordinates + 9 * e;
        double dx[3], dy[3]; /* along the side opposite each corner */
        for (int64_t i = 0; i < 3; i++) {
            dx[i] = corner[3 * ((i + 2) % 3)] - corner[3 * ((i + 1) % 3)];
            dy[i] = corner[3 * ((i + 2) % 3) + 1] - corner[3 * ((i + 1) % 3) + 1];
        }
        const double area = fabs(dx[0] * dy[1] - dx[1] * dy[0]) / 2;
        for (int64_t i = 0; i < 3; i++) {
            batch->vectors[3 * e + i] = area / 3;
            for (int64_t j = 0; j < 3; j++)
                batch->matrices[9 * e + 3 * i + j] = (dx[i] * dx[j] + dy[i] * dy[j]) / (4 * area);
        }
    }
}

/* A rank holds every side that touches a node it owns. */
static mtn_field *nodes_on_rim(mtn_mesh *mesh) {
    const int rim = mtn_mesh_outer_boundary(mesh);
    mtn_field *field = mtn_field_create(mtn_mesh_nodes(mesh), "rim", MTN_BYTE, 1);
    uint8_t *on_rim = mtn_field_edit(field);
    for (int64_t side = 0; side < mtn_layout_slots(mtn_mesh_elements(mesh, 1)); side++) {
        int64_t ends[MTN_MOST_ELEMENT_NODES] = {0};
        mtn_mesh_element(mesh, 1, side, ends);
        if (mtn_mesh_in_group(mesh, rim, side))
            on_rim[ends[0]] = on_rim[ends[1]] = 1;
    }
    return field;
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t halvings = mtn_option_int(ctx, "refine", 0, "halve every edge this many times");
    mtn_mesh *mesh = mtn_mesh_read(ctx, mtn_argument(ctx, "MESH", "triangles in the x-y plane"));
    mesh = mtn_mesh_refine(mesh, halvings);
    mtn_mesh_partition(mesh, NULL);

    mtn_field *height = mtn_field_create(mtn_mesh_nodes(mesh), "height", MTN_DOUBLE, 1);
    mtn_field *load = mtn_field_create(mtn_mesh_nodes(mesh), "load", MTN_DOUBLE, 1);
    mtn_matrix *matrix = mtn_mesh_matrix(mesh, 1);
    mtn_mesh_assemble(mesh, mtn_mesh_dimension(mesh), stretch, ctx, 0, NULL, matrix, load);
    mtn_matrix_constrain(matrix, nodes_on_rim(mesh), height, load);

    mtn_solver *solver = mtn_solver_create(matrix, NULL); /* multigrid CG */
    if (!mtn_solver_solve(solver, load, height))
        mtn_fail(ctx, MTN_FAILED, "no solution: %s", mtn_solver_outcome(solver));

    mtn_report(ctx, "volume", mtn_field_dot(load, height));
    mtn_field_write_result(1, &height);
    return mtn_finish(ctx);
}
