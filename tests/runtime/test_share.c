/* Plans the ranks and threads of machines that hwloc makes up. */
#include "parallel.h"
#include "platform/machine.h"
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define LARGE "package:2 numa:4 l3:2 core:8 pu:1"
#define WITH_SMT "package:1 core:8 pu:2"

static mtn_machine machine;
static mtn_cpu_claim claims[128];

/* hwloc gives the real machine for a mistyped description, hence the count of cores. */
static void describe(const char *description, int cores) {
    setenv("HWLOC_SYNTHETIC", description, 1);
    assert_true(mtn_machine_read(&machine));
    unsetenv("HWLOC_SYNTHETIC");
    assert_false(machine.real);
    assert_int_equal(mtn_machine_census(&machine, NULL).cores, cores);
}

static void claim(int ranks, int threads, int first_cpu, int end_cpu) {
    claims[0] = (mtn_cpu_claim){.threads = threads};
    for (int cpu = first_cpu; cpu < end_cpu; cpu++)
        mtn_cpu_add(&claims[0].mask, cpu);
    for (int rank = 1; rank < ranks; rank++)
        claims[rank] = claims[0];
}

static mtn_cpu_share share_of(int rank, int ranks) {
    return mtn_share_cpus(&machine, ranks, claims, rank);
}

/* Every thread has CPUs of its own, within the mask. */
static void assert_threads_apart(int ranks, int threads) {
    mtn_cpu_set taken = {0};
    for (int rank = 0; rank < ranks; rank++) {
        const mtn_cpu_share share = share_of(rank, ranks);
        assert_int_equal(share.threads, threads);
        assert_string_equal(share.warning.text, "");
        for (int thread = 0; thread < threads; thread++) {
            const mtn_cpu_set place = mtn_share_place(&machine, &share, thread);
            assert_int_equal(mtn_machine_census(&machine, &place).cores, 1);
            for (int cpu = 0; cpu < machine.count; cpu++)
                if (mtn_cpu_in(&place, cpu)) {
                    assert_true(mtn_cpu_in(&claims[rank].mask, cpu) && !mtn_cpu_in(&taken, cpu));
                    mtn_cpu_add(&taken, cpu);
                }
        }
    }
}

static void eight_ranks_get_a_numa_domain_each(void **state) {
    (void)state;
    describe(LARGE, 128);
    assert_int_equal(mtn_machine_census(&machine, NULL).domains, 8);
    claim(8, 0, 0, 128);
    assert_threads_apart(8, 16);
    for (int rank = 0; rank < 8; rank++) {
        const mtn_cpu_share share = share_of(rank, 8);
        const mtn_census census = mtn_machine_census(&machine, &share.cpus);
        assert_true(share.fills && census.domains == 1 && census.caches == 2);
    }
}

static void ranks_that_do_not_divide_the_cores_stay_apart(void **state) {
    (void)state;
    describe(LARGE, 128);
    for (int ranks = 3; ranks < 128; ranks = 2 * ranks + 1) {
        claim(ranks, 0, 0, 128);
        assert_threads_apart(ranks, 128 / ranks);
    }
}

static void hardware_threads_are_used_only_on_request(void **state) {
    (void)state;
    describe(WITH_SMT, 8);
    claim(2, 0, 0, 16);
    assert_threads_apart(2, 4);
    claim(2, 8, 0, 16);
    assert_threads_apart(2, 8);
    claim(1, 0, 0, 16);
    claims[0].most_cpus = 6; /* Slurm counts hardware threads */
    assert_threads_apart(1, 3);
}

static void a_partial_mask_is_never_widened(void **state) {
    (void)state;
    describe(LARGE, 128);
    claim(3, 0, 20, 33);
    assert_threads_apart(3, 4);
    claim(1, 4, 5, 6);
    assert_non_null(strstr(share_of(0, 1).warning.text, "lift the launcher's binding"));
}

static void a_quota_limits_the_threads_and_pins_none(void **state) {
    (void)state;
    describe(LARGE, 128);
    machine.quota = 6.5;
    claim(2, 0, 0, 128);
    assert_threads_apart(2, 3);
    assert_false(share_of(0, 2).fills);
    claim(2, 8, 0, 128);
    assert_true(share_of(0, 2).oversubscribed);
    assert_non_null(strstr(share_of(0, 2).warning.text, "6.5 cores and will run slowly"));
}

static void write_below(const char *root, const char *name, const char *text) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void the_tightest_quota_of_a_cgroup_and_its_parents_counts(void **state) {
    (void)state;
    char root[] = "cgroup-XXXXXX";
    assert_non_null(mkdtemp(root));
    write_below(root, "proc/self/cgroup", "0::/job/step\n");
    write_below(root, "sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
    assert_true(mtn_cgroup_quota(root) == 0);
    write_below(root, "sys/fs/cgroup/job/cpu.max", "250000 100000\n");
    assert_true(mtn_cgroup_quota(root) == 2.5);
    write_below(root, "proc/self/cgroup", "3:cpu,cpuacct:/\n");
    write_below(root, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "150000\n");
    write_below(root, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    assert_true(mtn_cgroup_quota(root) == 1.5);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void the_tightest_memory_limit_of_a_cgroup_and_its_parents_counts(void **state) {
    (void)state;
    char root[] = "cgroup-XXXXXX";
    assert_non_null(mkdtemp(root));
    write_below(root, "proc/self/cgroup", "0::/job/step\n");
    write_below(root, "sys/fs/cgroup/job/step/memory.max", "max\n");
    assert_true(mtn_cgroup_memory(root) == 0);
    write_below(root, "sys/fs/cgroup/job/memory.max", "8000000000\n");
    assert_true(mtn_cgroup_memory(root) == 8e9);
    write_below(root, "proc/self/cgroup", "4:memory:/box\n3:cpu:/\n");
    write_below(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    write_below(root, "sys/fs/cgroup/memory/box/memory.limit_in_bytes", "2000000000\n");
    assert_true(mtn_cgroup_memory(root) == 2e9);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eight_ranks_get_a_numa_domain_each),
        cmocka_unit_test(ranks_that_do_not_divide_the_cores_stay_apart),
        cmocka_unit_test(hardware_threads_are_used_only_on_request),
        cmocka_unit_test(a_partial_mask_is_never_widened),
        cmocka_unit_test(a_quota_limits_the_threads_and_pins_none),
        cmocka_unit_test(the_tightest_quota_of_a_cgroup_and_its_parents_counts),
        cmocka_unit_test(the_tightest_memory_limit_of_a_cgroup_and_its_parents_counts),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
