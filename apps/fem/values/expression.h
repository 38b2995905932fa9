/* A physical value from a case file: a number, a formula, a table, or an earlier result's field. */
#ifndef FEM_VALUES_EXPRESSION_H
#define FEM_VALUES_EXPRESSION_H

#include "table.h"
#include "vectors.h"

typedef enum {
    FEM_FINITE,
    FEM_NOT_NEGATIVE,
    FEM_POSITIVE,
    FEM_FRACTION,
    FEM_POISSON_RATIO,
    FEM_ABOVE_ABSOLUTE_ZERO
} fem_range;

typedef struct fem_setting fem_setting;

/* All zero bytes is a value that was not given, which reads as 0. */
typedef struct fem_expression {
    const fem_setting *setting;
    const mtn_yaml *node;
    const char *name; /* its key, or that of its list */
    fem_range range;
    unsigned uses; /* a bit for each variable that it or a part depends on; 0 for a constant */
    double constant;
    fem_formula *formula;
    fem_table *table;
    fem_table *outline; /* NULL, or knots in T between which a formula is plain; see integral.h */
    const char *result; /* the path of a result whose temperature it is */
    int part_count;     /* of a list; 0 for a scalar */
    struct fem_expression *parts;
    double measure; /* of the elements that a total is spread over */
} fem_expression;

/* A stage of a time step, where values depend on T. At a constant capacity its rate would be
 * (T - origin) / span. The origin is beyond the step's start by `carry` times the first stage's
 * change; in that stage itself `carry` is 0, and `start` means nothing. */
typedef struct {
    mtn_field *origin, *start; /* NULL in any other case */
    double span, carry;
} fem_stage;

/* What all of a case's values are evaluated under. */
struct fem_setting {
    mtn_context *ctx;
    bool transient, axisymmetric;
    double time;
    fem_stage stage;

    /* T is the first of these that is there. The second is by node slot. */
    const mtn_field *solution;
    const double *nodal_temperatures;
    fem_expression temperature;

    double reference_temperature;
    double radiation_constant, absolute_zero; /* 0 and -infinity if the case has no radiation */
    bool trying; /* T is a try of Newton's method, which can back away from a value out of range */
};

/* Refuses a bad formula or table, and a number that is out of range. `node` may be NULL. These
 * three are collective. */
fem_expression fem_expression_read(const fem_setting *setting, const mtn_yaml *node,
                                   fem_range range);

/* The same for a list of `count` values. A plane's two may be followed by a zero. */
fem_expression fem_vector_read(const fem_setting *setting, const mtn_yaml *node, int count);

/* The same for a list of `least` to three. If it has two, the third part repeats the second. */
fem_expression fem_list_read(const fem_setting *setting, const mtn_yaml *node, fem_range range,
                             int least, const char *order);
void fem_expression_destroy(fem_expression *expression);

/* A component of a list. Any component of a scalar is the scalar. */
static inline const fem_expression *fem_part(const fem_expression *expression, int which) {
    return expression->parts ? &expression->parts[which] : expression;
}

static inline bool fem_varies(const fem_expression *expression) {
    return expression->uses != 0;
}

static inline bool fem_depends_on(const fem_expression *expression, int variable) {
    return expression->uses >> variable & 1;
}

/* Whether a range has a value, and what a message calls that range. */
bool fem_in_range(const fem_setting *setting, fem_range range, double value);
const char *fem_range_name(fem_range range);

/* T by node slot, or NULL where it is a formula. */
const double *fem_nodal_temperatures(const fem_setting *setting);

/* T from those at an element's nodes, given the values of its shape functions. A uniform one comes
 * out exactly. */
static inline double fem_interpolate(const double *nodal, int count, const int64_t *nodes,
                                     const double *shares) {
    double change = 0;
    for (int n = 1; n < count; n++)
        change += shares[n] * (nodal[nodes[n]] - nodal[nodes[0]]);
    return nodal[nodes[0]] + change;
}

/* The value at a position and a temperature, which counts only where T is nodal. One that is out of
 * range is refused, naming both. */
double fem_value_when(const fem_expression *expression, int thread, const double position[3],
                      double temperature);

static inline double fem_value_at(const fem_expression *expression, int thread,
                                  const double position[3]) {
    return fem_value_when(expression, thread, position, 0);
}

/* The derivative by T, or 0 where there is none. */
double fem_slope_when(const fem_expression *expression, int thread, const double position[3],
                      double temperature);

/* A formula may jump at a node, so there a cell takes the limit from its own inside. */
double fem_formula_in(const fem_expression *formula, const mtn_element *element,
                      const mtn_sample *sample);

static inline double fem_value_in(const fem_expression *expression, const mtn_element *element,
                                  const mtn_sample *sample) {
    return expression->uses ? fem_formula_in(expression, element, sample) : expression->constant;
}

/* Tells apart the cells round a node at which a formula jumps: those on one side of the jump get
 * the same number. Where it is continuous, all get 0. */
uint64_t fem_side_of_jump(const fem_expression *formula, const mtn_element *cell, int node);

#endif
