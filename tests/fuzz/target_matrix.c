/* Fuzzes the readers of Matrix Market, .npy and CSV files, also as a table of muntin-fem's. */
#include "fuzz.h"

#include "runtime.h"
#include "values/table.h"
#include <string.h>

static void read_as_table(mtn_context *ctx, const char *path) {
    const char *text = mtn_format(ctx, "{T: %s, column: 2}", path);
    fuzz_write("table.yaml", text, strlen(text));
    const mtn_yaml *node = mtn_yaml_read(ctx, "table.yaml");
    const fem_table *table = fem_table_read(ctx, node, "conductivity");
    if (table)
        fem_table_value(table, 1);
}

void fuzz_file(const char *path) {
    fuzz_read(path, fuzz_read_matrix);
    fuzz_read(path, read_as_table);
}
