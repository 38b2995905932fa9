/* What the readers of Gadget's snapshots share with each other, and with the writer. */
#ifndef MTN_PARTICLES_GADGET_H
#define MTN_PARTICLES_GADGET_H

#include "hdf5/read.h"
#include "particles/particle_file.h"

/* What one of a snapshot's files holds. Rows count through the files, and in each through the
 * types. Particles without positions, such as AREPO's tracers, are no rows. */
typedef struct {
    int64_t first, count; /* rows */
    int64_t particles[MTN_PARTICLE_TYPES];
    uint64_t placed, at_rest; /* a bit for each type that has positions, and has no velocities */
} mtn_gadget_piece;

/* The `format` of a particle file. */
typedef struct {
    int count;
    mtn_gadget_piece pieces[];
} mtn_gadget_files;

/* The rows of a type in a file that lie in this rank's block. */
typedef struct {
    int64_t first; /* among that type's in that file */
    int64_t count, slot;
} mtn_gadget_share;
mtn_gadget_share mtn_gadget_share_of(const mtn_particle_file *file, int piece, int type);

/* Opens one of the files on this rank alone. NULL on an error. */
mtn_h5_source *mtn_gadget_open_piece(const mtn_particle_file *file, int piece);

/* "/PartTypeN"; and N for such a name without its slash, or else -1. */
mtn_phrase mtn_gadget_group(int type);
int mtn_gadget_type_of(const char *name);

/* The usual name of a dataset that some codes call otherwise, and else the name itself. */
const char *mtn_gadget_usual_name(const char *name);

/* header.c: fills in all but the counts. */
void mtn_gadget_read_info(mtn_h5_source *source, mtn_particle_info *info);

/* binary.c: shows a file of format 1 or 2 as one of HDF5, on this rank alone. With `warn` it
 * names the blocks that it cannot place. */
mtn_h5_source *mtn_gadget_binary_open(mtn_context *ctx, const char *path, bool warn);

/* carry.c: what a snapshot holds beyond a program's fields. */
typedef struct {
    char *name;         /* within its type's group */
    mtn_h5_shape shape; /* with this rank's rows */
    const char *field;  /* the name of the field that would take its place */
    int64_t row_size;   /* in bytes */
    char *values;       /* as stored; NULL if the particles have a field for it */
} mtn_carried_dataset;

/* The model has the type's group without the datasets that have a row for each particle. Those are
 * under MTN_MODEL_ROWS, with their types and attributes and no rows. */
#define MTN_MODEL_ROWS "/rows"
typedef struct {
    mtn_h5_source *model; /* NULL if there is no such particle */
    int64_t total;
    bool placed, has_values; /* it has positions, and datasets that no field stands for */
    int dataset_count;
    mtn_carried_dataset *datasets;
} mtn_carried_type;

typedef struct mtn_carried {
    int64_t count;
    double time;
    bool has_ids;
    mtn_h5_source *header; /* on rank 0: everything but the groups that have particles */
    uint8_t *row_types;    /* for this rank's block of ids */
    mtn_carried_type types[MTN_PARTICLE_TYPES];
} mtn_carried;

/* Refuses particles that are not those of the snapshot which they carry. Returns mtn_ok. */
bool mtn_carried_fits(const mtn_layout *layout);

/* write.c. The first comes before the fields, and the second after them. Collective. */
void mtn_carried_write_groups(mtn_h5 *file, mtn_context *ctx, const mtn_carried *carried);
void mtn_carried_write_datasets(mtn_h5 *file, mtn_context *ctx, const mtn_carried *carried);

/* Shows the types' datasets of one name to VTK, one after another, as GROUP/SHOWN. */
void mtn_carried_join(mtn_h5 *file, const mtn_carried *carried, const char *name, const char *group,
                      const char *shown);

#endif
