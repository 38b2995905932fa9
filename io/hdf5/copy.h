/* Copying what an HDF5 file holds as it is stored, whatever its type, by way of files in memory. */
#ifndef MTN_HDF5_COPY_H
#define MTN_HDF5_COPY_H

#include "read_private.h"

/* An empty file in memory, which messages call `path`. NULL on an error. */
mtn_h5_source *mtn_h5_in_memory(mtn_context *ctx, const char *path);

/* Gives every rank the file that `root` has made in the place of its own. Collective. */
void mtn_h5_share(mtn_h5_source *memory, int root);

/* Passes on the result of an HDF5 call, and refuses the object `name` if that call failed. */
hid_t mtn_h5_copied(const mtn_h5_source *source, const char *name, hid_t result);

/* The names in a group, each followed by a zero byte, and then an empty one; from mtn_alloc. With
 * `deep`, a group within it is followed by its own, as "GROUP/NAME". NULL on an error. */
char *mtn_h5_members(mtn_h5_source *source, const char *group, bool deep);
/* NOLINTBEGIN(bugprone-macro-parentheses): `name` is declared here */
#define MTN_FOR_NAMES(name, names)                                                                 \
    for (const char *name = (names); (name) && *(name); (name) += strlen(name) + 1)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Reads up to `most` of an attribute's numbers, and returns how many; 0 if it is absent or text. */
int mtn_h5_numbers(mtn_h5_source *source, const char *group, const char *name, int most,
                   double *values);

/* Copies the attributes that `to` lacks, but for those in `except`, as in "a|b". Negative on an
 * error. */
herr_t mtn_h5_copy_attributes(mtn_context *ctx, hid_t from, const char *from_name, hid_t to,
                              const char *to_name, const char *except);

/* Copies a member of a group: a soft link as a link, and else all that it leads to. */
herr_t mtn_h5_copy_member(hid_t from, hid_t to, const char *name);

#endif
