/* Asks Slurm about the allocation and the nodes of a partition. */
#include "slurm_queries.h"

#include "runtime.h"
#include <stdlib.h>
#include <string.h>

enum { MOST = 1 << 20 };

static int read_count(const char *text, char **rest) {
    return text ? (int)mtn_min(mtn_max(strtol(text, rest, 10), 0), MOST) : 0;
}

/* Slurm lists the nodes' hardware threads as in "128(x2),64". */
static void read_node_sizes(tool_job *job, const char *text) {
    char *rest = mtn_format(job->ctx, "%s", text);
    tool_node_group *groups = mtn_alloc(job->ctx, (int64_t)strlen(text) + 1, sizeof *groups);
    int count = 0;
    bool uneven = false;
    for (char *item; groups && (item = strsep(&rest, ","));) {
        const int cpus = read_count(item, &item);
        if (cpus == 0)
            return;
        const int cores = (int)mtn_max(cpus / job->cpus_per_core, 1);
        const int nodes = strncmp(item, "(x", 2) == 0 ? read_count(item + 2, NULL) : 1;
        job->cores = count ? (int)mtn_min(job->cores, cores) : cores;
        groups[count++] = (tool_node_group){nodes, cores};
        uneven |= cores != groups[0].cores;
    }
    job->uneven = uneven ? groups : NULL;
}

void slurm_read_allocation(tool_job *job) {
    job->in_slurm = read_count(getenv("SLURM_JOB_ID"), NULL) > 0;
    if (!job->in_slurm)
        return;
    job->in_step = getenv("SLURM_STEP_ID");
    job->nodes = (int)mtn_max(read_count(getenv("SLURM_JOB_NUM_NODES"), NULL), 1);
    const char *sizes = getenv("SLURM_JOB_CPUS_PER_NODE");
    if (sizes)
        read_node_sizes(job, sizes);
}

/* The variable beats a script's lines, of which the last one counts. */
static const char *partition_of(const tool_job *job) {
    const mtn_yaml *list = job->profile.batch_arguments;
    const char *variable = getenv("SBATCH_PARTITION"), *name = NULL;
    for (int64_t k = 0; list && k < list->count; k++) {
        const char *word = list->items[k]->text;
        if (strncmp(word, "-p", 2) != 0 && strncmp(word, "--partition", 11) != 0)
            continue;
        name = word + (word[1] == 'p' ? 2 : 11);
        name += strspn(name, "= ");
        if (!*name && k + 1 < list->count)
            name = list->items[++k]->text;
    }
    return variable && *variable ? variable : name;
}

/* sinfo prints a line for each kind of node, and marks the default partition with a star. */
bool slurm_read_partition(tool_job *job) {
    mtn_context *ctx = job->ctx;
    const char *name = partition_of(job);
    char *words[] = {"sinfo",
                     "--noheader",
                     "--exact",
                     "--format=%P %c %Z",
                     name ? mtn_format(ctx, "--partition=%s", name) : NULL,
                     NULL};
    char *rest = tool_ask(ctx, words);
    bool found = false;
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *partition = strsep(&line, " ");
        const int cpus = read_count(line, &line);
        const int per_core = (int)mtn_max(read_count(line, NULL), 1);
        if (cpus < per_core || (!name && !strchr(partition, '*')))
            continue;
        if (!found || cpus / per_core < job->cores) {
            job->cores = cpus / per_core;
            job->cpus_per_core = per_core;
        }
        found = true;
    }
    return found;
}
