/* Checks a mesh's description, and measures what it holds. */
#include "input.h"

#include <math.h>

static void check_nodes(mtn_context *ctx, const mtn_mesh_desc *desc) {
    int64_t negative = INT64_MAX, not_finite = INT64_MAX;
    for (int64_t n = 0; n < desc->node_count; n++) {
        const double *x = desc->coordinates + 3 * n;
        if (desc->node_tags[n] < 0)
            negative = mtn_min(negative, desc->node_tags[n]);
        if (!isfinite(x[0]) || !isfinite(x[1]) || !isfinite(x[2]))
            not_finite = mtn_min(not_finite, desc->node_tags[n]);
    }
    if (mtn_find_culprit(ctx, &negative))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "%s: node %lld has a negative tag; number nodes from 0 or above", desc->name,
                 (long long)negative);
    if (mtn_find_culprit(ctx, &not_finite))
        mtn_fail(ctx, MTN_BAD_INPUT, "%s: node %lld has a coordinate that is not a finite number",
                 desc->name, (long long)not_finite);
}

static bool is_list(int64_t count, const void *items) {
    return count == 0 || (count > 0 && items);
}

/* These two say what the calling program got wrong, or NULL. */
static const char *fault_of_block(const mtn_mesh_desc *desc, const mtn_element_block *block) {
    if (!mtn_is_shape(block->shape))
        return "a block's shape is no mtn_shape";
    if (!is_list(block->count, block->tags) || !is_list(block->count, block->nodes) ||
        !is_list(block->group_count, block->groups))
        return "a block has a negative count, or lacks its tags, nodes or groups";
    for (int k = 0; k < block->group_count; k++) {
        if (block->groups[k] < 0 || block->groups[k] >= desc->group_count)
            return "a block is in a group that the list of groups lacks";
        if (desc->groups[block->groups[k]].dimension != mtn_shapes[block->shape].dimension)
            return "a block is in a group of another dimension";
    }
    return NULL;
}

static const char *fault_of_desc(const mtn_mesh_desc *desc) {
    if (!is_list(desc->node_count, desc->node_tags) ||
        !is_list(desc->node_count, desc->coordinates) ||
        !is_list(desc->block_count, desc->blocks) || !is_list(desc->group_count, desc->groups))
        return "a count is negative, or its list is NULL";
    for (int g = 0; g < desc->group_count; g++)
        if (!desc->groups[g].name || desc->groups[g].dimension < 0 || desc->groups[g].dimension > 3)
            return "a group needs a name, and a dimension from 0 to 3";
    const char *fault = NULL;
    for (int64_t b = 0; b < desc->block_count && !fault; b++)
        fault = fault_of_block(desc, &desc->blocks[b]);
    return fault;
}

/* Returns the least tag of the block's elements. */
static int64_t survey_block(mtn_context *ctx, const mtn_element_block *block, mtn_survey *survey) {
    const int nodes = mtn_shapes[block->shape].nodes;
    int64_t least_tag = INT64_MAX, least = survey->least_node, greatest = survey->greatest_node;
#pragma omp parallel for num_threads(ctx->threads) if (block->count > MTN_THREADED_COUNT)          \
    reduction(min                                                                                  \
              : least_tag, least) reduction(max                                                    \
                                            : greatest)
    for (int64_t e = 0; e < block->count; e++) {
        least_tag = mtn_min(least_tag, block->tags[e]);
        for (int k = 0; k < nodes; k++) {
            least = mtn_min(least, block->nodes[e * nodes + k]);
            greatest = mtn_max(greatest, block->nodes[e * nodes + k]);
        }
    }
    survey->least_node = least;
    survey->greatest_node = greatest;
    survey->count += block->count;
    survey->node_entries += block->count * nodes;
    survey->node_room = (int)mtn_max(survey->node_room, nodes);
    survey->group_room = (int)mtn_max(survey->group_room, block->group_count);
    return least_tag;
}

static int agree_on_rooms(mtn_context *ctx, mtn_survey surveys[4]) {
    int rooms[4][2], highest = -1;
    for (int d = 0; d < 4; d++) {
        rooms[d][0] = surveys[d].node_room;
        rooms[d][1] = surveys[d].group_room;
    }
    mtn_all_reduce(ctx, rooms, 8, MPI_INT, MPI_MAX);
    for (int d = 0; d < 4; d++) {
        surveys[d].node_room = rooms[d][0];
        surveys[d].group_room = rooms[d][1];
        highest = surveys[d].node_room ? d : highest;
    }
    return highest;
}

int mtn_input_survey(mtn_context *ctx, const mtn_mesh_desc *desc, mtn_survey surveys[4]) {
    const char *fault = fault_of_desc(desc);
    if (!fault && mtn_all_max(ctx, desc->group_count) != desc->group_count)
        fault = "the ranks have different lists of groups";
    if (fault) {
        mtn_fail(ctx, MTN_BAD_INPUT, "%s: %s", desc->name, fault);
        return 0;
    }
    check_nodes(ctx, desc);
    int64_t least_tag = INT64_MAX, least_node = INT64_MAX;
    for (int d = 0; d < 4; d++)
        surveys[d] = (mtn_survey){.least_node = INT64_MAX};
    for (int64_t b = 0; b < desc->block_count; b++) {
        mtn_survey *survey = &surveys[mtn_shapes[desc->blocks[b].shape].dimension];
        if (desc->blocks[b].count > 0)
            least_tag = mtn_min(least_tag, survey_block(ctx, &desc->blocks[b], survey));
        least_node = mtn_min(least_node, survey->least_node);
    }
    if (mtn_find_culprit(ctx, &least_tag) && least_tag < 0)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "%s: element %lld has a negative tag; number elements from 0 or above", desc->name,
                 (long long)least_tag);
    if (mtn_find_culprit(ctx, &least_node) && least_node < 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s: an element uses node %lld, but no tag may be negative",
                 desc->name, (long long)least_node);
    const int highest = agree_on_rooms(ctx, surveys);
    if (highest < 0)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "%s: the mesh has no cells; generate its elements before saving it", desc->name);
    return highest;
}
