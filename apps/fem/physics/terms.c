/* Cuts lists of elements, and visits their quadrature points. */
#include "terms.h"

#include <string.h>

#define EIGHT_FROM(k) (k), (k) + 1, (k) + 2, (k) + 3, (k) + 4, (k) + 5, (k) + 6, (k) + 7
static const int in_order[] = {EIGHT_FROM(0),  EIGHT_FROM(8),  EIGHT_FROM(16), EIGHT_FROM(24),
                               EIGHT_FROM(32), EIGHT_FROM(40), EIGHT_FROM(48), EIGHT_FROM(56)};
_Static_assert(sizeof in_order == MTN_BATCH_ELEMENTS * sizeof(int), "it lists a whole batch");

fem_elements fem_elements_of(const mtn_element_batch *batch, int components) {
    return (fem_elements){
        batch,    (int)batch->count, components,     mtn_shape_nodes(batch->shape) * components,
        in_order, batch->matrices,   batch->vectors, .scale = 1};
}

fem_elements fem_slice(const fem_elements *all, int first, int count) {
    fem_elements slice = *all;
    slice.count = count;
    slice.index += first;
    slice.matrices =
        all->matrices ? &all->matrices[(ptrdiff_t)first * all->size * all->size] : NULL;
    slice.vectors = all->vectors ? &all->vectors[(ptrdiff_t)first * all->size] : NULL;
    return slice;
}

bool fem_take(fem_elements *left, fem_scratch *scratch, fem_elements *taken) {
    const size_t size = (size_t)left->size;
    size_t count = left->count < MTN_ELEMENT_LANES ? (size_t)left->count : MTN_ELEMENT_LANES;
    while (count * size * size * sizeof(double) > sizeof scratch->matrices)
        count--;
    *taken = fem_slice(left, 0, (int)count);
    *left = fem_slice(left, taken->count, left->count - taken->count);
    taken->matrices = memset(scratch->matrices, 0, count * size * size * sizeof(double));
    taken->vectors = memset(scratch->vectors, 0, count * size * sizeof(double));
    return count > 0;
}

mtn_quadrature *fem_first_point(const fem_elements *some, int degree) {
    const bool turned = some->setting->axisymmetric;
    if (turned)
        degree = (degree > 0 ? degree : 2 * mtn_shape_reference(some->batch->shape)->order) + 1;
    const mtn_quadrature_desc desc =
        MTN_QUADRATURE(.degree = degree, .count = some->count, .index = some->index,
                       .components = some->components, .matrices = some->matrices,
                       .vectors = some->vectors, .axisymmetric = turned);
    return mtn_quadrature_first_of(some->batch, &desc);
}

void fem_nodal_at(const double *nodal, const fem_elements *some, const mtn_quadrature *at,
                  mtn_reals values) {
    for (int e = 0; e < MTN_ELEMENT_LANES; e++)
        values[e] = nodal
                        ? fem_interpolate(nodal, at->nodes,
                                          &some->batch->nodes[(ptrdiff_t)at->index[e] * at->nodes],
                                          at->value)
                        : 0;
}

void fem_temperatures_at(const fem_elements *some, const mtn_quadrature *at, mtn_reals values) {
    fem_nodal_at(fem_nodal_temperatures(some->setting), some, at, values);
}

typedef double point_function(const fem_expression *, int, const double[3], double);

FEM_INLINE void fill_lanes(point_function *function, const fem_expression *formula,
                           const fem_elements *some, mtn_quadrature *at, mtn_reals values) {
    const mtn_reals *x = mtn_position_at(at);
    mtn_reals temperature = {0};
    if (fem_depends_on(formula, FEM_HEAT_LEVEL))
        fem_temperatures_at(some, at, temperature);
    for (int e = 0; e < MTN_ELEMENT_LANES; e++)
        values[e] = e < at->count ? function(formula, some->batch->thread,
                                             (double[]){x[0][e], x[1][e], x[2][e]}, temperature[e])
                                  : values[e - 1];
}

void fem_formula_at(const fem_expression *formula, const fem_elements *some, mtn_quadrature *at,
                    mtn_reals values) {
    fill_lanes(fem_value_when, formula, some, at, values);
}

bool fem_slopes_at(const fem_expression *expression, const fem_elements *some, mtn_quadrature *at,
                   mtn_reals slopes) {
    const bool thermal = fem_depends_on(expression, FEM_HEAT_LEVEL);
    if (thermal)
        fill_lanes(fem_slope_when, expression, some, at, slopes);
    else
        memset(slopes, 0, sizeof(mtn_reals));
    return thermal;
}
