/* Shares a node's cores among its ranks. Ranks with the same mask get stretches of it, one after
 * another in the hardware's order, so a rank spans as few caches and domains as its size allows. */
#include "machine.h"

#include "runtime.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const mtn_machine *machine;
    int ranks;
    const mtn_cpu_claim *claims;
} node;

static bool overlap(const mtn_cpu_set *a, const mtn_cpu_set *b) {
    bool any = false;
    for (size_t k = 0; k < sizeof a->bits; k++)
        any |= (a->bits[k] & b->bits[k]) != 0;
    return any;
}

/* The ranks that may run where this one may, itself included. */
static int rivals_of(const node *all, int rank) {
    int rivals = 1;
    for (int other = 0; other < all->ranks; other++)
        rivals += other != rank && overlap(&all->claims[rank].mask, &all->claims[other].mask);
    return rivals;
}

static int threads_of(const node *all, int rank, int rivals) {
    const mtn_cpu_claim *claim = &all->claims[rank];
    if (claim->threads > 0)
        return claim->threads;
    const mtn_census mask = mtn_machine_census(all->machine, &claim->mask);
    int64_t threads = mask.cores / mtn_max(rivals, 1);
    if (claim->most_cpus > 0 && mask.cpus > 0)
        threads = mtn_min(threads, (int64_t)claim->most_cpus * mask.cores / mask.cpus);
    if (all->machine->quota > 0)
        threads = mtn_min(threads, (int64_t)(all->machine->quota / all->ranks));
    return (int)mtn_max(threads, 1);
}

/* The set's cores, or hardware threads, from number `first` up to `end`. */
static mtn_cpu_set stretch_of(const mtn_machine *machine, const mtn_cpu_set *set, bool by_cpu,
                              int64_t first, int64_t end) {
    mtn_cpu_set stretch = {0};
    for (int at = 0, unit = -1, core = -1; at < machine->count; at++) {
        if (!mtn_cpu_in(set, at))
            continue;
        unit += by_cpu || machine->cpus[at].core != core;
        core = machine->cpus[at].core;
        if (unit >= first && unit < end)
            mtn_cpu_add(&stretch, at);
    }
    return stretch;
}

static const char *plural(double count) {
    return count == 1 ? "" : "s";
}

/* The ranks that share some cores, and their threads. */
typedef struct {
    int ranks, threads;
    bool equal;
} crowd;

static void join(crowd *all, int threads) {
    all->equal = all->ranks == 0 || (all->equal && all->threads == all->ranks * threads);
    all->ranks++;
    all->threads += threads;
}

static mtn_phrase crowding(crowd all, const char *room, const char *cure) {
    const int shown = all.equal ? all.threads / all.ranks : all.threads;
    mtn_phrase warning;
    snprintf(warning.text, sizeof warning.text,
             "%d rank%s %s %d thread%s%s share %.200s and will run slowly; %.200s", all.ranks,
             plural(all.ranks), all.equal ? "×" : "with", shown, plural(shown),
             all.equal ? "" : " in all", room, cure);
    return warning;
}

static mtn_phrase fewer(int ranks, int cores) {
    mtn_phrase cure;
    if (ranks > cores)
        snprintf(cure.text, sizeof cure.text, "use at most %d rank%s a node, with --threads 1",
                 cores, plural(cores));
    else
        snprintf(cure.text, sizeof cure.text, "use --threads %d", cores / (ranks > 1 ? ranks : 1));
    return cure;
}

static crowd whole_node(const node *all) {
    crowd whole = {0};
    for (int rank = 0; rank < all->ranks; rank++)
        join(&whole, threads_of(all, rank, rivals_of(all, rank)));
    return whole;
}

static mtn_phrase warn_of_mask(const node *all, crowd sharing, mtn_census mask) {
    mtn_phrase room, cure = fewer(sharing.ranks, mask.cores);
    snprintf(room.text, sizeof room.text, "%d core%s", mask.cores, plural(mask.cores));
    if (whole_node(all).threads <= mtn_machine_census(all->machine, NULL).cores)
        snprintf(cure.text + strlen(cure.text), 200,
                 ", or lift the launcher's binding, as muntin run does");
    return crowding(sharing, room.text, cure.text);
}

static void mind_the_quota(const node *all, mtn_cpu_share *share) {
    const double quota = all->machine->quota;
    if (share->oversubscribed || quota == 0)
        return;
    const crowd whole = whole_node(all);
    if (whole.threads <= ceil(quota))
        return;
    mtn_phrase room;
    snprintf(room.text, sizeof room.text, "a cgroup quota of %.3g core%s", quota, plural(quota));
    share->oversubscribed = true;
    share->warning = crowding(whole, room.text, fewer(all->ranks, (int)fmax(quota, 1)).text);
}

mtn_cpu_share mtn_share_cpus(const mtn_machine *machine, int ranks, const mtn_cpu_claim *claims,
                             int rank) {
    const node all = {machine, ranks, claims};
    const mtn_cpu_set *mask = &claims[rank].mask;
    const mtn_census room = mtn_machine_census(machine, mask);
    const int rivals = rivals_of(&all, rank);
    mtn_cpu_share share = {.threads = threads_of(&all, rank, rivals), .cpus = *mask};
    crowd sharing = {0};
    int64_t before = 0;
    bool alike = true; /* masks that overlap only in part are left to the operating system */
    for (int other = 0; other < ranks; other++) {
        if (other != rank && !overlap(mask, &claims[other].mask))
            continue;
        alike &= !memcmp(mask, &claims[other].mask, sizeof *mask);
        before = other == rank ? sharing.threads : before;
        join(&sharing, threads_of(&all, other, rivals));
    }
    const int64_t wanted = sharing.threads;
    share.oversubscribed = (alike ? wanted : share.threads) > room.cpus;
    if (share.oversubscribed) {
        share.warning = warn_of_mask(&all, alike ? sharing : (crowd){1, share.threads, true}, room);
    } else if (alike && wanted > 0) {
        share.by_cpu = wanted > room.cores;
        const int64_t units = share.by_cpu ? room.cpus : room.cores;
        share.fills = units - wanted < rivals;
        share.cpus = stretch_of(machine, mask, share.by_cpu, before * units / wanted,
                                (before + share.threads) * units / wanted);
    }
    mind_the_quota(&all, &share);
    return share;
}

/* Threads are spread evenly over a share that has room to spare. */
mtn_cpu_set mtn_share_place(const mtn_machine *machine, const mtn_cpu_share *share, int thread) {
    const mtn_census room = mtn_machine_census(machine, &share->cpus);
    const int64_t first =
        (int64_t)thread * (share->by_cpu ? room.cpus : room.cores) / share->threads;
    return stretch_of(machine, &share->cpus, share->by_cpu, first, first + 1);
}
