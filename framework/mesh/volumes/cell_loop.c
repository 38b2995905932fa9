/* Loops over a mesh's cells with their faces. */
#include "faces.h"

#include "check/watch.h"

enum { LONGEST_BATCH = 256 };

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

void mtn_mesh_batch_cells(const mtn_mesh *mesh) {
    MTN_SCRATCH uint8_t *rim = find_rim(mesh);
    if (rim)
        mesh->faces->batches =
            mtn_batches_create(mesh->elements[mesh->dimension].layout, rim, LONGEST_BATCH);
}

static const mtn_face_table *table_of(const mtn_loop *loop) {
    return ((const mtn_mesh *)loop->layout->container)->faces;
}

static void study(mtn_loop *loop) {
    loop->batches = table_of(loop)->batches;
}

static void run(const mtn_loop *loop, const mtn_worker *worker, mtn_batch slots) {
    const mtn_face_table *table = table_of(loop);
    const mtn_cells cells = {.first = slots.first,
                             .end = slots.end,
                             .thread = worker->thread,
                             .start = table->start,
                             .faces = table->faces,
                             .volumes = table->volumes,
                             .centers = (const double(*)[3])table->centers,
                             .in = worker->in,
                             .out = worker->out,
                             .terms = worker->terms,
                             .step = loop->step};
    ((mtn_cell_kernel *)loop->kernel)(&cells, loop->user);
}

/* Lists the cells that are up to `steps` faces away. The faces of the last layer lead nowhere. */
static void add_cells(const mtn_loop *loop, mtn_array *list, int64_t cell, int64_t from,
                      int steps) {
    MTN_FOR_FACES(table_of(loop), cell, face)
        if (face->neighbor >= 0 && face->neighbor != from) {
            mtn_add_slots(loop->ctx, list, face->neighbor, face->neighbor + 1);
            if (steps > 1)
                add_cells(loop, list, face->neighbor, cell, steps - 1);
        }
}

static void surround(const mtn_loop *loop, int64_t cell, const mtn_layout *layout,
                     mtn_surroundings *slots) {
    const int layers = ((const mtn_mesh *)layout->container)->layers;
    add_cells(loop, &slots->around, cell, -1, layers + 1);
    add_cells(loop, &slots->near, cell, -1, layers);
}

static const struct mtn_watch watch = {
    .item = "cell",
    .beyond =
        "beyond the layers of ghosts; ask mtn_mesh_add_faces for more layers, or take two loops",
    .surround = surround};

/* The table is made anew by calls that move no cell too, so it is looked up for each sweep. */
static mtn_loop *create(mtn_mesh *mesh, mtn_cell_kernel *kernel, void *user, const char *call) {
    static const mtn_loop_kind cells = {
        .region = "loop", .watch = &watch, .prepare = study, .study = study, .run = run};
    if (!mesh)
        return NULL;
    if (!mesh->faces)
        mtn_fail(mesh->ctx, MTN_FAILED, "%s: the mesh has no faces; call mtn_mesh_add_faces first",
                 call);
    return mtn_loop_create(mesh->ctx, sizeof(mtn_loop), &cells,
                           mesh->elements[mesh->dimension].layout, (void (*)(void))kernel, user,
                           call);
}

mtn_loop *mtn_mesh_cell_loop(mtn_mesh *mesh, mtn_cell_kernel *kernel, void *user) {
    return create(mesh, kernel, user, __func__);
}

void mtn_mesh_for_cells(mtn_mesh *mesh, mtn_cell_kernel *kernel, void *user, int count,
                        mtn_field *const *reads) {
    MTN_COLLECTIVE(mesh ? mesh->ctx : NULL);
    mtn_loop_run_undeclared(create(mesh, kernel, user, __func__), count, reads);
}
