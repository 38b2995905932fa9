/* Delivers records to ranks that do not expect them: first the counts, then the records. */
#include "router.h"

#include "array.h"
#include <stdlib.h>
#include <string.h>

enum { LONGEST_MESSAGE = 1 << 30, RECORDS_WORTH_THREADS = 1 << 16 };

static void add_parcel(mtn_context *ctx, mtn_delivery *delivery, int rank, int64_t count) {
    if (count == 0)
        return;
    delivery->parcels =
        mtn_grow(ctx, delivery->parcels, delivery->parcel_count + 1, sizeof(mtn_parcel));
    if (!mtn_ok(ctx))
        return;
    delivery->parcels[delivery->parcel_count++] = (mtn_parcel){rank, count};
    delivery->count += count;
}

static void count_all_to_all(mtn_context *ctx, const mtn_delivery *out, mtn_delivery *in) {
    MTN_SCRATCH int64_t *counts = mtn_alloc(ctx, 2 * (int64_t)ctx->ranks, sizeof *counts);
    if (!counts)
        return;
    for (int p = 0; p < out->parcel_count; p++)
        counts[out->parcels[p].rank] = out->parcels[p].count;
    int64_t *incoming = counts + ctx->ranks;
    MPI_Request request;
    MPI_Ialltoall(counts, 1, MPI_INT64_T, incoming, 1, MPI_INT64_T, ctx->comm, &request);
    mtn_wait_requests(ctx, 1, &request);
    for (int rank = 0; rank < ctx->ranks && mtn_ok(ctx); rank++)
        add_parcel(ctx, in, rank, incoming[rank]);
}

typedef struct {
    mtn_context *ctx;
    mtn_delivery *in;
    MPI_Request *sends, barrier;
    int unmatched;
    bool in_barrier;
} consensus;

/* Hoefler, Siebert and Lumsdaine's NBX: a rank whose synchronous sends have all been matched joins
 * a barrier, so when the barrier ends no count is still under way. */
static bool counts_all_arrived(void *subject) {
    consensus *state = subject;
    int flag;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, MTN_TAG_COUNT, state->ctx->comm, &flag, &status);
    if (flag) {
        int64_t count;
        MPI_Recv(&count, 1, MPI_INT64_T, status.MPI_SOURCE, MTN_TAG_COUNT, state->ctx->comm,
                 MPI_STATUS_IGNORE); /* it has come, so this does not wait */
        add_parcel(state->ctx, state->in, status.MPI_SOURCE, count);
    }
    if (state->in_barrier) {
        MPI_Test(&state->barrier, &flag, MPI_STATUS_IGNORE);
        return flag;
    }
    MPI_Testall(state->unmatched, state->sends, &flag, MPI_STATUSES_IGNORE);
    if (flag)
        MPI_Ibarrier(state->ctx->comm, &state->barrier);
    state->in_barrier = flag;
    return false;
}

static void count_by_consensus(mtn_context *ctx, const mtn_delivery *out, mtn_delivery *in) {
    consensus state = {ctx, in, .sends = mtn_alloc(ctx, out->parcel_count, sizeof(MPI_Request))};
    for (int p = 0; state.sends && p < out->parcel_count; p++)
        MPI_Issend(&out->parcels[p].count, 1, MPI_INT64_T, out->parcels[p].rank, MTN_TAG_COUNT,
                   ctx->comm, &state.sends[state.unmatched++]);
    if (mtn_wait_until(ctx, counts_all_arrived, &state) && in->parcels)
        qsort(in->parcels, (size_t)in->parcel_count, sizeof(mtn_parcel), mtn_compare_ranks);
    mtn_free(ctx, state.sends);
}

/* Starts a side's messages, and returns the place of this rank's parcel to itself. */
static char *post(mtn_context *ctx, const mtn_delivery *side, size_t record_size, bool sending,
                  MPI_Request *requests, int *posted) {
    char *next = side->records, *own = NULL;
    for (int p = 0; p < side->parcel_count; p++) {
        const int rank = side->parcels[p].rank;
        const int64_t bytes = side->parcels[p].count * (int64_t)record_size;
        own = rank == ctx->rank ? next : own;
        for (int64_t done = 0; rank != ctx->rank && done < bytes; done += LONGEST_MESSAGE) {
            const int length = (int)mtn_min(bytes - done, LONGEST_MESSAGE);
            MPI_Request *request = &requests[(*posted)++];
            if (sending) {
                MPI_Isend(next + done, length, MPI_BYTE, rank, MTN_TAG_RECORDS, ctx->comm, request);
                mtn_count_bytes_sent(ctx, length);
            } else {
                MPI_Irecv(next + done, length, MPI_BYTE, rank, MTN_TAG_RECORDS, ctx->comm, request);
            }
        }
        next += bytes;
    }
    return own;
}

/* Both sides' parcels are known. */
static mtn_transit begin_transfer(mtn_context *ctx, const mtn_delivery *out, mtn_delivery in,
                                  size_t record_size) {
    const int64_t bytes = (out->count + in.count) * (int64_t)record_size;
    const int64_t most = out->parcel_count + in.parcel_count + bytes / LONGEST_MESSAGE;
    in.records = mtn_alloc(ctx, in.count, record_size);
    mtn_transit transit = {in, .requests = mtn_alloc(ctx, most, sizeof(MPI_Request))};
    if (!transit.requests)
        return transit;
    char *to = post(ctx, &in, record_size, false, transit.requests, &transit.open);
    const char *from = post(ctx, out, record_size, true, transit.requests, &transit.open);
    for (int p = 0; to && from && p < in.parcel_count; p++)
        if (in.parcels[p].rank == ctx->rank)
            memcpy(to, from, (size_t)in.parcels[p].count * record_size);
    return transit;
}

mtn_transit mtn_deliver_begin(mtn_context *ctx, int parcel_count, const mtn_parcel *parcels,
                              size_t record_size, const void *records) {
    mtn_delivery out = {.records = (void *)records}, in = {0};
    for (int p = 0; p < parcel_count && mtn_ok(ctx); p++)
        add_parcel(ctx, &out, parcels[p].rank, parcels[p].count);
    /* This reduction also keeps one delivery's counts from being taken for the last one's. */
    const int64_t all_parcels = mtn_all_sum(ctx, out.parcel_count);
    if (mtn_ok(ctx) && 2 * all_parcels > (int64_t)ctx->ranks * ctx->ranks)
        count_all_to_all(ctx, &out, &in);
    else if (all_parcels > 0)
        count_by_consensus(ctx, &out, &in);
    const mtn_transit transit = begin_transfer(ctx, &out, in, record_size);
    mtn_free(ctx, out.parcels);
    return transit;
}

void mtn_deliver_test(mtn_transit *transit) {
    for (int done = 1; done && transit->open > 0; transit->open -= done)
        MPI_Test(&transit->requests[transit->open - 1], &done, MPI_STATUS_IGNORE);
}

mtn_delivery mtn_deliver_end(mtn_context *ctx, mtn_transit *transit) {
    mtn_wait_requests(ctx, transit->open, transit->requests);
    mtn_free(ctx, transit->requests);
    return mtn_ok(ctx) ? transit->in : (mtn_delivery){0};
}

mtn_delivery mtn_deliver(mtn_context *ctx, int parcel_count, const mtn_parcel *parcels,
                         size_t record_size, const void *records) {
    mtn_transit transit = mtn_deliver_begin(ctx, parcel_count, parcels, record_size, records);
    return mtn_deliver_end(ctx, &transit);
}

void mtn_delivery_free(mtn_context *ctx, mtn_delivery *delivery) {
    mtn_free(ctx, delivery->records);
    mtn_free(ctx, delivery->parcels);
    *delivery = (mtn_delivery){0};
}

mtn_delivery mtn_deliver_packed(mtn_context *ctx, mtn_delivery packed, size_t record_size) {
    MTN_SCRATCH_DELIVERY mtn_delivery out = packed;
    return mtn_deliver(ctx, out.parcel_count, out.parcels, record_size, out.records);
}

mtn_delivery mtn_group_records(mtn_context *ctx, int64_t count, size_t record_size,
                               const void *records, const int *destinations, int64_t **positions) {
    MTN_SCRATCH int64_t *next = mtn_alloc(ctx, mtn_ranks(ctx), sizeof *next);
    int64_t *places = mtn_alloc(ctx, count, sizeof *places);
    if (positions)
        *positions = places;
    mtn_delivery grouped = {.records = mtn_alloc(ctx, count, record_size)};
    if (!mtn_ok(ctx))
        return (mtn_delivery){0};
    const unsigned ranks = (unsigned)ctx->ranks;
    for (int64_t k = 0; k < count; k++) {
        if ((unsigned)destinations[k] >= ranks) {
            mtn_fail(ctx, MTN_FAILED, "cannot send to rank %d: the ranks are 0 to %d",
                     destinations[k], ctx->ranks - 1);
            return (mtn_delivery){0};
        }
        places[k] = next[destinations[k]]++;
    }
    for (int rank = 0; rank < ctx->ranks; rank++) {
        const int64_t first = grouped.count;
        add_parcel(ctx, &grouped, rank, next[rank]);
        next[rank] = first;
    }
#pragma omp parallel for num_threads(ctx->threads) if (count > RECORDS_WORTH_THREADS)
    for (int64_t k = 0; k < count; k++) {
        places[k] += next[destinations[k]];
        mtn_copy_record((char *)grouped.records + (size_t)places[k] * record_size,
                        (const char *)records + (size_t)k * record_size, record_size);
    }
    if (!positions)
        mtn_free(ctx, places);
    return mtn_ok(ctx) ? grouped : (mtn_delivery){0};
}

void *mtn_route(mtn_context *ctx, int64_t count, size_t record_size, const void *records,
                const int *destinations, int64_t *received) {
    MTN_COLLECTIVE(ctx);
    mtn_delivery in = mtn_group_records(ctx, count, record_size, records, destinations, NULL);
    if (mtn_ranks(ctx) > 1) {
        mtn_step_mark(ctx, record_size);
        in = mtn_deliver_packed(ctx, in, record_size);
    }
    mtn_free(ctx, in.parcels);
    *received = in.count;
    return in.records;
}

void *mtn_ask(mtn_context *ctx, int64_t count, const int *destinations, size_t question_size,
              const void *questions, size_t answer_size, mtn_answerer *answerer, void *user) {
    if (mtn_ranks(ctx) == 1) {
        void *answers = mtn_alloc(ctx, count, answer_size);
        if (answers)
            answerer(count, questions, answers, user);
        return mtn_ok(ctx) ? answers : NULL;
    }
    MTN_SCRATCH int64_t *positions = NULL;
    mtn_delivery mine =
        mtn_group_records(ctx, count, question_size, questions, destinations, &positions);
    mtn_delivery theirs =
        mtn_deliver(ctx, mine.parcel_count, mine.parcels, question_size, mine.records);
    mtn_free(ctx, mine.records);
    void *asked = theirs.records;
    if ((theirs.records = mtn_alloc(ctx, theirs.count, answer_size)))
        answerer(theirs.count, asked, theirs.records, user);
    mtn_free(ctx, asked);
    mtn_transit transit = begin_transfer(ctx, &theirs, mine, answer_size);
    mtn_deliver_end(ctx, &transit);
    mine = transit.in;
    mtn_delivery_free(ctx, &theirs);

    char *answers = mtn_alloc(ctx, count, answer_size);
    if (!answers)
        return NULL;
#pragma omp parallel for num_threads(ctx->threads) if (count > RECORDS_WORTH_THREADS)
    for (int64_t k = 0; k < count; k++)
        mtn_copy_record(answers + (size_t)k * answer_size,
                        (const char *)mine.records + (size_t)positions[k] * answer_size,
                        answer_size);
    mtn_delivery_free(ctx, &mine);
    return answers;
}
