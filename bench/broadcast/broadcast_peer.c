/* MPI's own broadcasts, or one transfer: broadcast_peer CALL SIZES, where the call is MPI_Bcast,
 * MPI_Barrier+MPI_Bcast, MPI_Ibcast or MPI_Send. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "broadcast.h"
#include <dlfcn.h>

/* MPICH's blocking calls spin on this function of UCX. With more nodes than cores that would cost
 * them a time slice for each message, so here it gives way when idle, as Muntin's waits do. */
unsigned ucp_worker_progress(void *worker);
static int gives_way;

unsigned ucp_worker_progress(void *worker) {
    static unsigned (*original)(void *);
    if (!original)
        *(void **)&original = dlsym(RTLD_NEXT, __func__);
    const unsigned events = original(worker);
    if (gives_way && events == 0)
        sched_yield();
    return events;
}

static int through_mpi(unsigned char *data, int bytes, void *user) {
    const char *call = user;
    int rank;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (strcmp(call, "MPI_Ibcast") == 0) {
        MPI_Ibcast(data, bytes, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
        broadcast_wait(&request);
        return 1;
    }
    const int to_all = strcmp(call, "MPI_Send") != 0;
    gives_way = 1;
    if (strcmp(call, "MPI_Barrier+MPI_Bcast") == 0)
        MPI_Barrier(MPI_COMM_WORLD);
    if (to_all)
        MPI_Bcast(data, bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
    else if (rank == 0)
        MPI_Send(data, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    else if (rank == 1)
        MPI_Recv(data, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    gives_way = 0;
    return to_all || rank == 1;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    unsigned char *data = malloc(BROADCAST_MOST_BYTES);
    broadcast_time_sizes(through_mpi, argv[1], data, argv[2]);
    free(data);
    return bench_finalize_over_tcp();
}
