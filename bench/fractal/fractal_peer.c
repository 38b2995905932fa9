/* Times the plain scalar Mandelbrot loop, and saves the counts: SIZE ITERATIONS FILE. */
#include "bench.h"

static int32_t escape_step(double cx, double cy, int iterations) {
    double x = 0, y = 0;
    for (int step = 1; step <= iterations; step++) {
        const double next_x = (x * x - y * y) + cx;
        y = (2 * x) * y + cy;
        x = next_x;
        if (x * x + y * y > 4)
            return step;
    }
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    const int size = atoi(argv[1]), iterations = atoi(argv[2]);
    const size_t pixels = (size_t)size * (size_t)size;
    const double pixel = 2.5 / size;
    int32_t *counts = malloc(pixels * sizeof *counts);
    if (!counts)
        abort();

    int64_t inside = 0;
    const double start = bench_now();
#pragma omp parallel for schedule(dynamic) reduction(+ : inside)
    for (int j = 0; j < size; j++)
        for (int i = 0; i < size; i++) {
            const int32_t count =
                escape_step(-2 + (i + 0.5) * pixel, 1.25 - (j + 0.5) * pixel, iterations);
            counts[(size_t)j * size + i] = count;
            inside += count == 0;
        }
    bench_print("mandelbrot", bench_since(start), (double)inside);

    FILE *file = fopen(argv[3], "wb");
    if (!file || fwrite(counts, sizeof *counts, pixels, file) != pixels || fclose(file) != 0)
        abort();
    free(counts);
    return MPI_Finalize();
}
