/* Charges the library's arithmetic by counting it, and counts its memory. */
#include "simulation.h"

#include "lines.h"
#include "matrix/packed.h"
#include "multigrid/level.h"
#include "process.h"
#include "slots.h"
#include "vector_loop.h"
#include <cblas.h>
#include <math.h>

/* One core of a busy node. */
struct sim_model sim_model = {
    .cell_seconds = 2e-9,      /* a seven-point stencil, at one cell */
    .value_seconds = 2e-9,     /* one of a solver's passes over its vectors, at one unknown */
    .entry_seconds = 1e-9,     /* a sparse product, at one entry */
    .line_seconds = 0.2e-9,    /* a transform, at one double, for each doubling of the line */
    .flop_seconds = 1 / 50e9,  /* in dgemm */
    .byte_seconds = 1 / 10e9,  /* to pack, to unpack, or to receive inside a node */
    .message_seconds = 0.3e-6, /* to send, and again to receive */
};

WRAP(mtn_sweep);
void wrap_mtn_sweep(const mtn_sweeper *sweeper, mtn_span_kernel *kernel, const void *user,
                    mtn_op op, int count, double *results) {
    sim_charge((double)sweeper->layout->owned * sweeper->components * sim_model.value_seconds);
    real_mtn_sweep(sweeper, kernel, user, op, count, results);
}

/* All of a product is charged before its halo starts, so none of it hides the halo. */
WRAP(mtn_packed_multiply);
void wrap_mtn_packed_multiply(mtn_packed *packed, mtn_exchange *halo, double *x, double *y,
                              mtn_tally *dot, const mtn_update *update) {
    if (packed)
        sim_charge((double)(packed->step_count * MTN_LANES) * packed->rows->height *
                   packed->rows->width * sim_model.entry_seconds);
    real_mtn_packed_multiply(packed, halo, x, y, dot, update);
}

WRAP(mtn_lines_transform);
void wrap_mtn_lines_transform(const mtn_lines *lines, int end, mtn_brick_array to,
                              mtn_brick_array from) {
    const int64_t *size = to.brick.size, doubles = lines->per_slot * lines->widths[end];
    sim_charge((double)(size[0] * size[1] * size[2] * doubles) *
               log2((double)lines->totals[MTN_POINTS]) * sim_model.line_seconds);
    real_mtn_lines_transform(lines, end, to, from);
}

/* A leg visits half of the points five times, in single precision, at half a cell's cost. The
 * ghosts that it computes are on average two deep. */
static void charge_leg(const mtn_grid_level *level) {
    const mtn_level_block *block = &level->block;
    double points = block->slots > 0;
    for (int axis = 0; axis < level->grid->dimension; axis++)
        points *= (double)(block->owned.high[axis] - block->owned.low[axis] + MTN_HALF_SWEEPS);
    sim_charge(points * (MTN_HALF_SWEEPS + 1) / 4 * sim_model.cell_seconds);
}

WRAP(mtn_level_descend);
void wrap_mtn_level_descend(const mtn_grid_level *level) {
    charge_leg(level);
    real_mtn_level_descend(level);
}

WRAP(mtn_level_ascend);
void wrap_mtn_level_ascend(const mtn_grid_level *level) {
    charge_leg(level);
    real_mtn_level_ascend(level);
}

WRAP(mtn_slots_pack);
void wrap_mtn_slots_pack(const mtn_slots *list, size_t entry_size, const void *array, void *message,
                         int threads) {
    sim_charge((double)list->count * (double)entry_size * sim_model.byte_seconds);
    real_mtn_slots_pack(list, entry_size, array, message, threads);
}

WRAP(mtn_slots_unpack);
void wrap_mtn_slots_unpack(const mtn_slots *list, size_t entry_size, const void *message,
                           void *array, int threads) {
    sim_charge((double)list->count * (double)entry_size * sim_model.byte_seconds);
    real_mtn_slots_unpack(list, entry_size, message, array, threads);
}

WRAP(cblas_dgemm);
void wrap_cblas_dgemm(enum CBLAS_ORDER order, enum CBLAS_TRANSPOSE of_a, enum CBLAS_TRANSPOSE of_b,
                      blasint m, blasint n, blasint k, double alpha, const double *a,
                      blasint a_stride, const double *b, blasint b_stride, double beta, double *c,
                      blasint c_stride) {
    const double flops = 2.0 * m * n * k;
    sim_self()->counts.flops += flops;
    sim_charge(flops * sim_model.flop_seconds);
    if (!sim_model.hollow)
        real_cblas_dgemm(order, of_a, of_b, m, n, k, alpha, a, a_stride, b, b_stride, beta, c,
                         c_stride);
}

WRAP(mtn_budget_take);
bool wrap_mtn_budget_take(mtn_job *job, size_t size) {
    (void)job;
    sim_rank *self = sim_self();
    self->bytes += (double)size;
    self->counts.peak_bytes = fmax(self->counts.peak_bytes, self->bytes);
    return true;
}

WRAP(mtn_budget_return);
void wrap_mtn_budget_return(mtn_job *job, size_t size) {
    (void)job;
    sim_self()->bytes -= (double)size;
}
