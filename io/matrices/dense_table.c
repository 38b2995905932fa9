/* Reads a matrix that is written out row by row, as CSV or between blanks. Rank 0 parses it. */
#include "dense_file.h"

#include "array.h"
#include "text/cells.h"
#include <math.h>
#include <muntin/collectives.h>
#include <string.h>

typedef struct {
    mtn_source *source;
    char *line, separator;
    mtn_place place; /* of the line */
    bool labelled;   /* each row starts with its label, as pandas and R write it */
    mtn_decimal_mark seen;

    /* What cutting the line found. Empty cells at its end do not count. */
    int64_t cells, listed, numbers, words, counting, pointed;
    bool starts_empty, may_be_data;

    double *values; /* of the row that is being handed out; NULL while the rows are sought */
    int64_t columns, row, column;
} grid;

static void release(void *resource) {
    const grid *table = resource;
    mtn_free(table->source->ctx, table->line);
    mtn_free(table->source->ctx, table->values);
}

static void copy_line(grid *table) {
    mtn_source *source = table->source;
    table->place = mtn_source_place(source);
    int64_t length = 0;
    do {
        mtn_source_refill(source, 1);
        const int64_t more = (int64_t)strcspn(source->next, "\n");
        table->line = mtn_grow(source->ctx, table->line, length + more + 1, 1);
        if (!table->line)
            return;
        memcpy(table->line + length, source->next, (size_t)more);
        length += more;
        source->next += more;
    } while (source->next == source->end && mtn_source_remaining(source) > 0);
    while (length > 0 && strchr("\r\x1a", table->line[length - 1]))
        length--;
    table->line[length] = '\0';
    if (source->next < source->end && *source->next != '\n')
        mtn_source_fail(source, "this is not text, .npy or HDF5; save the matrix as one of them");
}

/* Passes over comments and empty rows. The source stays on the line, for messages. */
static bool next_line(grid *table) {
    mtn_source *source = table->source;
    while (mtn_source_remaining(source) > 0 && mtn_ok(source->ctx)) {
        if (*source->next == '\n')
            mtn_source_end_line(source);
        copy_line(table);
        if (mtn_ok(source->ctx) && table->line[strspn(table->line, MTN_SEPARATORS "\"")] &&
            !mtn_table_comment(table->line))
            return true;
    }
    return false;
}

static void store(grid *table, int64_t column, const char *cell, bool is_number, double value) {
    if (table->listed > table->cells + 1)
        mtn_source_fail(table->source, "column %lld is empty; fill it in", (long long)column);
    else if (!is_number || !isfinite(value))
        mtn_source_fail(table->source, "\"%s\" in column %lld is not %s", mtn_quote(cell).text,
                        (long long)column + 1,
                        is_number ? "finite" : "a plain number, such as -1234.5");
    else if (column < table->columns)
        table->values[column] = value;
    mtn_table_watch_mark(table->source, table->place, table->separator, cell, &table->seen);
}

static void take_cell(void *content, size_t length, void *user) {
    grid *table = user;
    if (length == 0 && table->separator == ' ')
        return;
    const int64_t column = table->listed++ - table->labelled;
    table->starts_empty |= table->listed == 1 && length == 0;
    if (length == 0 && column >= 0)
        return;
    if (column >= 0) {
        double value = 0;
        const bool is_number = mtn_table_number(content, &value);
        table->numbers += is_number;
        table->words += !is_number;
        table->pointed += strchr(content, '.') != NULL;
        table->counting += is_number && value == (double)(column - table->starts_empty);
        table->may_be_data |= is_number || (column == 0 && mtn_table_may_be_value(content));
        if (table->values)
            store(table, column, content, is_number, value);
    }
    table->cells = table->listed;
}

static void cut_line(grid *table, char separator) {
    table->separator = separator;
    table->cells = table->listed = table->numbers = table->words = 0;
    table->counting = table->pointed = 0;
    table->starts_empty = table->may_be_data = false;
    const char *comment = strstr(table->line, " # ");
    const size_t length = comment ? (size_t)(comment - table->line) : strlen(table->line);
    if (!mtn_csv_cut(table->line, length, separator, take_cell, table) && table->values)
        mtn_source_fail(table->source, "the row has an unmatched quote");
}

/* Commas are decimal marks if the line is all numbers between blanks, and is not between commas. */
static void cut_first_line(grid *table) {
    const char separator = mtn_table_separator(table->line);
    cut_line(table, separator);
    if (separator != ',' || table->words == 0)
        return;
    cut_line(table, ' ');
    if (table->words > 0 || table->numbers < 2)
        cut_line(table, separator);
}

/* The first row is the first line that is mostly numbers, or the one after a header whose first
 * cell is empty, as that heads the rows' labels. */
static bool find_first_row(grid *table) {
    while (next_line(table)) {
        cut_first_line(table);
        const bool names = table->numbers == 0 || table->counting == table->cells - 1;
        if (table->starts_empty && names) {
            const int64_t cells = table->cells;
            const bool found = next_line(table);
            cut_line(table, table->separator);
            table->labelled = !table->starts_empty && table->cells == cells;
            return found;
        }
        if (table->numbers > table->words)
            return true;
    }
    return false;
}

static void measure(mtn_dense_file *file, grid *table) {
    mtn_source *source = table->source;
    const mtn_place start = mtn_source_place(source);
    if (!find_first_row(table)) {
        mtn_fail(file->ctx, MTN_BAD_INPUT,
                 "%s has no row of numbers; give CSV, Matrix Market, .npy or HDF5", file->name);
        return;
    }
    if (table->cells <= table->labelled)
        mtn_source_fail(source, "the row has no values, or an unmatched quote");
    const mtn_place first = table->place;
    const int64_t cells = table->cells;
    const bool counts = cells > 1 && table->counting == cells && !table->pointed;
    mtn_source_seek(source, start);
    while (next_line(table) && table->place.offset < first.offset) {
        cut_line(table, table->separator);
        if (table->may_be_data && !(table->labelled && table->starts_empty))
            mtn_source_fail(source, MTN_MAY_BE_DATA, mtn_quote(table->line).text);
    }
    for (file->rows = 1; next_line(table); file->rows++) {
        if (counts && file->rows == 1)
            cut_line(table, table->separator);
        if (counts && table->pointed == cells) {
            mtn_source_seek(source, first);
            mtn_source_fail(source, "this may be a row, or pandas's numbers of the columns; write "
                                    "0.0 for its 0 if it is a row, and remove it if not");
        }
    }
    file->columns = table->columns = table->column = cells - table->labelled;
    table->row = -1;
    table->values = mtn_alloc(file->ctx, table->columns, sizeof *table->values);
    mtn_source_seek(source, first);
}

static bool read_row(grid *table) {
    if (!next_line(table))
        return false;
    cut_line(table, table->separator);
    if (table->cells - table->labelled != table->columns)
        mtn_source_fail(table->source, "the row has %lld values, but the first has %lld",
                        (long long)table->cells - table->labelled, (long long)table->columns);
    table->column = 0;
    table->row++;
    return true;
}

static int64_t read_entries(mtn_dense_file *file, int64_t room, mtn_market_entry *entries) {
    grid *table = file->format;
    int64_t count = 0;
    for (; count < room && mtn_ok(file->ctx); table->column++) {
        if (table->column == table->columns && (table->row + 1 == file->rows || !read_row(table)))
            break;
        entries[count++] = (mtn_market_entry){table->row, table->column,
                                              table->values[table->column], table->place.line};
    }
    if (count == 0)
        mtn_table_check_mark(table->source, &table->seen);
    return mtn_ok(file->ctx) ? count : 0;
}

void mtn_dense_table_open(mtn_dense_file *file) {
    mtn_context *ctx = file->ctx;
    grid *table = ctx->rank == 0 ? mtn_alloc_resource(ctx, sizeof *table, release) : NULL;
    if (table) {
        table->source = file->source;
        measure(file, table);
    }
    file->rows = mtn_all_max(ctx, file->rows);
    file->columns = mtn_all_max(ctx, file->columns);
    file->format = table;
    file->read_entries = read_entries;
}
