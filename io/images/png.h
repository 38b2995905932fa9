/* A picture's way to a PNG file, through a spool of raw rows. Both calls are collective. */
#ifndef MTN_IMAGES_PNG_H
#define MTN_IMAGES_PNG_H

#include "spool.h"

enum { MTN_PIXEL_SIZE = 3 };

/* Returns the spool that takes the rows; NULL in a trial or after an error. */
mtn_spool *mtn_png_begin(mtn_context *ctx, const char *path, int64_t width, int64_t height);

/* Turns the spool, which may be NULL, into the picture, and frees it. */
void mtn_png_end(mtn_spool *rows, int64_t width, int64_t height);

#endif
