/* A picture's way to a PNG file, through a scratch file of raw rows. Both calls are collective. */
#ifndef MTN_RASTER_PNG_H
#define MTN_RASTER_PNG_H

#include "staging.h"

enum { MTN_PIXEL_SIZE = 3 };

/* Returns the scratch file, which any thread may write; NULL in a trial or after an error. */
mtn_staged *mtn_png_begin(mtn_context *ctx, const char *path, int64_t width, int64_t height);

/* Turns the scratch file, which may be NULL, into the picture, and frees it. */
void mtn_png_end(mtn_staged *scratch, const char *path, int64_t width, int64_t height);

#endif
