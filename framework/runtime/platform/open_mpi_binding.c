/* Tells whether Open MPI's launcher has bound this rank although the user did not ask for that. */
#include "placement.h"
#include "runtime.h"

#include <fnmatch.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The variables and options with which a user binds or maps ranks. */
static const char VARIABLES[] =
    "@(OMPI|PRTE)_MCA_@(hwloc_@(base|default)_@(binding_policy|cpu_set|cpu_list)|"
    "rmaps_@(base|default)_mapping_policy|orte_rankfile)=*";
static const char OPTIONS[] =
    "@(-?(-)@(bind-to|bindto|map-by|mapby|cpu-set|cpu-list|cpus-per-|rankfile)*|*ing_policy)";

/* Whether a piece of one of a process's files in /proc matches. */
static bool process_has(pid_t process, const char *name, int separator, const char *pattern) {
    char path[64], *piece = NULL;
    snprintf(path, sizeof path, "/proc/%d/%s", (int)process, name);
    MTN_SCOPED_FILE FILE *file = fopen(path, "r");
    size_t size = 0;
    bool found = false;
    while (file && !found && getdelim(&piece, &size, separator, file) > 0)
        found = fnmatch(pattern, piece, FNM_EXTMATCH) == 0;
    free(piece);
    return found;
}

/* The line is "PID (NAME) STATE PARENT ...", where the name may hold anything. */
static pid_t parent_of(pid_t process) {
    char text[256];
    snprintf(text, sizeof text, "/proc/%d/stat", (int)process);
    MTN_SCOPED_FILE FILE *file = fopen(text, "r");
    const char *end = file && fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
    return end ? (pid_t)strtol(end + strlen(") S"), NULL, 10) : 0;
}

/* Open MPI 5 tells a rank nothing, so this looks at the launcher or daemon that started it. */
static bool narrowed_by_prrte(void) {
    pid_t launcher = getenv("PRTE_LAUNCHED") ? getppid() : 0;
    while (launcher > 0 && !process_has(launcher, "comm", '\n', "prte?(run|d)\n"))
        launcher = parent_of(launcher);
    cpu_set_t ours, theirs;
    return launcher > 0 && sched_getaffinity(0, sizeof ours, &ours) == 0 &&
           sched_getaffinity(launcher, sizeof theirs, &theirs) == 0 && !CPU_EQUAL(&ours, &theirs) &&
           !process_has(launcher, "cmdline", '\0', OPTIONS);
}

/* Open MPI 4 passes the user's options on as variables. */
bool mtn_bound_by_default(void) {
    if (!getenv("OMPI_MCA_orte_bound_at_launch") && !narrowed_by_prrte())
        return false;
    for (char **entry = environ; *entry; entry++)
        if (fnmatch(VARIABLES, *entry, FNM_EXTMATCH) == 0)
            return false;
    return true;
}
