/* Gathers cells into clusters. */
#include "contraction.h"

#include <math.h>
#include <muntin/tally.h>

enum { MOST_CLUSTERS_IN_RUN = 8 }; /* so that loose cells still contract */

/* The curve may jump a gap among the cells, and a cluster that lay on both sides would glue them.
 * So a run gives one cluster for each connected part. Each cell's parent is replaced by its
 * cluster. */
static void split_run(int rank, const double *weights, int32_t first, int32_t end,
                      mtn_contraction *graph) {
    const int64_t limit = graph->count + MOST_CLUSTERS_IN_RUN;
    int32_t *labels = graph->cell_clusters;
    for (int32_t cell = first; cell < end; cell++) {
        const bool root = labels[cell] == cell;
        graph->count += root && graph->count < limit;
        labels[cell] = root ? (int32_t)graph->count - 1 : labels[labels[cell]];
        mtn_cluster *cluster = &graph->clusters[labels[cell]];
        *cluster =
            (mtn_cluster){cluster->work + (weights ? weights[cell] : 1), cluster->cells + 1, rank};
    }
}

mtn_contraction mtn_form_clusters(mtn_context *ctx, int64_t owned, const double *weights,
                                  int64_t wanted, mtn_run_joiner *join, void *user) {
    const int64_t most_cells = (mtn_all_sum(ctx, owned) + wanted - 1) / wanted;
    double total = 0;
    mtn_tally work = MTN_TALLY(MTN_SUM);
    mtn_tally_add(&work, weights ? owned : 0, weights);
    mtn_tally_reduce(ctx, 1, &work, &total);
    const double most_work = total > 0 ? 2 * total / (double)wanted : INFINITY;

    /* Two neighbouring runs together pass one of the limits, which bounds their number. */
    const int64_t most_clusters = mtn_min(owned, MOST_CLUSTERS_IN_RUN * (3 * wanted + 2));
    mtn_contraction graph = {.cell_count = owned,
                             .clusters = mtn_alloc(ctx, most_clusters, sizeof(mtn_cluster)),
                             .cell_clusters = mtn_alloc(ctx, owned, sizeof(int32_t))};
    for (int32_t first = 0, end = 0; mtn_ok(ctx) && first < owned; first = end) {
        const int64_t stop = mtn_min(first + most_cells, owned);
        for (double sum = 0; end < stop; end++) {
            sum += weights ? weights[end] : 0;
            if (end > first && sum > most_work)
                break;
        }
        join(first, end, graph.cell_clusters, user);
        split_run(ctx->rank, weights, first, end, &graph);
    }
    return graph;
}
