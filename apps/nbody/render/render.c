/* Chooses the view and the steps to draw, and hands the visible bodies to whoever draws them. */
#include "render.h"

#include "picture.h"
#include <limits.h>
#include <math.h>
#include <stdio.h>

enum { DEFAULT_FRAMES = 100, FEW_BODIES = 100 };

/* Through the stream, a frame is its caption and then its points. A caption without a path comes
 * alone, and asks the ranks that draw to meet the others. */
typedef struct {
    int64_t bodies;
    char path[PATH_MAX];
} caption;

renderer render_options(mtn_context *ctx) {
    renderer film = {.all = ctx, .team = ctx};
    film.directory = mtn_option_file(ctx, "render", NULL, "write PNG frames in this directory");
    film.ranks = mtn_option_int(ctx, "render-ranks", 0, "ranks that only draw the frames");
    film.every = mtn_option_int(ctx, "render-every", 0, "steps between frames; else 100 in all");
    film.width = mtn_option_real(ctx, "render-width", 0, "of the view; else it fits the start");
    const struct {
        const char *name;
        double value;
    } details[] = {{"render-ranks", (double)film.ranks},
                   {"render-every", (double)film.every},
                   {"render-width", film.width}};
    mtn_option_mark_control(ctx, "render");
    for (size_t k = 0; k < sizeof details / sizeof *details; k++) {
        mtn_option_mark_control(ctx, details[k].name);
        if (details[k].value < 0)
            mtn_option_refuse(ctx, details[k].name, "must not be negative");
        if (details[k].value > 0 && !film.directory)
            mtn_option_refuse(ctx, details[k].name, "needs --render DIRECTORY");
    }
    if (film.ranks >= mtn_ranks(ctx))
        mtn_option_refuse(ctx, "render-ranks",
                          "leaves none of the %d to simulate; start more ranks", mtn_ranks(ctx));
    return film;
}

static void draw_what_arrives(const renderer *film) {
    int64_t count = 0;
    for (const caption *sent; (sent = mtn_stream_receive(film->stream, sizeof *sent, &count));) {
        caption about = count ? *sent : (caption){0};
        mtn_team_allreduce(film->team, &about, &about, sizeof about / sizeof(int64_t), MTN_INT64,
                           MTN_SUM); /* only one rank's is not zero */
        if (!*about.path) {
            mtn_agree(film->all);
            continue;
        }
        const picture_point *points = mtn_stream_receive(film->stream, sizeof *points, &count);
        if (points)
            picture_write(film->team, about.path, about.bodies, count, points);
    }
    mtn_stream_destroy(film->stream);
}

mtn_context *render_divide(mtn_context *ctx, renderer *film) {
    mtn_options_close(ctx);
    if (film->ranks == 0 || !mtn_agree(ctx))
        return ctx;
    const bool draws = mtn_rank(ctx) >= mtn_ranks(ctx) - film->ranks;
    mtn_context *team = film->team = mtn_team_by_color(ctx, draws);
    const mtn_stream_desc ends =
        MTN_STREAM(.from = draws ? NULL : team, .to = draws ? team : NULL, .depth = 4);
    film->stream = mtn_stream_create(ctx, &ends);
    if (!draws)
        return team;
    draw_what_arrives(film);
    return NULL;
}

static void find_centre_of_mass(const body_set *bodies, double centre[2]) {
    const double(*position)[3] = mtn_field_view(bodies->position);
    const double *mass = mtn_field_view(bodies->mass);
    mtn_tally tallies[3] = {MTN_TALLY(MTN_SUM), MTN_TALLY(MTN_SUM), MTN_TALLY(MTN_SUM)};
    MTN_FOR_OWNED(bodies->layout, slot)
        for (int k = 0; k < 3; k++)
            mtn_tally_add(&tallies[k], 1, &(double){mass[slot] * (k < 2 ? position[slot][k] : 1)});
    double sums[3];
    mtn_tally_reduce(bodies->ctx, 3, tallies, sums);
    for (int axis = 0; axis < 2; axis++)
        centre[axis] = sums[2] > 0 ? sums[axis] / sums[2] : 0;
}

/* All of a few bodies, with room to move; of many, not the stragglers. The geometric mean of the
 * distances hardly feels those. */
static double fitting_width(const body_set *bodies, const double centre[2]) {
    const double(*position)[3] = mtn_field_view(bodies->position);
    mtn_tally tallies[2] = {MTN_TALLY(MTN_MAX), MTN_TALLY(MTN_SUM)};
    MTN_FOR_OWNED(bodies->layout, slot) {
        const double distance = hypot(position[slot][0] - centre[0], position[slot][1] - centre[1]);
        mtn_tally_add(&tallies[0], 1, &distance);
        mtn_tally_add(&tallies[1], distance > 0, &(double){log(distance)});
    }
    double found[2];
    mtn_tally_reduce(bodies->ctx, 2, tallies, found);
    const double farthest = found[0], typical = exp(found[1] / (double)bodies->count);
    if (!(farthest > 0))
        return 1;
    return bodies->count <= FEW_BODIES ? 3.5 * farthest : fmin(2.2 * farthest, 8 * typical);
}

void render_aim(renderer *film, const body_set *bodies, int64_t steps, double end) {
    film->steps = steps;
    film->end = end;
    if (!film->directory || !mtn_ok(bodies->ctx))
        return;
    find_centre_of_mass(bodies, film->centre);
    if (film->width == 0)
        film->width = fitting_width(bodies, film->centre);
    mtn_report(bodies->ctx, "render_width", film->width);
}

static void shoot(const renderer *film, const body_set *bodies) {
    const double places = (PICTURE_SIDE - 1) * PICTURE_GRAIN;
    const double(*position)[3] = mtn_field_view(bodies->position);
    const int64_t owned = mtn_layout_owned(bodies->layout);
    const char *path = mtn_series_path(film->frames);
    picture_point *points = mtn_alloc(bodies->ctx, owned, sizeof *points);
    if (!path || !points)
        return;
    int64_t count = 0;
    for (int64_t slot = 0; slot < owned; slot++) {
        const double right = places * (0.5 + (position[slot][0] - film->centre[0]) / film->width);
        const double down = places * (0.5 - (position[slot][1] - film->centre[1]) / film->width);
        if (right >= 0 && right < places && down >= 0 && down < places)
            points[count++] = (picture_point){(uint16_t)right, (uint16_t)down};
    }
    caption about = {.bodies = bodies->count};
    snprintf(about.path, sizeof about.path, "%s", path);
    if (film->stream) {
        mtn_stream_send(film->stream, mtn_rank(bodies->ctx) == 0, sizeof about, &about);
        mtn_stream_send(film->stream, count, sizeof *points, points);
    } else {
        picture_write(film->team, about.path, about.bodies, count, points);
    }
    mtn_free(bodies->ctx, points);
}

void render_keep(renderer *film, mtn_run *run) {
    mtn_run_keep_real(run, "time_before", &film->time_before);
    if (!film->directory)
        return;
    char stem[PATH_MAX + 8];
    snprintf(stem, sizeof stem, "%s/frame", film->directory);
    film->frames = mtn_run_series(run, stem, ".png");
}

void render_flush(const renderer *film) {
    if (!film->stream)
        return;
    const caption request = {0};
    mtn_stream_send(film->stream, mtn_rank(film->team) == 0, sizeof request, &request);
    mtn_agree(film->all);
}

static double frames_until(const renderer *film, int64_t step, double time) {
    return floor(fmax(DEFAULT_FRAMES * (double)step / (double)film->steps,
                      DEFAULT_FRAMES * time / film->end));
}

void render_step(renderer *film, const body_set *bodies, int64_t step) {
    const double before = film->time_before;
    film->time_before = bodies->time;
    if (!film->directory)
        return;
    mtn_stream_serve(film->stream);
    const bool next = frames_until(film, step, bodies->time) > frames_until(film, step - 1, before);
    if (film->every ? step % film->every == 0 : step == 0 || next)
        shoot(film, bodies);
}

void render_finish(renderer *film, const body_set *bodies) {
    if (film->directory)
        shoot(film, bodies);
    mtn_stream_destroy(film->stream);
}
