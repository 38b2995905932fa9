/* Times a plain vectorised dot product, whose bits change with the layout: ENTRIES BUDGET. */
#include "sum.h"
#include <sys/mman.h>

typedef struct {
    int64_t count;
    double *x, *y, result;
} product;

/* Several vectors of partial sums, so that no addition waits for the one before. */
enum { LANES = 32 };

enum { HUGE_PAGE = 2 << 20 };

static void multiply(void *user) {
    product *dot = user;
    const double *x = dot->x, *y = dot->y;
    const int64_t whole = dot->count / LANES * LANES;
    double sum = 0;
#pragma omp parallel reduction(+ : sum)
    {
        double partial[LANES] = {0};
#pragma omp for schedule(static) nowait
        for (int64_t i = 0; i < whole; i += LANES)
#pragma omp simd
            for (int lane = 0; lane < LANES; lane++)
                partial[lane] += x[i + lane] * y[i + lane];
        for (int lane = 0; lane < LANES; lane++)
            sum += partial[lane];
    }
    for (int64_t i = whole; i < dot->count; i++)
        sum += x[i] * y[i];
    MPI_Allreduce(&sum, &dot->result, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

/* On huge pages, as Muntin's fields are. */
static double *vector(int64_t first, int64_t count, double value(int64_t id)) {
    const size_t size = ((size_t)count * sizeof(double) / HUGE_PAGE + 1) * HUGE_PAGE;
    double *values = aligned_alloc(HUGE_PAGE, size);
    if (!values)
        abort();
    madvise(values, size, MADV_HUGEPAGE);
#pragma omp parallel for schedule(static)
    for (int64_t i = 0; i < count; i++)
        values[i] = value(first + i);
    return values;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    int provided, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int64_t entries = atoll(argv[1]), first = sum_first(entries, rank, ranks);
    const int64_t count = sum_first(entries, rank + 1, ranks) - first;
    product dot = {count, vector(first, count, sum_x), vector(first, count, sum_y), 0};
    const double seconds = bench_repeat(multiply, &dot, atof(argv[2]));
    bench_print("dot", seconds, dot.result);
    free(dot.x);
    free(dot.y);
    return MPI_Finalize();
}
