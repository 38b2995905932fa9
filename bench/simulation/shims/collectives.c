/* MPI's nonblocking collectives. SMPI's own send from every rank to every other, and its barrier
 * lets ranks leave before all have come.
 *
 * The barrier and the broadcast overlap other work, so they are schedules: dissemination, and a
 * binomial tree. The library waits for each of the rest at once, so they block. */
#include "simulation.h"

#include <simgrid/host.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COMMS = 64 };

typedef struct {
    MPI_Comm comm;
    int calls;
} counter;

static counter *counter_of(MPI_Comm comm) {
    static counter counters[SIM_MOST_RANKS][MOST_COMMS];
    counter *mine = counters[sim_index()], *unused = NULL;
    for (counter *each = mine; each < mine + MOST_COMMS; each++) {
        if (each->comm == comm)
            return each;
        unused = unused || each->comm ? unused : each;
    }
    xbt_assert(unused, "too many communicators");
    unused->comm = comm;
    return unused;
}

int MPI_Comm_free(MPI_Comm *comm) {
    *counter_of(*comm) = (counter){0};
    return PMPI_Comm_free(comm);
}

static sim_schedule empty_schedule(MPI_Comm comm, int *rank, int *ranks) {
    MUST(PMPI_Comm_rank(comm, rank));
    MUST(PMPI_Comm_size(comm, ranks));
    return (sim_schedule){comm, .tag = SIM_FIRST_TAG + counter_of(comm)->calls++};
}

static void add_round(sim_schedule *schedule, int to, int from) {
    schedule->rounds[schedule->count].to = to;
    schedule->rounds[schedule->count++].from = from;
}

int MPI_Ibarrier(MPI_Comm comm, MPI_Request *request) {
    int rank, ranks;
    sim_schedule schedule = empty_schedule(comm, &rank, &ranks);
    for (int step = 1; step < ranks; step *= 2)
        add_round(&schedule, (rank + step) % ranks, (rank - step + ranks) % ranks);
    *request = sim_schedule_start(&schedule);
    return MPI_SUCCESS;
}

int MPI_Ibcast(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm,
               MPI_Request *request) {
    int rank, ranks, bit = 1;
    sim_schedule schedule = empty_schedule(comm, &rank, &ranks);
    MUST(PMPI_Type_size(type, &schedule.bytes));
    schedule.bytes *= count;
    schedule.data = data;
    const int place = (rank - root + ranks) % ranks;
    while (bit < ranks && !(place & bit))
        bit *= 2;
    if (place > 0)
        add_round(&schedule, MPI_PROC_NULL, (rank - bit + ranks) % ranks);
    while ((bit /= 2) > 0)
        if (place + bit < ranks)
            add_round(&schedule, (rank + bit) % ranks, MPI_PROC_NULL);
    *request = sim_schedule_start(&schedule);
    return MPI_SUCCESS;
}

#define BLOCK_IN(call) (sim_catch_up(), finished(call, request))

static int finished(int result, MPI_Request *request) {
    MUST(result);
    *request = sim_schedule_start(NULL);
    return MPI_SUCCESS;
}

int MPI_Comm_idup(MPI_Comm comm, MPI_Comm *copy, MPI_Request *request) {
    return BLOCK_IN(PMPI_Comm_dup(comm, copy));
}

int MPI_Iallreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                   MPI_Comm comm, MPI_Request *request) {
    return BLOCK_IN(PMPI_Allreduce(in, out, count, type, op, comm));
}

int MPI_Iallgather(const void *in, int in_count, MPI_Datatype in_type, void *out, int count,
                   MPI_Datatype type, MPI_Comm comm, MPI_Request *request) {
    return BLOCK_IN(PMPI_Allgather(in, in_count, in_type, out, count, type, comm));
}

int MPI_Iallgatherv(const void *in, int in_count, MPI_Datatype in_type, void *out,
                    const int *counts, const int *starts, MPI_Datatype type, MPI_Comm comm,
                    MPI_Request *request) {
    return BLOCK_IN(PMPI_Allgatherv(in, in_count, in_type, out, counts, starts, type, comm));
}

int MPI_Ialltoall(const void *in, int in_count, MPI_Datatype in_type, void *out, int count,
                  MPI_Datatype type, MPI_Comm comm, MPI_Request *request) {
    return BLOCK_IN(PMPI_Alltoall(in, in_count, in_type, out, count, type, comm));
}

/* SMPI's blocking scan also joins every pair of ranks. This is Hillis and Steele's. */
int MPI_Iscan(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
              MPI_Request *request) {
    int rank, ranks;
    const int tag = empty_schedule(comm, &rank, &ranks).tag;
    int64_t before;
    xbt_assert(in == MPI_IN_PLACE && count == 1 && type == MPI_INT64_T);
    sim_catch_up();
    for (int step = 1; step < ranks; step *= 2) {
        const int to = rank + step < ranks ? rank + step : MPI_PROC_NULL;
        const int from = rank >= step ? rank - step : MPI_PROC_NULL;
        MUST(PMPI_Sendrecv(out, 1, type, to, tag, &before, 1, type, from, tag, comm,
                           MPI_STATUS_IGNORE));
        if (rank >= step)
            MUST(PMPI_Reduce_local(&before, out, 1, type, op));
    }
    return finished(MPI_SUCCESS, request);
}

/* Messages on SMPI's own communicator of a node would match those on any other. */
int MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *node) {
    (void)type, (void)info;
    const char *name = sg_host_self_get_name();
    sim_catch_up();
    return PMPI_Comm_split(comm, (int)strtol(name + strcspn(name, "0123456789"), NULL, 10), key,
                           node);
}
