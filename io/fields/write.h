/* How each form of geometry is written to an output file. */
#ifndef MTN_FIELDS_WRITE_H
#define MTN_FIELDS_WRITE_H

#include "hdf5/write.h"
#include "layout.h"
#include "options/parse.h"
#include "xdmf.h"

/* Where an image's fields are stored if VTK has no place for them. */
#define MTN_STAGGERED_GROUP "/Staggered"

/* All but `shape` are collective. */
typedef struct {
    /* Writes the container's geometry, and fields that are all on it, and describes them. */
    void (*write)(mtn_h5 *file, int count, mtn_field *const *fields, mtn_xdmf_grid *xdmf);
    /* The shape of a field's dataset; NULL for one row an id. */
    mtn_h5_shape (*shape)(const mtn_field *field);
    /* Writes the fields as CSV; NULL for a form that is no table. */
    void (*write_table)(const char *path, int count, mtn_field *const *fields);
} mtn_presenter;

extern const mtn_presenter mtn_image_presenter, mtn_unstructured_presenter, mtn_points_presenter,
    mtn_levels_presenter;

void mtn_particle_table_write(const char *path, int count, mtn_field *const *fields);

const mtn_presenter *mtn_presenter_of(const mtn_layout *layout);

/* Write a file unless the path is NULL, and return the digest. The file is added to the index of a
 * series, which the caller then writes, or else gets one of its own. Collective. */
uint64_t mtn_write_fields(const char *path, mtn_xdmf_index *series, int count,
                          mtn_field *const *fields);
uint64_t mtn_write_result(const char *path, mtn_xdmf_index *series, int count,
                          mtn_field *const *fields);

char *mtn_path_stem(mtn_context *ctx, const char *path); /* without the suffix of a format */

/* Refuses a path that is NULL or empty, in the name of the public `call`. Returns mtn_ok. */
bool mtn_check_file_name(mtn_context *ctx, const char *call, const char *path);

/* Refuses a name that HDF5 would take for a path. `kind` is what has it, such as "field". */
void mtn_check_dataset_name(mtn_context *ctx, const char *kind, const char *name);

/* Makes the group /VTKHDF, for a dataset of one of VTK's types. */
void mtn_vtk_begin(mtn_h5 *file, const char *type);

/* Returns the mtn_shape of a cell that has `count` nodes in VTK's order, or -1, and puts them in
 * the mesh's order. */
int mtn_shape_from_vtk(int type, int64_t count, const int64_t *listed, int64_t *nodes);

/* One of the counts in /VTKHDF. Collective. */
void mtn_vtk_count(mtn_h5 *file, const mtn_context *ctx, const char *name, int64_t count);

/* Writes a field under its name, with one row for each id. Collective. */
void mtn_write_in_id_order(mtn_h5 *file, const char *group, const char *name,
                           const mtn_field *field);

#endif
