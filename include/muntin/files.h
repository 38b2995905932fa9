/* Reading meshes, fields and matrices, and writing results. Calls are collective unless they say
 * not. A file is written aside and then renamed, so an older one survives any failure. A path that
 * is NULL or empty is refused, and so are an output whose suffix names another format and a file of
 * a later format version than this release's. */
#ifndef MUNTIN_FILES_H
#define MUNTIN_FILES_H

#include <muntin/dense.h>

/* Reads Gmsh's MSH 2.x or 4.1, ASCII or binary, with no rank holding the whole. Physical groups
 * become the mesh's groups; one without a name is named by its number. No file that the context
 * writes may then replace this one. */
MTN_API mtn_mesh *mtn_mesh_read(mtn_context *ctx, const char *path);

/* Fills a field and its ghosts from an HDF5 dataset, named as "FILE.h5:/dataset". FILE alone will
 * do if it has one dataset, or one with the field's name. The shape must be the one that Muntin
 * writes: (z, y, x) on a grid and one row an id elsewhere, and then any components. Numbers are
 * converted; one that is not finite or does not fit is refused, and leaves the field undefined.
 * A field of an adaptive grid is refused. */
MTN_API void mtn_field_read(const char *name, mtn_field *field);

/* Reads the nodes and cells of a result that was written on a mesh. It has no groups, tags are the
 * file's rows, and a pyramid of 14 nodes comes back with 13. */
MTN_API mtn_mesh *mtn_mesh_read_result(mtn_context *ctx, const char *path);

/* Fills a field of doubles on a mesh's nodes, and its ghosts, from the nodal field `name` of a
 * result; NULL stands for the field's own name. A result on the same nodes is copied, and any other
 * is interpolated as by mtn_field_interpolate. */
MTN_API void mtn_field_read_result(const char *path, const char *name, mtn_field *field);

/* Fails now if a file could not be written later, and leaves it as it is. From now on, no input
 * and no other output may be that file. A NULL path stands for the --output file. */
MTN_API void mtn_output_check(mtn_context *ctx, const char *path);

/* Writes fields of one container, with its geometry, as VTKHDF in id order; particles go to a
 * table if the suffix is .csv. The index STEM.xdmf, or STEM.hdf.series for an adaptive grid, goes
 * beside it, or its series' gains it. A non-finite value is an error that names the field and the
 * place, and nothing is written. */
MTN_API void mtn_field_write(const char *path, int count, mtn_field *const *fields);

/* Makes the fields the program's result: their digest goes in the summary, and they are written to
 * the --output file unless that is "none". */
MTN_API void mtn_field_write_result(int count, mtn_field *const *fields);

/* Write a matrix, or a field of doubles as one column, in Matrix Market form. Unknown k of an id is
 * row id * components + k + 1. */
MTN_API void mtn_matrix_write(const char *path, mtn_matrix *matrix);
MTN_API void mtn_field_write_column(const char *path, const mtn_field *vector);

typedef struct mtn_particle_file mtn_particle_file;

/* Counts the particles of a table or of a Gadget snapshot; docs/bodies.md gives the formats.
 * `columns` is NULL, or names a table's columns as in "mass,x,y,z", with "-" for one to ignore. No
 * file that the context writes may then replace this one. It closes the options. */
MTN_API mtn_particle_file *mtn_particle_file_open(mtn_context *ctx, const char *path,
                                                  const char *columns);
MTN_API void mtn_particle_file_close(mtn_particle_file *file);

/* Not collective. */
MTN_API int64_t mtn_particle_file_count(const mtn_particle_file *file);

/* What a file says about its particles as a whole. A table has type 1, and zeros for the rest. */
enum { MTN_PARTICLE_TYPES = 64 };
typedef struct {
    int64_t counts[MTN_PARTICLE_TYPES]; /* by Gadget's type; 0 is gas */
    bool is_snapshot, comoving;
    double time;
    double G;      /* in the file's units; 0 if it states none, and NaN if it states only some */
    double box[3]; /* the sides of its periodic box, or zeros */
    double softenings[MTN_PARTICLE_TYPES]; /* 0 for a type that has none, or several */
} mtn_particle_info;

/* Lasts until the file is closed, and is never NULL. Not collective. */
MTN_API const mtn_particle_info *mtn_particle_file_info(const mtn_particle_file *file);

/* Puts each row's type in a field of one MTN_BYTE. The file stays open. */
MTN_API void mtn_particle_file_read_types(mtn_particle_file *file, mtn_field *types);

/* Makes every output of the particles give a snapshot back: its header and units, its types, and
 * each dataset for which the particles have no field of that name, so make the fields first. The
 * output's time is the snapshot's plus the run's. Checkpoints hold none of this, so a restart calls
 * it too. No particle may then be added or removed. It does nothing for a table, and the file stays
 * open. */
MTN_API void mtn_particle_file_carry(mtn_particle_file *file, mtn_particles *particles);

/* Puts row k in the owned slot of id k, with no rank holding the whole, and closes the file. The
 * fields hold 3, 3 and 1 doubles and one MTN_INT64, and any may be NULL. `labels` gets the file's
 * own ids, or else k. Velocities that the file lacks are 0. Masses that it lacks, negative masses
 * and values that are not finite are refused, and leave the fields undefined. */
MTN_API void mtn_particle_file_read(mtn_particle_file *file, mtn_field *positions,
                                    mtn_field *velocities, mtn_field *masses, mtn_field *labels);

/* Fills the owned slots of a field of any type from a table's columns, one for each component, as
 * in "charge" or "bx,by,bz"; "-" stands for zeros. Call it before mtn_particle_file_read, or close
 * the file yourself. A value that does not fit is refused, and leaves the field undefined. */
MTN_API void mtn_particle_file_columns(mtn_particle_file *file, const char *names,
                                       mtn_field *field);

typedef struct mtn_dense_file mtn_dense_file;

/* Reads only the shape of a Matrix Market, CSV or .npy file, or a dataset named as for
 * mtn_field_read. An array with one axis is a column. With `transpose`, the calls below see the
 * transpose of what the file holds. The --output file is refused, as a result would replace it.
 * It declares and closes options as mtn_dense_create does. */
MTN_API mtn_dense_file *mtn_dense_file_open(mtn_context *ctx, const char *name, bool transpose);
MTN_API void mtn_dense_file_close(mtn_dense_file *file);

/* Not collective. */
MTN_API int64_t mtn_dense_file_rows(const mtn_dense_file *file);
MTN_API int64_t mtn_dense_file_columns(const mtn_dense_file *file);

/* Sets a matrix of the file's shape, with no rank holding the whole, and closes the file. Entries
 * that Matrix Market lists twice are added in the file's order. One that is not finite is refused,
 * and leaves the matrix undefined. */
MTN_API void mtn_dense_file_read(mtn_dense_file *file, mtn_dense *matrix);

typedef struct mtn_dense_result mtn_dense_result;

/* Claims room in the --output file for matrices, each as the row-major dataset /NAME, so that a
 * file which cannot be written is found before they are computed. A .npy file takes one matrix
 * (see mtn_program_desc). */
MTN_API mtn_dense_result *mtn_dense_result_open(int count, mtn_dense *const *matrices);

/* Writes the matrices as they are now, and frees the handle. The first is the program's result, and
 * alone makes its digest. A non-finite entry is an error that names it, and nothing is written. */
MTN_API void mtn_dense_result_write(mtn_dense_result *result);

#endif
