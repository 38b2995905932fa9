/* muntin show and muntin convert, which the Python package carries out. */
#include "commands.h"

#include "launch/launch.h"
#include "options/parse.h"
#include "runtime.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The package reads the arguments, and takes this process's place. */
static int hand_over(int argc, char **argv, char *command, const char *packages) {
    mtn_context *ctx = mtn_start_alone(1, argv, &(mtn_program_desc)MTN_PROGRAM(.purpose = NULL));
    mtn_options_close(ctx);
    for (int at = 1; at < argc; at++)
        if (mtn_find_word(argv[at], "--help|-h") >= 0)
            packages = "";
    const char *python = tool_find_python(ctx, packages);
    const char *path = tool_python_path(ctx, getenv("PYTHONPATH"));
    const char **words = mtn_alloc(ctx, argc + 4, sizeof *words);
    if (!python || !words)
        return mtn_finish(ctx);
    const char *const start[] = {python, "-m", "muntin", command};
    memcpy(mempcpy((void *)words, (const void *)start, sizeof start), (void *)(argv + 1),
           (size_t)(argc - 1) * sizeof *words);
    if (path)
        putenv((char *)path);
    setenv("PYTHONSAFEPATH", "1", 1); /* a random.py beside the results is no part of Python */
    execv(python, (char **)words);
    mtn_fail(ctx, MTN_FAILED, "cannot start %s: %s", python, strerror(errno));
    return mtn_finish(ctx);
}

int tool_show(int argc, char **argv) {
    return hand_over(argc, argv, "show", "numpy h5py matplotlib");
}

int tool_convert(int argc, char **argv) {
    return hand_over(argc, argv, "convert", "numpy h5py meshio");
}
