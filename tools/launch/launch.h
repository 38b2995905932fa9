/* Starts a user's program on a given layout, through the platform's launcher. */
#ifndef TOOL_LAUNCH_H
#define TOOL_LAUNCH_H

#include "platform/profile.h"
#include <jansson.h>

typedef struct {
    int nodes, cores;
} tool_node_group;

typedef struct {
    mtn_context *ctx;
    int word_count;
    char **words;           /* the program and its arguments, and then NULL */
    const char *name;       /* as the program calls itself */
    const char *python;     /* what runs a script, or NULL */
    const char *platform;   /* as --platform gave it, or NULL */
    const mtn_yaml *config; /* the program's --config file, or NULL */
    mtn_profile profile;
    const mtn_machine *machine;    /* this host, for which every node is taken */
    int nodes, cores;              /* that the job may use; the cores are the smallest node's */
    const tool_node_group *uneven; /* the nodes, up to a group of none; NULL if they are alike */
    int cpus_per_core;
    bool in_slurm; /* inside an allocation */
    bool in_step;  /* inside one of its steps, such as the shell of srun --pty */
    bool batch;    /* to be started later, by a Slurm script */
} tool_job;

typedef struct {
    int ranks, threads;             /* no threads leaves the program its fair share */
    const char *const *arguments;   /* more options for the program, and then NULL; or NULL */
    const char *const *environment; /* NAME=VALUE, likewise */
    double timeout;                 /* seconds, or 0 for none */
} tool_launch;

typedef struct {
    int status; /* 128 + N after signal N; -1 if nothing was started */
    bool timed_out;
    double wall_seconds;
    json_t *summary;    /* NULL if there is none; the caller releases it */
    const char *errors; /* the end of standard error */
} tool_outcome;

typedef struct {
    char **settings, **words; /* NAME=VALUE, and the launcher's command; both end with NULL */
    int setting_count, word_count;
    int options_end;    /* where among the words more options for the program may go */
    bool hides_signals; /* Hydra gives status 0 for ranks that die of a signal that it passed on */
} tool_command;

/* resolve_job.c */

/* Declares --platform, takes the words after "--" as the program, and closes the options, so
 * declare all others first. The context is from mtn_start_alone. Use the result only if mtn_ok. */
tool_job tool_job_open(mtn_context *ctx, int argc, char **argv);

/* The value that the program's own command line or --config file gives an option, "" for a bare
 * flag, or NULL. */
const char *tool_given(const tool_job *job, const char *name);

/* Where the program's options end: at its own "--", or after the last word. */
int tool_options_end(const tool_job *job);

/* The path of a program as a shell would find it, or NULL. */
char *tool_find_program(mtn_context *ctx, const char *name);

/* launch.c */

/* Fails if the launcher is missing, unless the command is only to be shown. */
tool_command tool_command_for(const tool_job *job, tool_launch launch, bool only_shown);

/* The ranks of this many threads that fill the job's nodes; at least one. */
int tool_room(const tool_job *job, int threads);

/* On the fullest node. */
int tool_ranks_per_node(const tool_job *job, tool_launch launch);

/* For Slurm, which counts hardware threads. */
int tool_cpus_per_task(const tool_job *job, tool_launch launch);

/* Becomes the command, or ends the process with a message. */
_Noreturn void tool_exec(const tool_command *command);

/* find_python.c */

/* MUNTIN_PYTHON if it is set, or else the python3 on the PATH. Outside a virtual or conda
 * environment, the system's stands in for one that lacks any of the packages, which are named with
 * spaces between them. If none has them all, it fails with what to install. */
const char *tool_find_python(mtn_context *ctx, const char *packages);

/* "PYTHONPATH=...", with this installation's package ahead of `rest`, which may be NULL. The result
 * is NULL where pip has installed the package, as its Python then knows the place. */
const char *tool_python_path(mtn_context *ctx, const char *rest);

/* child.c */

/* Runs the command, passes signals on to it, and returns its status. */
int tool_supervise(const tool_command *command);

/* Runs the program with --json and waits for it. The program's failure does not fail the context.
 */
tool_outcome tool_capture(const tool_job *job, tool_launch launch);

/* What one of Slurm's commands prints, or NULL if it is missing, fails or takes too long. */
char *tool_ask(mtn_context *ctx, char **words);

/* One line on why a run gave no summary. */
const char *tool_cause_of_failure(mtn_context *ctx, const tool_outcome *outcome);

#endif
