/* Files that are written aside and then renamed, so that an older one survives any failure. */
#ifndef MTN_FILES_ATOMIC_WRITE_H
#define MTN_FILES_ATOMIC_WRITE_H

#include "overwrite_guard.h"

/* Hosts share a file out in aligned pieces of this size, which is a multiple of any page and of the
 * usual stripes of Lustre and blocks of GPFS. */
enum { MTN_PIECE = 4 << 20 };

/* Consecutive bytes of a file. */
typedef struct {
    int64_t at, size;
} mtn_stretch;

static inline mtn_stretch mtn_overlap(mtn_stretch a, mtn_stretch b) {
    const int64_t at = mtn_max(a.at, b.at);
    return (mtn_stretch){at, mtn_max(mtn_min(a.at + a.size, b.at + b.size) - at, 0)};
}

typedef struct {
    mtn_context *ctx;
    char *path;     /* as the user gave it, for messages */
    char *aside;    /* the file to write, on every rank */
    char *target;   /* on rank 0: the path with its links followed */
    int descriptor; /* open for writing on rank 0, and on ranks that have joined */
    bool unshared;  /* some rank could not open the file, so rank 0 writes all of it */
    uint64_t inode; /* of the file aside, since another job may come to use its name */
    int64_t size;   /* of what has been appended */
} mtn_staged;

/* Makes an empty file beside `path`, or fails with the cause and returns NULL. It refuses an
 * input, a file that another job holds, and a checkpoint that is not claimed for --checkpoint. In a
 * trial run it returns NULL without an error, and the caller goes on without the file. Collective.
 */
mtn_staged *mtn_stage(mtn_context *ctx, const char *path);

/* Claims room for `size` bytes. Fails if the disk or the limit on files has none, or if some rank
 * does not share the folder. Collective. */
void mtn_staged_reserve(mtn_staged *staged, int64_t size);

/* Writes every rank's bytes in rank order from the offset `at`, which is the same on all, and
 * returns where they end. Collective. */
int64_t mtn_staged_put(mtn_staged *staged, int64_t at, const void *bytes, int64_t size);

/* The same, after what has been appended so far. */
void mtn_staged_append(mtn_staged *staged, const void *bytes, int64_t size);

/* Whether all ranks reach the file through one host's cache. Collective. */
bool mtn_staged_share_cache(mtn_staged *staged);

/* Writes this rank's bytes at an offset, from any thread. It is for rank 0, and for ranks that
 * share its cache: another host would undo their neighbours' bytes. */
void mtn_staged_write(mtn_staged *staged, int64_t at, const void *bytes, int64_t size);

/* The same to another descriptor, such as a scratch file's, in the name of the staged file. */
void mtn_write_bytes(const mtn_staged *staged, int descriptor, int64_t at, const void *bytes,
                     int64_t size);

/* Opens the file on each rank that `writes`, or else marks it as unshared. Collective. */
void mtn_staged_join(mtn_staged *staged, bool writes);

void mtn_staged_fail(const mtn_staged *staged, const char *cause);

/* Flushes and renames the file if no rank has an error, and frees the handle; otherwise mtn_finish
 * removes it. Returns mtn_ok. Collective. mtn_free alone removes the file. */
bool mtn_staged_commit(mtn_staged *staged);

/* Removes the file and frees the handle. */
void mtn_staged_discard(mtn_staged *staged);

/* Fails now if `size` bytes could not be written to a file later. The second also claims the file
 * for a writer. Both are collective. */
void mtn_try_room(mtn_context *ctx, const char *path, int64_t size);
void mtn_try_output(mtn_context *ctx, const char *path, const char *writer, int64_t size);

/* Locks PATH.lock until mtn_finish, or refuses a file that another team or job holds. Collective.
 */
void mtn_hold_file(mtn_context *ctx, const char *path);

/* A series is held under the name that has this in place of its files' "_000120". */
#define MTN_ANY_STEP "_NNNNNN"

/* Removes a .part or .lock file, unless a living job has it. */
void mtn_remove_abandoned(const char *name);

#endif
