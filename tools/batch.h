/* Writes a job's command for a shell, and as a Slurm script. */
#ifndef TOOL_BATCH_H
#define TOOL_BATCH_H

#include "launch.h"

/* Each setting as a shell's assignment, between `before` and `after`. */
const char *tool_spell_settings(mtn_context *ctx, const tool_command *command, const char *before,
                                const char *after);

/* The job is warned `notice` seconds before its time limit. A NULL path is standard output. */
void tool_write_batch(const tool_job *job, tool_launch launch, const tool_command *command,
                      int notice, const char *path);

#endif
