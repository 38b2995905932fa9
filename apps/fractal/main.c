/* muntin-fractal: escape counts of z <- z^power + c, with each row a task of a farm. */
#include "colour.h"
#include "settings.h"
#include <fenv.h>
#include <string.h>

/* One thread's own. */
typedef struct {
    orbit_strip strip;
    int32_t *counts;
    uint8_t *colours;
} workspace;

typedef struct {
    settings chosen;
    palette palette;
    workspace *workspaces;
    mtn_raster *counts, *picture;
} drawing;

MTN_KERNEL static void place_strip(const settings *chosen, int64_t row, int first,
                                   orbit_strip *strip) {
    const double left = chosen->left, across = (chosen->right - left) / (double)chosen->width;
    const double down = (chosen->top - chosen->bottom) / (double)chosen->height;
    strip->pixels =
        chosen->width - first < STRIP_PIXELS ? (int)chosen->width - first : STRIP_PIXELS;
    strip->y = chosen->top - ((double)row + 0.5) * down;
    for (int i = 0; i < STRIP_PIXELS; i++)
        strip->x[i] = left + ((double)first + i + 0.5) * across;
}

MTN_KERNEL static double count_zeros(const int32_t *counts, int64_t width) {
    int32_t zeros = 0;
    for (int64_t i = 0; i < width; i++)
        zeros += counts[i] == 0;
    return zeros;
}

static void draw_row(mtn_task *task, void *user) {
    const drawing *job = user;
    const settings *chosen = &job->chosen;
    workspace *mine = &job->workspaces[task->thread];
    orbit_strip *strip = &mine->strip;
    for (int64_t first = 0; first < chosen->width; first += STRIP_PIXELS) {
        place_strip(chosen, task->number, (int)first, strip);
        mtn_task_serve(task);
        chosen->follow(&chosen->rule, strip);
        memcpy(mine->counts + first, strip->count, (size_t)strip->pixels * sizeof *strip->count);
        if (job->picture)
            colour_strip(&job->palette, &chosen->rule, strip, mine->colours + 3 * first);
    }
    task->terms[0] = count_zeros(mine->counts, chosen->width);
    mtn_raster_put(job->counts, task->number, 1, mine->counts);
    if (job->picture)
        mtn_raster_put(job->picture, task->number, 1, mine->colours);
}

static workspace *workspaces_create(mtn_context *ctx, const settings *chosen) {
    workspace *all = mtn_alloc(ctx, mtn_threads(ctx), sizeof *all);
    for (int thread = 0; all && thread < mtn_threads(ctx); thread++) {
        all[thread].counts = mtn_alloc(ctx, chosen->width, sizeof(int32_t));
        all[thread].colours = mtn_alloc(ctx, chosen->png ? chosen->width : 0, 3);
    }
    return all;
}

int main(int argc, char **argv) {
    const mtn_program_desc program =
        MTN_PROGRAM(.purpose =
                        "Draws Mandelbrot and Julia sets of z^power + c, for any real power.",
                    .output_suffix = ".h5");
    fesetenv(FE_DFL_ENV); /* no traps: an orbit that has escaped may overflow */
    mtn_context *ctx = mtn_start_program(&argc, &argv, &program);
    drawing job = {.chosen = settings_read(ctx)};
    const settings *chosen = &job.chosen;

    const mtn_farm_desc rows =
        MTN_FARM(.tasks = chosen->height, .kernel = draw_row, .user = &job, .sums = 1);
    mtn_farm *farm = mtn_farm_create(ctx, &rows);
    job.counts = mtn_raster_result(ctx, "iterations", MTN_INT32, chosen->width, chosen->height);
    if (chosen->png)
        job.picture = mtn_raster_png(ctx, chosen->png, chosen->width, chosen->height);
    palette_fill(&job.palette);
    job.workspaces = workspaces_create(ctx, chosen);
    settings_report(ctx, chosen);

    mtn_farm_run(farm);
    const double inside = mtn_farm_sum(farm, 0);
    if (mtn_ok(ctx))
        mtn_report_int(ctx, "inside", (int64_t)inside);
    mtn_raster_close(job.counts);
    if (chosen->png)
        mtn_raster_close(job.picture);
    return mtn_finish(ctx);
}
