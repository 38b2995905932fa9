/* Times Jacobi CG, with its set-up, on -laplace(u) = 1 in the unit cube with u = 0 on its faces. */
#include "bench.h"
#include <math.h>
#include <muntin.h>

static const double TOLERANCE = 1e-8;

static void cross(const double a[3], const double b[3], double result[3]) {
    for (int k = 0; k < 3; k++)
        result[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void poisson(const mtn_element_batch *batch, void *user) {
    if (batch->shape != MTN_TET4) {
        mtn_fail(user, MTN_BAD_INPUT, "the mesh must be of linear tetrahedra");
        return;
    }
    for (int64_t e = 0; e < batch->count; e++) {
        const double *x = batch->coordinates + 12 * e;
        double edges[3][3], normals[4][3];
        for (int a = 0; a < 3; a++)
            for (int k = 0; k < 3; k++)
                edges[a][k] = x[3 * (a + 1) + k] - x[k];
        for (int a = 0; a < 3; a++)
            cross(edges[(a + 1) % 3], edges[(a + 2) % 3], normals[a + 1]);
        for (int k = 0; k < 3; k++)
            normals[0][k] = -(normals[1][k] + normals[2][k] + normals[3][k]);
        const double jacobian = fabs(dot(edges[0], normals[1])), factor = 1 / (6 * jacobian);
        for (int64_t a = 0; a < 4; a++) {
            batch->vectors[4 * e + a] = jacobian / 24;
            for (int b = 0; b < 4; b++)
                batch->matrices[16 * e + 4 * a + b] = factor * dot(normals[a], normals[b]);
        }
    }
}

static void hold_faces(mtn_mesh *mesh, mtn_matrix *matrix, mtn_field *u, mtn_field *b) {
    mtn_field *fixed = mtn_field_create(mtn_mesh_nodes(mesh), "fixed", MTN_BYTE, 1);
    uint8_t *flags = mtn_field_data(fixed);
    const double *x = mtn_field_data(mtn_mesh_coordinates(mesh));
    for (int64_t at = 0; flags && at < 3 * mtn_layout_owned(mtn_mesh_nodes(mesh)); at++)
        flags[at / 3] |= fabs(x[at] - 0.5) > 0.5 - 1e-9;
    mtn_matrix_constrain(matrix, fixed, u, b);
}

/* Writes the system, and each row's rank and slot so that the peer can use them too. */
static void export_system(mtn_context *ctx, const char *folder, mtn_matrix *matrix, mtn_field *b) {
    mtn_layout *nodes = mtn_field_layout(b);
    mtn_field *places = mtn_field_create(nodes, "places", MTN_DOUBLE, 2);
    double *place = mtn_field_data(places);
    for (int64_t slot = 0; place && slot < mtn_layout_owned(nodes); slot++) {
        place[2 * slot] = mtn_rank(ctx);
        place[2 * slot + 1] = (double)slot;
    }
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/A.mtx", folder);
    mtn_write_matrix_market(path, matrix);
    snprintf(path, sizeof path, "%s/b.mtx", folder);
    mtn_write_vector_market(path, b);
    snprintf(path, sizeof path, "%s/places.mtx", folder);
    mtn_write_vector_market(path, places);
}

static void time_solve(mtn_context *ctx, mtn_matrix *matrix, mtn_field *b, mtn_field *u) {
    const double start = bench_now();
    const mtn_solver_desc desc = MTN_SOLVER(.tolerance = TOLERANCE, .preconditioner = MTN_JACOBI);
    mtn_solver *solver = mtn_solver_create(matrix, &desc);
    mtn_solver_solve(solver, b, u);
    if (!(mtn_solver_residual(solver) <= TOLERANCE))
        mtn_fail(ctx, MTN_FAILED, "no solution: %s", mtn_solver_outcome(solver));
    if (!mtn_agree(ctx))
        return;
    const double seconds = bench_since(start);
    bench_print("time", seconds, mtn_field_dot(b, u));
    mtn_report_int(ctx, "iterations", mtn_solver_iterations(solver));
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const char *folder = mtn_option_text(ctx, "export", NULL, "a folder to write the system in");
    mtn_mesh *mesh = mtn_read_gmsh(ctx, mtn_argument(ctx, "MESH", "the unit cube"));
    mtn_partition_mesh(mesh, NULL);
    mtn_field *u = mtn_field_create(mtn_mesh_nodes(mesh), "u", MTN_DOUBLE, 1);
    mtn_field *b = mtn_field_create(mtn_mesh_nodes(mesh), "b", MTN_DOUBLE, 1);

    mtn_region_begin(ctx, "pattern");
    mtn_matrix *matrix = mtn_mesh_matrix(mesh, 1);
    mtn_report(ctx, "pattern_seconds", mtn_region_end(ctx));
    mtn_region_begin(ctx, "assembly");
    mtn_mesh_assemble(mesh, 3, poisson, ctx, matrix, b);
    mtn_report(ctx, "assembly_seconds", mtn_region_end(ctx));
    hold_faces(mesh, matrix, u, b);

    if (folder)
        export_system(ctx, folder, matrix, b);
    if (mtn_agree(ctx))
        time_solve(ctx, matrix, b, u);
    return mtn_finish(ctx);
}
