/* The transforms of all of a brick's lines along one axis. */
#ifndef MTN_FFT_LINES_H
#define MTN_FFT_LINES_H

#include "line_plan.h"

/* The two ends of a transform. What is listed by direction is listed by the end that it leads to.
 */
enum { MTN_POINTS, MTN_MODES };

typedef struct {
    mtn_context *ctx;
    int axis;
    int64_t skipped;              /* values at the start of a line that are zero */
    int64_t counts[2], totals[2]; /* values of a line, without and with the zeros at its ends */
    int widths[2];                /* doubles in a value */
    int64_t per_slot;             /* lines through a slot */
    double scale;                 /* of the way back */
    mtn_line_plan *plans[2];
    int threads;
    int64_t batch, pitch; /* lines that a thread takes at once, and doubles from one to the next */
    double *room;
} mtn_lines;

/* For a brick that holds whole lines, and has `doubles` in a slot before the transform. */
mtn_lines mtn_lines_create(mtn_context *ctx, const mtn_fft_axis *along, int axis,
                           const mtn_brick *brick, int64_t doubles);
void mtn_lines_free(mtn_lines *lines);

typedef struct {
    double *values;
    mtn_brick brick;
} mtn_brick_array;

/* The two arrays may be one, if their bricks are alike. */
void mtn_lines_transform(const mtn_lines *lines, int end, mtn_brick_array to, mtn_brick_array from);

#endif
