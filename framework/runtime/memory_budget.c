/* Keeps the ranks of a node within its memory. The system grants each array without looking at the
 * others, and kills the job when they are used, so the ranks add theirs up in one shared count. */
#include "process.h"

#include "platform/machine.h"
#include "platform/shared_memory.h"
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* The rest is for the system, other libraries, and the blocks that are too small to count. */
static const double USABLE = 0.95;

/* Small collectives allocate, and should not make the ranks compete for the count. */
enum { LEAST_COUNTED = 1 << 16 };

typedef struct mtn_budget {
    mtn_job *job;
    double limit;          /* bytes, for the whole node */
    const char *cause;     /* of the limit */
    _Atomic int64_t *held; /* `own`, if there is one rank or no shared memory */
    _Atomic int64_t own;
} mtn_budget;

static double process_limit(int resource) {
    struct rlimit limit;
    const bool set = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return set ? (double)limit.rlim_cur : 0;
}

static void find_limit(mtn_budget *budget, int ranks) {
    const struct {
        double bytes;
        const char *cause;
    } limits[] = {
        {(double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE), "a node has"},
        {mtn_cgroup_memory(""), "the job's cgroup allows"},
        {process_limit(RLIMIT_AS) * ranks, "ulimit -v allows"},
        {process_limit(RLIMIT_DATA) * ranks, "ulimit -d allows"},
    };
    budget->limit = (double)INT64_MAX;
    budget->cause = "can be addressed";
    for (size_t k = 0; k < sizeof limits / sizeof *limits; k++)
        if (limits[k].bytes > 0 && limits[k].bytes < budget->limit) {
            budget->limit = limits[k].bytes;
            budget->cause = limits[k].cause;
        }
}

static void end_budget(void *resource) {
    mtn_budget *budget = resource;
    budget->job->budget = NULL;
    if (budget->held != &budget->own)
        munmap((void *)budget->held, sizeof *budget->held);
}

void mtn_budget_start(mtn_context *ctx) {
    void *shared =
        ctx->node_ranks > 1 ? mtn_segment_of_node(ctx->job, sizeof(int64_t), false) : NULL;
    mtn_budget *budget = mtn_alloc_resource(ctx, sizeof *budget, end_budget);
    if (!budget)
        return;
    budget->job = ctx->job;
    budget->held = shared ? shared : &budget->own;
    find_limit(budget, ctx->node_ranks);
    *budget->held += (int64_t)mtn_resident_bytes();
    ctx->job->budget = budget;
}

static bool fits(const mtn_budget *budget, double bytes) {
    return !budget || bytes <= USABLE * budget->limit;
}

static void refuse(const mtn_budget *budget, double needed, const char *what, const char *less) {
    mtn_fail(&budget->job->world, MTN_FAILED,
             "out of memory: %s needs %.3g GB on one node, and can have %.3g GB of the %.3g GB "
             "that %s; use %s or more nodes",
             what, needed / 1e9, USABLE * budget->limit / 1e9, budget->limit / 1e9, budget->cause,
             less);
}

bool mtn_check_node_memory(mtn_context *ctx, double needed, const char *what, const char *less) {
    if (mtn_ok(ctx) && !fits(ctx->job->budget, needed))
        refuse(ctx->job->budget, needed, what, less);
    return mtn_ok(ctx);
}

double mtn_node_memory_left(const mtn_context *ctx) {
    const mtn_budget *budget = ctx->job->budget;
    return budget ? USABLE * budget->limit - (double)*budget->held : (double)INT64_MAX;
}

double mtn_budget_held(const mtn_job *job) {
    return job->budget ? (double)*job->budget->held : 0;
}

bool mtn_budget_take(mtn_job *job, size_t size) {
    const mtn_budget *budget = job->budget;
    if (!budget || size < LEAST_COUNTED)
        return true;
    int64_t held = *budget->held;
    while (fits(budget, (double)held + (double)size))
        if (atomic_compare_exchange_weak(budget->held, &held, held + (int64_t)size))
            return true;
    refuse(budget, (double)held + (double)size, "the job already", "a smaller problem");
    return false;
}

void mtn_budget_return(mtn_job *job, size_t size) {
    if (job->budget && size >= LEAST_COUNTED)
        *job->budget->held -= (int64_t)size;
}
