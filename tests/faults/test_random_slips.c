/* Random kernels on every container, under default settings. One that is declared rightly gives the
 * values that it gives unchecked, and runs once where that is promised. One with a slip is refused,
 * also on uniform data and behind a limiter. */
#include "containers.h"

#include "loop/loop.h"
#include <math.h>
#include <stdlib.h>

enum { KERNELS = 240, FIELDS = 3, TERMS = 4, ITEMS_A_RANK = 80 };

typedef enum { GRID, CELLS, SHORT_CELLS, PAIRS, SHORT_PAIRS, ELEMENTS, ASSEMBLY, FORMS } form;
typedef enum { UNDECLARED, WRITES_INPUT, TOO_FAR, POINTWISE, UNSET, OFF_STAR, NO_SLIP } slip;
static const char *const CURES[] = {
    "\"in0\"",      "writes field \"in0\"", "reads field \"in0\"", "though it is pointwise",
    "does not set", "`diagonals`"};

/* Term k reads input k % FIELDS, so many steps away. A slip is in term 0. */
typedef struct {
    form form;
    slip slip;
    int dimension, halo;
    bool uniform;
    struct {
        int steps[3], way;
    } terms[TERMS];
    mtn_field *in[FIELDS], *out;
    _Atomic int64_t visits;
} recipe;

static double combine(int way, double sum, double here, double there, double centre) {
    const double a = there - here, b = centre - sum / 4;
    return way == 0   ? sum + 0.3 * there
           : way == 1 ? sum + (a * b > 0 ? (fabs(a) < fabs(b) ? a : b) : 0)
           : way == 2 ? sum + (there > here ? 1 : 0)
                      : sum + (a * (centre - here) > 0 ? a : 0);
}

static bool is_short(const recipe *job) {
    return job->form == SHORT_CELLS || job->form == SHORT_PAIRS || job->form == ASSEMBLY;
}

static double *input(const recipe *job, const double *const *in, int field) {
    const bool raw = is_short(job) || (job->slip == UNDECLARED && field == 0);
    return raw ? mtn_field_data(job->in[field]) : (double *)in[field - (job->slip == UNDECLARED)];
}

static void apply(recipe *job, const double *const *in, int64_t here, const int64_t there[TERMS],
                  double *result) {
    double sum = 0;
    for (int k = 0; k < TERMS; k++) {
        const double *values = input(job, in, k % FIELDS);
        sum = combine(job->terms[k].way, sum, values[here], values[there[k]],
                      input(job, in, 1)[here]);
    }
    if (job->slip == WRITES_INPUT)
        input(job, in, 0)[here] = sum + 7;
    if (job->slip != UNSET)
        *result = sum;
    job->visits++;
}

static double *output(const recipe *job, double *const *out) {
    return is_short(job) ? mtn_field_data(job->out) : out[0];
}

static void on_box(const mtn_box *box, void *user) {
    recipe *job = user;
    MTN_FOR_CELLS(box, c) {
        int64_t there[TERMS];
        for (int k = 0; k < TERMS; k++)
            there[k] = c + job->terms[k].steps[0] + job->terms[k].steps[1] * box->stride[1] +
                       job->terms[k].steps[2] * box->stride[2];
        apply(job, box->in, c, there, &box->out[0][c]);
    }
}

static void on_cells(const mtn_cells *cells, void *user) {
    recipe *job = user;
    for (int64_t c = cells->first; c < cells->end; c++) {
        int64_t there[TERMS];
        for (int k = 0; k < TERMS; k++) {
            const int steps = job->terms[k].steps[0];
            there[k] = c;
            for (int step = 0; step < abs(steps); step++) {
                const int64_t next = cells->faces[cells->start[there[k]] + (steps > 0)].neighbor;
                there[k] = next >= 0 ? next : there[k];
            }
        }
        apply(job, cells->in, c, there, &output(job, cells->out)[c]);
    }
}

static void on_pairs(const mtn_pairs *pairs, void *user) {
    recipe *job = user;
    for (int64_t slot = pairs->first; slot < pairs->end; slot++) {
        const int64_t *start = pairs->start + (slot - pairs->first);
        int64_t there[TERMS];
        for (int k = 0; k < TERMS; k++)
            there[k] = pairs->other[job->terms[k].steps[0] > 0 ? start[1] - 1 : start[0]];
        apply(job, pairs->in, slot, there, &output(job, pairs->out)[slot]);
    }
}

static void on_elements(const mtn_element_batch *batch, void *user) {
    recipe *job = user;
    for (int64_t e = 0; e < batch->count; e++) {
        int64_t there[TERMS];
        for (int k = 0; k < TERMS; k++)
            there[k] = batch->nodes[2 * e + 1];
        apply(job, batch->in, batch->nodes[2 * e], there,
              batch->vectors ? &batch->vectors[2 * e] : &batch->out[0][batch->elements[e]]);
    }
}

static double chance(uint64_t seed, int64_t id) {
    double value;
    mtn_random_uniform(seed, id, 0, 1, &value);
    return value;
}

static int draw(uint64_t seed, int64_t *drawn, int count) {
    return (int)(chance(seed, (*drawn)++) * count);
}

static bool can_slip(const recipe *job, slip kind) {
    const bool declared = !is_short(job);
    return kind == UNDECLARED || kind == WRITES_INPUT ||
           (kind == TOO_FAR && job->form <= SHORT_CELLS) ||
           (kind == POINTWISE && declared && job->form != ELEMENTS) ||
           (kind == UNSET && declared) ||
           (kind == OFF_STAR && job->form == GRID && job->dimension > 1);
}

static void compose(recipe *job, int number, bool with_slip) {
    int64_t drawn = 0;
    *job = (recipe){.form = number % FORMS, .slip = NO_SLIP};
    job->dimension = job->form == GRID ? 1 + draw(number, &drawn, 3) : 1;
    job->halo = job->form == GRID ? 1 + draw(number, &drawn, 2) : 1;
    job->uniform = draw(number, &drawn, 2);
    int axis = 0;
    for (int k = TERMS - 1; k >= 0; k--) {
        axis = draw(number, &drawn, job->dimension);
        job->terms[k].steps[axis] = 1 + draw(number, &drawn, job->halo);
        job->terms[k].steps[axis] *= draw(number, &drawn, 2) ? 1 : -1;
        job->terms[k].way = draw(number, &drawn, 4);
    }
    while (with_slip && !can_slip(job, job->slip))
        job->slip = draw(number, &drawn, NO_SLIP);
    int *steps = job->terms[0].steps;
    if (job->slip == TOO_FAR)
        steps[axis] = steps[axis] > 0 ? job->halo + 1 : -job->halo - 1;
    if (job->slip == OFF_STAR)
        steps[(axis + 1) % job->dimension] = 1;
}

static void make_fields(recipe *job, mtn_layout *inputs, mtn_layout *outputs) {
    for (int k = 0; k < FIELDS; k++) {
        job->in[k] =
            mtn_field_create(inputs, (char[]){'i', 'n', (char)('0' + k), 0}, MTN_DOUBLE, 1);
        double *values = mtn_field_edit(job->in[k]);
        MTN_FOR_OWNED(inputs, slot)
            values[slot] = job->uniform ? 1 : chance(k, mtn_layout_id(inputs, slot));
    }
    job->out = mtn_field_create(outputs, "out", MTN_DOUBLE, 1);
}

/* Returns a digest of the result. Unchecked, a short form's kernel goes in a declared loop. */
static double cook(mtn_context *ctx, recipe *job, bool checked) {
    const int64_t n = (int64_t)ITEMS_A_RANK * mtn_ranks(ctx);
    const bool pairs = job->form == PAIRS || job->form == SHORT_PAIRS;
    const int dimension = job->dimension;
    mtn_grid *grid =
        job->form != GRID
            ? NULL
            : mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {7, dimension > 1 ? 5 : 0,
                                                                     dimension > 2 ? 3 : 0},
                                                            .halo = job->halo,
                                                            .boundary = MTN_PERIODIC));
    mtn_particles *particles = pairs ? line_of_particles(ctx, n, 1.5) : NULL;
    mtn_mesh *mesh = grid || pairs ? NULL : line_of_cells(ctx, n);
    mtn_layout *items = grid    ? mtn_field_layout(mtn_grid_field(grid, "unused"))
                        : pairs ? mtn_particles_layout(particles)
                                : mtn_mesh_elements(mesh, 1);
    make_fields(job, job->form >= ELEMENTS ? mtn_mesh_nodes(mesh) : items,
                job->form == ASSEMBLY ? mtn_mesh_nodes(mesh) : items);
    const int first = job->slip == UNDECLARED;
    mtn_loop *loop = is_short(job) && checked ? NULL
                     : grid                   ? mtn_grid_loop(grid, on_box, job)
                     : pairs                  ? mtn_particles_pair_loop(particles, on_pairs, job)
                     : job->form >= ELEMENTS  ? mtn_mesh_element_loop(mesh, 1, on_elements, job)
                                              : mtn_mesh_cell_loop(mesh, on_cells, job);
    if (loop) {
        loop->checked = checked;
        for (int k = first; k < FIELDS; k++)
            (job->slip == POINTWISE && k == 0 ? mtn_loop_reads_pointwise
                                              : mtn_loop_reads)(loop, job->in[k]);
        if (job->form == ASSEMBLY)
            mtn_loop_assembles(loop, NULL, job->out);
        else
            mtn_loop_writes(loop, job->out);
        mtn_loop_iterate(loop, 1);
    } else if (job->form == ASSEMBLY) {
        mtn_mesh_assemble(mesh, 1, on_elements, job, FIELDS - first, job->in + first, NULL,
                          job->out);
    } else {
        mtn_mesh_for_cells(mesh, on_cells, job, FIELDS - first, job->in + first);
        mtn_particles_for_pairs(particles, on_pairs, job, FIELDS - first, job->in + first);
    }
    if (job->slip == NO_SLIP && job->form != GRID && job->form != ASSEMBLY)
        assert_int_equal(job->visits, mtn_layout_owned(items));
    double digest = mtn_field_dot(job->out, job->out);
    for (int k = 0; k < FIELDS; k++)
        digest += mtn_field_dot(job->in[k], job->in[k]);
    mtn_loop_destroy(loop);
    mtn_grid_destroy(grid);
    mtn_particles_destroy(particles);
    mtn_mesh_destroy(mesh);
    return digest;
}

/* Each refusal costs a new context, which is slow on many ranks. */
static int kernels_for(void **state) {
    return mtn_ranks(*state) == 1 ? KERNELS : mtn_ranks(*state) == 2 ? 3 * FORMS : FORMS;
}

static void a_right_kernel_is_neither_refused_nor_disturbed(void **state) {
    for (int number = 0; number < kernels_for(state); number++) {
        recipe job;
        compose(&job, number, false);
        const double wanted = cook(*state, &job, false);
        compose(&job, number, false);
        const double got = cook(*state, &job, true);
        assert_ok(*state);
        assert_true(got == wanted);
    }
}

static void a_kernel_with_one_slip_is_refused(void **state) {
    for (int number = 0; number < kernels_for(state); number++) {
        recipe job;
        compose(&job, number, true);
        cook(*state, &job, true);
        if (mtn_ok(*state))
            print_error("kernel %d, of form %d, got away with slip %d\n", number, job.form,
                        job.slip);
        assert_refused(state, CURES[job.slip]);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(a_right_kernel_is_neither_refused_nor_disturbed),
        PARALLEL_TEST(a_kernel_with_one_slip_is_refused)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
