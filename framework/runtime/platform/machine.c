/* Finds a node's processors and the limits on their use. */
#include "machine.h"
#include "runtime.h"

#include <hwloc.h>
#include <limits.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    cpu_set_t words[MTN_MOST_CPUS / CPU_SETSIZE];
} system_set;

/* The position of the first object of a type that holds the CPU; a level that is missing has one.
 */
static int16_t holder(hwloc_topology_t topology, hwloc_obj_type_t type, hwloc_obj_t cpu) {
    hwloc_obj_t found = hwloc_get_next_obj_covering_cpuset_by_type(topology, cpu->cpuset, type, 0);
    return (int16_t)(found ? found->logical_index : 0);
}

bool mtn_machine_read(mtn_machine *machine) {
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        return false;
    machine->count = 0;
    if (hwloc_topology_load(topology) == 0) {
        machine->real = hwloc_topology_is_thissystem(topology);
        machine->quota = machine->real ? mtn_cgroup_quota("") : 0;
        const bool has_cores = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE) > 0;
        for (hwloc_obj_t cpu = NULL;
             (cpu = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_PU, cpu));)
            if (cpu->os_index < MTN_MOST_CPUS)
                machine->cpus[machine->count++] =
                    (mtn_cpu){(int16_t)cpu->os_index,
                              holder(topology, has_cores ? HWLOC_OBJ_CORE : HWLOC_OBJ_PU, cpu),
                              holder(topology, HWLOC_OBJ_L3CACHE, cpu),
                              holder(topology, HWLOC_OBJ_NUMANODE, cpu),
                              holder(topology, HWLOC_OBJ_PACKAGE, cpu)};
    }
    hwloc_topology_destroy(topology);
    return machine->count > 0;
}

/* The number that starts a file's first or second word, or 0. */
static double number_in(const char *folder, const char *name, int word) {
    char path[2 * PATH_MAX], words[2][32] = {"", ""};
    snprintf(path, sizeof path, "%s/%s", folder, name);
    MTN_SCOPED_FILE FILE *file = fopen(path, "re");
    double number = 0;
    if (file && fscanf(file, "%31s %31s", words[0], words[1]) > word &&
        !mtn_parse_real(words[word], &number))
        number = 0;
    return number;
}

/* Only a positive number is a limit. */
static double tighter(double limit, double other) {
    return other > 0 && (limit <= 0 || other < limit) ? other : limit;
}

static double ratio(double time, double period) {
    return period > 0 ? time / period : 0;
}

static double quota_in(const char *folder) {
    return tighter(
        ratio(number_in(folder, "cpu.max", 0), number_in(folder, "cpu.max", 1)),
        ratio(number_in(folder, "cpu.cfs_quota_us", 0), number_in(folder, "cpu.cfs_period_us", 0)));
}

static double memory_in(const char *folder) {
    return tighter(number_in(folder, "memory.max", 0),
                   number_in(folder, "memory.limit_in_bytes", 0));
}

/* A line is "0::PATH" in version 2 of cgroups, and "N:cpu,cpuacct:PATH" in version 1. */
static double limit_of_line(const char *root, char *line, double (*limit_in)(const char *folder)) {
    char *controllers = strchr(line, ':'), folder[PATH_MAX];
    char *path = controllers ? strchr(++controllers, ':') : NULL;
    double limit = 0;
    if (!path)
        return limit;
    *path++ = '\0';
    path[strcspn(path, "\n")] = '\0';
    for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
        *end = '\0';
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, controllers, path);
        limit = tighter(limit, limit_in(folder));
    }
    return limit;
}

static double cgroup_limit(const char *root, double (*limit_in)(const char *folder)) {
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    MTN_SCOPED_FILE FILE *groups = fopen(line, "re");
    double limit = 0;
    while (groups && fgets(line, sizeof line, groups))
        limit = tighter(limit, limit_of_line(root, line, limit_in));
    return limit;
}

double mtn_cgroup_quota(const char *root) {
    return cgroup_limit(root, quota_in);
}

double mtn_cgroup_memory(const char *root) {
    return cgroup_limit(root, memory_in);
}

double mtn_resident_bytes(void) {
    return number_in("/proc/self", "statm", 1) * (double)sysconf(_SC_PAGESIZE);
}

mtn_census mtn_machine_census(const mtn_machine *machine, const mtn_cpu_set *set) {
    mtn_census census = {0};
    mtn_cpu last = {-1, -1, -1, -1, -1};
    for (int at = 0; at < machine->count; at++) {
        const mtn_cpu cpu = machine->cpus[at];
        if (set && !mtn_cpu_in(set, at))
            continue;
        census.cpus++;
        census.cores += cpu.core != last.core;
        census.caches += cpu.cache != last.cache;
        census.domains += cpu.domain != last.domain;
        census.sockets += cpu.socket != last.socket;
        last = cpu;
    }
    return census;
}

/* Every CPU of a machine that is only described counts as usable. */
static mtn_cpu_set positions_of(const mtn_machine *machine, const system_set *ids) {
    mtn_cpu_set set = {0};
    for (int at = 0; at < machine->count; at++)
        if (!machine->real || CPU_ISSET_S((size_t)machine->cpus[at].id, sizeof *ids, ids->words))
            mtn_cpu_add(&set, at);
    return set;
}

mtn_cpu_set mtn_thread_cpus(const mtn_machine *machine) {
    system_set ids = {0};
    sched_getaffinity(0, sizeof ids, ids.words);
    return positions_of(machine, &ids);
}

/* With OMP_PLACES or OMP_PROC_BIND, libgomp has narrowed the main thread's mask before main. */
mtn_cpu_set mtn_machine_mask(const mtn_machine *machine) {
    if (omp_get_num_places() == 0)
        return mtn_thread_cpus(machine);
    system_set ids = {0};
    int members[MTN_MOST_CPUS];
    for (int place = 0; place < omp_get_num_places(); place++) {
        const int count = omp_get_place_num_procs(place);
        if (count <= MTN_MOST_CPUS)
            omp_get_place_proc_ids(place, members);
        for (int k = 0; count <= MTN_MOST_CPUS && k < count; k++)
            CPU_SET_S((size_t)members[k], sizeof ids, ids.words);
    }
    return positions_of(machine, &ids);
}

bool mtn_bind_thread(const mtn_machine *machine, const mtn_cpu_set *set) {
    system_set ids = {0};
    for (int at = 0; at < machine->count; at++)
        if (mtn_cpu_in(set, at))
            CPU_SET_S((size_t)machine->cpus[at].id, sizeof ids, ids.words);
    return machine->real && sched_setaffinity(0, sizeof ids, ids.words) == 0;
}
