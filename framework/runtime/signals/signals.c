/* Handles the signals that would kill a rank. */
#include "signals.h"

#include "process.h"
#include "temporaries.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum { ENDS, STOPS, CRASH, HARMLESS } signal_kind;

/* Any other signal ends the job. */
static const struct {
    const char *name;
    signal_kind kind;
} known[NSIG] = {
    [SIGTERM] = {"SIGTERM", STOPS}, [SIGINT] = {"SIGINT", STOPS},   [SIGHUP] = {"SIGHUP", STOPS},
    [SIGUSR1] = {"SIGUSR1", STOPS}, [SIGUSR2] = {"SIGUSR2", STOPS}, [SIGXCPU] = {"SIGXCPU", STOPS},
    [SIGPIPE] = {"SIGPIPE", STOPS}, [SIGQUIT] = {"SIGQUIT", ENDS},  [SIGALRM] = {"SIGALRM", ENDS},
    [SIGXFSZ] = {"SIGXFSZ", ENDS},  [SIGSEGV].kind = CRASH,         [SIGBUS].kind = CRASH,
    [SIGFPE].kind = CRASH,          [SIGILL].kind = CRASH,          [SIGABRT].kind = CRASH,
    [SIGCHLD].kind = HARMLESS,      [SIGCONT].kind = HARMLESS,      [SIGTSTP].kind = HARMLESS,
    [SIGTTIN].kind = HARMLESS,      [SIGTTOU].kind = HARMLESS,      [SIGURG].kind = HARMLESS,
    [SIGWINCH].kind = HARMLESS,
};

/* Seconds within which a second SIGINT is the same Ctrl-C, passed on by a launcher. */
static const double ECHO_SECONDS = 0.3;

/* How long a signal waits for start-up and for the program's own end, and how long a dying rank
 * gives the other nodes to remove their files before the launcher kills them. */
enum { START_UP_MS = 10000, GRACE_MS = 3000, LINGER_MS = 200 };

/* A handler can reach nothing but a global. */
static struct {
    atomic_int mode, caught;
    atomic_bool overdue;
    _Atomic double interrupted; /* when the first SIGINT came, or 0 */
    pid_t process;
    bool has_peers, speaks;
    struct sigaction former[NSIG];
} state;

mtn_phrase mtn_signal_name(int number) {
    mtn_phrase name = {"signal 00"};
    name.text[7] = (char)('0' + number / 10);
    name.text[8] = (char)('0' + number % 10);
    if (known[number].name)
        memcpy(name.text, known[number].name, strlen(known[number].name) + 1);
    return name;
}

static void say(const char *before, int number, const char *after) {
    const mtn_phrase name = mtn_signal_name(number);
    const char *const parts[] = {program_invocation_short_name, before, name.text, after};
    char line[512], *end = line;
    for (int k = 0; k < 4; k++)
        end = mempcpy(end, parts[k], strnlen(parts[k], sizeof line / 4));
    if (write(STDERR_FILENO, line, (size_t)(end - line)) < 0)
        return; /* nobody is listening */
}

static _Noreturn void die_of(int number) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    _exit(128 + number); /* a container's first process ignores a signal that it does not handle */
}

/* Alone, the process dies of the signal, which tells a shell to leave its loop. MPICH's launcher
 * would make that the bare number, and Ctrl-C's would read as the status of bad input. */
static _Noreturn void end_job(int number) {
    if (mtn_temporaries_remove())
        say(": ended by ", number, " before it had finished\n");
    if (!state.has_peers && !getenv("MPI_LOCALRANKID"))
        die_of(number);
    mtn_sleep_ms(LINGER_MS);
    _exit(128 + number);
}

/* Runs in the monitor, and ends a wait for a start-up or an exit that does not come. */
static void keep_time(void) {
    static int waited, mode;
    waited = mode == state.mode ? waited + MTN_MONITOR_TICK_MS : 0;
    mode = state.mode;
    const bool late = (mode == MTN_SIGNALS_WAIT && waited > START_UP_MS) ||
                      (mode == MTN_SIGNALS_GRACE && waited > GRACE_MS);
    if (late && !atomic_exchange(&state.overdue, true))
        kill(state.process, state.caught);
}

static bool is_second_interrupt(int number) {
    double first = 0;
    const double now = mtn_clock();
    return number == SIGINT && !atomic_compare_exchange_strong(&state.interrupted, &first, now) &&
           now - first > ECHO_SECONDS;
}

static void obey(int number) {
    const int mode = state.mode;
    if (mode == MTN_SIGNALS_END || (mode != MTN_SIGNALS_WAIT && known[number].kind != STOPS))
        end_job(number);
    atomic_int *shared = mtn_node_stop_signal();
    if (mode == MTN_SIGNALS_STOP && shared)
        atomic_compare_exchange_strong(shared, &(int){0}, number);
}

static void on_signal(int number) {
    const int error = errno;
    if (getpid() != state.process) /* a child of the program's own */
        die_of(number);
    const bool first = !state.caught;
    if (first || known[number].kind != STOPS)
        state.caught = number;
    mtn_monitor_start(keep_time);
    if (state.overdue || is_second_interrupt(number))
        end_job(number);
    obey(number);
    if (first && number == SIGINT && state.mode == MTN_SIGNALS_STOP && state.speaks)
        say(": ", number, ": stopping with a checkpoint; a second Ctrl-C ends at once\n");
    errno = error;
}

/* The former handler, which may print a backtrace, then gets the same fault. */
static void on_crash(int number, siginfo_t *details, void *context) {
    (void)context;
    if (getpid() == state.process)
        mtn_temporaries_remove();
    sigaction(number, &state.former[number], NULL);
    if (details->si_code <= 0) /* it was sent, and will not come again by itself */
        raise(number);
}

static void install(int number) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    if (known[number].kind == CRASH)
        action = (struct sigaction){.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

/* A signal that was ignored, or that the program handles, stays so whatever MPI has done to it. */
static void install_all(void) {
    for (int number = 1; number < NSIG; number++)
        if (known[number].kind <= STOPS && state.former[number].sa_handler == SIG_DFL)
            install(number);
        else if (known[number].kind <= STOPS)
            sigaction(number, &state.former[number], NULL);
}

/* After MPI's start, since Open MPI adds its backtrace only where it finds no handler. A stack that
 * has overflowed has no room for a handler, so there is a spare one. */
static void install_for_crashes(void) {
    static char spare[1 << 16];
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction *former = &state.former[number];
        if (known[number].kind != CRASH ||
            (former->sa_handler != SIG_DFL && !mtn_is_ucx_handler(former)))
            continue;
        sigaction(number, NULL, former);
        install(number);
    }
}

/* A rank inherits the mask that muntin run gave the launcher. */
static void unblock_what_hydra_blocks(void) {
    static const int numbers[] = {MTN_SIGNALS_FATAL_TO_HYDRA};
    sigset_t blocked;
    sigemptyset(&blocked);
    for (size_t k = 0; getenv("MPI_LOCALRANKID") && k < sizeof numbers / sizeof *numbers; k++)
        sigaddset(&blocked, numbers[k]);
    pthread_sigmask(SIG_UNBLOCK, &blocked, NULL);
}

void mtn_signals_start_with_mpi(void) {
    state.process = getpid();
    state.mode = MTN_SIGNALS_WAIT;
    mtn_take_hangup_from_ucx();
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &state.former[number]);
    install_all();
    unblock_what_hydra_blocks();
    mtn_init_mpi_shielded(install_all);
    install_for_crashes();
}

/* The program may declare the option only after a long set-up. */
static bool mentions_checkpoint(const mtn_options *options) {
    static const char name[] = "--checkpoint";
    for (int at = 0; at < options->count; at++)
        if (strncmp(options->words[at], name, sizeof name - 1) == 0 &&
            strchr("=", options->words[at][sizeof name - 1]))
            return true;
    return mtn_yaml_find(options->config, name + 2) != NULL;
}

void mtn_signals_choose(mtn_context *ctx) {
    mtn_job *job = ctx->job;
    int saves = mentions_checkpoint(&job->options) && !job->trial.on;
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &saves, 1, MPI_INT, MPI_MAX, job->side, &request);
    mtn_wait_regardless(job, 1, &request);
    state.has_peers = ctx->ranks > 1;
    state.speaks = ctx->rank == 0 && !job->options.quiet;
    mtn_signals_set_mode(saves ? MTN_SIGNALS_STOP : MTN_SIGNALS_END);
}

void mtn_signals_set_mode(mtn_signal_mode next) {
    if (state.mode == MTN_SIGNALS_OFF || state.mode == MTN_SIGNALS_OBEYED)
        return;
    state.mode = next;
    if (state.caught)
        obey(state.caught);
}

/* When MPICH's launcher dies, its ranks get SIGKILL and no other signal. Valgrind and
 * ThreadSanitizer cannot follow the monitor, and Slurm may count its memory as a second copy. */
void mtn_signals_guard_files(void) {
#ifndef MTN_TSAN
    const char *preloaded = getenv("LD_PRELOAD");
    if (!mtn_node_stop_signal() || !getenv("MPI_LOCALRANKID") || getenv("SLURM_JOB_ID") ||
        (preloaded && strstr(preloaded, "vgpreload")))
        return;
    sigset_t all, former;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &former);
    mtn_monitor_start(NULL);
    pthread_sigmask(SIG_SETMASK, &former, NULL);
#endif
}

/* After a signal the handlers stay, as a launcher may yet deliver it again. */
void mtn_signals_finish(void) {
    mtn_temporaries_stop();
    for (int number = 1; number < NSIG && !state.caught; number++) {
        struct sigaction now = {0};
        sigaction(number, NULL, &now);
        if (now.sa_handler == on_signal || now.sa_sigaction == on_crash)
            sigaction(number, &state.former[number], NULL);
    }
    if (!state.caught)
        mtn_monitor_stop();
}

int mtn_signal_caught(void) {
    const atomic_int *shared = mtn_node_stop_signal();
    return shared && *shared ? *shared : state.caught;
}
