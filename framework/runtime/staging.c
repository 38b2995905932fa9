/* Writes files aside and renames them. */
#include "staging.h"

#include "temporaries.h"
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

/* Writers of one name at one time, each with a file aside of its own. */
enum { MOST_WRITERS = 1000 };

static bool is_named(int descriptor, const char *name) {
    struct stat opened, named;
    return fstat(descriptor, &opened) == 0 && lstat(name, &named) == 0 &&
           opened.st_ino == named.st_ino;
}

/* A lock ends with its process, however that ends. On a file system without locks, all get one. */
static bool lock(int descriptor, const char *name) {
    const struct flock whole = {.l_type = F_WRLCK};
    const bool taken =
        fcntl(descriptor, F_OFD_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES);
    return !taken && is_named(descriptor, name);
}

/* Replaces what a killed job left under the name. Fails with EEXIST if a living one has it. */
static int create_locked(const char *name) {
    const int left = open(name, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (left >= 0 && lock(left, name))
        unlink(name);
    if (left >= 0)
        close(left);
    const int made = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (made < 0 || lock(made, name))
        return made;
    close(made);
    errno = EEXIST;
    return -1;
}

static void remove_aside(void *resource) {
    const mtn_staged *staged = resource;
    if (staged->descriptor < 0)
        return;
    if (staged->ctx->rank == 0 && is_named(staged->descriptor, staged->aside))
        unlink(staged->aside);
    mtn_temporary_forget(staged->aside);
    close(staged->descriptor);
}

static void find_target(mtn_staged *staged) {
    char target[PATH_MAX];
    struct stat old;
    const bool exists = stat(staged->path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        cannot_write(staged, S_ISDIR(old.st_mode) ? "it is a folder" : "it is not a regular file");
    else if (!mtn_resolve_path(staged->path, target) || (exists && access(target, W_OK) != 0))
        cannot_write(staged, errno == ENOENT ? "its folder does not exist" : strerror(errno));
    else
        staged->target = mtn_format(staged->ctx, "%s", target);
}

static mtn_staged *begin_staging(mtn_context *ctx, const char *path) {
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
        find_target(staged);
    return staged;
}

/* Returns false if another writer has the name. */
static bool create_beside(mtn_staged *staged, const char *ending) {
    errno = ENAMETOOLONG;
    if (snprintf(staged->aside, PATH_MAX, "%s.%s", staged->target, ending) < PATH_MAX)
        staged->descriptor = mtn_temporary_create(staged->aside, create_locked);
    if (staged->descriptor < 0 && errno == EEXIST)
        return false;
    if (staged->descriptor < 0)
        cannot_write(staged, strerror(errno));
    return true;
}

static void create_aside(mtn_staged *staged) {
    bool found = false;
    for (int number = 0; !found && number < MOST_WRITERS; number++) {
        char ending[32];
        snprintf(ending, sizeof ending, "%d.part", number);
        found = create_beside(staged, ending);
    }
    struct stat facts;
    if (!found)
        cannot_write(staged, "too many others are writing it");
    else if (fstat(staged->descriptor, &facts) == 0)
        staged->inode = facts.st_ino;
}

mtn_staged *mtn_stage(mtn_context *ctx, const char *path) {
    mtn_staged *staged = begin_staging(ctx, path);
    if (!staged)
        return NULL;
    mtn_spare_inputs(ctx, path, "a file of this run");
    if (staged->target && mtn_ok(ctx))
        create_aside(staged);
    struct stat old;
    if (staged->target && staged->descriptor >= 0 && stat(staged->target, &old) == 0)
        fchmod(staged->descriptor, old.st_mode & 0777);
    mtn_share(ctx, &staged->inode, sizeof staged->inode, 0);
    if (mtn_share(ctx, staged->aside, PATH_MAX, 0))
        return staged;
    mtn_free(ctx, staged);
    return NULL;
}

void mtn_hold_file(mtn_context *ctx, const char *path) {
    mtn_staged *held = begin_staging(ctx, path);
    if (held && held->target && !create_beside(held, "lock"))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "another team or job is writing %s, and holds %s; give each a file of its own",
                 path, held->aside);
    if (held)
        mtn_temporary_share(ctx, held->aside);
    mtn_agree(ctx);
}

static const char TAKEN_OVER[] = "its .part file was removed, or taken over by another job";

static void open_here(mtn_staged *staged) {
    if (!mtn_ok(staged->ctx) || staged->descriptor >= 0)
        return;
    struct stat facts;
    staged->descriptor = open(staged->aside, O_WRONLY | O_CLOEXEC);
    if (staged->descriptor < 0 || fstat(staged->descriptor, &facts) != 0)
        cannot_write(staged, strerror(errno));
    else if (facts.st_ino != staged->inode)
        cannot_write(staged, TAKEN_OVER);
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

/* The disk starts on each large piece at once, and works while we do, which shortens the flush. */
enum { LARGE_WRITE = 1 << 20, LONGEST_WRITE = 8 << 20 };

void mtn_staged_write(mtn_staged *staged, int64_t at, const void *bytes, int64_t size) {
    if (!staged)
        return;
    mtn_context *ctx = staged->ctx;
    if (size > 0)
        open_here(staged);
    for (const char *next = bytes; mtn_ok(ctx) && size > 0;) {
        const ssize_t written =
            pwrite(staged->descriptor, next, (size_t)mtn_min(size, LONGEST_WRITE), at);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0) {
            cannot_write(staged, strerror(errno));
            return;
        }
        if (written >= LARGE_WRITE)
            sync_file_range(staged->descriptor, at, written, SYNC_FILE_RANGE_WRITE);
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

/* Until its folder is flushed, a power cut can undo a renaming. Not every folder can be. */
static void flush_folder(const mtn_staged *staged) {
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)(basename(staged->target) - staged->target),
             staged->target);
    const int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    if (fsync(folder) != 0 && errno != EINVAL && errno != ENOTSUP)
        cannot_write(staged, strerror(errno));
    close(folder);
}

static void put_in_place(const mtn_staged *staged) {
    if (!is_named(staged->descriptor, staged->aside))
        cannot_write(staged, TAKEN_OVER);
    else if (rename(staged->aside, staged->target) != 0)
        cannot_write(staged, strerror(errno));
    else
        flush_folder(staged);
}

bool mtn_staged_commit(mtn_staged *staged) {
    if (!staged)
        return false;
    mtn_context *ctx = staged->ctx;
    if (mtn_agree(ctx) && staged->descriptor >= 0 && fsync(staged->descriptor) != 0)
        cannot_write(staged, strerror(errno));
    if (mtn_agree(ctx) && ctx->rank == 0)
        put_in_place(staged);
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

void mtn_try_output(mtn_context *ctx, const char *path, const char *writer, int64_t size) {
    mtn_claim_output(ctx, path, writer);
    mtn_staged *staged = mtn_stage(ctx, path);
    if (staged && ctx->rank == 0) {
        mtn_staged_write(staged, 0, "", 1); /* not every file system can reserve room */
        claim_room(staged, mtn_max(size, 1));
    }
    mtn_staged_discard(staged);
    mtn_agree(ctx);
}
