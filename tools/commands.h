/* The subcommands of muntin. Each gets "muntin NAME" as argv[0], and returns the exit status. */
#ifndef TOOL_COMMANDS_H
#define TOOL_COMMANDS_H

#include <muntin/base.h>

int tool_new(int argc, char **argv);
int tool_run(int argc, char **argv);
int tool_show(int argc, char **argv);
int tool_convert(int argc, char **argv);
int tool_step(int argc, char **argv);
int tool_doctor(int argc, char **argv);
int tool_tune(int argc, char **argv);
int tool_probe(int argc, char **argv);
int tool_scale(int argc, char **argv);
int tool_verify(int argc, char **argv);

/* Takes --output off the help page of a command that starts as a program does, but has no result.
 */
void tool_unlist_output(mtn_context *ctx);

#endif
