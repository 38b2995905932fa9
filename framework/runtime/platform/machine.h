/* A node's processors, and how its ranks share them. */
#ifndef MTN_PLATFORM_MACHINE_H
#define MTN_PLATFORM_MACHINE_H

#include "options/parse.h"

enum { MTN_MOST_CPUS = 4096, MTN_MOST_THREADS = 4096 };

/* A hardware thread. Its core, third cache, NUMA domain and socket count from 0 over the node. */
typedef struct {
    int16_t id; /* the operating system's */
    int16_t core, cache, domain, socket;
} mtn_cpu;

typedef struct {
    int count;
    bool real;                   /* and not one that HWLOC_SYNTHETIC or HWLOC_XMLFILE describes */
    double quota;                /* the CPUs' worth of time that the cgroup allows, or 0 for any */
    mtn_cpu cpus[MTN_MOST_CPUS]; /* neighbours in the hardware are neighbours here */
} mtn_machine;

/* A set of positions in a machine's list. */
typedef struct {
    uint8_t bits[MTN_MOST_CPUS / 8];
} mtn_cpu_set;

static inline bool mtn_cpu_in(const mtn_cpu_set *set, int cpu) {
    return set->bits[cpu / 8] >> cpu % 8 & 1;
}

static inline void mtn_cpu_add(mtn_cpu_set *set, int cpu) {
    set->bits[cpu / 8] |= (uint8_t)(1 << cpu % 8);
}

/* machine.c */

/* Asks hwloc, and returns false if that fails. */
bool mtn_machine_read(mtn_machine *machine);

/* The tightest quota on this process's cgroup, with `root` put before /proc and /sys. */
double mtn_cgroup_quota(const char *root);
double mtn_cgroup_memory(const char *root); /* likewise, in bytes; 0 for no limit */
double mtn_resident_bytes(void);            /* of this process */

typedef struct {
    int cpus, cores, caches, domains, sockets;
} mtn_census;

/* What a set has a part of. A NULL set is the whole machine. */
mtn_census mtn_machine_census(const mtn_machine *machine, const mtn_cpu_set *set);

/* Where the launcher lets this process run. */
mtn_cpu_set mtn_machine_mask(const mtn_machine *machine);

/* Where the calling thread may run now, and the call that changes it. */
mtn_cpu_set mtn_thread_cpus(const mtn_machine *machine);
bool mtn_bind_thread(const mtn_machine *machine, const mtn_cpu_set *set);

/* core_shares.c. These only calculate. */

/* What a rank of the node may use, and asks for. */
typedef struct {
    mtn_cpu_set mask;
    int threads;   /* 0 for a fair share */
    int most_cpus; /* that the batch system gave it, or 0 */
} mtn_cpu_claim;

typedef struct {
    int threads;
    mtn_cpu_set cpus;    /* apart from the other ranks', unless there are too few */
    bool by_cpu;         /* threads get hardware threads, since there are too few cores */
    bool fills;          /* the ranks' threads leave no room for another thread each */
    bool oversubscribed; /* some threads must take turns */
    mtn_phrase warning;  /* with its cure; empty if all is well */
} mtn_cpu_share;

mtn_cpu_share mtn_share_cpus(const mtn_machine *machine, int ranks, const mtn_cpu_claim *claims,
                             int rank);

/* The core, or hardware thread, of one of a share's threads. */
mtn_cpu_set mtn_share_place(const mtn_machine *machine, const mtn_cpu_share *share, int thread);

#endif
