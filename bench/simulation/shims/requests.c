/* MPI's requests, for a library that waits by polling.
 *
 * To simulate each poll would take hours. So a poll is free, and a rank whose whole poll found
 * nothing sleeps in MPI_Waitany on all that it has under way. MPI_Waitany uses a request up, so the
 * library holds ours, which remember the outcome. A probe has no request: the sender of a message
 * that a sleeper probed for rings its bell. */
#include "simulation.h"

#include "router.h"
#include <stdlib.h>

enum { MOST_HOLLOW_BYTES = 1 << 26, LEAST_HOLLOW_BYTES = 1 << 10 };

typedef struct request {
    struct request *next; /* among the rank's open schedules */
    bool persistent, sends, open, on_node;
    int tag, peer, place; /* among the rank's open requests */
    double tested;
    MPI_Status status;
    sim_schedule *schedule;
    int round;
    MPI_Request inner, parts[2]; /* SMPI's; and ours, for a schedule's round */
} request;

typedef struct {
    request **open, *schedules;
    MPI_Request *inner; /* of each open one, with room for the bell after them */
    int count, room;
    bool stirred; /* since it last idled */
    bool asleep;
    uint64_t probed, offered; /* sets of tags, modulo 64 */
    MPI_Request bell;
} rank_state;

static rank_state ranks[SIM_MOST_RANKS];
static void *nowhere;

static rank_state *here(void) {
    return &ranks[sim_index()];
}

static void listen_for_the_bell(void) {
    MUST(PMPI_Irecv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &here()->bell));
}

void sim_requests_start(void) {
    if (!nowhere)
        nowhere = SMPI_SHARED_MALLOC(MOST_HOLLOW_BYTES); /* which SMPI does not copy */
    listen_for_the_bell();
}

void sim_requests_stop(void) {
    MUST(PMPI_Cancel(&here()->bell));
    MUST(PMPI_Wait(&here()->bell, MPI_STATUS_IGNORE));
}

static void offer(int peer, int tag) {
    rank_state *other = &ranks[peer];
    other->offered |= tag < 64 ? UINT64_C(1) << tag : 0;
    if (!other->asleep || !(other->probed & other->offered))
        return;
    other->asleep = false;
    MUST(PMPI_Send(NULL, 0, MPI_BYTE, peer, 0, MPI_COMM_WORLD));
}

static void before_start(const request *one) {
    sim_counts *counts = &sim_self()->counts;
    if (one->sends) {
        sim_self()->owed += sim_model.message_seconds;
        counts->messages++;
        counts->halo_messages += one->persistent;
        counts->step_messages += one->tag == MTN_TAG_STEP;
    }
    sim_catch_up();
}

static void after_start(request *one) {
    rank_state *self = here();
    if (self->count + 2 > self->room) {
        self->room = 2 * self->room + 16;
        self->open = xbt_realloc(self->open, (size_t)self->room * sizeof(request *));
        self->inner = xbt_realloc(self->inner, (size_t)self->room * sizeof(MPI_Request));
    }
    one->open = self->stirred = true;
    one->tested = -1;
    one->place = self->count++;
    self->open[one->place] = one;
    self->inner[one->place] = one->inner;
    if (one->sends)
        offer(one->peer, one->tag);
}

static void close_request(request *one) {
    rank_state *self = here();
    const int last = --self->count;
    self->inner[one->place] = self->inner[last];
    (self->open[one->place] = self->open[last])->place = one->place;
    one->open = false;
    self->stirred = true;
    if (!one->sends) {
        const int copied = one->on_node ? (int)one->status.count : 0;
        sim_self()->owed += sim_model.message_seconds + copied * sim_model.byte_seconds;
        sim_self()->counts.received++;
    }
}

static request *make(request model, MPI_Request *handle) {
    request *one = xbt_new(request, 1);
    *one = model;
    *handle = (MPI_Request)one;
    return one;
}

static void *substitute(const void *data, int count, int tag) {
    const bool bulk = tag >= MTN_TAG_FIRST_COLLECTIVE && count >= LEAST_HOLLOW_BYTES;
    return sim_model.hollow && bulk && count <= MOST_HOLLOW_BYTES ? nowhere : (void *)data;
}

static int send_by(__typeof__(PMPI_Isend) *call, const void *data, int count, MPI_Datatype type,
                   int peer, int tag, MPI_Comm comm, MPI_Request *handle) {
    request *one =
        make((request){.sends = true, .tag = tag, .peer = sim_index_of(comm, peer)}, handle);
    before_start(one);
    MUST(call(substitute(data, count, tag), count, type, peer, tag, comm, &one->inner));
    after_start(one);
    return MPI_SUCCESS;
}

int MPI_Isend(const void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
              MPI_Request *handle) {
    return send_by(PMPI_Isend, data, count, type, peer, tag, comm, handle);
}

int MPI_Issend(const void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
               MPI_Request *handle) {
    return send_by(PMPI_Issend, data, count, type, peer, tag, comm, handle);
}

int MPI_Irecv(void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
              MPI_Request *handle) {
    request *one = make((request){.on_node = sim_shares_node(comm, peer)}, handle);
    before_start(one);
    MUST(PMPI_Irecv(substitute(data, count, tag), count, type, peer, tag, comm, &one->inner));
    after_start(one);
    if (tag == MTN_TAG_FARM) { /* a probe has found it, so it has come or is about to */
        MUST(PMPI_Wait(&one->inner, &one->status));
        close_request(one);
    }
    return MPI_SUCCESS;
}

int MPI_Send_init(const void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
                  MPI_Request *handle) {
    request *one = make((request){.persistent = true, .sends = true, .tag = tag}, handle);
    MUST(PMPI_Send_init(data, count, type, peer, tag, comm, &one->inner));
    return MPI_SUCCESS;
}

int MPI_Recv_init(void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
                  MPI_Request *handle) {
    request *one =
        make((request){.persistent = true, .on_node = sim_shares_node(comm, peer)}, handle);
    MUST(PMPI_Recv_init(data, count, type, peer, tag, comm, &one->inner));
    return MPI_SUCCESS;
}

int MPI_Start(MPI_Request *handle) {
    request *one = (request *)*handle;
    before_start(one);
    MUST(PMPI_Start(&one->inner));
    after_start(one);
    return MPI_SUCCESS;
}

int MPI_Startall(int count, MPI_Request *handles) {
    for (int k = 0; k < count; k++)
        MPI_Start(&handles[k]);
    return MPI_SUCCESS;
}

int MPI_Request_free(MPI_Request *handle) {
    request *one = (request *)*handle;
    if (one->open)
        close_request(one);
    if (one->persistent)
        MUST(PMPI_Request_free(&one->inner));
    free(one->schedule);
    free(one);
    *handle = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
}

int MPI_Cancel(MPI_Request *handle) {
    request *one = (request *)*handle;
    return one->open ? PMPI_Cancel(&one->inner) : MPI_SUCCESS;
}

/* A rank that only waits learns of each end as it idles. That spares SMPI's MPI_Test, which leaks
 * and so slows down. */
static bool is_over(MPI_Request *handle, MPI_Status *status) {
    request *one = (request *)*handle;
    if (!one)
        return true;
    if (one->open && sim_self()->worked && one->tested < sim_now()) {
        int done;
        sim_catch_up();
        one->tested = sim_now();
        MUST(PMPI_Test(&one->inner, &done, &one->status));
        if (done)
            close_request(one);
    }
    if (one->open || one->schedule)
        return false;
    if (status != MPI_STATUS_IGNORE)
        *status = one->status;
    here()->stirred |= !one->persistent;
    if (!one->persistent)
        MPI_Request_free(handle);
    return true;
}

/* Says whether the schedule has ended. */
static bool advance(request *one) {
    const sim_schedule *plan = one->schedule;
    while (is_over(&one->parts[0], MPI_STATUS_IGNORE) &&
           is_over(&one->parts[1], MPI_STATUS_IGNORE)) {
        if (one->round == plan->count)
            return true;
        const int to = plan->rounds[one->round].to, from = plan->rounds[one->round++].from;
        if (from != MPI_PROC_NULL)
            MPI_Irecv(plan->data, plan->bytes, MPI_BYTE, from, plan->tag, plan->comm, one->parts);
        if (to != MPI_PROC_NULL)
            MPI_Isend(plan->data, plan->bytes, MPI_BYTE, to, plan->tag, plan->comm, one->parts + 1);
    }
    return false;
}

/* As in MPICH, they move only inside MPI's calls. */
static void advance_schedules(void) {
    for (request **link = &here()->schedules, *one; (one = *link);)
        if (advance(one)) {
            free(one->schedule);
            one->schedule = NULL;
            *link = one->next;
        } else {
            link = &one->next;
        }
}

MPI_Request sim_schedule_start(const sim_schedule *schedule) {
    MPI_Request handle;
    request *one = make((request){.next = here()->schedules}, &handle);
    here()->stirred = true;
    if (!schedule)
        return handle;
    *(one->schedule = xbt_new(sim_schedule, 1)) = *schedule;
    here()->schedules = one;
    advance_schedules();
    return handle;
}

int MPI_Test(MPI_Request *handle, int *done, MPI_Status *status) {
    advance_schedules();
    *done = is_over(handle, status);
    return MPI_SUCCESS;
}

int MPI_Testall(int count, MPI_Request *handles, int *done, MPI_Status *statuses) {
    xbt_assert(statuses == MPI_STATUSES_IGNORE);
    *done = true;
    for (int k = 0; k < count && *done; k++)
        MPI_Test(&handles[k], done, MPI_STATUS_IGNORE);
    return MPI_SUCCESS;
}

int MPI_Iprobe(int peer, int tag, MPI_Comm comm, int *found, MPI_Status *status) {
    rank_state *self = here();
    const uint64_t bit = UINT64_C(1) << tag;
    sim_catch_up();
    self->probed |= bit;
    *found = false;
    if (!(self->offered & bit))
        return MPI_SUCCESS;
    self->offered &= ~bit;
    MUST(PMPI_Iprobe(peer, tag, comm, found, status));
    self->offered |= *found ? bit : 0;
    self->stirred |= *found;
    return MPI_SUCCESS;
}

int MPI_Recv(void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
             MPI_Status *status) {
    MPI_Request handle;
    MPI_Irecv(data, count, type, peer, tag, comm, &handle);
    for (int done = false; MPI_Test(&handle, &done, status) == MPI_SUCCESS && !done;)
        sim_idle();
    here()->stirred = true;
    return MPI_SUCCESS;
}

void sim_idle(void) {
    rank_state *self = here();
    if (!self->stirred && !(self->probed & self->offered)) {
        sim_catch_up();
        self->asleep = !(self->probed & self->offered);
    }
    self->stirred = false;
    if (self->asleep) {
        int index;
        MPI_Status status;
        MPI_Request *all = self->inner ? self->inner : &self->bell;
        all[self->count] = self->bell;
        MUST(PMPI_Waitany(self->count + 1, all, &index, &status));
        self->asleep = sim_self()->worked = false;
        if (index == self->count) {
            listen_for_the_bell();
        } else {
            self->open[index]->status = status;
            close_request(self->open[index]);
        }
    }
    self->probed = 0;
}
