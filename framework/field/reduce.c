/* Merges tallies over threads and ranks, and reduces fields with them. */
#include "layout.h"

#include <math.h>

enum { CONVERTED_AT_ONCE = 512 };

typedef struct mtn_merger {
    MPI_Datatype type;
    MPI_Op op;
} mtn_merger;

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature. */
static void merge_for_mpi(void *from, void *into, int *count, MPI_Datatype *type) {
    (void)type;
    for (int k = 0; k < *count; k++)
        mtn_tally_merge((mtn_tally *)into + k, (const mtn_tally *)from + k);
}

static void release_merger(void *resource) {
    mtn_merger *merger = resource;
    MPI_Type_free(&merger->type);
    MPI_Op_free(&merger->op);
}

static const mtn_merger *merger_of(mtn_context *ctx) {
    if (!ctx->merger &&
        (ctx->merger = mtn_alloc_resource(ctx, sizeof(mtn_merger), release_merger))) {
        MPI_Type_contiguous(sizeof(mtn_tally) / sizeof(int64_t), MPI_INT64_T, &ctx->merger->type);
        MPI_Type_commit(&ctx->merger->type);
        MPI_Op_create(merge_for_mpi, 1, &ctx->merger->op);
    }
    return ctx->merger;
}

void mtn_tally_reduce(mtn_context *ctx, int count, const mtn_tally *tallies, double *values) {
    MTN_COLLECTIVE(ctx);
    MTN_PHASE(ctx, "reduction");
    for (int k = 0; k < count; k++)
        mtn_step_mark(ctx, (uint64_t)tallies[k].op);
    mtn_tally *merged = mtn_duplicate(ctx, tallies, count, sizeof *tallies);
    const mtn_merger *merger = merged ? merger_of(ctx) : NULL;
    const bool done = merger && mtn_all_reduce(ctx, merged, count, merger->type, merger->op);
    for (int k = 0; k < count; k++)
        values[k] = done ? mtn_tally_value(&merged[k]) : NAN;
    mtn_free(ctx, merged);
}

const double *mtn_field_as_doubles(const mtn_field *field, int64_t first, int64_t count,
                                   double *room) {
    const void *data = field->data;
    const mtn_type type = field->entry.type;
    if (type == MTN_DOUBLE)
        return (const double *)data + first;
    for (int64_t k = 0; k < count; k++)
        room[k] = type == MTN_FLOAT   ? ((const float *)data)[first + k]
                  : type == MTN_INT32 ? (double)((const int32_t *)data)[first + k]
                  : type == MTN_INT64 ? (double)((const int64_t *)data)[first + k]
                                      : ((const uint8_t *)data)[first + k];
    return room;
}

void mtn_field_set(const mtn_field *field, int64_t position, double value) {
    const mtn_type type = field->entry.type;
    if (type == MTN_DOUBLE)
        ((double *)field->data)[position] = value;
    else if (type == MTN_FLOAT)
        ((float *)field->data)[position] = (float)value;
    else if (type == MTN_INT32)
        ((int32_t *)field->data)[position] = (int32_t)value;
    else if (type == MTN_INT64)
        ((int64_t *)field->data)[position] = (int64_t)value;
    else
        ((uint8_t *)field->data)[position] = (uint8_t)value;
}

static void tally_span(const mtn_field *x, const mtn_field *y, mtn_span span, mtn_tally *tally) {
    double x_room[CONVERTED_AT_ONCE], y_room[CONVERTED_AT_ONCE];
    const bool doubles = x->entry.type == MTN_DOUBLE && (!y || y->entry.type == MTN_DOUBLE);
    const int64_t end = (span.slot + span.count) * x->entry.components;
    for (int64_t first = span.slot * x->entry.components, count; first < end; first += count) {
        count = doubles ? end - first : mtn_min(end - first, CONVERTED_AT_ONCE);
        mtn_tally_add_products(tally, count, mtn_field_as_doubles(x, first, count, x_room),
                               y ? mtn_field_as_doubles(y, first, count, y_room) : NULL);
    }
}

void mtn_field_tally(const mtn_field *x, const mtn_field *y, mtn_tally *tally) {
    mtn_context *ctx = mtn_field_context(x);
    if (x && y && (x->layout != y->layout || x->entry.components != y->entry.components))
        mtn_fail(ctx, MTN_FAILED, "fields \"%s\" and \"%s\" differ in layout or components",
                 x->name, y->name);
    if (!x || !mtn_ok(ctx))
        return;
    const int64_t spans = mtn_layout_span_count(x->layout), op = tally->op;
#pragma omp parallel num_threads(mtn_layout_threads(x->layout))
    {
        mtn_tally part = MTN_TALLY(op);
#pragma omp for schedule(static) nowait
        for (int64_t k = 0; k < spans; k++)
            tally_span(x, y, mtn_layout_span(x->layout, k), &part);
#pragma omp critical(mtn_tally)
        mtn_tally_merge(tally, &part);
    }
}

static double reduce_field(const mtn_field *x, const mtn_field *y, mtn_op op, const char *call) {
    mtn_job *outermost = mtn_call_enter(mtn_field_context(x), call);
    mtn_field_mark(x, outermost);
    mtn_field_mark(y, NULL);
    mtn_tally tally = MTN_TALLY(op);
    double value;
    mtn_field_tally(x, y, &tally);
    mtn_tally_reduce(mtn_field_context(x), 1, &tally, &value);
    mtn_call_leave(&outermost);
    return value;
}

double mtn_field_sum(const mtn_field *field) {
    return reduce_field(field, NULL, MTN_SUM, __func__);
}

double mtn_field_min(const mtn_field *field) {
    return reduce_field(field, NULL, MTN_MIN, __func__);
}

double mtn_field_max(const mtn_field *field) {
    return reduce_field(field, NULL, MTN_MAX, __func__);
}

double mtn_field_dot(const mtn_field *x, const mtn_field *y) {
    return y ? reduce_field(x, y, MTN_SUM, __func__) : NAN;
}
