/* An MPI code that keeps its own MPI_Init, communicator and arrays. It diffuses a wave on a
 * periodic lattice, which it treats as any graph, and asks Muntin for four things: a partition, the
 * exchange of ghosts, a reproducible sum and a file. */
#include <math.h>
#include <muntin.h>
#include <muntin/interop.h>
#include <stdlib.h>
#include <string.h>

enum { DEGREE = 4 };

typedef struct {
    int64_t side, owned, ghosts;
    int64_t *ids;   /* the owned vertices and then the ghosts, each ascending */
    int64_t *edges; /* DEGREE places in `ids` for each owned vertex */
} subgraph;

static void *allocate(int64_t count, size_t size) {
    void *memory = calloc((size_t)count + 1, size);
    if (!memory)
        abort();
    return memory;
}

static int64_t *list_neighbors(int64_t side, int64_t count, const int64_t *ids) {
    int64_t(*neighbors)[DEGREE] = allocate(count, sizeof *neighbors);
    for (int64_t v = 0; v < count; v++)
        for (int64_t k = 0, x = ids[v] % side, y = ids[v] / side; k < DEGREE; k++) {
            const int64_t step = k % 2 ? 1 : side - 1;
            neighbors[v][k] = k < 2 ? y * side + (x + step) % side : (y + step) % side * side + x;
        }
    return *neighbors;
}

/* The partitioner: ranks bring any vertices, here blocks, and learn who should own each. */
static subgraph partition(mtn_context *ctx, int64_t side, int rank, int ranks) {
    const int64_t first = side * side * rank / ranks;
    const int64_t count = side * side * (rank + 1) / ranks - first;
    int64_t *ids = allocate(count, sizeof *ids), *offsets = allocate(count + 1, sizeof *offsets);
    for (int64_t v = 0; v < count; v++) {
        ids[v] = first + v;
        offsets[v + 1] = DEGREE * (v + 1);
    }
    int64_t *neighbors = list_neighbors(side, count, ids);
    int *owners = allocate(count, sizeof *owners);
    const mtn_graph_desc graph =
        MTN_GRAPH(.vertex_count = count, .ids = ids, .offsets = offsets, .neighbors = neighbors);
    mtn_graph_partition(ctx, &graph, owners);

    subgraph part = {.side = side};
    int64_t *mine = mtn_route(ctx, count, sizeof *ids, ids, owners, &part.owned);
    part.ids = allocate(part.owned * (1 + DEGREE), sizeof *part.ids);
    for (int64_t v = 0; v < part.owned; v++)
        part.ids[v] = mine[v];
    mtn_free(ctx, mine);
    free(owners);
    free(neighbors);
    free(offsets);
    free(ids);
    return part;
}

static int ascending(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static const int64_t *find(int64_t id, const int64_t *ids, int64_t count) {
    return bsearch(&id, ids, (size_t)count, sizeof id, ascending);
}

static void number_locally(subgraph *part) {
    const int64_t ends = DEGREE * part->owned;
    int64_t *ghosts = part->ids + part->owned, listed = 0;
    part->edges = list_neighbors(part->side, part->owned, part->ids);
    for (int64_t k = 0; k < ends; k++)
        if (!find(part->edges[k], part->ids, part->owned))
            ghosts[listed++] = part->edges[k];
    qsort(ghosts, (size_t)listed, sizeof *ghosts, ascending);
    for (int64_t k = 0; k < listed; k++)
        if (k == 0 || ghosts[k] != ghosts[k - 1])
            ghosts[part->ghosts++] = ghosts[k];
    for (int64_t k = 0; k < ends; k++) {
        const int64_t *own = find(part->edges[k], part->ids, part->owned);
        part->edges[k] = (own ? own : find(part->edges[k], ghosts, part->ghosts)) - part->ids;
    }
}

static void diffuse(mtn_context *ctx, const subgraph *part, int64_t steps) {
    double *u = allocate(part->owned + part->ghosts, sizeof *u);
    double *change = allocate(part->owned, sizeof *change);
    for (int64_t v = 0; v < part->owned; v++)
        u[v] = sin(2 * acos(-1) * (double)(part->ids[v] % part->side) / (double)part->side);

    /* The exchange works on any array whose slots follow the layout's ids. */
    mtn_layout *layout =
        mtn_layout_create(ctx, part->owned, part->ids, part->ghosts, part->ids + part->owned);
    const mtn_entry entry = {MTN_DOUBLE, 1};
    const mtn_exchange_desc one_array = MTN_EXCHANGE(.arrays = 1, .entries = &entry);
    mtn_exchange *halo = mtn_exchange_create(mtn_layout_plan(layout), &one_array);
    for (int64_t step = 0; step < steps && mtn_ok(ctx); step++) {
        mtn_exchange_begin(halo, (void *[]){u});
        mtn_exchange_end(halo);
        for (int64_t v = 0; v < part->owned; v++) {
            const int64_t *edge = part->edges + DEGREE * v;
            change[v] = 0.2 * (u[edge[0]] + u[edge[1]] + u[edge[2]] + u[edge[3]] - DEGREE * u[v]);
        }
        for (int64_t v = 0; v < part->owned; v++)
            u[v] += change[v];
    }

    /* The sum has the same bits on any ranks, as one by MPI_Allreduce would not. */
    mtn_tally squares = MTN_TALLY(MTN_SUM);
    double energy;
    mtn_tally_add_products(&squares, part->owned, u, u);
    mtn_tally_reduce(ctx, 1, &squares, &energy);
    mtn_report(ctx, "energy", energy);

    /* The file has the values in id order. */
    mtn_field *field = mtn_field_create(layout, "u", MTN_DOUBLE, 1);
    if (field)
        memcpy(mtn_field_edit(field), u, (size_t)part->owned * sizeof *u);
    mtn_field_write_result(1, &field);
    free(change);
    free(u);
}

int main(int argc, char **argv) {
    int threading, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm solvers;
    MPI_Comm_dup(MPI_COMM_WORLD, &solvers);
    MPI_Comm_rank(solvers, &rank);
    MPI_Comm_size(solvers, &ranks);

    const mtn_program_desc program = MTN_PROGRAM(.output_suffix = ".h5");
    mtn_context *ctx = mtn_start_on(solvers, argc, argv, &program);
    const int64_t side = mtn_option_int(ctx, "size", 100, "vertices per side");
    const int64_t steps = mtn_option_int(ctx, "steps", 100, "of diffusion");
    if (side < 1 || side > 40000)
        mtn_option_refuse(ctx, "size", "give 1 to 40000");
    if (mtn_options_close(ctx)) {
        subgraph part = partition(ctx, side, rank, ranks);
        number_locally(&part);
        diffuse(ctx, &part, steps);
        free(part.edges);
        free(part.ids);
    }
    const int status = mtn_finish(ctx); /* leaves MPI running */

    MPI_Comm_free(&solvers);
    MPI_Finalize();
    return status;
}
