/* The two transports through MPI: persistent sends and receives, and a neighbourhood collective. */
#include "channel.h"

#include "router.h"
#include <limits.h>

enum { TURNS_A_SECOND = 10000 };
enum { WORD = 8, TAGS = 32000 }; /* MPI promises tags up to 32767 */

static int words(mtn_context *ctx, size_t bytes) {
    if (bytes / WORD > INT_MAX)
        mtn_fail(ctx, MTN_FAILED, "an exchange of %.1f GB is past the limit of 17 GB",
                 (double)bytes / 1e9);
    return (int)(bytes / WORD);
}

static bool goes_by_mpi(const mtn_exchange *exchange, const mtn_channel *channel) {
    return !channel->mailbox && channel->rank != exchange->ctx->rank;
}

void mtn_p2p_open(mtn_exchange *exchange) {
    mtn_context *ctx = exchange->ctx;
    const int tag = MTN_TAG_FIRST_EXCHANGE + (int)(ctx->channels++ % TAGS);
    exchange->requests =
        mtn_alloc(ctx, exchange->in_count + exchange->out_count, sizeof(MPI_Request));
    for (int k = 0; k < exchange->in_count; k++) {
        const mtn_channel *in = &exchange->in[k];
        const int count = words(ctx, in->size);
        if (mtn_ok(ctx) && goes_by_mpi(exchange, in))
            MPI_Recv_init(in->buffer, count, MPI_INT64_T, in->rank, tag, ctx->comm,
                          &exchange->requests[exchange->request_count++]);
    }
    exchange->receive_count = exchange->request_count;
    for (int k = 0; k < exchange->out_count; k++) {
        const mtn_channel *out = &exchange->out[k];
        const int count = words(ctx, out->size);
        if (mtn_ok(ctx) && goes_by_mpi(exchange, out))
            MPI_Send_init(out->buffer, count, MPI_INT64_T, out->rank, tag, ctx->comm,
                          &exchange->requests[exchange->request_count++]);
    }
}

/* Every link is an edge both ways, so that forward and reverse exchanges share the graph. */
static void make_neighbourhood(mtn_plan *plan) {
    mtn_context *ctx = plan->ctx;
    int *ranks = mtn_alloc(ctx, plan->link_count, sizeof *ranks), degree = 0;
    for (int k = 0; ranks && k < plan->link_count; k++)
        if (plan->links[k].rank != ctx->rank)
            ranks[degree++] = plan->links[k].rank;
    if (mtn_agree(ctx))
        MPI_Dist_graph_create_adjacent(ctx->comm, degree, ranks, MPI_UNWEIGHTED, degree, ranks,
                                       MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &plan->neighbourhood);
    mtn_free(ctx, ranks);
}

static void list_by_neighbour(const mtn_exchange *exchange, const mtn_channel *channels, int count,
                              const char *buffer, int *sizes, int *offsets) {
    mtn_context *ctx = exchange->ctx;
    for (int k = 0, next = 0, neighbour = 0; k < exchange->plan->link_count; k++) {
        const int rank = exchange->plan->links[k].rank;
        const mtn_channel *channel =
            next < count && channels[next].rank == rank ? &channels[next++] : NULL;
        if (rank == ctx->rank)
            continue;
        sizes[neighbour] = channel ? words(ctx, channel->size) : 0;
        offsets[neighbour++] = channel ? words(ctx, (size_t)(channel->buffer - buffer)) : 0;
    }
}

static void post_collective(mtn_exchange *exchange) {
    const int *lists = exchange->collective_counts;
    const ptrdiff_t n = exchange->plan->link_count;
#if MPI_VERSION >= 4
    MPI_Neighbor_alltoallv_init(exchange->out_buffer, lists, lists + n, MPI_INT64_T,
                                exchange->in_buffer, lists + 2 * n, lists + 3 * n, MPI_INT64_T,
                                exchange->plan->neighbourhood, MPI_INFO_NULL, exchange->requests);
#else
    MPI_Ineighbor_alltoallv(exchange->out_buffer, lists, lists + n, MPI_INT64_T,
                            exchange->in_buffer, lists + 2 * n, lists + 3 * n, MPI_INT64_T,
                            exchange->plan->neighbourhood, exchange->requests);
#endif
}

void mtn_neighbourhood_open(mtn_exchange *exchange) {
    mtn_context *ctx = exchange->ctx;
    if (exchange->plan->neighbourhood == MPI_COMM_NULL)
        make_neighbourhood(exchange->plan);
    const ptrdiff_t n = exchange->plan->link_count;
    int *lists = exchange->collective_counts = mtn_alloc(ctx, 4 * n, sizeof *lists);
    if (!(exchange->requests = mtn_alloc(ctx, 1, sizeof(MPI_Request))))
        return;
    list_by_neighbour(exchange, exchange->out, exchange->out_count, exchange->out_buffer, lists,
                      lists + n);
    list_by_neighbour(exchange, exchange->in, exchange->in_count, exchange->in_buffer,
                      lists + 2 * n, lists + 3 * n);
    if (!mtn_agree(ctx))
        return;
    exchange->requests[exchange->request_count++] = MPI_REQUEST_NULL;
    if (MPI_VERSION >= 4)
        post_collective(exchange);
}

void mtn_requests_start_receives(mtn_exchange *exchange) {
    exchange->requests_done = 0;
    if (exchange->receive_count > 0)
        MPI_Startall(exchange->receive_count, exchange->requests);
}

void mtn_requests_start_sends(mtn_exchange *exchange) {
    const int sends = exchange->request_count - exchange->receive_count;
    if (MPI_VERSION < 4 && exchange->collective_counts)
        post_collective(exchange);
    else if (sends > 0)
        MPI_Startall(sends, exchange->requests + exchange->receive_count);
}

bool mtn_requests_test(mtn_exchange *exchange) {
    for (int done; exchange->requests_done < exchange->request_count; exchange->requests_done++) {
        MPI_Test(&exchange->requests[exchange->requests_done], &done, MPI_STATUS_IGNORE);
        if (!done)
            return false;
    }
    return true;
}

/* A collective does not tell whose message is missing, so its senders take turns. */
int mtn_requests_awaited(const mtn_exchange *exchange) {
    if (exchange->requests_done == exchange->request_count || exchange->in_count == 0)
        return -1;
    int64_t skipped = exchange->collective_counts
                          ? (int64_t)(mtn_clock() * TURNS_A_SECOND) % exchange->in_count
                          : exchange->requests_done;
    for (int k = 0; k < exchange->in_count; k++)
        if (goes_by_mpi(exchange, &exchange->in[k]) && skipped-- == 0)
            return exchange->in[k].rank;
    return -1;
}

/* A collective that an error cut short may be neither cancelled nor freed. */
void mtn_requests_close(mtn_exchange *exchange) {
    if (exchange->active && exchange->collective_counts)
        return;
    for (int k = 0; k < exchange->request_count; k++) {
        if (exchange->active && k >= exchange->requests_done && k < exchange->receive_count)
            MPI_Cancel(&exchange->requests[k]);
        if (exchange->requests[k] != MPI_REQUEST_NULL)
            MPI_Request_free(&exchange->requests[k]);
    }
}
