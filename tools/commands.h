/* The subcommands of muntin. Each gets "muntin NAME" as argv[0], and returns the exit status. */
#ifndef TOOL_COMMANDS_H
#define TOOL_COMMANDS_H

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

#endif
