/* Makes the plans for a grid's halos, and keeps them for the next time.
 *
 * A plan covers the points of every location, so that fields at centres and on faces can share a
 * message. A ghost may come from any distance, so subdomains may be thinner than the halo. */
#include "grid.h"

#include "plan.h"

typedef struct {
    int64_t count, *slots, *owner_slots;
    int *owners;
} ghost_list;

/* The ghosts in one of the 27 directions, whose digits in base 3 say below, level or above. */
static mtn_extent ghosts_toward(const mtn_grid *grid, unsigned periodic, mtn_halo_depth depth,
                                int direction) {
    mtn_extent ghosts = mtn_grid_owned_points(grid, ~periodic);
    const int64_t width = grid->halo * (depth == MTN_HALO_FOR_A_BLOCK ? grid->time_block : 1);
    int axes_left = 0;
    for (int axis = 0; axis < 3; axis++, direction /= 3) {
        if (direction % 3 == 1)
            continue;
        axes_left++;
        int64_t *low = &ghosts.low[axis], *high = &ghosts.high[axis];
        *low = direction % 3 == 0 ? *low - width : *high;
        *high = axis < grid->dimension ? *low + width : *low;
        if (mtn_has_axis(mtn_grid_wrapped_axes(grid, periodic), axis))
            continue;
        *low = mtn_max(*low, 0);
        *high = mtn_min(*high, grid->blank.cells[axis] + !mtn_has_axis(periodic, axis));
    }
    const bool star = !grid->diagonals && depth != MTN_HALO_FOR_A_BLOCK;
    return axes_left == 0 || (star && axes_left > 1) || !grid->mine.slots ? (mtn_extent){0}
                                                                          : ghosts;
}

/* Lists the ghosts from `point` on along x that have one owner, and returns how many they are. */
static int64_t list_stretch(const mtn_grid *grid, unsigned periodic, const int64_t point[3],
                            int64_t most, ghost_list *list) {
    const int *size = grid->processes.size;
    const int64_t *cells = grid->blank.cells;
    int64_t source[3];
    int place[3];
    for (int axis = 0; axis < 3; axis++) {
        source[axis] = mtn_has_axis(periodic, axis)
                           ? (point[axis] % cells[axis] + cells[axis]) % cells[axis]
                           : point[axis];
        place[axis] = mtn_block_of(cells[axis], size[axis], mtn_min(source[axis], cells[axis] - 1));
    }
    const mtn_subdomain theirs = mtn_subdomain_at(grid, place);
    const int owner = grid->processes.ranks[place[0] + size[0] * (place[1] + size[1] * place[2])];
    const int64_t slot = mtn_slot_at(&grid->mine, point), from = mtn_slot_at(&theirs, source);
    const int64_t count = mtn_min(most, mtn_max(theirs.cells.high[0] - source[0], 1));
    for (int64_t k = 0; k < count; k++, list->count++) {
        list->slots[list->count] = slot + k;
        list->owner_slots[list->count] = from + k;
        list->owners[list->count] = owner;
    }
    return count;
}

static mtn_plan *make_plan(const mtn_grid *grid, unsigned periodic, mtn_halo_depth depth) {
    mtn_context *ctx = grid->ctx;
    int64_t total = 0, at[3];
    for (int direction = 0; direction < 27; direction++)
        total += mtn_extent_points(ghosts_toward(grid, periodic, depth, direction));
    ghost_list list = {0, mtn_alloc(ctx, total, sizeof(int64_t)),
                       mtn_alloc(ctx, total, sizeof(int64_t)), mtn_alloc(ctx, total, sizeof(int))};
    for (int direction = 0; direction < 27 && mtn_ok(ctx); direction++) {
        const mtn_extent ghosts = ghosts_toward(grid, periodic, depth, direction);
        for (at[2] = ghosts.low[2]; at[2] < ghosts.high[2]; at[2]++)
            for (at[1] = ghosts.low[1]; at[1] < ghosts.high[1]; at[1]++)
                for (at[0] = ghosts.low[0]; at[0] < ghosts.high[0];)
                    at[0] += list_stretch(grid, periodic, at, ghosts.high[0] - at[0], &list);
    }
    mtn_plan *plan = mtn_plan_create(ctx, list.count, list.slots, list.owners, list.owner_slots);
    mtn_free(ctx, list.slots);
    mtn_free(ctx, list.owner_slots);
    mtn_free(ctx, list.owners);
    return plan;
}

mtn_plan *mtn_halo_plan(mtn_grid *grid, unsigned periodic, mtn_halo_depth depth) {
    mtn_plan **plan = &grid->plans[periodic][depth];
    return *plan ? *plan : (*plan = make_plan(grid, periodic, depth));
}

void mtn_halos_destroy(mtn_grid *grid) {
    for (int periodic = 0; periodic < MTN_AXIS_SETS; periodic++)
        for (int depth = 0; depth <= MTN_HALO_FOR_A_BLOCK; depth++)
            mtn_plan_destroy(grid->plans[periodic][depth]);
}
