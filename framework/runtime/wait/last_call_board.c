/* Each rank notes its last call on a board in shared memory, so that the others on its node can
 * speak for it while it is in user code. */
#include "process.h"

#include "platform/shared_memory.h"
#include <string.h>
#include <sys/mman.h>

/* Seconds after which a wait that has not looked round counts as held up by work of its own. */
#define STALE_AFTER 1.0

enum { READ_ATTEMPTS = 1000 };

/* A sequence lock, whose version is odd during a change (Boehm, 2012). Nobody reads it before a
 * roll call, so its cache lines stay with the writer. */
typedef struct mtn_board_entry {
    _Alignas(128) _Atomic int64_t version;
    mtn_last_call note;
} mtn_board_entry;

typedef struct mtn_board {
    _Atomic int64_t roll; /* the last that was answered */
    mtn_board_entry pins[];
} mtn_board;

static size_t board_size(const mtn_job *job) {
    return sizeof(mtn_board) + (size_t)job->world.node_ranks * sizeof(mtn_board_entry);
}

static void raise_version(mtn_board_entry *pin, memory_order order) {
    atomic_store_explicit(&pin->version,
                          atomic_load_explicit(&pin->version, memory_order_relaxed) + 1, order);
}

static mtn_last_call *begin_change(mtn_board_entry *pin) {
    raise_version(pin, memory_order_relaxed);
    atomic_thread_fence(memory_order_release);
    return &pin->note;
}

static void end_change(mtn_board_entry *pin) {
    raise_version(pin, memory_order_release);
}

void mtn_board_open(mtn_job *job) {
    const mtn_context *ctx = &job->world;
    mtn_board *board = job->watch.board = mtn_segment_of_node(job, board_size(job), false);
    mtn_board_entry *pin =
        board ? &board->pins[ctx->node_rank] : mtn_alloc_always(job, 2 * sizeof *pin);
    if (pin) {
        pin = (mtn_board_entry *)((char *)pin + -(uintptr_t)pin % _Alignof(mtn_board_entry));
        pin->note = (mtn_last_call){MTN_IN_USER_CODE, ctx->rank, -1, -1, .call = "mtn_start"};
    }
    job->watch.pin = pin;
    MPI_Request request;
    MPI_Ibarrier(ctx->node, &request); /* no pin is read before it is filled in */
    mtn_wait_regardless(job, 1, &request);
}

void mtn_board_close(mtn_job *job) {
    if (job->watch.board)
        munmap(job->watch.board, board_size(job));
    job->watch.board = NULL;
    job->watch.pin = NULL;
}

mtn_job *mtn_call_enter(const mtn_context *ctx, const char *name) {
    if (!ctx || ctx->job->call)
        return NULL;
    mtn_job *job = ctx->job;
    job->call = name;
    job->watch.called_on = ctx;
    if (!job->watch.pin)
        return job;
    mtn_last_call *note = begin_change(job->watch.pin);
    if (job->watch.pinned_call != name)
        strncpy(note->call, job->watch.pinned_call = name, sizeof note->call - 1);
    note->about[0] = '\0';
    note->activity = MTN_BUSY;
    note->step = ctx->run_round > 0 ? ctx->step : -1;
    end_change(job->watch.pin);
    return job;
}

void mtn_call_about(mtn_job *outermost, const char *name) {
    if (!outermost || !outermost->watch.pin)
        return;
    mtn_last_call *note = begin_change(outermost->watch.pin);
    strncpy(note->about, name, sizeof note->about - 1);
    end_change(outermost->watch.pin);
}

void mtn_call_leave(mtn_job *const *outermost) {
    mtn_job *job = *outermost;
    if (!job)
        return;
    job->call = NULL;
    if (job->watch.pin) {
        begin_change(job->watch.pin)->activity = MTN_IN_USER_CODE;
        end_change(job->watch.pin);
    }
}

void mtn_board_note_wait(mtn_job *job, bool waiting, int awaited) {
    if (!job->watch.pin)
        return;
    mtn_last_call *note = begin_change(job->watch.pin);
    if (!job->call && waiting) {
        strncpy(note->call, job->watch.pinned_call = "a collective call", sizeof note->call - 1);
        note->about[0] = '\0';
    }
    note->activity = waiting ? MTN_WAITING : job->call ? MTN_BUSY : MTN_IN_USER_CODE;
    note->awaited = awaited;
    note->looked = mtn_clock();
    end_change(job->watch.pin);
}

int mtn_board_claim(mtn_job *job, int64_t roll) {
    if (!job->watch.board)
        return job->watch.pin != NULL;
    return atomic_exchange(&job->watch.board->roll, roll) == roll ? 0 : job->world.node_ranks;
}

/* A rank that was stopped in the middle of a change never ends it, so the attempts are limited. */
mtn_last_call mtn_board_read(const mtn_job *job, int member) {
    mtn_board_entry *pin = job->watch.board ? &job->watch.board->pins[member] : job->watch.pin;
    mtn_last_call note;
    bool whole = false;
    for (int attempt = 0; attempt < READ_ATTEMPTS && !whole; attempt++) {
        const int64_t version = atomic_load_explicit(&pin->version, memory_order_acquire);
        note = pin->note;
        atomic_thread_fence(memory_order_acquire);
        whole = version % 2 == 0 &&
                version == atomic_load_explicit(&pin->version, memory_order_relaxed);
    }
    if (note.activity == MTN_WAITING && mtn_clock() - note.looked > STALE_AFTER)
        note.activity = MTN_BUSY;
    return note;
}
