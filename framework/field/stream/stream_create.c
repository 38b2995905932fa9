/* Makes and destroys streams, and pairs the ranks of their two teams. */
#include "stream.h"

enum { DEFAULT_DEPTH = 2, MOST_DEPTH = 1 << 16 };

typedef struct {
    int rank, team_rank;
    int sends;
} member;

/* Ranks that are to be peers have the same link, which is a rank of the smaller team. */
static int link_of(const mtn_context *team, int64_t links) {
    return mtn_block_of(team->ranks, links, team->rank);
}

/* Members meet at the rank that has their link's number, so that no rank lists a whole team. */
static member *meet_peers(mtn_context *ctx, const mtn_stream_desc *desc, int64_t links,
                          int64_t *count) {
    member mine[2];
    int places[2], ends = 0;
    for (int sends = 0; sends < 2; sends++) {
        const mtn_context *team = sends ? desc->from : desc->to;
        if (team) {
            mine[ends] = (member){ctx->rank, team->rank, sends};
            places[ends++] = link_of(team, links);
        }
    }
    int64_t present = 0, senders = 0, pairs = 0;
    MTN_SCRATCH member *met = mtn_route(ctx, ends, sizeof *mine, mine, places, &present);
    for (int64_t k = 0; k < present; k++)
        senders += met[k].sends;
    MTN_SCRATCH member *news = mtn_alloc(ctx, 2 * senders * (present - senders), sizeof *news);
    MTN_SCRATCH int *listeners =
        mtn_alloc(ctx, 2 * senders * (present - senders), sizeof *listeners);
    for (int64_t a = 0; listeners && a < present; a++)
        for (int64_t b = 0; b < present; b++)
            if (met[a].sends != met[b].sends) {
                news[pairs] = met[a];
                listeners[pairs++] = met[b].rank;
            }
    return mtn_route(ctx, pairs, sizeof *news, news, listeners, count);
}

static mtn_stream_side open_side(mtn_context *team, bool sends, int64_t others, int64_t count,
                                 const member *peers) {
    if (!team)
        return (mtn_stream_side){.ended = true};
    const int64_t links = mtn_min(team->ranks, others), link = link_of(team, links);
    mtn_stream_side side = {team, .peer_count = (int)mtn_block_size(others, links, link)};
    side.peers = mtn_alloc(team, side.peer_count, sizeof *side.peers);
    for (int64_t k = 0; side.peers && k < count; k++)
        if (peers[k].sends != sends)
            side.peers[peers[k].team_rank - mtn_block_start(others, links, link)] = peers[k].rank;
    mtn_count_open_streams(team, 1);
    return side;
}

static void check_team(mtn_context *ctx, const mtn_context *team, const char *end, int64_t size) {
    int64_t counts[] = {team != NULL, team && team->rank == 0};
    mtn_all_reduce(ctx, counts, 2, MPI_INT64_T, MPI_SUM);
    if (counts[0] != size || counts[1] != 1)
        mtn_fail(ctx, MTN_FAILED,
                 "a stream's \"%s\" must be one team, given by all its members; %lld ranks gave "
                 "one, and the largest has %lld",
                 end, (long long)counts[0], (long long)size);
}

/* Without an error, the receivers have taken whatever is left by now. */
static void release_stream(void *resource) {
    mtn_stream *stream = resource;
    if (stream->ctx) {
        mtn_progress_counter_retire(stream->ctx, &stream->from.headers);
        mtn_progress_counter_retire(stream->ctx, &stream->to.headers);
    }
    if (!mtn_ok(stream->ctx))
        return;
    for (int64_t k = 0; stream->ring && k <= stream->depth; k++)
        for (int r = 0; r < stream->ring[k].request_count; r++)
            if (stream->ring[k].requests[r] != MPI_REQUEST_NULL)
                MPI_Request_free(&stream->ring[k].requests[r]);
    MPI_Comm_free(&stream->comm);
}

mtn_stream *mtn_stream_create(mtn_context *ctx, const mtn_stream_desc *given) {
    MTN_COLLECTIVE(ctx);
    mtn_stream_desc desc;
    if (!mtn_desc_copy(ctx, &desc, sizeof desc, given))
        return NULL;
    if (desc.depth < 0 || desc.depth > MOST_DEPTH)
        mtn_fail(ctx, MTN_FAILED, "a stream's depth must be from 1 to %d, not %lld", MOST_DEPTH,
                 (long long)desc.depth);
    int64_t most[] = {desc.from ? desc.from->ranks : 0, desc.to ? desc.to->ranks : 0, desc.depth};
    mtn_all_reduce(ctx, most, 3, MPI_INT64_T, MPI_MAX);
    const int64_t senders = most[0], receivers = most[1];
    check_team(ctx, desc.from, "from", senders);
    check_team(ctx, desc.to, "to", receivers);
    mtn_stream *stream = mtn_alloc_resource(ctx, sizeof *stream, release_stream);
    if (!mtn_agree(ctx))
        return NULL;
    stream->depth = most[2] ? most[2] : DEFAULT_DEPTH;
    mtn_comm_duplicate(ctx->job, ctx->comm, &stream->comm);
    stream->ctx = ctx;

    int64_t count = 0;
    MTN_SCRATCH member *peers = meet_peers(ctx, &desc, mtn_min(senders, receivers), &count);
    stream->from = open_side(desc.from, true, receivers, count, peers);
    stream->to = open_side(desc.to, false, senders, count, peers);
    mtn_progress_counter_track(ctx, &stream->from.headers);
    mtn_progress_counter_track(ctx, &stream->to.headers);
    stream->to.headers.id = ~stream->from.headers.id;
    stream->ring = desc.from ? mtn_alloc(ctx, stream->depth + 1, sizeof *stream->ring) : NULL;
    if (mtn_ok(ctx) && (desc.from || desc.to))
        return stream;
    mtn_free(ctx, stream);
    return NULL;
}

static void free_item(mtn_context *ctx, mtn_item *item) {
    mtn_wait_requests(ctx, item->request_count, item->requests);
    item->request_count = 0;
    mtn_free(ctx, item->ids);
    mtn_free(ctx, item->records);
    mtn_free(ctx, item->headers);
    mtn_free(ctx, item->requests);
}

void mtn_stream_destroy(mtn_stream *stream) {
    if (!stream)
        return;
    mtn_context *ctx = stream->ctx;
    MTN_COLLECTIVE(ctx);
    if (stream->from.team)
        mtn_stream_end(stream);
    while (stream->to.team && mtn_stream_take(stream, NULL))
        continue;
    for (int64_t k = 0; stream->ring && k <= stream->depth; k++)
        free_item(ctx, &stream->ring[k]);
    free_item(ctx, &stream->arrived);
    mtn_plan_destroy(stream->plan);
    MTN_FREE_ALL(ctx, stream->ring, stream->from.peers, stream->to.peers, stream->planned_from,
                 stream->planned_to);
    stream->ring = NULL;
    mtn_free(ctx, stream);
}
