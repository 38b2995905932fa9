/* Applies one V-cycle of the geometric levels to a solver's vector. */
#include "level.h"

#include "probe/probe.h"

static void v_cycle(const mtn_grid_level *level) {
    const mtn_grid_level *coarser = level->coarser;
    mtn_level_move(level->halo, level->load);
    mtn_level_descend(level);
    if (!coarser)
        return; /* one point is solved by relaxing it */
    mtn_exchange *ghosts = mtn_level_begin_move(level->halo, level->solution);
    mtn_level_move(coarser->gather, coarser->load);
    v_cycle(coarser);
    mtn_level_move(coarser->halo, coarser->solution);
    mtn_level_move(coarser->scatter, coarser->solution);
    mtn_exchange_end(ghosts);
    mtn_level_ascend(level);
}

typedef struct {
    const mtn_grid_level *finest;
    const double *r;
    double *z, factor;
} conversion;

MTN_KERNEL static void take_load(int64_t first, int64_t count, mtn_tally *tallies,
                                 const void *user) {
    (void)tallies;
    const conversion job = *(const conversion *)user;
    int64_t point[3];
    mtn_brick_point(&job.finest->layout->layout.brick, first, point);
    for (int half = 0; half < 2; half++, point[0]++) {
        float *load = job.finest->load + mtn_level_slot(&job.finest->block, point);
        for (int64_t m = 0; m < (count + 1 - half) / 2; m++)
            load[m] = (float)(job.r[first + half + 2 * m] * job.factor);
    }
}

MTN_KERNEL static void give_solution(int64_t first, int64_t count, mtn_tally *tallies,
                                     const void *user) {
    const conversion job = *(const conversion *)user;
    _Alignas(64) float values[MTN_SPAN];
    int64_t point[3];
    mtn_brick_point(&job.finest->layout->layout.brick, first, point);
    mtn_level_get(&job.finest->block, job.finest->solution, point, count, values);
    for (int64_t i = 0; i < count; i++)
        job.z[first + i] = values[i] * job.factor;
    if (job.r)
        mtn_tally_add_products(tallies, count, job.r + first, job.z + first);
}

/* A solver keeps r under the magnification, and near enough to it for the range of floats. */
void mtn_grid_multigrid_apply(mtn_operator *op, mtn_field *r, mtn_field *z, mtn_tally *dot) {
    const mtn_grid_multigrid *self = (const mtn_grid_multigrid *)op;
    const mtn_solver *solver = self->solver;
    const double magnification = solver->system->magnification;
    MTN_PHASE(op->ctx, "multigrid cycle");
    conversion job = {self->finest, r->data, z->data, 1 / magnification};
    mtn_sweep(&solver->sweeper, take_load, &job, MTN_SUM, 0, NULL);
    v_cycle(self->finest);
    job.factor = solver->weight_scale * self->scale * magnification;
    job.r = dot ? job.r : NULL;
    mtn_sweep_locally(&solver->sweeper, give_solution, &job, dot != NULL, dot);
}
