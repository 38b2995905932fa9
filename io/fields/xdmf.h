/* XDMF, by which ParaView and VisIt open outputs. Each HDF5 file describes itself in the group
 * /XDMF, and an index is the descriptions of some files in one XML file beside them. */
#ifndef MTN_FIELDS_XDMF_H
#define MTN_FIELDS_XDMF_H

#include "hdf5/write.h"

/* Ends the name under which a field on faces or edges is shown in cells. */
#define MTN_LOW_SIDE " (low side)"

/* The whole description of a file that XDMF has no form for. The index of such files is ParaView's
 * list of a series, STEM.hdf.series, in place of STEM.xdmf. */
#define MTN_NO_XDMF_FORM "none"

/* xdmf_grid.c: the description of a file that is being written. */
typedef struct {
    mtn_context *ctx;
    mtn_h5 *file;
    int count;
    mtn_field *const *fields;
    char *text; /* so far, on rank 0 */
    int views;  /* datasets made in the group, which are named by number */
} mtn_xdmf_grid;

void mtn_xdmf_print(mtn_xdmf_grid *grid, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A DataItem for a whole dataset, whose full name has only letters and slashes. */
void mtn_xdmf_item(mtn_xdmf_grid *grid, const char *dataset);

/* Cells of one of XDMF's types, or "Mixed", between the points of /VTKHDF. */
void mtn_xdmf_cells(mtn_xdmf_grid *grid, const char *type, int nodes, int64_t cells,
                    const char *connectivity);

/* An Attribute for each dataset of /VTKHDF/PointData, or else of CellData. Before any components,
 * these have `stored_axes` axes. They are shown with `shape`, and repeated if that is larger. */
void mtn_xdmf_attributes(mtn_xdmf_grid *grid, bool at_points, int stored_axes, mtn_h5_shape shape);

/* Stores the description, if there is any, and frees it. */
void mtn_xdmf_store(mtn_xdmf_grid *grid);

/* xdmf_index.c: an index. Its files are listed on rank 0 alone. */
typedef struct {
    mtn_context *ctx;
    const char *path;
    char *text;
    int64_t size, written_size; /* of the text */
    int64_t series_size;        /* without the result */
    double last_time;           /* of the numbered files */
    double written_at, writing; /* seconds */
    bool is_list;               /* see MTN_NO_XDMF_FORM */
    bool warned;
} mtn_xdmf_index;

/* The index STEM.xdmf, with no files. */
mtn_xdmf_index mtn_xdmf_index_of(mtn_context *ctx, const char *stem);
void mtn_xdmf_index_free(mtn_xdmf_index *index);

/* Lists a file that lies beside the index, if it describes itself and is later than the last. The
 * result, which has the bare stem, stays only until the next file, as that may replace it. */
void mtn_xdmf_index_add(mtn_xdmf_index *index, const char *path);

/* Writes the index, or removes it if it has no files. Someone else's file of that name is left
 * alone, with a warning. The second call may put off a long index that was written a moment ago.
 * Both are collective. */
void mtn_xdmf_index_write(mtn_xdmf_index *index);
void mtn_xdmf_index_refresh(mtn_xdmf_index *index);

/* Removes the link by which an index reaches a file of an awkward name, if it has one. */
void mtn_xdmf_remove_alias(mtn_context *ctx, const char *path);

#endif
