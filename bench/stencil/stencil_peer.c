/* Jacobi sweeps as an expert writes them by hand: slabs along z, aligned rows on huge pages, tiles
 * in y, and the halo's planes sent in place while the interior is computed. */
#include "stencil.h"
#include <string.h>
#include <sys/mman.h>

enum { LINE = 8, HUGE_PAGE = 2 << 20 };

typedef struct {
    int64_t n, tile_rows, first, planes, row, plane;
    int below, above;
    double *u, *next; /* at the first cell */
} slab;

static double *make_array(const slab *s, int64_t stagger) {
    size_t size = (size_t)((s->planes + 2) * s->plane + LINE + stagger) * sizeof(double);
    size += -size % HUGE_PAGE;
    double *array = aligned_alloc(HUGE_PAGE, size);
    if (!array)
        abort();
    madvise(array, size, MADV_HUGEPAGE);
    memset(array, 0, size);
    return array + s->plane + s->row + LINE + stagger;
}

static void sweep(const slab *s, int64_t low, int64_t high) {
    const double *restrict u = s->u;
    double *restrict next = s->next;
    const int64_t n = s->n, row = s->row, plane = s->plane;
#pragma omp parallel for collapse(2) schedule(static)
    for (int64_t tile = 0; tile < n; tile += s->tile_rows)
        for (int64_t z = low; z < high; z++)
            for (int64_t y = tile; y < tile + s->tile_rows && y < n; y++) {
                const int64_t start = z * plane + y * row;
#pragma omp simd
                for (int64_t c = start; c < start + n; c++)
                    next[c] = STENCIL_UPDATE(u, c, row, plane);
            }
}

static void take_steps(void *user) {
    slab *s = user;
    const int count = (int)(s->n * s->row);
    for (int step = 0; step < STENCIL_STEPS; step++) {
        MPI_Request requests[4];
        double *top = s->u + (s->planes - 1) * s->plane;
        MPI_Irecv(s->u - s->plane, count, MPI_DOUBLE, s->below, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(top + s->plane, count, MPI_DOUBLE, s->above, 1, MPI_COMM_WORLD, &requests[1]);
        MPI_Isend(top, count, MPI_DOUBLE, s->above, 0, MPI_COMM_WORLD, &requests[2]);
        MPI_Isend(s->u, count, MPI_DOUBLE, s->below, 1, MPI_COMM_WORLD, &requests[3]);
        sweep(s, 1, s->planes - 1);
        MPI_Status statuses[4];
        MPI_Waitall(4, requests, statuses);
        sweep(s, 0, 1);
        sweep(s, s->planes - 1, s->planes);
        double *newest = s->next;
        s->next = s->u;
        s->u = newest;
    }
}

int main(int argc, char **argv) {
    int provided, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    slab s = {.n = strtoll(argv[1], NULL, 10),
              .tile_rows = strtoll(argv[2], NULL, 10),
              .below = rank > 0 ? rank - 1 : MPI_PROC_NULL,
              .above = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL};
    s.first = s.n * rank / ranks;
    s.planes = s.n * (rank + 1) / ranks - s.first;
    s.row = (s.n + 2 + LINE - 1) / LINE * LINE;
    s.plane = s.row * (s.n + 2);
    s.u = make_array(&s, 0);
    s.next = make_array(&s, 21 * (int64_t)LINE);
    for (int64_t x = 0; x < s.n; x++)
        s.next[x] = stencil_mode(x, s.n);
    for (int64_t z = 0; z < s.planes; z++)
        for (int64_t y = 0; y < s.n; y++)
            for (int64_t x = 0; x < s.n; x++)
                s.u[z * s.plane + y * s.row + x] = s.next[x] * s.next[y] * s.next[s.first + z];

    const double seconds = stencil_time(take_steps, &s);
    double sum = 0;
    for (int64_t z = 0; z < s.planes; z++)
        for (int64_t c = z * s.plane; c < z * s.plane + s.n * s.row; c++)
            sum += s.u[c];
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    bench_print("step", seconds, sum);
    bench_print("iterated", seconds, sum);
    MPI_Finalize();
    return 0;
}
