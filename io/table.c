/* Reads a table's rows on rank 0, and sends them to their owners in batches. */
#include "table.h"

#include "particle_file.h"
#include "words.h"
#include <errno.h>
#include <math.h>
#include <muntin/exchange.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH = 1 << 14 };

typedef struct {
    double values[MTN_COLUMN_ID];
    int64_t label;
} row;

/* A point or a comma may mark decimals or thousands. Only the whole table can tell. */
typedef struct {
    char mark;
    bool marks_decimals;
    mtn_place first_use;
    char example[16];
} decimal_mark;

static void rewind_rows(mtn_table *table) {
    mtn_source_seek(table->source, table->first_row);
    table->in_line = false;
}

static bool next_row(mtn_table *table) {
    while (mtn_table_next_line(table)) {
        if (strcmp(table->line, table->header_line) == 0)
            mtn_source_fail(table->source, "the header comes again; keep one table in a file");
        if (!mtn_table_comment(table->line))
            return !table->source->failed;
    }
    return false;
}

static bool could_mark_thousands(const char *cell, const char *mark) {
    cell += strspn(cell, " +-");
    return *cell != '0' && mark > cell && mark - cell <= 3 && strspn(mark + 1, "0123456789") == 3 &&
           !mark[4];
}

static void watch_mark(mtn_table *table, const char *cell, decimal_mark *seen) {
    const char *mark = strpbrk(cell, ".,");
    if (!mark)
        return;
    if (!seen->mark) {
        *seen = (decimal_mark){.mark = *mark, .first_use = table->line_place};
        strncat(seen->example, cell, sizeof seen->example - 1);
    }
    if (*mark != seen->mark)
        mtn_source_fail(table->source,
                        "\"%.40s\" has a '%c', but line %lld has a '%c'; use one decimal mark, and "
                        "none for thousands",
                        cell, *mark, (long long)seen->first_use.line, seen->mark);
    /* Semicolons go with decimal commas, and the other separators with decimal points. */
    seen->marks_decimals |=
        (*mark == ',') == (table->separator == ';') || !could_mark_thousands(cell, mark);
}

static void check_mark(mtn_table *table, const decimal_mark *seen) {
    if (!seen->mark || seen->marks_decimals)
        return;
    mtn_source_seek(table->source, seen->first_use);
    mtn_source_fail(table->source,
                    "the '%c' in \"%s\" may mark decimals or thousands; save the table with "
                    "commas between cells, decimal points, and no mark for thousands",
                    seen->mark, seen->example);
}

static double read_real(mtn_table *table, mtn_column column, decimal_mark *seen) {
    if (table->cell_of[column] < 0)
        return 0;
    const char *cell = table->cells.cell[table->cell_of[column]];
    double value;
    const char *fault = !*cell ? "is empty; fill it in"
                        : !mtn_table_number(table, cell, &value)
                            ? "is not a plain number, such as -1234.5"
                        : !isfinite(value)                       ? "is not finite"
                        : column == MTN_COLUMN_MASS && value < 0 ? "is negative"
                                                                 : NULL;
    if (fault) {
        mtn_source_fail(table->source, "%s \"%.40s\" %s", mtn_column_name(column), cell, fault);
        return 0;
    }
    watch_mark(table, cell, seen);
    return value;
}

/* NumPy saves ids as reals, which hold whole numbers exactly up to 2^53. */
static int64_t read_label(mtn_table *table, int64_t number) {
    if (table->cell_of[MTN_COLUMN_ID] < 0)
        return number;
    const char *cell = table->cells.cell[table->cell_of[MTN_COLUMN_ID]];
    char *end;
    errno = 0;
    const int64_t label = strtoll(cell, &end, 10);
    if (end > cell && !*end && errno == 0)
        return label;
    double value;
    if (mtn_table_number(table, cell, &value) && fabs(value) < 0x1p53 && value == floor(value))
        return (int64_t)value;
    mtn_source_fail(table->source, "id \"%.40s\" is not a whole number of at most 63 bits", cell);
    return 0;
}

static bool cut_row(mtn_table *table) {
    const mtn_cells *cells = &table->cells;
    const int wanted = table->heading.names.count;
    mtn_table_cut(table->line, table->separator, &table->cells);
    if (cells->malformed)
        mtn_source_fail(table->source, "the row has an unmatched quote, or more than %d cells",
                        MTN_MOST_CELLS);
    else if (cells->count > wanted || cells->listed < wanted)
        mtn_source_fail(table->source, "the row has %d cell%s, but %d columns are named%s",
                        cells->count, cells->count == 1 ? "" : "s", wanted,
                        cells->count < wanted     ? ""
                        : table->separator == ',' ? "; decimal commas need semicolons between cells"
                        : table->separator == ' '
                            ? "; name any index column, and put quotes round a name with spaces"
                            : "");
    return !table->source->failed;
}

static void refuse_totals(const mtn_table *table) {
    for (int k = 0; k < table->cells.count; k++)
        if (table->heading.holds[k] >= MTN_COLUMN_ID &&
            mtn_find_word(table->cells.cell[k], "total|totals|total:|sum|mean|average") >= 0)
            mtn_source_fail(table->source, "the row \"%s\" seems to sum the others up; remove it",
                            table->cells.cell[k]);
}

static void read_row(mtn_table *table, int64_t number, decimal_mark *seen, row *result) {
    if (!next_row(table))
        mtn_source_fail(table->source, "the file has changed while it was read");
    if (!cut_row(table))
        return;
    refuse_totals(table);
    for (mtn_column column = 0; column < MTN_COLUMN_ID; column++)
        result->values[column] = read_real(table, column, seen);
    result->label = read_label(table, number);
}

static void store_row(const mtn_particle_block *block, int64_t k, const row *given) {
    memcpy(block->positions + 3 * k, given->values + MTN_COLUMN_X, 3 * sizeof(double));
    memcpy(block->velocities + 3 * k, given->values + MTN_COLUMN_VX, 3 * sizeof(double));
    block->masses[k] = given->values[MTN_COLUMN_MASS];
    block->labels[k] = given->label;
}

static void deal_rows(mtn_particle_file *file, const mtn_particle_block *block) {
    mtn_context *ctx = file->ctx;
    mtn_table *table = file->format;
    if (table && block->needs_masses && table->cell_of[MTN_COLUMN_MASS] < 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s has no column named mass; add one", file->path);
    row *rows = mtn_alloc(ctx, table ? BATCH : 0, sizeof *rows);
    int *owners = mtn_alloc(ctx, table ? BATCH : 0, sizeof *owners);
    decimal_mark seen = {0};
    for (int64_t first = 0, stored = 0; first < file->count && mtn_ok(ctx); first += BATCH) {
        const int64_t count = table ? mtn_min(BATCH, file->count - first) : 0;
        for (int64_t k = 0; k < count && mtn_ok(ctx); k++) {
            read_row(table, first + k, &seen, &rows[k]);
            owners[k] = mtn_block_of(file->count, ctx->ranks, first + k);
        }
        int64_t received = 0;
        row *mine = mtn_route(ctx, count, sizeof *rows, rows, owners, &received);
        for (int64_t k = 0; k < received; k++)
            store_row(block, stored++, &mine[k]);
        mtn_free(ctx, mine);
    }
    check_mark(table, &seen);
    mtn_free(ctx, owners);
    mtn_free(ctx, rows);
}

static void close_table(void *resource) {
    const mtn_table *table = resource;
    mtn_free(table->source->ctx, table->source);
}

void mtn_table_open(mtn_particle_file *file, const char *columns) {
    mtn_context *ctx = file->ctx;
    mtn_source *source = ctx->rank == 0 ? mtn_source_open(ctx, file->path) : NULL;
    mtn_table *table = source ? mtn_alloc_resource(ctx, sizeof *table, close_table) : NULL;
    if (table) {
        table->source = source;
        mtn_table_read_head(table, columns);
        rewind_rows(table);
        while (mtn_ok(ctx) && next_row(table))
            file->count++;
        rewind_rows(table);
    }
    file->count = mtn_all_max(ctx, file->count);
    file->format = table;
    file->read = deal_rows;
}
