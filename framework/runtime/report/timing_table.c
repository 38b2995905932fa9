/* Compares the ranks' regions for --timing, as a table and in the summary. */
#include "process.h"

#include <stdio.h>
#include <string.h>

enum { SECONDS, COMPUTE, WAIT, FILES, BYTES_SENT, MEASURES, CALLS = MEASURES, ENTERED, COLUMNS };
enum { LEAST, MEAN, MOST, STATISTICS };
enum { NAME_WIDTH = 24, MEASURE_WIDTH = 23 };

static const struct {
    const char *key, *heading;
    double unit;
} measures[MEASURES] = {{"seconds", NULL, 1},
                        {"compute", "compute, s", 1},
                        {"wait", "wait, s", 1},
                        {"io", "I/O, s", 1},
                        {"bytes_sent", "sent, MB", 1e6}};

typedef struct {
    double of[STATISTICS][COLUMNS];
} statistics;

/* A rank that never entered the region passes NULL, and counts as zero. */
static statistics over_ranks(mtn_context *ctx, const mtn_region *region) {
    static const mtn_region absent;
    const mtn_region *mine = region ? region : &absent;
    const double compute = mine->seconds - mine->waiting - mine->in_files;
    const double values[COLUMNS] = {[SECONDS] = mine->seconds,
                                    [COMPUTE] = compute > 0 ? compute : 0,
                                    [WAIT] = mine->waiting,
                                    [FILES] = mine->in_files,
                                    [BYTES_SENT] = (double)mine->bytes_sent,
                                    [CALLS] = (double)mine->calls,
                                    [ENTERED] = region != NULL};
    const MPI_Op operations[STATISTICS] = {MPI_MIN, MPI_SUM, MPI_MAX};
    statistics all;
    for (int k = 0; k < STATISTICS; k++) {
        memcpy(all.of[k], values, sizeof values);
        mtn_all_reduce(ctx, all.of[k], COLUMNS, MPI_DOUBLE, operations[k]);
    }
    for (int measure = 0; measure < MEASURES; measure++)
        all.of[MEAN][measure] /= ctx->ranks;
    return all;
}

static void print_heading(void) {
    fprintf(stderr, "%-*s %5s %8s", NAME_WIDTH, "", "", "");
    for (int measure = COMPUTE; measure < MEASURES; measure++)
        fprintf(stderr, "  %*s", MEASURE_WIDTH, measures[measure].heading);
    fprintf(stderr, "\n%-*s %5s %8s", NAME_WIDTH, "region", "ranks", "calls");
    for (int measure = COMPUTE; measure < MEASURES; measure++)
        fprintf(stderr, "  %7s %7s %7s", "min", "mean", "max");
    fputc('\n', stderr);
}

static void print_row(const char *name, int depth, const statistics *all) {
    fprintf(stderr, "%*s%-*s %5.0f %8.0f", 2 * depth, "", (int)mtn_max(NAME_WIDTH - 2 * depth, 0),
            name, all->of[MEAN][ENTERED], all->of[MOST][CALLS]);
    for (int measure = COMPUTE; measure < MEASURES; measure++) {
        const double unit = measures[measure].unit, most = all->of[MOST][measure] / unit;
        fputc(' ', stderr);
        for (int k = 0; k < STATISTICS; k++)
            fprintf(stderr, " %7.*f", most < 1000 ? 3 : 0, all->of[k][measure] / unit);
    }
    fputc('\n', stderr);
}

static json_t *json_row(const char *name, int depth, const statistics *all) {
    json_t *row =
        json_pack("{so si sI sI}", "name", mtn_json_name(name), "depth", depth, "ranks",
                  (json_int_t)all->of[MEAN][ENTERED], "calls", (json_int_t)all->of[MOST][CALLS]);
    for (int measure = 0; measure < MEASURES; measure++)
        json_object_set_new(row, measures[measure].key,
                            json_pack("{sf sf sf}", "min", all->of[LEAST][measure], "mean",
                                      all->of[MEAN][measure], "max", all->of[MOST][measure]));
    return row;
}

/* The name of an unlisted child on the lowest rank that has one, or NULL. Collective. */
static char *next_child(mtn_context *ctx, const mtn_region *region) {
    const mtn_region *child = region ? region->children : NULL;
    while (child && child->listed)
        child = child->next;
    const int root = (int)mtn_all_min(ctx, child ? ctx->rank : ctx->ranks);
    if (root == ctx->ranks)
        return NULL;
    const bool mine = child && root == ctx->rank;
    const int64_t size = mtn_all_max(ctx, mine ? (int64_t)strlen(child->name) + 1 : 0);
    char *name = mine ? mtn_format(ctx, "%s", child->name) : mtn_alloc(ctx, size, 1);
    return mtn_broadcast_small(ctx, name, (size_t)size, root) ? name : NULL;
}

/* All ranks walk the union of their trees together, so none holds the others' figures. */
static void list_region(mtn_context *ctx, mtn_region *region, const char *name, int depth,
                        json_t *rows) {
    const statistics all = over_ranks(ctx, region);
    if (ctx->rank == 0 && mtn_ok(ctx)) {
        print_row(name, depth, &all);
        json_array_append_new(rows, json_row(name, depth, &all));
    }
    if (region)
        region->listed = true;
    for (char *child; (child = next_child(ctx, region)); mtn_free(ctx, child))
        list_region(ctx, region ? *mtn_region_link(region, child) : NULL, child, depth + 1, rows);
}

void mtn_timing_print(mtn_job *job) {
    if (!job->options.timing || !mtn_ok(&job->world))
        return;
    json_auto_t *rows = json_array();
    if (job->world.rank == 0)
        print_heading();
    list_region(&job->world, &job->whole, job->whole.name, 0, rows);
    if (job->options.json)
        mtn_summary_put(job, "timing", json_incref(rows));
}
