/* A collective as one rank sees it: flows of segments to and from other ranks, in stages. */
#ifndef MTN_COLLECTIVES_FLOWS_H
#define MTN_COLLECTIVES_FLOWS_H

#include "call.h"

enum { MTN_FLOW_WINDOW = 16, MTN_UNFED = -1 };

/* What a context's collectives share; one block. */
typedef struct mtn_network {
    MPI_Comm comm; /* that it was made for */
    int64_t calls;
    int nodes, widest;       /* the latter is the most ranks on a node */
    int *order;              /* the ranks, node by node */
    int *first;              /* where each node starts in `order`, and then the rank count */
    int *sizes;              /* by node */
    int *node_of, *place_of; /* by rank; a place is in `order` */
    bool in_rank_order, over_tcp;
    mtn_crossovers crossovers[MTN_PATTERN_COUNT];
} mtn_network;

/* One rank's side of a transfer, which moves a segment at a time. With only `from` it sends, with
 * only `to` it receives, and with both it sets `to` to `from` combined with what it receives. Where
 * the peer is this rank it copies. */
typedef struct {
    int peer, stage;
    int feeder; /* the flow that must finish each segment before this one starts it, or MTN_UNFED */
    const char *from;
    char *to, *spare;
    int64_t bytes, started, finished; /* the last two count segments */
    MPI_Request requests[MTN_FLOW_WINDOW];
} mtn_flow;

struct mtn_collective {
    mtn_context *ctx;
    struct mtn_collective *next; /* among the job's that are under way */
    const mtn_network *network;
    mtn_collective_call call;
    int64_t bytes, segment; /* the first as for mtn_collective_choice */
    int64_t *starts;        /* in bytes, of each rank's block and of the end; see mtn_plan_flows */
    void *scratch;
    int tag, stage;
    int flow_count, first_open;
    mtn_flow *flows;
    MPI_Request native;
};

/* flows.c */

/* Adds a flow to the last stage and returns its number. A stage has at most one flow to and one
 * from each peer, and starts when the stage before has finished on this rank. */
int mtn_flow_add(mtn_collective *collective, int peer, const void *from, void *to, int64_t bytes,
                 int feeder);
void mtn_flows_start(mtn_collective *collective);
bool mtn_flows_test(mtn_collective *collective);
bool mtn_flows_finish(mtn_collective *collective); /* waits, and frees it */
MPI_Datatype mtn_mpi_type(mtn_type type);
MPI_Op mtn_mpi_op(mtn_op op);

/* algorithms.c. An all-to-all's `starts` are those of `in` and then those of `out`. */
void mtn_plan_flows(mtn_collective *plan);

/* native.c */
void mtn_native_start(mtn_collective *collective);

/* node_map.c. Collective the first time; NULL after an error. */
mtn_network *mtn_network_of(mtn_context *ctx);

#endif
