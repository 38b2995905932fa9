/* The transform of one line, which is all that FFTW does. */
#ifndef MTN_FFT_LINE_PLAN_H
#define MTN_FFT_LINE_PLAN_H

#include "axis.h"

/* A plan depends on its kind and length alone. mtn_free destroys it. */
typedef struct mtn_line_plan mtn_line_plan;
mtn_line_plan *mtn_line_plan_create(mtn_context *ctx, mtn_series_kind kind, int64_t points,
                                    bool forward);

/* Both lines start on a cache line, and `from` is overwritten. Any thread may call it. */
void mtn_line_plan_run(const mtn_line_plan *plan, double *from, double *to);

#endif
