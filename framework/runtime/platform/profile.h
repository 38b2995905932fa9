/* Platform profiles: how programs are best started on a machine. */
#ifndef MTN_PLATFORM_PROFILE_H
#define MTN_PLATFORM_PROFILE_H

#include "machine.h"
#include <muntin/yaml.h>

#define MTN_TRANSPORTS "auto|p2p|neighbor|shared"
#define MTN_BINDINGS "auto|cores|none"
#define MTN_LAUNCHERS "auto|hydra|openmpi|srun"
typedef enum { MTN_BIND_AUTO, MTN_BIND_CORES, MTN_BIND_NONE } mtn_binding;
typedef enum { MTN_ANY_LAUNCHER, MTN_HYDRA, MTN_OPEN_MPI, MTN_SRUN } mtn_launcher;

enum { MTN_PROFILE_FORMAT = 1, MTN_PROFILE_FOLDERS = 4 };

/* The settings for one program. What the file does not set is zero or NULL. */
typedef struct {
    const char *path, *source; /* the file, and what chose it, such as "--platform" */
    bool by_host;              /* so the user may not know of it */
    const mtn_yaml *file;
    int ranks_per_node, ranks_per_domain, threads;
    mtn_binding binding;
    int transport;
    mtn_launcher launcher;
    const char *launcher_command;
    const mtn_yaml *launcher_arguments, *batch_arguments; /* lists of words */
    const mtn_yaml *environment[2]; /* maps; the second, the program's, wins */
    const mtn_yaml *options;        /* a map */
    bool fits;           /* the job has the ranks that `threads` and `options` were meant for */
    const char *warning; /* that the job was given for lacking a variable */
} mtn_profile;

/* An environment variable, or NULL if it is unset or empty. */
const char *mtn_variable(const char *name);

/* The folder with share/muntin in it, above the library or a program that contains it; else "". */
const char *mtn_own_prefix(mtn_context *ctx);

/* The project's, the user's, the site's and Muntin's own folder, in that order; NULL for one that
 * is not known. They need not exist. */
const char *mtn_profile_folder(mtn_context *ctx, int position);

/* Reads the profile that `name` or MUNTIN_PLATFORM names, or else the first whose `hosts` match
 * rank 0's host name, if any. The name "none" asks for none. Collective. */
mtn_profile mtn_profile_find(mtn_context *ctx, const char *name, const char *program);

/* Reads one file, whose every section must be sound. Collective. */
mtn_profile mtn_profile_read(mtn_context *ctx, const char *path, const char *program);

/* The ranks that the profile puts on a node, or 0 if it does not say. */
int mtn_profile_ranks(const mtn_profile *profile, const mtn_machine *machine);

/* Sets `fits`, and hands the profile's options to a program that is starting. Collective. */
void mtn_profile_apply(mtn_context *ctx, mtn_profile *profile, const mtn_machine *machine);

#endif
