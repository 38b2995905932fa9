/* Prints the CPUs on which each thread really may run, as the kernel reports them. With OWN_MPI set
 * it starts MPI itself, and with API_THREADS it asks for that many threads. */
#include <muntin.h>
#include <muntin/interop.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

static void print_cpus(int rank) {
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    char line[8 * CPU_SETSIZE];
    int length = snprintf(line, sizeof line, "cpus %d %d", rank, omp_get_thread_num());
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &cpus))
            length += snprintf(line + length, sizeof line - (size_t)length, " %zu", cpu);
    dprintf(1, "%s\n", line);
}

int main(int argc, char **argv) {
    const char *threads = getenv("API_THREADS");
    const bool own_mpi = getenv("OWN_MPI");
    int provided;
    if (own_mpi)
        MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    const mtn_program_desc program =
        MTN_PROGRAM(.threads = threads ? (int)strtol(threads, NULL, 10) : 0);
    mtn_context *ctx = mtn_start_program(&argc, &argv, &program);
    mtn_report_int(ctx, "size", mtn_option_int(ctx, "size", 1, "a number to report"));
    if (mtn_ok(ctx)) {
#pragma omp parallel num_threads(mtn_threads(ctx))
        print_cpus(mtn_rank(ctx));
    }
    const int status = mtn_finish(ctx);
    if (own_mpi)
        MPI_Finalize();
    return status;
}
