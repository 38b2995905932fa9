/* Gives a mesh faces: measures its cells, and joins those that share a side. */
#include "faces.h"

#include "construct/node_lookup.h"
#include "construct/piece.h"
#include "sides.h"

enum { FLAT, CROWDED, FOLDED, FAULT_COUNT };
static const char *const fault_texts[FAULT_COUNT] = {
    [FLAT] = "has no volume, or a face without area; mend the mesh there",
    [CROWDED] = "has a face that three or more cells share; a face has at most two",
    [FOLDED] = "lies on the same side of a face as its neighbour; untangle the mesh there"};

/* Two unit normals that differ by less point the same way. */
static const double ALIKE = 1e-6;

static void measure_cells(const mtn_mesh *mesh, int64_t *flat_tag) {
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    int64_t least = INT64_MAX;
#pragma omp parallel for num_threads(                                                              \
    mesh->ctx->threads) if (cells->layout->slots > MTN_THREADED_COUNT) reduction(min               \
                                                                                 : least)
    for (int64_t cell = 0; cell < cells->layout->slots; cell++)
        if (!mtn_measure_cell(mesh, cell))
            least = mtn_min(least, cells->tags[cell]);
    *flat_tag = least;
}

/* Sums and differences of two numbers have the same bits in either order, but for the sign. So it
 * does not matter which cell a rank lists first. Returns false if both are on one side. */
static bool reconcile(mtn_face *a, mtn_face *b) {
    double normals[2][3];
    a->area = b->area = (a->area + b->area) / 2;
    for (int axis = 0; axis < 3; axis++) {
        a->center[axis] = b->center[axis] = (a->center[axis] + b->center[axis]) / 2;
        normals[0][axis] = a->normal[axis] - b->normal[axis];
        normals[1][axis] = b->normal[axis] - a->normal[axis];
    }
    const double difference = mtn_normalize(normals[0]);
    for (int axis = 0; axis < 3; axis++) {
        a->normal[axis] = normals[0][axis];
        b->normal[axis] = normals[1][axis] / difference;
    }
    return difference > ALIKE;
}

/* Joins `count` listed sides that have the same corners, of which the cells' come first. */
static void join(const mtn_mesh *mesh, const mtn_side_list *list, const mtn_keyed *same,
                 int64_t count, int64_t culprits[FAULT_COUNT]) {
    const mtn_face_table *table = mesh->faces;
    const int64_t *tags = mesh->elements[mesh->dimension].tags;
    const int64_t *element_ids = mesh->elements[mesh->dimension - 1].layout->ids;
    mtn_face *faces[2];
    int32_t cells[2], element = -1;
    int64_t cell_count = 0, least_tag = INT64_MAX;
    for (int64_t i = 0; i < count; i++) {
        const mtn_listed_side *side = &list->sides[same[i].value];
        if (side->side != MTN_AN_ELEMENT) {
            cells[cell_count % 2] = side->slot;
            faces[cell_count++ % 2] = table->faces + table->start[side->slot] + side->side;
            least_tag = mtn_min(least_tag, tags[side->slot]);
        } else if (element < 0 || element_ids[side->slot] < element_ids[element]) {
            element = side->slot;
        }
    }
    for (int k = 0; k < cell_count && k < 2; k++) {
        faces[k]->element = element;
        faces[k]->neighbor = cell_count > 1 ? cells[1 - k] : -1;
    }
    if (cell_count > 2)
        culprits[CROWDED] = mtn_min(culprits[CROWDED], least_tag);
    else if (cell_count == 2 && !reconcile(faces[0], faces[1]))
        culprits[FOLDED] = mtn_min(culprits[FOLDED], least_tag);
}

static void join_cells(const mtn_mesh *mesh, int64_t culprits[FAULT_COUNT]) {
    const mtn_elements *cells = &mesh->elements[mesh->dimension], *elements = cells - 1;
    const int64_t *start = mesh->faces->start, faces = start[cells->layout->slots];
    mtn_side_list list = {
        faces, mtn_alloc(mesh->ctx, faces + elements->layout->slots, sizeof *list.sides)};
    if (!list.sides)
        return;
#pragma omp parallel for num_threads(mtn_layout_threads(cells->layout))
    for (int32_t cell = 0; cell < cells->layout->slots; cell++)
        for (int side = 0; side < start[cell + 1] - start[cell]; side++)
            list.sides[start[cell] + side] = mtn_side_of_cell(mesh, cell, side);
    mtn_list_side_elements(mesh, &list, elements->layout->slots);
    MTN_SCRATCH mtn_keyed *sorted = mtn_sort_sides(mesh->ctx, &list);
    const int64_t count = mtn_ok(mesh->ctx) ? list.count : 0;
    const int threads = mtn_layout_threads(cells->layout);
#pragma omp parallel for num_threads(threads) reduction(min : culprits[:FAULT_COUNT])
    for (int thread = 0; thread < threads; thread++) {
        /* Sides with the same corners go to the thread that has the first of them. */
        int64_t first = mtn_block_start(count, threads, thread);
        first = first > 0 ? mtn_same_sides_end(&list, sorted, first - 1) : 0;
        for (int64_t end; first < mtn_block_start(count, threads, thread + 1); first = end) {
            end = mtn_same_sides_end(&list, sorted, first);
            join(mesh, &list, sorted + first, end - first, culprits);
        }
    }
    mtn_free(mesh->ctx, list.sides);
}

static bool allocate_table(mtn_mesh *mesh) {
    mtn_context *ctx = mesh->ctx;
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    const int64_t slots = cells->layout->slots;
    mtn_face_table table = {.start = mtn_alloc(ctx, slots + 1, sizeof *table.start),
                            .volumes = mtn_alloc(ctx, slots, sizeof *table.volumes),
                            .centers = mtn_alloc(ctx, slots, sizeof *table.centers)};
    if (!mtn_ok(ctx))
        return false;
    for (int64_t cell = 0; cell < slots; cell++)
        table.start[cell + 1] = table.start[cell] + mtn_shapes[cells->shapes[cell]].side_count;
    table.faces = mtn_alloc(ctx, table.start[slots], sizeof *table.faces);
    mesh->faces = mtn_duplicate(ctx, &table, 1, sizeof table);
    return mesh->faces != NULL;
}

void mtn_mesh_free_faces(mtn_mesh *mesh) {
    mtn_face_table *table = mesh->faces;
    if (!table)
        return;
    MTN_FREE_ALL(mesh->ctx, table->start, table->faces, table->volumes, table->centers,
                 table->batches.items, table);
    mesh->faces = NULL;
}

void mtn_mesh_find_faces(mtn_mesh *mesh) {
    mtn_mesh_free_faces(mesh);
    if (!mesh->layers || !allocate_table(mesh))
        return;
    int64_t culprits[FAULT_COUNT] = {INT64_MAX, INT64_MAX, INT64_MAX};
    measure_cells(mesh, &culprits[FLAT]);
    join_cells(mesh, culprits);
    for (int fault = 0; fault < FAULT_COUNT; fault++)
        if (mtn_find_culprit(mesh->ctx, &culprits[fault]))
            mtn_fail(mesh->ctx, MTN_BAD_INPUT, "the mesh's cell %lld %s",
                     (long long)culprits[fault], fault_texts[fault]);
    mtn_mesh_batch_cells(mesh);
    if (!mtn_ok(mesh->ctx)) /* the error may be cleared, and a loop would then visit no cell */
        mtn_mesh_free_faces(mesh);
}

void mtn_mesh_add_faces(mtn_mesh *mesh, int layers) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return;
    mtn_context *ctx = mesh->ctx;
    MTN_COLLECTIVE(ctx);
    if (layers < 1 || layers > 2)
        mtn_fail(ctx, MTN_FAILED, "mtn_mesh_add_faces: layers must be 1 or 2, not %d", layers);
    if (mesh->dimension == 0)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "the mesh has only points, which have no faces; mesh it with gmsh -2 or -3");
    mtn_mesh_outer_boundary(mesh);
    if (!mtn_ok(ctx))
        return;
    const bool has_ghosts = ctx->ranks == 1 || layers == mesh->layers;
    mesh->layers = layers;
    if (has_ghosts) {
        mtn_mesh_count_move(mesh);
        mtn_mesh_find_faces(mesh);
        return;
    }
    const int64_t owned = mesh->elements[mesh->dimension].layout->owned;
    MTN_SCRATCH int *owners = mtn_alloc(ctx, owned, sizeof *owners);
    for (int64_t cell = 0; owners && cell < owned; cell++)
        owners[cell] = ctx->rank;
    mtn_mesh_move(mesh, owners);
}
