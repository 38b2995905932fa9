/* Adds words and settings to a launcher's command. */
#include "launch_private.h"

#include "runtime.h"
#include <string.h>

static void append(mtn_context *ctx, char ***list, int *count, const char *word) {
    if ((*list = mtn_resize(ctx, *list, *count + 2, sizeof **list)))
        (*list)[(*count)++] = (char *)word;
}

void tool_add(mtn_context *ctx, tool_command *command, const char *word) {
    append(ctx, &command->words, &command->word_count, word);
}

void tool_add_count(mtn_context *ctx, tool_command *command, const char *option, int count) {
    tool_add(ctx, command, option);
    tool_add(ctx, command, mtn_format(ctx, "%d", count));
}

void tool_set(mtn_context *ctx, tool_command *command, const char *setting) {
    for (int k = 0; mtn_ok(ctx) && k < command->setting_count; k++)
        if (strncmp(command->settings[k], setting, strcspn(setting, "=") + 1) == 0) {
            command->settings[k] = (char *)setting;
            return;
        }
    append(ctx, &command->settings, &command->setting_count, setting);
}

void tool_add_shell(mtn_context *ctx, tool_command *command, const char *line) {
    const char *const words[] = {"/bin/sh", "-c", line, "rank"};
    for (size_t k = 0; k < sizeof words / sizeof *words; k++)
        tool_add(ctx, command, words[k]);
}

bool tool_profile_gives(const tool_job *job, const char *option) {
    const mtn_yaml *list = job->profile.launcher_arguments;
    for (int64_t k = 0; list && k < list->count; k++) {
        const char *word = list->items[k]->text;
        if (strncmp(word + strspn(word, "-"), option, strlen(option)) == 0)
            return true;
    }
    return false;
}
