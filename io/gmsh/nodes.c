/* Reads the nodes of a Gmsh file. */
#include "gmsh.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { TAGS_AT_A_TIME = 1 << 16 };

static void read_coordinates(mtn_gmsh_parser *parser, int64_t tag) {
    double x[3];
    for (int k = 0; k < 3; k++)
        x[k] = mtn_gmsh_real(parser, "a coordinate");
    if (!isfinite(x[0]) || !isfinite(x[1]) || !isfinite(x[2]))
        mtn_source_fail(parser->source, "node %" PRId64 " has a coordinate that is not finite",
                        tag);
    void *room = mtn_gmsh_add(parser->dealer, tag);
    if (room)
        memcpy(room, x, sizeof x);
    parser->nodes++;
    parser->largest_node_tag = mtn_max(parser->largest_node_tag, tag);
}

static void end_node(mtn_gmsh_parser *parser, int parameters) {
    for (int k = 0; k < parameters; k++)
        mtn_gmsh_real(parser, "a parametric coordinate");
    mtn_gmsh_end_record(parser);
}

static void read_version_2(mtn_gmsh_parser *parser, bool parametric) {
    const int64_t count = mtn_gmsh_plausible(
        parser, mtn_source_integer(parser->source, "the number of nodes"), 4, "nodes");
    if (parser->source->binary)
        mtn_source_end_line(parser->source);
    mtn_gmsh_end_record(parser);
    mtn_gmsh_start_run(parser->dealer, MTN_GMSH_NODES, 0, NULL);
    for (int64_t i = 0; i < count && mtn_ok(parser->ctx); i++) {
        read_coordinates(parser, mtn_gmsh_size(parser, "a node tag"));
        int dimension = 0;
        if (parametric) {
            dimension = mtn_gmsh_dimension(parser);
            mtn_gmsh_int(parser, "an entity tag");
        }
        end_node(parser, dimension == 3 ? 0 : dimension);
    }
}

static int64_t read_listed_tag(mtn_gmsh_parser *parser) {
    const int64_t tag = mtn_gmsh_size(parser, "a node tag");
    if (!parser->source->binary)
        mtn_source_skip_space(parser->source);
    return tag;
}

/* A block of 4.1 lists all its tags and then all its coordinates. It may be the whole mesh, so the
 * two lists are read side by side. */
static void read_two_lists(mtn_gmsh_parser *parser, int64_t count, int parameters, int64_t *tags) {
    mtn_source *source = parser->source;
    mtn_place next_tag = mtn_source_place(source);
    for (int64_t i = 0; i < count && !source->failed; i++)
        read_listed_tag(parser);
    for (int64_t first = 0; first < count && mtn_ok(parser->ctx); first += TAGS_AT_A_TIME) {
        const int64_t some = mtn_min(TAGS_AT_A_TIME, count - first);
        const mtn_place next_coordinates = mtn_source_place(source);
        mtn_source_seek(source, next_tag);
        for (int64_t i = 0; i < some; i++)
            tags[i] = read_listed_tag(parser);
        next_tag = mtn_source_place(source);
        mtn_source_seek(source, next_coordinates);
        for (int64_t i = 0; i < some && !source->failed; i++) {
            read_coordinates(parser, tags[i]);
            end_node(parser, parameters);
        }
    }
}

static void read_block(mtn_gmsh_parser *parser, int64_t *tags) {
    const int dimension = mtn_gmsh_key_dimension(mtn_gmsh_block_entity(parser));
    const int parameters = mtn_gmsh_int(parser, "1 or 0, for parametric or not") ? dimension : 0;
    const int64_t count =
        mtn_gmsh_plausible(parser, mtn_gmsh_size(parser, "the number of nodes"), 4, "nodes");
    mtn_gmsh_end_record(parser);
    if (!parser->early) {
        read_two_lists(parser, count, parameters, tags);
        return;
    }
    for (int64_t i = 0; i < count && mtn_ok(parser->ctx); i++) {
        read_coordinates(parser, mtn_gmsh_size(parser, "a node tag"));
        end_node(parser, parameters);
    }
}

static void read_version_4(mtn_gmsh_parser *parser) {
    const mtn_gmsh_blocks blocks = mtn_gmsh_begin_blocks(parser, 4, "nodes");
    const int64_t before = parser->nodes;
    MTN_SCRATCH int64_t *tags = mtn_alloc(parser->ctx, TAGS_AT_A_TIME, sizeof *tags);
    mtn_gmsh_start_run(parser->dealer, MTN_GMSH_NODES, 0, NULL);
    for (int64_t i = 0; i < blocks.count && mtn_ok(parser->ctx); i++)
        read_block(parser, tags);
    mtn_gmsh_end_blocks(parser, &blocks, parser->nodes - before);
}

void mtn_gmsh_read_nodes(mtn_gmsh_parser *parser) {
    if (parser->version == 2)
        read_version_2(parser, false);
    else
        read_version_4(parser);
}

void mtn_gmsh_read_parametric_nodes(mtn_gmsh_parser *parser) {
    read_version_2(parser, true);
}
