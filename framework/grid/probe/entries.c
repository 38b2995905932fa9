/* Turns what probing shows of any stencil into a summary of its rows, bands, or a matrix. */
#include "probe.h"

#include "matrix/rows.h"
#include <math.h>
#include <muntin/algebra.h>
#include <muntin/sparse.h>
#include <stdatomic.h>
#include <string.h>

static mtn_stencil_probe whole_reach(mtn_operator *op, mtn_field *x, mtn_field *y,
                                     const bool *left_out) {
    const mtn_grid *grid = op->layout->container;
    return (mtn_stencil_probe){op, x, y, left_out, (int)grid->halo, grid->diagonals};
}

/* Whether the values were also part of those at an offset of zero. */
static bool seen_at_centre(const mtn_stencil_probe *probe, const mtn_probed_points *found) {
    return !probe->diagonals && (found->along_y || found->along_z);
}

typedef struct {
    mtn_stencil_probe probe;
    mtn_solver *solver;
    _Atomic int64_t entries;
} summary;

static void summarise(const mtn_probed_points *found, void *user) {
    summary *job = user;
    const mtn_solver *solver = job->solver;
    const int width = solver->system->components;
    const double unit = 1 / solver->system->magnification;
    int64_t entries = 0;
    for (int64_t k = 0; k < found->count; k++)
        for (int i = 0; i < width && found->along_x[k] != MTN_OUT_OF_REACH; i++) {
            const int64_t at = (found->slot + k) * width + i;
            const double value = found->values[k * width + i] * unit;
            const bool own = i == found->component;
            entries += value != 0;
            if (own && !found->along_x[k] && !found->along_y && !found->along_z) {
                solver->diagonal[at] = value;
                continue;
            }
            if (own && seen_at_centre(&job->probe, found))
                solver->diagonal[at] -= value;
            solver->isolated[at] &= value == 0;
            solver->weights[at] = fmax(solver->weights[at], fabs(value));
        }
    job->entries += entries;
}

void mtn_probe_rows(mtn_solver *solver) {
    const size_t values = (size_t)(solver->system->layout->slots * solver->system->components);
    summary job = {whole_reach(solver->system, solver->direction, solver->image, NULL), solver, 0};
    memset(solver->isolated, true, values * sizeof(bool));
    memset(solver->weights, 0, values * sizeof(double));
    mtn_probe_stencil(&job.probe, summarise, &job);
    solver->entries = job.entries * solver->system->components;
}

/* The blocks of one offset, by slot. Only an offset that has an entry gets such a band. */
typedef struct {
    mtn_stencil_probe probe;
    int64_t span[3], count;
    double *_Atomic *bands; /* by offset, with x fastest, so that the middle one has the diagonal */
} banded;

static double *block_at(const banded *job, int64_t band, int64_t slot) {
    const mtn_operator *op = job->probe.op;
    const int64_t block = (int64_t)op->components * op->components;
    if (!job->bands[band]) {
#pragma omp critical(mtn_new_band)
        if (!job->bands[band])
            job->bands[band] = mtn_alloc(op->ctx, op->layout->slots * block, sizeof(double));
    }
    return job->bands[band] ? job->bands[band] + slot * block : NULL;
}

static void store(const mtn_probed_points *found, void *user) {
    const banded *job = user;
    const int width = job->probe.op->components;
    const double unit = 1 / job->probe.op->magnification;
    const int64_t centre = job->count / 2;
    const int64_t row = centre + job->span[0] * (found->along_y + job->span[1] * found->along_z);
    for (int64_t k = 0; k < found->count; k++)
        for (int i = 0; i < width && found->along_x[k] != MTN_OUT_OF_REACH; i++) {
            const double value = found->values[k * width + i] * unit;
            double *block =
                value != 0 ? block_at(job, row + found->along_x[k], found->slot + k) : NULL;
            if (!block)
                continue;
            block[i * width + found->component] = value;
            if (seen_at_centre(&job->probe, found))
                block_at(job, centre, found->slot + k)[i * width + found->component] -= value;
        }
}

static void stand_in_for_left_out(const banded *job, double stand_in) {
    const mtn_stencil_probe *probe = &job->probe;
    const int width = probe->op->components;
    const double *unheld = probe->y->data;
    mtn_field_fill(probe->y, 1);
    MTN_FOR_OWNED(probe->op->layout, slot)
        for (int64_t i = 0, at = slot * width; i < width; i++, at++)
            if (unheld[at] == 0 || (probe->left_out && probe->left_out[at]))
                block_at(job, job->count / 2, slot)[i * width + i] = stand_in;
}

static mtn_bands used_bands(const banded *job) {
    const mtn_layout *layout = job->probe.op->layout;
    mtn_bands used = {mtn_alloc(layout->ctx, job->count, sizeof *used.items), 0};
    for (int64_t band = 0; used.items && band < job->count; band++) {
        if (!job->bands[band])
            continue;
        mtn_band *next = &used.items[used.count++];
        next->blocks = job->bands[band];
        for (int64_t axis = 0, rest = band; axis < 3; rest /= job->span[axis++])
            next->distance +=
                (rest % job->span[axis] - job->span[axis] / 2) * layout->brick.stride[axis];
    }
    return used;
}

mtn_bands mtn_probe_bands(mtn_operator *op, mtn_field *x, mtn_field *y, const bool *left_out,
                          double stand_in) {
    const mtn_grid *grid = op->layout->container;
    banded job = {whole_reach(op, x, y, left_out), .count = 1};
    for (int axis = 0; axis < 3; axis++)
        job.count *= job.span[axis] = axis < grid->dimension ? 2 * grid->halo + 1 : 1;
    MTN_SCRATCH void *bands = mtn_alloc(op->ctx, job.count, sizeof *job.bands);
    if (!(job.bands = bands) || !block_at(&job, job.count / 2, 0))
        return (mtn_bands){0};
    mtn_probe_stencil(&job.probe, store, &job);
    stand_in_for_left_out(&job, stand_in);
    return used_bands(&job);
}

void mtn_bands_free(mtn_context *ctx, mtn_bands bands) {
    for (int64_t k = 0; k < bands.count; k++)
        mtn_free(ctx, bands.items[k].blocks);
    mtn_free(ctx, bands.items);
}

/* Lists the blocks that are not zero, and the diagonal ones. With `columns` NULL it only counts. */
static void list_blocks(const mtn_operator *op, mtn_bands bands, int64_t *offsets, int64_t *columns,
                        double *values) {
    const int64_t size = (int64_t)op->components * op->components;
    int64_t count = 0;
    MTN_FOR_OWNED(op->layout, slot) {
        for (const mtn_band *band = bands.items; band < bands.items + bands.count; band++) {
            const double *block = band->blocks + slot * size;
            if (band->distance != 0 && mtn_block_is_zero(block, size))
                continue;
            if (columns) {
                columns[count] = slot + band->distance;
                memcpy(values + count * size, block, (size_t)size * sizeof *block);
            }
            count++;
        }
        *++offsets = count;
    }
}

mtn_matrix *mtn_probe_matrix(mtn_operator *op, mtn_field *x, mtn_field *y, const bool *left_out,
                             double stand_in) {
    mtn_context *ctx = op->ctx;
    const mtn_bands bands = mtn_probe_bands(op, x, y, left_out, stand_in);
    MTN_SCRATCH int64_t *offsets = mtn_alloc(ctx, op->layout->owned + 1, sizeof *offsets);
    if (!bands.items || !offsets)
        return NULL;
    list_blocks(op, bands, offsets, NULL, NULL);
    const int64_t blocks = offsets[op->layout->owned];
    MTN_SCRATCH int64_t *columns = mtn_alloc(ctx, blocks, sizeof *columns);
    MTN_SCRATCH double *values =
        mtn_alloc(ctx, blocks * op->components * op->components, sizeof *values);
    if (!columns || !values)
        return NULL;
    list_blocks(op, bands, offsets, columns, values);
    mtn_bands_free(ctx, bands);
    return mtn_matrix_create(
        op->layout, &(mtn_matrix_desc)MTN_MATRIX(.components = op->components, .offsets = offsets,
                                                 .columns = columns, .values = values));
}
