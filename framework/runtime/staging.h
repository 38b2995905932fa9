/* Files that are written aside and then renamed, so that an older one survives any failure. */
#ifndef MTN_STAGING_H
#define MTN_STAGING_H

#include "claims.h"

typedef struct {
    mtn_context *ctx;
    char *path;     /* as the user gave it, for messages */
    char *aside;    /* the file to write, on every rank */
    char *target;   /* on rank 0: the path with its links followed */
    int descriptor; /* open for writing on rank 0, and on ranks that have written */
    uint64_t inode; /* of the file aside, since another job may come to use its name */
    int64_t size;   /* of what has been appended */
} mtn_staged;

/* Makes an empty file beside `path`, or fails with the cause and returns NULL. In a trial run it
 * returns NULL without an error, and the caller goes on without the file. Collective. */
mtn_staged *mtn_stage(mtn_context *ctx, const char *path);

/* Claims room for `size` bytes, or fails if the disk or the limit on files has none. Any
 * thread may write afterwards. Collective. */
void mtn_staged_reserve(mtn_staged *staged, int64_t size);

/* Writes this rank's bytes at an offset. */
void mtn_staged_write(mtn_staged *staged, int64_t at, const void *bytes, int64_t size);

/* Appends every rank's bytes, in rank order. Collective. */
void mtn_staged_append(mtn_staged *staged, const void *bytes, int64_t size);

/* Flushes and renames the file if no rank has an error, and frees the handle; otherwise mtn_finish
 * removes it. Returns mtn_ok. Collective. mtn_free alone removes the file. */
bool mtn_staged_commit(mtn_staged *staged);

/* Removes the file and frees the handle. */
void mtn_staged_discard(mtn_staged *staged);

/* Claims a file for a writer, and fails now if `size` bytes could not be written to it later.
 * Collective. */
void mtn_try_output(mtn_context *ctx, const char *path, const char *writer, int64_t size);

/* Locks PATH.lock until mtn_finish, or refuses a file that another team or job holds. Collective.
 */
void mtn_hold_file(mtn_context *ctx, const char *path);

#endif
