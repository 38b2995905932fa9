/* Runs a user's kernel on the cells, and exchanges ghosts while it works on the interior. */
#include "faces.h"
#include "loop/check_ranges.h"

enum { LONGEST_RUN = 256, RUNS_AT_ONCE = 8 };

/* For each slot, whether a ghost is within as many faces as there are layers. */
static uint8_t *find_rim(const mtn_mesh *mesh) {
    const mtn_layout *cells = mesh->elements[mesh->dimension].layout;
    const mtn_face_table *table = mesh->faces;
    uint8_t *steps = mtn_alloc(mesh->ctx, cells->slots, 1); /* to a ghost, plus one */
    for (int64_t ghost = cells->owned; steps && ghost < cells->slots; ghost++)
        steps[ghost] = 1;
    for (int step = 1; steps && step <= mesh->layers; step++)
        for (int64_t cell = 0; cell < cells->slots; cell++)
            if (steps[cell] == step)
                MTN_FOR_FACES(table, cell, face)
                    if (face->neighbor >= 0 && !steps[face->neighbor])
                        steps[face->neighbor] = (uint8_t)(step + 1);
    return steps;
}

/* Counts the runs of the interior or of the rim, and stores them unless `runs` is NULL. */
static int64_t list_runs(int64_t owned, const uint8_t *rim, bool in_rim, mtn_cell_run *runs) {
    int64_t count = 0;
    for (int32_t first = 0, end = 0; first < owned; first = end) {
        while (end < owned && end - first < LONGEST_RUN && !rim[end] == !rim[first])
            end++;
        if ((rim[first] > 0) != in_rim)
            continue;
        if (runs)
            runs[count] = (mtn_cell_run){first, end};
        count++;
    }
    return count;
}

void mtn_plan_cell_runs(const mtn_mesh *mesh) {
    const int64_t owned = mesh->elements[mesh->dimension].layout->owned;
    mtn_face_table *table = mesh->faces;
    uint8_t *rim = find_rim(mesh);
    if (!rim)
        return;
    table->interior_runs = list_runs(owned, rim, false, NULL);
    table->run_count = table->interior_runs + list_runs(owned, rim, true, NULL);
    if ((table->runs = mtn_alloc(mesh->ctx, table->run_count, sizeof *table->runs))) {
        list_runs(owned, rim, false, table->runs);
        list_runs(owned, rim, true, table->runs + table->interior_runs);
    }
    mtn_free(mesh->ctx, rim);
}

typedef struct {
    const mtn_face_table *table;
    const mtn_cell_run *runs;
    mtn_cell_kernel *kernel;
    void *user;
    mtn_field *const *reads;
    int travelling; /* the first so many of the reads */
} sweep;

static void sweep_runs(int64_t first, int64_t end, int thread, void *user) {
    sweep *job = user;
    const mtn_face_table *table = job->table;
    mtn_cells cells = {.thread = thread,
                       .start = table->start,
                       .faces = table->faces,
                       .volumes = table->volumes,
                       .centers = (const double(*)[3])table->centers};
    for (int64_t run = first; run < end; run++) {
        cells.first = job->runs[run].first;
        cells.end = job->runs[run].end;
        job->kernel(&cells, job->user);
    }
}

static void sweep_slots(int64_t first, int64_t end, int thread, void *user) {
    sweep job = *(const sweep *)user;
    job.runs = &(mtn_cell_run){(int32_t)first, (int32_t)end};
    sweep_runs(0, 1, thread, &job);
}

static void sweep_checked(const mtn_mesh *mesh, mtn_cell_kernel *kernel, void *user, int count,
                          mtn_field *const *reads) {
    mtn_layout *cells = mesh->elements[mesh->dimension].layout;
    mtn_layout_plan(cells);
    for (int k = 0; k < count; k++)
        mtn_field_update_ghosts(reads[k]);
    uint8_t *rim = find_rim(mesh);
    mtn_check_ranges(&(mtn_range_loop){
        cells, "mtn_mesh_for_cells", "cell", (void (*)(void))kernel, count, reads, .rim = rim,
        .run = sweep_slots, .user = &(sweep){mesh->faces, .kernel = kernel, .user = user}});
    mtn_free(mesh->ctx, rim);
}

static bool can_sweep(const mtn_mesh *mesh, mtn_cell_kernel *kernel, int count,
                      mtn_field *const *reads) {
    const char *fault = NULL;
    if (!mesh->faces)
        fault = "the mesh has no faces; call mtn_mesh_add_faces first";
    else if (!kernel || count < 0 || (count > 0 && !reads))
        fault = "it needs a kernel, and a list of as many fields as its count says";
    for (int k = 0; k < count && !fault; k++) {
        if (!reads[k] || reads[k]->layout != mesh->elements[mesh->dimension].layout)
            fault = "a field to be read is not on this mesh's cells";
        for (int earlier = 0; earlier < k; earlier++)
            if (reads[earlier] == reads[k])
                fault = "a field is listed twice";
    }
    if (fault)
        mtn_fail(mesh->ctx, MTN_FAILED, "mtn_mesh_for_cells: %s", fault);
    return !fault;
}

void mtn_mesh_for_cells(mtn_mesh *mesh, mtn_cell_kernel *kernel, void *user, int count,
                        mtn_field *const *reads) {
    if (!mesh || !mtn_ok(mesh->ctx) || !can_sweep(mesh, kernel, count, reads))
        return;
    mtn_context *ctx = mesh->ctx;
    MTN_COLLECTIVE(ctx);
    MTN_PHASE(ctx, "loop");
    if (mtn_checking(ctx)) {
        sweep_checked(mesh, kernel, user, count, reads);
        return;
    }
    const mtn_face_table *table = mesh->faces;
    for (int k = 0; k < count; k++)
        mtn_field_update_ghosts(reads[k]);
    sweep job = {table, table->runs, kernel, user, reads, count};
    mtn_parallel_for(ctx, table->run_count, RUNS_AT_ONCE, sweep_runs, &job);
}
