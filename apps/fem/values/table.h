/* Measured data: a value at several temperatures or times, and straight lines between them. */
#ifndef FEM_VALUES_TABLE_H
#define FEM_VALUES_TABLE_H

#include "formula.h"

typedef struct {
    int variable; /* FEM_TIME or FEM_HEAT_LEVEL */
    int64_t count;
    double *knots, *values; /* the knots ascend */
    bool overrun;           /* a warning has said that the case goes beyond its ends */
} fem_table;

/* Reads {T: ROWS} or {t: ROWS}, where the rows are listed or are a file's. The context owns the
 * result, which is NULL after an error. Messages call the value `name`. Collective. */
fem_table *fem_table_read(mtn_context *ctx, const mtn_yaml *node, const char *name);

/* How many knots are at or below x. */
int64_t fem_table_rank(const fem_table *table, double x);

/* Beyond an end it is that end's value. */
double fem_table_value(const fem_table *table, double x);

#endif
