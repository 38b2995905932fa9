/* FFTW's own MPI transform, with measured plans and transposed output: fft_peer SIZE in|out WISDOM.
 * FFTW does not scale, so a field would overflow. Zeros are timed, and the wave is checked after.
 */
#include "fft.h"
#include <fftw3-mpi.h>
#include <string.h>

typedef struct {
    fftw_plan forth, back;
} plans;

static void forth_and_back(void *user) {
    const plans *both = user;
    fftw_execute(both->forth);
    fftw_execute(both->back);
}

static double sum_of_squares(const double *values, ptrdiff_t rows, ptrdiff_t length,
                             ptrdiff_t stride) {
    double sum = 0;
    for (ptrdiff_t row = 0; row < rows; row++)
        for (ptrdiff_t i = 0; i < length; i++)
            sum += values[row * stride + i] * values[row * stride + i];
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    fftw_mpi_init();
    const ptrdiff_t n = atol(argv[1]), row = 2 * (n / 2 + 1);
    ptrdiff_t planes, first, turned_planes, turned_first;
    const ptrdiff_t size = fftw_mpi_local_size_3d_transposed(
        n, n, n / 2 + 1, MPI_COMM_WORLD, &planes, &first, &turned_planes, &turned_first);
    double *u = fftw_alloc_real(2 * size);
    fftw_complex *spectrum = strcmp(argv[2], "in") ? fftw_alloc_complex(size) : (fftw_complex *)u;
    fftw_import_wisdom_from_filename(argv[3]); /* if an earlier round has written it */
    const unsigned flags = FFTW_MEASURE | FFTW_DESTROY_INPUT;
    plans both = {fftw_mpi_plan_dft_r2c_3d(n, n, n, u, spectrum, MPI_COMM_WORLD,
                                           flags | FFTW_MPI_TRANSPOSED_OUT),
                  fftw_mpi_plan_dft_c2r_3d(n, n, n, spectrum, u, MPI_COMM_WORLD,
                                           flags | FFTW_MPI_TRANSPOSED_IN)};
    fftw_mpi_gather_wisdom(MPI_COMM_WORLD);
    if (first == 0)
        fftw_export_wisdom_to_filename(argv[3]);
    memset(u, 0, 2 * size * sizeof *u);
    const double seconds = bench_repeat(forth_and_back, &both, FFT_SECONDS);

    for (ptrdiff_t k = 0; k < planes; k++)
        for (ptrdiff_t j = 0; j < n; j++)
            for (ptrdiff_t i = 0; i < n; i++)
                u[(k * n + j) * row + i] = fft_wave(i, j, first + k, n);
    const double points = (double)(n * n * n);
    fftw_execute(both.forth);
    const double modes = sum_of_squares((double *)spectrum, turned_planes * n, row, row);
    fftw_execute(both.back);
    bench_print("real", seconds,
                (sum_of_squares(u, planes * n, n, row) / points + modes) / (points * points));
    return MPI_Finalize();
}
