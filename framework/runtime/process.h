/* The state that a process's contexts share, and the calls between the runtime's own files. */
#ifndef MTN_PROCESS_H
#define MTN_PROCESS_H

#include "runtime.h"
#include <jansson.h>
#include <muntin/yaml.h>
#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    int status;
    char message[2044];
    int64_t agreements; /* that the failing rank had passed */
} mtn_notice;

typedef struct {
    atomic_bool latched;
    mtn_notice notice, heard; /* the latched one, and the earliest from other ranks */
    mtn_notice sent;
    _Atomic int64_t agreements;    /* of the whole job; a team's are not counted */
    bool voting;                   /* in a team's agreement, which no news may cut short */
    bool muffled, muffled_failure; /* see mtn_errors_muffle */
    bool raised_here, announced;
    bool ever_announced; /* so requests may have been abandoned, and are still in MPI's hands */
    bool lasting;        /* the command itself is at fault, so another input cannot mend it */
    bool settled_for_good, printed_elsewhere;
    int speaker; /* the rank that prints the message */
    int notices_received;
    int64_t open_messages;
    MPI_Request announcements[32];
} mtn_errors;

typedef struct mtn_option {
    struct mtn_option *next;
    const char *name, *help, *placeholder;
    const char *fallback; /* as --help shows it; NULL for none */
    const char *value;    /* as the user wrote it; NULL if not given */
    const char *meaning;  /* the value in force, spelt in one way; NULL if that is the text */
    const mtn_yaml *source;
    bool standard, positional, control;
} mtn_option;

typedef struct {
    const char *program, *purpose, *command_line, *output;
    int count;
    char **words;
    bool *used;
    const mtn_yaml *config, *tuned; /* the --config file, and the platform profile's options */
    mtn_option *declared;
    bool late; /* declarations go on after they have closed */
    bool closed, help, version, json, quiet, timing, check;
} mtn_options;

/* Times are seconds, and include the regions inside. */
typedef struct mtn_region {
    struct mtn_region *parent, *children, *next;
    const char *name;
    bool files, listed; /* `listed` is set once --timing has shown it */
    int64_t calls, bytes_sent;
    double entered, seconds, waiting, in_files;
} mtn_region;

typedef struct mtn_team {
    mtn_context context;
    struct mtn_team *next;
    struct mtn_roster *roster;
    MPI_Comm side; /* carries the votes */
    MPI_Request ballot;
    int vote;
    uint64_t digest;
    bool vetoed;
    bool idle; /* all members came to destroy it, so no request is left on it */
} mtn_team;

/* Tags on the side communicator. */
enum { MTN_SIDE_NOTICE = 1, MTN_SIDE_WATCH };

/* Reasons for a roll call, by rising weight. All but the first end the job. */
typedef enum { MTN_NO_ALARM, MTN_LONG_WAIT, MTN_TIMEOUT, MTN_DEADLOCK, MTN_MISMATCH } mtn_alarm;

enum { MTN_RETIRED_KEPT = 64 };

typedef struct {
    bool open;
    double patience, timeout; /* seconds, or 0 for never */
    struct mtn_long_wait *long_wait;
    int64_t long_waits;

    struct mtn_board *board;       /* shared by the node's ranks; NULL if that failed */
    struct mtn_board_entry *entry; /* this rank's place on it */
    const char *noted_call;
    const mtn_context *called_on; /* the context of the outermost call */

    mtn_progress_counter *tracked;
    mtn_progress_counter retired[MTN_RETIRED_KEPT];
    int64_t retired_count;

    struct mtn_probe_message *outbox;
    mtn_alarm alarm, heard; /* this rank's own, and the weightiest that another has taken up */
    double alarm_due;
    struct mtn_roll_call *roll; /* that this rank is calling */
    int64_t rolls;
    struct mtn_exit_guard *guard;
} mtn_hang_probe;

struct mtn_job {
    mtn_context world;
    mtn_job *next_live;
    mtn_team *teams; /* this rank's, oldest first */
    mtn_context
        *program; /* the ranks that run this program: `world`, or a team in an MPMD launch */
    int program_number;
    bool owns_mpi, oversubscribed, over_tcp;
    double contended_until; /* when waits stop sleeping for another program's sake */
    bool alone;             /* from mtn_start_alone */
    MPI_Comm side; /* carries notices, and works whatever state the main communicator is in */
    pthread_t main_thread;
    pthread_mutex_t lock; /* guards the blocks and the latching of an error */
    struct mtn_block *blocks;
    unsigned large_blocks;
    struct mtn_budget *budget;
    mtn_errors errors;
    mtn_options options;
    const struct mtn_file_claim *claims;
    mtn_trial trial;
    mtn_digest_log digest_log;
    struct mtn_placement *placement;
    const char *call; /* the outermost public collective under way */
    mtn_hang_probe watch;
    struct mtn_collective *collectives; /* under way; other ranks may need this one to relay them */
    void (*advance_collectives)(mtn_job *job);
    mtn_region whole, *region, afterwards; /* the last takes what mtn_finish waits and sends */
    struct mtn_trace *trace;               /* NULL without --trace */
    int regions_lost;                      /* open regions that there was no memory to record */
    json_t *summary;
    uint64_t digest;
    int open_streams;

    /* From the teams in which this is rank 0. */
    json_t *team_reports;
    json_t *summary_labels; /* the names of components, by key and then by member */
    uint64_t team_digests;
    bool team_wrote_output;
};

static inline bool mtn_is_team(const mtn_context *ctx) {
    return ctx && ctx != &ctx->job->world;
}

/* context.c. Collective, and an error does not end them. */
void mtn_find_node(mtn_context *ctx, bool known_to_be_one);
void mtn_context_renew(mtn_context *ctx, MPI_Comm side); /* once an error is cleared */

/* team/team_errors.c. The last two are collective over the job, and follow an error. */
bool mtn_team_agree(mtn_team *team);
void mtn_teams_veto(mtn_job *job);
void mtn_teams_settle(mtn_job *job);
void mtn_teams_renew(mtn_job *job);

/* team/team_summary.c. Collective. */
void mtn_teams_gather_reports(mtn_job *job);

/* wait/call_matching.c. The first three are collective. A step is a barrier, and can reduce a few
 * values. */
enum { MTN_STEP_ROOM = 4080 };
bool mtn_step(mtn_context *ctx);
bool mtn_step_as(mtn_context *ctx, const char *call); /* for calls that may meet each other */
bool mtn_step_reduce(mtn_context *ctx, void *values, size_t size, int count, MPI_Datatype type,
                     MPI_Op op);
void mtn_steps_restart(mtn_context *ctx);

/* errors.c */
bool mtn_side_receive(mtn_job *job, int tag, void *message, int size); /* if one has come */
void mtn_errors_enlist(mtn_job *job); /* from its start to its finish, for mtn_kernel_fail */
void mtn_errors_delist(mtn_job *job);
void mtn_errors_stop(mtn_job *job);
void mtn_errors_poll(mtn_job *job);
bool mtn_errors_settle(mtn_job *job); /* true on every rank if none has an error */
int mtn_errors_print(mtn_job *job);   /* returns the exit status */

/* memory.c. The first two work after an error too, so that --help and messages can be made. */
void *mtn_alloc_always(mtn_job *job, size_t size);
char *mtn_text_always(mtn_job *job, const char *format, ...) MTN_PRINTF(2);
void mtn_memory_release_resources(mtn_job *job);
void mtn_memory_free_all(mtn_job *job);
void mtn_memory_abandon(mtn_job *job);

/* memory_budget.c. Starting is collective. Taking fails the job if the node has no room for the
 * bytes. */
void mtn_budget_start(mtn_context *ctx);
bool mtn_budget_take(mtn_job *job, size_t size);
void mtn_budget_return(mtn_job *job, size_t size);
double mtn_budget_held(const mtn_job *job); /* bytes, by all ranks of this node */

/* wait/wait.c: like mtn_wait_until and mtn_wait_requests, but an error does not end them. */
void mtn_wait_until_regardless(mtn_job *job, bool (*done)(void *subject), void *subject);
void mtn_wait_regardless(mtn_job *job, int count, MPI_Request *requests);

/* options/options.c. Declaring returns what the user wrote, or NULL. A flag has no placeholder. */
const char *mtn_option_declare(mtn_context *ctx, const char *name, const char *placeholder,
                               const char *fallback, const char *help);
mtn_option *mtn_option_find(const mtn_options *options, const char *name);
void mtn_options_finish(mtn_context *ctx); /* closes them for good */

/* options/standard_options.c */
void mtn_options_start(mtn_context *ctx, int argc, char **argv, const mtn_program_desc *program);
void mtn_options_mark_standard(mtn_job *job);
void mtn_options_print_help(const mtn_options *options);

/* platform/placement.c */
void mtn_placement_start(mtn_context *ctx, int threads_from_api);

/* platform/mpich_tcp_finalize.c */
bool mtn_may_use_tcp(const mtn_context *ctx); /* this rank's guess; only for MPICH on UCX */
void mtn_prepare_to_finalize(mtn_job *job);   /* collective; the last messages of the job */

/* report/trial.c. Starting is collective. The report tells the muntin command which files to spare.
 */
void mtn_trial_start(mtn_context *ctx);
void mtn_trial_report_inputs(mtn_job *job);

/* report/regions.c */
void mtn_timers_start(mtn_job *job);
void mtn_timers_add_wait(mtn_job *job, double start, double end);
double mtn_timers_finish(mtn_job *job);

/* The link to the child of that name, which holds NULL if there is none. */
mtn_region **mtn_region_link(mtn_region *parent, const char *name);

/* A region's name as a JSON string, even if it is not UTF-8. */
json_t *mtn_json_name(const char *name);

/* report/timing_table.c. Collective. */
void mtn_timing_print(mtn_job *job);

/* report/trace.c. Starting and writing are collective. An event's texts must last until mtn_finish.
 */
void mtn_trace_start(mtn_job *job, const char *path);
void mtn_trace_add(mtn_job *job, const char *name, const char *category, double start, double end);
void mtn_trace_write(mtn_job *job);

/* report/summary.c. Takes the value over. */
void mtn_summary_put(mtn_job *job, const char *key, json_t *value);

/* Collective; `seconds` is this rank's. */
void mtn_summary_print(mtn_job *job, double seconds);
bool mtn_summary_print_text(const mtn_job *job); /* returns whether it had the memory */

/* mtn_yaml_read, for a file that the context may replace, as tuning does a profile. */
const mtn_yaml *mtn_yaml_load(mtn_context *ctx, const char *path);

#endif
