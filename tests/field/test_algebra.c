/* Field algebra on every kind of layout, sets of tallies, and the threads' shares. */
#include "shared_split.h"

#include "containers.h"
#include "vector_loop.h"
#include <math.h>
#include <sys/resource.h>

enum { KINDS = 5, WIDTH = 2, UNTOUCHED = 77 };

/* Each has enough values for threads on up to three ranks, except the last. */
static mtn_layout *layout_of_kind(mtn_context *ctx, int kind) {
    uint64_t seed = 1;
    if (kind == 0 || kind == 4)
        return random_layout(ctx, &seed, kind ? 2 : 20011, 1);
    if (kind == 1) {
        const mtn_dense_desc sheet = MTN_DENSE(.rows = 131, .columns = 149, .block = 16);
        return mtn_field_layout(mtn_dense_field(mtn_dense_create(ctx, &sheet)));
    }
    const mtn_grid_desc box = MTN_GRID(.size = {31, 29, 23}), line = MTN_GRID(.size = {20011});
    return mtn_field_layout(mtn_grid_field(mtn_grid_create(ctx, kind == 2 ? &box : &line), "u"));
}

/* Small integers, so that every result below is exact in a float. */
static double value_of(int64_t id, int component, int salt) {
    return (double)((id * 7 + (int64_t)component * 3 + salt) % 19) - 11;
}

static mtn_field *patterned(mtn_layout *layout, mtn_type type, int salt) {
    mtn_field *field = mtn_field_create(layout, "x", type, WIDTH);
    for (int64_t at = 0; at < layout->slots * WIDTH; at++)
        mtn_field_set(field, at, UNTOUCHED);
    MTN_FOR_OWNED(layout, slot)
        for (int k = 0; k < WIDTH; k++)
            mtn_field_set(field, slot * WIDTH + k, value_of(mtn_layout_id(layout, slot), k, salt));
    return field;
}

/* Owned values are a x + b y + c x y + d, for the patterns 0 and 5, and no other slot is written.
 */
static void expect(const mtn_field *field, double a, double b, double c, double d) {
    const mtn_layout *layout = field->layout;
    for (int64_t at = 0; at < layout->slots * WIDTH; at++) {
        const int64_t id =
            layout->ids && at >= layout->owned * WIDTH ? -1 : mtn_layout_id(layout, at / WIDTH);
        const double x = value_of(id, (int)(at % WIDTH), 0), y = value_of(id, (int)(at % WIDTH), 5);
        double room;
        assert_true(*mtn_field_as_doubles(field, at, 1, &room) ==
                    (id < 0 ? UNTOUCHED : a * x + b * y + c * x * y + d));
    }
}

static void algebra_changes_the_owned_values_of_any_layout(void **state) {
    for (int kind = 0; kind < KINDS; kind++) {
        mtn_layout *layout = layout_of_kind(*state, kind);
        for (mtn_type type = MTN_DOUBLE; type <= MTN_INT64; type++) {
            mtn_field *x = patterned(layout, type, 0), *y = patterned(layout, type, 5);
            mtn_field *z = patterned(layout, type, 1);
            mtn_field_fill(z, -3);
            expect(z, 0, 0, 0, -3);
            mtn_field_copy(z, y);
            expect(z, 0, 1, 0, 0);
            if (type > MTN_FLOAT)
                continue;
            mtn_field_axpby(z, 2, x, -0.5);
            expect(z, 2, -0.5, 0, 0);
            mtn_field_scale(z, 4);
            expect(z, 8, -2, 0, 0);
            mtn_field_multiply(z, x, y);
            expect(z, 0, 0, 1, 0);
            mtn_field_fill(y, 4);
            mtn_field_divide(z, z, y);
            expect(z, 0, 0, 0.25, 0);
            mtn_field_fill(y, NAN);
            mtn_field_axpby(z, 0, y, 2);
            expect(z, 0, 0, 0.5, 0);
            mtn_field_axpby(y, 3, x, 0);
            expect(y, 3, 0, 0, 0);
            mtn_field_fill(y, INFINITY);
            mtn_field_axpby(y, 0, y, 0);
            expect(y, 0, 0, 0, 0);
        }
    }
}

static void norms_and_bounds_are_exact_in_any_units(void **state) {
    for (int kind = 0; kind < KINDS; kind++) {
        mtn_layout *layout = layout_of_kind(*state, kind);
        double sum = 0, squares = 0, least[WIDTH] = {99, 99}, most[WIDTH] = {-99, -99};
        for (int64_t id = 0; id < layout->total; id++)
            for (int k = 0; k < WIDTH; k++) {
                const double value = value_of(id, k, 0);
                sum += fabs(value);
                squares += value * value;
                least[k] = fmin(least[k], value);
                most[k] = fmax(most[k], value);
            }
        const struct {
            mtn_type type;
            double unit;
        } cases[] = {{MTN_DOUBLE, 1},        {MTN_DOUBLE, 0x1p1000}, {MTN_DOUBLE, 0x1p-1000},
                     {MTN_DOUBLE, 0x1p-540}, {MTN_DOUBLE, 0},        {MTN_FLOAT, 0x1p100}};
        for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
            mtn_field *x = patterned(layout, cases[c].type, 0);
            const double unit = cases[c].unit;
            mtn_field_scale(x, unit);
            assert_true(mtn_field_norm(x, MTN_NORM_1) == sum * unit);
            assert_true(mtn_field_norm(x, MTN_NORM_2) == sqrt(squares) * unit);
            assert_true(mtn_field_norm(x, MTN_NORM_MAX) == 11 * unit);
            double low[WIDTH], high[WIDTH];
            mtn_field_bounds(x, low, high);
            for (int k = 0; k < WIDTH; k++)
                assert_true(low[k] == least[k] * unit && high[k] == most[k] * unit);
        }
    }
}

static void extrema_go_to_the_least_id_among_equals(void **state) {
    for (int kind = 0; kind < KINDS; kind++) {
        mtn_layout *layout = layout_of_kind(*state, kind);
        mtn_field *x = mtn_field_create(layout, "x", MTN_FLOAT, 2);
        float *values = mtn_field_edit(x);
        MTN_FOR_OWNED(layout, slot) {
            const int64_t phase = (mtn_layout_id(layout, slot) + 1) % 3;
            values[2 * slot] = 3.0F * (float)phase;
            values[2 * slot + 1] = -4.0F * (float)phase;
        }
        mtn_extremum least, most;
        mtn_field_extrema(x, MTN_LENGTH, &least, &most);
        assert_true(layout->total < 3 ||
                    (least.value == 0 && least.id == 2 && most.value == 10 && most.id == 1));
        mtn_field_extrema(x, 1, &least, NULL);
        assert_true(layout->total < 3 || (least.value == -8 && least.id == 1));
    }
}

static void extrema_have_their_places_in_any_container(void **state) {
    const mtn_grid_desc box = MTN_GRID(.size = {4, 2}, .lower = {1, 0}, .upper = {3, 8});
    const struct {
        mtn_layout *layout;
        double x, y;
    } cases[] = {{mtn_grid_field(mtn_grid_create(*state, &box), "u")->layout, 2.75, 6},
                 {mtn_mesh_elements(line_of_cells(*state, 5), 1), 5.5, 0},
                 {mtn_particles_layout(line_of_particles(*state, 5, 1.5)), 4, 0}};
    mtn_extremum least, most;
    for (int k = 0; k < 3; k++) {
        mtn_field *x = numbered_field(cases[k].layout, "x");
        mtn_field_scale(x, 0x1p600);
        mtn_field_extrema(x, MTN_LENGTH, &least, &most);
        assert_true(least.value == 0x1p600 && most.id == cases[k].layout->total - 1);
        assert_true(most.position[0] == cases[k].x && most.position[1] == cases[k].y);
    }
    mtn_field *x = numbered_field(mtn_layout_of_blocks(*state, 5), "x");
    MTN_FOR_OWNED(x->layout, slot)
        ((double *)x->data)[slot] = mtn_layout_id(x->layout, slot) % 2 ? NAN : 0;
    mtn_field_extrema(x, 0, &least, &most);
    assert_true(isnan(least.value) && least.id == 1 && most.id == 1 && isnan(most.position[0]));
    mtn_field_extrema(numbered_field(mtn_layout_of_blocks(*state, 0), "none"), 0, &least, &most);
    assert_true(least.id == -1 && most.id == -1);
}

static void norms_of_nothing_and_of_values_that_are_not_finite(void **state) {
    mtn_field *none = mtn_field_create(mtn_layout_of_blocks(*state, 0), "none", MTN_DOUBLE, 1);
    mtn_field *x = mtn_field_create(mtn_layout_of_blocks(*state, 3), "x", MTN_DOUBLE, 9);
    for (mtn_norm_kind kind = MTN_NORM_1; kind <= MTN_NORM_MAX; kind++) {
        assert_true(mtn_field_norm(none, kind) == 0);
        mtn_field_fill(x, -INFINITY);
        assert_true(mtn_field_norm(x, kind) == INFINITY);
        mtn_field_fill(x, NAN);
        assert_true(isnan(mtn_field_norm(x, kind)));
        assert_true(isnan(mtn_field_norm(NULL, kind)));
    }
    double *values = mtn_field_edit(x), low[9], high[9];
    MTN_FOR_OWNED(x->layout, slot)
        for (int k = 0; k < 9; k++)
            values[slot * 9 + k] = (double)(10 * mtn_layout_id(x->layout, slot) + k);
    mtn_field_bounds(x, low, high);
    for (int k = 0; k < 9; k++)
        assert_true(low[k] == k && high[k] == 20 + k);
    mtn_field_bounds(none, low, high);
    assert_true(low[0] == INFINITY && high[0] == -INFINITY);
}

static void sum_neighbours(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->terms[0][c] = box->in[0][c - 1] + box->in[0][c + 1];
}

static void sides_hold_their_points_and_loops_see_the_change(void **state) {
    const mtn_grid_desc ring = MTN_GRID(.size = {20}, .boundary = MTN_PERIODIC);
    mtn_grid *grid = mtn_grid_create(*state, &ring);
    const mtn_boundary walls[2] = {{.kind = MTN_FIXED, .value = 100}, {.kind = MTN_EVEN}};
    const mtn_grid_field_desc on_faces = MTN_GRID_FIELD(.location = MTN_X_FACES, .sides = walls);
    mtn_field *flux = mtn_grid_field_create(grid, &on_faces), *u = mtn_grid_field(grid, "u");
    mtn_field_fill(flux, 1);
    mtn_field_scale(flux, 2);
    assert_true(mtn_field_sum(flux) == 100 + 20 * 2);

    mtn_loop *loop = mtn_grid_loop(grid, sum_neighbours, NULL);
    mtn_loop_reads(loop, u);
    mtn_loop_reduces(loop, MTN_SUM);
    for (int value = 1; value <= 2; value++) {
        mtn_field_fill(u, value);
        mtn_loop_iterate(loop, 1);
        assert_true(mtn_loop_result(loop, 0) == 40 * value);
    }
}

static void mistakes_are_refused(void **state) {
    const char *const messages[] = {"differ in layout",  "or components",   "differ in type",
                                    "doubles or floats", "cannot hold 0.5", "cannot hold 256",
                                    "cannot hold nan",   "is NULL",         "no norm of kind"};
    for (int k = 0; k < 9; k++) {
        mtn_layout *layout = mtn_layout_of_blocks(*state, 5);
        mtn_field *x = mtn_field_create(layout, "x", k >= 2 && k < 7 ? MTN_BYTE : MTN_DOUBLE, 1);
        mtn_field *y = mtn_field_create(k ? layout : mtn_layout_of_blocks(*state, 5), "y",
                                        MTN_DOUBLE, k == 1 ? 2 : 1);
        if (k < 3 || k == 7)
            mtn_field_copy(x, k == 7 ? NULL : y);
        else if (k == 3)
            mtn_field_scale(x, 2);
        else if (k < 7)
            mtn_field_fill(x, (double[]){0.5, 256, NAN}[k - 4]);
        else
            mtn_field_norm(x, (mtn_norm_kind)3);
        assert_refused(state, messages[k]);
    }
}

static void a_set_merges_threads_and_ranks_and_is_then_empty(void **state) {
    mtn_context *ctx = *state;
    mtn_tallies *set = mtn_tallies_create(ctx, 2, MTN_MAX);
    const double all = ctx->ranks * ctx->threads;
    for (int thread = 0; thread < ctx->threads; thread++) {
        mtn_tally *mine = mtn_tallies_of(set, thread);
        assert_int_equal((uintptr_t)mine % 64, 0);
        mine[1].op = MTN_SUM;
        for (int k = 0; k < 2; k++)
            mtn_tally_add(&mine[k], 1, &(double){1 + ctx->rank * ctx->threads + thread});
    }
    double values[2];
    mtn_tallies_reduce(set, values);
    assert_true(values[0] == all && values[1] == all * (all + 1) / 2);
    mtn_tallies_reduce(set, values);
    assert_true(values[0] == -INFINITY && values[1] == 0);
    mtn_tallies_destroy(set);
}

static void note_thread(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    int32_t *visitors = ((const mtn_field *)user)->data;
    for (int64_t at = first; at < first + count; at++)
        visitors[at] += 1 + mtn_thread_index();
}

static void a_thread_keeps_its_even_share_from_sweep_to_sweep(void **state) {
    enum { SWEEPS = 5, COMPONENTS = 8 };
    const int threads = mtn_threads(*state);
    for (int kind = 0; kind < KINDS - 1; kind++) {
        mtn_layout *layout = layout_of_kind(*state, kind);
        mtn_field *visitors = mtn_field_create(layout, "visitors", MTN_INT32, COMPONENTS);
        for (int k = 0; k < SWEEPS; k++)
            mtn_sweep(&(mtn_sweeper){layout, COMPONENTS, k % 2}, note_thread, visitors, MTN_SUM, 0,
                      NULL);
        for (int thread = 0; layout->owned > 2000 && thread < threads; thread++) {
            const mtn_thread_share share = mtn_layout_share(layout, thread, threads);
            int64_t count = 0;
            MTN_FOR_OWNED(layout, slot)
                if (slot >= share.first && slot < share.end) {
                    assert_int_equal(((int32_t *)visitors->data)[slot * COMPONENTS],
                                     SWEEPS * (1 + thread));
                    count++;
                }
            assert_in_range(10 * count * threads, 8 * layout->owned, 12 * layout->owned);
        }
    }
}

static void count_page_faults(int threads, long *faults) {
#pragma omp parallel num_threads(threads)
    {
        struct rusage usage;
        getrusage(RUSAGE_THREAD, &usage);
        faults[mtn_thread_index()] = usage.ru_minflt;
    }
}

static void every_thread_first_touches_a_large_field(void **state) {
    mtn_context *ctx = *state;
    const int threads = ctx->threads;
    mtn_layout *layout = mtn_layout_of_blocks(ctx, (int64_t)4096 * threads * ctx->ranks);
    long before[threads], after[threads];
    for (int k = 0; k < 2; k++) /* the first has faults of its own */
        count_page_faults(threads, before);
    mtn_field_edit(mtn_field_create(layout, "two huge pages a thread", MTN_DOUBLE, 128));
    count_page_faults(threads, after);
    for (int thread = 1; thread < threads; thread++)
        assert_true(after[thread] > before[thread]);
}

static _Atomic int allocations;
/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size) {
    allocations++;
    return __real_calloc(count, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void a_tiny_field_on_one_rank_needs_no_memory(void **state) {
    mtn_context *alone = mtn_team_by_color(*state, mtn_rank(*state));
    mtn_field *x = mtn_field_create(mtn_layout_of_blocks(alone, 6), "x", MTN_DOUBLE, 3);
    double low[3], high[3];
    assert_true(allocations > 0);
    allocations = 0;
    mtn_field_fill(x, 1);
    mtn_field_axpby(x, 2, x, 1);
    mtn_field_bounds(x, low, high);
    assert_true(mtn_field_norm(x, MTN_NORM_1) == 54);
    assert_int_equal(allocations, 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(algebra_changes_the_owned_values_of_any_layout),
        PARALLEL_TEST(norms_and_bounds_are_exact_in_any_units),
        PARALLEL_TEST(extrema_go_to_the_least_id_among_equals),
        PARALLEL_TEST(extrema_have_their_places_in_any_container),
        PARALLEL_TEST(norms_of_nothing_and_of_values_that_are_not_finite),
        PARALLEL_TEST(sides_hold_their_points_and_loops_see_the_change),
        PARALLEL_TEST(mistakes_are_refused),
        PARALLEL_TEST(a_set_merges_threads_and_ranks_and_is_then_empty),
        PARALLEL_TEST(a_thread_keeps_its_even_share_from_sweep_to_sweep),
        PARALLEL_TEST(every_thread_first_touches_a_large_field),
        PARALLEL_TEST(a_tiny_field_on_one_rank_needs_no_memory),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
