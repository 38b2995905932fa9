/* Keeps MPICH's MPI_Finalize from hanging where UCX talks over TCP.
 *
 * There a rank asks each peer that it has ever sent to for an acknowledgement, and once it has them
 * all it stops answering. A peer that asks later waits for ever. So every rank sends to every
 * other, and none may finish before it has heard from all; and all keep quiet for a moment, so that
 * no rank answers before it has put its own questions. */
#include "process.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LAST_MESSAGE_TAG = 32767, PEERS_AT_ONCE = 16, QUIET_NANOSECONDS = 100 * 1000 * 1000 };
/* Each greeting opens a socket or two, and 1,024 files is a usual limit. More ranks only pause. */
enum { MOST_GREETED = 256 };

static bool is_mpich_on_ucx(void) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(version, &length);
    return strstr(version, "ch4:ucx");
}

/* Hydra says how many ranks it started on this host. */
bool mtn_may_use_tcp(const mtn_context *ctx) {
    if (ctx->ranks == 1 || !is_mpich_on_ucx())
        return false;
    const char *transports = getenv("UCX_TLS"), *here = getenv("MPI_LOCALNRANKS");
    if (transports && *transports != '^' && strstr(transports, "tcp"))
        return true;
    return (here ? strtol(here, NULL, 10) : ctx->node_ranks) < ctx->ranks &&
           access("/dev/infiniband", F_OK) != 0;
}

/* The library's wait loop has been shut down by now. */
static void await(int count, MPI_Request *requests) {
    for (int k = 0, done; k < count; k += done) {
        MPI_Test(&requests[k], &done, MPI_STATUS_IGNORE);
        if (!done)
            sched_yield();
    }
}

static void greet_everyone(int rank, int ranks) {
    MPI_Request requests[2 * PEERS_AT_ONCE];
    for (int step = 1, count = 0; step < ranks; step++) {
        MPI_Irecv(NULL, 0, MPI_BYTE, (rank - step + ranks) % ranks, LAST_MESSAGE_TAG,
                  MPI_COMM_WORLD, &requests[count++]);
        MPI_Isend(NULL, 0, MPI_BYTE, (rank + step) % ranks, LAST_MESSAGE_TAG, MPI_COMM_WORLD,
                  &requests[count++]);
        if (count == 2 * PEERS_AT_ONCE || step == ranks - 1) {
            await(count, requests);
            count = 0;
        }
    }
}

static int send_last_messages(MPI_Comm self, int key, void *value, void *user) {
    (void)self, (void)key, (void)value, (void)user;
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks <= MOST_GREETED)
        greet_everyone(rank, ranks);
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    await(1, &request);
    for (struct timespec left = {0, QUIET_NANOSECONDS}; nanosleep(&left, &left) != 0;)
        continue;
    return MPI_SUCCESS;
}

/* MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF, whoever calls it. */
void mtn_prepare_to_finalize(mtn_job *job) {
    static int key = MPI_KEYVAL_INVALID;
    const mtn_context *ctx = &job->world;
    int all_ranks;
    MPI_Comm_size(MPI_COMM_WORLD, &all_ranks);
    if (ctx->ranks == 1 || ctx->ranks != all_ranks || !is_mpich_on_ucx())
        return;
    int tcp = mtn_may_use_tcp(ctx);
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &tcp, 1, MPI_INT, MPI_MAX, job->side, &request);
    await(1, &request);
    if (!tcp || key != MPI_KEYVAL_INVALID)
        return;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, send_last_messages, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
}
