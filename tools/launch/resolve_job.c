/* Finds the user's program, its profile, and the nodes and cores that it may use. */
#include "launch.h"

#include "inputs.h"
#include "process.h"
#include "slurm_queries.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int tool_options_end(const tool_job *job) {
    int end = 1;
    while (end < job->word_count && strcmp(job->words[end], "--") != 0)
        end++;
    return end;
}

const char *tool_given(const tool_job *job, const char *name) {
    const size_t length = strlen(name);
    const mtn_yaml *configured = mtn_yaml_find(job->config, name);
    const char *value = configured ? configured->text : NULL;
    for (int at = 1, end = tool_options_end(job); at < end; at++) {
        const char *word = job->words[at];
        if (strncmp(word, "--", 2) != 0 || strncmp(word + 2, name, length) != 0)
            continue;
        if (word[2 + length] == '=')
            value = word + 3 + length;
        else if (!word[2 + length])
            value = at + 1 < end ? job->words[at + 1] : "";
    }
    return value;
}

static bool can_run(const char *path) {
    struct stat file;
    return path && stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0;
}

char *tool_find_program(mtn_context *ctx, const char *name) {
    if (strchr(name, '/'))
        return can_run(name) ? mtn_format(ctx, "%s", name) : NULL;
    for (const char *rest = getenv("PATH"); rest; rest = *rest ? rest + 1 : NULL) {
        const int length = (int)strcspn(rest, ":");
        char *path = mtn_format(ctx, "%.*s/%s", length ? length : 1, length ? rest : ".", name);
        if (can_run(path))
            return path;
        rest += length;
    }
    return NULL;
}

/* A bare name that is not on the PATH may be in the working folder, or one of Muntin's programs. */
static char *locate_program(mtn_context *ctx, char *name) {
    if (tool_find_program(ctx, name))
        return name;
    char own[PATH_MAX];
    if (!strchr(name, '/') && realpath("/proc/self/exe", own)) {
        char *here = mtn_format(ctx, "./%s", name);
        char *beside = mtn_format(ctx, "%.*s%s", (int)(basename(own) - own), own, name);
        if (can_run(here) || can_run(beside))
            return can_run(here) ? here : beside;
    }
    mtn_fail(ctx, MTN_BAD_INPUT,
             access(name, F_OK) == 0 ? "\"%.500s\" is not a program that can be run"
                                     : "cannot find the program \"%.500s\"; check its path",
             name);
    return name;
}

/* NAME.py is a script, which calls itself NAME. */
static void identify_program(tool_job *job) {
    mtn_context *ctx = job->ctx;
    char *path = job->words[0];
    const char *name = basename(path), *dot = strrchr(name, '.');
    const bool script = dot && strcmp(dot, ".py") == 0;
    job->name = script ? mtn_format(ctx, "%.*s", (int)(dot - name), name) : name;
    if (!script || access(path, R_OK) != 0)
        job->words[0] = locate_program(ctx, path);
    else if (*path == '-')
        job->words[0] = mtn_format(ctx, "./%s", path);
    if (script && mtn_ok(ctx) && access(path, R_OK) == 0)
        job->python = tool_find_python(ctx, "numpy cffi");
}

static void count_resources(tool_job *job) {
    mtn_machine *machine = mtn_alloc(job->ctx, 1, sizeof *machine);
    if (machine && !mtn_machine_read(machine))
        mtn_fail(job->ctx, MTN_FAILED,
                 "hwloc cannot describe this machine; check the HWLOC_ variables");
    if (!mtn_ok(job->ctx))
        return;
    const mtn_cpu_claim claim = {.mask = mtn_machine_mask(machine)};
    /* Under OMP_PROC_BIND, libgomp has put us on one core, which the job would inherit. */
    mtn_bind_thread(machine, &claim.mask);
    const mtn_census census = mtn_machine_census(machine, NULL);
    job->machine = machine;
    job->cpus_per_core = census.cpus / census.cores;
    job->cores = mtn_share_cpus(machine, 1, &claim, 0).threads;
    job->nodes = 1;
    slurm_read_allocation(job);
}

/* A pipe can be read only once, and a missing file may be there by the time a script runs. */
static const mtn_yaml *read_config(const tool_job *job) {
    const char *path = tool_given(job, "config");
    struct stat file;
    const bool plain = path && stat(path, &file) == 0 && S_ISREG(file.st_mode);
    return plain ? mtn_yaml_read(job->ctx, path) : NULL;
}

static const char *declare_platform(mtn_context *ctx) {
    return mtn_option_text(ctx, "platform", NULL, "a profile's name or file");
}

/* The words end with NULL. */
static tool_job job_of(mtn_context *ctx, char **words) {
    tool_job job = {.ctx = ctx, .platform = declare_platform(ctx)};
    if (!mtn_options_close(ctx))
        return job;
    while (words[job.word_count])
        job.word_count++;
    if (job.word_count == 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "name the program, as in: %s -- ./solver --size 100",
                 mtn_program_name(ctx));
    job.words = mtn_duplicate(ctx, words, job.word_count + 1, sizeof *words);
    if (!job.words || !words[0])
        return job;
    identify_program(&job);
    if (!mtn_ok(ctx))
        return job;
    job.config = read_config(&job);
    const char *its_own = tool_given(&job, "platform");
    if (its_own && job.platform && strcmp(its_own, job.platform) != 0)
        mtn_option_refuse(ctx, "platform", "the program is given another; keep one of them");
    count_resources(&job);
    job.profile = mtn_profile_find(ctx, its_own ? its_own : job.platform, job.name);
    tool_protect_named_files(&job);
    return job;
}

/* The "--" may be left out where no word after the program could be meant for us. */
static int find_start_of_program(mtn_context *ctx) {
    const mtn_options *options = &ctx->job->options;
    for (int at = 0; at < options->count; at++)
        if (strcmp(options->words[at], "--") == 0)
            return at + 1;
    int start = 0;
    while (start < options->count && (options->used[start] || options->words[start][0] == '-'))
        start++;
    for (int at = 0; at < start; at++)
        if (!options->used[at])
            return options->count; /* an unknown option, which closing will name */
    for (int at = start; at < options->count; at++)
        if (options->used[at])
            mtn_fail(ctx, MTN_BAD_INPUT,
                     "%.200s could be meant for muntin or for %.200s; put muntin's options first, "
                     "then --, then the program",
                     options->words[at], options->words[start]);
    return start;
}

tool_job tool_job_open(mtn_context *ctx, int argc, char **argv) {
    declare_platform(ctx);
    const int start = mtn_ok(ctx) ? find_start_of_program(ctx) : argc - 1;
    for (int at = start; at < argc - 1; at++)
        ctx->job->options.used[at] = true;
    return job_of(ctx, argv + 1 + start);
}
