/* Applies a pencil's matrices and their multigrid to several vectors at once, since reading a
 * matrix costs more than multiplying by it. Other operators take one vector at a time. */
#include "pencil.h"

#include "amg/multigrid.h"
#include "matrix/block_product.h"
#include "matrix/matrix.h"
#include <math.h>

enum { WIDTH = MTN_BLOCK_VECTORS, FEWEST = 3 };

typedef struct {
    const mtn_pencil *pencil;
    int count;
    double *const *from, *const *to;
    double factors[WIDTH];
} block_job;

static bool takes_blocks(const mtn_pencil *pencil, const mtn_operator *op, int count) {
    return count >= FEWEST && pencil->blocks[0] && op->matrix && !op->matrix->node_of;
}

static void interleave(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const block_job job = *(const block_job *)user;
    const uint8_t *held = job.pencil->held->data;
    double *block = job.pencil->blocks[0];
    for (int64_t i = first; i < first + count; i++)
        for (int k = 0; k < WIDTH; k++)
            block[i * WIDTH + k] = k < job.count && !held[i] ? job.factors[k] * job.from[k][i] : 0;
}

static void separate(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const block_job *job = user;
    const uint8_t *held = job->pencil->held->data;
    const double *block = job->pencil->blocks[1];
    for (int k = 0; k < job->count; k++)
        for (int64_t i = first; i < first + count; i++)
            job->to[k][i] = held[i] ? 0 : block[i * WIDTH + k];
}

void mtn_pencil_open_blocks(mtn_pencil *pencil) {
    const mtn_matrix *matrix = pencil->a->matrix;
    for (int k = 0; matrix && !matrix->node_of && k < 2; k++)
        pencil->blocks[k] =
            mtn_alloc(pencil->ctx, matrix->layout->slots + 1, WIDTH * pencil->x->entry_size);
}

void mtn_pencil_apply_all(const mtn_pencil *pencil, mtn_operator *op, int count, double *const *x,
                          double *const *y) {
    for (; takes_blocks(pencil, op, count) && mtn_ok(pencil->ctx);
         count -= WIDTH, x += WIDTH, y += WIDTH) {
        block_job job = {pencil, (int)mtn_min(count, WIDTH), x, y, {0}};
        for (int k = 0; k < WIDTH; k++)
            job.factors[k] = 1;
        mtn_sweep_locally(&pencil->sweeper, interleave, &job, 0, NULL);
        mtn_packed_multiply_block(mtn_matrix_packed(op->matrix), mtn_layout_plan(op->layout),
                                  pencil->blocks[0], pencil->blocks[1], NULL);
        mtn_sweep_locally(&pencil->sweeper, separate, &job, 0, NULL);
        if (count <= WIDTH)
            return;
    }
    for (int k = 0; k < count; k++)
        mtn_pencil_apply(pencil, op, x[k], y[k]);
}

static void tally_sizes(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const block_job *job = user;
    double sizes[MTN_SPAN];
    for (int k = 0; k < job->count; k++) {
        for (int64_t i = 0; i < count; i++)
            sizes[i] = fabs(job->from[k][first + i]);
        mtn_tally_add(&tallies[k], count, sizes);
    }
}

static void take_preconditioned(int64_t first, int64_t count, mtn_tally *tallies,
                                const void *user) {
    const block_job *job = user;
    const mtn_solver *solver = job->pencil->solver;
    const double *r = job->pencil->blocks[0];
    double *z = job->pencil->blocks[1];
    for (int64_t i = first; i < first + count; i++)
        for (int k = 0; mtn_pencil_is_alone(solver, i) && k < WIDTH; k++)
            z[i * WIDTH + k] = solver->weight_scale * r[i * WIDTH + k] / fabs(solver->diagonal[i]);
    separate(first, count, NULL, user);
    for (int k = 0; k < job->count; k++)
        mtn_tally_add_products(&tallies[k], count, job->from[k] + first, job->to[k] + first);
}

/* Says whether every product is positive. */
static bool cycle_block(block_job job, double *products) {
    const mtn_pencil *pencil = job.pencil;
    mtn_sweep(&pencil->sweeper, tally_sizes, &job, MTN_MAX, job.count, job.factors);
    for (int k = 0; k < job.count; k++)
        job.factors[k] = mtn_unit_scale(job.factors[k]);
    mtn_sweep_locally(&pencil->sweeper, interleave, &job, 0, NULL);
    mtn_multigrid_cycle_block(pencil->solver->algebraic, pencil->blocks[0], pencil->blocks[1]);
    mtn_sweep(&pencil->sweeper, take_preconditioned, &job, MTN_SUM, job.count, products);
    bool positive = true;
    for (int k = 0; k < job.count; k++) {
        products[k] /= job.factors[k];
        positive &= isfinite(products[k]) && products[k] > 0;
    }
    return positive;
}

void mtn_pencil_precondition_all(const mtn_pencil *pencil, int count, double *const *r,
                                 double *const *z, double *products) {
    const mtn_solver *solver = pencil->solver;
    for (int first = 0; first < count; first += WIDTH) {
        const int some = (int)mtn_min(count - first, WIDTH);
        if (takes_blocks(pencil, solver->system, some) && solver->algebraic &&
            solver->preconditioner == solver->algebraic &&
            cycle_block((block_job){pencil, some, r + first, z + first, {0}}, products + first))
            continue;
        for (int k = first; k < first + some; k++)
            products[k] = mtn_pencil_precondition(pencil, r[k], z[k]);
    }
}
