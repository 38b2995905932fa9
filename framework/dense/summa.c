/* Van de Geijn and Watts's SUMMA, with the next panels travelling while these are multiplied.
 * Each tile of C gets one single-threaded BLAS call a panel. The sizes and order of those calls
 * depend on the shapes alone, and so the bits do. */
#include "panel.h"

#include <cblas.h>
#include <omp.h>
#include <string.h>

enum { PRODUCTS_WORTH_THREADS = 1 << 18 };

static bool both_here(void *subject) {
    mtn_feed **feeds = subject;
    const bool a_is_here = mtn_feed_test(feeds[0]);
    return mtn_feed_test(feeds[1]) && a_is_here;
}

static int threads_for(const mtn_dense *c, int64_t depth) {
    return c->layout.owned > PRODUCTS_WORTH_THREADS / depth ? c->layout.ctx->threads : 1;
}

static void add_panels(mtn_dense *c, mtn_panel a, mtn_panel b, int64_t depth, bool first,
                       mtn_feed **feeds) {
    mtn_context *ctx = c->layout.ctx;
    MTN_PHASE(ctx, "tiles");
    const int64_t tiles = mtn_dense_tile_count(c);
#pragma omp parallel for schedule(dynamic) num_threads(threads_for(c, depth))
    for (int64_t index = 0; index < tiles; index++) {
        const mtn_dense_tile tile = mtn_dense_tile_at(c, index);
        const int64_t slot = tile.values - mtn_dense_values(c);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)tile.rows, (int)tile.columns,
                    (int)depth, 1, a.values + slot / tile.stride * a.stride, (int)a.stride,
                    b.values + slot % tile.stride, (int)b.stride, first ? 0 : 1, tile.values,
                    (int)tile.stride);
        if (mtn_thread_index() == 0)
            both_here(feeds); /* MPI moves no large message unasked */
    }
}

static void warn_of_mixed_kernels(mtn_context *ctx) {
    const char *name = openblas_get_corename();
    if (!mtn_all_alike(ctx, mtn_hash(name, strlen(name), 0)))
        mtn_warn(ctx, "the ranks run different OpenBLAS kernels, so the product's last bits depend "
                      "on the layout; set OPENBLAS_CORETYPE to one that every node has");
}

void mtn_summa(mtn_dense *c, const mtn_dense *a, const mtn_dense *b, const int groups[2]) {
    if (!c || !a || !b)
        return;
    mtn_context *ctx = c->layout.ctx;
    warn_of_mixed_kernels(ctx);
    mtn_feed *feeds[2];
    feeds[0] = mtn_feed_create(a, MTN_COLUMNS, groups[MTN_COLUMNS]);
    feeds[1] = mtn_feed_create(b, MTN_ROWS, groups[MTN_ROWS]);
    const int64_t inner = mtn_dense_axis(a, MTN_COLUMNS)->size;
    /* OpenBLAS's OpenMP build sets OpenMP's thread count along with its own. */
    const int blas_threads = openblas_get_num_threads(), openmp_threads = omp_get_max_threads();
    openblas_set_num_threads(1);
    for (int k = 0; k < 2 && mtn_ok(ctx); k++)
        mtn_feed_begin(feeds[k], 0);
    for (int64_t first = 0; first < inner && mtn_ok(ctx); first += MTN_PANEL_DEPTH) {
        if (!mtn_wait_until(ctx, both_here, feeds))
            break;
        const mtn_panel of_a = mtn_feed_take(feeds[0]), of_b = mtn_feed_take(feeds[1]);
        for (int k = 0; k < 2 && first + MTN_PANEL_DEPTH < inner; k++)
            mtn_feed_begin(feeds[k], first + MTN_PANEL_DEPTH);
        add_panels(c, of_a, of_b, mtn_min(MTN_PANEL_DEPTH, inner - first), first == 0, feeds);
    }
    openblas_set_num_threads(blas_threads);
    omp_set_num_threads(openmp_threads);
    mtn_feed_destroy(feeds[0]);
    mtn_feed_destroy(feeds[1]);
}
