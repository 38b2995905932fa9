/* A small process that accompanies a rank from its first signal or temporary file on, and does
 * what the rank cannot.
 *
 * Launchers follow a signal with SIGKILL, so the monitor removes the temporary files. And once
 * MPICH's launcher has passed a signal on, it reports status 0 for every process that it reaps
 * after the last output pipe has closed. So the monitor keeps the pipes open beyond the rank's end,
 * and wakes the launcher by closing one.
 *
 * It shares the rank's memory: fork is not safe in a handler, nor with pages that a network card
 * has pinned, and would have the rank copy each page that it goes on to write. It shares the
 * descriptors too, so that a file which the rank closes is closed. */
#include "signals.h"

#include "temporaries.h"
#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static pid_t rank_process;
static _Atomic pid_t monitor_process;
static void (*_Atomic each_tick)(void);

/* The C library's sleeps would touch the state of the thread that the monitor was cloned from. */
void mtn_sleep_ms(int milliseconds) {
    const struct timespec span = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    syscall(SYS_nanosleep, &span, NULL);
}

/* Until there is a tick or the rank has ended, either of which sends SIGUSR1. */
static void lie_idle(void) {
    static const uint64_t wakers = 1 << (SIGUSR1 - 1);
    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGUSR1);
    while (!each_tick && getppid() == rank_process)
        syscall(SYS_rt_sigtimedwait, &wakers, NULL, NULL, sizeof wakers);
}

static int monitor(void *unused) {
    (void)unused;
    monitor_process = getpid();
    setsid(); /* launchers kill a rank's whole process group */
    syscall(SYS_prctl, PR_SET_NAME, "muntin-monitor");
    lie_idle();
    for (; getppid() == rank_process; mtn_sleep_ms(MTN_MONITOR_TICK_MS))
        each_tick();
    mtn_temporaries_remove();
    if (!each_tick || !getenv("MPI_LOCALRANKID")) /* which MPICH's launcher sets */
        return 0;
    mtn_sleep_ms(20);
    for (int descriptor = 0; descriptor < 4096; descriptor++) /* a pipe is open under several */
        if (descriptor != STDERR_FILENO)
            syscall(SYS_close, descriptor);
    mtn_sleep_ms(100);
    return 0;
}

/* The monitor inherits the caller's mask, and so takes no signal itself. */
void mtn_monitor_start(void (*tick)(void)) {
    static atomic_flag started = ATOMIC_FLAG_INIT;
    static _Alignas(64) char stack[1 << 17];
    if (tick && !atomic_exchange(&each_tick, tick) && monitor_process > 0)
        kill(monitor_process, SIGUSR1);
    if (atomic_flag_test_and_set(&started))
        return;
    rank_process = getpid();
    monitor_process =
        clone(monitor, stack + sizeof stack, CLONE_VM | CLONE_FILES | CLONE_UNTRACED, NULL);
}

void mtn_monitor_stop(void) {
    const pid_t process = monitor_process;
    if (process > 0 && kill(process, SIGKILL) == 0)
        waitpid(process, NULL, __WALL);
    monitor_process = 0;
}
