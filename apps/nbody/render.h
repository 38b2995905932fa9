/* Frames of a run, drawn by the ranks that simulate or by a team of their own. */
#ifndef NBODY_RENDER_H
#define NBODY_RENDER_H

#include "bodies.h"

typedef struct {
    const char *directory; /* NULL for no frames */
    int64_t ranks, every;
    double width, centre[2];
    mtn_context *team; /* this rank's */
    mtn_stream *stream;
    int64_t steps, last_frame; /* of the run; and the last frame's count, which only grows */
    double end;
} renderer;

/* Declares --render, --render-ranks, --render-every and --render-width. */
renderer render_options(mtn_context *ctx);

/* Closes the options, and returns the context on which to simulate. The ranks that only draw return
 * NULL, after the last frame. Collective. */
mtn_context *render_divide(mtn_context *ctx, renderer *film);

/* The rest are collective over the simulation. This fixes the view by the bodies as they start. The
 * run ends after `steps` or at the time `end`. */
void render_aim(renderer *film, const body_set *bodies, int64_t steps, double end);

/* Draws the bodies if a frame is due. */
void render_step(renderer *film, const body_set *bodies, int64_t step);

/* Draws the last frame, and waits until the others have taken theirs. */
void render_finish(renderer *film, const body_set *bodies, int64_t step);

#endif
