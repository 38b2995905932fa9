/* Reading meshes and fields, and writing results. Every call is collective. A file is written aside
 * and then renamed, so an older one survives any failure. */
#ifndef MUNTIN_FILES_H
#define MUNTIN_FILES_H

#include <muntin/base.h>

/* Reads Gmsh's MSH 2.x or 4.1, ASCII or binary, with no rank holding the whole. Physical groups
 * become the mesh's groups; one without a name is named by its number. */
MTN_API mtn_mesh *mtn_read_gmsh(mtn_context *ctx, const char *path);

/* Fills a field and its ghosts from an HDF5 dataset, named as "FILE.h5:/dataset". FILE alone will
 * do if it has one dataset, or one with the field's name. The shape must be the one that Muntin
 * writes: (z, y, x) on a grid and one row an id elsewhere, and then any components. Numbers are
 * converted; one that is not finite or does not fit is refused, and leaves the field undefined. */
MTN_API void mtn_read_field(const char *name, mtn_field *field);

/* Writes fields of one container, with its geometry, as VTKHDF in id order. A non-finite value is
 * an error that names the field and the place, and nothing is written. */
MTN_API void mtn_write_fields(const char *path, int count, mtn_field *const *fields);

/* Makes the fields the program's result: their digest goes in the summary, and they are written to
 * the --output file unless that is "none". */
MTN_API void mtn_write_result(int count, mtn_field *const *fields);

/* Write a matrix, or a field of doubles as one column, in Matrix Market form. Unknown k of an id is
 * row id * components + k + 1. */
MTN_API void mtn_write_matrix_market(const char *path, mtn_matrix *matrix);
MTN_API void mtn_write_vector_market(const char *path, const mtn_field *vector);

#endif
