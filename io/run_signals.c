/* Notes the signals with which a scheduler or a user asks a run to stop. */
#include "run.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { SIGNAL_COUNT = 2 };
static const int signals[SIGNAL_COUNT] = {SIGTERM, SIGUSR1};

/* A handler can reach nothing but a global. */
static volatile sig_atomic_t caught;

static void note(int number) {
    caught = number;
}

/* Once MPICH's launcher has passed a signal on, it reports status 0 for every process that it reaps
 * after the last output pipe has closed, so a stopped run would often pass for a finished one. A
 * child keeps the pipes open beyond this process's end, and wakes the launcher by closing one. */
static void keep_the_exit_status(void) {
    const pid_t parent = getpid();
    if (fork() != 0)
        return;
    while (getppid() == parent)
        usleep(1000);
    usleep(20000);
    for (int descriptor = 0; descriptor < 4096; descriptor++) /* a pipe is open under several */
        if (descriptor != STDERR_FILENO)
            close(descriptor);
    usleep(100000);
    _exit(0);
}

static void restore_handlers(void *resource) {
    const struct sigaction *former = resource;
    for (int k = 0; k < SIGNAL_COUNT; k++)
        sigaction(signals[k], &former[k], NULL);
    if (caught && getenv("MPI_LOCALRANKID")) /* which that launcher sets */
        atexit(keep_the_exit_status);
    caught = 0;
}

void *mtn_signals_catch(mtn_context *ctx) {
    struct sigaction *former =
        mtn_alloc_resource(ctx, SIGNAL_COUNT * sizeof *former, restore_handlers);
    struct sigaction action = {.sa_handler = note, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    for (int k = 0; former && k < SIGNAL_COUNT; k++)
        sigaction(signals[k], &action, &former[k]);
    return former;
}

int mtn_signal_caught(void) {
    return caught;
}
