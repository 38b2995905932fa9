/* Finds the Python that runs the package and the programs that import it. */
#include "launch.h"

#include "runtime.h"
#include <string.h>
#include <unistd.h>

static const char SYSTEM_PYTHON[] = "/usr/bin/python3";

/* Prints each missing package after a space. It imports none, which would take a second. */
static const char PROBE[] =
    "import sys; sys.path[:] = filter(None, sys.path); from importlib.util import find_spec; "
    "print(''.join(' ' + name for name in sys.argv[1].split() if not find_spec(name)), end='')";

/* NULL if it does not run. */
static char *missing_from(mtn_context *ctx, const char *python, const char *packages) {
    char *words[] = {(char *)python, "-c", (char *)PROBE, (char *)packages, NULL};
    return python ? tool_ask(ctx, words) : NULL;
}

static bool has_apt(void) {
    return access("/etc/debian_version", F_OK) == 0;
}

/* The command that installs the packages, whose names it cuts apart. */
static const char *install_command(mtn_context *ctx, const char *python, char *packages) {
    const bool apt = strcmp(python, SYSTEM_PYTHON) == 0 && has_apt();
    const char *command = apt ? "sudo apt-get install"
                              : mtn_format(ctx, "%s -m pip install",
                                           mtn_shell_quote(ctx, 1, (char *[]){(char *)python}));
    for (const char *name; packages && (name = strtok_r(packages, " ", &packages));)
        command = mtn_format(ctx, "%s %s%s", command, apt ? "python3-" : "", name);
    return command;
}

const char *tool_find_python(mtn_context *ctx, const char *packages) {
    const char *named = mtn_variable("MUNTIN_PYTHON");
    const bool chosen = named || mtn_variable("VIRTUAL_ENV") || mtn_variable("CONDA_PREFIX");
    const char *python = tool_find_program(ctx, named ? named : "python3");
    char *missing = missing_from(ctx, python, packages);
    if (!chosen && (!missing || *missing)) {
        char *from_system = missing_from(ctx, SYSTEM_PYTHON, packages);
        python = from_system ? SYSTEM_PYTHON : python;
        missing = from_system ? from_system : missing;
    }
    if (!missing && named)
        mtn_fail(ctx, MTN_BAD_INPUT, "MUNTIN_PYTHON is \"%.500s\", which is no Python that runs",
                 named);
    else if (!missing && !chosen && has_apt())
        mtn_fail(ctx, MTN_FAILED, "this needs Python; run: %s",
                 install_command(ctx, SYSTEM_PYTHON, mtn_format(ctx, "%s", packages)));
    else if (!missing)
        mtn_fail(ctx, MTN_FAILED, "this needs Python: install python3, with %s", packages);
    else if (*missing)
        mtn_fail(ctx, MTN_FAILED, "%s lacks packages that this needs; run: %s", python,
                 install_command(ctx, python, missing));
    return mtn_ok(ctx) ? python : NULL;
}

const char *tool_python_path(mtn_context *ctx, const char *rest) {
    const char *folder = mtn_format(ctx, "%s/share/muntin/python", mtn_own_prefix(ctx));
    if (!folder || access(folder, F_OK) != 0)
        return NULL;
    return mtn_format(ctx, "PYTHONPATH=%s%s%s", folder, rest && *rest ? ":" : "", rest ? rest : "");
}
