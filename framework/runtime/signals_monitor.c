/* A small process that accompanies a rank from its first signal on, and does what the rank cannot.
 *
 * Launchers follow a signal with SIGKILL, so the monitor removes the temporary files. And once
 * MPICH's launcher has passed a signal on, it reports status 0 for every process that it reaps
 * after the last output pipe has closed. So the monitor keeps the pipes open beyond the rank's end,
 * and wakes the launcher by closing one.
 *
 * It shares the rank's memory: fork is not safe in a handler, nor with pages that a network card
 * has pinned, and would have the rank copy each page that it goes on to write. */
#include "signals.h"

#include "temporaries.h"
#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static pid_t rank_process;
static void (*each_tick)(void);

/* The C library's sleeps would touch the state of the thread that the monitor was cloned from. */
void mtn_sleep_ms(int milliseconds) {
    const struct timespec span = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    syscall(SYS_nanosleep, &span, NULL);
}

static int monitor(void *unused) {
    (void)unused;
    setsid(); /* launchers kill a rank's whole process group */
    for (; getppid() == rank_process; mtn_sleep_ms(MTN_MONITOR_TICK_MS))
        each_tick();
    mtn_temporaries_remove();
    if (!getenv("MPI_LOCALRANKID")) /* which MPICH's launcher sets */
        return 0;
    mtn_sleep_ms(20);
    for (int descriptor = 0; descriptor < 4096; descriptor++) /* a pipe is open under several */
        if (descriptor != STDERR_FILENO)
            syscall(SYS_close, descriptor);
    mtn_sleep_ms(100);
    return 0;
}

/* The monitor inherits the handler's mask, and so takes no signal itself. */
void mtn_monitor_start(void (*tick)(void)) {
    static atomic_flag started = ATOMIC_FLAG_INIT;
    static _Alignas(64) char stack[1 << 17];
    if (atomic_flag_test_and_set(&started))
        return;
    rank_process = getpid();
    each_tick = tick;
    clone(monitor, stack + sizeof stack, CLONE_VM, NULL);
}
