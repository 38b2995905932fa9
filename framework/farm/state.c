/* What tasks leave behind, as fields that do not depend on who ran them: entries, sums, and which
 * tasks failed. */
#include "farm.h"

#include <math.h>
#include <string.h>

enum { WORD_BITS = 64, ENTRY_ALIGNMENT = 8 };

/* A field's `details` holds the offset of its entry in a row. */
mtn_field *mtn_farm_field(mtn_farm *farm, const char *name, mtn_type type, int components) {
    if (!farm)
        return NULL;
    MTN_COLLECTIVE(farm->ctx);
    if (!farm->layout) {
        farm->layout = mtn_layout_of_blocks(farm->ctx, farm->desc.tasks);
        farm->row_size = sizeof(int64_t);
    }
    mtn_field *field = mtn_field_create(farm->layout, name, type, components);
    if (!field)
        return NULL;
    field->details = mtn_duplicate(farm->ctx, &farm->row_size, 1, sizeof farm->row_size);
    farm->row_size +=
        ((int64_t)field->entry_size + ENTRY_ALIGNMENT - 1) / ENTRY_ALIGNMENT * ENTRY_ALIGNMENT;
    return field;
}

/* Sends rows that start with a task's number to the owner of id `number / tasks_per_id`, and frees
 * them. */
static char *send_to_owners(const mtn_layout *layout, int64_t tasks_per_id, mtn_array rows,
                            int64_t row_size, int64_t *received) {
    mtn_context *ctx = layout->ctx;
    const int64_t count = rows.size / row_size;
    MTN_SCRATCH int *owners = mtn_alloc(ctx, count, sizeof *owners);
    for (int64_t k = 0; owners && k < count; k++)
        owners[k] = mtn_block_of(layout->total, ctx->ranks,
                                 *(int64_t *)(rows.bytes + k * row_size) / tasks_per_id);
    char *arrived = mtn_route(ctx, count, (size_t)row_size, rows.bytes, owners, received);
    mtn_free(ctx, rows.bytes);
    return arrived;
}

static void settle_entries(mtn_farm *farm) {
    mtn_context *ctx = farm->ctx;
    mtn_array mine = {0};
    for (mtn_farm_worker *worker = farm->workers; worker < farm->workers + ctx->threads; worker++) {
        mtn_array_append(ctx, &mine, worker->rows.bytes, worker->rows.size);
        mtn_free(ctx, worker->rows.bytes);
        worker->rows = (mtn_array){0};
    }
    int64_t count = 0;
    MTN_SCRATCH char *rows = send_to_owners(farm->layout, 1, mine, farm->row_size, &count);
    for (mtn_field *field = farm->layout->fields; rows && field; field = field->next)
        for (int64_t k = 0; field->details && k < count; k++) {
            const char *row = rows + k * farm->row_size;
            const int64_t slot = *(const int64_t *)row - farm->layout->ids[0];
            memcpy((char *)field->data + (size_t)slot * field->entry_size,
                   row + *(int64_t *)field->details, field->entry_size);
        }
}

static void settle_failures(mtn_farm *farm) {
    mtn_context *ctx = farm->ctx;
    const mtn_layout *layout = farm->failed_bits->layout;
    mtn_array mine = {0};
    for (mtn_farm_worker *worker = farm->workers; worker < farm->workers + ctx->threads; worker++) {
        if (worker->failures.size > worker->failures_noted)
            mtn_array_append(ctx, &mine, worker->failures.bytes + worker->failures_noted,
                             worker->failures.size - worker->failures_noted);
        worker->failures_noted = worker->failures.size;
    }
    int64_t count = 0;
    MTN_SCRATCH int64_t *numbers =
        (int64_t *)send_to_owners(layout, WORD_BITS, mine, sizeof count, &count);
    uint64_t *words = farm->failed_bits->data;
    for (int64_t k = 0; numbers && k < count; k++)
        words[numbers[k] / WORD_BITS - layout->ids[0]] |= UINT64_C(1) << numbers[k] % WORD_BITS;
}

/* Rank 0 owns `sum_states`. */
static void settle_sums(mtn_farm *farm) {
    mtn_context *ctx = farm->ctx;
    const int sums = farm->desc.sums;
    const size_t size = (size_t)sums * sizeof(mtn_tally);
    MTN_SCRATCH mtn_tally *mine = mtn_alloc(ctx, 1, size);
    if (mine)
        mtn_tallies_merge(farm->sums, mine);
    int64_t count = 0;
    MTN_SCRATCH mtn_tally *all = mtn_route(ctx, 1, size, mine, &(int){0}, &count);
    for (int64_t k = 0; all && k < count * sums; k++)
        mtn_tally_merge((mtn_tally *)farm->sum_states->data + k % sums, &all[k]);
}

void mtn_farm_settle(mtn_farm *farm) {
    uint64_t digest = 0;
    for (mtn_farm_worker *worker = farm->workers; worker < farm->workers + farm->ctx->threads;
         worker++) {
        digest += worker->digest;
        worker->digest = 0;
    }
    if (!mtn_all_reduce(farm->ctx, &digest, 1, MPI_UINT64_T, MPI_SUM))
        return;
    farm->digest = (int64_t)((uint64_t)farm->digest + digest);
    if (farm->layout)
        settle_entries(farm);
    if (farm->failed_bits)
        settle_failures(farm);
    if (farm->sum_states)
        settle_sums(farm);
}

double mtn_farm_sum(const mtn_farm *farm, int index) {
    if (!farm)
        return NAN;
    mtn_context *ctx = farm->ctx;
    MTN_COLLECTIVE(ctx);
    if (index < 0 || index >= farm->desc.sums)
        mtn_fail(ctx, MTN_FAILED, "the farm has %d sums, and none is number %d", farm->desc.sums,
                 index);
    if (!mtn_ok(ctx))
        return NAN;
    mtn_tally *sums = mtn_tallies_of(farm->sums, 0);
    mtn_tallies_merge(farm->sums, sums);
    mtn_tally mine = sums[index];
    if (farm->sum_states && ctx->rank == 0)
        mtn_tally_merge(&mine, (const mtn_tally *)farm->sum_states->data + index);
    double sum = NAN;
    mtn_tally_reduce(ctx, 1, &mine, &sum);
    return sum;
}

void mtn_farm_make_state(mtn_farm *farm) {
    mtn_context *ctx = farm->ctx;
    farm->failed_bits = mtn_field_create(
        mtn_layout_of_blocks(ctx, farm->desc.tasks / WORD_BITS + 1), "failed tasks", MTN_INT64, 1);
    if (farm->desc.sums > 0)
        farm->sum_states =
            mtn_field_create(mtn_layout_of_range(ctx, 0, ctx->rank == 0 ? farm->desc.sums : 0),
                             "task sums", MTN_INT64, sizeof(mtn_tally) / sizeof(int64_t));
}

int64_t *mtn_farm_take_failures(mtn_farm *farm, int64_t *count) {
    mtn_context *ctx = farm->ctx;
    const mtn_layout *layout = farm->failed_bits->layout;
    uint64_t *words = farm->failed_bits->data;
    int64_t mine = 0;
    for (int64_t slot = 0; slot < layout->owned; slot++)
        mine += __builtin_popcountll(words[slot]);
    *count = mtn_all_sum(ctx, mine);
    if (*count > INT32_MAX)
        mtn_fail(ctx, MTN_BAD_INPUT, "cannot try 2^31 or more failed tasks again; start afresh");
    int64_t *numbers = mtn_alloc(ctx, *count, sizeof *numbers), at = mtn_sum_before(ctx, mine);
    for (int64_t slot = 0; mtn_ok(ctx) && slot < layout->owned; slot++)
        for (; words[slot]; words[slot] &= words[slot] - 1)
            numbers[at++] = layout->ids[slot] * WORD_BITS + __builtin_ctzll(words[slot]);
    mtn_all_reduce(ctx, numbers, (int)*count, MPI_INT64_T, MPI_SUM);
    return numbers;
}
