/* Reads a table from a case or from a file beside it, and interpolates in it. */
#include "table.h"

#include "heading.h"
#include "paths.h"

#include <math.h>
#include <string.h>

enum { MOST_ROWS = 100000, MOST_COLUMNS = 100 };

static bool make_room(mtn_context *ctx, fem_table *table, int64_t count) {
    table->count = count;
    table->knots = mtn_alloc(ctx, count, sizeof(double));
    table->values = mtn_alloc(ctx, count, sizeof(double));
    return mtn_ok(ctx);
}

static void read_listed(mtn_context *ctx, const mtn_yaml *rows, const char *name,
                        fem_table *table) {
    make_room(ctx, table, rows->count);
    for (int64_t r = 0; r < rows->count && mtn_ok(ctx); r++) {
        const mtn_yaml *row = rows->items[r];
        if (row->kind != MTN_YAML_LIST || row->count != 2) {
            mtn_yaml_refuse(ctx, row,
                            "row %lld of the table of %s must be [%s, value], as in {%s: [[0, 52], "
                            "[200, 48.5]]}",
                            (long long)r + 1, name, rows->key, rows->key);
            return;
        }
        table->knots[r] = mtn_yaml_real(ctx, row->items[0], 0);
        table->values[r] = mtn_yaml_real(ctx, row->items[1], 0);
    }
}

/* Counts from 0. */
static int64_t choose_column(mtn_context *ctx, const mtn_yaml *rows, const mtn_yaml *choice,
                             int64_t columns) {
    const double column = mtn_yaml_real(ctx, choice, 2);
    if (columns < 2)
        mtn_yaml_refuse(ctx, rows, "%s has one column; it needs %s in the first, and then values",
                        rows->text, rows->key);
    else if (!choice && columns > 2)
        mtn_yaml_refuse(ctx, rows,
                        "%s has %lld columns; the first is %s, so say which has the values, as in "
                        "{%s: %s, column: 2}",
                        rows->text, (long long)columns, rows->key, rows->key, rows->text);
    else if (!(column >= 2 && column <= (double)columns && column == floor(column)))
        mtn_yaml_refuse(ctx, choice ? choice : rows,
                        "column must be a number from 2 to %lld, as %s has %s in its first",
                        (long long)columns, rows->text, rows->key);
    return mtn_ok(ctx) ? (int64_t)column - 1 : 0;
}

static void copy_column(const mtn_dense *matrix, int64_t column, double *values) {
    double choice[MOST_COLUMNS] = {0};
    choice[column] = 1;
    mtn_dense_apply(matrix, false, choice, values);
}

static void read_file(mtn_context *ctx, const mtn_yaml *rows, const mtn_yaml *choice,
                      const char *name, fem_table *table) {
    mtn_dense_file *file = mtn_dense_file_open(ctx, fem_path_of(ctx, rows), false);
    const mtn_dense_desc shape = MTN_DENSE(.name = "table", .rows = mtn_dense_file_rows(file),
                                           .columns = mtn_dense_file_columns(file));
    if (shape.rows > MOST_ROWS || shape.columns > MOST_COLUMNS)
        mtn_yaml_refuse(
            ctx, rows, "%s has %lld rows and %lld columns, but a table has at most %d and %d",
            rows->text, (long long)shape.rows, (long long)shape.columns, MOST_ROWS, MOST_COLUMNS);
    fem_check_heading(ctx, rows, name, shape.columns);
    const int64_t column = choose_column(ctx, rows, choice, shape.columns);
    mtn_dense *matrix = mtn_dense_create(ctx, &shape);
    mtn_dense_file_read(file, matrix);
    if (make_room(ctx, table, shape.rows)) {
        copy_column(matrix, 0, table->knots);
        copy_column(matrix, column, table->values);
    }
    mtn_dense_destroy(matrix);
}

static void reverse(int64_t count, double *values) {
    for (int64_t low = 0, high = count - 1; low < high; low++, high--) {
        const double first = values[low];
        values[low] = values[high];
        values[high] = first;
    }
}

/* Sorting would hide a mistyped knot, so the rows must already rise or fall. */
static void put_in_order(mtn_context *ctx, const mtn_yaml *rows, const char *name,
                         fem_table *table) {
    const double *knots = table->knots;
    const bool falling = knots[table->count - 1] < knots[0];
    for (int64_t r = 1; r < table->count && mtn_ok(ctx); r++)
        if (knots[r] == knots[r - 1] || (knots[r] < knots[r - 1]) != falling)
            mtn_yaml_refuse(ctx, rows->count ? rows->items[r] : rows,
                            "in the table of %s, %s is %g in row %lld and %g in the next; %s", name,
                            rows->key, knots[r - 1], (long long)r, knots[r],
                            knots[r] == knots[r - 1] ? "for a jump, make the two differ a little"
                                                     : "put the rows in order");
    if (falling) {
        reverse(table->count, table->knots);
        reverse(table->count, table->values);
    }
}

fem_table *fem_table_read(mtn_context *ctx, const mtn_yaml *node, const char *name) {
    const mtn_yaml *rows = mtn_yaml_find(node, "t"), *column = mtn_yaml_find(node, "column");
    fem_table *table = mtn_alloc(ctx, 1, sizeof *table);
    if (!rows || (rows->kind != MTN_YAML_LIST && !*rows->text))
        mtn_yaml_refuse(ctx, node,
                        "%s needs a number, a formula, or a table of the temperature T or the time "
                        "t, such as {T: [[0, 52], [200, 48.5]]} or {t: FILE.csv}",
                        name);
    if (!mtn_yaml_check_keys(ctx, node, "T|column") || !rows || !table)
        return NULL;
    table->variable = strcmp(rows->key, "T") == 0 ? FEM_HEAT_LEVEL : FEM_TIME;
    if (rows->kind != MTN_YAML_LIST)
        read_file(ctx, rows, column, name, table);
    else if (column)
        mtn_yaml_refuse(ctx, column, "column is for a table in a file; remove it");
    else
        read_listed(ctx, rows, name, table);
    if (table->count < 2)
        mtn_yaml_refuse(ctx, rows, "the table of %s needs at least two rows", name);
    if (mtn_ok(ctx))
        put_in_order(ctx, rows, name, table);
    return mtn_ok(ctx) ? table : NULL;
}

int64_t fem_table_rank(const fem_table *table, double x) {
    int64_t low = 0;
    for (int64_t high = table->count; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (table->knots[middle] <= x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double fem_table_value(const fem_table *table, double x) {
    const int64_t next = fem_table_rank(table, x);
    if (next == 0 || next == table->count)
        return table->values[next ? next - 1 : 0];
    const double *knots = &table->knots[next - 1], *values = &table->values[next - 1];
    return values[0] + (x - knots[0]) / (knots[1] - knots[0]) * (values[1] - values[0]);
}
