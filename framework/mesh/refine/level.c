/* One level of refinement. Each rank cuts the elements that it owns, and brings their children to a
 * new mesh, whose creation shares them out evenly. */
#include "refine.h"

#include "construct/node_lookup.h"
#include <string.h>

/* Elements of one shape and the same groups, which are cut alike. */
typedef struct {
    mtn_shape shape;
    const mtn_elements *elements;
    int64_t count, first_claim;
    const mtn_keyed *members; /* the values are slots */
    int group_count, *groups;
    bool listed; /* or else its children are only on "*", and are cut for their fields' sake */
} parent_group;

typedef struct {
    mtn_context *ctx;
    mtn_mesh *coarse;
    const mtn_refine_pattern *patterns; /* by shape */
    const char *action;
    mtn_keyed *members[4];
    parent_group *parent_groups;
    int64_t parent_group_count, claim_count, first_new_tag;
    mtn_id_reply *grants;
    mtn_mesh_desc fine;
    mtn_ancestry ancestry;
} refinement;

static const int32_t *nodes_of(const parent_group *parents, int64_t member) {
    return parents->elements->nodes + parents->elements->offsets[parents->members[member].value];
}

/* Lists an element's groups, apart from "*", which the fine mesh makes anew. */
static int list_groups(const mtn_mesh *mesh, const mtn_elements *elements, int64_t slot,
                       int *groups) {
    int count = 0;
    for (int k = 0; k < elements->group_room; k++) {
        const int group = elements->groups[slot * elements->group_room + k] - 1;
        if (group >= 0 && group != mesh->outer_boundary)
            groups[count++] = group;
    }
    return count;
}

static void gather_litters(refinement *job, int dimension) {
    mtn_context *ctx = job->ctx;
    const mtn_elements *elements = &job->coarse->elements[dimension];
    const int64_t owned = elements->layout->owned, room = elements->group_room;
    mtn_keyed *members = job->members[dimension] = mtn_alloc(ctx, owned, sizeof *members);
    if (!members)
        return;
    for (int64_t slot = 0; slot < owned; slot++) {
        members[slot] = (mtn_keyed){elements->shapes[slot], slot};
        for (int k = 0; k < room; k++)
            members[slot].key =
                mtn_hash_word(members[slot].key) + (uint64_t)elements->groups[slot * room + k];
    }
    mtn_sort_keyed(ctx, owned, members);
    int64_t kinds = 0;
    for (int64_t i = 0; i < owned; i++)
        kinds += i == 0 || members[i].key != members[i - 1].key;
    job->parent_groups =
        mtn_resize(ctx, job->parent_groups, job->parent_group_count + kinds, sizeof(parent_group));
    for (int64_t first = 0, end = 0; first < owned; first = end) {
        while (end < owned && members[end].key == members[first].key)
            end++;
        const int64_t slot = members[first].value;
        int *groups = mtn_alloc(ctx, room, sizeof *groups);
        if (!mtn_ok(ctx))
            return;
        const int group_count = list_groups(job->coarse, elements, slot, groups);
        const mtn_shape shape = elements->shapes[slot];
        const bool listed = group_count || dimension == job->coarse->dimension;
        const bool outer = room > 0 && elements->groups[slot * room] != 0;
        const int64_t count = listed || (outer && elements->layout->fields) ? end - first : 0;
        job->parent_groups[job->parent_group_count++] = (parent_group){
            shape, elements, count, job->claim_count, members + first, group_count, groups, listed};
        job->claim_count += count * job->patterns[shape].new_count;
    }
}

/* Cells come before the other elements, so these make a node only if no cell has it. */
static void claim_nodes(const refinement *job, const parent_group *parents,
                        mtn_id_request *claims) {
    const mtn_refine_pattern *pattern = &job->patterns[parents->shape];
    const int64_t depth = job->coarse->dimension - mtn_shapes[parents->shape].dimension;
#pragma omp parallel for num_threads(job->ctx->threads) if (parents->count > MTN_THREADED_COUNT)
    for (int64_t member = 0; member < parents->count; member++) {
        const int32_t *nodes = nodes_of(parents, member);
        const int64_t id = parents->elements->layout->ids[parents->members[member].value];
        for (int p = 0; p < pattern->new_count; p++) {
            const mtn_blend *blend = &pattern->new_points[p];
            mtn_id_request claim = {INT64_MAX, 0, depth << 60 | id};
            if (pattern->old_count < mtn_shapes[parents->shape].nodes)
                claim.precedence = -1 - job->coarse->node_facts[nodes[pattern->old_count + p]].tag;
            for (int k = 0; k < blend->count; k++) {
                const int64_t node = job->coarse->nodes->ids[nodes[blend->nodes[k]]];
                claim.leader = mtn_min(claim.leader, node);
                claim.hash += (uint64_t)blend->shares[k] * mtn_hash_word((uint64_t)node);
            }
            claims[parents->first_claim + member * pattern->new_count + p] = claim;
        }
    }
}

/* Summing offsets keeps a coordinate exact where all the nodes agree on it. */
static void place_node(const mtn_blend *blend, const int32_t *nodes, const double (*points)[3],
                       double point[3]) {
    const double *origin = points[nodes[blend->nodes[0]]];
    for (int axis = 0; axis < 3; axis++) {
        double offset = 0;
        for (int k = 1; k < blend->count; k++)
            offset += blend->weights[k] * (points[nodes[blend->nodes[k]]][axis] - origin[axis]);
        point[axis] = origin[axis] + offset;
    }
}

/* Lists the old nodes that this rank owns and the new ones that it makes. Returns the least tag of
 * an element that has a node of its own, and so does not lie on the cells. */
static int64_t make_nodes(refinement *job) {
    const mtn_mesh *coarse = job->coarse;
    const double(*old_points)[3] = (const double(*)[3])coarse->coordinates->data;
    int64_t count = coarse->nodes->owned, at = 0, stray = INT64_MAX;
    for (int64_t c = 0; c < job->claim_count; c++)
        count += job->grants[c].makes;
    int64_t *tags = mtn_alloc(job->ctx, count, sizeof *tags);
    double(*points)[3] = mtn_alloc(job->ctx, count, sizeof *points);
    const bool has_fields = coarse->coordinates->next;
    mtn_node_origin *origin = job->ancestry.origins =
        has_fields ? mtn_alloc(job->ctx, count - coarse->nodes->owned, sizeof *origin) : NULL;
    if (!mtn_ok(job->ctx))
        return stray;
    for (; at < coarse->nodes->owned; at++) {
        tags[at] = coarse->node_facts[at].tag;
        memcpy(points[at], old_points[at], sizeof *points);
    }
    const mtn_id_reply *grant = job->grants;
    for (const parent_group *parents = job->parent_groups; at < count; parents++) {
        const mtn_refine_pattern *pattern = &job->patterns[parents->shape];
        for (int64_t member = 0; member < parents->count; member++)
            for (int p = 0; p < pattern->new_count; p++, grant++) {
                if (!grant->makes)
                    continue;
                if (mtn_shapes[parents->shape].dimension < coarse->dimension)
                    stray = mtn_min(stray, parents->elements->tags[parents->members[member].value]);
                tags[at] = job->first_new_tag + grant->number;
                const mtn_node_origin from = {&pattern->new_points[p], nodes_of(parents, member)};
                place_node(from.blend, from.nodes, old_points, points[at++]);
                if (origin)
                    *origin++ = from;
            }
    }
    if (has_fields)
        job->ancestry.nodes = mtn_layout_of_distinct(job->ctx, count, tags, 0, NULL);
    job->fine.node_count = count;
    job->fine.node_tags = tags;
    job->fine.coordinates = (double *)points;
    return stray;
}

/* The shortest keeps the quality bounded at any depth (Zhang, Houston J. Math. 21, 1995). */
static int shortest_diagonal(const double (*points)[3], const int32_t *corners) {
    double squares[MTN_DIAGONALS] = {0};
    int shortest = 0;
    for (int d = 0; d < MTN_DIAGONALS; d++) {
        for (int axis = 0; axis < 3; axis++) {
            const double span =
                (points[corners[0]][axis] - points[corners[1 + (d + 1) % 3]][axis]) +
                (points[corners[1 + d]][axis] - points[corners[1 + (d + 2) % 3]][axis]);
            squares[d] += span * span;
        }
        shortest = squares[d] < squares[shortest] ? d : shortest;
    }
    return shortest;
}

/* In an element that names a node twice, a new point may fall on that node. */
static bool is_one_node(const mtn_blend *blend, const int32_t *nodes) {
    for (int k = 1; k < blend->count; k++)
        if (nodes[blend->nodes[k]] != nodes[blend->nodes[0]])
            return false;
    return true;
}

static void tag_points(const refinement *job, const parent_group *parents, int64_t member,
                       int64_t *tags) {
    const mtn_refine_pattern *pattern = &job->patterns[parents->shape];
    const mtn_id_reply *grants = job->grants + parents->first_claim + member * pattern->new_count;
    const int32_t *nodes = nodes_of(parents, member);
    const int old_count = pattern->old_count, own_count = mtn_shapes[parents->shape].nodes;
    for (int k = 0; k < own_count; k++)
        tags[k] = job->coarse->node_facts[nodes[k]].tag;
    for (int p = own_count - old_count; p < pattern->new_count; p++) {
        const int64_t number = grants[p].number;
        if (is_one_node(&pattern->new_points[p], nodes))
            tags[old_count + p] = tags[pattern->new_points[p].nodes[0]];
        else
            tags[old_count + p] = number < 0 ? -1 - number : job->first_new_tag + number;
    }
}

static mtn_element_block make_children(const refinement *job, const parent_group *parents,
                                       const mtn_child_pattern *children) {
    const double(*points)[3] = (const double(*)[3])job->coarse->coordinates->data;
    const bool tetrahedra = parents->shape == MTN_TET4 || parents->shape == MTN_TET10;
    const int entries = children->count * mtn_shapes[children->shape].nodes;
    const int64_t count = parents->count;
    int64_t *tags = mtn_alloc(job->ctx, count * children->count, sizeof *tags);
    int64_t *nodes = mtn_alloc(job->ctx, count * entries, sizeof *nodes);
    if (!mtn_ok(job->ctx))
        return (mtn_element_block){0};
#pragma omp parallel for num_threads(job->ctx->threads) if (count > MTN_THREADED_COUNT)
    for (int64_t member = 0; member < count; member++) {
        int64_t point_tags[MTN_MOST_POINTS];
        tag_points(job, parents, member, point_tags);
        const int diagonal = tetrahedra ? shortest_diagonal(points, nodes_of(parents, member)) : 0;
        for (int k = 0; k < entries; k++)
            nodes[member * entries + k] = point_tags[children->points[diagonal][k]];
        for (int child = 0; child < children->count; child++)
            tags[member * children->count + child] =
                parents->elements->tags[parents->members[member].value];
    }
    return (mtn_element_block){children->shape, count * children->count, tags,
                               nodes,           parents->group_count,    parents->groups};
}

static void note_parents(refinement *job, const parent_group *parents,
                         const mtn_element_block *block) {
    if (!parents->elements->layout->fields || block->count == 0)
        return;
    const mtn_shape_facts *shape = &mtn_shapes[block->shape];
    mtn_child *children = mtn_array_add(job->ctx, &job->ancestry.children[shape->dimension],
                                        block->count * (int64_t)sizeof *children);
    for (int64_t c = 0; children && c < block->count; c++) {
        const int64_t slot = parents->members[c / (block->count / parents->count)].value;
        children[c] = (mtn_child){0, block->tags[c], parents->elements->layout->ids[slot]};
        for (int k = 0; k < shape->nodes; k++)
            children[c].key += mtn_child_key_term(block->nodes[c * shape->nodes + k]);
    }
}

static void free_block(mtn_context *ctx, const mtn_element_block *block) {
    mtn_free(ctx, (void *)block->tags);
    mtn_free(ctx, (void *)block->nodes);
}

static void number_new_nodes(refinement *job) {
    mtn_context *ctx = job->ctx;
    int64_t last_tag = 0;
    for (int64_t slot = 0; slot < job->coarse->nodes->owned; slot++)
        last_tag = mtn_max(last_tag, job->coarse->node_facts[slot].tag);
    last_tag = mtn_all_max(ctx, last_tag);
    if (last_tag >= INT64_MAX - mtn_all_sum(ctx, job->claim_count))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "cannot %s: node %lld leaves no tags for new nodes; renumber the nodes",
                 job->action, (long long)last_tag);
    MTN_SCRATCH mtn_id_request *claims = mtn_alloc(ctx, job->claim_count, sizeof *claims);
    if (!mtn_ok(ctx))
        return;
    job->first_new_tag = last_tag + 1;
    for (int64_t l = 0; l < job->parent_group_count; l++)
        claim_nodes(job, &job->parent_groups[l], claims);
    job->grants = mtn_grant_claims(job->coarse, job->claim_count, claims);
}

static void describe_fine_mesh(refinement *job) {
    mtn_context *ctx = job->ctx;
    const mtn_mesh *coarse = job->coarse;
    for (int d = 0; d <= coarse->dimension; d++)
        gather_litters(job, d);
    number_new_nodes(job);
    int64_t stray = mtn_ok(ctx) ? make_nodes(job) : INT64_MAX;
    if (mtn_find_culprit(ctx, &stray))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "cannot %s: element %lld is in a group, but is no face or edge of a cell; "
                 "mesh the groups together with the cells, and to the same order",
                 job->action, (long long)stray);
    mtn_element_block *blocks =
        mtn_alloc(ctx, MTN_CHILD_PATTERNS * job->parent_group_count, sizeof *blocks);
    for (int64_t l = 0; mtn_ok(ctx) && l < job->parent_group_count; l++) {
        const parent_group *parents = &job->parent_groups[l];
        const mtn_child_pattern *children = job->patterns[parents->shape].children;
        for (int b = 0; b < MTN_CHILD_PATTERNS && children[b].count > 0; b++) {
            const mtn_element_block block = make_children(job, parents, &children[b]);
            note_parents(job, parents, &block);
            if (parents->listed)
                blocks[job->fine.block_count++] = block;
            else
                free_block(ctx, &block);
        }
    }
    job->fine.blocks = blocks;
    job->fine.groups = coarse->groups;
    job->fine.group_count = coarse->group_count - (coarse->outer_boundary >= 0);
    mtn_free(ctx, job->grants);
    for (int d = 0; d <= coarse->dimension; d++)
        mtn_free(ctx, job->members[d]);
}

static void release_description(void *user) {
    const refinement *job = user;
    for (int64_t b = 0; b < job->fine.block_count; b++)
        free_block(job->ctx, &job->fine.blocks[b]);
    for (int64_t l = 0; l < job->parent_group_count; l++)
        mtn_free(job->ctx, job->parent_groups[l].groups);
    mtn_free(job->ctx, job->parent_groups);
    mtn_free(job->ctx, (void *)job->fine.blocks);
    mtn_free(job->ctx, (void *)job->fine.node_tags);
    mtn_free(job->ctx, (void *)job->fine.coordinates);
}

void mtn_mesh_refine_once(mtn_mesh *coarse, const mtn_refine_pattern *patterns,
                          const char *action) {
    /* A run cannot follow its fields to other ids, so it ends as if they were destroyed. */
    mtn_before_loss(coarse->ctx, coarse->nodes, NULL);
    for (int d = 0; d < 4; d++)
        mtn_before_loss(coarse->ctx, coarse->elements[d].layout, NULL);
    refinement job = {.ctx = coarse->ctx,
                      .coarse = coarse,
                      .patterns = patterns,
                      .action = action,
                      .fine = MTN_MESH(.name = coarse->name)};
    describe_fine_mesh(&job);
    mtn_mesh *fine = mtn_mesh_create_and_release(job.ctx, &job.fine, release_description, &job);
    mtn_mesh_succeed(coarse, &job.ancestry, fine);
}
