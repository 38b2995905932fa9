/* Rasters: arrays of height x width values that no rank need hold. Each rank and thread hands over
 * the rows that it made.
 *
 * Opening is collective, and closes the options. It refuses a path that cannot be written, or a
 * size that the disk has no room for, so open a raster before the work. */
#ifndef MUNTIN_RASTER_H
#define MUNTIN_RASTER_H

#include <muntin/base.h>

typedef struct mtn_raster mtn_raster;

/* The program's result: the dataset /NAME of the --output file, unless that is "none". Its digest,
 * which goes in the summary, is that of a field with the ids row * width + column. */
MTN_API mtn_raster *mtn_raster_result(mtn_context *ctx, const char *name, mtn_type type,
                                      int64_t width, int64_t height);

/* A picture of three bytes a pixel (red, green, blue), with row 0 at the top. Until it is closed,
 * it takes that much room in scratch files beside `path`. */
MTN_API mtn_raster *mtn_raster_png(mtn_context *ctx, const char *path, int64_t width,
                                   int64_t height);

/* Hands over `rows` whole rows, one after another in `values`. Any thread of any rank may call it,
 * at once and in any order. A value that is not finite is an error. */
MTN_API void mtn_raster_put(mtn_raster *raster, int64_t first_row, int64_t rows,
                            const void *values);

/* Puts the file in place and frees the handle. Each row must have been put exactly once. After any
 * error, or without this call, an older file stays as it was. Collective. */
MTN_API void mtn_raster_close(mtn_raster *raster);

#endif
