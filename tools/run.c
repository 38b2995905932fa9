/* muntin run: starts a program on the ranks and threads that suit the platform. */
#include "commands.h"

#include "launch/slurm_queries.h"
#include "launch/slurm_script.h"
#include "platform/placement.h"
#include "process.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_RANKS = 1 << 24, MOST_NODES = 1 << 14 };

/* 0 if it is not given. */
static int read_count(mtn_context *ctx, const char *name, int most, const char *help) {
    const char *text = mtn_option_text(ctx, name, NULL, help);
    for (mtn_option *option = ctx ? ctx->job->options.declared : NULL; option;
         option = option->next)
        if (strcmp(option->name, name) == 0)
            option->placeholder = "N";
    int64_t count = 0;
    if (text && (!mtn_parse_int(text, &count) || count < 1 || count > most))
        mtn_option_refuse(ctx, name, "must be a whole number from 1 to %d", most);
    return mtn_ok(ctx) ? (int)count : 0;
}

/* In the order that the program will follow, so that the launcher makes room for the right number.
 * A value that is no count is the program's to refuse. */
static int threads_asked_for(const tool_job *job, int from_option) {
    const char *given = tool_given(job, "threads"), *source;
    int64_t its_own = 0;
    if (given && mtn_parse_int(given, &its_own) && its_own > 0 && its_own <= MTN_MOST_THREADS) {
        if (from_option && from_option != its_own)
            mtn_option_refuse(job->ctx, "threads", "the program is given %s; keep one of them",
                              given);
        return (int)its_own;
    }
    return from_option ? from_option : mtn_threads_from_environment(job->ctx, &source);
}

/* What is not asked for comes from the profile, or else fills the cores. */
static tool_launch choose_layout(const tool_job *job, int ranks, int threads) {
    const mtn_profile *profile = &job->profile;
    const int planned = mtn_profile_ranks(profile, job->machine) * job->nodes;
    const int asked = threads_asked_for(job, threads);
    const int each = asked ? asked : profile->threads ? profile->threads : 1;
    const int filling = tool_room(job, each);
    if (!ranks && planned)
        ranks = job->uneven || (asked && asked != profile->threads) ? (int)mtn_min(planned, filling)
                                                                    : planned;
    if (!ranks)
        ranks = filling;
    const bool fits = !planned || ranks == planned;
    return (tool_launch){.ranks = ranks, .threads = asked || !fits ? asked : profile->threads};
}

/* A script's job runs on other nodes than the one that writes it. */
static void plan_for_compute_nodes(tool_job *job, int ranks, int threads) {
    const bool settled =
        (ranks || job->profile.ranks_per_node) && (threads || job->profile.threads);
    const bool told = slurm_read_partition(job);
    if (!told && !settled)
        mtn_warn(job->ctx,
                 "sinfo does not describe the partition, so each node is taken to have this host's "
                 "%d cores; if not, give --ranks and --threads",
                 job->cores);
    else if (!ranks && job->profile.ranks_per_domain)
        mtn_note(
            job->ctx,
            "each node is taken to have this host's NUMA domains, which make %d ranks; if not, "
            "give --ranks",
            mtn_profile_ranks(&job->profile, job->machine));
}

static void show(const tool_job *job, tool_launch launch, const tool_command *command) {
    mtn_context *ctx = job->ctx;
    const char *line = mtn_format(ctx, "%s%s", tool_spell_settings(ctx, command, "", " "),
                                  mtn_shell_quote(ctx, command->word_count, command->words));
    if (line && ctx->job->options.json) {
        mtn_report_text(ctx, "command", line);
        mtn_report_int(ctx, "ranks", launch.ranks);
    } else if (line) {
        puts(line);
    }
}

static char **copy_of(int count, char *const *words) {
    char **copy = calloc((size_t)count + 1, sizeof *copy);
    for (int k = 0; k < count; k++)
        if (!copy || !(copy[k] = strdup(words[k])))
            abort();
    return copy;
}

/* A launcher whose status can be trusted takes this process's place. */
static _Noreturn void become(mtn_context *ctx, tool_command command) {
    command.settings = copy_of(command.setting_count, command.settings);
    command.words = copy_of(command.word_count, command.words);
    mtn_finish(ctx);
    if (command.hides_signals)
        _exit(tool_supervise(&command));
    tool_exec(&command);
}

int tool_run(int argc, char **argv) {
    mtn_context *ctx = mtn_start_alone(
        argc, argv,
        &(mtn_program_desc)MTN_PROGRAM(.purpose = "Starts a program on ranks and threads: "
                                                  "muntin run [options] -- PROGRAM ..."));
    const int ranks =
        read_count(ctx, "ranks", MOST_RANKS, "in all; by default they fill the cores");
    const int threads = read_count(ctx, "threads", MTN_MOST_THREADS, "per rank");
    const int nodes = read_count(ctx, "nodes", MOST_NODES,
                                 "to spread the ranks over; by default the allocation's, or 1");
    const bool dry = mtn_option_flag(ctx, "dry-run", "print the command, and start nothing");
    const char *script = mtn_option_file(ctx, "batch", NULL, "write a Slurm script instead");
    const int64_t notice =
        mtn_option_int(ctx, "notice", 120, "seconds before a script's time limit to checkpoint");
    if (notice < 0 || notice > UINT16_MAX)
        mtn_option_refuse(ctx, "notice", "must be from 0, for none, to %d", UINT16_MAX);
    tool_job job = tool_job_open(ctx, argc, argv);
    if (!mtn_ok(ctx))
        return mtn_finish(ctx);
    job.batch = script != NULL;
    if (script || (nodes && nodes != job.nodes))
        job.uneven = NULL;
    job.nodes = nodes ? nodes : job.nodes;
    if (script)
        plan_for_compute_nodes(&job, ranks, threads);
    const int room = mtn_profile_ranks(&job.profile, job.machine);
    if (script && !nodes && ranks && room)
        job.nodes = (ranks + room - 1) / room;
    tool_launch launch = choose_layout(&job, ranks, threads);
    const char *passed_on[3] = {0}, **next = passed_on;
    if (ctx->job->options.json && !dry)
        *next++ = "--json";
    if (mtn_quiet(ctx))
        *next = "--quiet";
    launch.arguments = passed_on;
    const tool_command command = tool_command_for(&job, launch, dry || script);
    if (script)
        tool_write_batch(&job, launch, &command, (int)notice, dry ? NULL : script);
    else if (dry)
        show(&job, launch, &command);
    else if (mtn_ok(ctx))
        become(ctx, command);
    return mtn_finish(ctx);
}
