/* Turns a table's line into the values picked from it, or says what is wrong with it. */
#include "table.h"

#include "options/parse.h"
#include <float.h>
#include <math.h>
#include <string.h>

/* Each returns what is wrong with the cell, or NULL. */
static const char *read_real(const char *cell, mtn_pick pick, mtn_table_value *value) {
    if (!mtn_table_number(cell, &value->real))
        return "is not a plain number, such as -1234.5";
    const double real = value->real;
    if (pick.type == MTN_FLOAT)
        value->single = (float)real;
    return !isfinite(real)                                  ? "is not finite"
           : pick.type == MTN_FLOAT && fabs(real) > FLT_MAX ? "is too large for a float"
           : pick.column == MTN_COLUMN_MASS && real < 0     ? "is negative"
                                                            : NULL;
}

static const char *read_whole(const char *cell, mtn_type type, mtn_table_value *value) {
    int64_t whole = 0;
    const char *end = mtn_scan_int(cell + strspn(cell, " \t"), MTN_IN_CELL, &whole);
    if (!end || end[strspn(end, " ")])
        return "is not a whole number of at most 63 bits";
    if (type == MTN_INT32)
        return (value->narrow = (int32_t)whole) == whole ? NULL : "does not fit in 32 bits";
    if (type == MTN_BYTE)
        return (value->byte = (uint8_t)whole) == whole ? NULL : "is not from 0 to 255";
    value->wide = whole;
    return NULL;
}

static mtn_table_value read_value(mtn_table *table, mtn_pick pick, mtn_decimal_mark *seen) {
    const char *cell = table->cells.cell[pick.cell];
    mtn_table_value value = {0};
    const char *fault = !*cell ? "is empty; fill it in"
                        : pick.type == MTN_DOUBLE || pick.type == MTN_FLOAT
                            ? read_real(cell, pick, &value)
                            : read_whole(cell, pick.type, &value);
    if (fault && table->source->silent) /* a parser's copy of the heading has no names */
        table->source->failed = true;
    else if (fault)
        mtn_source_fail(table->source, "%s \"%s\" %s",
                        pick.column < MTN_COLUMN_IGNORED ? mtn_column_name(pick.column)
                                                         : table->heading.names.cell[pick.cell],
                        mtn_quote(cell).text, fault);
    else if (pick.column != MTN_COLUMN_ID)
        mtn_table_watch_mark(table->source, table->line_place, table->separator, cell, seen);
    return value;
}

static bool cut_row(mtn_table *table) {
    const mtn_table_cells *cells = &table->cells;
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

void mtn_table_parse(mtn_table *table, int64_t number, mtn_decimal_mark *seen,
                     mtn_table_value *row) {
    if (!cut_row(table))
        return;
    refuse_totals(table);
    for (int k = 0; k < table->picks; k++) {
        const mtn_pick pick = table->pick[k];
        row[k] = pick.cell >= 0
                     ? read_value(table, pick, seen)
                     : (mtn_table_value){.wide = pick.column == MTN_COLUMN_ID ? number : 0};
    }
}
