/* A formula that a case file gives as text. */
#ifndef FEM_VALUES_FORMULA_H
#define FEM_VALUES_FORMULA_H

#include <muntin.h>

#define FEM_DECIMAL_CURE "write decimals with a point, and thousands with no separator"

/* The variables are x, y, z, the time t and the temperature T. */
enum { FEM_TIME = 3, FEM_HEAT_LEVEL, FEM_VARIABLES };

typedef struct fem_formula fem_formula;

/* Refuses a text that is no formula, and then returns NULL. Messages call the value `name`. */
fem_formula *fem_formula_compile(mtn_context *ctx, const mtn_yaml *node, const char *name);
void fem_formula_destroy(fem_formula *formula);

/* A bit for each variable in it. A formula that has none may be evaluated only on thread 0. */
unsigned fem_formula_uses(const fem_formula *formula);

double fem_formula_value(fem_formula *formula, int thread, const double variables[FEM_VARIABLES]);

#endif
