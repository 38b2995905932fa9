/* Puts a result and a picture, with the rows dealt out backwards to ranks and threads. */
#include <math.h>
#include <muntin.h>

static void put_row(mtn_context *ctx, mtn_raster *result, mtn_raster *picture, int64_t row,
                    int64_t width, const double line[2], bool spoilt) {
    float *values = mtn_alloc(ctx, width, sizeof *values);
    unsigned char *pixels = mtn_alloc(ctx, width, 3);
    for (int64_t column = 0; pixels && column < width; column++) {
        values[column] = spoilt ? NAN : (float)(line[0] + line[1] * (double)(row * width + column));
        pixels[3 * column] = (unsigned char)row;
        pixels[3 * column + 1] = (unsigned char)column;
        pixels[3 * column + 2] = (unsigned char)(row * column);
    }
    mtn_raster_put(result, row, 1, values);
    mtn_raster_put(picture, row, 1, pixels);
    mtn_free(ctx, values);
    mtn_free(ctx, pixels);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    int64_t size[] = {37, 23};
    double line[] = {0, 1};
    mtn_option_sizes(ctx, "size", 2, size, "width and height");
    mtn_option_reals(ctx, "line", 2, line, "the value at id 0, and its slope");
    const char *path = mtn_option_file(ctx, "png", "picture.png", "the picture");
    const int64_t skipped = mtn_option_int(ctx, "skip", -1, "a row to leave out");
    const int64_t extra = mtn_option_int(ctx, "extra", -1, "a row that rank 0 puts as well");
    const int64_t spoilt = mtn_option_int(ctx, "spoil", -1, "a row of NaNs");
    mtn_raster *result = mtn_raster_result(ctx, "ramp", MTN_FLOAT, size[0], size[1]);
    mtn_raster *picture = mtn_raster_png(ctx, path, size[0], size[1]);
    const int64_t last = picture ? size[1] - 1 - mtn_rank(ctx) : -1;
    const int ranks = picture ? mtn_ranks(ctx) : 1;
#pragma omp parallel for schedule(dynamic) num_threads(3)
    for (int64_t row = last; row >= 0; row -= ranks)
        if (row != skipped)
            put_row(ctx, result, picture, row, size[0], line, row == spoilt);
    if (extra >= 0 && mtn_rank(ctx) == 0)
        put_row(ctx, result, picture, extra, size[0], line, false);
    mtn_raster_close(result);
    mtn_raster_close(picture);
    return mtn_finish(ctx);
}
