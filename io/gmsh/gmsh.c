/* Reads a Gmsh file: its format, its values and the walk over its sections. */
#include "gmsh.h"
#include "array.h"
#include "files/atomic_write.h"
#include "text/formats.h"

#include <inttypes.h>
#include <limits.h>
#include <muntin/files.h>
#include <stdio.h>
#include <string.h>

void *mtn_gmsh_append(mtn_context *ctx, mtn_gmsh_list *list, size_t size) {
    void *items = mtn_grow(ctx, list->items, list->count + 1, size);
    if (!items)
        return NULL;
    list->items = items;
    return (char *)list->items + (size_t)list->count++ * size;
}

/* An unsigned value of 4 or 8 bytes. */
static inline uint64_t read_binary(const mtn_gmsh_parser *parser, int size, const char *what) {
    const char *bytes = mtn_source_bytes(parser->source, size, what);
    if (!bytes)
        return 0;
    if (size == sizeof(uint32_t)) {
        uint32_t narrow;
        memcpy(&narrow, bytes, sizeof narrow);
        return parser->swapped ? __builtin_bswap32(narrow) : narrow;
    }
    uint64_t wide;
    memcpy(&wide, bytes, sizeof wide);
    return parser->swapped ? __builtin_bswap64(wide) : wide;
}

int mtn_gmsh_int(mtn_gmsh_parser *parser, const char *what) {
    if (parser->source->binary)
        return (int32_t)read_binary(parser, sizeof(int32_t), what);
    const int64_t value = mtn_source_integer(parser->source, what);
    if (value >= INT_MIN && value <= INT_MAX)
        return (int)value;
    mtn_source_fail(parser->source, "%" PRId64 " is too large for %s", value, what);
    return 0;
}

void mtn_gmsh_tags(mtn_gmsh_parser *parser, int count, int64_t *tags, const char *what) {
    for (int k = 0; k < count; k++)
        tags[k] = !parser->source->binary ? mtn_source_integer(parser->source, what)
                  : parser->version == 2  ? mtn_gmsh_int(parser, what)
                                          : (int64_t)read_binary(parser, parser->size_bytes, what);
}

int64_t mtn_gmsh_size(mtn_gmsh_parser *parser, const char *what) {
    int64_t value;
    mtn_gmsh_tags(parser, 1, &value, what);
    if (value >= 0)
        return value;
    mtn_source_fail(parser->source, "expected %s, but found %" PRId64, what, value);
    return 0;
}

double mtn_gmsh_real(mtn_gmsh_parser *parser, const char *what) {
    if (!parser->source->binary)
        return mtn_source_real(parser->source, what);
    double value;
    const uint64_t bits = read_binary(parser, sizeof value, what);
    memcpy(&value, &bits, sizeof value);
    return value;
}

int mtn_gmsh_dimension(mtn_gmsh_parser *parser) {
    const int dimension = mtn_gmsh_int(parser, "a dimension");
    if (dimension >= 0 && dimension <= 3)
        return dimension;
    mtn_source_fail(parser->source, "expected a dimension from 0 to 3, but found %d", dimension);
    return 0;
}

int64_t mtn_gmsh_block_entity(mtn_gmsh_parser *parser) {
    const int early_tag = parser->early ? mtn_gmsh_int(parser, "an entity tag") : 0;
    const int dimension = mtn_gmsh_dimension(parser);
    return mtn_gmsh_key(dimension,
                        parser->early ? early_tag : mtn_gmsh_int(parser, "an entity tag"));
}

void mtn_gmsh_end_record(mtn_gmsh_parser *parser) {
    if (parser->source->binary)
        return;
    mtn_source_end_line(parser->source);
    mtn_source_skip_space(parser->source);
}

int64_t mtn_gmsh_plausible(mtn_gmsh_parser *parser, int64_t count, int numbers,
                           const char *things) {
    const int64_t shortest_number = parser->source->binary ? 4 : 2;
    const int64_t remaining = mtn_source_remaining(parser->source);
    if (count >= 0 && count <= remaining / (numbers * shortest_number))
        return count;
    mtn_source_fail(parser->source,
                    "%" PRId64 " %s cannot fit in the %" PRId64 " bytes that remain; the file is "
                    "truncated or the count is wrong",
                    count, things, remaining);
    return 0;
}

mtn_gmsh_blocks mtn_gmsh_begin_blocks(mtn_gmsh_parser *parser, int numbers, const char *things) {
    mtn_gmsh_blocks blocks = {.things = things, .place = mtn_source_place(parser->source)};
    blocks.count =
        mtn_gmsh_plausible(parser, mtn_gmsh_size(parser, "the number of blocks"), 4, "blocks");
    blocks.total = mtn_gmsh_plausible(parser, mtn_gmsh_size(parser, "a count"), numbers, things);
    if (!parser->early) {
        mtn_gmsh_size(parser, "the least tag");
        mtn_gmsh_size(parser, "the largest tag");
    }
    mtn_gmsh_end_record(parser);
    return blocks;
}

void mtn_gmsh_end_blocks(mtn_gmsh_parser *parser, const mtn_gmsh_blocks *blocks, int64_t found) {
    if (found == blocks->total)
        return;
    mtn_source_seek(parser->source, blocks->place);
    mtn_source_fail(parser->source, "%" PRId64 " %s are announced, but the blocks hold %" PRId64,
                    blocks->total, blocks->things, found);
}

static void refuse_version(mtn_gmsh_parser *parser, double version) {
    mtn_source_fail(parser->source,
                    "MSH version %g is not supported, only 2.x, 4.1, and 4.0 in ASCII; "
                    "convert the file with \"gmsh FILE -save -format msh41 -o NEW.msh\"",
                    version);
}

static void read_byte_order(mtn_gmsh_parser *parser) {
    const int one = mtn_gmsh_int(parser, "the number 1");
    parser->swapped = one == 1 << 24;
    if (one != 1 && !parser->swapped)
        mtn_source_fail(parser->source, "the file claims to be binary, but its data are not");
}

static void read_format(mtn_gmsh_parser *parser) {
    mtn_source *source = parser->source;
    const double version = mtn_source_real(source, "the format's version");
    const int64_t binary = mtn_source_integer(source, "0 for ASCII or 1 for binary");
    const int64_t size = mtn_source_integer(source, "the data size");
    parser->early = version == 4;
    parser->swapped = false;
    parser->version = version >= 4 ? 4 : 2;
    /* Gmsh itself does not read 4.0 in binary. */
    if (version != 4.1 && !(parser->early && !binary) && !(version >= 2 && version < 3))
        refuse_version(parser, version);
    if (binary != 0 && binary != 1)
        mtn_source_fail(source, "expected 0 for ASCII or 1 for binary, but found %" PRId64, binary);
    /* The size is that of a double in version 2, and that of a size_t in version 4. */
    if (binary && size != 8 && (size != 4 || parser->version == 2))
        mtn_source_fail(source, "a data size of %" PRId64 " bytes is not supported", size);
    parser->size_bytes = size == 8 ? 8 : 4;
    /* Whatever changed this line end may have changed bytes of the data too. */
    if (binary && (*source->next == '\r' || source->cr_ends_lines))
        mtn_source_fail(source, "this binary file has had its line ends changed, which "
                                "spoils its data; copy it again as a binary file");
    mtn_source_end_line(source);
    source->binary = binary;
    if (binary)
        read_byte_order(parser);
}

static const struct {
    const char *start, *end;
    void (*read)(mtn_gmsh_parser *parser);
    bool needs_format;
} sections[] = {
    {"$MeshFormat", "$EndMeshFormat", read_format, false},
    {"$PhysicalNames", "$EndPhysicalNames", mtn_gmsh_read_names, false},
    {"$Entities", "$EndEntities", mtn_gmsh_read_entities, true},
    {"$PartitionedEntities", "$EndPartitionedEntities", mtn_gmsh_read_partitioned_entities, true},
    {"$Nodes", "$EndNodes", mtn_gmsh_read_nodes, true},
    {"$ParametricNodes", "$EndParametricNodes", mtn_gmsh_read_parametric_nodes, true},
    {"$Elements", "$EndElements", mtn_gmsh_read_elements, true},
};

static bool read_known_section(mtn_gmsh_parser *parser) {
    mtn_source *source = parser->source;
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
        if (!mtn_source_accept(source, sections[i].start))
            continue;
        if (sections[i].needs_format && !parser->version)
            mtn_source_fail(source, "%s comes before $MeshFormat", sections[i].start);
        mtn_source_end_line(source);
        if (!source->binary)
            mtn_source_skip_space(source);
        sections[i].read(parser);
        mtn_source_skip_space(source);
        if (!mtn_source_accept(source, sections[i].end))
            mtn_source_expected(source, sections[i].end);
        return true;
    }
    return false;
}

/* Like Gmsh, passes over unknown sections and over text between sections. */
static void skip_unknown(mtn_source *source) {
    enum { LONGEST_NAME = 80 };
    char line[MTN_LONGEST_LINE + 1], end[LONGEST_NAME + sizeof "$End"];
    mtn_source_text(source, line);
    if (line[0] != '$')
        return;
    const mtn_place start = mtn_source_place(source);
    const int length = (int)mtn_min((int64_t)strcspn(line + 1, " \t\r"), LONGEST_NAME);
    snprintf(end, sizeof end, "$End%.*s", length, line + 1);
    if (!strncmp(line, "$End", 4)) {
        mtn_source_fail(source, "%.*s ends a section that never started", length + 1, line);
    } else if (!mtn_source_skip_past(source, end)) {
        mtn_source_seek(source, start);
        mtn_source_fail(source, "this section has no %s; the file seems truncated", end);
    }
}

static void read_sections(mtn_gmsh_parser *parser) {
    mtn_source *source = parser->source;
    mtn_source_skip_space(source);
    if (!strcasestr(source->next, "$MeshFormat"))
        mtn_check_format(parser->ctx, source->path, MTN_FOR_MESH);
    if (mtn_source_accept(source, "$NOD"))
        refuse_version(parser, 1);
    for (int next; (next = mtn_source_skip_space(source)) >= 0 && mtn_ok(parser->ctx);) {
        if (next != '$' && !parser->version)
            break;
        if (!read_known_section(parser))
            skip_unknown(source);
    }
    if (!parser->version)
        mtn_source_fail(source,
                        "this is not a Gmsh mesh, which starts with $MeshFormat; mesh a geometry "
                        "with `gmsh -3 FILE -o NEW.msh`, or convert another program's mesh with "
                        "`muntin convert FILE NEW.msh`");
    else if (!parser->nodes || !parser->elements)
        mtn_source_fail(source, "the file has no %s; it is truncated, or was saved before meshing",
                        parser->nodes ? "elements" : "nodes");
    /* In version 2 only its name may tell the first part from a mesh of one part. */
    const bool split =
        parser->partitions > 1 || (parser->version == 2 && strstr(source->path, "_1.msh"));
    if (split && parser->lone_partition > 0)
        mtn_fail(parser->ctx, MTN_BAD_INPUT,
                 "%s holds only part %" PRId64 " of a mesh; save the whole as one file, without "
                 "Gmsh's -part_split",
                 source->path, parser->lone_partition);
}

static void free_parser(mtn_gmsh_parser *parser) {
    const mtn_gmsh_name *names = parser->names.items;
    for (int64_t i = 0; i < parser->names.count; i++)
        mtn_free(parser->ctx, names[i].text);
    mtn_free(parser->ctx, parser->names.items);
    mtn_free(parser->ctx, parser->entities.items);
    mtn_free(parser->ctx, parser->entity_groups.items);
    mtn_free(parser->ctx, parser->used_groups.items);
    mtn_free(parser->ctx, parser->source);
}

mtn_mesh *mtn_mesh_read(mtn_context *ctx, const char *path) {
    if (!ctx || !mtn_options_close(ctx))
        return NULL;
    MTN_COLLECTIVE(ctx);
    mtn_gmsh_dealer dealer = {.ctx = ctx};
    mtn_gmsh_parser parser = {.ctx = ctx, .dealer = &dealer};
    if (!path || !*path)
        mtn_fail(ctx, MTN_BAD_INPUT, "the name of the mesh file is empty");
    else
        mtn_protect_input(ctx, path);

    mtn_file_region_begin(ctx, "read mesh");
    if (ctx->rank == 0 && mtn_ok(ctx))
        parser.source = mtn_source_open(ctx, path);
    if (parser.source)
        read_sections(&parser);
    mtn_gmsh_finish_dealing(&dealer);
    const mtn_gmsh_groups groups = mtn_gmsh_share_groups(&parser, path);
    free_parser(&parser);
    mtn_region_end(ctx);

    mtn_mesh *mesh = mtn_gmsh_build_mesh(&dealer, &groups, path);
    mtn_free(ctx, groups.groups);
    mtn_free(ctx, groups.names);
    mtn_free(ctx, groups.positions.table);
    return mtn_agree(ctx) ? mesh : NULL;
}
