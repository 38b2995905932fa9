/* Turns a table's line into a particle's values, or says what is wrong with it. */
#include "table.h"

#include "words.h"
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool could_mark_thousands(const char *cell, const char *mark) {
    cell += strspn(cell, " +-");
    return *cell != '0' && mark > cell && mark - cell <= 3 && strspn(mark + 1, "0123456789") == 3 &&
           !mark[4];
}

static void watch_mark(mtn_table *table, const char *cell, mtn_decimal_mark *seen) {
    const char *mark = strpbrk(cell, ".,");
    if (!mark)
        return;
    if (!seen->mark) {
        *seen = (mtn_decimal_mark){.mark = *mark, .first_use = table->line_place};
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

void mtn_table_check_mark(mtn_table *table, const mtn_decimal_mark *seen) {
    if (!seen->mark || seen->marks_decimals)
        return;
    mtn_source_seek(table->source, seen->first_use);
    mtn_source_fail(table->source,
                    "the '%c' in \"%s\" may mark decimals or thousands; save the table with "
                    "commas between cells, decimal points, and no mark for thousands",
                    seen->mark, seen->example);
}

static double read_real(mtn_table *table, mtn_column column, mtn_decimal_mark *seen) {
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

void mtn_table_parse(mtn_table *table, int64_t number, mtn_decimal_mark *seen, mtn_table_row *row) {
    if (!cut_row(table))
        return;
    refuse_totals(table);
    for (mtn_column column = 0; column < MTN_COLUMN_ID; column++)
        row->values[column] = read_real(table, column, seen);
    row->label = read_label(table, number);
}
