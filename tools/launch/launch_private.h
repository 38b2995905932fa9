/* The parts from which a launcher's command is built. */
#ifndef TOOL_LAUNCH_PRIVATE_H
#define TOOL_LAUNCH_PRIVATE_H

#include "launch.h"

void tool_add(mtn_context *ctx, tool_command *command, const char *word);
void tool_add_count(mtn_context *ctx, tool_command *command, const char *option, int count);

/* Adds a shell that runs the line, with the words that follow as its arguments. */
void tool_add_shell(mtn_context *ctx, tool_command *command, const char *line);

/* Takes NAME=VALUE, which replaces an earlier value. */
void tool_set(mtn_context *ctx, tool_command *command, const char *setting);

/* Whether one of the profile's launcher arguments starts like this. */
bool tool_profile_gives(const tool_job *job, const char *option);

/* srun.c. The guard comes just before the program. */
void tool_add_srun_options(const tool_job *job, tool_launch launch, tool_command *command);
void tool_add_rank_guard(mtn_context *ctx, tool_command *command);

#endif
