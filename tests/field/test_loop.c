/* One loop serves every container: it gives a serial model's values, sends only what is stale, in
 * one message, and works while that travels. */
#include "containers.h"

#include "loop/loop.h"
#include <muntin/adaptive.h>
#include <stdatomic.h>

enum { ITEMS = 2500 };

static int messages;
static atomic_bool travelling;
static _Atomic int64_t overlapped; /* items that were worked on meanwhile */

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
void __real_mtn_exchange_begin(mtn_exchange *exchange, void *const *arrays);
void __wrap_mtn_exchange_begin(mtn_exchange *exchange, void *const *arrays);
void __wrap_mtn_exchange_begin(mtn_exchange *exchange, void *const *arrays) {
    messages++;
    travelling = true;
    __real_mtn_exchange_begin(exchange, arrays);
}

void __real_mtn_exchange_end(mtn_exchange *exchange);
void __wrap_mtn_exchange_end(mtn_exchange *exchange);
void __wrap_mtn_exchange_end(mtn_exchange *exchange) {
    travelling = false;
    __real_mtn_exchange_end(exchange);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static bool w_nearby;

static double given_by(const double *const *in, int64_t slot) {
    return in[0][slot] + (w_nearby ? in[1][slot] : 0);
}

/* Every kernel updates u from its own w and what its neighbours give, and the count in place. */
static void smooth(const double *const *in, double *const *out, double *terms, int64_t slot,
                   double around, int64_t step) {
    terms[slot] = out[0][slot] = 2 * in[0][slot] - in[1][slot] + around + (double)step;
    out[1][slot] = in[2][slot] + 1;
    overlapped += travelling;
}

static void on_points(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        smooth(box->in, box->out, box->terms[0], c,
               given_by(box->in, c - 1) + given_by(box->in, c + 1), box->step);
}

static void on_cells(const mtn_cells *cells, void *user) {
    (void)user;
    for (int64_t c = cells->first; c < cells->end; c++) {
        double around = 0;
        MTN_FOR_FACES(cells, c, face)
            if (face->neighbor >= 0)
                around += given_by(cells->in, face->neighbor);
        smooth(cells->in, cells->out, cells->terms[0], c, around, cells->step);
    }
}

static void on_pairs(const mtn_pairs *pairs, void *user) {
    (void)user;
    for (int64_t i = pairs->first; i < pairs->end; i++) {
        double around = 0;
        MTN_FOR_PAIRS(pairs, i, p)
            around += given_by(pairs->in, pairs->other[p]);
        smooth(pairs->in, pairs->out, pairs->terms[0], i, around, pairs->step);
    }
}

/* The layout's ghosts are the id before its own and then the one after, where there are such. */
static void on_range(const mtn_range *range, void *layout) {
    const int64_t owned = mtn_layout_owned(layout), last = mtn_layout_slots(layout) - 1;
    for (int64_t i = range->first; i < range->end; i++) {
        const int64_t id = mtn_layout_id(layout, i);
        const int64_t before = i > 0 ? i - 1 : owned, after = i + 1 < owned ? i + 1 : last;
        smooth(range->in, range->out, range->terms[0], i,
               (id > 0 ? given_by(range->in, before) : 0) +
                   (id < ITEMS - 1 ? given_by(range->in, after) : 0),
               range->step);
    }
}

/* With several ranks, the last owns nothing. */
static mtn_layout *line_of_ids(mtn_context *ctx) {
    const int parts = (int)mtn_max(ctx->ranks - 1, 1);
    const int64_t first = mtn_block_start(ITEMS, parts, ctx->rank);
    const int64_t owned = ctx->rank < parts ? mtn_block_size(ITEMS, parts, ctx->rank) : 0;
    int64_t ids[ITEMS], ghosts[2], count = 0;
    for (int64_t k = 0; k < owned; k++)
        ids[k] = first + k;
    if (owned > 0 && first > 0)
        ghosts[count++] = first - 1;
    if (owned > 0 && first + owned < ITEMS)
        ghosts[count++] = first + owned;
    return mtn_layout_create(ctx, owned, ids, count, ghosts);
}

typedef enum { POINTS, CELLS, PAIRS, RANGE, KINDS } kind;

typedef struct {
    mtn_layout *layout;
    mtn_loop *loop;
    mtn_mesh *mesh;
    mtn_field *u, *w, *count;
    bool rotates;           /* w is the older level of u, and the kernel reads none of it nearby */
    double model[3][ITEMS]; /* of those three */
    int64_t step;
} line;

static line *line_with(mtn_context *ctx, kind which, bool rotates) {
    line *made = mtn_alloc(ctx, 1, sizeof *made);
    if (which == POINTS) {
        mtn_grid *grid = mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {ITEMS}));
        made->layout = mtn_field_layout(mtn_grid_field(grid, "any"));
        made->loop = mtn_grid_loop(grid, on_points, NULL);
    } else if (which == CELLS) {
        made->mesh = line_of_cells(ctx, ITEMS);
        made->layout = mtn_mesh_elements(made->mesh, 1);
        made->loop = mtn_mesh_cell_loop(made->mesh, on_cells, NULL);
    } else if (which == PAIRS) {
        mtn_particles *particles = line_of_particles(ctx, ITEMS, 1.5);
        made->layout = mtn_particles_layout(particles);
        made->loop = mtn_particles_pair_loop(particles, on_pairs, NULL);
    } else {
        made->layout = line_of_ids(ctx);
        made->loop = mtn_layout_loop(made->layout, on_range, made->layout);
    }
    made->u = numbered_field(made->layout, "u");
    made->w = numbered_field(made->layout, "w");
    made->rotates = rotates;
    w_nearby = !rotates;
    if (rotates) {
        mtn_loop_rotates(made->loop, made->u, made->w);
    } else {
        mtn_loop_updates(made->loop, made->u);
        mtn_loop_reads(made->loop, made->w);
    }
    mtn_loop_updates_pointwise(made->loop, made->count = numbered_field(made->layout, "count"));
    mtn_loop_reduces(made->loop, MTN_SUM);
    for (int id = 0; id < ITEMS; id++)
        made->model[0][id] = made->model[1][id] = made->model[2][id] = 1 + id;
    assert_ok(ctx);
    return made;
}

static line *line_of(mtn_context *ctx, kind which) {
    return line_with(ctx, which, false);
}

static bool in_subset(int64_t id) {
    return id % 7 < 3 && id > ITEMS / 3;
}

static double step_model(line *of, bool subset) {
    double old[ITEMS + 2] = {0}, sum = 0, *u = of->model[0];
    for (int id = 0; id < ITEMS; id++)
        old[id + 1] = u[id] + (of->rotates ? 0 : of->model[1][id]);
    for (int id = 0; id < ITEMS; id++)
        if (!subset || in_subset(id)) {
            const double w = of->model[1][id];
            of->model[1][id] = of->rotates ? u[id] : w;
            sum += u[id] = 2 * u[id] - w + old[id] + old[id + 2] + (double)of->step;
            of->model[2][id]++;
        }
    of->step++;
    return sum;
}

static void iterate_both(mtn_context *ctx, line *of, int steps, bool subset) {
    double sum = 0;
    for (int k = 0; k < steps; k++)
        sum = step_model(of, subset);
    messages = 0;
    overlapped = 0;
    mtn_loop_iterate(of->loop, steps);
    assert_ok(ctx);
    assert_true(mtn_loop_result(of->loop, 0) == sum);
    const double *u = mtn_field_view(of->u), *count = mtn_field_view(of->count);
    const double *w = mtn_field_view(of->w);
    MTN_FOR_OWNED(of->layout, slot) {
        assert_true(w[slot] == of->model[1][mtn_layout_id(of->layout, slot)]);
        assert_true(u[slot] == of->model[0][mtn_layout_id(of->layout, slot)]);
        assert_true(count[slot] == of->model[2][mtn_layout_id(of->layout, slot)]);
    }
}

static mtn_field *subset_of(mtn_layout *layout) {
    mtn_field *mask = mtn_field_create(layout, "chosen", MTN_BYTE, 1);
    uint8_t *chosen = mtn_field_edit(mask);
    MTN_FOR_OWNED(layout, slot)
        chosen[slot] = in_subset(mtn_layout_id(layout, slot));
    return mask;
}

static void deal_cells_out(mtn_context *ctx, mtn_mesh *mesh) {
    int owners[ITEMS];
    MTN_FOR_OWNED(mtn_mesh_elements(mesh, 1), slot)
        owners[slot] = (int)(mtn_layout_id(mtn_mesh_elements(mesh, 1), slot) / 37 % ctx->ranks / 2);
    mtn_mesh_move(mesh, owners);
}

static void every_container_gives_the_serial_values_on_all_or_a_subset(void **state) {
    for (int k = 0; k < 2 * KINDS; k++) {
        line *of = line_with(*state, (kind)(k / 2), k % 2);
        iterate_both(*state, of, 4, false);
        mtn_loop_only(of->loop, subset_of(of->layout));
        iterate_both(*state, of, 3, true);
        if (of->mesh)
            deal_cells_out(*state, of->mesh);
        iterate_both(*state, of, 1, true);
        mtn_loop_only(of->loop, NULL);
        iterate_both(*state, of, 1, false);
        mtn_loop_destroy(of->loop);
    }
}

static void only_stale_fields_travel_in_one_message_while_the_interior_is_worked_on(void **state) {
    mtn_context *ctx = *state;
    for (kind which = 0; which < KINDS; which++) {
        line *of = line_of(ctx, which);
        of->loop->checked = false; /* a check waits for the halos */
        iterate_both(ctx, of, 1, false);
        assert_int_equal(messages, 1);
        if (which != RANGE)
            assert_true(overlapped >= mtn_layout_owned(of->layout) - 8 - 2 * MTN_PAIR_LANES);
        mtn_field_update_ghosts(of->u);
        iterate_both(ctx, of, 1, false);
        assert_int_equal(messages, 0);
        mtn_field_update_ghosts(of->u);
        double *w = mtn_field_edit(of->w);
        MTN_FOR_OWNED(of->layout, slot)
            w[slot] = 5;
        for (int id = 0; id < ITEMS; id++)
            of->model[1][id] = 5;
        iterate_both(ctx, of, 1, false);
        assert_int_equal(messages, 1);
    }
}

/* An element's value is the sum of its nodes', and it gives each of them its own old one. */
static void on_elements(const mtn_element_batch *batch, void *user) {
    (void)user;
    for (int64_t e = 0; e < batch->count; e++) {
        const double sum =
            batch->in[0][batch->nodes[2 * e]] + batch->in[0][batch->nodes[2 * e + 1]];
        batch->terms[0][e] = sum;
        if (batch->vectors)
            batch->vectors[2 * e] = batch->vectors[2 * e + 1] = batch->in[1][batch->elements[e]];
        else
            batch->out[0][batch->elements[e]] = sum;
    }
}

static void elements_are_written_assembled_and_counted_once(void **state) {
    mtn_context *ctx = *state;
    mtn_mesh *mesh = line_of_cells(ctx, ITEMS);
    mtn_layout *nodes = mtn_mesh_nodes(mesh), *cells = mtn_mesh_elements(mesh, 1);
    mtn_field *u = numbered_field(nodes, "u"),
              *sums = mtn_field_create(cells, "sums", MTN_DOUBLE, 1);
    mtn_field *load = mtn_field_create(nodes, "load", MTN_DOUBLE, 1);
    mtn_loop *visit = mtn_mesh_element_loop(mesh, 1, on_elements, NULL);
    mtn_loop *assembly = mtn_mesh_element_loop(mesh, 1, on_elements, NULL);
    mtn_loop_reads(visit, u);
    mtn_field *old = mtn_field_create(cells, "old", MTN_DOUBLE, 1);
    mtn_loop_rotates(visit, sums, old);
    mtn_loop_reduces(visit, MTN_MAX);
    mtn_loop_reads(assembly, u);
    mtn_loop_reads_pointwise(assembly, sums);
    mtn_loop_reduces(assembly, MTN_SUM);
    mtn_loop_assembles(assembly, NULL, load);
    mtn_loop_only(assembly, subset_of(cells));
    double total = 0;
    for (int id = 0; id < ITEMS; id++)
        total += in_subset(id) * (2 * id + 3);
    for (int round = 1; round <= 2; round++) {
        mtn_loop_iterate(visit, 1);
        mtn_loop_iterate(assembly, 1);
        assert_ok(ctx);
        assert_true(mtn_loop_result(visit, 0) == 2 * ITEMS + 1);
        assert_true(mtn_loop_result(assembly, 0) == total);
        assert_true(mtn_field_sum(old) == (round - 1) * ITEMS * (ITEMS + 2));
        const double *found = mtn_field_view(load);
        MTN_FOR_OWNED(nodes, slot) {
            const int64_t id = mtn_layout_id(nodes, slot);
            const int64_t given =
                in_subset(id - 1) * (2 * id + 1) + (id < ITEMS && in_subset(id)) * (2 * id + 3);
            assert_true(found[slot] == (double)(round * given));
        }
        deal_cells_out(ctx, mesh);
    }
}

static void add_one(const mtn_range *range, void *user) {
    (void)user;
    for (int64_t i = range->first; i < range->end; i++)
        range->terms[0][i] = range->out[0][i] = range->in[0][i] + 1;
}

static void a_range_loop_visits_a_grids_own_points_and_keeps_its_sides(void **state) {
    mtn_grid *grid = mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {9, 5, 4}));
    mtn_field *u =
        mtn_grid_field_create(grid, &(mtn_grid_field_desc)MTN_GRID_FIELD(.location = MTN_X_FACES));
    mtn_loop *loop = mtn_layout_loop(mtn_field_layout(u), add_one, NULL);
    mtn_loop_updates(loop, u);
    mtn_loop_reduces(loop, MTN_SUM);
    mtn_loop_iterate(loop, 3);
    assert_true(mtn_field_sum(u) == 3 * 8 * 5 * 4);
    assert_true(mtn_loop_result(loop, 0) == (3 * 8 + 2) * 5 * 4);
}

static void a_field_that_the_loop_cannot_use_is_refused(void **state) {
    line *of = line_of(*state, CELLS);
    mtn_loop_reads(of->loop, numbered_field(mtn_mesh_nodes(of->mesh), "nodal"));
    assert_refused(state, "field \"nodal\" is not on the cells of this loop");
    of = line_of(*state, RANGE);
    mtn_loop_only(of->loop, of->w);
    assert_refused(state, "must hold one MTN_BYTE");
    mtn_particles *particles = line_of_particles(*state, 5, 1.5);
    mtn_loop_updates_pointwise(mtn_particles_pair_loop(particles, on_pairs, NULL),
                               mtn_particles_positions(particles));
    assert_refused(state, "the loop itself needs field \"Coordinates\"");
    mtn_mesh *mesh = line_of_cells(*state, 5);
    mtn_loop_writes(mtn_mesh_element_loop(mesh, 1, on_elements, NULL),
                    numbered_field(mtn_mesh_nodes(mesh), "nodal"));
    assert_refused(state, "add to nodes with mtn_loop_assembles");
}

static void leap_on_blocks(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = box->in[0][c - 1] + box->in[0][c + 1] - box->in[1][c];
}

static double sawtooth(const double x[3], void *time) {
    return (int)(x[0] + 64 - *(double *)time) % 64;
}

/* At a Courant number of 1, leapfrog moves any shape by one cell a step. */
static void a_wave_travels_exactly_over_an_adaptive_grids_blocks(void **state) {
    const mtn_grid_desc ring = MTN_GRID(.size = {64, 16}, .boundary = MTN_PERIODIC);
    mtn_adaptive *grid = mtn_adaptive_create(*state, &ring, &(mtn_adaptive_desc)MTN_ADAPTIVE());
    mtn_field *u = mtn_adaptive_field(grid, "u"), *old = mtn_adaptive_field(grid, "old");
    mtn_field *exact = mtn_adaptive_field(grid, "exact");
    mtn_adaptive_fill(grid, old, sawtooth, &(double){-1});
    mtn_adaptive_fill(grid, u, sawtooth, &(double){0});
    mtn_loop *loop = mtn_adaptive_loop(grid, leap_on_blocks, NULL);
    mtn_loop_rotates(loop, u, old);
    mtn_loop_iterate(loop, 21);
    for (int lag = 0; lag < 2; lag++) {
        mtn_adaptive_fill(grid, exact, sawtooth, &(double){21 - lag});
        assert_ok(*state);
        const double *found = mtn_field_view(lag ? old : u), *wanted = mtn_field_view(exact);
        MTN_FOR_OWNED(mtn_field_layout(u), slot)
            assert_true(found[slot] == wanted[slot]);
    }
}

static void time_levels_that_cannot_rotate_are_refused(void **state) {
    static const char *const findings[] = {
        "two different fields",         "the same layout, type",        "takes fields in pairs",
        "declare each time level once", "declare each time level once", "give both the same sides",
        "where field \"u\" has none"};
    for (int k = 0; k < 7; k++) {
        mtn_grid *grid = mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {9}));
        const mtn_boundary raised[2] = {{.kind = MTN_FIXED, .value = 1}};
        mtn_field *u = mtn_grid_field(grid, "u"), *old = mtn_grid_field(grid, "old");
        mtn_field *v = mtn_grid_field_at(grid, "v", MTN_X_FACES, NULL);
        mtn_field *w = mtn_grid_field_at(grid, "w", MTN_X_FACES, raised);
        const mtn_declaration lists[][2] = {
            {MTN_ROTATES(u, u), MTN_READS(v)},     {MTN_ROTATES(u, v), MTN_READS(w)},
            {MTN_ROTATES(u), MTN_READS(v)},        {MTN_ROTATES(u, old), MTN_READS(old)},
            {MTN_READS(old), MTN_ROTATES(u, old)}, {MTN_ROTATES(v, w), MTN_READS(u)},
            {MTN_ROTATES(u, old), MTN_WRITES(v)}};
        mtn_loop_iterate(mtn_loop_uses(mtn_grid_loop(grid, leap_on_blocks, NULL), 2, lists[k]), 1);
        assert_refused(state, findings[k]);
    }
    for (kind which = POINTS; which < RANGE; which++) {
        line *of = line_with(*state, which, true);
        w_nearby = true;
        mtn_loop_iterate(of->loop, 1);
        assert_refused(state, "which mtn_loop_rotates overwrites");
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(every_container_gives_the_serial_values_on_all_or_a_subset),
        PARALLEL_TEST(only_stale_fields_travel_in_one_message_while_the_interior_is_worked_on),
        PARALLEL_TEST(elements_are_written_assembled_and_counted_once),
        PARALLEL_TEST(a_range_loop_visits_a_grids_own_points_and_keeps_its_sides),
        PARALLEL_TEST(a_field_that_the_loop_cannot_use_is_refused),
        PARALLEL_TEST(a_wave_travels_exactly_over_an_adaptive_grids_blocks),
        PARALLEL_TEST(time_levels_that_cannot_rotate_are_refused),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
