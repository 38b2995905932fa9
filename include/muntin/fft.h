/* Fourier, sine and cosine transforms of a grid's fields, loops over their spectra, and the direct
 * solution of Poisson's equation, with the same bits on any ranks, threads and process grid.
 *
 * A field's sides choose the transform along each axis: Fourier's if it is periodic, and otherwise
 * sines from a side that is MTN_ODD or MTN_FIXED and cosines from one that is MTN_EVEN. The values
 * are those of NumPy's rfftn and fftn and of SciPy's dst and dct: only the backward transform is
 * scaled. In a build without FFTW, mtn_fft_create fails and says so. */
#ifndef MUNTIN_FFT_H
#define MUNTIN_FFT_H

#include <muntin/loop.h>

typedef struct mtn_fft mtn_fft;

typedef struct {
    size_t struct_size;
    bool complex_values; /* the field's components are pairs of a real and an imaginary part */
    int pencils[2];      /* in 3 dimensions, the ranks along y and z; {1, ranks} gives slabs */
} mtn_fft_desc;
#define MTN_FFT(...)                                                                               \
    { .struct_size = sizeof(mtn_fft_desc), __VA_ARGS__ }

/* A transform for fields like `model`, which holds doubles and is not kept. Each component is
 * transformed by itself, and all must have the same kinds of side. `desc` may be NULL. No other
 * thread may use FFTW's planner meanwhile. Collective. */
MTN_API mtn_fft *mtn_fft_create(mtn_field *model, const mtn_fft_desc *desc);

/* Destroys the spectra too. It comes after their loops, and before the grid. Collective. */
MTN_API void mtn_fft_destroy(mtn_fft *fft);

/* The modes, whose ids count with x fastest. An axis has one for each point, but real values have
 * only n / 2 + 1 along their first periodic axis; the others are their conjugates. */
MTN_API mtn_layout *mtn_fft_layout(const mtn_fft *fft);

/* A spectrum of zeros. It has the model's components, and twice as many, real and imaginary parts
 * in turn, if real values have a periodic axis. Collective. */
MTN_API mtn_field *mtn_fft_field(mtn_fft *fft, const char *name);

/* Each sets its first field from its second, which it leaves alone. `field` has the model's
 * location, periodic axes and components. Points that the model's sides hold count as zero, and
 * those that the field's own sides hold keep their values. Collective. */
MTN_API void mtn_fft_forward(mtn_fft *fft, mtn_field *spectrum, const mtn_field *field);
MTN_API void mtn_fft_backward(mtn_fft *fft, mtn_field *field, const mtn_field *spectrum);

/* The modes in slots `first` to end - 1. Muntin makes these, and may add members at the end. */
typedef struct {
    int64_t first, end;
    const double *k[3];      /* by slot, in radians per length; 0 along an axis that is lacking */
    const double *weight;    /* by slot; weight * |mode|^2 adds up to the field's mean square */
    const double *const *in; /* whole arrays; cast those of complex values */
    double *const *out;
    double *const *terms; /* one term a slot, for each of the loop's reductions */
    int64_t step;
    int thread; /* below mtn_threads, for kernels that keep scratch space */
} mtn_modes;

/* Runs on several threads at once. It sets each mode's outputs and terms from its inputs alone. */
typedef void mtn_mode_kernel(const mtn_modes *modes, void *user);

/* A loop over the modes, for any fields on mtn_fft_layout. */
MTN_API mtn_loop *mtn_fft_loop(mtn_fft *fft, mtn_mode_kernel *kernel, void *user);

typedef struct {
    size_t struct_size;
    bool spectral;    /* the Laplacian is -k^2, and not the stencil of 3, 5 or 7 points */
    bool remove_mean; /* of an f that would be refused for it */
} mtn_poisson_desc;
#define MTN_POISSON(...)                                                                           \
    { .struct_size = sizeof(mtn_poisson_desc), __VA_ARGS__ }

/* Solves -laplacian(u) = f to rounding. The sides of u have the model's kinds, and any values
 * unless the solve is spectral. f may be u, and `desc` may be NULL. If no side has a value to hold,
 * u gets a mean of zero, and an f whose mean is more than rounding is refused. Collective. */
MTN_API void mtn_fft_poisson(mtn_fft *fft, const mtn_field *f, mtn_field *u,
                             const mtn_poisson_desc *desc);

#endif
