/* What the layers above may use of the runtime, beyond the public headers. */
#ifndef MTN_RUNTIME_H
#define MTN_RUNTIME_H

#include <muntin/interop.h>
#include <muntin/options.h>
#include <muntin/report.h>
#include <stdio.h>

typedef struct mtn_job mtn_job;

/* How far this rank has come in something that it does with others, who know it by the same id. */
typedef struct mtn_progress_counter {
    uint64_t id;
    int64_t count;
    struct mtn_progress_counter *next;
} mtn_progress_counter;

struct mtn_layout;
struct mtn_field;

struct mtn_context {
    mtn_job *job; /* errors, memory, options and timers, which all of a process's contexts share */
    MPI_Comm comm, node;
    int rank, ranks, threads;
    int node_rank, node_ranks;   /* among the ranks that share memory with this one */
    int *node_members;           /* their ranks in comm, ascending */
    int transport;               /* an mtn_transport, from --transport */
    int64_t channels;            /* exchanges made so far; each has a tag of its own */
    int64_t step, run_round;     /* that the run loop last began, and how often it has begun one */
    double time;                 /* of the state that the run loop writes */
    bool has_time;               /* or else that is only the step */
    struct mtn_merger *merger;   /* made by the first reduction of tallies */
    struct mtn_network *network; /* one block, made by the first collective on arrays */
    mtn_progress_counter progress;  /* through its steps */
    uint64_t marks;                 /* for the next step */
    uint64_t shared_folder;         /* a hash of the last that all ranks were found to share */
    struct mtn_envelope *envelopes; /* made by the first step */

    /* For runs, which the layers below cannot see. */
    struct mtn_field *fields; /* see lifetime.c */
    struct mtn_kept_number *numbers;
    struct mtn_run *runs;
    int64_t result_round; /* in which a result was last written */
    void (*before_loss)(mtn_context *ctx, const struct mtn_layout *layout,
                        const struct mtn_field *field);
};

/* Comes before a field is destroyed, or a layout with its container, or with neither the context. A
 * run that the program has left then writes its result, and that is collective. */
static inline void mtn_before_loss(mtn_context *ctx, const struct mtn_layout *layout,
                                   const struct mtn_field *field) {
    if (ctx->before_loss)
        ctx->before_loss(ctx, layout, field);
}

/* A number that checkpoints hold, and that is the same on all ranks. A claim takes the first free
 * place, whose value is 0 unless a restart has set it. NULL on an error. */
typedef struct mtn_kept_number {
    struct mtn_kept_number *next;
    double value;
    bool claimed;
} mtn_kept_number;
mtn_kept_number *mtn_kept_number_claim(mtn_context *ctx);
mtn_kept_number *mtn_kept_number_at(mtn_context *ctx, int64_t place);
void mtn_kept_number_release(mtn_kept_number *number);
void mtn_kept_numbers_free(mtn_context *ctx);

/* For a function that is fast only once its constant arguments are folded in. */
#define MTN_INLINED static inline __attribute__((always_inline))

static inline int64_t mtn_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t mtn_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* For qsort and bsearch, on numbers or on records that start with one. */
static inline int mtn_compare_int64s(const void *a, const void *b) {
    const int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

static inline int mtn_compare_doubles(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Items 0 to total - 1 cut into `parts` blocks whose sizes differ by at most one. */
static inline int64_t mtn_block_start(int64_t total, int64_t parts, int64_t part) {
    return part * (total / parts) + mtn_min(part, total % parts);
}

static inline int64_t mtn_block_size(int64_t total, int64_t parts, int64_t part) {
    return total / parts + (part < total % parts);
}

static inline int mtn_block_of(int64_t total, int64_t parts, int64_t item) {
    const int64_t size = total / parts, larger = total % parts;
    return (int)(item < larger * (size + 1) ? item / (size + 1) : (item - larger) / size);
}

/* A context of one process, for a command that starts jobs. It starts no MPI and binds nothing,
 * so it has the small collectives below and staged files, but no teams or containers. Its only
 * standard options are --help, --version, --json and --quiet, and its summary holds only what was
 * reported. */
mtn_context *mtn_start_alone(int argc, char **argv, const mtn_program_desc *program);

size_t mtn_type_size(mtn_type type);

/* The calling thread's number, and the thread count, in the innermost parallel region. */
int mtn_thread_index(void);
int mtn_thread_count(void);

/* Copies a user's descriptor, which may be NULL or from an older release, and zeroes the rest. */
bool mtn_desc_copy(mtn_context *ctx, void *copy, size_t size, const void *desc);

/* Memory. After an error, mtn_free keeps blocks until mtn_finish, since an abandoned request may
 * still use them. So give MPI only memory from mtn_alloc, never the stack or a user's array. */

/* Resizes a block from mtn_alloc, or NULL; new items are zero. On failure the result is NULL. */
void *mtn_resize(mtn_context *ctx, void *memory, int64_t count, size_t size);
void *mtn_duplicate(mtn_context *ctx, const void *items, int64_t count, size_t size);
char *mtn_format(mtn_context *ctx, const char *format, ...) MTN_PRINTF(2);

/* mtn_free on each of a list of blocks, in order. */
#define MTN_FREE_ALL(ctx, ...)                                                                     \
    mtn_free_all(ctx, sizeof((void *[]){__VA_ARGS__}) / sizeof(void *), (void *[]){__VA_ARGS__})
void mtn_free_all(mtn_context *ctx, size_t count, void *const *blocks);

/* Marks a local pointer whose memory, if it has any, is freed as by mtn_free at the end of the
 * enclosing block. A struct that starts with its only block, as an mtn_array or mtn_id_map does,
 * may be marked too. The cleanup is inline so that the pointer can stay in a register. */
#define MTN_SCRATCH __attribute__((cleanup(mtn_scratch_leave)))
void mtn_scratch_free(void *memory);
static inline void mtn_scratch_leave(const void *variable) {
    void *memory;
    __builtin_memcpy(&memory, variable, sizeof memory);
    mtn_scratch_free(memory);
}

/* Marks a local stream, which may be NULL and needs no check on closing, to be closed likewise. */
#define MTN_SCOPED_FILE __attribute__((cleanup(mtn_file_leave)))
static inline void mtn_file_leave(FILE *const *stream) {
    if (*stream)
        fclose(*stream);
}

/* A block that holds something other than memory. `release` runs once: from mtn_free, or from
 * mtn_finish (newest first, while MPI is up). It must not wait for other ranks. */
void *mtn_alloc_resource(mtn_context *ctx, size_t size, void (*release)(void *resource));

/* The bytes that were asked for. */
size_t mtn_allocated_size(void *memory);

/* Refuses to go on if `what` needs more bytes than the job may have on this node, and advises to
 * use `less`. mtn_alloc keeps to the same limit; this only refuses sooner, and says more. */
bool mtn_check_node_memory(mtn_context *ctx, double needed, const char *what, const char *less);
double mtn_node_memory_left(const mtn_context *ctx); /* bytes, within that limit */

/* Waiting. Both return false, without waiting further, once an error is known on any rank. */
bool mtn_wait_until(mtn_context *ctx, bool (*done)(void *subject), void *subject);
bool mtn_wait_requests(mtn_context *ctx, int count, MPI_Request *requests);

/* A wait that cannot end before the rank `peer(subject)` of `ctx` has brought its progress `id` to
 * `goal`. Ranks that need each other so are stopped with a report. A peer of -1 is none. */
typedef struct {
    mtn_context *ctx;
    uint64_t id;
    int64_t goal;
    int (*peer)(void *subject);
    void *subject;
} mtn_need;
bool mtn_wait_for(const mtn_need *need, bool (*done)(void *subject));

/* Tracking takes its id from the context's last step, so each needs a step of its own before it. */
void mtn_progress_counter_track(mtn_context *ctx, mtn_progress_counter *progress);
void mtn_progress_counter_retire(mtn_context *ctx, mtn_progress_counter *progress);

/* Opens a collective public function: waits until its end are reported under its name. */
#define MTN_COLLECTIVE(ctx)                                                                        \
    mtn_job *const outermost_call __attribute__((cleanup(mtn_call_leave), unused)) =               \
        mtn_call_enter(ctx, __func__)
mtn_job *mtn_call_enter(const mtn_context *ctx, const char *name);
void mtn_call_leave(mtn_job *const *outermost);
void mtn_call_about(mtn_job *outermost, const char *name); /* of the call's field, for reports */

/* Each of the small collectives below begins with a step, which stops the job unless all ranks are
 * in the same call and have made the same marks since the last. An id is the same on all ranks, and
 * new after each step. */
enum { MTN_TAG_FILE = 30, MTN_TAG_STEP = 31 };
void mtn_step_mark(mtn_context *ctx, uint64_t value);
uint64_t mtn_step_id(mtn_context *ctx);
uint64_t mtn_hash(const void *data, size_t size, uint64_t seed);

/* Fails, and says which ranks gave what, unless the text is the same on all. Returns mtn_ok. Where
 * formatting would cost too much, ask mtn_all_alike first. Both are collective. */
bool mtn_check_same(mtn_context *ctx, const char *format, ...) MTN_PRINTF(2);
bool mtn_all_alike(mtn_context *ctx, uint64_t hash); /* true after an error */

/* Small collectives through the wait loop, on any memory. They return mtn_ok. mtn_agree is the
 * barrier; put it before each MPI or HDF5 call that blocks, and skip that call if it fails. */
bool mtn_all_reduce(mtn_context *ctx, void *values, int count, MPI_Datatype type, MPI_Op op);
bool mtn_all_gather(mtn_context *ctx, const void *mine, size_t size, void *all);
bool mtn_broadcast_small(mtn_context *ctx, void *data, size_t size, int root);
int64_t mtn_all_sum(mtn_context *ctx, int64_t value);
int64_t mtn_all_min(mtn_context *ctx, int64_t value);
int64_t mtn_all_max(mtn_context *ctx, int64_t value);
double mtn_node_sum(mtn_context *ctx, double value);     /* over the ranks of this node */
int64_t mtn_sum_before(mtn_context *ctx, int64_t value); /* over the lower ranks */

/* Prints the message and ends the job at once, for when other ranks cannot be brought back. */
_Noreturn void mtn_abort(const mtn_context *ctx, const char *format, ...) MTN_PRINTF(2);

/* Timing. A file region, closed by mtn_region_end, is left out of the summary's `seconds`. */
double mtn_clock(void);
double mtn_seconds_running(const mtn_context *ctx); /* since mtn_start */
void mtn_file_region_begin(mtn_context *ctx, const char *name);
void mtn_count_bytes_sent(mtn_context *ctx, int64_t bytes);

/* Makes the rest of the block a region, but only under --timing or --trace, so that short steps do
 * not pay for the clock. */
#define MTN_PHASE(ctx, name)                                                                       \
    mtn_context *const timed_phase __attribute__((cleanup(mtn_phase_leave), unused)) =             \
        mtn_phase_enter(ctx, name)
mtn_context *mtn_phase_enter(mtn_context *ctx, const char *name);
void mtn_phase_leave(mtn_context *const *timed);

/* Messages that exchanges sent, less those they received; an error can be cleared only when these
 * add up to zero over the ranks. */
void mtn_count_open_messages(mtn_context *ctx, int64_t change);

/* Ends of streams that this rank holds; finishing with one open would leave its peers waiting. */
void mtn_count_open_streams(mtn_context *ctx, int change);

/* Duplicates a communicator. Collective. An error does not end it, so mtn_agree comes first. */
void mtn_comm_duplicate(mtn_job *job, MPI_Comm comm, MPI_Comm *copy);

/* Options that containers declare. One is available if it is declared or can still be. */
bool mtn_options_closed(const mtn_context *ctx);
bool mtn_option_available(const mtn_context *ctx, const char *name);

/* Declares an option that may be repeated. Returns its values and then NULL, or NULL for none. */
const char *const *mtn_option_texts(mtn_context *ctx, const char *name, const char *help);

/* Declares --process-grid if it is available, and says whether it was given. */
bool mtn_option_process_grid(mtn_context *ctx, int size[3]);

/* Between these, while a kernel is on trial, mtn_fail latches nothing, but makes mtn_ok false, so
 * that a call which refuses its arguments goes no further. The second says if it was called. */
void mtn_errors_muffle(mtn_context *ctx);
bool mtn_errors_unmuffle(mtn_context *ctx);

/* The program. */
char *mtn_shell_quote(mtn_context *ctx, int count, char *const *words);
const char *mtn_program_name(const mtn_context *ctx);
const char *mtn_command_line(const mtn_context *ctx); /* quoted for a shell */
const char *mtn_output_path(const mtn_context *ctx);  /* NULL for --output none */
bool mtn_checking(const mtn_context *ctx);            /* --check was given, and all is well */
bool mtn_quiet(const mtn_context *ctx);
bool mtn_owns_mpi(const mtn_context *ctx);

/* A trial writes no files. Its run loop stops after the steps or the seconds, if one is set. */
typedef struct {
    bool on;
    int64_t steps;
    double seconds;
} mtn_trial;
mtn_trial mtn_trial_of(const mtn_context *ctx);

/* What `muntin verify` asks for. "all" takes digests in every run loop: at each early step, at ever
 * wider gaps later, and at the end. "RUN FIRST STRIDE LAST" takes them in one loop, counted from 1,
 * and ends it at LAST. */
typedef struct {
    bool on;
    int64_t run, first, stride, last;
    int64_t runs_begun;
} mtn_digest_log;

/* The options and arguments that define the problem, as lines "--name=value" and "NAME=value".
 * Defaults count, and equal values are spelt alike. */
char *mtn_problem_options(mtn_context *ctx);

/* Has those lines show this value for a real option that the user left out. */
void mtn_option_settle(mtn_context *ctx, const char *name, const char *meaning);
void mtn_option_settle_real(mtn_context *ctx, const char *name, double value);

/* The summary's digest adds up the latest of each context. A result is what went to --output. */
void mtn_report_digest(mtn_context *ctx, uint64_t digest);
void mtn_report_result(mtn_context *ctx, uint64_t digest);

#endif
