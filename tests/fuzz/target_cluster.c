/* Fuzzes what a job learns from its surroundings. The input's parts are Slurm's variables, what
 * sinfo prints, the cgroup's files and MUNTIN_AUDIT. */
#include "fuzz.h"

#include "launch/slurm_queries.h"
#include "platform/machine.h"
#include "report/verify_digests.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Takes the place of tool_ask, so that no program is started. */
char *answer(mtn_context *ctx, char **words) __asm__("__wrap_tool_ask");
char *answer(mtn_context *ctx, char **words) {
    (void)ctx, (void)words;
    return fuzz_next_part();
}

static void lay_out(const tool_job *job) {
    const tool_launch launch = {.ranks = tool_room(job, 1)};
    if (launch.ranks < 1 || tool_ranks_per_node(job, launch) < 1 ||
        tool_cpus_per_task(job, launch) < 1)
        abort();
}

static void read_slurm(mtn_context *ctx, const char *path) {
    (void)path;
    static const char *const names[] = {"SLURM_JOB_ID", "SLURM_JOB_NUM_NODES",
                                        "SLURM_JOB_CPUS_PER_NODE", "SBATCH_PARTITION"};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++)
        setenv(names[k], fuzz_next_part(), true);
    const tool_job alone = {.ctx = ctx, .nodes = 1, .cores = 4, .cpus_per_core = 2};
    tool_job inside = alone, outside = alone;
    slurm_read_allocation(&inside);
    lay_out(&inside);
    slurm_read_partition(&outside);
    lay_out(&outside);
    for (size_t k = 0; k < sizeof names / sizeof *names; k++)
        unsetenv(names[k]);
}

static void read_cgroup(void) {
    static const char *const folders[] = {"proc", "proc/self", "sys", "sys/fs", "sys/fs/cgroup"};
    static const char *const files[] = {"proc/self/cgroup", "sys/fs/cgroup/cpu.max",
                                        "sys/fs/cgroup/memory.max"};
    for (size_t k = 0; k < sizeof folders / sizeof *folders; k++)
        mkdir(folders[k], 0700);
    for (size_t k = 0; k < sizeof files / sizeof *files; k++) {
        const char *text = fuzz_next_part();
        fuzz_write(files[k], text, strlen(text));
    }
    if (!(mtn_cgroup_quota(".") >= 0 && mtn_cgroup_memory(".") >= 0))
        abort();
}

static void read_audit(mtn_context *ctx, const char *path) {
    (void)path;
    setenv("MUNTIN_AUDIT", fuzz_next_part(), true);
    mtn_digest_log_start(ctx);
    unsetenv("MUNTIN_AUDIT");
    mtn_digest_log_of(ctx)->runs_begun = 1;
    if (mtn_ok(ctx) && mtn_digest_log_next_step(ctx, 5) < 5)
        abort();
}

void fuzz_file(const char *path) {
    fuzz_read(path, read_slurm);
    read_cgroup();
    fuzz_read(path, read_audit);
}
