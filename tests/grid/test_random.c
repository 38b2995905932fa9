/* Random grids, fields and loops give the bits of a serial model. GRID_TEST_SEED=N runs only that
 * case, and GRID_TEST_ROUNDS=N runs N times as many. */
#include "grid.h"
#include "parallel.h"
#include "shared_model.h"

#include <muntin/interop.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOOPS = 2, CALLS = 5, TIME_BLOCKS = 8, LARGE_SHAPES = 7 };

typedef struct {
    uint64_t number, seed;
    bool two_levels; /* the first two fields are alike */
    model_grid model;
    model_field models[FIELDS];
    model_loop model_loops[LOOPS];
    mtn_grid *grid;
    mtn_field *fields[FIELDS];
    mtn_loop *loops[LOOPS];
} trial;

static int below(trial *t, int end) {
    return (int)random_below(&t->seed, end);
}

static double load(const model_field *field, const void *array, int64_t slot, int component) {
    const int64_t at = slot * field->components + component;
    switch (field->type) {
    case MTN_DOUBLE:
        return ((const double *)array)[at];
    case MTN_FLOAT:
        return ((const float *)array)[at];
    case MTN_INT32:
        return ((const int32_t *)array)[at];
    case MTN_INT64:
        return (double)((const int64_t *)array)[at];
    default:
        return ((const uint8_t *)array)[at];
    }
}

static void store(const model_field *field, void *array, int64_t slot, int component, double x) {
    const int64_t at = slot * field->components + component;
    switch (field->type) {
    case MTN_DOUBLE:
        ((double *)array)[at] = x;
        break;
    case MTN_FLOAT:
        ((float *)array)[at] = (float)x;
        break;
    case MTN_INT32:
        ((int32_t *)array)[at] = (int32_t)x;
        break;
    case MTN_INT64:
        ((int64_t *)array)[at] = (int64_t)x;
        break;
    default:
        ((uint8_t *)array)[at] = (uint8_t)x;
    }
}

typedef struct {
    const model_field *fields;
    const void *arrays[FIELDS];
    const ptrdiff_t *stride;
    int64_t slot;
} cursor;

static double read_box(const void *source, int field, const int offset[3], int component) {
    const cursor *at = source;
    return load(&at->fields[field], at->arrays[field],
                at->slot + offset[0] + offset[1] * at->stride[1] + offset[2] * at->stride[2],
                component);
}

static void kernel(const mtn_box *box, void *user) {
    const model_loop *loop = user;
    cursor at = {loop->fields, .stride = box->stride};
    for (int f = 0, in = 0; f < FIELDS; f++)
        at.arrays[f] = is_read(loop->roles[f]) ? box->in[in++] : NULL;
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        at.slot = c;
        const uint64_t hash = hash_of_point(loop, (int64_t[]){i, j, k}, box->step, read_box, &at);
        for (int f = 0, out = 0; f < FIELDS; out += is_written(loop->roles[f++]))
            for (int n = 0; is_written(loop->roles[f]) && n < loop->fields[f].components; n++)
                store(&loop->fields[f], box->out[out], c, n, output_from(hash, f, n));
        for (int op = 0; loop->reduces && op < REDUCTIONS; op++)
            box->terms[op][c] = term_from(hash);
    }
}

static void boundary_kernel(const mtn_box *box, void *user) {
    const model_field *field = user;
    const int axis = box->side / 2;
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        const int64_t point[] = {i, j, k}, nearest = box->side % 2 * (field->points[axis] - 1);
        const int64_t inside = c + (nearest - point[axis]) * box->stride[axis];
        for (int n = 0; n < field->components; n++)
            store(field, box->out[0], c, n,
                  called_back(point, box->step, box->side, load(field, box->in[0], inside, n)));
    }
}

static void choose_process_grid(trial *t, int ranks, int size[3]) {
    size[0] = size[1] = size[2] = 1;
    for (int factor = 2; ranks > 1; factor += ranks % factor != 0)
        if (ranks % factor == 0) {
            size[below(t, t->model.dimension)] *= factor;
            ranks /= factor;
        }
}

static unsigned make_grid(trial *t, mtn_context *ctx, bool large) {
    static const int shapes[LARGE_SHAPES][3] = {{14000},      {130, 100},   {2700, 5},   {5, 2000},
                                                {24, 24, 24}, {1300, 3, 3}, {150, 30, 3}};
    const int *shape = shapes[below(t, LARGE_SHAPES)];
    model_grid *model = &t->model;
    model->dimension = large ? 1 + (shape[1] > 0) + (shape[2] > 0) : 1 + below(t, 3);
    model->halo = 1 + below(t, 2) * below(t, 3);
    model->diagonals = below(t, 2);
    mtn_grid_desc desc = MTN_GRID(.halo = model->halo, .diagonals = model->diagonals);
    mtn_boundary sides[6] = {0};
    const unsigned periodic = below(t, 4) ? (unsigned)below(t, 8) : 0;
    model->cells[1] = model->cells[2] = 1;
    for (int axis = 0; axis < model->dimension; axis++) {
        const int most = large ? shape[axis] / 4 + 2 : below(t, 3) ? 40 / model->dimension : 3;
        desc.size[axis] = model->cells[axis] = (large ? shape[axis] : 1) + below(t, most);
        sides[2 * axis].kind = sides[2 * axis + 1].kind =
            periodic >> axis & 1 ? MTN_PERIODIC : MTN_EVEN;
    }
    desc.sides = sides;
    int size[3];
    choose_process_grid(t, mtn_ranks(ctx), size);
    for (int axis = 0, forced = below(t, 2); forced && axis < 3; axis++)
        desc.process_grid[axis] = size[axis];
    t->grid = mtn_grid_create(ctx, &desc);
    if (t->grid && below(t, 4))
        t->grid->cache = 0; /* so that grids as small as these have several tiles and bands */
    return periodic;
}

/* Writes through the raw pointer, as a user would. */
static void scribble(trial *t, int f) {
    model_field *model = &t->models[f];
    const uint64_t salt = (uint64_t)below(t, 1 << 30) << 20;
    const int64_t *points = model->points;
    for (int64_t id = 0; id < points[0] * points[1] * points[2]; id++) {
        const int64_t point[] = {id % points[0], id / points[0] % points[1],
                                 id / points[0] / points[1]};
        for (int n = 0; n < model->components; n++)
            model_store(model, model->values, point, n, output_from(salt + (uint64_t)id, f, n));
    }
    MTN_FOR_CELLS_AT(mtn_grid_owned(t->fields[f]), c, i, j, k) {
        const int64_t id = i + points[0] * (j + points[1] * k);
        for (int n = 0; n < model->components; n++)
            store(model, mtn_field_data(t->fields[f]), c, n,
                  output_from(salt + (uint64_t)id, f, n));
    }
    mtn_field_update_ghosts(t->fields[f]);
}

static void make_field(trial *t, int f, unsigned periodic, bool centred) {
    static const mtn_boundary_kind kinds[] = {MTN_FIXED, MTN_EVEN, MTN_ODD, MTN_CALLBACK};
    model_field *model = &t->models[f];
    *model = (model_field){&t->model, .points = {1, 1, 1}};
    model->type = (mtn_type)below(t, MTN_BYTE + 1);
    model->components = 1 + below(t, 2) * below(t, 3);
    model->staggered = centred ? 0 : (unsigned)below(t, 1 << t->model.dimension);
    const int choices = below(t, 4) ? 4 : 1; /* sides that are all fixed are set less often */
    const bool differ = below(t, 3);
    mtn_boundary shared[6], own[MOST_COMPONENTS * 6] = {0};
    size_t count = (size_t)model->components;
    for (int axis = 0; axis < t->model.dimension; axis++) {
        for (int side = 2 * axis; side < 2 * axis + 2; side++) {
            const mtn_boundary_kind kind =
                periodic >> axis & 1 ? MTN_PERIODIC : kinds[below(t, choices)];
            shared[side] = (mtn_boundary){kind, below(t, 100), boundary_kernel, model};
            for (int n = 0; n < model->components; n++) {
                mtn_boundary *mine = &own[2 * t->model.dimension * n + side];
                if (differ && below(t, 3))
                    *mine = (mtn_boundary){kind == MTN_PERIODIC ? kind : kinds[below(t, choices)],
                                           below(t, 3), boundary_kernel, model};
                model->sides[n][side] = mine->kind ? *mine : shared[side];
            }
        }
        model->points[axis] = t->model.cells[axis] + ((model->staggered & ~periodic) >> axis & 1);
        count *= (size_t)model->points[axis];
    }
    model->values = calloc(count, sizeof(double));
    const mtn_grid_field_desc desc =
        MTN_GRID_FIELD(.name = "f", .type = model->type, .components = model->components,
                       .location = (mtn_location)model->staggered, .sides = shared,
                       .component_sides = differ ? own : NULL);
    t->fields[f] = mtn_grid_field_create(t->grid, &desc);
    scribble(t, f);
    if (f == 0 && t->two_levels) {
        t->models[1] = *model;
        t->models[1].values = calloc(count, sizeof(double));
        t->fields[1] = mtn_grid_field_create(t->grid, &desc);
        scribble(t, 1);
    }
}

static bool reads_periodic_field_on_a_side(const model_loop *loop) {
    bool found = false;
    for (int f = 0; f < FIELDS; f++)
        for (int axis = 0; axis < 3; axis++)
            found |= is_read(loop->roles[f]) && model_closed_axes(loop) >> axis & 1 &&
                     loop->fields[f].sides[0][2 * axis].kind == MTN_PERIODIC;
    return found;
}

static void make_loop(trial *t, int l) {
    static void (*const declare[])(mtn_loop *,
                                   mtn_field *) = {[READ] = mtn_loop_reads,
                                                   [POINTWISE] = mtn_loop_reads_pointwise,
                                                   [WRITTEN] = mtn_loop_writes,
                                                   [UPDATED] = mtn_loop_updates};
    model_loop *model = &t->model_loops[l];
    *model = (model_loop){t->models, .reduces = below(t, 2), .rotates = t->two_levels && l == 0};
    do {
        for (int f = 0; f < FIELDS; f++)
            model->roles[f] = f == l && below(t, 4) ? UPDATED : (role)below(t, UPDATED + 1);
        if (model->rotates) {
            model->roles[0] = UPDATED;
            model->roles[1] = POINTWISE;
        }
    } while (reads_periodic_field_on_a_side(model) ||
             (model->rotates && model_closed_axes(model) & ~t->models[0].staggered));
    t->loops[l] = mtn_grid_loop(t->grid, kernel, model);
    if (model->rotates)
        mtn_loop_rotates(t->loops[l], t->fields[0], t->fields[1]);
    for (int f = 2 * model->rotates; f < FIELDS; f++)
        if (model->roles[f] != UNUSED)
            declare[model->roles[f]](t->loops[l], t->fields[f]);
    for (int op = 0; model->reduces && op < REDUCTIONS; op++)
        assert_int_equal(mtn_loop_reduces(t->loops[l], (mtn_op)op), op);
}

static void expect(const trial *t, const char *what, int which, const int64_t point[3], double got,
                   double wanted) {
    if (got == wanted)
        return;
    const int64_t *cells = t->model.cells;
    fprintf(stderr, "case %d, %dx%dx%d cells: %s %d at (%d, %d, %d) is %.17g, not %.17g\n",
            (int)t->number, (int)cells[0], (int)cells[1], (int)cells[2], what, which, (int)point[0],
            (int)point[1], (int)point[2], got, wanted);
    abort();
}

static void compare(const trial *t, int f) {
    const model_field *model = &t->models[f];
    MTN_FOR_CELLS_AT(mtn_grid_owned(t->fields[f]), c, i, j, k) {
        const int64_t point[] = {i, j, k};
        for (int n = 0; n < model->components; n++)
            expect(t, "field", f, point, load(model, mtn_field_data(t->fields[f]), c, n),
                   model_value(model, point, n, 0));
    }
}

static void iterate(trial *t, int l, int steps) {
    model_loop *model = &t->model_loops[l];
    mtn_loop_iterate(t->loops[l], steps);
    const int64_t *points = t->models[0].points;
    const size_t bytes =
        points[0] * points[1] * points[2] * t->models[0].components * sizeof(double);
    for (int step = 0; step < steps; step++) {
        double *before = memcpy(malloc(bytes), t->models[0].values, bytes);
        model_step(model);
        if (model->rotates)
            memcpy(t->models[1].values, before, bytes);
        free(before);
    }
    for (int f = 0; f < FIELDS; f++)
        compare(t, f);
    for (int op = 0; model->reduces && op < REDUCTIONS; op++)
        expect(t, "reduction", op, (int64_t[3]){0}, mtn_loop_result(t->loops[l], op),
               model->results[op]);
}

static void run_trial(mtn_context *ctx, uint64_t number, bool large) {
    trial t = {.number = number, .seed = number};
    const unsigned periodic = make_grid(&t, ctx, large);
    const bool centred = below(&t, 3) == 0, alike = below(&t, 5) > 0;
    t.two_levels = below(&t, 3) == 0;
    for (int f = 0; f < FIELDS; f += 1 + (f == 0 && t.two_levels))
        make_field(&t, f, alike ? periodic : (unsigned)below(&t, 8), centred);
    for (int l = 0; l < LOOPS; l++)
        make_loop(&t, l);
    for (int call = 0; call < (large ? LOOPS : CALLS); call++) {
        const int l = below(&t, LOOPS);
        iterate(&t, l, below(&t, 3) ? 1 + below(&t, 9) : 1);
        if (below(&t, 5) == 0)
            scribble(&t, below(&t, FIELDS));
    }
    assert_ok(ctx);
    for (int l = 0; l < LOOPS; l++)
        mtn_loop_destroy(t.loops[l]);
    for (int f = 0; f < FIELDS; f++)
        free(t.models[f].values);
    mtn_grid_destroy(t.grid);
}

enum { CHECKED_BLOCK = 2 }; /* whose cases, all correct, must also pass --check */

static int64_t setting(const char *name, int64_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoll(text, NULL, 10) : otherwise;
}

/* A case's number decides its time block, where 0 leaves the choice to Muntin, and whether it is
 * large enough for threads and tiles. Each rank works out the whole model, so more run fewer. */
static void random_grids_match_the_serial_model(void **state) {
    const int64_t only = setting("GRID_TEST_SEED", -1);
    const int64_t rounds = (20 / mtn_ranks(*state) + 1) * setting("GRID_TEST_ROUNDS", 1);
    for (int block = 0; block < TIME_BLOCKS; block++) {
        char *argv[] = {"test", "--quiet", "--time-block", (char[]){(char)('0' + block), 0},
                        "--check"};
        mtn_context *ctx = mtn_start_on(MPI_COMM_WORLD, 4 + (block == CHECKED_BLOCK), argv, NULL);
        /* Only a grid declares the option, and a chosen case may be in another context. */
        mtn_grid_destroy(mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {1})));
        for (int64_t round = 0, number = block; round < rounds; round++, number += TIME_BLOCKS)
            if (only < 0 || number == only)
                run_trial(ctx, (uint64_t)number,
                          (round + block) % 7 == 0 && block != CHECKED_BLOCK);
        assert_int_equal(mtn_finish(ctx), 0);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {PARALLEL_TEST(random_grids_match_the_serial_model)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
