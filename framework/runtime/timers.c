/* Times named regions, and what is waited for and sent inside them. */
#include "job.h"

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

static void enter_region(mtn_context *ctx, const char *name, bool files) {
    if (!ctx)
        return;
    mtn_job *job = ctx->job;
    mtn_region **link = &job->region->children;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    if (!*link) {
        const mtn_region made = {.parent = job->region,
                                 .name = mtn_format(ctx, "%s", name),
                                 .files = files || job->region->files};
        *link = mtn_duplicate(ctx, &made, 1, sizeof made);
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
    const double seconds = mtn_clock() - region->entered;
    region->seconds += seconds;
    if (region->files)
        region->in_files += seconds;
    if (region->files && !region->parent->files)
        for (mtn_region *outer = region->parent; outer; outer = outer->parent)
            outer->in_files += seconds;
    job->region = region->parent;
    return seconds;
}

double mtn_region_end(mtn_context *ctx) {
    if (!ctx)
        return NAN;
    if (ctx->job->regions_lost)
        ctx->job->regions_lost--;
    else if (ctx->job->region->parent)
        return leave_region(ctx->job);
    mtn_fail(ctx, MTN_FAILED, "mtn_region_end was called with no region open");
    return NAN;
}

/* Waiting inside a file region counts as file time. */
void mtn_timers_add_wait(mtn_job *job, double seconds) {
    for (mtn_region *region = job->region; region && !job->region->files; region = region->parent)
        region->waiting += seconds;
}

void mtn_count_bytes_sent(mtn_context *ctx, int64_t bytes) {
    for (mtn_region *region = ctx->job->region; region; region = region->parent)
        region->bytes_sent += bytes;
}

double mtn_timers_finish(mtn_job *job) {
    while (job->region->parent)
        leave_region(job);
    job->whole.seconds = mtn_clock() - job->whole.entered;
    return job->whole.seconds - job->whole.in_files;
}
