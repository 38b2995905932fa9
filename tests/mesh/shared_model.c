/* Generates serial models of meshes, and compares distributed meshes with them. */
#include "shared_model.h"

#include "runtime.h"
#include <stdlib.h>
#include <string.h>

static const int box_tetrahedra[6][4] = {{0, 1, 3, 7}, {0, 5, 1, 7}, {0, 3, 2, 7},
                                         {0, 2, 6, 7}, {0, 4, 5, 7}, {0, 6, 4, 7}};
static const int box_hexahedron[8] = {0, 1, 3, 2, 4, 5, 7, 6};

bool same_set(int count, const int64_t *a, const int64_t *b) {
    int common = 0;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            common += a[i] == b[j];
    return common == count;
}

static void shuffle(uint64_t *seed, int64_t count, size_t size, void *items) {
    for (int64_t i = 1; i < count; i++) {
        char *a = (char *)items + (size_t)i * size,
             *b = (char *)items + (size_t)random_below(seed, i + 1) * size;
        char kept[sizeof(model_element)];
        memcpy(kept, a, size);
        memmove(a, b, size);
        memcpy(b, kept, size);
    }
}

static void add_element(model *serial, uint64_t *seed, mtn_shape shape, const int64_t *nodes) {
    const int d = mtn_shape_dimension(shape), count = mtn_shape_nodes(shape);
    for (int64_t e = 0; d < 3 && e < serial->counts[d]; e++)
        if (serial->elements[d][e].shape == shape &&
            same_set(count, nodes, serial->elements[d][e].nodes))
            return;
    model_element *element = &serial->elements[d][serial->counts[d]++];
    *element = (model_element){
        shape, .groups = ((unsigned)random_below(seed, 1 << MODEL_GROUPS) & 0x111U) << d};
    memcpy(element->nodes, nodes, sizeof *nodes * (size_t)count);
}

static void add_cell(model *serial, uint64_t *seed, mtn_shape shape, const int64_t *box,
                     const int *corners) {
    const mtn_shape parts[] = {MTN_POINT1, MTN_LINE2, shape == MTN_HEX8 ? MTN_QUAD4 : MTN_TRI3};
    int64_t nodes[8] = {0};
    for (int k = 0; k < mtn_shape_nodes(shape); k++)
        nodes[k] = box[corners[k]];
    add_element(serial, seed, shape, nodes);
    if (random_below(seed, 3) == 0)
        add_element(serial, seed, parts[random_below(seed, 3)], nodes);
}

/* Turns the lattice points that cells use into nodes, in random order. */
static void number_nodes(mtn_context *ctx, model *serial, uint64_t *seed, int64_t side,
                         int64_t gap) {
    const int64_t lattice = side * side * side;
    int64_t *order = mtn_alloc(ctx, lattice, sizeof *order),
            *ids = mtn_alloc(ctx, lattice, sizeof *ids);
    serial->node_tags = mtn_alloc(ctx, lattice, sizeof *serial->node_tags);
    serial->points = mtn_alloc(ctx, lattice, sizeof *serial->points);
    for (int64_t e = 0; e < serial->counts[3]; e++)
        for (int k = 0; k < mtn_shape_nodes(serial->elements[3][e].shape); k++)
            ids[serial->elements[3][e].nodes[k]] = 1;
    for (int64_t at = 0; at < lattice; at++)
        order[at] = at;
    shuffle(seed, lattice, sizeof *order, order);
    for (int64_t i = 0, tag = 0; i < lattice; i++) {
        const int64_t at = order[i], place[3] = {at % side, at / side % side, at / side / side};
        if (!ids[at])
            continue;
        ids[at] = serial->node_count++;
        serial->node_tags[ids[at]] = tag +=
            2 + 2 * random_below(seed, gap); /* odd tags stay unused */
        for (int axis = 0; axis < 3; axis++)
            serial->points[ids[at]][axis] = (double)place[axis];
    }
    for (int d = 0; d < 4; d++)
        for (int64_t e = 0; e < serial->counts[d]; e++)
            for (int k = 0; k < mtn_shape_nodes(serial->elements[d][e].shape); k++)
                serial->elements[d][e].nodes[k] = ids[serial->elements[d][e].nodes[k]];
}

model model_create(mtn_context *ctx, uint64_t seed, int size, int kept, bool mixed, int64_t gap) {
    const int64_t side = size + 1, boxes = (int64_t)size * size * size;
    model serial = {.dimension = 3};
    for (int d = 0; d < 4; d++)
        serial.elements[d] = mtn_alloc(ctx, 24 * boxes, sizeof(model_element));
    for (int64_t b = 0; b < boxes; b++) {
        if (b > 0 && random_below(&seed, 100) >= kept)
            continue;
        int64_t box[8];
        for (int k = 0; k < 8; k++)
            box[k] = b % size + (k & 1) +
                     side * (b / size % size + (k >> 1 & 1) + side * (b / size / size + (k >> 2)));
        if (mixed && random_below(&seed, 2))
            add_cell(&serial, &seed, MTN_HEX8, box, box_hexahedron);
        else
            for (int t = 0; t < 6; t++)
                add_cell(&serial, &seed, MTN_TET4, box, box_tetrahedra[t]);
    }
    number_nodes(ctx, &serial, &seed, side, gap);
    for (int64_t d = 0, tag = 0; d < 4; d++) {
        shuffle(&seed, serial.counts[d], sizeof(model_element), serial.elements[d]);
        for (int64_t e = 0; e < serial.counts[d]; e++)
            serial.elements[d][e].tag = tag += 1 + random_below(&seed, gap);
    }
    return serial;
}

typedef struct {
    int64_t tag, nodes[8];
    int groups[MODEL_GROUPS];
} block_memory;

typedef struct {
    mtn_context *ctx;
    uint64_t seed;
    int64_t node_count, block_count, *node_tags;
    double (*points)[3];
    mtn_element_block *blocks;
    block_memory *memory;
} part;

/* The last of several ranks brings nothing. */
static bool is_mine(part *mine) {
    return random_below(&mine->seed, mtn_max(mine->ctx->ranks - (mine->ctx->ranks > 2), 1)) ==
           mine->ctx->rank;
}

static void bring_node(part *mine, int64_t tag, const double point[3]) {
    if (!is_mine(mine))
        return;
    mine->node_tags[mine->node_count] = tag;
    memcpy(mine->points[mine->node_count++], point, sizeof *mine->points);
}

/* Each element is a block of its own, with its nodes turned by `turn` places. */
static block_memory *bring_element(part *mine, const model *serial, model_element element,
                                   int turn) {
    if (!is_mine(mine))
        return NULL;
    block_memory *memory = &mine->memory[mine->block_count];
    const int nodes = mtn_shape_nodes(element.shape);
    int group_count = 0;
    memory->tag = element.tag;
    for (int k = 0; k < nodes; k++)
        memory->nodes[k] = serial->node_tags[element.nodes[(k + turn) % nodes]];
    for (int g = 0; g < MODEL_GROUPS; g++)
        if (element.groups >> g & 1)
            memory->groups[group_count++] = g;
    mine->blocks[mine->block_count++] = (mtn_element_block){
        element.shape, 1, &memory->tag, memory->nodes, group_count, memory->groups};
    return memory;
}

static void bring_once_a_group(part *mine, const model *serial, model_element element) {
    model_element copy = element;
    copy.groups = 0;
    bring_element(mine, serial, copy, 0);
    for (int g = 0; g < MODEL_GROUPS; g++) {
        const int turn = (int)random_below(&mine->seed, 2);
        copy.groups = element.groups & 1U << g;
        copy.tag = element.tag + turn * (1 + random_below(&mine->seed, 1000));
        if (copy.groups)
            bring_element(mine, serial, copy, turn);
    }
}

mtn_mesh *model_mesh(mtn_context *ctx, const model *serial, uint64_t seed, bool repeats) {
    const int64_t room = 16 * serial->counts[3] + 8;
    part mine = {ctx,
                 seed,
                 .node_tags = mtn_alloc(ctx, 3 * serial->node_count, sizeof(int64_t)),
                 .points = mtn_alloc(ctx, 3 * serial->node_count, sizeof *mine.points),
                 .blocks = mtn_alloc(ctx, room, sizeof *mine.blocks),
                 .memory = mtn_alloc(ctx, room, sizeof *mine.memory)};
    for (int64_t n = serial->node_count - 1; n >= 0; n--) {
        for (int copy = 0; copy <= (repeats && n % 3 == 0); copy++)
            bring_node(&mine, serial->node_tags[n], serial->points[n]);
        if (n % 5 == 0)
            bring_node(&mine, serial->node_tags[n] + 1, (double[]){-1e9, 0, (double)n});
    }
    for (int d = 0; d < 4; d++)
        for (int64_t e = 0; e < serial->counts[d]; e++)
            if (repeats)
                bring_once_a_group(&mine, serial, serial->elements[d][e]);
            else
                bring_element(&mine, serial, serial->elements[d][e], 0);
    block_memory *stray = bring_element(&mine, serial, (model_element){MTN_LINE2, 0, {0, 1}, 2}, 0);
    if (stray)
        stray->nodes[0]++;
    shuffle(&seed, mine.block_count, sizeof *mine.blocks, mine.blocks);
    mtn_group groups[MODEL_GROUPS];
    for (int g = 0; g < MODEL_GROUPS; g++)
        groups[g] = (mtn_group){mtn_format(ctx, "group %d", g), g % 4, 100 + g};
    const mtn_mesh_desc desc = MTN_MESH("model", mine.node_count, mine.node_tags, *mine.points,
                                        mine.block_count, mine.blocks, MODEL_GROUPS, groups);
    mtn_mesh *mesh = mtn_mesh_create(ctx, &desc);
    assert_ok(ctx);
    return mesh;
}

enum { ABSENT, GHOST, OWNED };

/* Returns how this rank holds each id. */
static int *check_layout(mtn_context *ctx, const mtn_layout *layout, int64_t total) {
    int *held = mtn_alloc(ctx, total, sizeof *held),
        *owners = mtn_alloc(ctx, total, sizeof *owners);
    assert_int_equal(mtn_layout_total(layout), total);
    for (int64_t slot = 0; slot < mtn_layout_slots(layout); slot++) {
        const int64_t id = mtn_layout_id(layout, slot);
        assert_in_range(id, 0, total - 1);
        assert_int_equal(held[id], ABSENT);
        owners[id] = slot < mtn_layout_owned(layout);
        held[id] = owners[id] ? OWNED : GHOST;
    }
    mtn_all_reduce(ctx, owners, (int)total, MPI_INT, MPI_SUM);
    for (int64_t id = 0; id < total; id++)
        assert_int_equal(owners[id], 1);
    return held;
}

static void check_element(const mtn_mesh *mesh, int d, int64_t slot,
                          const model_element *expected) {
    int64_t nodes[27];
    assert_int_equal(mtn_mesh_element(mesh, d, slot, nodes), expected->shape);
    assert_int_equal(mtn_mesh_element_tag(mesh, d, slot), expected->tag);
    for (int k = 0; k < mtn_shape_nodes(expected->shape); k++)
        assert_int_equal(mtn_layout_id(mtn_mesh_nodes(mesh), nodes[k]), expected->nodes[k]);
    for (int g = 0; g < mtn_mesh_group_count(mesh); g++)
        if (mtn_mesh_group(mesh, g).dimension == d)
            assert_int_equal(mtn_mesh_in_group(mesh, g, slot), expected->groups >> g & 1);
}

void assert_mesh_is_model(mtn_context *ctx, const mtn_mesh *mesh, const model *serial) {
    assert_ok(ctx);
    assert_int_equal(mtn_mesh_dimension(mesh), serial->dimension);
    const mtn_layout *nodes = mtn_mesh_nodes(mesh);
    const int *nodes_held = check_layout(ctx, nodes, serial->node_count);
    bool *needed = mtn_alloc(ctx, serial->node_count, sizeof *needed);
    for (int d = 0; d < 4; d++) {
        const mtn_layout *layout = mtn_mesh_elements(mesh, d);
        const int *held = check_layout(ctx, layout, serial->counts[d]);
        for (int64_t slot = 0; slot < mtn_layout_slots(layout); slot++)
            check_element(mesh, d, slot, &serial->elements[d][mtn_layout_id(layout, slot)]);
        for (int64_t id = 0; id < serial->counts[d]; id++) {
            const model_element *element = &serial->elements[d][id];
            bool touches = false;
            for (int k = 0; k < mtn_shape_nodes(element->shape); k++) {
                touches |= nodes_held[element->nodes[k]] == OWNED;
                needed[element->nodes[k]] |= held[id] != ABSENT;
            }
            assert_true(held[id] == OWNED || touches == (held[id] == GHOST));
        }
    }
    const double *points = mtn_field_data(mtn_mesh_coordinates(mesh));
    for (int64_t slot = 0; slot < mtn_layout_slots(nodes); slot++) {
        const int64_t id = mtn_layout_id(nodes, slot);
        assert_true(needed[id]);
        assert_int_equal(mtn_mesh_node_tag(mesh, slot), serial->node_tags[id]);
        assert_memory_equal(points + 3 * slot, serial->points[id], sizeof *serial->points);
    }
}

void move_at_random(mtn_context *ctx, mtn_mesh *mesh, uint64_t seed, int ranks) {
    const mtn_layout *cells = mtn_mesh_elements(mesh, mtn_mesh_dimension(mesh));
    int *chosen = mtn_alloc(ctx, mtn_layout_total(cells), sizeof *chosen);
    int *owners = mtn_alloc(ctx, mtn_layout_owned(cells), sizeof *owners);
    int64_t mine = 0;
    for (int64_t id = 0; id < mtn_layout_total(cells); id++) {
        chosen[id] = ctx->ranks - 1 - (int)random_below(&seed, ranks);
        mine += chosen[id] == ctx->rank;
    }
    for (int64_t slot = 0; slot < mtn_layout_owned(cells); slot++)
        owners[slot] = chosen[mtn_layout_id(cells, slot)];
    mtn_mesh_move(mesh, owners);
    assert_ok(ctx);
    assert_int_equal(mtn_layout_owned(cells), mine);
    for (int64_t slot = 0; slot < mine; slot++)
        assert_int_equal(chosen[mtn_layout_id(cells, slot)], ctx->rank);
}
