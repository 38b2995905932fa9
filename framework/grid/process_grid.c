/* Arranges the ranks in a grid with the least surface, and with each node's ranks in one block. */
#include "grid.h"

#include <math.h>

/* Cells, and how to cut them into parts: any number along each axis, or a divisor of `within`. */
typedef struct {
    const mtn_grid *grid;
    unsigned periodic;
    const int *within;
} cutting;

/* The cell faces that are cut. Parts that are left with nothing weigh more than any surface. */
static double cost_of(const cutting *job, const int parts[3]) {
    const int64_t *cells = job->grid->blank.cells;
    const double all = (double)cells[0] * (double)cells[1] * (double)cells[2];
    double surface = 0, filled = 1;
    for (int axis = 0; axis < 3; axis++) {
        if ((axis >= job->grid->dimension && parts[axis] > 1) ||
            (job->within && job->within[axis] % parts[axis] != 0))
            return INFINITY;
        const double used = (double)mtn_min(parts[axis], cells[axis]);
        const bool closed = used > 1 && mtn_has_axis(job->periodic, axis);
        surface += (used - 1 + closed) * all / (double)cells[axis];
        filled *= used;
    }
    return surface + 4 * all * (parts[0] * parts[1] * parts[2] - filled);
}

/* Ties go to cuts across z and then y, whose faces are whole rows. Returns whether there is one. */
static bool cheapest_cut(const cutting *job, int count, int best[3]) {
    double least = INFINITY;
    for (int x = 1; x <= count; x++)
        for (int y = 1; count % x == 0 && y <= count / x; y++) {
            const int parts[3] = {x, y, count / x / y};
            const double cost = count / x % y == 0 ? cost_of(job, parts) : INFINITY;
            for (int axis = 0; axis < 3 && cost < least; axis++)
                best[axis] = parts[axis];
            least = fmin(least, cost);
        }
    return isfinite(least);
}

static void unravel(int position, const int size[3], int place[3]) {
    place[0] = position % size[0];
    place[1] = position / size[0] % size[1];
    place[2] = position / size[0] / size[1];
}

/* Equal nodes get equal blocks of the process grid; otherwise ranks go node after node. */
static int find_place(mtn_grid *grid, unsigned periodic) {
    mtn_context *ctx = grid->ctx;
    mtn_process_grid *processes = &grid->processes;
    const int *size = processes->size;
    int *leaders = processes->ranks, before = 0, nodes[3] = {1, 1, 1}, block[3], node[3], inside[3];
    mtn_all_gather(ctx, &ctx->node_members[0], sizeof(int), leaders);
    for (int rank = 0; rank < ctx->ranks; rank++)
        before += leaders[rank] < ctx->node_members[0];
    const bool equal = mtn_all_max(ctx, ctx->node_ranks) == mtn_all_min(ctx, ctx->node_ranks);
    if (!equal ||
        !cheapest_cut(&(cutting){grid, periodic, size}, ctx->ranks / ctx->node_ranks, nodes))
        return before + ctx->node_rank;
    for (int axis = 0; axis < 3; axis++)
        block[axis] = size[axis] / nodes[axis];
    unravel(before / ctx->node_ranks, nodes, node);
    unravel(ctx->node_rank, block, inside);
    int position = 0;
    for (int axis = 2; axis >= 0; axis--)
        position = position * size[axis] + node[axis] * block[axis] + inside[axis];
    return position;
}

static void take_given_size(mtn_grid *grid, const int given[3]) {
    int *size = grid->processes.size;
    double product = 1;
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = given[axis] ? given[axis] : 1;
        product *= size[axis] > 0 && (axis < grid->dimension || size[axis] == 1) ? size[axis] : 0;
    }
    if (product != grid->ctx->ranks)
        mtn_fail(grid->ctx, MTN_BAD_INPUT,
                 "a process grid of %dx%dx%d does not fit %d ranks and a grid of %d dimensions",
                 size[0], size[1], size[2], grid->ctx->ranks, grid->dimension);
}

void mtn_process_grid_start(mtn_grid *grid, const int size[3], unsigned periodic) {
    mtn_context *ctx = grid->ctx;
    mtn_process_grid *processes = &grid->processes;
    if (!mtn_ok(ctx))
        return;
    if (size[0] | size[1] | size[2])
        take_given_size(grid, size);
    else
        cheapest_cut(&(cutting){grid, periodic, NULL}, ctx->ranks, processes->size);
    MTN_SCRATCH int *positions = mtn_alloc(ctx, ctx->ranks, sizeof *positions);
    if (!(processes->ranks = mtn_alloc(ctx, ctx->ranks, sizeof(int))))
        return;
    const int position = find_place(grid, periodic);
    unravel(position, processes->size, processes->place);
    if (mtn_all_gather(ctx, &position, sizeof position, positions))
        for (int rank = 0; rank < ctx->ranks; rank++)
            processes->ranks[positions[rank]] = rank;
}

MPI_Comm mtn_grid_comm(mtn_grid *grid) {
    if (!grid)
        return MPI_COMM_NULL;
    MTN_COLLECTIVE(grid->ctx);
    mtn_process_grid *processes = &grid->processes;
    if (processes->cartesian != MPI_COMM_NULL || !mtn_agree(grid->ctx))
        return processes->cartesian;
    int periodic[3], position = 0; /* MPI counts places with the last axis fastest */
    for (int axis = 0; axis < 3; axis++) {
        periodic[axis] = grid->sides[2 * axis].kind == MTN_PERIODIC;
        position = position * processes->size[axis] + processes->place[axis];
    }
    MPI_Comm ordered;
    MPI_Comm_split(grid->ctx->comm, 0, position, &ordered);
    MPI_Cart_create(ordered, grid->dimension, processes->size, periodic, 0, &processes->cartesian);
    MPI_Comm_free(&ordered);
    return processes->cartesian;
}

int mtn_grid_comm_fortran(mtn_grid *grid) {
    return MPI_Comm_c2f(mtn_grid_comm(grid));
}
