/* A serial model of exchanges. Every rank holds the whole graph, and every rank's arrays. */
#ifndef TESTS_COMM_MODEL_H
#define TESTS_COMM_MODEL_H

#include "parallel.h"

enum { MOST_ARRAYS = 4 };

typedef struct {
    int rank, owner;
    int64_t slot, owner_slot;
} edge;

typedef struct {
    mtn_context *ctx;
    int64_t length; /* of every array */
    int64_t edge_count;
    edge *edges; /* by ascending rank */
    mtn_plan *plan;
} graph;

/* Links of up to `longest` ghosts, scattered or in strided runs, with some ranks left out. The
 * lower half of an array is owned, and the upper half may hold ghosts. */
graph random_graph(mtn_context *ctx, uint64_t *seed, int64_t longest);

/* Every rank but 0 holds `count` ghosts of rank 0, which so never has to wait for a message. */
graph broadcast_graph(mtn_context *ctx, int64_t count);

/* Every rank holds `count` ghosts of the next, in slots that are consecutive at both ends. */
graph ring_graph(mtn_context *ctx, int64_t count);
void graph_destroy(graph *links);

typedef struct {
    const graph *links;
    mtn_exchange_desc desc;
    mtn_exchange *exchange;
    void *arrays[MOST_ARRAYS];   /* this rank's */
    char *expected[MOST_ARRAYS]; /* all ranks', one after another */
} trial;

trial trial_create(const graph *links, mtn_exchange_desc desc);

/* Draws new values, works out what the exchange must make of them, and begins it. */
void trial_begin(trial *run, uint64_t *seed);

/* Ends the exchange, and compares every byte of this rank's arrays with the model's. */
void trial_end(trial *run);
void trial_destroy(trial *run);

#endif
