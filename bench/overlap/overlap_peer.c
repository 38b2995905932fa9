/* Two ranks swap a face of doubles with plain MPI, and do nothing else: overlap_peer COUNT. */
#include "bench.h"

typedef struct {
    int peer, count;
    double *sent, *received;
} faces;

static void swap(void *user) {
    const faces *own = user;
    MPI_Sendrecv(own->sent, own->count, MPI_DOUBLE, own->peer, 0, own->received, own->count,
                 MPI_DOUBLE, own->peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int count = (int)strtol(argv[1], NULL, 10);
    double *values = calloc(2 * (size_t)count, sizeof *values), sum = 0;
    faces own = {1 - rank, count, values, values + count};
    for (int k = 0; k < count; k++)
        own.sent[k] = k;
    const double seconds = bench_repeat(swap, &own, 1);
    for (int k = 0; k < count; k++)
        sum += own.received[k];
    bench_print("swap", seconds, sum);
    free(values);
    return bench_finalize_over_tcp();
}
