/* Frames of a run, drawn by the ranks that simulate or by a team of their own. */
#ifndef NBODY_RENDER_H
#define NBODY_RENDER_H

#include "bodies.h"

typedef struct {
    const char *directory; /* NULL for no frames */
    int64_t ranks, every;
    double width, centre[2];
    mtn_context *all, *team; /* every rank, and this rank's team */
    mtn_stream *stream;
    mtn_series *frames;
    int64_t steps;
    double end, time_before; /* of the run, and at the step before */
} renderer;

/* Declares --render, --render-ranks, --render-every and --render-width. */
renderer render_options(mtn_context *ctx);

/* Closes the options, and returns the context on which to simulate. The ranks that only draw return
 * NULL, after the last frame. Collective. */
mtn_context *render_divide(mtn_context *ctx, renderer *film);

/* The rest are collective over the simulation. This fixes the view by the bodies as they start. The
 * run ends after `steps` or at the time `end`. */
void render_aim(renderer *film, const body_set *bodies, int64_t steps, double end);

/* Gives the run the series of frames, and has checkpoints keep what decides which are drawn. */
void render_keep(renderer *film, mtn_run *run);

/* Waits until the frames so far are in their files. */
void render_flush(const renderer *film);

/* Draws the bodies if a frame is due. */
void render_step(renderer *film, const body_set *bodies, int64_t step);

/* Draws the last frame, and waits until the others have taken theirs. */
void render_finish(renderer *film, const body_set *bodies);

#endif
