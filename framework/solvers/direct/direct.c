/* Brings a matrix and its loads to rank 0 in id order, and takes solutions back. */
#include "direct.h"
#include <muntin/collectives.h>
#include <string.h>

struct mtn_direct {
    mtn_context *ctx;
    const mtn_rows *rows;
    const int64_t *ids;
    mtn_factor_size size;
    int64_t *counts; /* of each rank's unknowns */
    double *mine;    /* this rank's part of a vector */

    /* These are empty on every rank but 0. Rows arrive by rank, and are sorted by id. */
    int64_t total;
    mtn_keyed *sorted; /* each row's id, and its number on arrival */
    int32_t *places;
    double *arrived, *vector;
    mtn_sparse_lu *lu;
};

static int64_t *count_by_rank(mtn_context *ctx, int64_t count) {
    int64_t *counts = mtn_alloc(ctx, ctx->ranks, sizeof *counts);
    mtn_team_allgather(ctx, &count, 1, counts, NULL, MTN_INT64);
    return counts;
}

/* Rank 0 gets all ranks' items, of 8 bytes each. */
static void *gather(mtn_context *ctx, const void *mine, int64_t count, mtn_type type) {
    MTN_SCRATCH int64_t *counts = count_by_rank(ctx, count);
    int64_t total = 0;
    for (int rank = 0; mtn_ok(ctx) && ctx->rank == 0 && rank < ctx->ranks; rank++)
        total += counts[rank];
    void *all = mtn_alloc(ctx, total, sizeof(int64_t));
    mtn_team_gather(ctx, mine, count, all, counts, type, 0);
    return all;
}

double mtn_stored_entries(mtn_context *ctx, const mtn_rows *rows) {
    const int64_t mine = mtn_ok(ctx) ? rows->offsets[rows->count] * rows->height * rows->width : 0;
    int64_t all = 0;
    mtn_team_allreduce(ctx, &mine, &all, 1, MTN_INT64, MTN_SUM);
    return (double)all;
}

static int32_t row_of(const mtn_direct *direct, int64_t id) {
    return (int32_t)mtn_max(mtn_keys_below(direct->total, direct->sorted, (uint64_t)id + 1) - 1, 0);
}

/* The whole matrix on rank 0, and no rows elsewhere. */
static mtn_rows gather_rows(const mtn_direct *direct, bool with_values) {
    mtn_context *ctx = direct->ctx;
    const mtn_rows *rows = direct->rows;
    const int64_t entries = rows->offsets[rows->count], block = (int64_t)rows->width * rows->width;
    MTN_SCRATCH int64_t *my_lengths = mtn_alloc(ctx, rows->count, sizeof *my_lengths);
    MTN_SCRATCH int64_t *my_columns = mtn_alloc(ctx, entries, sizeof *my_columns);
    if (!mtn_ok(ctx))
        return (mtn_rows){0};
    for (int64_t row = 0; row < rows->count; row++)
        my_lengths[row] = mtn_row_length(rows, row);
    for (int64_t entry = 0; entry < entries; entry++)
        my_columns[entry] = direct->ids[rows->columns[entry]];
    MTN_SCRATCH int64_t *lengths = gather(ctx, my_lengths, rows->count, MTN_INT64);
    MTN_SCRATCH int64_t *columns = gather(ctx, my_columns, entries, MTN_INT64);
    MTN_SCRATCH double *values =
        with_values ? gather(ctx, rows->values, entries * block, MTN_DOUBLE) : NULL;
    MTN_SCRATCH int64_t *starts = mtn_alloc(ctx, direct->total + 1, sizeof *starts);
    const int width = with_values ? rows->width : 1;
    mtn_rows whole = mtn_rows_create(ctx, direct->total, width, width);
    for (int64_t row = 0; mtn_ok(ctx) && row < whole.count; row++) {
        starts[row + 1] = starts[row] + lengths[row];
        whole.offsets[row + 1] = lengths[direct->sorted[row].value];
    }
    if (!mtn_rows_allocate(ctx, &whole))
        return whole;
    for (int64_t row = 0; row < whole.count; row++) {
        const int64_t from = starts[direct->sorted[row].value], to = whole.offsets[row];
        const int64_t length = mtn_row_length(&whole, row);
        for (int64_t k = 0; k < length; k++)
            whole.columns[to + k] = row_of(direct, columns[from + k]);
        if (values)
            memcpy(whole.values + to * block, values + from * block,
                   (size_t)(length * block) * sizeof *values);
    }
    return whole;
}

mtn_direct *mtn_direct_analyse(mtn_context *ctx, const mtn_rows *rows, const int64_t *ids,
                               mtn_factor_size *size) {
    MTN_PHASE(ctx, "ordering");
    mtn_direct *direct = mtn_alloc(ctx, 1, sizeof *direct);
    if (!direct)
        return NULL;
    const int width = rows->width;
    *direct = (mtn_direct){ctx, rows, ids, .counts = count_by_rank(ctx, rows->count * width)};
    for (int rank = 0; mtn_ok(ctx) && ctx->rank == 0 && rank < ctx->ranks; rank++)
        direct->total += direct->counts[rank] / width;
    MTN_SCRATCH int64_t *all_ids = gather(ctx, ids, rows->count, MTN_INT64);
    direct->mine = mtn_alloc(ctx, rows->count * width, sizeof(double));
    direct->arrived = mtn_alloc(ctx, direct->total * width, sizeof(double));
    direct->vector = mtn_alloc(ctx, direct->total * width, sizeof(double));
    direct->sorted = mtn_alloc(ctx, direct->total, sizeof *direct->sorted);
    if (!mtn_ok(ctx))
        return direct;
    for (int64_t row = 0; row < direct->total; row++)
        direct->sorted[row] = (mtn_keyed){all_ids[row], row};
    mtn_sort_keyed(ctx, direct->total, direct->sorted);
    mtn_rows pattern = gather_rows(direct, false);
    if (direct->total > 0 && mtn_ok(ctx))
        direct->places = mtn_dissect(ctx, &pattern, &direct->size);
    mtn_rows_free(ctx, &pattern);
    double sizes[] = {direct->size.entries * width * width,
                      direct->size.operations * width * width * width};
    mtn_team_broadcast(ctx, sizes, 2, MTN_DOUBLE, 0);
    *size = direct->size = (mtn_factor_size){sizes[0], sizes[1]};
    return direct;
}

bool mtn_direct_factor(mtn_direct *direct, mtn_matrix_kind kind) {
    if (!direct || !mtn_ok(direct->ctx))
        return false;
    mtn_context *ctx = direct->ctx;
    MTN_PHASE(ctx, "factorisation");
    mtn_rows whole = gather_rows(direct, true);
    if (direct->total > 0 && mtn_ok(ctx))
        direct->lu = mtn_sparse_lu_create(ctx, &whole, direct->places, direct->size, kind);
    mtn_rows_free(ctx, &whole);
    return mtn_all_max(ctx, direct->lu != NULL) > 0 && mtn_ok(ctx);
}

void mtn_direct_solve(const mtn_direct *direct, const double *weights, double scale,
                      const double *r, double *z) {
    mtn_context *ctx = direct->ctx;
    const int64_t count = direct->counts[ctx->rank], width = direct->rows->width;
    for (int64_t i = 0; i < count; i++)
        direct->mine[i] = weights[i] == 0 ? 0 : r[i];
    if (!mtn_team_gather(ctx, direct->mine, count, direct->arrived, direct->counts, MTN_DOUBLE, 0))
        return;
    for (int64_t row = 0; row < direct->total; row++)
        for (int64_t i = 0; i < width; i++)
            direct->vector[row * width + i] =
                direct->arrived[direct->sorted[row].value * width + i];
    if (direct->lu)
        mtn_sparse_lu_solve(direct->lu, scale, direct->vector);
    for (int64_t row = 0; row < direct->total; row++)
        for (int64_t i = 0; i < width; i++)
            direct->arrived[direct->sorted[row].value * width + i] =
                direct->vector[row * width + i];
    mtn_team_scatter(ctx, direct->arrived, direct->counts, direct->mine, count, MTN_DOUBLE, 0);
    for (int64_t i = 0; i < count; i++)
        z[i] = weights[i] == 0 ? 0 : direct->mine[i];
}

void mtn_direct_destroy(mtn_direct *direct) {
    if (!direct)
        return;
    mtn_context *ctx = direct->ctx;
    mtn_sparse_lu_destroy(direct->lu);
    MTN_FREE_ALL(ctx, direct->counts, direct->mine, direct->sorted, direct->places, direct->arrived,
                 direct->vector, direct);
}
