/* What the readers of particle files share. */
#ifndef MTN_PARTICLES_PARTICLE_FILE_H
#define MTN_PARTICLES_PARTICLE_FILE_H

#include "runtime.h"
#include <muntin/files.h>

/* The rows of one rank's block of ids (see mtn_block_start). They start as zeros, with each row's
 * number as its label. */
typedef struct {
    int64_t first, count;
    double *positions, *velocities, *masses;
    int64_t *labels;
    bool needs_masses;
    bool needs_velocities;
} mtn_particle_block;

struct mtn_particle_file {
    mtn_context *ctx;
    char *path;
    int64_t count;
    mtn_particle_info info;
    void (*read)(mtn_particle_file *file, const mtn_particle_block *block); /* collective */
    void *format; /* the reader's own, which is freed with the file */
};

/* Each sets `count`, `read` and `format`. Collective. */
void mtn_table_open(mtn_particle_file *file, const char *columns);
void mtn_gadget_open(mtn_particle_file *file);

/* Whether a file is of Gadget's format 1 or 2. Not collective. */
bool mtn_is_gadget_binary(const char *path);

#endif
