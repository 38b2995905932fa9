/* Makes dense matrices, deals them over the ranks, and walks their tiles. */
#include "dense.h"

enum { SMALLEST_TILE = 4, EFFICIENT_TILE = 64, TALLEST_TILE = 512, WIDEST_TILE = 1024 };
enum { LINE = 8, LONGEST_SIDE = 2000000000 }; /* BLAS counts in int */

/* BLAS copies both operands of each call, so larger tiles are faster, while more tiles keep more
 * cores busy. Powers of two divide the blocks that people ask for. */
int64_t mtn_dense_tile_side(int axis, int64_t size) {
    const int64_t largest = axis == MTN_ROWS ? TALLEST_TILE : WIDEST_TILE;
    int64_t side = SMALLEST_TILE;
    while (side < largest && 2 * side * (side < EFFICIENT_TILE ? 2 : 4) <= size)
        side *= 2;
    return side;
}

static int64_t tiles_in(int64_t count, int64_t side) {
    return (count + side - 1) / side;
}

mtn_cyclic mtn_dense_deal(int axis, int64_t size, int64_t block, int parts, int part) {
    const int64_t side = mtn_dense_tile_side(axis, size);
    const int64_t tiles = tiles_in(mtn_max(1, mtn_min(block, size)), side);
    mtn_cyclic dealt = {.size = size, .block = side * tiles, .parts = parts, .part = part};
    dealt.held = part < parts ? mtn_cyclic_before(&dealt, part, size) : 0;
    return dealt;
}

bool mtn_dense_check_shape(mtn_context *ctx, int64_t rows, int64_t columns) {
    if (mtn_min(rows, columns) < 1 || mtn_max(rows, columns) > LONGEST_SIDE)
        mtn_fail(ctx, MTN_BAD_INPUT, "a matrix has 1 to %d rows and columns, not %lld x %lld",
                 LONGEST_SIDE, (long long)rows, (long long)columns);
    return mtn_ok(ctx);
}

/* The squarest grid. Its longer side goes down, since panels of whole rows are the cheaper. */
static void choose_process_grid(mtn_context *ctx, const int wanted[2], int size[3]) {
    const bool first = !mtn_options_closed(ctx);
    const bool given = mtn_option_process_grid(ctx, size);
    if (given && size[2] > 1 && first)
        mtn_option_refuse(ctx, "process-grid", "a matrix has only two axes");
    if (wanted[0] || wanted[1]) {
        size[0] = wanted[0] ? wanted[0] : 1;
        size[1] = wanted[1] ? wanted[1] : 1;
        if (size[0] < 1 || (int64_t)size[0] * size[1] != ctx->ranks)
            mtn_fail(ctx, MTN_BAD_INPUT, "a process grid of %dx%d does not fit %d ranks", size[0],
                     size[1], ctx->ranks);
    } else if (!given || size[2] > 1) {
        for (int across = 1; across <= ctx->ranks / across; across++)
            if (ctx->ranks % across == 0) {
                size[0] = ctx->ranks / across;
                size[1] = across;
            }
    }
}

bool mtn_dense_choose_axes(mtn_context *ctx, const mtn_dense_desc *desc, mtn_cyclic axes[2]) {
    int grid[3] = {1, 1, 1};
    choose_process_grid(ctx, desc->process_grid, grid);
    mtn_options_close(ctx);
    if (desc->block < 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "a matrix's block must be positive, not %lld",
                 (long long)desc->block);
    if (!mtn_dense_check_shape(ctx, desc->rows, desc->columns))
        return false;
    axes[MTN_ROWS] =
        mtn_dense_deal(MTN_ROWS, desc->rows, desc->block, grid[0], ctx->rank / grid[1]);
    axes[MTN_COLUMNS] =
        mtn_dense_deal(MTN_COLUMNS, desc->columns, desc->block, grid[1], ctx->rank % grid[1]);
    return true;
}

static mtn_plan *plan_without_ghosts(mtn_layout *layout) {
    if (!layout->plan)
        layout->plan = mtn_plan_create(layout->ctx, 0, NULL, NULL, NULL);
    return layout->plan;
}

static const mtn_container_type dense_type = {.plan_of = plan_without_ghosts};

mtn_dense *mtn_dense_on_axes(mtn_context *ctx, const char *name, mtn_cyclic rows,
                             mtn_cyclic columns) {
    mtn_dense *matrix = mtn_alloc(ctx, 1, sizeof *matrix);
    if (!matrix)
        return NULL;
    /* Rows that lie a multiple of 1 kB apart would compete for a few cache sets. */
    const int64_t stride = columns.held + (columns.held && columns.held % 128 == 0 ? LINE : 0);
    matrix->layout = (mtn_layout){.ctx = ctx,
                                  .owned = rows.held * columns.held,
                                  .slots = rows.held * stride,
                                  .total = rows.size * columns.size,
                                  .id_end = rows.size * columns.size,
                                  .sheet = {{rows, columns}, stride},
                                  .type = &dense_type};
    matrix->field = mtn_field_create(&matrix->layout, name, MTN_DOUBLE, 1);
    mtn_field_note(matrix->field, MTN_LENT);
    return mtn_ok(ctx) ? matrix : NULL;
}

mtn_dense *mtn_dense_create(mtn_context *ctx, const mtn_dense_desc *desc) {
    MTN_COLLECTIVE(ctx);
    mtn_dense_desc wanted;
    mtn_cyclic axes[2];
    if (!mtn_desc_copy(ctx, &wanted, sizeof wanted, desc) ||
        !mtn_check_same(ctx, "%lld x %lld, block %lld, process grid %dx%d", (long long)wanted.rows,
                        (long long)wanted.columns, (long long)wanted.block, wanted.process_grid[0],
                        wanted.process_grid[1]) ||
        !mtn_dense_choose_axes(ctx, &wanted, axes))
        return NULL;
    const char *name = wanted.name ? wanted.name : "matrix";
    const double bytes = sizeof(double) * (double)axes[0].held * (double)axes[1].held;
    MTN_SCRATCH char *what = mtn_format(ctx, "%s, of %lld x %lld,", name, (long long)wanted.rows,
                                        (long long)wanted.columns);
    mtn_check_node_memory(ctx, mtn_node_sum(ctx, bytes), what, "smaller matrices");
    for (int k = 0; k < 2; k++)
        if (wanted.block && axes[k].parts > 1 && axes[k].block > wanted.block)
            mtn_note(ctx, "%s's %s are dealt %lld at a time, since %lld would cut a compute tile",
                     name, k == MTN_ROWS ? "rows" : "columns", (long long)axes[k].block,
                     (long long)wanted.block);
    return mtn_dense_on_axes(ctx, name, axes[MTN_ROWS], axes[MTN_COLUMNS]);
}

void mtn_dense_destroy(mtn_dense *matrix) {
    if (matrix)
        mtn_layout_destroy(&matrix->layout); /* which begins the matrix's block, and frees it */
}

static bool usable(const mtn_dense *matrix) {
    return matrix && mtn_ok(matrix->layout.ctx);
}

int64_t mtn_dense_rows(const mtn_dense *matrix) {
    return usable(matrix) ? mtn_dense_axis(matrix, MTN_ROWS)->size : 0;
}

int64_t mtn_dense_columns(const mtn_dense *matrix) {
    return usable(matrix) ? mtn_dense_axis(matrix, MTN_COLUMNS)->size : 0;
}

mtn_field *mtn_dense_field(const mtn_dense *matrix) {
    return usable(matrix) ? matrix->field : NULL;
}

static int64_t tiles_held(const mtn_dense *matrix, int axis) {
    const mtn_cyclic *dealt = mtn_dense_axis(matrix, axis);
    return tiles_in(dealt->held, mtn_dense_tile_side(axis, dealt->size));
}

int64_t mtn_dense_tile_count(const mtn_dense *matrix) {
    return tiles_held(matrix, MTN_ROWS) * tiles_held(matrix, MTN_COLUMNS);
}

mtn_dense_tile mtn_dense_tile_at(const mtn_dense *matrix, int64_t index) {
    const mtn_cyclic *down = mtn_dense_axis(matrix, MTN_ROWS), *across = down + 1;
    const int64_t height = mtn_dense_tile_side(MTN_ROWS, down->size);
    const int64_t width = mtn_dense_tile_side(MTN_COLUMNS, across->size);
    const int64_t stride = matrix->layout.sheet.stride, in_row = tiles_held(matrix, MTN_COLUMNS);
    const int64_t i = index / in_row * height, j = index % in_row * width;
    return (mtn_dense_tile){.first_row = mtn_cyclic_index(down, down->part, i),
                            .first_column = mtn_cyclic_index(across, across->part, j),
                            .rows = mtn_min(height, down->held - i),
                            .columns = mtn_min(width, across->held - j),
                            .stride = stride,
                            .values = mtn_dense_values(matrix) + i * stride + j};
}

void mtn_dense_for_tiles(mtn_dense *matrix, mtn_dense_kernel *kernel, void *user) {
    if (!usable(matrix))
        return;
    const int64_t tiles = mtn_dense_tile_count(matrix);
#pragma omp parallel for schedule(static) num_threads(mtn_layout_threads(&matrix->layout))
    for (int64_t index = 0; index < tiles; index++) {
        const mtn_dense_tile tile = mtn_dense_tile_at(matrix, index);
        if (mtn_ok(matrix->layout.ctx))
            kernel(&tile, user);
    }
}
