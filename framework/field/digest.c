/* Looks at every value of a field with its id: for the digest, and for values that are not finite.
 */
#include "vector_loop.h"

#include <math.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

MTN_INLINED uint64_t hash_span(const char *data, size_t size, mtn_span span, uint64_t seed) {
    uint64_t sum = 0;
    for (int64_t k = 0; k < span.count; k++)
        sum += XXH64(data + (size_t)(span.slot + k) * size, size,
                     seed + (uint64_t)mtn_span_id(span, k));
    return sum;
}

#ifdef __clang__ /* which refuses to flatten a function that is built for several widths */
#define FLATTENED
#else
#define FLATTENED __attribute__((flatten))
#endif

/* The usual sizes are spelt out, so that the compiler unrolls the hash and vectorises it. */
MTN_KERNEL FLATTENED static uint64_t hash_sized(const char *data, size_t size, mtn_span span,
                                                uint64_t seed) {
    return size == 8   ? hash_span(data, 8, span, seed)
           : size == 4 ? hash_span(data, 4, span, seed)
                       : hash_span(data, size, span, seed);
}

uint64_t mtn_hash_entries(const char *name, const void *entries, size_t size, int64_t first_id,
                          int64_t count) {
    return hash_sized(entries, size, (mtn_span){.count = count, .first_id = first_id},
                      XXH64(name, strlen(name), 0));
}

/* The entries' hashes add up modulo 2^64, which they do in any order. */
static uint64_t hash_owned(const mtn_field *field) {
    const uint64_t seed = XXH64(field->name, strlen(field->name), 0);
    const int64_t spans = mtn_layout_span_count(field->layout);
    uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(mtn_layout_threads(field->layout))
    for (int64_t k = 0; k < spans; k++)
        sum += hash_sized(field->data, field->entry_size, mtn_layout_span(field->layout, k), seed);
    return sum;
}

uint64_t mtn_field_digest(int count, mtn_field *const *fields) {
    mtn_context *ctx = count > 0 ? mtn_field_context(fields[0]) : NULL;
    MTN_COLLECTIVE(ctx);
    uint64_t digest = 0;
    for (int k = 0; k < count && mtn_ok(ctx); k++) {
        mtn_field_mark(fields[k], NULL);
        mtn_field_note(fields[k], MTN_READ);
        digest += fields[k] ? hash_owned(fields[k]) : 0;
    }
    return mtn_all_reduce(ctx, &digest, 1, MPI_UINT64_T, MPI_SUM) ? digest : 0;
}

uint64_t mtn_field_checksum(const mtn_field *field) {
    mtn_context *ctx = field->layout->ctx;
    mtn_field_mark(field, NULL);
    uint64_t digest = mtn_ok(ctx) ? hash_owned(field) : 0;
    return mtn_all_reduce(ctx, &digest, 1, MPI_UINT64_T, MPI_SUM) ? digest : 0;
}

MTN_KERNEL static bool all_finite(mtn_type type, const void *values, int64_t first, int64_t count) {
    int64_t finite = 0;
    if (type == MTN_DOUBLE)
        for (int64_t k = 0; k < count; k++)
            finite += isfinite(((const double *)values)[first + k]) != 0;
    else
        for (int64_t k = 0; k < count; k++)
            finite += isfinite(((const float *)values)[first + k]) != 0;
    return finite == count;
}

int64_t mtn_first_non_finite(mtn_type type, const void *values, int64_t first, int64_t end) {
    if ((type != MTN_DOUBLE && type != MTN_FLOAT) || all_finite(type, values, first, end - first))
        return end;
    while (all_finite(type, values, first, 1))
        first++;
    return first;
}

typedef struct {
    const mtn_field *field;
    int64_t *least;
} search;

static void search_values(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const search *job = user;
    const mtn_field *field = job->field;
    const int64_t end = first + count;
    int64_t least = INT64_MAX;
    for (int64_t at = mtn_first_non_finite(field->entry.type, field->data, first, end); at < end;
         at++)
        if (!all_finite(field->entry.type, field->data, at, 1))
            least = mtn_min(least, mtn_layout_id(field->layout, at / field->entry.components));
    if (least == INT64_MAX)
        return;
#pragma omp critical(mtn_non_finite)
    *job->least = mtn_min(*job->least, least);
}

int64_t mtn_field_first_non_finite(const mtn_field *field) {
    mtn_context *ctx = mtn_field_context(field);
    if (!mtn_ok(ctx) || (field->entry.type != MTN_DOUBLE && field->entry.type != MTN_FLOAT))
        return -1;
    int64_t least = INT64_MAX;
    mtn_sweep_locally(&(mtn_sweeper){field->layout, field->entry.components, .long_spans = true},
                      search_values, &(search){field, &least}, 0, NULL);
    least = mtn_all_min(ctx, least);
    return least == INT64_MAX || !mtn_ok(ctx) ? -1 : least;
}
