/* Timing and printing, the same for Muntin's side of a benchmark and for the peer's. */
#ifndef BENCH_H
#define BENCH_H

#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

typedef void bench_work(void *user);

/* The time once every rank has arrived. Collective. */
static inline double bench_now(void) {
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Wtime();
}

/* The slowest rank's seconds since a bench_now. Collective. */
static inline double bench_since(double start) {
    double seconds = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

static inline double bench_batch(bench_work *work, void *user, int64_t calls) {
    const double start = bench_now();
    for (int64_t call = 0; call < calls; call++)
        work(user);
    return bench_since(start);
}

static inline int bench_ascending(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Seconds for one call of short, repeatable work: the median of several batches, which together
 * take about `budget` seconds. Finding the batch size warms the caches. Collective. */
static inline double bench_repeat(bench_work *work, void *user, double budget) {
    enum { BATCHES = 7 };
    int64_t calls = 1;
    work(user);
    while (bench_batch(work, user, calls) < 0.5 * budget / BATCHES)
        calls *= 2;
    double seconds[BATCHES];
    for (int batch = 0; batch < BATCHES; batch++)
        seconds[batch] = bench_batch(work, user, calls) / (double)calls;
    qsort(seconds, BATCHES, sizeof *seconds, bench_ascending);
    return seconds[BATCHES / 2];
}

/* The most memory that each rank's process has had resident, added over the ranks. Collective. */
static inline double bench_peak_megabytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    double megabytes = 1024e-6 * (double)usage.ru_maxrss;
    MPI_Allreduce(MPI_IN_PLACE, &megabytes, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return megabytes;
}

/* Hands rank 0's result for one row to bench/run: a cost, such as seconds or bytes, of which less
 * is better, and an answer for the benchmark's module to check. */
static inline void bench_print(const char *row, double cost, double answer) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        printf("sample\t%s\t%.17g\t%.17g\n", row, cost, answer);
    fflush(stdout);
}

/* For a peer on scripts/cluster, where MPICH may hang in MPI_Finalize unless every rank has sent to
 * every other and then paused; mpich_tcp_finalize.c says why. */
static inline int bench_finalize_over_tcp(void) {
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int step = 1; step < ranks; step++)
        MPI_Sendrecv(NULL, 0, MPI_BYTE, (rank + step) % ranks, 0, NULL, 0, MPI_BYTE,
                     (rank - step + ranks) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    usleep(200000);
    return MPI_Finalize();
}

#endif
