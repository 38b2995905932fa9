/* Measuring and examining an element, and finding a point in it. */
#include "element_map.h"

fem_frame fem_frame_at(const fem_element *element, const fem_sample *sample) {
    const fem_reference *reference = element->reference;
    if (reference->shape == MTN_TET4)
        return fem_frame_sized(element, sample, 4, 3);
    if (reference->shape == MTN_TET10)
        return fem_frame_sized(element, sample, 10, 3);
    if (reference->shape == MTN_TRI3)
        return fem_frame_sized(element, sample, 3, 2);
    return fem_frame_sized(element, sample, reference->nodes, reference->dimension);
}

void fem_offset(const fem_element *element, const fem_sample *sample, double offset[3]) {
    const double *x = element->coordinates;
    double sum[3] = {0};
    for (int n = 1; n < element->reference->nodes; n++)
        for (int i = 0; i < 3; i++)
            sum[i] += sample->value[n] * (x[3 * n + i] - x[i]);
    for (int i = 0; i < 3; i++)
        offset[i] = sum[i];
}

void fem_position(const fem_element *element, const fem_sample *sample, double position[3]) {
    fem_offset(element, sample, position);
    for (int i = 0; i < 3; i++)
        position[i] += element->coordinates[i];
}

void fem_normal(const fem_element *side, const fem_sample *sample, double normal[3]) {
    const fem_frame frame = fem_frame_at(side, sample);
    const double up[3] = {0, 0, 1};
    fem_cross(frame.tangents[0], side->reference->dimension == 2 ? frame.tangents[1] : up, normal);
}

void fem_interpolate(const fem_element *element, const fem_sample *sample, const double *field,
                     int count, double *values) {
    for (int i = 0; i < count; i++) {
        double sum = 0;
        for (int n = 0; n < element->reference->nodes; n++)
            sum += sample->value[n] * field[element->nodes[n] * count + i];
        values[i] = sum;
    }
}

MTN_KERNEL static void find_slopes(const fem_element *cell, const fem_rule *rule,
                                   const double *field, int count, double slopes[][3][3]) {
    const fem_reference *reference = cell->reference;
    if (reference->shape == MTN_TET10 && count == 1)
        fem_slopes_sized(cell, rule, field, 1, 10, 3, slopes);
    else if (reference->shape == MTN_TET10)
        fem_slopes_sized(cell, rule, field, count, 10, 3, slopes);
    else if (reference->dimension == 3)
        fem_slopes_sized(cell, rule, field, count, reference->nodes, 3, slopes);
    else
        fem_slopes_sized(cell, rule, field, count, reference->nodes,
                         reference->dimension == 2 ? 2 : 1, slopes);
}

void fem_slopes(const fem_element *cell, const fem_rule *rule, const double *field, int count,
                double slopes[][3][3]) {
    find_slopes(cell, rule, field, count, slopes);
}

bool fem_is_straight(const fem_element *element) {
    const fem_reference *reference = element->reference;
    const double *x = element->coordinates;
    for (int n = reference->dimension + 1; reference->simplex && n < reference->nodes; n++) {
        double offset[3], miss[3];
        for (int i = 0; i < 3; i++) {
            miss[i] = offset[i] = x[3 * n + i] - x[i];
            for (int axis = 0; axis < reference->dimension; axis++)
                miss[i] -= reference->positions[n][axis] * (x[3 * (axis + 1) + i] - x[i]);
        }
        if (fem_dot(miss, miss) > 1e-24 * fem_dot(offset, offset))
            return false;
    }
    return reference->simplex;
}

/* The Jacobian is a polynomial in a solid, and in a surface that lies in a plane of constant z. */
static bool has_polynomial_measure(const fem_element *element) {
    const fem_reference *reference = element->reference;
    for (int n = 1; reference->dimension == 2 && n < reference->nodes; n++)
        if (element->coordinates[3 * n + 2] != element->coordinates[2])
            return false;
    return reference->dimension != 1;
}

double fem_measure(const fem_element *element) {
    const fem_reference *reference = element->reference;
    const fem_accuracy bent = has_polynomial_measure(element) ? FEM_STANDARD : FEM_CURVED;
    const fem_rule *rule = &reference->rules[fem_is_straight(element) ? FEM_CENTRE : bent];
    double sum = 0;
    for (int q = 0; q < rule->count; q++)
        sum += rule->samples[q].weight * fem_frame_at(element, &rule->samples[q]).measure;
    return sum;
}

/* Whether the tangents are parallel to within rounding, whatever their lengths. */
static bool is_collapsed(const fem_frame *frame, int dimension) {
    double least_square = 1e-24;
    for (int axis = 0; axis < dimension; axis++)
        least_square *= fem_dot(frame->tangents[axis], frame->tangents[axis]);
    return !(frame->measure * frame->measure > least_square);
}

fem_health fem_examine(const fem_element *cell) {
    const fem_rule *rules = cell->reference->rules;
    const int dimension = cell->reference->dimension;
    const fem_frame centre = fem_frame_at(cell, rules[FEM_CENTRE].samples);
    if (is_collapsed(&centre, dimension))
        return FEM_COLLAPSED;
    if (fem_is_straight(cell))
        return FEM_SOUND;
    for (int q = 0; q < rules[FEM_STANDARD].count; q++) {
        const fem_frame frame = fem_frame_at(cell, &rules[FEM_STANDARD].samples[q]);
        if (is_collapsed(&frame, dimension) || fem_dot(frame.orientation, centre.orientation) < 0)
            return FEM_TANGLED;
    }
    return FEM_SOUND;
}

/* One Gauss-Newton step that stays inside the reference cell. Returns its longest component. */
static double step_towards(const fem_element *cell, const double miss[3], fem_sample *sample) {
    const fem_reference *reference = cell->reference;
    const fem_frame frame = fem_frame_at(cell, sample);
    double duals[3][3] = {{0}}, longest = 0;
    fem_frame_invert(&frame, reference->dimension, duals);
    for (int axis = reference->dimension - 1; axis >= 0; axis--) {
        const double wanted = sample->at[axis] + fem_dot(duals[axis], miss);
        const double next = fmax(0, fmin(wanted, fem_reference_limit(reference, axis, sample->at)));
        longest = fmax(longest, fabs(next - sample->at[axis]));
        sample->at[axis] = next;
    }
    fem_reference_sample(reference, sample);
    return longest;
}

double fem_locate(const fem_element *cell, const double point[3], fem_sample *sample) {
    *sample = cell->reference->rules[FEM_CENTRE].samples[0];
    double moved = 1;
    for (int steps = 0;; steps++) {
        double miss[3];
        fem_offset(cell, sample, miss);
        for (int i = 0; i < 3; i++)
            miss[i] = (point[i] - cell->coordinates[i]) - miss[i];
        if (moved < 1e-13 || steps == 40)
            return sqrt(fem_dot(miss, miss));
        moved = step_towards(cell, miss, sample);
    }
}
