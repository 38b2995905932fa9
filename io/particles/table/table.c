/* Reads a table's lines on rank 0, and sends their rows to their owners in batches. Once the
 * decimal mark is known a line can be parsed on its own, and all threads of all ranks share that
 * work. */
#include "table.h"

#include "array.h"
#include "files/atomic_write.h"
#include "layout.h"
#include "particles/particle_file.h"
#include "router.h"
#include "text/formats.h"
#include <muntin/collectives.h>
#include <muntin/exchange.h>
#include <string.h>

enum { BATCH = 1 << 14, LINES_IN_RANGE = 256 };

/* One rank's part of a batch. */
typedef struct {
    mtn_context *ctx;
    mtn_table *table;      /* on rank 0 */
    mtn_table *parsers;    /* a copy for each thread, with a silent source of no file */
    mtn_decimal_mark seen; /* on rank 0, until there are parsers */
    int64_t first, count;
    const char **lines;
    int width; /* values in a row */
    mtn_table_value *rows;
} batch;

/* Where a picked value goes, in this rank's block of rows. */
typedef struct {
    void *first;
    size_t size, stride;
} target;

static bool next_row(mtn_table *table) {
    while (mtn_table_next_line(table)) {
        if (strcmp(table->line, table->header_line) == 0)
            mtn_source_fail(table->source, "the header comes again; keep one table in a file");
        if (!mtn_table_comment(table->line))
            return !table->source->failed;
    }
    return false;
}

static void read_line(mtn_table *table) {
    if (!next_row(table))
        mtn_source_fail(table->source, "the file has changed while it was read");
}

static void parse_alone(batch *part, int64_t first, int64_t count) {
    part->first = first;
    part->count = part->table ? count : 0;
    for (int64_t k = 0; k < part->count && mtn_ok(part->ctx); k++) {
        read_line(part->table);
        mtn_table_parse(part->table, first + k, &part->seen, part->rows + k * part->width);
    }
}

/* The copies' pointers into themselves are stale, but parsing sets those that it reads. */
static void make_parsers(batch *part) {
    mtn_context *ctx = part->ctx;
    mtn_table *parsers = part->parsers = mtn_alloc(ctx, ctx->threads, sizeof *parsers);
    if (parsers && part->table)
        *parsers = *part->table;
    mtn_team_broadcast(ctx, parsers, sizeof *parsers, MTN_BYTE, 0);
    mtn_team_broadcast(ctx, &part->seen, sizeof part->seen, MTN_BYTE, 0);
    for (int thread = ctx->threads - 1; parsers && thread >= 0; thread--) {
        mtn_source *source = mtn_alloc(ctx, 1, sizeof *source);
        if (!source)
            return;
        source->silent = true;
        if (thread > 0)
            parsers[thread] = *parsers;
        parsers[thread].source = source;
    }
}

/* Gives each rank an equal block of the next lines, each ended by a zero. Sets their place. */
static mtn_delivery deal_lines(const batch *part, int64_t count, mtn_place *start) {
    mtn_context *ctx = part->ctx;
    const int takers = part->table ? ctx->ranks : 0;
    MTN_SCRATCH mtn_parcel *parcels = mtn_alloc(ctx, takers, sizeof *parcels);
    MTN_SCRATCH mtn_array text = {0};
    for (int64_t k = 0; takers && k < count && mtn_ok(ctx); k++) {
        read_line(part->table);
        *start = k == 0 ? part->table->line_place : *start;
        const int64_t length = (int64_t)strlen(part->table->line) + 1;
        mtn_array_append(ctx, &text, part->table->line, length);
        parcels[mtn_block_of(count, takers, k)].count += length;
    }
    for (int rank = 0; parcels && rank < takers; rank++)
        parcels[rank].rank = rank;
    return mtn_deliver(ctx, takers, parcels, 1, text.bytes);
}

static void parse_lines(int64_t first, int64_t end, int thread, void *subject) {
    const batch *part = subject;
    mtn_table *parser = &part->parsers[thread];
    mtn_decimal_mark seen = part->seen;
    for (int64_t k = first; k < end; k++) {
        memcpy(parser->line, part->lines[k], strlen(part->lines[k]) + 1);
        mtn_table_parse(parser, part->first + k, &seen, part->rows + k * part->width);
    }
}

/* After a fault rank 0 parses the batch again, so that the message names the first on any layout.
 */
static void parse_together(batch *part, int64_t first, int64_t count) {
    mtn_context *ctx = part->ctx;
    mtn_place start = {0};
    mtn_delivery text = deal_lines(part, count, &start);
    part->first = first + mtn_block_start(count, ctx->ranks, ctx->rank);
    part->count = mtn_ok(ctx) ? mtn_block_size(count, ctx->ranks, ctx->rank) : 0;
    const char *next = text.records;
    for (int64_t k = 0; k < part->count; k++, next += strlen(next) + 1)
        part->lines[k] = next;
    mtn_parallel_for(ctx, part->count, LINES_IN_RANGE, parse_lines, part);
    mtn_delivery_free(ctx, &text);
    bool failed = false;
    for (int thread = 0; thread < ctx->threads && mtn_ok(ctx); thread++)
        failed |= part->parsers[thread].source->failed;
    if (!mtn_all_max(ctx, failed))
        return;
    if (part->table)
        mtn_table_seek(part->table, start);
    parse_alone(part, first, count);
}

static void deal_rows(const mtn_particle_file *file, int width, const target *targets) {
    mtn_context *ctx = file->ctx;
    mtn_table *table = file->format;
    batch part = {ctx, table, .lines = mtn_alloc(ctx, BATCH, sizeof(char *)), .width = width,
                  .rows = mtn_alloc(ctx, (int64_t)BATCH * width, sizeof(mtn_table_value))};
    MTN_SCRATCH int *owners = mtn_alloc(ctx, BATCH, sizeof *owners);
    for (int64_t first = 0, stored = 0; first < file->count && mtn_ok(ctx); first += BATCH) {
        if (!part.parsers && mtn_all_max(ctx, part.seen.marks_decimals))
            make_parsers(&part);
        (part.parsers ? parse_together : parse_alone)(&part, first,
                                                      mtn_min(BATCH, file->count - first));
        for (int64_t k = 0; k < part.count; k++)
            owners[k] = mtn_block_of(file->count, ctx->ranks, part.first + k);
        int64_t received = 0;
        MTN_SCRATCH mtn_table_value *mine =
            mtn_route(ctx, part.count, (size_t)width * sizeof *mine, part.rows, owners, &received);
        for (int64_t row = 0; row < received; row++, stored++)
            for (int k = 0; k < width; k++)
                if (targets[k].first)
                    memcpy((char *)targets[k].first + (size_t)stored * targets[k].stride,
                           &mine[row * width + k], targets[k].size);
    }
    if (table) {
        mtn_table_check_mark(table->source, &part.seen);
        mtn_table_seek(table, table->first_row);
    }
    for (int thread = 0; part.parsers && thread < ctx->threads && mtn_ok(ctx); thread++)
        mtn_free(ctx, part.parsers[thread].source);
    mtn_free(ctx, part.parsers);
    mtn_free(ctx, (void *)part.lines);
    mtn_free(ctx, part.rows);
}

static void read_bodies(mtn_particle_file *file, const mtn_particle_block *block) {
    enum { SIZE = sizeof(double) };
    if (file->format)
        mtn_table_pick_bodies(file->format, block->needs_velocities, block->needs_masses);
    target targets[MTN_COLUMN_IGNORED] = {[MTN_COLUMN_MASS] = {block->masses, SIZE, SIZE},
                                          [MTN_COLUMN_ID] = {block->labels, SIZE, SIZE}};
    for (int axis = 0; axis < 3; axis++) {
        targets[MTN_COLUMN_X + axis] = (target){block->positions + axis, SIZE, 3 * sizeof(double)};
        targets[MTN_COLUMN_VX + axis] =
            (target){block->velocities + axis, SIZE, 3 * sizeof(double)};
    }
    deal_rows(file, MTN_COLUMN_IGNORED, targets);
}

static void read_columns(const mtn_particle_file *file, const mtn_table_cells *names,
                         mtn_field *field) {
    mtn_context *ctx = file->ctx;
    const size_t size = mtn_type_size(field->entry.type);
    const int64_t count = mtn_block_size(file->count, ctx->ranks, ctx->rank);
    MTN_SCRATCH char *ordered = mtn_alloc(ctx, count, field->entry_size);
    target targets[MTN_MOST_CELLS];
    for (int k = 0; k < names->count; k++)
        targets[k] = (target){ordered ? ordered + (size_t)k * size : NULL, size, field->entry_size};
    if (file->format)
        mtn_table_pick_named(file->format, names, field->entry.type);
    deal_rows(file, names->count, targets);
    if (mtn_agree(ctx))
        mtn_layout_from_id_order(field->layout, field->entry_size, ordered, field->data);
}

void mtn_particle_file_columns(mtn_particle_file *file, const char *names, mtn_field *field) {
    mtn_context *ctx = file ? file->ctx : NULL;
    MTN_COLLECTIVE(ctx);
    if (!file || !mtn_ok(ctx))
        return;
    mtn_table_cells cells;
    mtn_table_cut(names && strlen(names) <= MTN_LONGEST_LINE ? names : "", ',', &cells);
    if (!field || cells.count != field->entry.components || field->layout->total != file->count) {
        mtn_fail(ctx, MTN_FAILED,
                 "the columns \"%.200s\" of %s need a field of %lld entries with %d component%s",
                 names ? names : "", file->path, (long long)file->count, cells.count,
                 cells.count == 1 ? "" : "s");
    } else if (file->read != read_bodies) {
        mtn_fail(ctx, MTN_BAD_INPUT, "%s is a snapshot, and field \"%s\" needs a table with %.200s",
                 file->path, field->name, names);
    } else {
        mtn_file_region_begin(ctx, "read");
        read_columns(file, &cells, field);
        mtn_region_end(ctx);
    }
}

static void close_table(void *resource) {
    const mtn_table *table = resource;
    mtn_free(table->source->ctx, table->source);
}

void mtn_table_open(mtn_particle_file *file, const char *columns) {
    mtn_context *ctx = file->ctx;
    const bool reads = ctx->rank == 0 && mtn_check_format(ctx, file->path, MTN_FOR_PARTICLES);
    mtn_source *source = reads ? mtn_source_open(ctx, file->path) : NULL;
    mtn_table *table = source ? mtn_alloc_resource(ctx, sizeof *table, close_table) : NULL;
    if (table) {
        table->source = source;
        mtn_table_read_head(table, columns);
        mtn_table_seek(table, table->first_row);
        while (mtn_ok(ctx) && next_row(table))
            file->count++;
        mtn_table_seek(table, table->first_row);
    }
    file->count = mtn_all_max(ctx, file->count);
    file->format = table;
    file->read = read_bodies;
}
