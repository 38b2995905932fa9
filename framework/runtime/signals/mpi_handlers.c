/* Works round the signal handlers that UCX 1.13 and MPICH 4.0 install. */
#include "signals.h"

#include <dirent.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

extern void ucs_debug_disable_signal(int number) __attribute__((weak, visibility("default")));

bool mtn_is_ucx_handler(const struct sigaction *action) {
    Dl_info place;
    void *address;
    memcpy(&address, &action->sa_handler, sizeof address);
    return dladdr(address, &place) && place.dli_fname && strstr(place.dli_fname, "libucs");
}

/* UCX takes SIGHUP as it loads, to turn on its debugging, and only it knows whether nohup had the
 * signal ignored. */
void mtn_take_hangup_from_ucx(void) {
    struct sigaction action;
    if (ucs_debug_disable_signal && sigaction(SIGHUP, NULL, &action) == 0 &&
        mtn_is_ucx_handler(&action))
        ucs_debug_disable_signal(SIGHUP);
}

static void block_on_return(int number, siginfo_t *details, void *context) {
    (void)number, (void)details;
    sigaddset(&((ucontext_t *)context)->uc_sigmask, SIGUSR1);
}

static void signal_other_threads(int number) {
    DIR *threads = opendir("/proc/self/task");
    for (const struct dirent *item; threads && (item = readdir(threads));) {
        const long thread = strtol(item->d_name, NULL, 10);
        if (thread > 0 && thread != syscall(SYS_gettid))
            syscall(SYS_tgkill, getpid(), thread, number);
    }
    if (threads)
        closedir(threads);
}

/* MPICH takes SIGUSR1 for news of a failed rank, and hangs if no launcher can say which. So no
 * thread may take that signal while MPICH's handler is in place. Threads that are already there,
 * such as OpenBLAS's, can be made to block it only from within a handler, for which SIGURG serves.
 */
void mtn_init_mpi_shielded(void (*put_handlers_back)(void)) {
    struct sigaction blocker = {.sa_sigaction = block_on_return,
                                .sa_flags = SA_SIGINFO | SA_RESTART},
                     on_urgent;
    sigfillset(&blocker.sa_mask);
    sigaction(SIGURG, &blocker, &on_urgent);
    signal_other_threads(SIGURG);
    sigset_t blocked, former;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &blocked, &former);
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    sigaction(SIGURG, &on_urgent, NULL);
    put_handlers_back();
    pthread_sigmask(SIG_SETMASK, &former, NULL);
}
