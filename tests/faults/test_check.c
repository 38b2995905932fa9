/* The checks name each way in which a kernel can break its declarations, and pass the rest. */
#include "containers.h"

#include "loop/loop.h"
#include "process.h"
#include <fenv.h>
#include <limits.h>
#include <math.h>
#include <sched.h>

enum { ODD_ITEMS = 90 };

typedef enum {
    NONE,
    READS_TOO_FAR,
    READS_UNDECLARED,
    WRITES_INPUT,
    WRITES_OUTSIDE,
    READS_CORNER,
    READS_TOO_FAR_LATE,
    READS_BESIDE_POINTWISE,
    READS_OUTPUT,
    SKIPS_A_POINT,
    WRITES_UNDECLARED,
    KEEPS_STATE,
    COUNTS_FROM_ITS_BOX,
    SKIPS_THE_UPDATE
} fault;

typedef struct {
    fault fault;
    const char *words;
} trial;

typedef struct {
    fault fault;
    mtn_field *u, *v, *other;
    int calls;
} model;

static mtn_context *checking(void **state) {
    mtn_context *ctx = *state;
    ctx->job->options.check = true;
    return ctx;
}

/* Each refusal costs a new context, which is slow on many ranks. */
static size_t trials_for(void **state, size_t count) {
    return mtn_ranks(*state) > 2 ? 2 : count;
}

static void assert_outcome(void **state, trial wanted) {
    if (wanted.fault == NONE)
        assert_ok(*state);
    else
        assert_refused(state, wanted.words);
}

/* Most of its faults are at the point (5, 3) alone. */
static void stencil(const mtn_box *box, void *user) {
    model *m = user;
    double *u = (double *)box->in[0], *v = box->out[0], *other = mtn_field_data(m->other);
    const int32_t *kind = (const int32_t *)box->in[1];
    const ptrdiff_t up = box->stride[1];
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        const fault here = i == 5 && j == 3 ? m->fault : NONE;
        double sum = u[c - 1] + u[c + 1] + u[c - up] + u[c + up] + kind[c];
        if (here == READS_TOO_FAR || (here == READS_TOO_FAR_LATE && box->step > 20))
            sum += u[c + 2];
        sum += here == READS_CORNER             ? u[c - up + 1]
               : here == READS_BESIDE_POINTWISE ? kind[c - 1]
               : here == READS_UNDECLARED       ? other[c]
               : here == READS_OUTPUT           ? v[c]
               : here == KEEPS_STATE            ? ++m->calls
                                                : 0;
        if (m->fault == COUNTS_FROM_ITS_BOX)
            sum += (double)(j - box->first[1]);
        if (here != SKIPS_A_POINT)
            v[c] = sum;
        if (here == WRITES_INPUT || here == WRITES_OUTSIDE || here == WRITES_UNDECLARED)
            *(here == WRITES_INPUT ? &u[c] : here == WRITES_OUTSIDE ? &v[c - 1] : &other[c]) = 7;
    }
}

static void a_grid_loop_is_held_to_its_declarations(void **state) {
    static const trial trials[] = {
        {NONE, NULL},
        {READS_CORNER, "reads field \"u\" at point (6, 2), in step 0, a diagonal neighbour"},
        {READS_TOO_FAR, "reads field \"u\" at point (7, 3), in step 0, beyond the halo"},
        {READS_TOO_FAR_LATE, "beyond the halo"},
        {READS_BESIDE_POINTWISE, "\"kind\" at point (4, 3), in step 0, though it is pointwise"},
        {READS_UNDECLARED, "reads field \"other\" at point (5, 3), in step 0, but has not"},
        {READS_OUTPUT, "reads, or does not set, field \"v\" at point (5, 3)"},
        {SKIPS_A_POINT, "reads, or does not set, field \"v\" at point (5, 3)"},
        {WRITES_INPUT, "writes field \"u\" at point (5, 3), in step 0, which is an input"},
        {WRITES_OUTSIDE, "writes field \"v\" at point (4, 3), in step 0, outside its box"},
        {WRITES_UNDECLARED, "writes field \"other\" at point (5, 3)"},
        {KEEPS_STATE, "gives other values at point (5, 3)"},
        {COUNTS_FROM_ITS_BOX, "depends on where its box starts along y"},
        {SKIPS_THE_UPDATE, "get a stale ghost of field \"u\""}};
    for (size_t k = 0; k < trials_for(state, sizeof trials / sizeof *trials); k++) {
        mtn_grid *grid = mtn_grid_create(
            checking(state), &(mtn_grid_desc)MTN_GRID(.size = {12, 7}, .boundary = MTN_PERIODIC));
        model m = {trials[k].fault, mtn_grid_field(grid, "u"), mtn_grid_field(grid, "v"),
                   mtn_grid_field(grid, "other"), 0};
        mtn_loop *loop = mtn_grid_loop(grid, stencil, &m);
        mtn_loop_reads(loop, m.u);
        mtn_loop_reads_pointwise(loop,
                                 mtn_field_create(mtn_field_layout(m.u), "kind", MTN_INT32, 1));
        mtn_loop_writes(loop, m.v);
        mtn_loop_iterate(loop, 1);
        if (m.fault == SKIPS_THE_UPDATE)
            MTN_FOR_CELLS(mtn_grid_owned(m.u), c) {
                ((double *)mtn_field_data(m.u))[c] = 1;
            }
        mtn_loop_iterate(loop, 30);
        assert_outcome(state, trials[k]);
    }
}

/* Adds to v, so a slot that ran twice would show in its sum. */
static void gather(const model *m, int64_t slot, int64_t neighbour) {
    double *u = mtn_field_data(m->u), *v = mtn_field_data(m->v), *other = mtn_field_data(m->other);
    v[slot] += u[neighbour] + (m->fault == READS_UNDECLARED ? other[neighbour] : 0);
    if (m->fault == WRITES_INPUT)
        u[slot]++;
    if (m->fault == WRITES_OUTSIDE)
        v[neighbour]++;
}

static void gather_cells(const mtn_cells *cells, void *user) {
    const model *m = user;
    for (int64_t cell = cells->first; cell < cells->end; cell++)
        MTN_FOR_FACES(cells, cell, face) {
            if (face->neighbor < 0)
                continue;
            gather(m, cell, face->neighbor);
            MTN_FOR_FACES(cells, face->neighbor, next) {
                if (m->fault == READS_TOO_FAR && next->neighbor >= 0)
                    gather(m, cell, next->neighbor);
            }
        }
}

static void gather_pairs(const mtn_pairs *pairs, void *user) {
    for (int64_t slot = pairs->first; slot < pairs->end; slot++)
        MTN_FOR_PAIRS(pairs, slot, pair) {
            gather(user, slot, pairs->other[pair]);
        }
}

static void try_ranges(void **state, bool cells) {
    enum { COUNT = 40 };
    static const trial trials[] = {{NONE, NULL},
                                   {READS_UNDECLARED, "list the field among the call's `reads`"},
                                   {WRITES_INPUT, "writes field \"u\" at"},
                                   {WRITES_OUTSIDE, "outside its range"},
                                   {READS_TOO_FAR, "beyond the layers of ghosts"}};
    for (size_t k = 0; k < trials_for(state, 4 + cells); k++) {
        const fault kind = trials[k].fault;
        mtn_mesh *mesh = cells ? line_of_cells(checking(state), COUNT) : NULL;
        mtn_particles *particles = cells ? NULL : line_of_particles(checking(state), COUNT, 1.5);
        mtn_layout *layout = cells ? mtn_mesh_elements(mesh, 1) : mtn_particles_layout(particles);
        model m = {kind, numbered_field(layout, "u"), mtn_field_create(layout, "v", MTN_DOUBLE, 1),
                   numbered_field(layout, "other"), 0};
        mtn_mesh_for_cells(mesh, gather_cells, &m, 1, &m.u);
        mtn_particles_for_pairs(particles, gather_pairs, &m, 1, &m.u);
        /* Each of 1 to COUNT is gathered twice, except the two ends. */
        if (kind == NONE)
            assert_true(mtn_field_sum(m.v) == (COUNT + 1) * (COUNT - 1));
        assert_outcome(state, trials[k]);
    }
}

static void a_cell_loop_is_held_to_its_declarations(void **state) {
    try_ranges(state, true);
}

static void a_pair_loop_is_held_to_its_declarations(void **state) {
    try_ranges(state, false);
}

typedef struct {
    mtn_context *ctx;
    mtn_field *u, *constant, *v;
    int visits[ODD_ITEMS];
    bool fails;
} oddity;

/* It counts its visits, makes a NaN of its own, and reads an unlisted field at neighbours. */
static void odd_but_legal(const mtn_cells *cells, void *user) {
    oddity *job = user;
    const double *u = mtn_field_data(job->u), *constant = mtn_field_data(job->constant);
    double *v = mtn_field_data(job->v);
    for (int64_t cell = cells->first; cell < cells->end; cell++) {
        job->visits[cell]++;
        v[cell] += isnan(sqrt(-u[cell]));
        MTN_FOR_FACES(cells, cell, face)
            v[cell] += face->neighbor >= 0 ? constant[face->neighbor] : 0;
        if (job->fails)
            mtn_fail(job->ctx, MTN_FAILED, "the kernel's own words");
    }
}

static void a_legal_kernel_runs_once_and_speaks_for_itself(void **state) {
    mtn_mesh *mesh = line_of_cells(*state, ODD_ITEMS);
    mtn_layout *cells = mtn_mesh_elements(mesh, 1);
    oddity job = {*state, numbered_field(cells, "u"), numbered_field(cells, "constant"),
                  .v = mtn_field_create(cells, "v", MTN_DOUBLE, 1)};
    mtn_field_update_ghosts(job.constant);
    for (int step = 0; step < 7; step++)
        mtn_mesh_for_cells(mesh, odd_but_legal, &job, 0, NULL);
    assert_true(mtn_field_sum(job.v) == 7 * (ODD_ITEMS + (ODD_ITEMS + 1) * (ODD_ITEMS - 1)));
    MTN_FOR_OWNED(cells, cell)
        assert_int_equal(job.visits[cell], 7);
    assert_ok(*state);
    job.fails = true;
    mtn_mesh_for_cells(mesh, odd_but_legal, &job, 1, &job.u);
    assert_refused(state, "the kernel's own words");
}

/* It is right until a front arrives, and raises no exception of its own. */
static void reaches_far_at_a_front(const mtn_box *box, void *user) {
    (void)user;
    const double *u = box->in[0];
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = u[c] + 1 + (u[c] > 3 ? u[c + 2] - u[c] : 0);
}

static void a_read_that_depends_on_the_data_is_found_later_with_traps_on(void **state) {
    mtn_grid *grid = mtn_grid_create(
        *state, &(mtn_grid_desc)MTN_GRID(.size = {60, 50}, .boundary = MTN_PERIODIC));
    mtn_loop *loop = mtn_grid_loop(grid, reaches_far_at_a_front, NULL);
    mtn_loop_updates(loop, mtn_grid_field(grid, "u"));
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_INVALID);
    for (int step = 0; step < 6; step++)
        mtn_loop_iterate(loop, 1);
    assert_false(fetestexcept(FE_INVALID));
    fedisableexcept(FE_INVALID);
    assert_refused(state, "in step 5, beyond the halo");
}

static void add_sides(const mtn_box *box, void *user) {
    (void)user;
    const double *k = box->in[0];
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = k[c - 1] + k[c + 1] + k[c - box->stride[1]] + k[c + box->stride[1]];
}

static void count_steps(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = 1 + (double)box->step;
}

static void sides_that_change_are_not_taken_for_a_write(void **state) {
    const mtn_boundary side = {.kind = MTN_CALLBACK, .kernel = count_steps};
    mtn_grid *grid = mtn_grid_create(
        *state, &(mtn_grid_desc)MTN_GRID(.size = {12, 10}, .diagonals = true,
                                         .sides = (mtn_boundary[]){side, side, side, side}));
    mtn_field *k = mtn_grid_field(grid, "k"), *v = mtn_grid_field(grid, "v");
    mtn_field_data(k);
    mtn_loop *loop = mtn_grid_loop(grid, add_sides, NULL);
    mtn_loop_reads(loop, k);
    mtn_loop_writes(loop, v);
    mtn_loop_iterate(loop, 3);
    mtn_field_update_ghosts(k);
    mtn_loop_iterate(loop, 2);
    assert_true(mtn_field_sum(v) == 5 * 2 * (12 + 10));
}

static void copy_from_the_left(const mtn_cells *cells, void *user) {
    (void)user;
    for (int64_t cell = cells->first; cell < cells->end; cell++)
        cells->out[0][cell] = cells->in[0][mtn_max(cells->faces[cells->start[cell]].neighbor, 0)];
}

static void a_write_through_one_ranks_pointer_is_noticed(void **state) {
    mtn_context *ctx = *state;
    mtn_mesh *mesh = line_of_cells(ctx, ODD_ITEMS);
    mtn_layout *cells = mtn_mesh_elements(mesh, 1);
    mtn_field *u = mtn_field_create(cells, "u", MTN_DOUBLE, 1);
    mtn_loop *loop = mtn_mesh_cell_loop(mesh, copy_from_the_left, NULL);
    loop->checked = false;
    mtn_loop_reads(loop, u);
    mtn_loop_writes(loop, mtn_field_create(cells, "v", MTN_DOUBLE, 1));
    mtn_loop_iterate(loop, 1);
    const bool shared = mtn_all_max(ctx, cells->slots > cells->owned);
    const bool writes = mtn_all_min(ctx, cells->owned ? ctx->rank : INT_MAX) == ctx->rank;
    for (int64_t cell = 0; writes && cell < cells->owned; cell++)
        ((double *)mtn_field_data(u))[cell] = 1;
    mtn_loop_iterate(loop, 1);
    assert_outcome(state, (trial){shared ? SKIPS_THE_UPDATE : NONE, "stale ghost of field \"u\""});
}

static void an_exchange_under_way_is_left_alone(void **state) {
    static const trial trials[] = {
        {NONE, NULL},
        {READS_TOO_FAR, "ghosts of field \"u\" were used in round 1"},
        {WRITES_INPUT, "slot 0 of field \"u\" was written while it was being sent"},
        {WRITES_OUTSIDE, "slot 2 of field \"u\" was written while it was being received"}};
    for (size_t k = 0; k < trials_for(state, sizeof trials / sizeof *trials); k++) {
        mtn_context *ctx = checking(state);
        const int64_t mine = 2 * (int64_t)ctx->rank, next = (mine + 2) % (2 * (int64_t)ctx->ranks);
        mtn_layout *ring = mtn_layout_create(ctx, 2, (int64_t[]){mine, mine + 1}, 1, &next);
        double *u = mtn_field_data(numbered_field(ring, "u"));
        mtn_exchange *exchange = mtn_exchange_create(
            mtn_layout_plan(ring),
            &(mtn_exchange_desc)MTN_EXCHANGE(.arrays = 1, .entries = &(mtn_entry){MTN_DOUBLE, 1}));
        assert_ok(ctx);
        mtn_exchange_begin(exchange, (void *[]){u});
        while (!mtn_exchange_test(exchange))
            sched_yield();
        const fault kind = trials[k].fault;
        u[kind == WRITES_INPUT     ? 0
          : kind == WRITES_OUTSIDE ? 2
                                   : 1] = u[kind == READS_TOO_FAR ? 2 : 0] + 0.5;
        mtn_exchange_end(exchange);
        if (kind == NONE)
            assert_true(u[2] == 1 + (double)next);
        assert_outcome(state, trials[k]);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(a_grid_loop_is_held_to_its_declarations),
        PARALLEL_TEST(a_cell_loop_is_held_to_its_declarations),
        PARALLEL_TEST(a_pair_loop_is_held_to_its_declarations),
        PARALLEL_TEST(a_legal_kernel_runs_once_and_speaks_for_itself),
        PARALLEL_TEST(a_read_that_depends_on_the_data_is_found_later_with_traps_on),
        PARALLEL_TEST(sides_that_change_are_not_taken_for_a_write),
        PARALLEL_TEST(a_write_through_one_ranks_pointer_is_noticed),
        PARALLEL_TEST(an_exchange_under_way_is_left_alone)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
