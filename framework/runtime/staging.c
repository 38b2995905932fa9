/* Writes files aside and renames them. */
#include "staging.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void cannot_write(const mtn_staged *staged, const char *cause) {
    mtn_fail(staged->ctx, MTN_FAILED, "cannot write %s: %s", staged->path, cause);
}

static void remove_aside(void *resource) {
    const mtn_staged *staged = resource;
    if (staged->descriptor < 0)
        return;
    close(staged->descriptor);
    if (staged->ctx->rank == 0)
        unlink(staged->aside);
}

static void create_aside(mtn_staged *staged) {
    char resolved[PATH_MAX];
    const char *target = realpath(staged->path, resolved) ? resolved : staged->path;
    struct stat old;
    const bool exists = stat(target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        cannot_write(staged, S_ISDIR(old.st_mode) ? "it is a folder" : "it is not a regular file");
    else if (exists && access(target, W_OK) != 0)
        cannot_write(staged, strerror(errno));
    if (!(staged->target = mtn_format(staged->ctx, "%s", target)))
        return;
    if (snprintf(staged->aside, PATH_MAX, "%s.%ld.part", target, (long)getpid()) >= PATH_MAX)
        errno = ENAMETOOLONG;
    else
        staged->descriptor = open(staged->aside, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, 0666);
    if (staged->descriptor < 0)
        cannot_write(staged, errno == ENOENT ? "its folder does not exist" : strerror(errno));
    else if (exists)
        fchmod(staged->descriptor, old.st_mode & 0777);
}

mtn_staged *mtn_stage(mtn_context *ctx, const char *path) {
    if (mtn_trial_of(ctx).on)
        return NULL;
    const mtn_staged made = {.ctx = ctx,
                             .path = mtn_format(ctx, "%s", path),
                             .aside = mtn_alloc(ctx, PATH_MAX, 1),
                             .descriptor = -1};
    mtn_staged *staged = mtn_alloc_resource(ctx, sizeof made, remove_aside);
    if (!staged)
        return NULL;
    *staged = made;
    if (ctx->rank == 0)
        create_aside(staged);
    if (mtn_share(ctx, staged->aside, PATH_MAX, 0))
        return staged;
    mtn_free(ctx, staged);
    return NULL;
}

void mtn_staged_write(mtn_staged *staged, int64_t at, const void *bytes, int64_t size) {
    if (!staged)
        return;
    mtn_context *ctx = staged->ctx;
    if (mtn_ok(ctx) && size > 0 && staged->descriptor < 0 &&
        (staged->descriptor = open(staged->aside, O_WRONLY)) < 0)
        cannot_write(staged, strerror(errno));
    for (const char *next = bytes; mtn_ok(ctx) && size > 0;) {
        const ssize_t written = pwrite(staged->descriptor, next, (size_t)size, at);
        if (written < 0) {
            cannot_write(staged, strerror(errno));
            return;
        }
        next += written;
        at += written;
        size -= written;
    }
}

void mtn_staged_append(mtn_staged *staged, const void *bytes, int64_t size) {
    if (!staged)
        return;
    mtn_staged_write(staged, staged->size + mtn_sum_before(staged->ctx, size), bytes, size);
    staged->size += mtn_all_sum(staged->ctx, size);
}

bool mtn_staged_commit(mtn_staged *staged) {
    if (!staged)
        return false;
    mtn_context *ctx = staged->ctx;
    if (mtn_agree(ctx) && staged->descriptor >= 0 && fsync(staged->descriptor) != 0)
        cannot_write(staged, strerror(errno));
    if (mtn_agree(ctx) && ctx->rank == 0 && rename(staged->aside, staged->target) != 0)
        cannot_write(staged, strerror(errno));
    /* mtn_finish removes it. A slower rank that missed the file now would hide the real cause. */
    if (!mtn_ok(ctx))
        return false;
    const mtn_staged done = *staged;
    mtn_free(ctx, staged);
    mtn_free(ctx, done.aside);
    mtn_free(ctx, done.target);
    mtn_free(ctx, done.path);
    return mtn_agree(ctx);
}
