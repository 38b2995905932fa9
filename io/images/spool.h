/* A spool takes stretches of an array from any thread of any rank, in any order and without a
 * message, and keeps them until the ranks meet to make a file of them. All calls accept NULL. */
#ifndef MTN_IMAGES_SPOOL_H
#define MTN_IMAGES_SPOOL_H

#include "scattered.h"

typedef struct mtn_spool mtn_spool;

/* A spool for an array of `size` bytes, from which `file` will be made. */
mtn_spool *mtn_spool_create(mtn_staged *file, int64_t size);

/* One whose array goes unchanged to a place in the file, by mtn_spool_write. Collective. */
mtn_spool *mtn_spool_for_file(mtn_staged *file, mtn_stretch place);

/* Any thread may call it. */
void mtn_spool_add(mtn_spool *spool, int64_t at, const void *bytes, int64_t size);

/* What this rank has added; it lasts until more is. */
mtn_scattered mtn_spool_contents(mtn_spool *spool);

/* Writes the array, and destroys the spool. Collective. */
void mtn_spool_write(mtn_spool *spool);

mtn_staged *mtn_spool_file(const mtn_spool *spool);
void mtn_spool_destroy(mtn_spool *spool);

#endif
