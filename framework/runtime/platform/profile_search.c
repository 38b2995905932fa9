/* Finds the platform profile that applies. Rank 0 looks, and all ranks read what it finds. */
#include "profile.h"

#include "runtime.h"
#include <dirent.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *mtn_own_prefix(mtn_context *ctx) {
    static const char anchor = 0;
    char path[PATH_MAX], share[PATH_MAX + sizeof "/share/muntin"];
    Dl_info library;
    const bool shared = dladdr(&anchor, &library) && strstr(basename(library.dli_fname), ".so");
    if (!realpath(shared ? library.dli_fname : "/proc/self/exe", path))
        return "";
    for (int level = 1; level <= 3 && strrchr(path, '/'); level++) { /* lib/TRIPLET/FILE */
        *strrchr(path, '/') = '\0';
        snprintf(share, sizeof share, "%s/share/muntin", path);
        if (access(share, F_OK) == 0)
            return mtn_format(ctx, "%s", path);
    }
    return "";
}

const char *mtn_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

const char *mtn_profile_folder(mtn_context *ctx, int position) {
    const char *settings = mtn_variable("XDG_CONFIG_HOME"), *home = mtn_variable("HOME");
    const char *site = mtn_variable("MUNTIN_SITE");
    if (position == 0)
        return ".muntin/platforms";
    if (position == 1 && (settings || home))
        return mtn_format(ctx, "%s%s/muntin/platforms", settings ? settings : home,
                          settings ? "" : "/.config");
    if (position == 2)
        return mtn_format(ctx, "%s/platforms", site ? site : "/etc/muntin");
    return position == 3 ? mtn_format(ctx, "%s/share/muntin/platforms", mtn_own_prefix(ctx)) : NULL;
}

static int is_profile(const struct dirent *entry) {
    return fnmatch("*.yaml", entry->d_name, FNM_CASEFOLD | FNM_PERIOD) == 0 ||
           fnmatch("*.yml", entry->d_name, FNM_CASEFOLD | FNM_PERIOD) == 0;
}

/* The paths of the profiles in the first folders, each ended by a zero, and then an empty one. */
static char *list_profiles(mtn_context *ctx, int folders) {
    int64_t size = 0;
    char *list = mtn_alloc(ctx, 1, 1);
    for (int position = 0; ctx->rank == 0 && position < folders; position++) {
        const char *folder = mtn_profile_folder(ctx, position);
        struct dirent **entries = NULL;
        const int count = folder ? scandir(folder, &entries, is_profile, alphasort) : 0;
        for (int k = 0; k < count; k++) {
            const int64_t length = (int64_t)(strlen(folder) + strlen(entries[k]->d_name)) + 2;
            if ((list = mtn_resize(ctx, list, size + length + 1, 1)))
                snprintf(list + size, (size_t)length, "%s/%s", folder, entries[k]->d_name);
            size += length;
            free(entries[k]);
        }
        free((void *)entries);
    }
    mtn_broadcast_small(ctx, &size, sizeof size, 0);
    list = mtn_resize(ctx, list, size + 1, 1);
    return size == 0 || mtn_broadcast_small(ctx, list, (size_t)size, 0) ? list : NULL;
}

static const char *path_of_name(mtn_context *ctx, const char *name, const char *source) {
    const char *ending = strrchr(name, '.'), *names = "none";
    if (strchr(name, '/') || (ending && mtn_find_word(ending, ".yaml|.yml") >= 0))
        return name;
    const char *path = list_profiles(ctx, MTN_PROFILE_FOLDERS);
    for (; path && *path && names; path += strlen(path) + 1) {
        const char *file = basename(path);
        const char *stem = mtn_format(ctx, "%.*s", (int)(strrchr(file, '.') - file), file);
        if (stem && mtn_same_word(stem, name))
            return path;
        if (stem && mtn_find_word(stem, names) < 0)
            names = mtn_format(ctx, "%s|%s", names, stem);
    }
    if (names)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s: there is no platform \"%.200s\"; %s", source, name,
                 mtn_suggest_word(name, names).text);
    return NULL;
}

static bool names_host(const mtn_yaml *hosts, const char *host) {
    bool found = hosts && *hosts->text && fnmatch(hosts->text, host, FNM_CASEFOLD) == 0;
    for (int64_t k = 0; hosts && k < hosts->count; k++)
        found |= names_host(hosts->items[k], host);
    return found;
}

/* Muntin's own profiles name no hosts. */
static mtn_profile find_by_host(mtn_context *ctx, const char *program) {
    char host[HOST_NAME_MAX + 1] = "";
    const char *path = list_profiles(ctx, MTN_PROFILE_FOLDERS - 1);
    gethostname(host, sizeof host - 1);
    if (path && *path)
        mtn_broadcast_small(ctx, host, sizeof host, 0);
    for (; path && *path; path += strlen(path) + 1) {
        mtn_profile profile = mtn_profile_read(ctx, path, program);
        profile.source = "the host's name";
        profile.by_host = true;
        if (names_host(mtn_yaml_find(profile.file, "hosts"), host))
            return profile;
    }
    return (mtn_profile){0};
}

mtn_profile mtn_profile_find(mtn_context *ctx, const char *name, const char *program) {
    const char *source = name ? "--platform" : "MUNTIN_PLATFORM";
    name = name ? name : mtn_variable(source);
    if (!mtn_ok(ctx) || (name && mtn_same_word(name, "none")))
        return (mtn_profile){0};
    if (!name)
        return find_by_host(ctx, program);
    const char *path = path_of_name(ctx, name, source);
    mtn_profile profile = path ? mtn_profile_read(ctx, path, program) : (mtn_profile){0};
    profile.source = source;
    return profile;
}
