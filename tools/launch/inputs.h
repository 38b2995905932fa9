/* Keeps the tools from writing over a file that the user's program reads. */
#ifndef TOOL_LAUNCH_INPUTS_H
#define TOOL_LAUNCH_INPUTS_H

#include "launch.h"

/* After each of these, mtn_stage refuses the files. Neither covers the profile in force, which
 * muntin tune is meant to rewrite. */

/* The program, and each file that one of its arguments or a value of its --config names. */
void tool_protect_named_files(const tool_job *job);

/* Those that a trial run has reported, such as the mesh that a case file names. */
void tool_protect_reported_files(const tool_job *job, const json_t *summary);

#endif
