/* Random trees, their ghosts and their fields, against a serial model of what the header says. */
#include "shared_trees.h"

#include "boundary.h"
#include "layout.h"
#include <math.h>
#include <stdlib.h>

/* The whole tree and one field, on every rank. */
typedef struct {
    const tree_case *the;
    const mtn_boundary *sides; /* for each component; NULL for the grid's */
    int width;
    mtn_type type;
    int64_t count, blocks[3], block_cells;
    int64_t *leaf_at; /* by block of the finest level: 1 + its leaf */
    int64_t *levels;
    double *values;
} model;

static int64_t side_along(const model *m, int axis) {
    return axis < m->the->dimension ? m->the->tree.block[axis] : 1;
}

static int64_t cells_along(const model *m, int level, int axis) {
    return axis < m->the->dimension ? m->the->box.size[axis] << level : 1;
}

static int64_t finest_block(const model *m, int level, const int64_t cell[3]) {
    int64_t place = 0;
    for (int axis = 2; axis >= 0; axis--)
        place = place * m->blocks[axis] +
                (cell[axis] << (m->the->tree.levels - 1 - level)) / side_along(m, axis);
    return place;
}

static int level_at(const model *m, int level, const int64_t cell[3]) {
    return (int)m->levels[m->leaf_at[finest_block(m, level, cell)] - 1];
}

static double *stored(const model *m, int64_t leaf, const int64_t cell[3]) {
    int64_t place = leaf;
    for (int axis = 0; axis < 3; axis++)
        place = place * side_along(m, axis) + cell[axis] % side_along(m, axis);
    return m->values + place * m->width;
}

static double value_in(const mtn_field *field, int64_t slot, int part) {
    double room;
    return *mtn_field_as_doubles(field, slot * mtn_field_components(field) + part, 1, &room);
}

/* The box's cells and those within a distance. */
static mtn_extent widened(const model *m, const mtn_box *box, int64_t by) {
    mtn_extent cells = {.high = {1, 1, 1}};
    for (int axis = 0; axis < m->the->dimension; axis++) {
        cells.low[axis] = box->first[axis] - by;
        cells.high[axis] = box->first[axis] + box->size[axis] + by;
    }
    return cells;
}

static void add_leaf(model *m, const mtn_box *box, const mtn_field *field, int64_t leaf) {
    m->levels[leaf] = box->level;
    mtn_extent covered = {.high = {1, 1, 1}};
    for (int axis = 0; axis < m->the->dimension; axis++) {
        const int64_t span = 1 << (m->the->tree.levels - 1 - box->level);
        covered.low[axis] = box->first[axis] / box->size[axis] * span;
        covered.high[axis] = covered.low[axis] + span;
    }
    int64_t at[3];
    MTN_FOR_POINTS(covered, at)
        m->leaf_at[at[0] + m->blocks[0] * (at[1] + m->blocks[1] * at[2])] = leaf + 1;
    MTN_FOR_CELLS_AT(box, c, i, j, k)
        for (int part = 0; part < m->width; part++)
            stored(m, leaf, (int64_t[]){i, j, k})[part] = value_in(field, c, part);
}

/* Also asserts that the leaves cover the domain once. */
static model gather(mtn_context *ctx, mtn_adaptive *grid, const tree_case *the,
                    const mtn_field *field) {
    model m = {the, NULL, mtn_field_components(field), mtn_field_type(field), .block_cells = 1};
    m.sides = m.width == TREE_WIDTH ? the->mixed_sides : NULL;
    int64_t places = 1, before[mtn_ranks(ctx)];
    for (int axis = 0; axis < 3; axis++) {
        m.block_cells *= side_along(&m, axis);
        places *= m.blocks[axis] =
            cells_along(&m, the->tree.levels - 1, axis) / side_along(&m, axis);
    }
    for (int rank = 0; rank < mtn_ranks(ctx); rank++)
        before[rank] = rank > mtn_rank(ctx) ? mtn_adaptive_block_count(grid) : 0;
    mtn_all_reduce(ctx, before, mtn_ranks(ctx), MPI_INT64_T, MPI_SUM);
    m.count = mtn_adaptive_cells(grid) / m.block_cells;
    m.leaf_at = calloc((size_t)(places + m.count), sizeof *m.leaf_at);
    m.levels = m.leaf_at + places;
    m.values = calloc((size_t)(m.count * m.block_cells * m.width), sizeof *m.values);
    for (int64_t block = 0; block < mtn_adaptive_block_count(grid); block++) {
        const mtn_box box = mtn_adaptive_block(grid, block);
        add_leaf(&m, &box, field, before[mtn_rank(ctx)] + block);
    }
    mtn_all_reduce(ctx, m.leaf_at, (int)(places + m.count), MPI_INT64_T, MPI_SUM);
    mtn_all_reduce(ctx, m.values, (int)(m.count * m.block_cells * m.width), MPI_DOUBLE, MPI_SUM);
    assert_ok(ctx);
    for (int64_t k = 0; k < places; k++)
        assert_in_range(m.leaf_at[k], 1, m.count);
    for (int64_t leaf = 0; leaf < m.count; leaf++)
        places -= 1 << the->dimension * (the->tree.levels - 1 - m.levels[leaf]);
    assert_int_equal(places, 0);
    return m;
}

static void forget(model *m) {
    free(m->leaf_at);
    free(m->values);
}

/* Wraps a cell round periodic axes, and returns the last axis along which it is outside, or -1. */
static int wrap(const model *m, int level, int64_t cell[3]) {
    int outside = -1;
    for (int axis = 0; axis < m->the->dimension; axis++) {
        const int64_t end = cells_along(m, level, axis);
        if (cell[axis] >= 0 && cell[axis] < end)
            continue;
        if (m->the->sides[2 * axis].kind == MTN_PERIODIC)
            cell[axis] = (cell[axis] + end) % end;
        else
            outside = axis;
    }
    return outside;
}

static double expected(const model *m, int level, const int64_t cell[3], int part);

static double beyond_side(const model *m, int level, int64_t cell[3], int part, int axis) {
    const int side = 2 * axis + (cell[axis] > 0);
    const mtn_boundary rule =
        m->sides ? m->sides[2 * m->the->dimension * part + side] : m->the->sides[side];
    cell[axis] = side % 2 * 2 * cells_along(m, level, axis) - 1 - cell[axis];
    const double mirrored = expected(m, level, cell, part);
    return rule.kind == MTN_FIXED  ? rule.value
           : rule.kind == MTN_EVEN ? mirrored
           : rule.kind == MTN_ODD  ? 2 * rule.value - mirrored
                                   : called_value(mirrored, side);
}

static double from_children(const model *m, int level, const int64_t cell[3], int part) {
    const int count = m->type > MTN_FLOAT ? 1 : 1 << m->the->dimension;
    double sum = 0;
    for (int k = 0; k < count; k++)
        sum += expected(
            m, level + 1,
            (int64_t[]){2 * cell[0] + k % 2, 2 * cell[1] + k / 2 % 2, 2 * cell[2] + k / 4}, part);
    return sum / count;
}

/* Van Leer's monotonised central slope, whose factor of 2 is 4/3 in three dimensions. */
static double from_parent(const model *m, int level, const int64_t cell[3], int part) {
    int64_t parent[] = {cell[0] / 2, cell[1] / 2, cell[2] / 2};
    const double centre = expected(m, level - 1, parent, part);
    double value = centre, least = centre, greatest = centre;
    for (int axis = 0; axis < m->the->dimension && m->type <= MTN_FLOAT; axis++) {
        parent[axis]--;
        const double low = expected(m, level - 1, parent, part);
        parent[axis] += 2;
        const double high = expected(m, level - 1, parent, part);
        parent[axis]--;
        const double limit =
            (m->the->dimension == 3 ? 4.0 / 3 : 2) * fmin(fabs(high - centre), fabs(centre - low));
        if ((high - centre) * (centre - low) > 0)
            value += copysign(fmin(fabs(high - low) / 2, limit), high - low) *
                     (cell[axis] % 2 ? 0.25 : -0.25);
        least = fmin(least, fmin(low, high));
        greatest = fmax(greatest, fmax(low, high));
    }
    assert_true(value >= least - 1e-15 && value <= greatest + 1e-15);
    return value;
}

static double expected(const model *m, int level, const int64_t cell[3], int part) {
    int64_t at[] = {cell[0], cell[1], cell[2]};
    const int outside = wrap(m, level, at);
    if (outside >= 0)
        return beyond_side(m, level, at, part, outside);
    const int64_t leaf = m->leaf_at[finest_block(m, level, at)] - 1;
    return m->levels[leaf] > level   ? from_children(m, level, at, part)
           : m->levels[leaf] < level ? from_parent(m, level, at, part)
                                     : stored(m, leaf, at)[part];
}

/* Compares a field's cells, and its ghosts to some depth, in one component for each. Leaves that
 * touch the model's must be within one level of them. */
static void compare(const model *m, mtn_adaptive *grid, const mtn_field *field, int depth) {
    for (int64_t block = 0; block < mtn_adaptive_block_count(grid); block++) {
        const mtn_box box = mtn_adaptive_block(grid, block);
        const mtn_extent cells = widened(m, &box, depth);
        int64_t at[3];
        MTN_FOR_POINTS(cells, at) {
            int64_t slot = box.slot, inside[] = {at[0], at[1], at[2]};
            int crossed = 0;
            for (int axis = 0; axis < 3; axis++) {
                slot += (at[axis] - box.first[axis]) * box.stride[axis];
                crossed +=
                    at[axis] < box.first[axis] || at[axis] >= box.first[axis] + box.size[axis];
            }
            if (wrap(m, box.level, inside) < 0)
                assert_true(abs(level_at(m, box.level, inside) - box.level) <= 1);
            if (crossed > 1 && !m->the->box.diagonals)
                continue;
            const int part = (int)((slot + block) % m->width);
            const double error = value_in(field, slot, part) - expected(m, box.level, at, part);
            if (!(fabs(error) < (m->type == MTN_FLOAT ? 1e-6 : 1e-14)))
                fail_msg("case %d: %s is off by %g at %d, %d, %d of level %d", (int)m->the->seed,
                         mtn_field_name(field), error, (int)at[0], (int)at[1], (int)at[2],
                         box.level);
        }
    }
}

static void check_margin(const model *old, const model *next, int level, const int64_t cell[3]) {
    const mtn_box tagged = {.first = {cell[0], cell[1], cell[2]}, .size = {1, 1, 1}};
    const mtn_extent near = widened(old, &tagged, old->the->tree.margin);
    int64_t at[3];
    MTN_FOR_POINTS(near, at) {
        int64_t inside[] = {at[0], at[1], at[2]};
        if (wrap(old, level, inside) < 0)
            assert_true(level_at(next, level, inside) >=
                        mtn_min(mtn_min(level, level_at(old, level, inside)) + 1,
                                old->the->tree.levels - 1));
    }
}

static void check_tags(const model *old, const model *next, int64_t count, const mtn_box *boxes) {
    for (const mtn_box *box = boxes; box < boxes + count; box++) {
        const mtn_extent cells = widened(old, box, 0);
        int64_t at[3];
        MTN_FOR_POINTS(cells, at) {
            const double tag = random_tag(old->the, box->level, at);
            if (tag >= 0.25)
                assert_true(level_at(next, box->level, at) >= box->level);
            if (tag >= 1)
                check_margin(old, next, box->level, at);
        }
    }
}

/* Ids, sums and extrema, from the blocks. */
static void check_algebra(const model *m, mtn_adaptive *grid, const mtn_field *field) {
    double sum = 0, greatest = -INFINITY;
    for (int64_t k = 0; k < m->count * m->block_cells * m->width; k++) {
        sum += m->values[k];
        greatest = k % m->width == 1 ? fmax(greatest, m->values[k]) : greatest;
    }
    assert_true(fabs(mtn_field_sum(field) / sum - 1) < 1e-11);
    mtn_extremum low, high;
    mtn_field_extrema(field, 1, &low, &high);
    assert_true(high.value == greatest);
    for (int64_t block = 0; block < mtn_adaptive_block_count(grid); block++) {
        const mtn_box box = mtn_adaptive_block(grid, block);
        int64_t first_id = 0;
        for (int level = m->the->tree.levels - 1; level > box.level; level--)
            first_id +=
                cells_along(m, level, 0) * cells_along(m, level, 1) * cells_along(m, level, 2);
        MTN_FOR_CELLS_AT(&box, c, i, j, k) {
            const int64_t id = first_id + i + box.cells[0] * (j + box.cells[1] * k),
                          cell[] = {i, j, k};
            assert_int_equal(mtn_layout_id(mtn_field_layout(field), c), id);
            for (int axis = 0; id == high.id && axis < m->the->dimension; axis++) {
                assert_true(value_in(field, c, 1) == greatest);
                assert_true(fabs(box.lower[axis] + ((double)cell[axis] + 0.5) * box.spacing[axis] -
                                 high.position[axis]) < 1e-14);
            }
        }
    }
}

static void read_nothing(const mtn_box *box, void *user) {
    (void)box;
    (void)user;
}

enum { FIELDS = 3, ROUNDS = 4 };

static void check_round(mtn_context *ctx, mtn_adaptive *grid, const tree_case *the,
                        mtn_field *const *fields, mtn_loop *tags) {
    mtn_field *field = fields[the->round % 2 ? 0 : 1 + (the->round / 2 + the->seed) % 2];
    const bool real = mtn_field_type(field) <= MTN_FLOAT;
    const double integral = mtn_adaptive_integral(grid, field, 1);
    model old = gather(ctx, grid, the, field);
    const int64_t count = mtn_adaptive_block_count(grid);
    mtn_box boxes[count + 1];
    for (int64_t block = 0; block < count; block++)
        boxes[block] = mtn_adaptive_block(grid, block);
    mtn_adaptive_regrid(grid, tags);
    if ((the->seed + the->round) % 2)
        move_at_random(ctx, grid, the->seed + the->round);
    assert_ok(ctx);
    compare(&old, grid, field, 0);
    if (real)
        assert_true(fabs(mtn_adaptive_integral(grid, field, 1) / integral - 1) <
                    (field == fields[0] ? 1e-14 : 1e-6));

    model next = gather(ctx, grid, the, field);
    check_tags(&old, &next, count, boxes);
    mtn_loop *reader = MTN_ADAPTIVE_LOOP(grid, read_nothing, NULL, MTN_READS(field));
    if (the->round == 1)
        mtn_field_update_ghosts(field);
    else
        mtn_loop_iterate(reader, 1);
    mtn_loop_destroy(reader);
    assert_ok(ctx);
    compare(&next, grid, field, the->box.halo);
    if (the->round == ROUNDS - 1)
        check_algebra(&next, grid, field);
    forget(&old);
    forget(&next);
}

static uint64_t follow_case(mtn_context *ctx, int number, bool checked) {
    tree_case the;
    draw_tree_case(&the, number);
    mtn_adaptive *grid = mtn_adaptive_create(ctx, &the.box, &the.tree);
    const mtn_grid_field_desc descs[FIELDS] = {
        MTN_GRID_FIELD(.name = "doubles", .components = TREE_WIDTH,
                       .component_sides = the.mixed_sides),
        MTN_GRID_FIELD(.name = "floats", .type = MTN_FLOAT, .components = 2),
        MTN_GRID_FIELD(.name = "integers", .type = MTN_INT32 + number / 2 % 3, .components = 2)};
    mtn_field *fields[FIELDS];
    for (int k = 0; k < FIELDS; k++)
        fields[k] = mtn_adaptive_field_create(grid, &descs[k]);
    mtn_loop *tags = random_tags(grid, &the);
    for (; the.round < ROUNDS; the.round++) {
        for (int k = 0; k < FIELDS && the.round < 2; k++)
            fill_with_noise(grid, fields[k], the.seed + the.round);
        if (checked)
            check_round(ctx, grid, &the, fields, tags);
        else
            mtn_adaptive_regrid(grid, tags);
    }
    const uint64_t digest = mtn_field_digest(FIELDS, fields);
    mtn_loop_destroy(tags);
    mtn_adaptive_destroy(grid);
    return digest;
}

static void random_trees_match_the_model_and_one_rank(void **state) {
    mtn_context *ctx = *state, *alone = mtn_team_by_color(ctx, mtn_rank(ctx));
    for (int number = 0; number < tree_case_count(ctx); number++) {
        const uint64_t digest = follow_case(ctx, number, true);
        if (mtn_ranks(ctx) > 1 && number % mtn_ranks(ctx) == mtn_rank(ctx))
            assert_int_equal(digest, follow_case(alone, number, false));
        assert_ok(ctx);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {PARALLEL_TEST(random_trees_match_the_model_and_one_rank)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
