/* What the shims and the experiments share.
 *
 * All ranks are coroutines of one process, and see the same globals. Simulated time passes only in
 * the network and by sim_charge, so no result depends on the host. */
#ifndef SIMULATION_H
#define SIMULATION_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

enum { SIM_MOST_RANKS = 1024 };

/* Declares wrap_NAME, which the library's other files then call for NAME, and real_NAME. */
#define WRAP(name)                                                                                 \
    __typeof__(name) wrap_##name __asm__("__wrap_" #name), real_##name __asm__("__real_" #name)

/* PMPI's calls return their errors. */
#define MUST(call) xbt_assert((call) == MPI_SUCCESS)

/* What a rank has done since the last sim_begin. */
typedef struct {
    double seconds, computing;
    double messages, halo_messages, step_messages; /* sent */
    double received, flops;
    double peak_bytes; /* from mtn_alloc, since the start */
} sim_counts;

typedef struct {
    sim_counts counts;
    double owed; /* seconds that are charged, and have yet to pass */
    double bytes;
    bool worked; /* since it last slept */
} sim_rank;

/* system.c */
int sim_index(void); /* this rank's place in MPI_COMM_WORLD */
int sim_index_of(MPI_Comm comm, int rank);
bool sim_shares_node(MPI_Comm comm, int rank);
sim_rank *sim_self(void);
void sim_charge(double seconds);
void sim_catch_up(void); /* lets what is owed pass */
double sim_now(void);

/* costs.c. While `hollow`, collectives' data and BLAS calls take their time but touch no memory,
 * so that sizes fit which the host could not hold. */
extern struct sim_model {
    double cell_seconds, value_seconds, entry_seconds, flop_seconds, byte_seconds, message_seconds;
    double line_seconds;
    bool hollow;
} sim_model;

/* requests.c. Idling sleeps until a poll could find something new. */
void sim_requests_start(void);
void sim_requests_stop(void);
void sim_idle(void);

/* A nonblocking collective is rounds, each of a send and a receive, or MPI_PROC_NULL. */
typedef struct {
    MPI_Comm comm;
    void *data;
    int bytes, tag, count;
    struct {
        int to, from;
    } rounds[32];
} sim_schedule;

/* NULL gives a request that is complete. */
MPI_Request sim_schedule_start(const sim_schedule *schedule);

/* Above every tag of the library's. */
enum { SIM_FIRST_TAG = 1 << 20 };

#endif
