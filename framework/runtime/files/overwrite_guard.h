/* The files that a program reads and writes, so that none takes the place of another. Every rank
 * keeps the names, and rank 0 of the context compares the files. */
#ifndef MTN_FILES_OVERWRITE_GUARD_H
#define MTN_FILES_OVERWRITE_GUARD_H

#include "paths.h"
#include "runtime.h"

typedef struct mtn_file_claim {
    const struct mtn_file_claim *next;
    const char *path;
    const char *writer; /* an option such as "--trace", or other words; NULL for an input */
    bool steers;        /* an input that is no part of the problem */
} mtn_file_claim;

/* Newest first, from all the contexts of this process. */
const mtn_file_claim *mtn_file_claims(const mtn_context *ctx);

/* Both refuse a file that the program is to write, and have mtn_stage refuse it from now on. A
 * restart compares the contents of the first kind, unless a control option names the file. */
void mtn_protect_input(mtn_context *ctx, const char *path);
void mtn_protect_control(mtn_context *ctx, const char *path);

/* Drops every claim, for a command whose job is to rewrite the profile that it started with. */
void mtn_forget_claims(mtn_context *ctx);

/* Refuses to write over an input. */
void mtn_spare_inputs(mtn_context *ctx, const char *path, const char *writer);

/* Also refuses the --output file, and one that another writer has claimed. */
void mtn_spare_others(mtn_context *ctx, const char *path, const char *writer);

/* Does that, and keeps the file for this writer, whose text must last. */
void mtn_claim_output(mtn_context *ctx, const char *path, const char *writer);

/* Whether this process has claimed a file of this very name for that writer. */
bool mtn_is_claimed(const mtn_context *ctx, const char *path, const char *writer);

/* Every writer asks this, and spares such a file. The runtime cannot read HDF5, so it suspects any
 * file in that format. A layer that can puts an exact test here when the program is loaded. */
extern bool (*mtn_may_be_checkpoint)(const char *path);

/* Suffixes come with their dots, in lists such as ".csv|.txt", and in any letter case. */
#define MTN_HDF5_SUFFIXES ".vtkhdf|.h5|.hdf5|.hdf"

/* The path's suffix if that names a format, whether or not Muntin writes it; else NULL. */
const char *mtn_format_suffix(const char *path);
bool mtn_has_suffix(const char *path, const char *suffixes);

/* Refuses a path whose suffix names a format that is not among those `written`. */
void mtn_check_suffix(mtn_context *ctx, const char *path, const char *writer, const char *written);

#endif
