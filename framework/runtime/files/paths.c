/* Follows, compares and makes paths. */
#include "paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

bool mtn_resolve_path(const char *path, char resolved[PATH_MAX]) {
    char next[2 * PATH_MAX], folder[PATH_MAX];
    snprintf(next, sizeof next, "%s", path);
    for (int links = 0; links < MOST_LINKS; links++) {
        const char *name = basename(next);
        snprintf(resolved, PATH_MAX, "%.*s.", (int)(name - next), next);
        if (!realpath(resolved, folder))
            return false;
        if (snprintf(resolved, PATH_MAX, "%s/%s", folder[1] ? folder : "", name) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return false;
        }
        char link[PATH_MAX] = "";
        if (readlink(resolved, link, sizeof link - 1) < 0)
            return true;
        snprintf(next, sizeof next, "%s/%s", *link == '/' ? "" : folder, link);
    }
    errno = ELOOP;
    return false;
}

void mtn_refresh_folder(const char *path) {
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s.", (int)(basename(path) - path), path);
    const int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0)
        close(folder);
}

bool mtn_same_file(const char *a, const char *b) {
    struct stat one, other;
    if (stat(a, &one) == 0 && stat(b, &other) == 0)
        return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
    char first[PATH_MAX], second[PATH_MAX];
    return mtn_resolve_path(a, first) && mtn_resolve_path(b, second) && strcmp(first, second) == 0;
}

bool mtn_make_folders(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        struct stat facts;
        const int error = mkdir(path, 0777) == 0 ? 0 : errno;
        if (error && !(stat(path, &facts) == 0 && S_ISDIR(facts.st_mode))) {
            errno = error == EEXIST ? ENOTDIR : error;
            return false;
        }
    }
    return true;
}
