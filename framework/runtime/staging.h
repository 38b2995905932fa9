/* Files that are written aside and then renamed, so that an older one survives any failure. */
#ifndef MTN_STAGING_H
#define MTN_STAGING_H

#include "runtime.h"

typedef struct {
    mtn_context *ctx;
    char *path;     /* as the user gave it, for messages */
    char *aside;    /* the file to write, on every rank */
    char *target;   /* on rank 0: the path with its links followed */
    int descriptor; /* open for writing on rank 0, and on ranks that have written */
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

/* Refuses an --output that is this file, and has mtn_stage refuse any later file that is. */
void mtn_protect_input(mtn_context *ctx, const char *path);

/* Whether two paths lead to one file, which need not exist yet. */
bool mtn_same_file(const char *a, const char *b);

#endif
