/* How both sides time a broadcast from rank 0, on nodes that share a host and so a clock. */
#ifndef BROADCAST_H
#define BROADCAST_H

#include "bench.h"
#include <math.h>
#include <sched.h>
#include <string.h>
#include <time.h>

enum { BROADCAST_MOST_BYTES = 32 << 20, BROADCAST_MOST_CALLS = 101 };

/* Sends rank 0's bytes, and says whether this rank should now have them. */
typedef int broadcast_call(unsigned char *data, int bytes, void *user);

/* MPI_Wait would spin on a core that another node needs. */
static inline void broadcast_wait(MPI_Request *request) {
    for (int done; MPI_Test(request, &done, MPI_STATUS_IGNORE), !done;)
        sched_yield();
}

static inline double broadcast_reduce(double value, MPI_Op op) {
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, op, MPI_COMM_WORLD, &request);
    broadcast_wait(&request);
    return value;
}

static inline double broadcast_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Seconds from an agreed instant until the last rank returns. Ranks that are done sleep for a
 * moment, so that our own messages take no core from those that are not. */
static inline double broadcast_once(broadcast_call *call, void *user, unsigned char *data,
                                    int bytes, int *receives) {
    const double start = broadcast_reduce(broadcast_clock(), MPI_MAX) + 1e-3;
    while (broadcast_clock() < start)
        sched_yield();
    *receives = call(data, bytes, user);
    const double seconds = broadcast_clock() - start;
    nanosleep(&(struct timespec){0, 500000}, NULL);
    return broadcast_reduce(seconds, MPI_MAX);
}

static inline unsigned char broadcast_byte(int at, int turn) {
    return (unsigned char)((at ^ at >> 8 ^ at >> 16) + 2 * turn) | 1;
}

/* Prints the median of the calls after the first, and as the answer how many bytes were wrong. */
static inline void broadcast_time(broadcast_call *call, void *user, unsigned char *data,
                                  int bytes) {
    const int calls = bytes > 1 << 20 ? 1 : bytes > 8 << 10 ? 15 : BROADCAST_MOST_CALLS;
    double seconds[1 + BROADCAST_MOST_CALLS], wrong = 0;
    int rank, receives;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int turn = 0; turn <= calls; turn++) {
        for (int k = 0; k < bytes; k++)
            data[k] = rank == 0 ? broadcast_byte(k, turn) : 0;
        seconds[turn] =
            broadcast_once(call, user, data, turn ? bytes : (int)fmin(bytes, 2 << 20), &receives);
        for (int k = 0; turn && receives && k < bytes; k++)
            wrong += data[k] != broadcast_byte(k, turn);
    }
    qsort(seconds + 1, (size_t)calls, sizeof *seconds, bench_ascending);
    char row[16];
    snprintf(row, sizeof row, "%d", bytes);
    bench_print(row, seconds[1 + calls / 2], broadcast_reduce(wrong, MPI_SUM));
}

/* `sizes` lists bytes, with spaces between. */
static inline void broadcast_time_sizes(broadcast_call *call, void *user, unsigned char *data,
                                        const char *sizes) {
    char *rest;
    for (long bytes; (bytes = strtol(sizes, &rest, 10)) > 0 && bytes <= BROADCAST_MOST_BYTES;
         sizes = rest)
        broadcast_time(call, user, data, (int)bytes);
}

#endif
