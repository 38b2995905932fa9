/* Finds the files that the user's program reads. */
#include "inputs.h"

#include "files/overwrite_guard.h"
#include <string.h>
#include <sys/stat.h>

static void protect(const tool_job *job, const char *path) {
    struct stat file;
    if (path && stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
        !(job->profile.path && mtn_same_file(path, job->profile.path)))
        mtn_protect_input(job->ctx, path);
}

/* A name may follow "--option=", and come before ":/dataset". */
static void protect_in_word(const tool_job *job, const char *word) {
    MTN_SCRATCH char *text = mtn_format(job->ctx, "%s", word);
    if (!text)
        return;
    const char *equals = strchr(text, '=');
    for (char *end = strchr(text, '\0'); end; end = strrchr(text, ':')) {
        *end = '\0';
        protect(job, text);
        if (equals && equals < end)
            protect(job, equals + 1);
    }
}

static void protect_in_values(const tool_job *job, const mtn_yaml *node) {
    protect_in_word(job, node->text);
    for (int64_t k = 0; k < node->count; k++)
        protect_in_values(job, node->items[k]);
}

void tool_protect_named_files(const tool_job *job) {
    protect(job, job->python ? job->words[0] : tool_find_program(job->ctx, job->words[0]));
    for (int at = 1; at < job->word_count; at++)
        protect_in_word(job, job->words[at]);
    if (job->config)
        protect_in_values(job, job->config);
}

void tool_protect_reported_files(const tool_job *job, const json_t *summary) {
    const json_t *paths = json_object_get(summary, "trial_inputs");
    for (size_t k = 0; k < json_array_size(paths); k++)
        protect(job, json_string_value(json_array_get(paths, k)));
}
