/* Collects each rank's node and CPUs, and looks for waste in them. */
#include "doctor.h"

#include <limits.h>
#include <unistd.h>

/* Its sets hold the operating system's ids, since rank 0 does not know other nodes' lists. */
typedef struct {
    char host[HOST_NAME_MAX + 1];
    int leader, threads; /* the first rank of its node, and its own threads */
    bool bound, by_cpu;
    double quota;
    mtn_census whole, allowed, own; /* the node, the masks of the node's ranks, and this rank */
    mtn_cpu_set mask, cpus;
} rank_facts;

static mtn_cpu_set ids_of(const mtn_machine *machine, const mtn_cpu_set *set) {
    mtn_cpu_set ids = {0};
    for (int at = 0; at < machine->count; at++)
        if (mtn_cpu_in(set, at))
            mtn_cpu_add(&ids, machine->cpus[at].id);
    return ids;
}

static void unite(mtn_cpu_set *set, const mtn_cpu_set *more) {
    for (size_t k = 0; k < sizeof set->bits; k++)
        set->bits[k] |= more->bits[k];
}

/* Read back from the threads; a machine that is only described has nothing but the plan. */
static mtn_cpu_set cpus_in_use(const mtn_context *ctx, const mtn_placement *placement) {
    if (!placement->machine.real)
        return placement->share.cpus;
    mtn_cpu_set all = {0};
#pragma omp parallel num_threads(ctx->threads)
    {
        const mtn_cpu_set mine = mtn_thread_cpus(&placement->machine);
#pragma omp critical
        unite(&all, &mine);
    }
    return all;
}

static mtn_census allowed_on_node(mtn_context *ctx, const mtn_placement *placement) {
    mtn_cpu_set *masks = mtn_duplicate(ctx, &placement->mask, 1, sizeof *masks);
    MPI_Request request;
    if (masks)
        MPI_Iallreduce(MPI_IN_PLACE, masks, sizeof *masks, MPI_BYTE, MPI_BOR, ctx->node, &request);
    return masks && mtn_wait_requests(ctx, 1, &request)
               ? mtn_machine_census(&placement->machine, masks)
               : (mtn_census){0};
}

static const rank_facts *gather_facts(mtn_context *ctx) {
    const mtn_placement *placement = mtn_placement_of(ctx);
    rank_facts *all = mtn_alloc(ctx, ctx->ranks, sizeof *all);
    if (!all || !placement)
        return NULL;
    const mtn_machine *machine = &placement->machine;
    const mtn_cpu_set cpus = cpus_in_use(ctx, placement);
    rank_facts mine = {.leader = ctx->node_members[0],
                       .threads = ctx->threads,
                       .bound = placement->threads_bound,
                       .by_cpu = placement->share.by_cpu,
                       .quota = machine->quota,
                       .whole = mtn_machine_census(machine, NULL),
                       .allowed = allowed_on_node(ctx, placement),
                       .own = mtn_machine_census(machine, &cpus),
                       .mask = ids_of(machine, &placement->mask),
                       .cpus = ids_of(machine, &cpus)};
    gethostname(mine.host, sizeof mine.host - 1);
    return mtn_all_gather(ctx, &mine, sizeof mine, all) ? all : NULL;
}

static json_t *list_of(const mtn_cpu_set *ids) {
    json_t *list = json_array();
    for (int id = 0; id < MTN_MOST_CPUS; id++)
        if (mtn_cpu_in(ids, id))
            json_array_append_new(list, json_integer(id));
    return list;
}

static json_t *describe_node(const rank_facts *leader) {
    const mtn_census *whole = &leader->whole;
    return json_pack("{so si si si si si si so}", "host", mtn_json_name(leader->host), "sockets",
                     whole->sockets, "numa_domains", whole->domains, "l3_groups", whole->caches,
                     "cores", whole->cores, "hardware_threads", whole->cpus, "allowed_cores",
                     leader->allowed.cores, "quota",
                     leader->quota > 0 ? json_real(leader->quota) : json_null());
}

static json_t *describe_rank(const rank_facts *facts, int rank, int node) {
    return json_pack("{si si si sb so so}", "rank", rank, "node", node, "threads", facts->threads,
                     "bound", facts->bound, "cpus", list_of(&facts->cpus), "mask",
                     list_of(&facts->mask));
}

static void look_for_idle_cores(mtn_context *ctx, const rank_facts *all, json_t *report) {
    int threads = 0;
    for (int member = 0; member < ctx->node_ranks; member++)
        threads += all[ctx->node_members[member]].threads;
    const int allowed = all->allowed.cores;
    if (allowed < all->whole.cores)
        doctor_add(report, "advice",
                   mtn_format(ctx,
                              "the CPU masks allow %d of the node's %d cores; for more, lift the "
                              "launcher's binding, as muntin run does, or ask for more CPUs",
                              allowed, all->whole.cores));
    if (threads < allowed && (all->quota == 0 || threads + 1 <= all->quota))
        doctor_add(report, "advice",
                   mtn_format(ctx,
                              "the job leaves %d of %d cores idle; choose ranks × threads to "
                              "fill them, as muntin tune does",
                              allowed - threads, allowed));
}

static void look_for_slow_ranks(mtn_context *ctx, const rank_facts *all, json_t *report) {
    int fewest = 0, most = 0, widest = 0;
    bool by_cpu = false;
    for (int rank = 0; rank < ctx->ranks; rank++) {
        fewest = all[rank].threads < all[fewest].threads ? rank : fewest;
        most = all[rank].threads > all[most].threads ? rank : most;
        widest = all[rank].own.domains > all[widest].own.domains ? rank : widest;
        by_cpu |= all[rank].by_cpu;
    }
    if (all[fewest].threads < all[most].threads)
        doctor_add(report, "warnings",
                   mtn_format(ctx,
                              "rank %d has %d threads and will wait for rank %d, which has %d; "
                              "give every rank the same number of cores",
                              most, all[most].threads, fewest, all[fewest].threads));
    if (all[widest].own.domains > 1)
        doctor_add(report, "advice",
                   mtn_format(ctx,
                              "rank %d spans %d NUMA domains; a rank for each is often faster: "
                              "muntin run --platform numa",
                              widest, all[widest].own.domains));
    if (by_cpu)
        doctor_add(report, "advice",
                   "some threads share a core, which seldom speeds up numerical work; try one "
                   "thread a core");
}

void doctor_examine_ranks(mtn_context *ctx, json_t *report) {
    const rank_facts *all = gather_facts(ctx);
    int *node_of = mtn_alloc(ctx, ctx->ranks, sizeof *node_of);
    if (!all || !node_of || ctx->rank > 0)
        return;
    json_t *nodes = json_array(), *ranks = json_array();
    for (int rank = 0; rank < ctx->ranks; rank++) {
        const int leader = all[rank].leader;
        node_of[rank] = leader == rank ? (int)json_array_size(nodes) : node_of[leader];
        if (leader == rank)
            json_array_append_new(nodes, describe_node(&all[rank]));
        json_array_append_new(ranks, describe_rank(&all[rank], rank, node_of[rank]));
    }
    json_object_set_new(report, "cores", json_integer(all->allowed.cores));
    json_object_set_new(report, "nodes", nodes);
    json_object_set_new(report, "ranks", ranks);
    look_for_slow_ranks(ctx, all, report);
    look_for_idle_cores(ctx, all, report);
}
