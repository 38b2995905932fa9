/* Notes the signals with which a scheduler or a user asks a run to stop. */
#include "run.h"

#include <signal.h>

enum { SIGNAL_COUNT = 2 };
static const int signals[SIGNAL_COUNT] = {SIGTERM, SIGUSR1};

/* A handler can reach nothing but a global. */
static volatile sig_atomic_t caught;

static void note(int number) {
    caught = number;
}

static void restore_handlers(void *resource) {
    const struct sigaction *former = resource;
    for (int k = 0; k < SIGNAL_COUNT; k++)
        sigaction(signals[k], &former[k], NULL);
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
