/* A checkpoint's identity: its step, program, options, contents and inputs, under one checksum. */
#ifndef MTN_RUN_IDENTITY_H
#define MTN_RUN_IDENTITY_H

#include "hdf5/read.h"
#include "run.h"

/* Returns the checksum. Collective. */
uint64_t mtn_identity_save(const mtn_run *run, mtn_h5 *file);

/* Sets the run's step, and refuses a file that is damaged or of another problem. Collective. */
void mtn_identity_restore(mtn_run *run, const char *path, mtn_h5_source *source);

/* Refuses the checkpoint as damaged unless the two checksums of its part `name` are equal. */
void mtn_verify_checksum(mtn_context *ctx, const char *path, const char *name, uint64_t stored,
                         uint64_t found);

uint64_t mtn_hash_text(const char *text, uint64_t seed); /* 0 for NULL */

/* Among lines of "name=value", the value that has the same name as `line`, or NULL. */
const char *mtn_line_value(const char *list, const char *line);

#endif
