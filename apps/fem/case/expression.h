/* A physical value from a case file: a number, or a formula in x, y, z and t. */
#ifndef FEM_CASE_EXPRESSION_H
#define FEM_CASE_EXPRESSION_H

#include "vectors.h"

#define FEM_DECIMAL_CURE "write decimals with a point, and thousands with no separator"

typedef enum { FEM_FINITE, FEM_NOT_NEGATIVE, FEM_POSITIVE, FEM_POISSON_RATIO } fem_range;

/* All zero bytes is a value that was not given, which reads as 0. */
typedef struct fem_expression {
    mtn_context *ctx;
    const mtn_yaml *node;
    const char *name; /* its key, or that of its list */
    fem_range range;
    double constant;
    int threads;
    struct fem_parser *parsers; /* one for each thread; NULL for a constant */
    bool timed;                 /* whether the formula has t */
    int part_count;             /* of a vector; 0 for a scalar */
    struct fem_expression *parts;
} fem_expression;

/* Refuses a bad formula, and a constant that is out of range. `node` may be NULL. */
fem_expression fem_expression_read(mtn_context *ctx, const mtn_yaml *node, fem_range range);

/* The same for a list of `count` values. A plane's two may be followed by a zero. */
fem_expression fem_vector_read(mtn_context *ctx, const mtn_yaml *node, int count);
void fem_expression_destroy(fem_expression *expression);

/* Sets the t of a scalar's later values. It is 0 at first. */
void fem_expression_set_time(const fem_expression *expression, double time);

/* A component of a vector. Any component of a scalar is the scalar. */
static inline const fem_expression *fem_part(const fem_expression *expression, int which) {
    return expression->parts ? &expression->parts[which] : expression;
}

static inline bool fem_varies(const fem_expression *expression) {
    for (int i = 0; i < expression->part_count; i++)
        if (expression->parts[i].parsers)
            return true;
    return expression->parsers != NULL;
}

/* The value at a position. One that is out of range is refused, naming the position. */
double fem_value_at(const fem_expression *expression, int thread, const double position[3]);

/* A formula may jump at a node, so there a cell takes the limit from its own inside. */
double fem_formula_in(const fem_expression *formula, const mtn_element *element,
                      const mtn_sample *sample);

static inline double fem_value_in(const fem_expression *expression, const mtn_element *element,
                                  const mtn_sample *sample) {
    return expression->parsers ? fem_formula_in(expression, element, sample) : expression->constant;
}

/* Tells apart the cells round a node at which a formula jumps: those on one side of the jump get
 * the same number. Where it is continuous, all get 0. */
uint64_t fem_side_of_jump(const fem_expression *formula, const mtn_element *cell, int node);

#endif
