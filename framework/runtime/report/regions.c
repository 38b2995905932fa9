/* Times named regions, and what is waited for and sent inside them. */
#include "process.h"

#include <math.h>
#include <string.h>
#include <time.h>

double mtn_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double mtn_seconds_running(const mtn_context *ctx) {
    return mtn_clock() - ctx->job->whole.entered;
}

void mtn_timers_start(mtn_job *job) {
    job->whole = (mtn_region){.name = "whole run", .calls = 1, .entered = mtn_clock()};
    job->region = &job->whole;
}

mtn_region **mtn_region_link(mtn_region *parent, const char *name) {
    mtn_region **link = &parent->children;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    return link;
}

json_t *mtn_json_name(const char *name) {
    json_t *text = json_string(name);
    if (text)
        return text;
    char ascii[256] = "";
    for (size_t k = 0; name[k] && k + 1 < sizeof ascii; k++)
        ascii[k] = (char)(name[k] & 0x80 ? '?' : name[k]);
    return json_string(ascii);
}

static void enter_region(mtn_context *ctx, const char *name, bool files) {
    if (!ctx)
        return;
    mtn_job *job = ctx->job;
    mtn_region **link = mtn_region_link(job->region, name);
    if (!*link) { /* even behind an error, which may be cleared before the region ends */
        const mtn_region made = {.parent = job->region,
                                 .name = mtn_text_always(job, "%s", name),
                                 .files = files || job->region->files};
        if (made.name && (*link = mtn_alloc_always(job, sizeof made)))
            **link = made;
    }
    if (!*link || job->regions_lost) {
        job->regions_lost++;
        return;
    }
    job->region = *link;
    job->region->calls++;
    job->region->entered = mtn_clock();
}

void mtn_region_begin(mtn_context *ctx, const char *name) {
    enter_region(ctx, name, false);
}

void mtn_file_region_begin(mtn_context *ctx, const char *name) {
    enter_region(ctx, name, true);
}

static double leave_region(mtn_job *job) {
    mtn_region *region = job->region;
    const double now = mtn_clock(), seconds = now - region->entered;
    if (job->trace)
        mtn_trace_add(job, region->name, region->files ? "io" : "compute", region->entered, now);
    region->seconds += seconds;
    if (region->files)
        region->in_files += seconds;
    if (region->files && region->parent && !region->parent->files)
        for (mtn_region *outer = region->parent; outer; outer = outer->parent)
            outer->in_files += seconds;
    job->region = region->parent;
    return seconds;
}

double mtn_region_end(mtn_context *ctx) {
    if (!ctx)
        return NAN;
    double seconds = NAN;
    if (ctx->job->regions_lost)
        ctx->job->regions_lost--;
    else if (ctx->job->region->parent)
        seconds = leave_region(ctx->job);
    else
        mtn_fail(ctx, MTN_FAILED, "mtn_region_end was called with no region open");
    return mtn_ok(ctx) ? seconds : NAN;
}

mtn_context *mtn_phase_enter(mtn_context *ctx, const char *name) {
    if (!ctx || !(ctx->job->options.timing || ctx->job->trace))
        return NULL;
    enter_region(ctx, name, false);
    return ctx;
}

void mtn_phase_leave(mtn_context *const *timed) {
    if (*timed)
        mtn_region_end(*timed);
}

/* Waiting inside a file region counts as file time. */
void mtn_timers_add_wait(mtn_job *job, double start, double end) {
    if (job->trace && job->region != &job->afterwards)
        mtn_trace_add(job, job->call ? job->call : "a collective call", "wait", start, end);
    for (mtn_region *region = job->region; region && !job->region->files; region = region->parent)
        region->waiting += end - start;
}

void mtn_count_bytes_sent(mtn_context *ctx, int64_t bytes) {
    for (mtn_region *region = ctx->job->region; region; region = region->parent)
        region->bytes_sent += bytes;
}

double mtn_timers_finish(mtn_job *job) {
    while (job->region->parent)
        leave_region(job);
    leave_region(job);
    job->region = &job->afterwards;
    return job->whole.seconds - job->whole.in_files;
}
