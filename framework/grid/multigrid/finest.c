/* Probes a loop as if it were a symmetric star of nearest neighbours, and checks that it is.
 *
 * The product with ones gives the leaks, to double precision. The product with noise shows which
 * rows are isolated, and then whether the couplings that were found explain all the others. */
#include "level.h"

#include "hash.h"
#include "probe/probe.h"
#include <float.h>
#include <math.h>
#include <string.h>

/* These are parts of a row's diagonal entry: how well the level must match the loop, a leak that is
 * only rounding, and a negative one that the levels can do without. */
static const double MISMATCH = 1e-5, NO_LEAK = 1e-14, SMALL_GAIN = 1e-2;

/* Floats need no diagonal entry to be a smaller part of the largest. */
static const double LEAST_DIAGONAL = 1e-15;

typedef struct {
    mtn_solver *solver;
    const bool *left_out;
    const mtn_grid_level *level;
    double scale;
} fitting;

/* Between 1 and 2 times the magnification, of either sign, by id. */
MTN_KERNEL static void set_noise(int64_t first, int64_t count, mtn_tally *tallies,
                                 const void *user) {
    (void)tallies;
    const fitting *job = user;
    const mtn_operator *system = job->solver->system;
    const int64_t width = system->components;
    const uint64_t start =
        (uint64_t)(mtn_layout_id(system->layout, first / width) * width + first % width);
    const double size = system->magnification;
    double *restrict x = (double *)job->solver->direction->data + first;
    for (int64_t i = 0; i < count; i++) {
        const union {
            uint64_t bits;
            double value;
        } noise = {(mtn_hash_word(start + (uint64_t)i) | 0x3FFULL << 52) & ~(1ULL << 62)};
        x[i] = noise.value * size;
    }
    for (int64_t i = 0; job->left_out && i < count; i++)
        x[i] = job->left_out[first + i] ? 0 : x[i];
}

MTN_KERNEL static void set_ones(int64_t first, int64_t count, mtn_tally *tallies,
                                const void *user) {
    (void)tallies;
    const fitting job = *(const fitting *)user;
    const double one = job.solver->system->magnification;
    double *restrict x = job.solver->direction->data;
    for (int64_t i = first; i < first + count; i++)
        x[i] = job.left_out && job.left_out[i] ? 0 : one;
}

static void apply_to(const fitting *job, mtn_span_kernel *set) {
    mtn_solver *solver = job->solver;
    mtn_sweep(&solver->sweeper, set, job, MTN_SUM, 0, NULL);
    mtn_grid_hold_sides(solver->direction);
    solver->system->apply(solver->system, solver->direction, solver->image, NULL);
}

void mtn_apply_to_noise(mtn_solver *solver, const bool *left_out) {
    apply_to(&(fitting){solver, .left_out = left_out}, set_noise);
}

/* Puts each row's image over its own value in the weights. Where that is held, both are zero. */
MTN_KERNEL static void note_gains(int64_t first, int64_t count, mtn_tally *tallies,
                                  const void *user) {
    (void)tallies;
    const mtn_solver *solver = ((const fitting *)user)->solver;
    const double *x = solver->direction->data, *y = solver->image->data;
    double *restrict gains = solver->weights;
    for (int64_t i = first; i < first + count; i++)
        gains[i] = y[i] / (x[i] + DBL_MIN);
}

enum { LARGEST_GAIN, ANY_ISOLATED };

/* Puts the rows' sums in the diagonal. A row that gains the same from any vector is isolated. */
MTN_KERNEL static void find_isolated(int64_t first, int64_t count, mtn_tally *tallies,
                                     const void *user) {
    const mtn_solver *solver = ((const fitting *)user)->solver;
    const double *y = (const double *)solver->image->data + first, *gains = solver->weights + first;
    const double unit = 1 / solver->system->magnification;
    double *sums = solver->diagonal + first, free_gains[MTN_SPAN];
    uint8_t *isolated = (uint8_t *)solver->isolated + first;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        sums[i] = y[i] * unit;
        isolated[i] = fabs(gains[i] - sums[i]) <= 4 * DBL_EPSILON * fabs(sums[i]);
        free_gains[i] = isolated[i] ? 0 : fabs(gains[i]);
    }
    mtn_tally_add(&tallies[LARGEST_GAIN], count, free_gains);
    mtn_tally_add(&tallies[ANY_ISOLATED], 1, &(double){memchr(isolated, 1, (size_t)count) != NULL});
}

static void take_free_sums(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const mtn_solver *solver = ((const fitting *)user)->solver;
    const double *y = solver->image->data, unit = 1 / solver->system->magnification;
    for (int64_t i = first; i < first + count; i++)
        if (!solver->isolated[i])
            solver->diagonal[i] = y[i] * unit;
}

/* On a periodic axis of two points, a row has one entry for both of its couplings. */
MTN_KERNEL static void take_couplings(const mtn_probed_points *found, void *user) {
    const fitting *job = user;
    const mtn_grid_level *level = job->level;
    const int axis = found->along_z ? 2 : found->along_y ? 1 : 0;
    if (found->along_y > 0 || found->along_z > 0)
        return;
    const bool twice = mtn_has_axis(level->wrapped, axis) && level->real[axis] == 2;
    const double factor = -job->scale / job->solver->system->magnification / (twice ? 2 : 1);
    const int64_t count = found->count;
    _Alignas(64) float couplings[MTN_SPAN], known[MTN_SPAN];
    for (int64_t i = 0; i < count; i++)
        couplings[i] = (float)(found->values[i] * factor);
    if (axis == 0) {
        mtn_level_get(&level->block, level->couplings[0], found->point, count, known);
        for (int64_t i = 0; i < count; i++)
            couplings[i] = found->along_x[i] == -1 ? couplings[i] : known[i];
    }
    mtn_level_put(&level->block, level->couplings[axis], found->point, count, couplings);
}

/* The system's couplings below some points, which for a seam are half of the level's. */
MTN_INLINED void get_couplings(const mtn_grid_level *level, int axis, const int64_t point[3],
                               int64_t count, float *couplings) {
    mtn_level_get(&level->block, level->couplings[axis], point, count, couplings);
    for (int64_t i = 0; level->size[axis] > level->real[axis] && i < count; i++) {
        const int64_t index = point[axis] + (axis == 0 ? i : 0);
        couplings[i] *= index == 0 || index == level->real[axis] ? 0.5F : 1;
    }
}

enum { MISFITS = 3 };

/* Gives the level its leaks and the solver its diagonal. The tallies are the sum of the couplings
 * along each axis, and the number of rows that do not fit. */
MTN_KERNEL static void complete_rows(int64_t first, int64_t count, mtn_tally *tallies,
                                     const void *user) {
    const fitting *job = user;
    const mtn_grid_level *level = job->level;
    const mtn_solver *solver = job->solver;
    const mtn_brick *brick = &level->layout->layout.brick;
    const double *x = (const double *)solver->direction->data + first;
    const double *y = (const double *)solver->image->data + first;
    const uint8_t *isolated = (const uint8_t *)solver->isolated + first;
    const double scale = job->scale, unscale = 1 / scale;
    const double allowed = MISMATCH * solver->system->magnification;
    double *diagonal = solver->diagonal + first, *weights = solver->weights + first;
    _Alignas(64) double sums[MTN_SPAN], flows[MTN_SPAN], terms[MTN_SPAN];
    _Alignas(64) float low[MTN_SPAN], high[MTN_SPAN];
    int64_t point[3], misfits = 0;
    mtn_brick_point(brick, first, point);
    for (int64_t i = 0; i < count; i++)
        sums[i] = flows[i] = 0;
    for (int axis = 0; axis < level->grid->dimension; axis++) {
        const int64_t next[] = {point[0] + (axis == 0), point[1] + (axis == 1),
                                point[2] + (axis == 2)};
        const int64_t stride = brick->stride[axis];
        get_couplings(level, axis, point, count, low);
        get_couplings(level, axis, next, count, high);
#pragma omp simd reduction(+ : misfits)
        for (int64_t i = 0; i < count; i++) {
            terms[i] = low[i];
            sums[i] += terms[i] + high[i];
            flows[i] += terms[i] * (x[i] - x[i - stride]) + high[i] * (x[i] - x[i + stride]);
            misfits += terms[i] < 0;
        }
        mtn_tally_add(&tallies[axis], count, terms);
    }
#pragma omp simd reduction(+ : misfits)
    for (int64_t i = 0; i < count; i++) {
        const double coupled = 1 - isolated[i], leak = diagonal[i] * scale * coupled;
        const double whole = leak + sums[i], error = fabs(y[i] * scale - leak * x[i] - flows[i]);
        const int64_t fits =
            (error <= allowed * whole) & (whole >= LEAST_DIAGONAL) & (leak >= -SMALL_GAIN * whole);
        misfits += 1 - ((fits & (coupled != 0)) | ((coupled == 0) & (sums[i] == 0)));
        low[i] = (float)(leak * (int)(leak > NO_LEAK * whole));
        diagonal[i] += sums[i] * unscale;
        weights[i] = 0;
    }
    mtn_level_put(&level->block, level->solution, point, count, low);
    mtn_tally_add(&tallies[MISFITS], 1, &(double){(double)misfits});
}

/* An earlier system leaves values at the extra points, and where probing shows no coupling. */
static void provide_finest(mtn_grid_multigrid *self) {
    mtn_grid_level *level = self->finest;
    if (!level) {
        self->finest = mtn_grid_level_create((const mtn_grid_layout *)self->base.layout, NULL, 0);
        return;
    }
    const size_t bytes = (size_t)level->block.slots * sizeof(float);
    memset(level->solution, 0, bytes);
    for (int axis = 0; axis < level->grid->dimension; axis++)
        memset(level->couplings[axis], 0, bytes);
}

bool mtn_grid_multigrid_fit(mtn_grid_multigrid *self, mtn_solver *solver) {
    mtn_operator *system = solver->system;
    fitting job = {.solver = solver};
    double extremes[2], sums[MISFITS + 1];
    mtn_sweep(&solver->sweeper, note_gains, &job, MTN_SUM, 0, NULL);
    apply_to(&job, set_ones);
    mtn_sweep(&solver->sweeper, find_isolated, &job, MTN_MAX, 2, extremes);
    if (!isnormal(extremes[LARGEST_GAIN]))
        return false;
    if (extremes[ANY_ISOLATED] > 0) {
        job.left_out = solver->isolated;
        apply_to(&job, set_ones);
        mtn_sweep(&solver->sweeper, take_free_sums, &job, MTN_SUM, 0, NULL);
    }
    provide_finest(self);
    const mtn_grid_level *level = job.level = self->finest;
    if (!level)
        return false;
    job.scale = self->scale = mtn_unit_scale(extremes[LARGEST_GAIN]);
    mtn_probe_stencil(
        &(mtn_stencil_probe){system, solver->direction, solver->image, job.left_out, .reach = 1},
        take_couplings, &job);
    for (int axis = 0; axis < level->grid->dimension; axis++)
        mtn_level_share_couplings(level, axis);
    apply_to(&job, set_noise);
    mtn_sweep(&solver->sweeper, complete_rows, &job, MTN_SUM, MISFITS + 1, sums);
    if (sums[MISFITS] != 0) {
        mtn_grid_level_destroy(self->finest);
        self->finest = NULL;
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        const int64_t points = level->real[axis];
        const int64_t faces = points - !mtn_has_axis(level->wrapped, axis);
        sums[axis] *= (double)points / (double)mtn_max(faces, 1);
    }
    mtn_level_coarsen(self->finest, sums);
    solver->entries = system->layout->owned * (2 * level->grid->dimension + 1);
    return mtn_ok(solver->ctx);
}
