/* Writes a job's command for a shell, and as a Slurm script. */
#include "slurm_script.h"

#include "files/atomic_write.h"
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADING "#!/bin/sh\n# Written by muntin run --batch. Submit it with sbatch.\n# Checksum "
enum { HEADING_SIZE = sizeof HEADING - 1 + 16 };

const char *tool_quote(mtn_context *ctx, const char *word) {
    return mtn_shell_quote(ctx, 1, (char *[]){(char *)word});
}

const char *tool_spell_settings(mtn_context *ctx, const tool_command *command, const char *before,
                                const char *after) {
    const char *text = "";
    for (int k = 0; mtn_ok(ctx) && k < command->setting_count; k++) {
        const char *setting = command->settings[k], *value = strchr(setting, '=') + 1;
        text = mtn_format(ctx, "%s%s%.*s%s%s", text, before, (int)(value - setting), setting,
                          tool_quote(ctx, value), after);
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
    char *name = mtn_format(ctx, "%s", job->name);
    for (char *letter = name; letter && *letter; letter++)
        if (!isalnum((unsigned char)*letter) && !strchr("-.", *letter))
            *letter = '_';
    const int per_node = tool_ranks_per_node(job, launch);
    const char *text = mtn_format(ctx,
                                  "#SBATCH --job-name=%s\n#SBATCH --nodes=%d\n#SBATCH --ntasks=%d\n"
                                  "#SBATCH --ntasks-per-node=%d\n#SBATCH --cpus-per-task=%d",
                                  name, (launch.ranks + per_node - 1) / per_node, launch.ranks,
                                  per_node, tool_cpus_per_task(job, launch));
    text = mtn_format(ctx, "%s\n#SBATCH --requeue\n#SBATCH --open-mode=append", text);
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

/* The checksum of the rest tells later whether the user has edited the script. */
static const char *with_heading(mtn_context *ctx, const char *rest) {
    return rest ? mtn_format(ctx, HEADING "%016" PRIx64 "%s", mtn_hash(rest, strlen(rest), 0), rest)
                : NULL;
}

/* In `--batch ./solver input`, a forgotten file name must not cost the user the solver. */
static void spare_other_work(mtn_context *ctx, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return;
    char start[sizeof HEADING] = "", *text = NULL;
    MTN_SCOPED_FILE FILE *file = fopen(path, "r");
    const bool ours = file && fread(start, sizeof start - 1, 1, file) && !strcmp(start, HEADING);
    const bool whole = ours && fseek(file, 0, SEEK_SET) == 0 && status.st_size > HEADING_SIZE &&
                       getdelim(&text, &(size_t){0}, '\0', file) == status.st_size;
    const char *unedited = whole ? with_heading(ctx, text + HEADING_SIZE) : NULL;
    if (!unedited || strcmp(text, unedited) != 0)
        mtn_option_refuse(ctx, "batch", "%s; remove it or name another",
                          ours ? "this script has been edited"
                               : "muntin did not write this file, or it may have been edited");
    free(text);
}

static void save(mtn_context *ctx, const char *path, const char *script) {
    spare_other_work(ctx, path);
    mtn_spare_inputs(ctx, path, "the script");
    mtn_check_suffix(ctx, path, "the script", ".sh|.txt");
    mtn_staged *file = mtn_stage(ctx, path);
    mtn_staged_append(file, script, (int64_t)strlen(script));
    if (mtn_staged_commit(file))
        mtn_note(ctx, "submit the job with: sbatch %s", tool_quote(ctx, path));
}

void tool_write_batch(const tool_job *job, tool_launch launch, const tool_command *command,
                      int notice, const char *path) {
    mtn_context *ctx = job->ctx;
    char folder[PATH_MAX];
    if (!getcwd(folder, sizeof folder))
        mtn_fail(ctx, MTN_FAILED, "cannot name the working folder: %s", strerror(errno));
    if (!mtn_ok(ctx))
        return;
    const char *script = with_heading(
        ctx, mtn_format(ctx, "\n%s\n\ncd %s || exit 1\n%s%s", directives(job, launch, notice),
                        tool_quote(ctx, folder), tool_spell_settings(ctx, command, "export ", "\n"),
                        tool_batch_body(job, command)));
    if (script && strstr(script, "\r\n"))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "an argument holds a DOS line break, for which sbatch refuses a script");
    if (!script || !mtn_ok(ctx))
        return;
    if (path)
        save(ctx, path, script);
    else
        fputs(script, stdout);
}
