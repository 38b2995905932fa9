/* Exports the systems of the solvers' benchmarks, from a unit cube of linear tetrahedra. */
#include <math.h>
#include <muntin.h>
#include <stdio.h>

/* Lamé's constants for Young's modulus 1 and Poisson's ratio 0.3. */
static const double LAMBDA = 0.3 / (1.3 * 0.4), MU = 1 / 2.6;

typedef struct {
    double volume, gradients[4][3];
} tetrahedron;

typedef struct {
    mtn_context *ctx;
    int components;
    void (*element)(const tetrahedron *cell, double *matrix, double *vector);
    bool (*held)(const double x[3]);
} physics;

static void cross(const double a[3], const double b[3], double result[3]) {
    for (int k = 0; k < 3; k++)
        result[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static tetrahedron measure(const double *x) {
    tetrahedron cell = {0};
    double edges[3][3], normals[3][3];
    for (int a = 0; a < 3; a++)
        for (int k = 0; k < 3; k++)
            edges[a][k] = x[3 * (a + 1) + k] - x[k];
    for (int a = 0; a < 3; a++)
        cross(edges[(a + 1) % 3], edges[(a + 2) % 3], normals[a]);
    const double jacobian = dot(edges[0], normals[0]);
    cell.volume = fabs(jacobian) / 6;
    for (int a = 0; a < 3; a++)
        for (int k = 0; k < 3; k++) {
            cell.gradients[a + 1][k] = normals[a][k] / jacobian;
            cell.gradients[0][k] -= cell.gradients[a + 1][k];
        }
    return cell;
}

/* -laplace(u) = 1 */
static void poisson(const tetrahedron *cell, double *matrix, double *vector) {
    for (int a = 0; a < 4; a++) {
        vector[a] = cell->volume / 4;
        for (int b = 0; b < 4; b++)
            matrix[4 * a + b] = cell->volume * dot(cell->gradients[a], cell->gradients[b]);
    }
}

/* A body under its own weight. */
static void elasticity(const tetrahedron *cell, double *matrix, double *vector) {
    for (int row = 0; row < 12; row++) {
        vector[row] = row % 3 == 2 ? -cell->volume / 4 : 0;
        for (int column = 0; column < 12; column++) {
            const double *p = cell->gradients[row / 3], *q = cell->gradients[column / 3];
            const int i = row % 3, j = column % 3;
            matrix[12 * row + column] =
                cell->volume * (LAMBDA * (p[i] * q[j]) + MU * (p[j] * q[i] + (i == j) * dot(p, q)));
        }
    }
}

static bool on_any_face(const double x[3]) {
    return fmax(fabs(x[0] - 0.5), fmax(fabs(x[1] - 0.5), fabs(x[2] - 0.5))) > 0.5 - 1e-9;
}

static bool on_first_face(const double x[3]) {
    return x[0] < 1e-9;
}

static void integrate(const mtn_element_batch *batch, void *user) {
    const physics *problem = user;
    if (batch->shape != MTN_TET4) {
        mtn_fail(problem->ctx, MTN_BAD_INPUT, "the mesh must be of linear tetrahedra");
        return;
    }
    const int64_t size = 4 * (int64_t)problem->components;
    for (int64_t e = 0; e < batch->count; e++) {
        const tetrahedron cell = measure(batch->coordinates + 12 * e);
        problem->element(&cell, batch->matrices + e * size * size, batch->vectors + e * size);
    }
}

static void hold(const physics *problem, mtn_mesh *mesh, mtn_matrix *matrix, mtn_field *b) {
    mtn_layout *nodes = mtn_mesh_nodes(mesh);
    mtn_field *fixed = mtn_field_create(nodes, "fixed", MTN_BYTE, problem->components);
    mtn_field *zero = mtn_field_create(nodes, "zero", MTN_DOUBLE, problem->components);
    uint8_t *flags = mtn_field_data(fixed);
    const double *x = mtn_field_data(mtn_mesh_coordinates(mesh));
    for (int64_t at = 0; flags && at < problem->components * mtn_layout_owned(nodes); at++)
        flags[at] = problem->held(x + 3 * (at / problem->components));
    mtn_matrix_constrain(matrix, fixed, zero, b);
}

/* Each node's rank and slot, so that both sides can use them. */
static mtn_field *places_of(mtn_context *ctx, mtn_layout *nodes) {
    mtn_field *places = mtn_field_create(nodes, "places", MTN_DOUBLE, 2);
    double *place = mtn_field_data(places);
    for (int64_t slot = 0; place && slot < mtn_layout_owned(nodes); slot++) {
        place[2 * slot] = mtn_rank(ctx);
        place[2 * slot + 1] = (double)slot;
    }
    return places;
}

static const char *file_in(const char *folder, const char *name, char path[FILENAME_MAX]) {
    snprintf(path, FILENAME_MAX, "%s/%s.mtx", folder, name);
    return path;
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    physics problem = {ctx, 1, poisson, on_any_face};
    if (mtn_option_flag(ctx, "elasticity", "a cube clamped at x = 0, not Poisson's equation"))
        problem = (physics){ctx, 3, elasticity, on_first_face};
    const char *cube = mtn_argument(ctx, "MESH", "the unit cube");
    const char *folder = mtn_argument(ctx, "FOLDER", "where to write the system");
    mtn_mesh *mesh = mtn_mesh_read(ctx, cube);
    mtn_mesh_partition(mesh, NULL);
    mtn_field *b = mtn_field_create(mtn_mesh_nodes(mesh), "b", MTN_DOUBLE, problem.components);
    mtn_matrix *matrix = mtn_mesh_matrix(mesh, problem.components);
    mtn_mesh_assemble(mesh, 3, integrate, &problem, 0, NULL, matrix, b);
    hold(&problem, mesh, matrix, b);
    if (mtn_agree(ctx)) {
        char path[FILENAME_MAX];
        mtn_matrix_write(file_in(folder, "A", path), matrix);
        mtn_field_write_column(file_in(folder, "b", path), b);
        mtn_field_write_column(file_in(folder, "coordinates", path), mtn_mesh_coordinates(mesh));
        mtn_field_write_column(file_in(folder, "places", path),
                               places_of(ctx, mtn_mesh_nodes(mesh)));
    }
    return mtn_finish(ctx);
}
