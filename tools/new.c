/* muntin new: copies a small working project into a new folder. */
#include "commands.h"

#include "files/atomic_write.h"
#include "options/parse.h"
#include "platform/profile.h"
#include "runtime.h"
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char KINDS[] = "grid|mesh|particles|farm|adaptive", PLACEHOLDER[] = "<PREFIX>";
static const char LANGUAGES[] = "c|fortran|python", ENDINGS[] = "c|f90|py";
enum { C, FORTRAN, PYTHON };

/* pip compiles the Python files that it installs, and leaves a folder beside them. */
static int is_file_name(const struct dirent *entry) {
    return mtn_find_word(entry->d_name, ".|..|__pycache__") < 0;
}

/* Makes the folder with its parents. One that exists must have none of the project's files. */
static void make_room(mtn_context *ctx, const char *folder, int count, struct dirent **files) {
    char *path = mtn_format(ctx, "%s/", folder);
    if (path && !mtn_make_folders(path))
        mtn_fail(ctx, MTN_FAILED, "cannot make the folder %s: %s", folder, strerror(errno));
    struct stat facts;
    for (int k = 0; k < count && (path = mtn_format(ctx, "%s/%s", folder, files[k]->d_name)); k++)
        if (lstat(path, &facts) == 0)
            mtn_fail(ctx, MTN_BAD_INPUT, "%s exists already; name a new folder", path);
}

/* For the inside of quotes, in CMake or in Python. */
static void append_escaped(mtn_staged *file, const char *text, int language) {
    const char *special = language == PYTHON ? "\\\"" : "\\\"$;";
    for (; *text; text++) {
        mtn_staged_append(file, "\\", strchr(special, *text) != NULL);
        mtn_staged_append(file, text, 1);
    }
}

static void copy_file(mtn_context *ctx, const char *from, const char *to, int language) {
    MTN_SCOPED_FILE FILE *source = to ? fopen(from, "r") : NULL;
    char *text = NULL;
    if (!source || getdelim(&text, &(size_t){0}, '\0', source) < 0) {
        mtn_fail(ctx, MTN_FAILED, "cannot read %s: %s", from, strerror(errno));
    } else {
        mtn_staged *file = mtn_stage(ctx, to);
        const char *rest = text, *place = strstr(text, PLACEHOLDER);
        if (place) {
            mtn_staged_append(file, text, place - text);
            append_escaped(file, mtn_own_prefix(ctx), language);
            rest = place + strlen(PLACEHOLDER);
        }
        mtn_staged_append(file, rest, (int64_t)strlen(rest));
        mtn_staged_commit(file);
    }
    free(text);
}

static void copy_project(mtn_context *ctx, int language, const char *kind, const char *folder) {
    const char *projects = mtn_format(ctx, "%s/share/muntin/projects", mtn_own_prefix(ctx));
    const char *original =
        mtn_format(ctx, "%s/%s/%s", projects, mtn_word_at(LANGUAGES, language).text, kind);
    struct dirent **files = NULL;
    const int count = original ? scandir(original, &files, is_file_name, alphasort) : 0;
    if (count < 1 && mtn_ok(ctx) && strstr(projects, "/muntin/prefix/") && language != PYTHON)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "pip installs Muntin for Python alone; add --language python, or install Muntin "
                 "with CMake");
    else if (count < 1)
        mtn_fail(ctx, MTN_FAILED, "%s is missing; install Muntin again", original);
    make_room(ctx, folder, count, files);
    for (int k = 0; k < count; k++) {
        const char *from = mtn_format(ctx, "%s/%s", original, files[k]->d_name);
        copy_file(ctx, from, mtn_format(ctx, "%s/%s", folder, files[k]->d_name), language);
        free(files[k]);
    }
    free((void *)files);
}

int tool_new(int argc, char **argv) {
    mtn_context *ctx = mtn_start_alone(
        argc, argv,
        &(mtn_program_desc)MTN_PROGRAM(.purpose =
                                           "Writes a small working solver, with its tests."));
    const char *kind = mtn_argument(ctx, "KIND", "grid, mesh, particles, farm or adaptive");
    const char *folder = mtn_argument(ctx, "DIRECTORY", "where to put it");
    const int language = mtn_option_choice(ctx, "language", LANGUAGES, C, "of the solver");
    if (!mtn_options_close(ctx))
        return mtn_finish(ctx);
    const int chosen = mtn_find_word(kind, KINDS);
    if (chosen < 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "there is no kind of project \"%.200s\"; %s", kind,
                 mtn_suggest_word(kind, KINDS).text);
    else if (!*folder)
        mtn_fail(ctx, MTN_BAD_INPUT, "the folder's name is empty");
    else
        copy_project(ctx, language, mtn_word_at(KINDS, chosen).text, folder);
    if (mtn_ok(ctx))
        mtn_note(ctx, "wrote %s/solver.%s. In that folder, %s", folder,
                 mtn_word_at(ENDINGS, language).text,
                 language == PYTHON
                     ? "test it with\n  python3 test_solver.py"
                     : "build and test it with\n"
                       "  cmake -B build && cmake --build build && ctest --test-dir build");
    return mtn_finish(ctx);
}
