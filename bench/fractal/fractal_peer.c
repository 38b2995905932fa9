/* Times a plain Mandelbrot loop, and saves the counts: SIZE ITERATIONS FILE VECTORS. It iterates
 * 2, 3 or 4 vectors of neighbouring pixels at once, or with 0 is scalar. */
#include "bench.h"
#include <string.h>

#if defined(__AVX512F__)
enum { LANES = 8 };
#elif defined(__AVX__)
enum { LANES = 4 };
#else
enum { LANES = 2 };
#endif
enum { MOST_VECTORS = 4, STEPS_PER_LOOK = 8 };

typedef double reals __attribute__((vector_size(8 * LANES)));
typedef int64_t integers __attribute__((vector_size(8 * LANES)));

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

/* Independent vectors hide the latency of each other's arithmetic. They go on until all their
 * lanes have escaped, which is looked at every few steps. */
__attribute__((always_inline)) static inline void
escape_steps(int vectors, const double *cx, double cy, int iterations, int32_t *counts) {
    reals c[MOST_VECTORS], x[MOST_VECTORS] = {0}, y[MOST_VECTORS] = {0};
    reals xx[MOST_VECTORS] = {0}, yy[MOST_VECTORS] = {0};
    integers survived[MOST_VECTORS] = {0};
    memcpy(c, cx, (size_t)vectors * sizeof *c);
    for (int64_t step = 0, any = 1; step < iterations && any; step += STEPS_PER_LOOK) {
        for (int k = 0; k < STEPS_PER_LOOK; k++)
#pragma GCC unroll 4
            for (int v = 0; v < vectors; v++) {
                y[v] = (2 * x[v]) * y[v] + cy;
                x[v] = (xx[v] - yy[v]) + c[v];
                xx[v] = x[v] * x[v];
                yy[v] = y[v] * y[v];
                survived[v] -= xx[v] + yy[v] <= 4; /* a point that has left never returns */
            }
        integers alive = {0};
        for (int v = 0; v < vectors; v++)
            alive |= xx[v] + yy[v] <= 4;
        any = 0;
        for (int lane = 0; lane < LANES; lane++)
            any |= alive[lane];
    }
    for (int v = 0; v < vectors; v++) {
        const integers step = (survived[v] + 1) & (survived[v] < iterations);
        for (int lane = 0; lane < LANES; lane++)
            counts[v * LANES + lane] = (int32_t)step[lane];
    }
}

static void fill_row(int vectors, int size, const double *cx, double cy, int iterations,
                     int32_t *counts) {
    int i = 0;
    for (; vectors && i + vectors * LANES <= size; i += vectors * LANES)
        if (vectors == 2)
            escape_steps(2, cx + i, cy, iterations, counts + i);
        else if (vectors == 3)
            escape_steps(3, cx + i, cy, iterations, counts + i);
        else
            escape_steps(4, cx + i, cy, iterations, counts + i);
    for (; i < size; i++)
        counts[i] = escape_step(cx[i], cy, iterations);
}

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    const int size = atoi(argv[1]), iterations = atoi(argv[2]), vectors = atoi(argv[4]);
    const size_t pixels = (size_t)size * (size_t)size;
    const double pixel = 2.5 / size;
    int32_t *counts = malloc(pixels * sizeof *counts);
    double *cx = malloc((size_t)size * sizeof *cx);
    if (!counts || !cx)
        abort();
    memset(counts, -1, pixels * sizeof *counts); /* so that no page fault is timed */
    for (int i = 0; i < size; i++)
        cx[i] = -2 + (i + 0.5) * pixel;

    int64_t inside = 0;
    const double start = bench_now();
#pragma omp parallel for schedule(dynamic) reduction(+ : inside)
    for (int j = 0; j < size; j++) {
        int32_t *row = counts + (size_t)j * size;
        fill_row(vectors, size, cx, 1.25 - (j + 0.5) * pixel, iterations, row);
        for (int i = 0; i < size; i++)
            inside += row[i] == 0;
    }
    bench_print("mandelbrot", bench_since(start), (double)inside);

    FILE *file = fopen(argv[3], "wb");
    if (!file || fwrite(counts, sizeof *counts, pixels, file) != pixels || fclose(file) != 0)
        abort();
    free(cx);
    free(counts);
    return MPI_Finalize();
}
