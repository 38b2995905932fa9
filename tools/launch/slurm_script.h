/* Writes a job's command for a shell, and as a Slurm script. */
#ifndef TOOL_LAUNCH_SLURM_SCRIPT_H
#define TOOL_LAUNCH_SLURM_SCRIPT_H

#include "launch.h"

const char *tool_quote(mtn_context *ctx, const char *word);

/* Each setting as a shell's assignment, between `before` and `after`. */
const char *tool_spell_settings(mtn_context *ctx, const tool_command *command, const char *before,
                                const char *after);

/* The job is warned `notice` seconds before its time limit. A NULL path is standard output. */
void tool_write_batch(const tool_job *job, tool_launch launch, const tool_command *command,
                      int notice, const char *path);

/* slurm_requeue.c */

/* All of a script that follows its settings. */
const char *tool_batch_body(const tool_job *job, const tool_command *command);

#endif
