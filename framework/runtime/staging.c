/* Writes files aside and renames them. */
#include "staging.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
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

typedef struct mtn_input {
    const struct mtn_input *next;
    const char *path;
} mtn_input;

static void refuse_if_input(mtn_context *ctx, const mtn_input *input, const char *path,
                            const char *writer, const char *choice) {
    if (ctx->rank == 0 && path && mtn_same_file(path, input->path))
        mtn_fail(ctx, MTN_BAD_INPUT, "%s is an input, and %s would replace it; choose another %s",
                 input->path, writer, choice);
}

void mtn_protect_input(mtn_context *ctx, const char *path) {
    const mtn_input input = {ctx->inputs, mtn_format(ctx, "%s", path)};
    ctx->inputs = mtn_duplicate(ctx, &input, 1, sizeof input);
    if (ctx->inputs)
        refuse_if_input(ctx, &input, mtn_output_path(ctx), "the result", "--output");
}

mtn_staged *mtn_stage(mtn_context *ctx, const char *path) {
    if (mtn_trial_of(ctx).on)
        return NULL;
    for (const mtn_input *input = ctx->inputs; input; input = input->next)
        refuse_if_input(ctx, input, path, "a file of this run", "name for that");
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

static void open_here(mtn_staged *staged) {
    if (mtn_ok(staged->ctx) && staged->descriptor < 0 &&
        (staged->descriptor = open(staged->aside, O_WRONLY)) < 0)
        cannot_write(staged, strerror(errno));
}

static void claim_room(const mtn_staged *staged, int64_t size) {
    struct rlimit limit;
    struct statvfs disk;
    /* Some file systems report no size at all. */
    const bool known = fstatvfs(staged->descriptor, &disk) == 0 && disk.f_blocks > 0;
    const double room = known ? (double)disk.f_bavail * (double)disk.f_frsize : (double)size;
    if ((double)size > room)
        mtn_fail(staged->ctx, MTN_FAILED, "cannot write %s: it needs %.3g GB, and %.3g GB are free",
                 staged->path, (double)size / 1e9, room / 1e9);
    else if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)size > limit.rlim_cur)
        cannot_write(staged, "it is too large for the limit on files (see ulimit -f)");
    else if (fallocate(staged->descriptor, FALLOC_FL_KEEP_SIZE, 0, size) != 0 &&
             (errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
        cannot_write(staged, strerror(errno));
}

void mtn_staged_reserve(mtn_staged *staged, int64_t size) {
    if (!staged)
        return;
    open_here(staged);
    if (staged->ctx->rank == 0 && mtn_ok(staged->ctx))
        claim_room(staged, size);
    mtn_agree(staged->ctx);
}

void mtn_staged_write(mtn_staged *staged, int64_t at, const void *bytes, int64_t size) {
    if (!staged)
        return;
    mtn_context *ctx = staged->ctx;
    if (size > 0)
        open_here(staged);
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
    mtn_staged_discard(staged);
    return mtn_agree(ctx);
}

void mtn_staged_discard(mtn_staged *staged) {
    if (!staged)
        return;
    const mtn_staged done = *staged;
    mtn_free(done.ctx, staged);
    mtn_free(done.ctx, done.aside);
    mtn_free(done.ctx, done.target);
    mtn_free(done.ctx, done.path);
}

/* Follows the links of the path, or of its folder if the file is yet to be made. */
static void resolve(const char *path, char resolved[PATH_MAX]) {
    if (realpath(path, resolved))
        return;
    const char *name = basename(path);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    const size_t length = realpath(folder, resolved) ? strlen(resolved) : 0;
    snprintf(resolved + length, PATH_MAX - length, "/%s", length ? name : path);
}

bool mtn_same_file(const char *a, const char *b) {
    char first[PATH_MAX], second[PATH_MAX];
    resolve(a, first);
    resolve(b, second);
    return strcmp(first, second) == 0;
}
