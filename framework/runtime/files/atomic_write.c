/* Writes files aside and renames them. */
#include "atomic_write.h"

#include "signals/signals.h"
#include "signals/temporaries.h"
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

void mtn_staged_fail(const mtn_staged *staged, const char *cause) {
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

void mtn_remove_abandoned(const char *name) {
    const int left = open(name, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (left >= 0 && lock(left, name))
        unlink(name);
    if (left >= 0)
        close(left);
}

/* Replaces what a killed job left under the name. Fails with EEXIST if a living one has it. */
static int create_locked(const char *name) {
    mtn_remove_abandoned(name);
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
        mtn_staged_fail(staged,
                        S_ISDIR(old.st_mode) ? "it is a folder" : "it is not a regular file");
    else if (!mtn_resolve_path(staged->path, target) || (exists && access(target, W_OK) != 0))
        mtn_staged_fail(staged, errno == ENOENT ? "its folder does not exist" : strerror(errno));
    else
        staged->target = mtn_format(staged->ctx, "%s", target);
}

/* A trial writes only the checkpoint that muntin verify restarts from. Rank 0's variable counts. */
static bool is_withheld(mtn_context *ctx, const char *path) {
    if (!mtn_trial_of(ctx).on)
        return false;
    const char *allowed = getenv("MUNTIN_TRIAL_FILE");
    return !mtn_all_max(ctx, ctx->rank == 0 && allowed && path && strcmp(allowed, path) == 0);
}

static mtn_staged *begin_staging(mtn_context *ctx, const char *path) {
    if (is_withheld(ctx, path))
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
    mtn_signals_guard_files();
    errno = ENAMETOOLONG;
    if (snprintf(staged->aside, PATH_MAX, "%s.%s", staged->target, ending) < PATH_MAX)
        staged->descriptor = mtn_temporary_create(staged->aside, create_locked);
    if (staged->descriptor < 0 && errno == EEXIST)
        return false;
    if (staged->descriptor < 0)
        mtn_staged_fail(staged, strerror(errno));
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
        mtn_staged_fail(staged, "too many others are writing it");
    else if (fstat(staged->descriptor, &facts) == 0)
        staged->inode = facts.st_ino;
}

static const char LOCK_WRITER[] = "a lock";

static void refuse_held(mtn_context *ctx, const char *path, const char *lock_name) {
    mtn_fail(ctx, MTN_BAD_INPUT,
             "another team or job is writing %s, and holds %s; give each a file of its own", path,
             lock_name);
}

static void spare_if_locked(mtn_context *ctx, const char *path, char *lock_name) {
    if (!lock_name)
        return;
    mtn_refresh_folder(lock_name);
    const int file = mtn_is_claimed(ctx, lock_name, LOCK_WRITER)
                         ? -1
                         : open(lock_name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct flock holder = {.l_type = F_WRLCK};
    if (file >= 0 && fcntl(file, F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK)
        refuse_held(ctx, path, lock_name);
    if (file >= 0)
        close(file);
    mtn_free(ctx, lock_name);
}

static void spare_other_runs(const mtn_staged *staged) {
    mtn_context *ctx = staged->ctx;
    spare_if_locked(ctx, staged->path, mtn_format(ctx, "%s.lock", staged->target));
    if (!mtn_is_claimed(ctx, staged->path, "--checkpoint") && mtn_may_be_checkpoint(staged->target))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "%s is a checkpoint, and would be lost; choose another name, or remove it",
                 staged->path);
}

/* Not for every write, since a team may write the files of a series that another team holds. */
static void spare_held_series(mtn_context *ctx, const char *path) {
    char target[PATH_MAX];
    const char *mark = mtn_resolve_path(path, target) ? strrchr(basename(target), '_') : NULL;
    const size_t digits = mark ? strspn(mark + 1, "0123456789") : 0;
    if (digits >= strlen(MTN_ANY_STEP) - 1)
        spare_if_locked(ctx, path,
                        mtn_format(ctx, "%.*s" MTN_ANY_STEP "%s.lock", (int)(mark - target), target,
                                   mark + 1 + digits));
}

mtn_staged *mtn_stage(mtn_context *ctx, const char *path) {
    mtn_staged *staged = begin_staging(ctx, path);
    if (!staged)
        return NULL;
    mtn_spare_inputs(ctx, path, "a file of this run");
    if (staged->target && mtn_ok(ctx))
        spare_other_runs(staged);
    if (staged->target && mtn_ok(ctx))
        create_aside(staged);
    struct stat old;
    if (staged->target && staged->descriptor >= 0 && stat(staged->target, &old) == 0)
        fchmod(staged->descriptor, old.st_mode & 0777);
    mtn_broadcast_small(ctx, &staged->inode, sizeof staged->inode, 0);
    if (mtn_broadcast_small(ctx, staged->aside, PATH_MAX, 0))
        return staged;
    mtn_free(ctx, staged);
    return NULL;
}

void mtn_hold_file(mtn_context *ctx, const char *path) {
    mtn_staged *held = begin_staging(ctx, path);
    if (held && held->target && !create_beside(held, "lock"))
        refuse_held(ctx, path, held->aside);
    else if (held && held->target)
        mtn_claim_output(ctx, held->aside, LOCK_WRITER);
    if (held)
        mtn_temporary_share(ctx, held->aside);
    mtn_agree(ctx);
}

/* Another host may have another file under the name, or remember one. */
static void open_here(mtn_staged *staged) {
    struct stat facts;
    mtn_refresh_folder(staged->aside);
    const int opened = open(staged->aside, O_WRONLY | O_CLOEXEC);
    if (opened >= 0 && fstat(opened, &facts) == 0 && facts.st_ino == staged->inode)
        staged->descriptor = opened;
    else if (opened >= 0)
        close(opened);
}

void mtn_staged_join(mtn_staged *staged, bool writes) {
    if (writes && staged->descriptor < 0 && mtn_ok(staged->ctx))
        open_here(staged);
    staged->unshared |= mtn_all_max(staged->ctx, writes && staged->descriptor < 0);
}

/* Two mounts of one folder have two caches, and two device numbers. */
bool mtn_staged_share_cache(mtn_staged *staged) {
    mtn_context *ctx = staged->ctx;
    if (ctx->node_ranks < ctx->ranks)
        return false;
    mtn_staged_join(staged, true);
    struct stat facts = {0};
    if (staged->descriptor >= 0)
        fstat(staged->descriptor, &facts);
    return mtn_all_alike(ctx, facts.st_dev) && !staged->unshared;
}

/* Rank 0 could write the file alone, but it would lie where a restart or the user cannot get it. */
static void check_folder_is_shared(const mtn_staged *staged) {
    mtn_context *ctx = staged->ctx;
    const int length = (int)(basename(staged->aside) - staged->aside);
    const uint64_t folder = mtn_hash(staged->aside, (size_t)length, 0);
    if (ctx->ranks == 1 || folder == ctx->shared_folder)
        return;
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    mtn_refresh_folder(staged->aside);
    const bool seen = access(staged->aside, F_OK) == 0;
    const int64_t blind = mtn_all_min(ctx, seen ? ctx->ranks : ctx->rank);
    if (blind == ctx->ranks)
        ctx->shared_folder = folder;
    else if (mtn_broadcast_small(ctx, host, sizeof host, (int)blind))
        mtn_fail(
            ctx, MTN_FAILED,
            "cannot write %s: rank %d, on node %s, does not share the folder %.*s with rank 0; "
            "choose a folder that all nodes share",
            staged->path, (int)blind, host, length, staged->aside);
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
        mtn_staged_fail(staged, "it is too large for the limit on files (see ulimit -f)");
    else if (fallocate(staged->descriptor, FALLOC_FL_KEEP_SIZE, 0, size) != 0 &&
             (errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
        mtn_staged_fail(staged, strerror(errno));
}

void mtn_staged_reserve(mtn_staged *staged, int64_t size) {
    if (!staged)
        return;
    if (staged->ctx->rank == 0 && mtn_ok(staged->ctx))
        claim_room(staged, size);
    check_folder_is_shared(staged);
    mtn_agree(staged->ctx);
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
        mtn_staged_fail(staged, strerror(errno));
    close(folder);
}

static void put_in_place(const mtn_staged *staged) {
    if (!is_named(staged->descriptor, staged->aside))
        mtn_staged_fail(staged, "its .part file was removed, or taken over by another job");
    else if (rename(staged->aside, staged->target) != 0)
        mtn_staged_fail(staged, strerror(errno));
    else
        flush_folder(staged);
}

bool mtn_staged_commit(mtn_staged *staged) {
    if (!staged)
        return false;
    mtn_context *ctx = staged->ctx;
    if (mtn_agree(ctx) && staged->descriptor >= 0 && fsync(staged->descriptor) != 0)
        mtn_staged_fail(staged, strerror(errno));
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

void mtn_try_room(mtn_context *ctx, const char *path, int64_t size) {
    mtn_staged *staged = mtn_stage(ctx, path);
    if (ctx->rank == 0)
        mtn_staged_write(staged, 0, "", 1); /* not every file system can reserve room */
    mtn_staged_reserve(staged, mtn_max(size, 1));
    mtn_staged_discard(staged);
    mtn_agree(ctx);
}

void mtn_try_output(mtn_context *ctx, const char *path, const char *writer, int64_t size) {
    mtn_claim_output(ctx, path, writer);
    if (ctx->rank == 0 && !mtn_trial_of(ctx).on)
        spare_held_series(ctx, path);
    mtn_try_room(ctx, path, size);
}
