/* A physical value from a case file: a number, or a formula in x, y, z and t. */
#ifndef FEM_EXPRESSION_H
#define FEM_EXPRESSION_H

#include "element.h"

#define FEM_DECIMAL_CURE "write decimals with a point, and thousands with no separator"

typedef enum { FEM_FINITE, FEM_NOT_NEGATIVE, FEM_POSITIVE } fem_range;

/* All zero bytes is a value that was not given, which reads as 0. */
typedef struct {
    mtn_context *ctx;
    const mtn_yaml *node;
    fem_range range;
    double constant;
    int threads;
    struct fem_parser *parsers; /* one for each thread; NULL for a constant */
} fem_expression;

/* Refuses a bad formula, and a constant that is out of range. `node` may be NULL. */
fem_expression fem_expression_read(mtn_context *ctx, const mtn_yaml *node, fem_range range);
void fem_expression_destroy(fem_expression *expression);

/* The value at a position. One that is out of range is refused, naming the position. */
double fem_value_at(const fem_expression *expression, int thread, const double position[3]);

static inline double fem_value_in(const fem_expression *expression, const fem_element *element,
                                  const fem_sample *sample) {
    if (!expression->parsers)
        return expression->constant;
    double position[3];
    fem_position(element, sample, position);
    return fem_value_at(expression, element->thread, position);
}

#endif
