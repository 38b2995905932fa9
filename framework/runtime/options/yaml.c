/* Reads YAML into a tree whose nodes know their file and line. */
#include "process.h"

#include "array.h"
#include "files/atomic_write.h"
#include "parse.h"
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <yaml.h>

enum { LARGEST_FILE = 16 << 20, DEEPEST = 64, MOST_KEYS = 10000, MOST_NODES = 1000000 };

/* With aliases written out, as a program that walks the tree meets them. */
typedef struct {
    int64_t nodes, bytes;
} extent;

typedef struct {
    const mtn_yaml *node;
    extent spans;
} anchor;

typedef struct {
    mtn_context *ctx;
    const char *file, *text;
    extent read;
    yaml_parser_t parser;
    yaml_event_t event;
    size_t last_end; /* of the event before, in characters */
    anchor *anchors;
    int64_t anchor_count;
    json_t *anchor_positions; /* by name */
} reader;

/* Only rank 0 opens the file, so that every rank sees the same text. */
static char *read_and_share(mtn_context *ctx, const char *path, size_t *size) {
    char *text = NULL;
    *size = 0;
    if (ctx->rank == 0 && (text = mtn_alloc(ctx, LARGEST_FILE + 1, 1))) {
        mtn_refresh_folder(path);
        MTN_SCOPED_FILE FILE *file = fopen(path, "rb");
        if (file)
            *size = fread(text, 1, LARGEST_FILE + 1, file);
        if (!file || ferror(file))
            mtn_fail(ctx, MTN_BAD_INPUT, "%s: cannot read it: %s", path, strerror(errno));
        if (*size > LARGEST_FILE)
            mtn_fail(ctx, MTN_BAD_INPUT, "%s: larger than the 16 MB allowed for YAML", path);
    }
    mtn_broadcast_small(ctx, size, sizeof *size, 0);
    if (ctx->rank > 0)
        text = mtn_alloc(ctx, 1, *size + 1);
    return mtn_broadcast_small(ctx, text, *size, 0) ? text : NULL;
}

static int line_at(const char *text, size_t offset) {
    int line = 1;
    for (size_t at = 0; at < offset; at++)
        line += text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n' && text[at + 1]);
    return line;
}

static bool next_event(reader *in) {
    in->last_end = in->event.end_mark.index;
    yaml_event_delete(&in->event);
    const yaml_parser_t *parser = &in->parser;
    if (!mtn_ok(in->ctx) || yaml_parser_parse(&in->parser, &in->event))
        return mtn_ok(in->ctx);
    if (parser->error == YAML_READER_ERROR)
        mtn_fail(in->ctx, MTN_BAD_INPUT, "%s:%d: %s; save the file as UTF-8 text", in->file,
                 line_at(in->text, parser->problem_offset), parser->problem);
    else
        mtn_fail(in->ctx, MTN_BAD_INPUT,
                 "%s:%zu: not valid YAML: %s %s; indent with spaces, and quote text such as \"*\"",
                 in->file, parser->problem_mark.line + 1, parser->problem ? parser->problem : "",
                 parser->context ? parser->context : "here");
    return false;
}

/* Jansson's objects serve as hash tables. */
static void note_position(reader *in, json_t *table, const char *name, int64_t position) {
    if (json_object_set_new_nocheck(table, name, json_integer(position)) != 0)
        mtn_fail(in->ctx, MTN_FAILED, "out of memory reading %s", in->file);
}

static void remember_anchor(reader *in, const char *name, const mtn_yaml *node, extent before) {
    in->anchors = mtn_grow(in->ctx, in->anchors, in->anchor_count + 1, sizeof(anchor));
    if (!in->anchors)
        return;
    note_position(in, in->anchor_positions, name, in->anchor_count);
    in->anchors[in->anchor_count++] =
        (anchor){node, {in->read.nodes - before.nodes, in->read.bytes - before.bytes}};
}

static void count_towards_limits(reader *in, const mtn_yaml *node, extent more) {
    in->read.nodes += more.nodes;
    in->read.bytes += more.bytes;
    if (in->read.nodes > MOST_NODES || in->read.bytes > LARGEST_FILE)
        mtn_yaml_refuse(in->ctx, node,
                        "more than the %d values or 16 MB allowed, with aliases written out",
                        MOST_NODES);
}

static void copy_anchored(reader *in, mtn_yaml *node) {
    const char *name = (const char *)in->event.data.alias.anchor;
    const json_t *position = json_object_get(in->anchor_positions, name);
    if (!position) {
        mtn_yaml_refuse(in->ctx, node, "*%s names no anchor; quote text that starts with *", name);
        return;
    }
    const anchor *found = &in->anchors[json_integer_value(position)];
    const int line = node->line;
    *node = *found->node;
    node->line = line;
    node->key = "";
    count_towards_limits(in, node, found->spans);
}

static void read_scalar(reader *in, mtn_yaml *node) {
    const char *text = (const char *)in->event.data.scalar.value;
    const size_t length = in->event.data.scalar.length;
    if (strlen(text) != length)
        mtn_yaml_refuse(in->ctx, node, "\\0 cannot stand in text; use single quotes round a path");
    count_towards_limits(in, node, (extent){1, (int64_t)length});
    node->text = mtn_format(in->ctx, "%s", text);
}

static mtn_yaml *read_node(reader *in, int depth);

static mtn_yaml *read_pair(reader *in, const mtn_yaml *map, json_t *key_lines, int depth) {
    const mtn_yaml *key = read_node(in, depth);
    mtn_yaml *value = next_event(in) ? read_node(in, depth) : NULL;
    if (!key || !value)
        return NULL;
    if (key->kind != MTN_YAML_TEXT)
        mtn_yaml_refuse(in->ctx, key, "a key must be plain text");
    else if (strcmp(key->text, "<<") == 0)
        mtn_yaml_refuse(in->ctx, key, "merging with << is not supported; write the keys out");
    if (map->count == MOST_KEYS)
        mtn_yaml_refuse(in->ctx, key, "more than the %d keys allowed in one map", MOST_KEYS);
    const json_t *earlier = json_object_get(key_lines, key->text);
    if (earlier)
        mtn_yaml_refuse(in->ctx, key, "\"%s\" was already given on line %d", key->text,
                        (int)json_integer_value(earlier));
    note_position(in, key_lines, key->text, key->line);
    value->key = key->text;
    value->line = key->line;
    return value;
}

static bool could_be_one_number(const char *whole, const char *fraction) {
    whole += strspn(whole, "+-");
    return *whole && !whole[strspn(whole, "0123456789")] && strspn(fraction, "0123456789") > 0 &&
           !fraction[strspn(fraction, "0123456789eE+-")];
}

/* [1,5, 0] is three numbers to YAML, but its spacing says two. */
typedef struct {
    const mtn_yaml *whole, *fraction;
    bool spaced;
} commas;

static void watch_comma(reader *in, commas *seen, size_t width, const mtn_yaml *before,
                        const mtn_yaml *item) {
    seen->spaced |= width > 1;
    if (width == 1 && could_be_one_number(before->text, item->text))
        *seen = (commas){before, item, seen->spaced};
    if (seen->spaced && seen->whole)
        mtn_yaml_refuse(in->ctx, seen->whole,
                        "\"%.40s,%.40s\" may be one number or two; write decimals with a point, or "
                        "put a space after each comma",
                        seen->whole->text, seen->fraction->text);
}

static void read_items(reader *in, mtn_yaml *node, int depth) {
    if (depth > DEEPEST)
        mtn_yaml_refuse(in->ctx, node, "nested deeper than the %d levels allowed", DEEPEST);
    const mtn_yaml **items = NULL;
    json_auto_t *key_lines = node->kind == MTN_YAML_MAP ? json_object() : NULL;
    commas seen = {0};
    while (next_event(in) && in->event.type != YAML_MAPPING_END_EVENT &&
           in->event.type != YAML_SEQUENCE_END_EVENT) {
        const size_t gap = in->event.start_mark.index - in->last_end;
        const mtn_yaml *item = node->kind == MTN_YAML_MAP ? read_pair(in, node, key_lines, depth)
                                                          : read_node(in, depth);
        if (item && items && node->kind == MTN_YAML_LIST)
            watch_comma(in, &seen, gap, items[node->count - 1], item);
        node->items = items = mtn_grow(in->ctx, items, node->count + 1, sizeof(mtn_yaml *));
        if (items)
            items[node->count++] = item;
    }
}

/* Reads the node that begins with the current event. */
static mtn_yaml *read_node(reader *in, int depth) {
    const yaml_event_t *event = &in->event;
    const mtn_yaml blank = {
        .line = (int)event->start_mark.line + 1, .file = in->file, .key = "", .text = ""};
    mtn_yaml *node = mtn_duplicate(in->ctx, &blank, 1, sizeof blank);
    if (!node)
        return NULL;
    /* Every kind of node event starts with its anchor. */
    const yaml_char_t *label = event->type == YAML_ALIAS_EVENT ? NULL : event->data.scalar.anchor;
    const char *name = label ? mtn_format(in->ctx, "%s", label) : NULL;
    const extent before = in->read;
    if (event->type == YAML_ALIAS_EVENT) {
        copy_anchored(in, node);
    } else if (event->type == YAML_SCALAR_EVENT) {
        read_scalar(in, node);
    } else {
        node->kind = event->type == YAML_MAPPING_START_EVENT ? MTN_YAML_MAP : MTN_YAML_LIST;
        count_towards_limits(in, node, (extent){1, 0});
        read_items(in, node, depth + 1);
    }
    if (name)
        remember_anchor(in, name, node, before);
    return mtn_ok(in->ctx) ? node : NULL;
}

static bool is_empty(const mtn_yaml *node) {
    return node->kind == MTN_YAML_TEXT && !*node->text;
}

static mtn_yaml *read_document(reader *in) {
    const mtn_yaml nothing = {MTN_YAML_MAP, 1, in->file, "", "", 0, NULL};
    mtn_yaml *root = mtn_duplicate(in->ctx, &nothing, 1, sizeof nothing);
    while (next_event(in) && in->event.type != YAML_STREAM_END_EVENT) {
        if (in->event.type != YAML_DOCUMENT_START_EVENT || !next_event(in))
            continue;
        mtn_yaml *node = read_node(in, 0);
        if (!node || !root || is_empty(node))
            continue;
        if (node->kind != MTN_YAML_MAP)
            mtn_yaml_refuse(in->ctx, node, "expected lines of the form \"key: value\", not \"%s\"",
                            node->kind == MTN_YAML_LIST ? "- item" : mtn_quote(node->text).text);
        if (root->count > 0)
            mtn_yaml_refuse(in->ctx, node, "a second document starts here; remove the ---");
        root = node;
    }
    return root;
}

const mtn_yaml *mtn_yaml_load(mtn_context *ctx, const char *path) {
    MTN_COLLECTIVE(ctx);
    if (!mtn_ok(ctx))
        return NULL;
    size_t size;
    MTN_SCRATCH char *text = read_and_share(ctx, path, &size);
    reader in = {.ctx = ctx, .file = mtn_format(ctx, "%s", path), .text = text};
    const mtn_yaml *root = NULL;
    if (in.file && yaml_parser_initialize(&in.parser)) {
        yaml_parser_set_input_string(&in.parser, (const unsigned char *)text, size);
        in.anchor_positions = json_object();
        root = read_document(&in);
        json_decref(in.anchor_positions);
        yaml_event_delete(&in.event);
        yaml_parser_delete(&in.parser);
    } else {
        mtn_fail(ctx, MTN_FAILED, "out of memory reading %s", path);
    }
    return mtn_agree(ctx) ? root : NULL;
}

const mtn_yaml *mtn_yaml_read(mtn_context *ctx, const char *path) {
    const mtn_yaml *root = mtn_yaml_load(ctx, path);
    if (root)
        mtn_protect_input(ctx, path);
    return root;
}

const mtn_yaml *mtn_yaml_find(const mtn_yaml *map, const char *key) {
    for (int64_t k = 0; map && map->kind == MTN_YAML_MAP && k < map->count; k++)
        if (mtn_same_word(map->items[k]->key, key))
            return map->items[k];
    return NULL;
}

bool mtn_yaml_check_keys(mtn_context *ctx, const mtn_yaml *map, const char *keys) {
    if (!mtn_ok(ctx) || !map)
        return mtn_ok(ctx);
    if (map->kind != MTN_YAML_MAP && !is_empty(map))
        mtn_yaml_refuse(ctx, map, "\"%s\" needs keys and values, such as {%s: ...}", map->key,
                        mtn_word_at(keys, 0).text);
    for (int64_t k = 0; mtn_ok(ctx) && k < map->count; k++) {
        const mtn_yaml *item = map->items[k], *first = mtn_yaml_find(map, item->key);
        if (mtn_find_word(item->key, keys) < 0)
            mtn_yaml_refuse(ctx, item, "unknown key \"%s\"; %s", mtn_quote(item->key).text,
                            strchr(item->key, ':') ? "put a space after the colon"
                                                   : mtn_suggest_word(item->key, keys).text);
        else if (first != item)
            mtn_yaml_refuse(ctx, item, "\"%s\" was already given on line %d", item->key,
                            first->line);
    }
    return mtn_ok(ctx);
}

double mtn_yaml_real(mtn_context *ctx, const mtn_yaml *node, double fallback) {
    if (node && !mtn_parse_real(node->text, &fallback))
        mtn_yaml_refuse(ctx, node, "%s needs a finite number such as 0.25, not \"%.200s\"%s",
                        *node->key ? node->key : "the list", mtn_quote(node->text).text,
                        mtn_comma_advice(node->text));
    return mtn_ok(ctx) ? fallback : NAN;
}

int mtn_yaml_choice(mtn_context *ctx, const mtn_yaml *node, const char *choices, int fallback) {
    const int position = node ? mtn_find_word(node->text, choices) : fallback;
    if (node && position < 0)
        mtn_yaml_refuse(ctx, node, "unknown %s \"%.200s\"; %s", node->key,
                        mtn_quote(node->text).text, mtn_suggest_word(node->text, choices).text);
    return position < 0 ? fallback : position;
}

void mtn_yaml_refuse(mtn_context *ctx, const mtn_yaml *node, const char *format, ...) {
    mtn_notice reason;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason.message, sizeof reason.message, format, arguments);
    va_end(arguments);
    if (node)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s:%d: %s", node->file, node->line, reason.message);
    else
        mtn_fail(ctx, MTN_BAD_INPUT, "%s", reason.message);
}
