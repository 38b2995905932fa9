/* Merges tallies over threads and over ranks. */
#include "vector_loop.h"

#include <math.h>

struct mtn_tallies {
    mtn_context *ctx;
    int count;
    int64_t stride; /* from one thread's tallies to the next's: whole pairs of cache lines */
    _Alignas(64) mtn_tally tallies[];
};
_Static_assert(4 * sizeof(mtn_tally) % 128 == 0, "four tallies fill pairs of cache lines");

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
    MTN_SCRATCH mtn_tally *merged = NULL;
    if (mtn_ok(ctx) && (ctx->ranks > 1 || count < 0)) {
        for (int k = 0; k < count; k++)
            mtn_step_mark(ctx, (uint64_t)tallies[k].op);
        tallies = merged = mtn_duplicate(ctx, tallies, count, sizeof *tallies);
        const mtn_merger *merger = merged ? merger_of(ctx) : NULL;
        if (merger)
            mtn_all_reduce(ctx, merged, count, merger->type, merger->op);
    }
    const bool done = mtn_ok(ctx);
    for (int k = 0; k < count; k++)
        values[k] = done ? mtn_tally_value(&tallies[k]) : NAN;
}

mtn_tallies *mtn_tallies_create(mtn_context *ctx, int count, mtn_op op) {
    if (mtn_ok(ctx) && (count < 0 || (unsigned)op > MTN_MAX))
        mtn_fail(ctx, MTN_FAILED, "mtn_tallies_create cannot make %d tallies of op %d", count, op);
    if (!mtn_ok(ctx))
        return NULL;
    const int64_t stride = ((int64_t)count + 3) / 4 * 4, all = stride * ctx->threads;
    mtn_tallies *set = mtn_alloc(ctx, 1, sizeof *set + (size_t)all * sizeof(mtn_tally));
    if (set)
        *set = (mtn_tallies){ctx, count, stride};
    for (int64_t k = 0; set && op != MTN_SUM && k < all; k++)
        set->tallies[k].op = op;
    return set;
}

mtn_tally *mtn_tallies_of(mtn_tallies *set, int thread) {
    if (!set)
        return NULL;
    if (thread < 0 || thread >= set->ctx->threads) {
        mtn_fail(set->ctx, MTN_FAILED, "mtn_tallies_of: there is no thread %d among %d", thread,
                 set->ctx->threads);
        thread = 0; /* the caller is about to add to them */
    }
    return set->tallies + thread * set->stride;
}

void mtn_tallies_merge(mtn_tallies *set, mtn_tally *into) {
    for (int thread = 0; set && thread < set->ctx->threads; thread++) {
        mtn_tally *from = set->tallies + thread * set->stride;
        for (int k = 0; from != into && k < set->count; k++) {
            mtn_tally_merge(&into[k], &from[k]);
            from[k] = (mtn_tally)MTN_TALLY(from[k].op);
        }
    }
}

void mtn_tallies_reduce(mtn_tallies *set, double *values) {
    if (!set)
        return;
    MTN_COLLECTIVE(set->ctx);
    mtn_tallies_merge(set, set->tallies);
    mtn_tally_reduce(set->ctx, set->count, set->tallies, values);
    for (int k = 0; k < set->count; k++)
        set->tallies[k] = (mtn_tally)MTN_TALLY(set->tallies[k].op);
}

void mtn_tallies_destroy(mtn_tallies *set) {
    if (set)
        mtn_free(set->ctx, set);
}
