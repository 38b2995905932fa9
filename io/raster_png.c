/* Streams a scratch file of raw rows through libpng on rank 0. */
#include "raster_png.h"

#include <errno.h>
#include <png.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* By default libpng, and so most viewers, refuse a longer side. */
enum { LONGEST_SIDE = 1000000 };

mtn_staged *mtn_png_begin(mtn_context *ctx, const char *path, int64_t width, int64_t height) {
    if (width > LONGEST_SIDE || height > LONGEST_SIDE)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s cannot be %lld x %lld: a side has at most %d pixels", path,
                 (long long)width, (long long)height, LONGEST_SIDE);
    mtn_spare_others(ctx, path, "the picture");
    mtn_staged *scratch = mtn_stage(ctx, path);
    mtn_staged_reserve(scratch, MTN_PIXEL_SIZE * width * height);
    return scratch;
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size) {
    mtn_staged *file = png_get_io_ptr(png);
    mtn_staged_write(file, file->size, bytes, (int64_t)size);
    file->size += (int64_t)size;
}

static void flush_nothing(png_structp png) {
    (void)png;
}

static void give_up(png_structp png, png_const_charp cause) {
    const mtn_staged *file = png_get_error_ptr(png);
    mtn_fail(file->ctx, MTN_FAILED, "cannot write %s: %s", file->path, cause);
    png_longjmp(png, 1);
}

static void stream_rows(png_structp png, png_infop info, FILE *raw, png_bytep row, int64_t width,
                        int64_t height) {
    const mtn_staged *file = png_get_io_ptr(png);
    if (setjmp(png_jmpbuf(png)))
        return;
    png_set_IHDR(png, info, (png_uint_32)width, (png_uint_32)height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* Every other rank waits for this one, so speed counts for more than size. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_level(png, 1);
    png_set_compression_buffer_size(png, 1 << 18);
    png_write_info(png, info);
    for (int64_t done = 0; done < height; done++) {
        if (fread(row, MTN_PIXEL_SIZE, (size_t)width, raw) != (size_t)width)
            png_error(png, "its scratch file cannot be read back");
        png_write_row(png, row);
        if (!mtn_ok(file->ctx))
            return;
    }
    png_write_end(png, info);
}

static void encode(mtn_staged *file, FILE *raw, int64_t width, int64_t height) {
    png_bytep row = mtn_alloc(file->ctx, width, MTN_PIXEL_SIZE);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, file, give_up, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, file, write_bytes, flush_nothing);
    if (row && info)
        stream_rows(png, info, raw, row, width, height);
    else
        mtn_fail(file->ctx, MTN_FAILED, "cannot write %s: libpng did not start", file->path);
    png_destroy_write_struct(&png, &info);
    mtn_free(file->ctx, row);
}

void mtn_png_end(mtn_staged *scratch, const char *path, int64_t width, int64_t height) {
    if (!scratch)
        return;
    mtn_context *ctx = scratch->ctx;
    /* Only another node needs the rows flushed to see them. */
    if (ctx->node_ranks < ctx->ranks && fsync(scratch->descriptor) != 0)
        mtn_fail(ctx, MTN_FAILED, "cannot write %s: %s", path, strerror(errno));
    if (!mtn_agree(ctx))
        return;
    FILE *raw = ctx->rank == 0 ? fopen(scratch->aside, "rb") : NULL;
    if (ctx->rank == 0 && !raw)
        mtn_fail(ctx, MTN_FAILED, "cannot read %s back: %s", scratch->aside, strerror(errno));
    /* The open rows outlive their name, which the picture takes over. */
    mtn_staged_discard(scratch);
    mtn_staged *file = mtn_stage(ctx, path);
    if (file && raw)
        encode(file, raw, width, height);
    if (raw)
        fclose(raw);
    mtn_staged_commit(file);
}
