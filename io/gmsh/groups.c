/* Finds a Gmsh file's physical groups: their names, and the entities that belong to them. */
#include "gmsh.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ANY_DIMENSION = 4 }; /* MSH 2.0 gives a name no dimension */

/* Entities and names both start with their key. */
static void sort_list(mtn_gmsh_list *list, size_t size) {
    if (list->count > 0)
        qsort(list->items, (size_t)list->count, size, mtn_compare_int64s);
}

static void *search_list(const mtn_gmsh_list *list, size_t size, int64_t key) {
    return list->count ? bsearch(&key, list->items, (size_t)list->count, size, mtn_compare_int64s)
                       : NULL;
}

/* Summaries and case files hold only UTF-8, so other names get their high bytes written as \xNN. */
static char *copy_as_utf8(mtn_context *ctx, const char *name) {
    json_auto_t *valid = json_string(name);
    const bool escape = !valid;
    char *copy = mtn_alloc(ctx, 4 * (int64_t)strlen(name) + 1, 1);
    for (char *end = copy; copy && *name; name++) {
        const unsigned char byte = (unsigned char)*name;
        end += snprintf(end, sizeof "\\xNN", escape && byte > 127 ? "\\x%02x" : "%c", byte);
    }
    return copy;
}

static void read_name(mtn_gmsh_parser *parser) {
    char line[MTN_LONGEST_LINE + 1], *text = line;
    const mtn_place start = mtn_source_place(parser->source);
    mtn_gmsh_int(parser, "a dimension");
    const bool has_dimension = mtn_source_skip_space(parser->source) != '"';
    mtn_source_seek(parser->source, start);
    const int dimension = has_dimension ? mtn_gmsh_dimension(parser) : ANY_DIMENSION;
    const int64_t tag = llabs(mtn_gmsh_int(parser, "a physical tag"));
    mtn_source_text(parser->source, line);
    if (line[0] == '"') {
        char *closing = strrchr(++text, '"');
        if (closing)
            *closing = '\0';
        else
            mtn_source_fail(parser->source, "the group's name has no closing quote%s",
                            mtn_source_remaining(parser->source) ? "" : "; the file is truncated");
    }
    mtn_gmsh_name *name = mtn_gmsh_append(parser->ctx, &parser->names, sizeof *name);
    if (name)
        *name = (mtn_gmsh_name){mtn_gmsh_key(dimension, tag), copy_as_utf8(parser->ctx, text)};
    mtn_gmsh_end_record(parser);
}

void mtn_gmsh_read_names(mtn_gmsh_parser *parser) {
    const bool binary = parser->source->binary;
    parser->source->binary = false; /* this section is text in every file */
    const int64_t count =
        mtn_gmsh_plausible(parser, mtn_gmsh_size(parser, "the number of names"), 3, "names");
    mtn_gmsh_end_record(parser);
    for (int64_t i = 0; i < count && mtn_ok(parser->ctx); i++)
        read_name(parser);
    parser->source->binary = binary;
    sort_list(&parser->names, sizeof(mtn_gmsh_name));
}

static int64_t read_count(mtn_gmsh_parser *parser, const char *things) {
    return mtn_gmsh_plausible(parser, mtn_gmsh_size(parser, "a count"), 1, things);
}

static void skip_tags(mtn_gmsh_parser *parser, const char *things) {
    for (int64_t i = read_count(parser, things); i > 0 && !parser->source->failed; i--)
        mtn_gmsh_int(parser, "a tag");
}

static void read_partitions(mtn_gmsh_parser *parser) {
    const int64_t count = read_count(parser, "partitions");
    for (int64_t i = 0; i < count && !parser->source->failed; i++) {
        const int partition = mtn_gmsh_int(parser, "a partition");
        if (count == 1 && parser->lone_partition != partition)
            parser->lone_partition = parser->lone_partition ? -1 : partition;
    }
}

static void read_entity_groups(mtn_gmsh_parser *parser, int dimension) {
    const int64_t count = read_count(parser, "physical tags");
    if (count > MTN_GMSH_MOST_GROUPS)
        mtn_source_fail(parser->source, "an entity is in %" PRId64 " groups; the limit is %d",
                        count, MTN_GMSH_MOST_GROUPS);
    for (int64_t i = 0; i < count && mtn_ok(parser->ctx); i++) {
        /* A minus sign gives the entity's orientation in the group. */
        const int64_t tag = llabs(mtn_gmsh_int(parser, "a physical tag"));
        int64_t *key = mtn_gmsh_append(parser->ctx, &parser->entity_groups, sizeof *key);
        if (key)
            *key = mtn_gmsh_key(dimension, tag);
    }
}

static void read_entity(mtn_gmsh_parser *parser, int dimension, bool partitioned) {
    const int tag = mtn_gmsh_int(parser, "an entity tag");
    int parent_dimension = dimension;
    if (partitioned) {
        parent_dimension = mtn_gmsh_int(parser, "a dimension");
        mtn_gmsh_int(parser, "the parent's tag");
        read_partitions(parser);
    }
    for (int i = 0; i < (dimension || parser->early ? 6 : 3); i++)
        mtn_gmsh_real(parser, "a coordinate");
    const int64_t first = parser->entity_groups.count;
    read_entity_groups(parser, dimension);
    /* A seam between partitions may list its parent's groups, which are of another dimension. */
    if (parent_dimension != dimension)
        parser->entity_groups.count = first;
    if (dimension > 0)
        skip_tags(parser, "bounding entities");
    mtn_gmsh_end_record(parser);
    mtn_gmsh_entity *entity = mtn_gmsh_append(parser->ctx, &parser->entities, sizeof *entity);
    if (entity)
        *entity = (mtn_gmsh_entity){mtn_gmsh_key(dimension, tag), first,
                                    parser->entity_groups.count - first};
}

static void read_entities(mtn_gmsh_parser *parser, bool partitioned) {
    if (parser->elements > 0)
        mtn_source_fail(parser->source, "entities must come before $Elements");
    int64_t counts[4];
    for (int dimension = 0; dimension < 4; dimension++)
        counts[dimension] = read_count(parser, "entities");
    mtn_gmsh_end_record(parser);
    for (int dimension = 0; dimension < 4; dimension++)
        for (int64_t i = 0; i < counts[dimension] && mtn_ok(parser->ctx); i++)
            read_entity(parser, dimension, partitioned);
    sort_list(&parser->entities, sizeof(mtn_gmsh_entity));
}

void mtn_gmsh_read_entities(mtn_gmsh_parser *parser) {
    read_entities(parser, false);
}

void mtn_gmsh_read_partitioned_entities(mtn_gmsh_parser *parser) {
    parser->partitions = mtn_gmsh_size(parser, "the number of partitions");
    mtn_gmsh_end_record(parser);
    const int64_t ghosts = read_count(parser, "ghost entities");
    for (int64_t i = 0; i < 2 * ghosts && !parser->source->failed; i++) {
        if (!parser->source->binary)
            mtn_source_skip_space(parser->source);
        mtn_gmsh_int(parser, "a ghost entity and its partition");
    }
    mtn_gmsh_end_record(parser);
    read_entities(parser, true);
}

const mtn_gmsh_entity *mtn_gmsh_find_entity(const mtn_gmsh_parser *parser, int64_t key) {
    return search_list(&parser->entities, sizeof(mtn_gmsh_entity), key);
}

/* Sorts the keys of the groups that have elements, and removes the repeats. */
static void settle_used_groups(mtn_gmsh_list *used) {
    sort_list(used, sizeof(int64_t));
    int64_t *keys = used->items, distinct = 0;
    for (int64_t i = 0; i < used->count; i++)
        if (i == 0 || keys[i] != keys[distinct - 1])
            keys[distinct++] = keys[i];
    used->count = distinct;
}

static void check_names(const mtn_gmsh_parser *parser, const char *path) {
    const mtn_gmsh_name *names = parser->names.items, *empty = NULL;
    int64_t empty_count = 0;
    for (int64_t i = 0; i < parser->names.count; i++) {
        if (i > 0 && names[i].key == names[i - 1].key &&
            strcmp(names[i].text, names[i - 1].text) != 0)
            mtn_fail(parser->ctx, MTN_BAD_INPUT, "%s: group %u has two names, \"%s\" and \"%s\"",
                     path, (uint32_t)names[i].key, names[i - 1].text, names[i].text);
        if (mtn_gmsh_key_dimension(names[i].key) != ANY_DIMENSION &&
            !search_list(&parser->used_groups, sizeof(int64_t), names[i].key) && !empty_count++)
            empty = &names[i];
    }
    if (empty && mtn_ok(parser->ctx))
        mtn_warn(parser->ctx, "%s: leaving out \"%s\"%s with no elements%s", path, empty->text,
                 empty_count > 1 ? " and other groups" : ", a group",
                 parser->version == 2 && !parser->used_groups.count
                     ? "; Gmsh's Mesh.SaveAll empties all groups in MSH 2"
                     : "");
}

/* Writes the names one after another, as far as they fit, and returns the size that they need. */
static int64_t join_names(const mtn_gmsh_parser *parser, char *text, int64_t room) {
    const int64_t *keys = parser->used_groups.items;
    int64_t size = 0;
    for (int64_t i = 0; i < parser->used_groups.count; i++) {
        const mtn_gmsh_name *name = search_list(&parser->names, sizeof *name, keys[i]);
        if (!name)
            name = search_list(&parser->names, sizeof *name, mtn_gmsh_key(ANY_DIMENSION, keys[i]));
        char *end = text ? text + size : NULL;
        const size_t left = (size_t)mtn_max(room - size, 0);
        size += 1 + (name && name->text[0] ? snprintf(end, left, "%s", name->text)
                                           : snprintf(end, left, "%u", (uint32_t)keys[i]));
    }
    return size;
}

mtn_gmsh_groups mtn_gmsh_share_groups(mtn_gmsh_parser *parser, const char *path) {
    mtn_context *ctx = parser->ctx;
    mtn_gmsh_groups shared = {0};
    if (!mtn_ok(ctx))
        return shared;
    settle_used_groups(&parser->used_groups);
    check_names(parser, path);
    struct {
        int64_t groups, text;
    } sizes = {parser->used_groups.count, join_names(parser, NULL, 0)};
    mtn_broadcast_small(ctx, &sizes, sizeof sizes, 0);

    int64_t *keys = mtn_resize(ctx, parser->used_groups.items, sizes.groups, sizeof *keys);
    shared.names = mtn_alloc(ctx, sizes.text, 1);
    shared.groups = mtn_alloc(ctx, sizes.groups, sizeof(mtn_group));
    shared.positions = mtn_id_map_create(ctx, sizes.groups);
    parser->used_groups.items = keys;
    if (!mtn_ok(ctx))
        return shared;
    join_names(parser, shared.names, sizes.text);
    if (!mtn_broadcast_small(ctx, keys, (size_t)sizes.groups * sizeof *keys, 0) ||
        !mtn_broadcast_small(ctx, shared.names, (size_t)sizes.text, 0))
        return shared;
    for (const char *name = shared.names; shared.count < sizes.groups; name += strlen(name) + 1) {
        const int64_t key = keys[shared.count];
        mtn_id_map_add(&shared.positions, key, shared.count);
        shared.groups[shared.count++] =
            (mtn_group){name, mtn_gmsh_key_dimension(key), (uint32_t)key};
    }
    return shared;
}
