/* Leapfrog steps as an expert writes them by hand: two arrays, aligned rows on huge pages, tiles in
 * y that stream along z, and slabs whose halos are sent in place while the interior is computed. */
#include "wave.h"
#include <string.h>
#include <sys/mman.h>

enum { LINE = 16, HUGE_PAGE = 2 << 20 };

typedef struct {
    int64_t n, tile_rows, first, planes, row, plane;
    int below, above;
    float *u, *old; /* at the first cell */
} slab;

static float *time_level(const slab *s, const double *mode, int64_t stagger) {
    const int64_t origin = WAVE_HALO * (s->plane + s->row) + LINE + stagger;
    size_t size = (size_t)(s->planes * s->plane + 2 * origin) * sizeof(float);
    size += -size % HUGE_PAGE;
    float *level = aligned_alloc(HUGE_PAGE, size);
    if (!level)
        abort();
    madvise(level, size, MADV_HUGEPAGE);
    level = (float *)memset(level, 0, size) + origin;
    for (int64_t line = 0; line < s->planes * s->n; line++) {
        const int64_t y = line % s->n, z = line / s->n;
        for (int64_t x = 0; x < s->n; x++)
            level[z * s->plane + y * s->row + x] = (float)(mode[x] * mode[y] * mode[s->first + z]);
    }
    return level;
}

static void leap_row(const float *restrict u, float *restrict old, int64_t n, int64_t row,
                     int64_t plane) {
#pragma omp simd aligned(u, old : 64)
    for (int64_t x = 0; x < n; x++)
        old[x] = WAVE_UPDATE(u, old, x, row, plane);
}

static void sweep(const slab *s, int64_t low, int64_t high) {
    const int64_t tiles = (s->n + s->tile_rows - 1) / s->tile_rows;
#pragma omp parallel for collapse(2) schedule(static)
    for (int64_t tile = 0; tile < tiles; tile++)
        for (int64_t z = low; z < high; z++)
            for (int64_t y = tile * s->n / tiles; y < (tile + 1) * s->n / tiles; y++) {
                const int64_t start = z * s->plane + y * s->row;
                leap_row(s->u + start, s->old + start, s->n, s->row, s->plane);
            }
}

static void take_steps(void *user) {
    slab *s = user;
    const int count = (int)(WAVE_HALO * s->plane);
    const int64_t low = s->below == MPI_PROC_NULL ? 0 : WAVE_HALO;
    const int64_t high = s->planes - (s->above == MPI_PROC_NULL ? 0 : WAVE_HALO);
    for (int step = 0; step < STENCIL_STEPS; step++) {
        float *newest = s->old, *end = s->u + s->planes * s->plane;
        MPI_Request halo[4];
        MPI_Status statuses[4];
        MPI_Irecv(s->u - count, count, MPI_FLOAT, s->below, 0, MPI_COMM_WORLD, &halo[0]);
        MPI_Irecv(end, count, MPI_FLOAT, s->above, 1, MPI_COMM_WORLD, &halo[1]);
        MPI_Isend(end - count, count, MPI_FLOAT, s->above, 0, MPI_COMM_WORLD, &halo[2]);
        MPI_Isend(s->u, count, MPI_FLOAT, s->below, 1, MPI_COMM_WORLD, &halo[3]);
        sweep(s, low, high);
        MPI_Waitall(4, halo, statuses);
        sweep(s, 0, low);
        sweep(s, high, s->planes);
        s->old = s->u;
        s->u = newest;
    }
}

static double height_of(const slab *s, const double *probe) {
    double sum = 0;
    for (int64_t z = 0; z < s->planes; z++)
        for (int64_t y = 0; y < s->n; y++)
            for (int64_t x = 0; x < s->n; x++)
                sum +=
                    s->u[z * s->plane + y * s->row + x] * probe[x] * probe[y] * probe[s->first + z];
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

int main(int argc, char **argv) {
    int level, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int64_t n = strtoll(argv[1], NULL, 10), first = n * rank / ranks;
    slab s = {n,
              strtoll(argv[2], NULL, 10),
              first,
              n * (rank + 1) / ranks - first,
              .row = (n + WAVE_HALO + LINE - 1) / LINE * LINE,
              .below = rank > 0 ? rank - 1 : MPI_PROC_NULL,
              .above = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL};
    s.plane = s.row * (n + 2 * WAVE_HALO + 1); /* an odd number of rows spreads over the cache */
    double mode[n], probe[n];
    for (int64_t index = 0; index < n; index++) {
        mode[index] = wave_mode(index);
        probe[index] = wave_probe(index, n);
    }
    s.u = time_level(&s, mode, 0);
    s.old = time_level(&s, mode, 21 * (int64_t)LINE);
    const double seconds = stencil_time(take_steps, &s);
    bench_print("wave", seconds, height_of(&s, probe));
    return MPI_Finalize();
}
