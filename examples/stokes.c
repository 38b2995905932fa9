/* Creeping flow in the unit square, -div grad u + grad p = f and div u = 0, with a known solution.
 *
 * Taylor and Hood's elements have a velocity of second order and a pressure of first. The system is
 * a saddle point, [A G; G' 0], so GMRES solves it, with a preconditioner that is built from blocks.
 */
#include <math.h>
#include <muntin.h>

static const double PI = 3.14159265358979323846;
enum { PRESSURE = 2, UNKNOWNS = 3 }; /* a node has u, v and p */
enum { ITERATIONS_A_STEP = 30, MOST_ITERATIONS = 3000 };

static double exact_velocity(int axis, double x, double y) {
    return axis == 0 ? pow(sin(PI * x), 2) * sin(2 * PI * y) : -exact_velocity(0, y, x);
}

/* The exact pressure is cos(pi x) cos(pi y). */
static double force(int axis, double x, double y) {
    const double along = axis == 0 ? x : y, across = axis == 0 ? y : x;
    const double viscous = 2 * PI * PI * sin(2 * PI * across) * (1 - 2 * cos(2 * PI * along));
    return (axis == 0 ? viscous : -viscous) - PI * sin(PI * along) * cos(PI * across);
}

/* Adds A to a matrix whose nodes have `width` unknowns. */
static void add_viscosity(mtn_quadrature *at, int width) {
    const mtn_triple *gradient = mtn_shape_gradients(at);
    const int m = at->nodes * width;
    for (int a = 0; a < at->nodes; a++)
        for (int b = 0; b < at->nodes; b++)
            for (int k = 0; k < 2; k++)
                MTN_FOR_LANES(e)
                    at->matrix[(a * width + k) * m + b * width + k][e] +=
                        at->weight[e] * MTN_DOT(gradient[a], gradient[b], e);
}

static void stokes(const mtn_element_batch *batch, void *user) {
    (void)user;
    MTN_FOR_QUADRATURE(batch, MTN_DEFAULT_DEGREE, at) {
        add_viscosity(at, UNKNOWNS);
        const mtn_triple *gradient = mtn_shape_gradients(at);
        const mtn_reals *x = mtn_position_at(at);
        const mtn_quadrature *corners = mtn_corners_at(at);
        const int m = at->nodes * UNKNOWNS;
        for (int k = 0; k < 2; k++)
            for (int e = 0; e < at->count; e++) {
                const double load = at->weight[e] * force(k, x[0][e], x[1][e]);
                for (int a = 0, i = k; a < at->nodes; a++, i += UNKNOWNS) {
                    at->vector[i][e] += load * at->value[a];
                    for (int b = 0, j = PRESSURE; b < corners->nodes; b++, j += UNKNOWNS) {
                        const double term = at->weight[e] * gradient[a][k][e] * corners->value[b];
                        at->matrix[i * m + j][e] -= term;
                        at->matrix[j * m + i][e] -= term;
                    }
                }
            }
    }
}

static void viscosity(const mtn_element_batch *batch, void *user) {
    (void)user;
    MTN_FOR_QUADRATURE(batch, MTN_DEFAULT_DEGREE, at)
        add_viscosity(at, 2);
}

static void pressure_mass(const mtn_element_batch *batch, void *user) {
    (void)user;
    MTN_FOR_QUADRATURE(batch, MTN_DEFAULT_DEGREE, at) {
        const mtn_quadrature *corners = mtn_corners_at(at);
        for (int a = 0; a < corners->nodes; a++)
            for (int b = 0; b < corners->nodes; b++)
                MTN_FOR_LANES(e)
                    at->matrix[a * at->nodes + b][e] +=
                        at->weight[e] * corners->value[a] * corners->value[b];
    }
}

static void squared_error(const mtn_element_batch *batch, void *user) {
    (void)user;
    MTN_FOR_QUADRATURE(batch, 6, at) {
        const mtn_reals *x = mtn_position_at(at);
        double *sum = mtn_integral_at(at, 0);
        for (int k = 0; k < 2; k++) {
            const double *u = mtn_value_at(at, 0, k);
            for (int e = 0; e < at->count; e++)
                sum[e] += at->weight[e] * pow(u[e] - exact_velocity(k, x[0][e], x[1][e]), 2);
        }
    }
}

/* Some of each node's unknowns, with an approximate inverse for them. */
typedef struct {
    int first, count;
    mtn_field *in, *out;
    mtn_operator *inverse;
} block;

typedef struct {
    mtn_mesh *mesh;
    mtn_operator *system;
    block velocities, pressures;
    mtn_field *x, *work, *velocity, *pressure;
} flow;

static block make_block(mtn_mesh *mesh, int first, int count, mtn_element_kernel *kernel,
                        const char *group, const mtn_hold_desc *held) {
    block made = {first, count, mtn_field_create(mtn_mesh_nodes(mesh), "in", MTN_DOUBLE, count),
                  mtn_field_create(mtn_mesh_nodes(mesh), "out", MTN_DOUBLE, count), NULL};
    mtn_matrix *matrix = mtn_mesh_matrix(mesh, count);
    mtn_mesh_assemble(mesh, 2, kernel, NULL, 0, NULL, matrix, NULL);
    mtn_matrix_constrain(matrix, mtn_mesh_hold(mesh, group, made.out, held), made.out, made.in);
    const mtn_solver_desc cycle = MTN_SOLVER(.preconditioner = MTN_MULTIGRID_ONLY);
    made.inverse = mtn_matrix_preconditioner(matrix, &cycle);
    return made;
}

static void copy_components(mtn_field *to, int to_first, const mtn_field *from, int first,
                            int count) {
    const int64_t to_width = mtn_field_components(to), width = mtn_field_components(from);
    const double *values = mtn_field_view(from);
    double *copies = mtn_field_edit(to);
    MTN_FOR_OWNED(mtn_field_layout(to), node)
        for (int k = 0; k < count; k++)
            copies[node * to_width + to_first + k] = values[node * width + first + k];
}

static void invert_block(const block *part, double sign, const mtn_field *r, mtn_field *z) {
    copy_components(part->in, 0, r, part->first, part->count);
    mtn_operator_apply(part->inverse, part->in, part->out);
    mtn_field_scale(part->out, sign);
    copy_components(z, part->first, part->out, 0, part->count);
}

/* z is near the inverse of [A G; 0 -M] times r. The pressures' mass matrix M is like G' A^-1 G on
 * any mesh, and multigrid's cycle is like A^-1, so the iterations hardly grow with the size. */
static void precondition(mtn_field *r, mtn_field *z, void *user) {
    const flow *job = user;
    mtn_field_fill(z, 0);
    invert_block(&job->pressures, -1, r, z);
    mtn_operator_apply(job->system, z, job->work);
    mtn_field_axpby(job->work, 1, r, -1);
    invert_block(&job->velocities, 1, job->work, z);
}

/* For the files: the velocity, and a pressure at every node, with a mean of zero. */
static void split_solution(void *user) {
    const flow *job = user;
    copy_components(job->velocity, 0, job->x, 0, 2);
    mtn_field_update_ghosts(job->x);
    const double *x = mtn_field_view(job->x);
    double *pressure = mtn_field_edit(job->pressure);
    for (int64_t cell = 0; cell < mtn_layout_slots(mtn_mesh_elements(job->mesh, 2)); cell++) {
        int64_t nodes[MTN_MOST_ELEMENT_NODES];
        const mtn_reference *shape =
            mtn_shape_reference(mtn_mesh_element(job->mesh, 2, cell, nodes));
        for (int a = 0; a < shape->nodes; a++) {
            double sum = 0, corners = 0;
            for (int b = 0; b < shape->corners; b++)
                if (shape->between[a] >> b & 1) {
                    sum += x[nodes[b] * UNKNOWNS + PRESSURE];
                    corners++;
                }
            pressure[nodes[a]] = sum / corners;
        }
    }
    mtn_field_fill(job->pressures.in, mtn_mesh_integral(job->mesh, NULL, job->pressure, 0));
    mtn_field_axpby(job->pressure, -1, job->pressures.in, 1);
}

static mtn_mesh *read_square(mtn_context *ctx, const char *path, int64_t halvings) {
    mtn_mesh *mesh = mtn_mesh_read(ctx, path);
    double low[3] = {0}, high[3] = {0};
    mtn_field_bounds(mtn_mesh_coordinates(mesh), low, high);
    const double misfit = fabs(low[0]) + fabs(low[1]) + fabs(high[0] - 1) + fabs(high[1] - 1) +
                          high[2] - low[2] + fabs(mtn_mesh_measure(mesh, NULL) - 1);
    if (mtn_mesh_dimension(mesh) != 2 || misfit > 1e-6)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s must be the square from (0, 0) to (1, 1)", path);
    mesh = mtn_mesh_raise_order(mtn_mesh_refine(mesh, halvings));
    mtn_mesh_partition(mesh, NULL);
    return mesh;
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t halvings = mtn_option_int(ctx, "refine", 0, "halve every edge this many times");
    const int64_t steps = mtn_option_steps(ctx, MTN_ENDLESS);
    const char *path = mtn_argument(ctx, "MESH", "the unit square, as a Gmsh file");
    mtn_mesh *mesh = read_square(ctx, path, halvings);
    mtn_layout *nodes = mtn_mesh_nodes(mesh);
    flow job = {mesh, .x = mtn_field_create(nodes, "unknowns", MTN_DOUBLE, UNKNOWNS)};
    job.work = mtn_field_create(nodes, "work", MTN_DOUBLE, UNKNOWNS);
    job.velocity = mtn_field_create(nodes, "velocity", MTN_DOUBLE, 2);
    job.pressure = mtn_field_create(nodes, "pressure", MTN_DOUBLE, 1);
    mtn_field *load = mtn_field_create(nodes, "load", MTN_DOUBLE, UNKNOWNS);

    /* The walls hold the velocity at 0. Only corners have a pressure, so the others are held too.
     */
    const mtn_hold_desc walls = MTN_HOLD(.components = 3);
    mtn_hold_desc unused = MTN_HOLD(.between_corners = true);
    job.velocities = make_block(mesh, 0, 2, viscosity, "*", &walls);
    job.pressures = make_block(mesh, PRESSURE, 1, pressure_mass, NULL, &unused);
    unused.components = 1 << PRESSURE;
    unused.fixed = mtn_mesh_hold(mesh, "*", job.x, &walls);
    mtn_matrix *matrix = mtn_mesh_matrix(mesh, UNKNOWNS);
    mtn_mesh_assemble(mesh, 2, stokes, NULL, 0, NULL, matrix, load);
    mtn_matrix_constrain(matrix, mtn_mesh_hold(mesh, NULL, job.x, &unused), job.x, load);

    job.system = mtn_matrix_operator(matrix);
    const mtn_operator_desc blocks = MTN_OPERATOR(.apply = precondition, .user = &job,
                                                  .components = UNKNOWNS, .pointwise = true);
    const mtn_solver_desc gmres =
        MTN_SOLVER(.unsymmetric = true, .max_iterations = ITERATIONS_A_STEP);
    mtn_solver *solver =
        mtn_operator_solver(job.system, mtn_operator_create(nodes, &blocks), &gmres);

    /* A step is one cycle of GMRES, so the run can be stopped and restarted between cycles. */
    int64_t iterations = 0;
    mtn_run *run = mtn_run_open(ctx, steps);
    mtn_run_track_fields(run, 2, (mtn_field *[]){job.velocity, job.pressure});
    mtn_run_keep(run, job.x);
    mtn_run_keep_int(run, "iterations", &iterations);
    mtn_run_before_write(run, split_solution, &job);
    while (mtn_run_step(run)) {
        const bool solved = mtn_solver_solve(solver, load, job.x);
        iterations += mtn_solver_iterations(solver);
        if (solved)
            mtn_run_end(run);
        else if (mtn_solver_outcome_code(solver) != MTN_SOLVE_OUT_OF_ITERATIONS ||
                 iterations >= MOST_ITERATIONS)
            mtn_fail(ctx, MTN_FAILED, "no solution: %s", mtn_solver_outcome(solver));
    }

    mtn_loop *error = mtn_mesh_group_loop(mesh, NULL, squared_error, NULL);
    mtn_loop_reads(error, job.x);
    mtn_report(ctx, "error_l2", sqrt(mtn_loop_evaluate(error, MTN_SUM)));
    mtn_report_int(ctx, "iterations", iterations);
    return mtn_finish(ctx);
}
