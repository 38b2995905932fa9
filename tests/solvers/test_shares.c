/* Which thread multiplies which rows. */
#include "parallel.h"

#include "layout.h"
#include "matrix/packed.h"

enum { ROWS = 20 * MTN_CHUNK_ROWS + 100, PRODUCTS = 5 };

typedef struct {
    const mtn_packed *packed;
    int *visitors; /* by row */
} visit;

static void note_thread(int64_t first, int64_t end, int thread, void *user) {
    const visit *job = user;
    for (const mtn_chunk *at = job->packed->chunks + first; at < job->packed->chunks + end; at++)
        for (int k = 0; k < at->row_count; k++)
            job->visitors[at->rows[k]] += thread == mtn_thread_index() ? 1 + thread : ROWS;
}

static void a_thread_multiplies_the_rows_of_its_share(void **state) {
    mtn_context *ctx = *state;
    const mtn_layout *layout = mtn_layout_of_range(ctx, (int64_t)ctx->rank * ROWS, ROWS);
    const mtn_rows identity = {.count = ROWS,
                               .height = 1,
                               .width = 1,
                               .offsets = mtn_alloc(ctx, ROWS + 1, sizeof(int64_t)),
                               .columns = mtn_alloc(ctx, ROWS, sizeof(int32_t)),
                               .values = mtn_alloc(ctx, ROWS, sizeof(double))};
    for (int32_t row = 0; row < ROWS; row++) {
        identity.offsets[row + 1] = row + 1;
        identity.columns[row] = row;
        identity.values[row] = 1;
    }
    visit job = {mtn_pack_rows(ctx, &identity, ROWS, ROWS), mtn_alloc(ctx, ROWS, sizeof(int))};
    for (int k = 0; k < PRODUCTS; k++)
        mtn_packed_for_chunks(job.packed, false, note_thread, &job);
    for (int thread = 0; thread < ctx->threads; thread++) {
        const mtn_thread_share share = mtn_layout_share(layout, thread, ctx->threads);
        int64_t strays = 0; /* rows go in whole chunks */
        for (int64_t row = share.first; row < share.end; row++) {
            assert_int_equal(job.visitors[row] % PRODUCTS, 0);
            assert_in_range(job.visitors[row] / PRODUCTS, 1, ctx->threads);
            strays += job.visitors[row] != PRODUCTS * (1 + thread);
        }
        assert_in_range(strays, 0, MTN_CHUNK_ROWS);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {PARALLEL_TEST(a_thread_multiplies_the_rows_of_its_share)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
