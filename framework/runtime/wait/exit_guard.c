/* Reports a rank that exits without mtn_finish. It meets the others first, in case they wait for
 * it: a launcher would kill them without a word, or leave them waiting. */
#include "process.h"

#include "hang_probe.h"
#include <stdlib.h>
#include <unistd.h>

/* An exit handler cannot be withdrawn, so this outlives the job. */
typedef struct mtn_exit_guard {
    mtn_job *job;
    pid_t process;
} mtn_exit_guard;

static void meet_the_others(int status, void *subject) {
    const mtn_exit_guard guard = *(mtn_exit_guard *)subject;
    free(subject);
    mtn_job *job = guard.job;
    if (!job || guard.process != getpid() || !pthread_equal(pthread_self(), job->main_thread))
        return;
    int finalized;
    MPI_Finalized(&finalized);
    if (finalized)
        return;
    fflush(NULL);
    job->call = NULL;
    mtn_call_enter(&job->world, "exit(), without mtn_finish");
    mtn_step(&job->world);
    if (status != 0)
        return;
    if (job->world.rank == 0)
        fprintf(stderr,
                "%s: the program ended without mtn_finish, which prints its summary or its error; "
                "call that last, and exit with the status that it returns\n",
                mtn_program_name(&job->world));
    exit(MTN_FAILED); /* glibc goes on with the other handlers, which flush Fortran's files */
}

void mtn_exit_guard_start(mtn_job *job) {
    mtn_exit_guard *guard = malloc(sizeof *guard);
    if (!guard)
        return;
    *guard = (mtn_exit_guard){job, getpid()};
    job->watch.guard = guard;
    on_exit(meet_the_others, guard);
}

void mtn_exit_guard_stop(mtn_job *job) {
    if (job->watch.guard)
        job->watch.guard->job = NULL;
}
