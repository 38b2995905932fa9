/* The inside of a distributed transform. */
#ifndef MTN_FFT_H
#define MTN_FFT_H

#include "lines.h"
#include <muntin/fft.h>
#include <muntin/transfer.h>

/* A transfer that makes the lines along some axis whole, or else the transforms of those lines. */
typedef struct {
    mtn_layout *ends[2];
    int64_t doubles[2]; /* in a slot */
    mtn_transfer *transfer;
    mtn_lines lines;
    bool in_place;
} mtn_fft_step;

enum { MTN_FFT_MOST_STEPS = 6 };

struct mtn_fft {
    mtn_context *ctx;
    mtn_grid *grid;
    mtn_fft_axis axes[3];
    int step_count;
    mtn_fft_step steps[MTN_FFT_MOST_STEPS]; /* forward; each owns the layout that it leads to */
    mtn_layout *layouts[2];                 /* of the points and of the modes */
    int components[2];
    int64_t work_size; /* in doubles */
    double *work[2];   /* made on first use */

    double *wavenumbers[3], *weights[3]; /* of this rank's modes along each axis */

    /* For Poisson's equation. */
    mtn_field *potential; /* made on first use */
    mtn_kept_number *largest_load;
};

/* pencils.c. Adds the steps. Sizes that are both zero are chosen. Collective. */
void mtn_fft_make_steps(mtn_fft *fft, const int pencils[2]);

/* spectrum.c */
extern const mtn_container_type mtn_spectrum_type;
void mtn_spectrum_tabulate(mtn_fft *fft);

/* fft.c. Refuses a field that is not as that end of the transform needs it. */
bool mtn_fft_fits(const mtn_fft *fft, int end, const mtn_field *field, const char *call);

#endif
