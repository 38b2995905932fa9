/* Records regions and waits for --trace, and writes them in Chrome's trace event format. */
#include "process.h"

#include "files/atomic_write.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_EVENTS = 1 << 15 };

typedef struct {
    const char *name, *category;
    double start, end;
} event;

struct mtn_trace {
    const char *path;
    double shortest; /* seconds; no shorter event is kept */
    int count;
    event events[MOST_EVENTS];
};

void mtn_trace_start(mtn_job *job, const char *path) {
    mtn_context *ctx = &job->world;
    mtn_try_output(ctx, path, "--trace", 0);
    mtn_check_suffix(ctx, path, "the trace", ".json");
    if ((job->trace = mtn_alloc(ctx, 1, sizeof *job->trace)))
        job->trace->path = path;
}

/* Dropping the short events, and not the late ones, keeps the whole run in view. What an event lies
 * inside is longer, and so stays too. */
static void thin_out(struct mtn_trace *trace) {
    while (trace->count > MOST_EVENTS * 3 / 4) {
        trace->shortest = trace->shortest > 0 ? 1.25 * trace->shortest : 1e-7;
        int kept = 0;
        for (int k = 0; k < trace->count; k++)
            if (trace->events[k].end - trace->events[k].start >= trace->shortest)
                trace->events[kept++] = trace->events[k];
        trace->count = kept;
    }
}

void mtn_trace_add(mtn_job *job, const char *name, const char *category, double start, double end) {
    struct mtn_trace *trace = job->trace;
    if (trace->count == MOST_EVENTS)
        thin_out(trace);
    if (end - start >= trace->shortest && start >= job->whole.entered)
        trace->events[trace->count++] = (event){name, category, start, end};
}

static void print_event(FILE *stream, const char *lead, json_t *object) {
    fputs(lead, stream);
    json_dumpf(object, stream, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(object);
}

/* Times are microseconds from the barrier that ends start-up, rounded so that nesting survives. */
static json_t *json_event(const mtn_job *job, event recorded) {
    const double start = round(1e9 * (recorded.start - job->whole.entered));
    const double end = round(1e9 * (recorded.end - job->whole.entered));
    const bool wait = strcmp(recorded.category, "wait") == 0;
    return json_pack("{so ss ss si si sf sf}", "name",
                     wait ? json_sprintf("wait in %s", recorded.name)
                          : mtn_json_name(recorded.name),
                     "cat", recorded.category, "ph", "X", "pid", job->world.rank, "tid", 0, "ts",
                     start / 1e3, "dur", (end - start) / 1e3);
}

static void print_rank(FILE *stream, const mtn_job *job, const struct mtn_trace *trace) {
    const int rank = job->world.rank;
    print_event(stream, rank == 0 ? "{\"traceEvents\":[\n" : ",\n",
                json_pack("{ss ss si si s{so sf}}", "name", "process_name", "ph", "M", "pid", rank,
                          "tid", 0, "args", "name", json_sprintf("rank %d", rank),
                          "shortest_seconds", trace->shortest));
    for (int k = trace->count - 1; k >= 0; k--)
        print_event(stream, ",\n", json_event(job, trace->events[k]));
    if (rank == job->world.ranks - 1)
        fputs("\n]}\n", stream);
}

void mtn_trace_write(mtn_job *job) {
    mtn_context *ctx = &job->world;
    const struct mtn_trace *trace = job->trace;
    job->trace = NULL;
    if (!trace)
        return;
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (stream)
        print_rank(stream, job, trace);
    if (!stream || (ferror(stream) | fclose(stream)))
        mtn_fail(ctx, MTN_FAILED, "cannot write %s: out of memory", trace->path);
    mtn_staged *staged = mtn_stage(ctx, trace->path);
    mtn_staged_append(staged, text, (int64_t)size);
    free(text);
    double shortest = trace->shortest;
    mtn_all_reduce(ctx, &shortest, 1, MPI_DOUBLE, MPI_MAX);
    if (!mtn_staged_commit(staged))
        return;
    if (shortest > 0)
        mtn_note(ctx, "wrote %s, without some events shorter than %.2g s", trace->path, shortest);
    else
        mtn_note(ctx, "wrote %s", trace->path);
}
