/* Looks at the names above a table's columns. */
#ifndef FEM_VALUES_HEADING_H
#define FEM_VALUES_HEADING_H

#include <muntin.h>

/* Refuses a file of text whose header says that its first column is not the variable. `rows` is the
 * key T or t that names the file, and `name` is the value's own key. */
void fem_check_heading(mtn_context *ctx, const mtn_yaml *rows, const char *name, int64_t columns);

#endif
