/* Reads the elements of a Gmsh file. */
#include "gmsh.h"

#include <inttypes.h>
#include <stdlib.h>

/* By Gmsh's element type, from 1. */
static const mtn_shape shapes[] = {MTN_LINE2,  MTN_TRI3,     MTN_QUAD4,   MTN_TET4,      MTN_HEX8,
                                   MTN_PRISM6, MTN_PYRAMID5, MTN_LINE3,   MTN_TRI6,      MTN_QUAD9,
                                   MTN_TET10,  MTN_HEX27,    MTN_PRISM18, MTN_PYRAMID14, MTN_POINT1,
                                   MTN_QUAD8,  MTN_HEX20,    MTN_PRISM15, MTN_PYRAMID13};

static mtn_shape read_shape(mtn_gmsh_parser *parser) {
    const int type = mtn_gmsh_int(parser, "an element type");
    if (type >= 1 && type <= (int)(sizeof shapes / sizeof *shapes))
        return shapes[type - 1];
    /* Types 34 and 35 are polygons and polyhedra; 67 to 70 and 84 to 89 are auxiliary. */
    const bool high_order = (type >= 20 && type <= 33) || (type >= 36 && type <= 66) ||
                            (type >= 71 && type <= 83) || (type >= 90 && type <= 131);
    mtn_source_fail(parser->source, "element type %d is %s", type,
                    high_order ? "of third or higher order; mesh with \"-order 1\" or \"-order 2\""
                               : "unknown; the types that can be read are 1 to 19");
    return MTN_POINT1;
}

static void start_elements(mtn_gmsh_parser *parser, mtn_shape shape, int64_t group_count,
                           const int64_t *group_keys) {
    const int64_t places = sizeof parser->recent_groups / sizeof *parser->recent_groups;
    for (int64_t i = 0; i < group_count; i++) {
        int64_t *recent = &parser->recent_groups[group_keys[i] % places];
        if (*recent == group_keys[i] + 1)
            continue;
        *recent = group_keys[i] + 1;
        int64_t *used = mtn_gmsh_append(parser->ctx, &parser->used_groups, sizeof *used);
        if (used)
            *used = group_keys[i];
    }
    mtn_gmsh_start_run(parser->dealer, (int)shape, group_count, group_keys);
}

/* Adds an element to the open run, and says whether reading can go on. */
static bool read_element_nodes(mtn_gmsh_parser *parser, int64_t tag) {
    int64_t *nodes = mtn_gmsh_add(parser->dealer, tag);
    if (!nodes)
        return false;
    const int count = (int)parser->dealer->run->width;
    mtn_gmsh_tags(parser, count, nodes, "a node tag");
    for (int k = 0; k < count; k++)
        if (nodes[k] < 0 || (nodes[k] > parser->largest_node_tag && parser->nodes > 0))
            mtn_source_fail(parser->source,
                            "element %" PRId64 " uses node %" PRId64 ", which the file lacks", tag,
                            nodes[k]);
    mtn_gmsh_end_record(parser);
    parser->elements++;
    return !parser->source->failed;
}

static int64_t read_label_count(mtn_gmsh_parser *parser) {
    return mtn_gmsh_plausible(parser, mtn_gmsh_size(parser, "the number of tags"), 1, "tags");
}

/* In version 2 an element's first label is its physical group, or 0 for none. From the fourth on
 * come its own partition and, negated, those where it is a ghost. */
static bool read_labelled_element(mtn_gmsh_parser *parser, int64_t tag, mtn_shape shape,
                                  int64_t labels) {
    const int64_t group = labels > 0 ? llabs(mtn_gmsh_int(parser, "a physical tag")) : 0;
    for (int64_t i = 1; i < labels && !parser->source->failed; i++) {
        const int label = mtn_gmsh_int(parser, "a tag");
        if (i >= 3)
            parser->partitions = mtn_max(parser->partitions, llabs(label));
        if (i == 3 && parser->lone_partition != label)
            parser->lone_partition = parser->lone_partition ? -1 : label;
    }
    const int64_t key = mtn_gmsh_key(mtn_shape_dimension(shape), group);
    start_elements(parser, shape, group != 0, &key);
    return read_element_nodes(parser, tag);
}

static void read_version_2_text(mtn_gmsh_parser *parser, int64_t count) {
    mtn_source_skip_space(parser->source);
    for (int64_t i = 0; i < count; i++) {
        const int64_t tag = mtn_gmsh_size(parser, "an element tag");
        const mtn_shape shape = read_shape(parser);
        if (!read_labelled_element(parser, tag, shape, read_label_count(parser)))
            return;
    }
}

static void read_version_2_binary(mtn_gmsh_parser *parser, int64_t count) {
    while (count > 0 && !parser->source->failed) {
        const mtn_shape shape = read_shape(parser);
        const int64_t alike = mtn_gmsh_size(parser, "the number of elements");
        const int64_t labels = read_label_count(parser);
        if (alike > count)
            mtn_source_fail(parser->source, "there are more elements than $Elements announces");
        for (int64_t i = 0; i < alike; i++)
            if (!read_labelled_element(parser, mtn_gmsh_size(parser, "an element tag"), shape,
                                       labels))
                return;
        count -= alike;
    }
}

static void read_version_2(mtn_gmsh_parser *parser) {
    const int64_t count = mtn_gmsh_plausible(
        parser, mtn_source_integer(parser->source, "the number of elements"), 2, "elements");
    mtn_source_end_line(parser->source);
    if (parser->source->binary)
        read_version_2_binary(parser, count);
    else
        read_version_2_text(parser, count);
}

static void read_block(mtn_gmsh_parser *parser) {
    const int64_t key = mtn_gmsh_block_entity(parser);
    const int dimension = mtn_gmsh_key_dimension(key);
    const mtn_shape shape = read_shape(parser);
    const int64_t count =
        mtn_gmsh_plausible(parser, mtn_gmsh_size(parser, "the number of elements"),
                           1 + mtn_shape_nodes(shape), "elements");
    if (mtn_shape_dimension(shape) != dimension)
        mtn_source_fail(parser->source, "an entity of dimension %d cannot hold %s elements",
                        dimension, mtn_shape_name(shape));
    mtn_gmsh_end_record(parser);
    if (count == 0)
        return;
    const mtn_gmsh_entity *entity = mtn_gmsh_find_entity(parser, key);
    const int64_t *group_keys = parser->entity_groups.items;
    if (entity && entity->group_count > 0)
        start_elements(parser, shape, entity->group_count, group_keys + entity->first_group);
    else
        start_elements(parser, shape, 0, NULL);
    for (int64_t i = 0; i < count; i++)
        if (!read_element_nodes(parser, mtn_gmsh_size(parser, "an element tag")))
            return;
}

void mtn_gmsh_read_elements(mtn_gmsh_parser *parser) {
    if (parser->version == 2) {
        read_version_2(parser);
        return;
    }
    const mtn_gmsh_blocks blocks = mtn_gmsh_begin_blocks(parser, 2, "elements");
    const int64_t before = parser->elements;
    for (int64_t i = 0; i < blocks.count && mtn_ok(parser->ctx); i++)
        read_block(parser);
    mtn_gmsh_end_blocks(parser, &blocks, parser->elements - before);
}
