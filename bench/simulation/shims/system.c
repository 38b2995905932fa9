/* The clock, the scheduler and the machine, as a simulated rank sees them. */
#include "simulation.h"

#include "platform/machine.h"
#include "process.h"
#include "wait/hang_probe.h"
#include <errno.h>
#include <math.h>
#include <omp.h>
#include <sched.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include <xbt/config.h>

int sim_index(void) {
    return (int)sg_actor_self_get_pid() - 1;
}

int sim_index_of(MPI_Comm comm, int rank) {
    MPI_Group group, world;
    MUST(PMPI_Comm_group(comm, &group));
    MUST(PMPI_Comm_group(MPI_COMM_WORLD, &world));
    MUST(PMPI_Group_translate_ranks(group, 1, &rank, world, &rank));
    MUST(PMPI_Group_free(&group));
    MUST(PMPI_Group_free(&world));
    return rank;
}

bool sim_shares_node(MPI_Comm comm, int rank) {
    return sg_actor_get_host(sg_actor_by_pid(sim_index_of(comm, rank) + 1)) == sg_host_self();
}

sim_rank *sim_self(void) {
    static sim_rank ranks[SIM_MOST_RANKS];
    return &ranks[sim_index()];
}

void sim_charge(double seconds) {
    sim_self()->owed += seconds;
    sim_self()->worked = true;
    sim_self()->counts.computing += seconds;
}

/* SimGrid would round a shorter sleep up to its precision. */
void sim_catch_up(void) {
    static double instant;
    if (instant == 0)
        instant = sg_cfg_get_double("surf/precision");
    sim_rank *self = sim_self();
    if (self->owed < instant)
        return;
    sg_actor_sleep_for(self->owed);
    self->owed = 0;
}

double sim_now(void) {
    return simgrid_get_clock() + sim_self()->owed;
}

int clock_gettime(clockid_t clock_id, struct timespec *tp) {
    (void)clock_id;
    const int64_t nanoseconds = llround(1e9 * sim_now());
    *tp = (struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000};
    return 0;
}

int sched_yield(void) {
    sim_idle();
    return 0;
}

int usleep(useconds_t useconds) {
    (void)useconds;
    sim_idle();
    return 0;
}

/* A rank that believes its core to be shared gives way after every poll, and so idles. */
WRAP(mtn_share_cpus);
mtn_cpu_share wrap_mtn_share_cpus(const mtn_machine *machine, int ranks,
                                  const mtn_cpu_claim *claims, int rank) {
    (void)machine, (void)ranks;
    return (mtn_cpu_share){.threads = 1, .cpus = claims[rank].mask, .oversubscribed = true};
}

WRAP(mtn_machine_read);
bool wrap_mtn_machine_read(mtn_machine *machine) {
    machine->count = 1;
    return true;
}

/* An idle rank answers no probe. SimGrid itself reports a deadlock. */
WRAP(mtn_hang_probe_look);
void wrap_mtn_hang_probe_look(mtn_job *job) {
    (void)job;
}

/* An error ends the process at the next stretch, so nobody need listen for one. */
WRAP(mtn_errors_poll);
void wrap_mtn_errors_poll(mtn_job *job) {
    (void)job;
}

/* Shared memory would cost no simulated time. The library does without it. */
int shm_open(const char *name, int oflag, mode_t mode) {
    (void)name, (void)oflag, (void)mode;
    errno = ENOSYS;
    return -1;
}

int shm_unlink(const char *name) {
    return shm_open(name, 0, 0);
}

/* Huge pages would make hollow arrays take memory. */
int madvise(void *addr, size_t len, int advice) {
    (void)addr, (void)len, (void)advice;
    return 0;
}

#define ALWAYS(call, value)                                                                        \
    __typeof__(call()) call(void) {                                                                \
        return value;                                                                              \
    }
ALWAYS(omp_get_max_threads, 1)
ALWAYS(omp_get_num_threads, 1)
ALWAYS(omp_get_num_procs, 1)
ALWAYS(omp_get_thread_num, 0)
ALWAYS(omp_get_num_places, 0)
ALWAYS(omp_get_proc_bind, omp_proc_bind_false)

int omp_get_place_num_procs(int place) {
    (void)place;
    return 0;
}

void omp_get_place_proc_ids(int place, int *ids) {
    (void)place, (void)ids;
}

int omp_in_parallel(void) {
    return 0;
}

void omp_set_num_threads(int threads) {
    (void)threads;
}
