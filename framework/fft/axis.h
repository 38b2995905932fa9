/* Which transform an axis gets from its sides, and the wavenumbers that follow. */
#ifndef MTN_FFT_AXIS_H
#define MTN_FFT_AXIS_H

#include "grid.h"

/* The last two go from real to complex values and from complex to complex. */
typedef enum {
    MTN_COSINE_1,
    MTN_COSINE_2,
    MTN_COSINE_3,
    MTN_COSINE_4,
    MTN_SINE_1,
    MTN_SINE_2,
    MTN_SINE_3,
    MTN_SINE_4,
    MTN_FOURIER_REAL,
    MTN_FOURIER
} mtn_series_kind;

typedef struct {
    mtn_series_kind kind;
    int64_t points, modes;
    int64_t skipped, count; /* the points that no side holds; any other's mode is zero */
    int64_t period;         /* in cells, of the field with its mirror images */
    double first_wave;      /* how many waves of mode 0 fit in that */
    double spacing;
} mtn_fft_axis;

/* Refuses sides that have no transform. */
mtn_fft_axis mtn_fft_axis_of(const mtn_field *field, int axis, bool complex_values);

double mtn_fft_wavenumber(const mtn_fft_axis *axis, int64_t mode);

/* The mode's factor in Parseval's sum. */
double mtn_fft_weight(const mtn_fft_axis *axis, int64_t mode);

#endif
