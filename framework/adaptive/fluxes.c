/* Turns a kernel's fluxes into rates, and gives both sides of a seam between levels the same flux.
 *
 * Each block first takes its own fluxes. At a seam, the coarse block keeps those and the fine one
 * their means, which one message brings over. The coarse block then adds the differences, side by
 * side in a fixed order. */
#include "block_loop.h"

#include "plan.h"

/* The two axes along a side that lies across `axis`, and its cells along each. */
typedef struct {
    int axes[2];
    int64_t size[2], halved[2];
} side_shape;

static side_shape shape_across(const mtn_adaptive *grid, int axis) {
    side_shape shape = {.axes = {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2}};
    for (int k = 0; k < 2; k++) {
        shape.size[k] = grid->desc.block[shape.axes[k]];
        shape.halved[k] = (shape.size[k] + 1) / 2;
    }
    return shape;
}

/* The values that a side's fluxes have room for; their means have `coarsening` halvings fewer. */
static int64_t side_room(const mtn_block_loop *loop, int coarsening) {
    const mtn_adaptive *grid = loop->grid;
    int64_t faces = 1;
    for (int axis = 0; axis < grid->dimension; axis++)
        faces = mtn_max(faces, grid->block_cells / grid->desc.block[axis]);
    return (faces >> coarsening * (grid->dimension - 1)) * loop->width;
}

static int64_t seam_of(const mtn_adaptive *grid, int64_t leaf, int side) {
    return 2 * (int64_t)grid->dimension * leaf + side;
}

/* The leaf beyond one quarter of a side, whose bits go by the side's axes. */
static int32_t beyond(const mtn_adaptive *grid, int64_t leaf, int side, int quarter) {
    int half = 0;
    for (int axis = 0; axis < grid->dimension; axis++) {
        half |= (axis == side / 2 ? side % 2 * 3 : 1 + (quarter & 1)) << 2 * axis;
        quarter >>= axis != side / 2;
    }
    return mtn_leaf_around(grid, leaf, half);
}

static int levels_finer(const mtn_adaptive *grid, int64_t leaf, int side) {
    const int32_t other = beyond(grid, leaf, side, 0);
    return other < 0 ? 0 : grid->forest.leaves[other].level - grid->forest.leaves[leaf].level;
}

static mtn_plan *plan_seams(const mtn_adaptive *grid) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    const mtn_forest *forest = &grid->forest;
    const int sides = 2 * grid->dimension;
    const int64_t most = (forest->known - forest->owned) * sides;
    MTN_SCRATCH int64_t *slots = mtn_alloc(ctx, most, sizeof *slots);
    MTN_SCRATCH int64_t *sources = mtn_alloc(ctx, most, sizeof *sources);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, most, sizeof *owners);
    int64_t count = 0;
    for (int64_t seam = 0; owners && seam < forest->owned * sides; seam++) {
        const int side = (int)(seam % sides);
        const int quarters =
            levels_finer(grid, seam / sides, side) > 0 ? 1 << (grid->dimension - 1) : 0;
        for (int quarter = 0; quarter < quarters; quarter++) {
            const int32_t fine = beyond(grid, seam / sides, side, quarter);
            if (fine < forest->owned)
                continue;
            slots[count] = seam_of(grid, fine, side ^ 1);
            sources[count] = seam_of(grid, forest->leaves[fine].index, side ^ 1);
            owners[count++] = forest->leaves[fine].owner;
        }
    }
    mtn_plan *plan = mtn_plan_create(ctx, count, slots, owners, sources);
    if (plan)
        plan->short_lived = true;
    return plan;
}

static int64_t flux_room(const mtn_block_loop *loop) {
    return (loop->grid->block.slots + 2 * loop->grid->layout.margin + 7) / 8 * 8;
}

void mtn_fluxes_study(mtn_block_loop *loop) {
    mtn_loop *base = &loop->base;
    mtn_adaptive *grid = loop->grid;
    mtn_context *ctx = base->ctx;
    loop->width = 0;
    for (const mtn_use *use = base->uses; use < base->uses + base->use_count; use++)
        loop->width += use->written ? use->field->entry.components : 0;
    if (base->reduction_count > 0 || base->mask || loop->width == 0)
        mtn_fail(ctx, MTN_FAILED,
                 "a loop of fluxes writes at least one rate, and has no terms and no subset");
    MTN_FREE_ALL(ctx, loop->fluxes, loop->coarse, loop->fine);
    loop->fluxes = mtn_alloc(ctx, ctx->threads * flux_room(loop) * loop->width, sizeof(double));
    loop->coarse = loop->fine = NULL;
    if (grid->desc.levels == 1)
        return;
    loop->coarse =
        mtn_alloc(ctx, seam_of(grid, grid->forest.owned, 0) * side_room(loop, 0), sizeof(double));
    loop->fine =
        mtn_alloc(ctx, seam_of(grid, grid->forest.known, 0) * side_room(loop, 1), sizeof(double));
    if (!grid->seam_plan && mtn_ok(ctx))
        grid->seam_plan = plan_seams(grid);
}

/* One rate's fluxes, by slot, and where its components start among all. */
typedef struct {
    double *values;
    int64_t width, first;
} flux_array;

MTN_KERNEL static void add_differences(const mtn_box *cells, int axis, flux_array flux,
                                       double *rates) {
    const int64_t length = cells->size[0] * flux.width, next = cells->stride[axis] * flux.width;
    const double scale = 1 / cells->spacing[axis];
    for (int64_t z = 0; z < cells->size[2]; z++)
        for (int64_t y = 0; y < cells->size[1]; y++) {
            const int64_t row = cells->slot + y * cells->stride[1] + z * cells->stride[2];
            const double *restrict low = flux.values + row * flux.width;
            double *restrict rate = rates + row * flux.width;
            if (axis == 0)
                for (int64_t k = 0; k < length; k++)
                    rate[k] = (low[k] - low[k + next]) * scale;
            else
                for (int64_t k = 0; k < length; k++)
                    rate[k] += (low[k] - low[k + next]) * scale;
        }
}

static void keep_side(const mtn_block_loop *loop, const mtn_box *cells, int64_t leaf, int side,
                      flux_array flux) {
    const mtn_adaptive *grid = loop->grid;
    const int finer = levels_finer(grid, leaf, side), axis = side / 2;
    if (finer == 0)
        return;
    const side_shape shape = shape_across(grid, axis);
    const int64_t along = cells->stride[shape.axes[0]] * flux.width;
    const int64_t up = cells->stride[shape.axes[1]] * flux.width;
    const double *faces =
        flux.values +
        (cells->slot + side % 2 * cells->size[axis] * cells->stride[axis]) * flux.width;
    const int64_t *size = finer > 0 ? shape.size : shape.halved;
    const int64_t right = shape.size[0] > 1 ? along : 0, above = shape.size[1] > 1 ? up : 0;
    double *kept = (finer > 0 ? loop->coarse : loop->fine) +
                   seam_of(grid, leaf, side) * side_room(loop, finer < 0) + flux.first;
    for (int64_t j = 0; j < size[1]; j++)
        for (int64_t i = 0; i < size[0]; i++, kept += loop->width) {
            const double *at = faces + ((i * along + j * up) << (finer < 0));
            for (int64_t k = 0; k < flux.width; k++)
                kept[k] = finer > 0 ? at[k]
                                    : 0.25 * ((at[k] + at[k + right]) +
                                              (at[k + above] + at[k + above + right]));
        }
}

void mtn_fluxes_run(const mtn_block_loop *loop, const mtn_box *cells, int64_t leaf) {
    const mtn_loop *base = &loop->base;
    double *room = loop->fluxes + cells->thread * flux_room(loop) * loop->width;
    flux_array fluxes[base->use_count];
    double *out[base->use_count + 1];
    int count = 0;
    for (int64_t k = 0, first = 0; k < base->use_count; k++) {
        if (!base->uses[k].written)
            continue;
        const int64_t width = base->uses[k].field->entry.components;
        out[count] =
            room + first * flux_room(loop) + (base->layout->margin - cells->array_slot) * width;
        fluxes[count] = (flux_array){out[count], width, first};
        first += width;
        count++;
    }
    out[count] = NULL;
    mtn_box faces = *cells;
    faces.out = out;
    for (; faces.axis < loop->grid->dimension; faces.axis++) {
        faces.size[faces.axis]++;
        ((mtn_box_kernel *)base->kernel)(&faces, base->user);
        faces.size[faces.axis]--;
        for (int k = 0; k < count; k++) {
            add_differences(cells, faces.axis, fluxes[k], cells->out[k]);
            for (int high = 0; loop->fine && high < 2; high++)
                keep_side(loop, cells, leaf, 2 * faces.axis + high, fluxes[k]);
        }
    }
}

static void correct_quarter(const mtn_block_loop *loop, int64_t leaf, int side, int quarter) {
    const mtn_adaptive *grid = loop->grid;
    const mtn_box *box = &grid->blanks[grid->forest.leaves[leaf].level];
    const int axis = side / 2;
    const side_shape shape = shape_across(grid, axis);
    const double scale = (side % 2 ? -1 : 1) / box->spacing[axis];
    const double *own = loop->coarse + seam_of(grid, leaf, side) * side_room(loop, 0);
    const double *fine = loop->fine + seam_of(grid, beyond(grid, leaf, side, quarter), side ^ 1) *
                                          side_room(loop, 1);
    const int64_t first = leaf * grid->block.slots + grid->block.origin +
                          side % 2 * (box->size[axis] - 1) * box->stride[axis];
    const int64_t i0 = (quarter & 1) * shape.halved[0], j0 = (quarter >> 1) * shape.halved[1];
    for (int64_t j = j0; j < j0 + shape.halved[1]; j++)
        for (int64_t i = i0; i < i0 + shape.halved[0]; i++) {
            const int64_t slot =
                first + i * box->stride[shape.axes[0]] + j * box->stride[shape.axes[1]];
            const double *coarse = own + (j * shape.size[0] + i) * loop->width;
            for (const mtn_use *use = loop->base.uses; use < loop->base.uses + loop->base.use_count;
                 use++) {
                const int64_t width = use->written ? use->field->entry.components : 0;
                for (int64_t k = 0; k < width; k++)
                    ((double *)use->field->data)[slot * width + k] += (*fine++ - *coarse++) * scale;
            }
        }
}

void mtn_fluxes_correct(mtn_block_loop *loop) {
    const mtn_adaptive *grid = loop->grid;
    if (!loop->fine)
        return;
    const mtn_entry means = {MTN_DOUBLE, (int)side_room(loop, 1)};
    mtn_exchange_array(mtn_plan_exchange(grid->seam_plan, 1, &means), loop->fine);
    const int64_t count = mtn_ok(loop->base.ctx) ? grid->forest.owned : 0;
#pragma omp parallel for num_threads(mtn_layout_threads(&grid->layout))
    for (int64_t leaf = 0; leaf < count; leaf++)
        for (int side = 0; side < 2 * grid->dimension; side++) {
            const int quarters =
                levels_finer(grid, leaf, side) > 0 ? 1 << (grid->dimension - 1) : 0;
            for (int quarter = 0; quarter < quarters; quarter++)
                correct_quarter(loop, leaf, side, quarter);
        }
}
