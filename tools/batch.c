/* Writes a job's command for a shell, and as a Slurm script. */
#include "batch.h"

#include "staging.h"
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADING "#!/bin/sh\n# Written by muntin run --batch. Submit it with sbatch.\n"

static const char *quoted(mtn_context *ctx, const char *word) {
    return mtn_shell_quote(ctx, 1, (char *[]){(char *)word});
}

const char *tool_spell_settings(mtn_context *ctx, const tool_command *command, const char *before,
                                const char *after) {
    const char *text = "";
    for (int k = 0; mtn_ok(ctx) && k < command->setting_count; k++) {
        const char *setting = command->settings[k], *value = strchr(setting, '=') + 1;
        text = mtn_format(ctx, "%s%s%.*s%s%s", text, before, (int)(value - setting), setting,
                          quoted(ctx, value), after);
    }
    return text;
}

/* sbatch splits a line at spaces and ends it at '#', but not inside quotes; a backslash protects
 * the next letter. "--option value" in one item is taken as the user would write it in a script. */
static const char *directive(mtn_context *ctx, const mtn_yaml *item) {
    const char *word = item->text;
    if (word[strcspn(word, "\r\n")])
        mtn_yaml_refuse(ctx, item, "an #SBATCH line cannot hold a line break");
    const size_t name = *word == '-' ? strcspn(word, "= ") : 0;
    const char *value = word + name + (name && word[name]);
    char *text = mtn_alloc(ctx, 2 * (int64_t)strlen(word) + 3, 1);
    if (!text)
        return NULL;
    const char *quote = value[strcspn(value, " \t#'\"\\")] ? "\"" : "";
    char *end = stpcpy(mempcpy(text, word, (size_t)(value - word)), quote);
    for (; *value; value++) {
        if (*value == '"' || *value == '\\')
            *end++ = '\\';
        *end++ = *value;
    }
    stpcpy(end, quote);
    return text;
}

/* The profile's come last, so that they win. A word with no dash is the value of the one before. */
static const char *directives(const tool_job *job, tool_launch launch, int notice) {
    mtn_context *ctx = job->ctx;
    char *name = mtn_format(ctx, "%s", basename(job->words[0]));
    for (char *letter = name; letter && *letter; letter++)
        if (!isalnum((unsigned char)*letter) && !strchr("-.", *letter))
            *letter = '_';
    const int per_node = tool_ranks_per_node(job, launch);
    const char *text = mtn_format(ctx,
                                  "#SBATCH --job-name=%s\n#SBATCH --nodes=%d\n#SBATCH --ntasks=%d\n"
                                  "#SBATCH --ntasks-per-node=%d\n#SBATCH --cpus-per-task=%d",
                                  name, (launch.ranks + per_node - 1) / per_node, launch.ranks,
                                  per_node, tool_cpus_per_task(job, launch));
    /* B: signals only the script, and so the launcher, which passes it on to the ranks. */
    if (notice > 0)
        text = mtn_format(ctx, "%s\n#SBATCH --signal=B:USR1@%d", text, notice);
    const mtn_yaml *more = job->profile.batch_arguments;
    for (int64_t k = 0; more && k < more->count; k++) {
        const char *joint = k == 0 || *more->items[k]->text == '-' ? "\n#SBATCH " : " ";
        text = mtn_format(ctx, "%s%s%s", text, joint, directive(ctx, more->items[k]));
    }
    return text;
}

static const char *body(mtn_context *ctx, const tool_command *command) {
    const char *line = mtn_shell_quote(ctx, command->word_count, command->words);
    if (!command->hides_signals)
        return mtn_format(ctx, "exec %s\n", line);
    return mtn_format(ctx,
                      "# This launcher reports 0 for a job that the warning ends.\n"
                      "warned=0\n"
                      "trap 'warned=%d; kill -USR1 $!' USR1\n"
                      "%s &\n"
                      "wait $!; status=$?\n"
                      "[ $warned = 0 ] || { wait $!; status=$?; }\n"
                      "exit $((status ? status : warned))\n",
                      128 + SIGUSR1, line);
}

/* In `--batch ./solver input`, a forgotten file name must not cost the user the solver. */
static bool holds_other_work(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return false;
    char start[sizeof HEADING] = "";
    FILE *file = fopen(path, "r");
    const bool ours = file && fread(start, sizeof start - 1, 1, file) && !strcmp(start, HEADING);
    if (file)
        fclose(file);
    return !ours;
}

static void save(mtn_context *ctx, const char *path, const char *script) {
    if (holds_other_work(path)) {
        mtn_option_refuse(ctx, "batch",
                          "muntin did not write this file; remove it or name another");
        return;
    }
    mtn_staged *file = mtn_stage(ctx, path);
    mtn_staged_append(file, script, (int64_t)strlen(script));
    if (mtn_staged_commit(file))
        mtn_note(ctx, "submit the job with: sbatch %s", quoted(ctx, path));
}

void tool_write_batch(const tool_job *job, tool_launch launch, const tool_command *command,
                      int notice, const char *path) {
    mtn_context *ctx = job->ctx;
    char folder[PATH_MAX];
    if (!getcwd(folder, sizeof folder))
        mtn_fail(ctx, MTN_FAILED, "cannot name the working folder: %s", strerror(errno));
    if (!mtn_ok(ctx))
        return;
    const char *script =
        mtn_format(ctx, HEADING "%s\n\ncd %s || exit 1\n%s%s", directives(job, launch, notice),
                   quoted(ctx, folder), tool_spell_settings(ctx, command, "export ", "\n"),
                   body(ctx, command));
    if (script && strstr(script, "\r\n"))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "an argument holds a DOS line break, for which sbatch refuses a script");
    if (!script || !mtn_ok(ctx))
        return;
    if (path)
        save(ctx, path, script);
    else
        fputs(script, stdout);
    if (mtn_ok(ctx) && notice > 0 && !tool_given(job, "checkpoint"))
        mtn_note(ctx,
                 "the job is stopped %d s before its time limit (see --notice), and saves its "
                 "state only with --checkpoint",
                 notice);
}
