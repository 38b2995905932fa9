/* Draws adaptive grids, and their values and tags. */
#include "shared_trees.h"

#include "layout.h"

double called_value(double mirrored, int side) {
    return 0.5 * mirrored + 0.125 * side;
}

static void call_side(const mtn_box *box, void *user) {
    (void)user;
    const int axis = box->side / 2;
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        const int64_t at = (int64_t[]){i, j, k}[axis];
        const int64_t mirror =
            c + (box->side % 2 * 2 * box->cells[axis] - 1 - 2 * at) * box->stride[axis];
        for (int part = 0; part < TREE_WIDTH; part++)
            box->out[0][TREE_WIDTH * c + part] =
                called_value(box->in[0][TREE_WIDTH * mirror + part], box->side);
    }
}

static mtn_boundary draw_side(uint64_t *seed) {
    const mtn_boundary kinds[] = {{.kind = MTN_FIXED, .value = 0.25},
                                  {.kind = MTN_EVEN},
                                  {.kind = MTN_ODD, .value = 0.75},
                                  {.kind = MTN_CALLBACK, .kernel = call_side}};
    return kinds[random_below(seed, 4)];
}

void draw_tree_case(tree_case *made, int number) {
    uint64_t seed = 1000 + (uint64_t)number;
    const int dimension = 1 + number % 3, halo = 1 + (number / 3 + number) % 3;
    *made = (tree_case){
        dimension, MTN_GRID(.halo = halo, .diagonals = number % 4 != 3, .sides = made->sides),
        MTN_ADAPTIVE(.levels = 6 - dimension, .margin = 1 + number % 4), .seed = seed};
    for (int axis = 0; axis < dimension; axis++) {
        const int side = (halo == 3 ? 6 : 4) + 2 * (int)random_below(&seed, 5 - dimension);
        made->tree.block[axis] = side;
        made->box.size[axis] =
            side * (1 + random_below(&seed, dimension == 3 ? 2 + (axis == 1) : 5));
        made->box.lower[axis] = -axis;
        made->box.upper[axis] = 1.5;
        const bool periodic = random_below(&seed, 3) == 0;
        for (int k = 2 * axis; k < 2 * axis + 2; k++) {
            made->sides[k].kind = periodic ? MTN_PERIODIC : MTN_EVEN;
            for (int part = 0; part < TREE_WIDTH; part++)
                made->mixed_sides[2 * dimension * part + k] =
                    periodic ? made->sides[k] : draw_side(&seed);
        }
    }
}

int tree_case_count(mtn_context *ctx) {
    return mtn_ranks(ctx) > 2 ? 3 : mtn_ranks(ctx) * mtn_threads(ctx) > 1 ? 6 : 18;
}

double cell_noise(uint64_t seed, int level, const int64_t cell[3]) {
    seed = seed * 32 + (uint64_t)level;
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t mixed = (uint64_t)random_below(&seed, INT64_MAX);
        seed = mixed + (uint64_t)cell[axis];
    }
    return random_unit(&seed);
}

void fill_with_noise(mtn_adaptive *grid, mtn_field *field, uint64_t seed) {
    const int width = mtn_field_components(field);
    const double scale = mtn_field_type(field) > MTN_FLOAT ? 200 : 1;
    mtn_field_edit(field);
    for (int64_t block = 0; block < mtn_adaptive_block_count(grid); block++) {
        const mtn_box box = mtn_adaptive_block(grid, block);
        MTN_FOR_CELLS_AT(&box, c, i, j, k)
            for (int part = 0; part < width; part++)
                mtn_field_set(
                    field, c * width + part,
                    scale * cell_noise(8 * seed + (uint64_t)part, box.level, (int64_t[]){i, j, k}));
    }
}

/* Tags are rarer on finer levels and in every third round, so that blocks also merge. */
double random_tag(const tree_case *the, int level, const int64_t cell[3]) {
    double rarity =
        cell_noise(the->seed + 977 * the->round, level, cell) * (the->round % 3 == 2 ? 10 : 2);
    for (int axis = 0; axis < the->dimension; axis++)
        rarity *= the->tree.block[axis] * (1 + 0.6 * level);
    return rarity < 1 ? 1 : rarity < 1.5 ? 0.25 : 0.24;
}

static void set_random_tags(const mtn_box *box, void *user) {
    MTN_FOR_CELLS_AT(box, c, i, j, k)
        box->terms[0][c] = random_tag(user, box->level, (int64_t[]){i, j, k});
}

mtn_loop *random_tags(mtn_adaptive *grid, tree_case *the) {
    return mtn_adaptive_loop(grid, set_random_tags, the);
}

void move_at_random(mtn_context *ctx, mtn_adaptive *grid, uint64_t seed) {
    const int64_t count = mtn_adaptive_block_count(grid);
    const int used = mtn_ranks(ctx) > 1 && seed % 3 == 0 ? mtn_ranks(ctx) - 1 : mtn_ranks(ctx);
    int owners[count + 1];
    seed += 31 * (uint64_t)mtn_rank(ctx);
    for (int64_t block = 0; block < count; block++)
        owners[block] = mtn_ranks(ctx) - 1 - (int)random_below(&seed, used);
    mtn_adaptive_move(grid, owners);
}
