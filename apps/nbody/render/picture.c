/* Counts points in pixels as integers, which add up in any order, and then blurs and colours. */
#include "picture.h"

#include <math.h>

enum { SIDE = PICTURE_SIDE, GRAIN = PICTURE_GRAIN, REACH = 24 };

/* A point is a sharp core in a faint halo. Both are Gaussians, so rows and columns blur apart. */
enum { CORE, HALO, GLOWS };

typedef struct {
    const int64_t *counts;
    double weights[GLOWS][REACH + 1], strength[GLOWS], white;
    int64_t first_row;
    mtn_raster *raster;
} canvas;

static void deposit(int64_t *counts, picture_point point) {
    const int64_t right = point.right % GRAIN, down = point.down % GRAIN;
    int64_t *corner = counts + (int64_t)(point.down / GRAIN) * SIDE + point.right / GRAIN;
    corner[0] += (GRAIN - right) * (GRAIN - down);
    corner[1] += right * (GRAIN - down);
    corner[SIDE] += (GRAIN - right) * down;
    corner[SIDE + 1] += right * down;
}

/* Few points are large and white. Of many, each is faint, and only a crowd is white. */
static void choose_exposure(canvas *picture, int64_t total) {
    const double many = (double)total;
    const double widths[GLOWS] = {fmax(0.6, 3 * pow(many, -0.14)), REACH / 3.5};
    for (int glow = 0; glow < GLOWS; glow++)
        for (int k = 0; k <= REACH; k++)
            picture->weights[glow][k] = exp(-0.5 * k * k / (widths[glow] * widths[glow]));
    picture->strength[CORE] = 1.0 / (GRAIN * GRAIN);
    picture->strength[HALO] = picture->strength[CORE] * 0.2 * pow(widths[CORE] / widths[HALO], 2);
    picture->white = 0.7 + pow(many, 0.75) / 150;
}

static void colour(double light, uint8_t pixel[3]) {
    enum { STOPS = 6 };
    static const double ramp[STOPS][3] = {{3, 4, 12},      {28, 38, 110},   {112, 72, 182},
                                          {232, 118, 122}, {255, 200, 120}, {255, 255, 245}};
    const double contrast = 100;
    const double level = fmin(log1p(contrast * light) / log1p(contrast), 1) * (STOPS - 1);
    const int stop = (int)fmin(level, STOPS - 2);
    for (int k = 0; k < 3; k++)
        pixel[k] = (uint8_t)(ramp[stop][k] + (level - stop) * (ramp[stop + 1][k] - ramp[stop][k]));
}

MTN_KERNEL static void add_glow(const canvas *picture, int glow, int64_t row, double light[SIDE]) {
    const double *weights = picture->weights[glow];
    double columns[REACH + SIDE + REACH] = {0};
    for (int k = -REACH; k <= REACH; k++) {
        const double weight = weights[k < 0 ? -k : k] * picture->strength[glow];
        if (row + k >= 0 && row + k < SIDE)
            for (int i = 0; i < SIDE; i++)
                columns[REACH + i] += weight * (double)picture->counts[(row + k) * SIDE + i];
    }
    for (int k = -REACH; k <= REACH; k++)
        for (int i = 0; i < SIDE; i++)
            light[i] += weights[k < 0 ? -k : k] * columns[REACH + i + k];
}

static void paint_rows(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const canvas *picture = user;
    for (int64_t row = picture->first_row + first; row < picture->first_row + end; row++) {
        double light[SIDE] = {0};
        uint8_t pixels[SIDE][3];
        for (int glow = 0; glow < GLOWS; glow++)
            add_glow(picture, glow, row, light);
        for (int i = 0; i < SIDE; i++)
            colour(light[i] / picture->white, pixels[i]);
        mtn_raster_put(picture->raster, row, 1, pixels);
    }
}

void picture_write(mtn_context *ctx, const char *path, int64_t total, int64_t count,
                   const picture_point *points) {
    const int64_t pixels = (int64_t)SIDE * SIDE, rank = mtn_rank(ctx), ranks = mtn_ranks(ctx);
    int64_t *counts = mtn_alloc(ctx, pixels, sizeof *counts);
    for (int64_t k = 0; counts && k < count; k++)
        deposit(counts, points[k]);
    if (!mtn_team_allreduce(ctx, counts, counts, pixels, MTN_INT64, MTN_SUM))
        return;
    canvas picture = {.counts = counts,
                      .first_row = SIDE * rank / ranks,
                      .raster = mtn_raster_png(ctx, path, SIDE, SIDE)};
    choose_exposure(&picture, total);
    mtn_parallel_for(ctx, SIDE * (rank + 1) / ranks - picture.first_row, 16, paint_rows, &picture);
    mtn_raster_close(picture.raster);
    mtn_free(ctx, counts);
}
