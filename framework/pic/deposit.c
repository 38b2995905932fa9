/* Spreads particles' amounts over a grid's points, in sums that do not depend on order.
 *
 * The first thread adds into a window round each block that the rank holds. Any other adds into a
 * patch for each tile that it meets, which are few since particles are sorted. Patches are merged
 * into the windows, and sums at points that the rank does not own go to their owners. */
#include "cloud.h"

#include "transfer/small_sum.h"

/* Sums round some cells, and the tiles that cover those cells. */
typedef struct {
    mtn_window window;
    mtn_small_sum *sums;
    mtn_window tiles; /* whose values are places in a thread's table of patches */
    int64_t tiles_before;
} sheet;

typedef struct {
    mtn_coupling coupling;
    const double *amounts; /* from the first component, or NULL */
    int64_t stride;        /* from one particle's amounts to the next */
    double factor;
    sheet sheets[MTN_BLOCKS_HELD];
    mtn_window patch; /* of the tile at the origin */
    int threads;
    int64_t tile_count;
    int64_t *patches; /* by thread and tile: the patch's place in the thread's pool, plus 1 */
} deposition;

/* One value's sum, on its way to the point's owner. */
typedef struct {
    int64_t position; /* in the window round the owner's block */
    mtn_small_sum sum;
} rim_sum;

static void open_sheets(deposition *job) {
    mtn_pic *pic = job->coupling.pic;
    const int dimension = pic->grid->dimension;
    const int64_t side = INT64_C(1) << pic->tile_bits;
    job->patch = mtn_window_round(
        &job->coupling,
        (mtn_extent){.high = {side, dimension > 1 ? side : 1, dimension > 2 ? side : 1}});
    for (int k = 0; k < MTN_BLOCKS_HELD; k++) {
        /* Other ranks' sums can come for any point of this rank's block. */
        const mtn_extent cells = k == MTN_OWN_BLOCK ? pic->grid->mine.cells : pic->held[k].occupied;
        sheet *made = &job->sheets[k];
        made->window = mtn_window_round(&job->coupling, cells);
        made->sums = pic->sums[k] =
            mtn_grow(pic->grid->ctx, pic->sums[k], made->window.size, sizeof *made->sums);
        made->tiles_before = job->tile_count;
        made->tiles.size = made->window.size > 0;
        for (int axis = 0; made->tiles.size > 0 && axis < 3; axis++) {
            mtn_extent *tiles = &made->tiles.points;
            tiles->low[axis] = cells.low[axis] / side;
            tiles->high[axis] = (cells.high[axis] - 1) / side + 1;
            made->tiles.stride[axis] = made->tiles.size;
            made->tiles.size *= tiles->high[axis] - tiles->low[axis];
        }
        job->tile_count += made->tiles.size;
    }
}

/* The sum at a footprint's first point in the thread's patch, or NULL after an error. */
MTN_INLINED mtn_small_sum *in_patch(const deposition *job, int thread, const mtn_footprint *at,
                                    int dimension) {
    const mtn_pic *pic = job->coupling.pic;
    const sheet *under = &job->sheets[at->held];
    mtn_patch_pool *pool = &pic->pools[thread];
    int64_t tile[3], point[3];
    for (int axis = 0; axis < dimension; axis++) {
        tile[axis] = at->cell[axis] >> pic->tile_bits;
        point[axis] = at->first[axis] - (tile[axis] << pic->tile_bits);
    }
    int64_t *patch = &job->patches[thread * job->tile_count + under->tiles_before +
                                   mtn_window_at(&under->tiles, tile, dimension)];
    if (!*patch) {
        *patch = ++pool->count;
        pool->sums = mtn_grow(pic->grid->ctx, pool->sums, pool->count * job->patch.size,
                              sizeof(mtn_small_sum));
    }
    return pool->sums ? (mtn_small_sum *)pool->sums + (*patch - 1) * job->patch.size +
                            mtn_window_at(&job->patch, point, dimension)
                      : NULL;
}

MTN_INLINED void spread(const deposition *job, int thread, int dimension, int width) {
    const mtn_particles *particles = job->coupling.pic->particles;
    const double *x = particles->positions->data;
    const int64_t owned = particles->layout->owned, components = job->coupling.components;
    const int64_t end = mtn_block_start(owned, job->threads, thread + 1);
    for (int64_t slot = mtn_block_start(owned, job->threads, thread); slot < end; slot++) {
        const mtn_footprint at = mtn_footprint_of(&job->coupling, x + 3 * slot, dimension, width);
        const sheet *under = &job->sheets[at.held];
        const mtn_window *shape = thread > 0 ? &job->patch : &under->window;
        const int64_t along_y = shape->stride[1], along_z = shape->stride[2];
        mtn_small_sum *sums = thread > 0 ? in_patch(job, thread, &at, dimension)
                                         : under->sums + mtn_window_at(shape, at.first, dimension);
        if (!sums)
            return;
        for (int64_t c = 0; c < components; c++) {
            const double amount =
                job->amounts ? job->factor * job->amounts[slot * job->stride + c] : job->factor;
            for (int k = 0; k < (dimension > 2 ? width : 1); k++)
                for (int j = 0; j < (dimension > 1 ? width : 1); j++) {
                    const double share = amount * at.weights[2][k] * at.weights[1][j];
                    mtn_small_sum *row = sums + k * along_z + j * along_y + c;
#pragma GCC unroll 3
                    for (int i = 0; i < width; i++)
                        mtn_small_sum_add(&row[i * components], share * at.weights[0][i]);
                }
        }
    }
}

static void spread_share(const deposition *job, int thread) {
    job->coupling.pic->pools[thread].count = 0;
    MTN_BY_CLOUD(&job->coupling, spread, job, thread);
}

static void merge_patch(const deposition *job, const sheet *into, const int64_t tile[3],
                        mtn_small_sum *sums) {
    const int bits = job->coupling.pic->tile_bits;
    mtn_extent points = job->patch.points;
    for (int axis = 0; axis < 3; axis++) {
        points.low[axis] += tile[axis] << bits;
        points.high[axis] += tile[axis] << bits;
    }
    int64_t at[3];
    MTN_FOR_POINTS(points, at) {
        const int64_t position = mtn_window_at(&into->window, at, 3);
        for (int c = 0; c < job->coupling.components; c++, sums++)
            if (!mtn_small_sum_is_empty(sums))
                mtn_small_sum_merge(&into->sums[position + c], mtn_small_sum_take(sums));
    }
}

/* Patches overlap only their neighbours, so tiles of one parity can be merged at once. */
static void merge_patches(const deposition *job, const sheet *into) {
    const mtn_patch_pool *pools = job->coupling.pic->pools;
    const mtn_window *tiles = &into->tiles;
#pragma omp parallel num_threads(job->threads)
    for (int parity = 0; parity < 1 << job->coupling.pic->grid->dimension; parity++) {
#pragma omp for schedule(dynamic, 8)
        for (int64_t k = 0; k < tiles->size; k++) {
            const int64_t tile[3] = {tiles->points.low[0] + k % tiles->stride[1],
                                     tiles->points.low[1] + k % tiles->stride[2] / tiles->stride[1],
                                     tiles->points.low[2] + k / tiles->stride[2]};
            if (tile[0] % 2 + tile[1] % 2 * 2 + tile[2] % 2 * 4 != parity)
                continue;
            for (int thread = 1; thread < job->threads; thread++) {
                const int64_t patch =
                    job->patches[thread * job->tile_count + into->tiles_before + k];
                if (patch > 0)
                    merge_patch(job, into, tile,
                                (mtn_small_sum *)pools[thread].sums +
                                    (patch - 1) * job->patch.size);
            }
        }
    }
}

/* Takes a sheet's sums out, but for those at the points `kept`, and returns how many they are. */
static int64_t list_rim(const deposition *job, const sheet *from, mtn_extent kept, rim_sum *sent,
                        int *ranks) {
    const mtn_coupling *coupling = &job->coupling;
    mtn_grid_block block = {.rank = -1};
    mtn_window theirs = {0};
    int64_t count = 0, at[3];
    MTN_FOR_POINTS(from->window.points, at) {
        mtn_small_sum *sums = from->sums + mtn_window_at(&from->window, at, 3);
        if (mtn_skip_row(&kept, at) || mtn_small_sum_is_empty(sums))
            continue;
        const int64_t point[3] = {mtn_fold(coupling, 0, at[0]), mtn_fold(coupling, 1, at[1]),
                                  mtn_fold(coupling, 2, at[2])};
        const int last = block.rank;
        mtn_grid_block_find(coupling->pic->grid, point, &block);
        if (block.rank != last)
            theirs = mtn_window_round(coupling, block.part.cells);
        for (int c = 0; c < coupling->components; c++, count++) {
            ranks[count] = block.rank;
            sent[count] =
                (rim_sum){mtn_window_at(&theirs, point, 3) + c, mtn_small_sum_take(&sums[c])};
        }
    }
    return count;
}

static void send_rims(const deposition *job, mtn_extent owned) {
    mtn_context *ctx = job->coupling.pic->grid->ctx;
    const sheet *own = &job->sheets[MTN_OWN_BLOCK], *helped = &job->sheets[MTN_HELPED_BLOCK];
    const int64_t most = own->window.size + helped->window.size -
                         mtn_extent_points(owned) * job->coupling.components;
    MTN_SCRATCH rim_sum *sent = mtn_alloc(ctx, most, sizeof *sent);
    MTN_SCRATCH int *ranks = mtn_alloc(ctx, most, sizeof *ranks);
    if (!mtn_ok(ctx))
        return;
    int64_t count = list_rim(job, own, owned, sent, ranks);
    count += list_rim(job, helped, (mtn_extent){0}, sent + count, ranks + count);
    MTN_SCRATCH rim_sum *arrived = mtn_route(ctx, count, sizeof *sent, sent, ranks, &count);
    for (int64_t k = 0; arrived && k < count; k++)
        mtn_small_sum_merge(&own->sums[arrived[k].position], arrived[k].sum);
}

static void round_into(const deposition *job, mtn_extent owned, mtn_field *field) {
    const sheet *own = &job->sheets[MTN_OWN_BLOCK];
    const mtn_grid *grid = job->coupling.pic->grid;
    const int components = job->coupling.components;
#pragma omp parallel for collapse(3) num_threads(mtn_layout_threads(field->layout))
    for (int64_t k = owned.low[2]; k < owned.high[2]; k++)
        for (int64_t j = owned.low[1]; j < owned.high[1]; j++)
            for (int64_t i = owned.low[0]; i < owned.high[0]; i++) {
                const int64_t at[3] = {i, j, k}, slot = mtn_slot_at(&grid->mine, at);
                mtn_small_sum *sums = own->sums + mtn_window_at(&own->window, at, 3);
                for (int c = 0; c < components; c++)
                    if (!mtn_small_sum_flush(&sums[c],
                                             (double *)field->data + slot * components + c))
                        mtn_fail(grid->ctx, MTN_FAILED,
                                 "a point of field \"%s\" got 2^31 shares or more in one deposit; "
                                 "split the particles into several sets",
                                 field->name);
            }
}

static void refuse_held_points(const mtn_coupling *coupling) {
    const mtn_grid_details *details = coupling->details;
    for (int side = 0; side < 2 * details->grid->dimension; side++)
        for (int c = 0; c < coupling->components; c++) {
            const mtn_boundary_kind kind = mtn_side_of(details, side, c)->kind;
            if (mtn_has_axis(details->layout->staggered, side / 2) &&
                (kind == MTN_FIXED || kind == MTN_ODD))
                mtn_fail(details->grid->ctx, MTN_FAILED,
                         "a deposit on field \"%s\" would lose what falls on its %s %c side, which "
                         "holds the points there at a value; give the field MTN_EVEN on that side",
                         coupling->field->name, side % 2 ? "high" : "low", "xyz"[side / 2]);
        }
}

void mtn_particles_deposit(mtn_particles *particles, mtn_cloud cloud, mtn_field *onto,
                           double factor, const mtn_field *amounts, int first) {
    mtn_context *ctx = particles ? particles->ctx : NULL;
    MTN_COLLECTIVE(ctx);
    mtn_field_note(onto, MTN_READ);
    mtn_field_note(amounts, MTN_READ);
    mtn_field_mark(onto, outermost_call);
    mtn_step_mark(ctx, mtn_hash(&factor, sizeof factor, 0));
    deposition job = {.factor = factor};
    if (!particles || !mtn_couple(&job.coupling, particles, cloud, onto, amounts, first, __func__))
        return;
    MTN_PHASE(ctx, "deposit");
    refuse_held_points(&job.coupling);
    job.amounts = amounts ? (const double *)amounts->data + first : NULL;
    job.stride = amounts ? amounts->entry.components : 0;
    job.threads = mtn_layout_threads(particles->layout);
    open_sheets(&job);
    MTN_SCRATCH int64_t *patches = mtn_alloc(ctx, job.threads * job.tile_count, sizeof *patches);
    if (!(job.patches = patches))
        return;
#pragma omp parallel for num_threads(job.threads)
    for (int thread = 0; thread < job.threads; thread++)
        spread_share(&job, thread);
    for (int k = 0; k < MTN_BLOCKS_HELD && job.threads > 1 && mtn_ok(ctx); k++)
        merge_patches(&job, &job.sheets[k]);
    const mtn_extent owned = mtn_window_owned(&job.coupling, &job.sheets[MTN_OWN_BLOCK].window);
    send_rims(&job, owned);
    if (mtn_ok(ctx))
        round_into(&job, owned, onto);
    mtn_field_changed(onto);
}
