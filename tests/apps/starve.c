/* Takes the place of an app's main, and runs it short of memory.
 *
 * STARVE_TRIALS lists allocations by number. The app runs once for each, in one launch, and that
 * allocation fails on rank STARVE_RANK; none is number 0. Trial 0 lists in the file "places" the
 * first allocation from each place in the code. STARVE_NODE_MB shrinks the node. */
#include <execinfo.h>
#include <mpi.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SECONDS_UNTIL_HUNG = 30, FRAMES = 6, HASH_BITS = 20 };

int app_main(int argc, char **argv) __asm__("__real_main");
int starved_main(int argc, char **argv) __asm__("__wrap_main");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *starved_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
long real_sysconf(int name) __asm__("__real_sysconf");
long starved_sysconf(int name) __asm__("__wrap_sysconf");

static atomic_long allocations;
static long doomed;
static FILE *places;

static long setting(const char *name) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

/* A place is the innermost calls, of which about half are the allocator's own. */
static bool is_new_place(void) {
    static bool seen[1 << HASH_BITS];
    void *frames[FRAMES];
    uint64_t hash = 0;
    for (int k = 0, count = backtrace(frames, FRAMES); k < count; k++)
        hash = (hash + (uintptr_t)frames[k] - (uintptr_t)seen) * 0x9e3779b97f4a7c15;
    const bool is_new = !seen[hash >> (64 - HASH_BITS)];
    seen[hash >> (64 - HASH_BITS)] = true;
    return is_new;
}

void *starved_calloc(size_t count, size_t size) {
    const long number = ++allocations;
    if (places && is_new_place())
        fprintf(places, "%ld\n", number);
    return number == doomed ? NULL : real_calloc(count, size);
}

long starved_sysconf(int name) {
    const long megabytes = name == _SC_PHYS_PAGES ? setting("STARVE_NODE_MB") : 0;
    return megabytes ? megabytes * 1000000 / real_sysconf(_SC_PAGESIZE) : real_sysconf(name);
}

/* A blocking reduction would spin. */
static void find_largest(long *values, int count) {
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, values, count, MPI_LONG, MPI_MAX, MPI_COMM_WORLD, &request);
    for (int done = 0; !done; sched_yield())
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

/* All that a trial prints goes to the file trial-N, and then a line on how it ended. */
static void run_trial(long trial, int argc, char **argv) {
    int rank;
    char path[32];
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    snprintf(path, sizeof path, "trial-%ld", trial);
    if (!freopen(path, "a", stdout) || dup2(fileno(stdout), STDERR_FILENO) < 0)
        abort();
    const int starved = rank == setting("STARVE_RANK");
    allocations = 0;
    doomed = starved ? trial : 0;
    alarm(SECONDS_UNTIL_HUNG);
    places = starved && trial == 0 ? fopen("places", "w") : NULL;
    const int status = app_main(argc, argv);
    if (places)
        fclose(places);
    places = NULL;
    long facts[] = {status, -status, starved ? allocations : 0};
    find_largest(facts, 3);
    if (rank == 0)
        printf("ended %ld %ld %ld\n", facts[0], -facts[1], facts[2]);
    fflush(stdout);
    find_largest(facts, 1);
}

int starved_main(int argc, char **argv) {
    char *trials = getenv("STARVE_TRIALS");
    if (!trials)
        return app_main(argc, argv);
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    while (*trials)
        run_trial(strtol(trials, &trials, 10), argc, argv);
    if (!freopen("/dev/null", "w", stdout) || dup2(fileno(stdout), STDERR_FILENO) < 0)
        abort();
    return MPI_Finalize();
}
