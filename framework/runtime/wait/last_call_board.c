/* Each rank notes its last call on a board in shared memory, so that the others on its node can
 * speak for it while it is in user code. */
#include "process.h"

#include "hang_probe.h"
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
    mtn_board_entry entries[];
} mtn_board;

static size_t board_size(const mtn_job *job) {
    return sizeof(mtn_board) + (size_t)job->world.node_ranks * sizeof(mtn_board_entry);
}

static void raise_version(mtn_board_entry *entry, memory_order order) {
    atomic_store_explicit(&entry->version,
                          atomic_load_explicit(&entry->version, memory_order_relaxed) + 1, order);
}

static mtn_last_call *begin_change(mtn_board_entry *entry) {
    raise_version(entry, memory_order_relaxed);
    atomic_thread_fence(memory_order_release);
    return &entry->note;
}

static void end_change(mtn_board_entry *entry) {
    raise_version(entry, memory_order_release);
}

void mtn_board_open(mtn_job *job) {
    const mtn_context *ctx = &job->world;
    mtn_board *board = job->watch.board = mtn_segment_of_node(job, board_size(job), false);
    mtn_board_entry *entry =
        board ? &board->entries[ctx->node_rank] : mtn_alloc_always(job, 2 * sizeof *entry);
    if (entry) {
        entry = (mtn_board_entry *)((char *)entry + -(uintptr_t)entry % _Alignof(mtn_board_entry));
        entry->note = (mtn_last_call){MTN_IN_USER_CODE, ctx->rank, -1, -1, .call = "mtn_start"};
    }
    job->watch.entry = entry;
    MPI_Request request;
    MPI_Ibarrier(ctx->node, &request); /* no entry is read before it is filled in */
    mtn_wait_regardless(job, 1, &request);
}

void mtn_board_close(mtn_job *job) {
    if (job->watch.board)
        munmap(job->watch.board, board_size(job));
    job->watch.board = NULL;
    job->watch.entry = NULL;
}

mtn_job *mtn_call_enter(const mtn_context *ctx, const char *name) {
    if (!ctx || ctx->job->call)
        return NULL;
    mtn_job *job = ctx->job;
    job->call = name;
    job->watch.called_on = ctx;
    if (!job->watch.entry)
        return job;
    mtn_last_call *note = begin_change(job->watch.entry);
    if (job->watch.noted_call != name)
        strncpy(note->call, job->watch.noted_call = name, sizeof note->call - 1);
    note->about[0] = '\0';
    note->activity = MTN_BUSY;
    note->step = ctx->run_round > 0 ? ctx->step : -1;
    end_change(job->watch.entry);
    return job;
}

void mtn_call_about(mtn_job *outermost, const char *name) {
    if (!outermost || !outermost->watch.entry)
        return;
    mtn_last_call *note = begin_change(outermost->watch.entry);
    strncpy(note->about, name, sizeof note->about - 1);
    end_change(outermost->watch.entry);
}

void mtn_call_leave(mtn_job *const *outermost) {
    mtn_job *job = *outermost;
    if (!job)
        return;
    job->call = NULL;
    if (job->watch.entry) {
        begin_change(job->watch.entry)->activity = MTN_IN_USER_CODE;
        end_change(job->watch.entry);
    }
}

void mtn_board_note_wait(mtn_job *job, bool waiting, int awaited) {
    if (!job->watch.entry)
        return;
    mtn_last_call *note = begin_change(job->watch.entry);
    if (!job->call && waiting) {
        strncpy(note->call, job->watch.noted_call = "a collective call", sizeof note->call - 1);
        note->about[0] = '\0';
    }
    note->activity = waiting ? MTN_WAITING : job->call ? MTN_BUSY : MTN_IN_USER_CODE;
    note->awaited = awaited;
    note->looked = mtn_clock();
    end_change(job->watch.entry);
}

int mtn_board_claim(mtn_job *job, int64_t roll) {
    if (!job->watch.board)
        return job->watch.entry != NULL;
    return atomic_exchange(&job->watch.board->roll, roll) == roll ? 0 : job->world.node_ranks;
}

/* A rank that was stopped in the middle of a change never ends it, so the attempts are limited. */
mtn_last_call mtn_board_read(const mtn_job *job, int member) {
    mtn_board_entry *entry =
        job->watch.board ? &job->watch.board->entries[member] : job->watch.entry;
    mtn_last_call note;
    bool whole = false;
    for (int attempt = 0; attempt < READ_ATTEMPTS && !whole; attempt++) {
        const int64_t version = atomic_load_explicit(&entry->version, memory_order_acquire);
        note = entry->note;
        atomic_thread_fence(memory_order_acquire);
        whole = version % 2 == 0 &&
                version == atomic_load_explicit(&entry->version, memory_order_relaxed);
    }
    if (note.activity == MTN_WAITING && mtn_clock() - note.looked > STALE_AFTER)
        note.activity = MTN_BUSY;
    return note;
}
