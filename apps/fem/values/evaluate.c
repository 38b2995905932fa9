/* Finds a case's values at points of its mesh. */
#include "expression.h"

#include <stdio.h>
#include <string.h>

/* As parts of the way to a cell's centre, and of a value's size in the cell. */
static const double JUST_INSIDE = 1e-8, LEAST_JUMP = 1e-3;

/* A difference in T is the first part of T, plus the second. */
static const double DIFFERENCE = 1e-7, LEAST_DIFFERENCE = 1e-10;

const double *fem_nodal_temperatures(const fem_setting *setting) {
    return setting->solution ? mtn_field_view(setting->solution) : setting->nodal_temperatures;
}

static double evaluate_with(const fem_expression *value, int thread, const double position[3],
                            double temperature) {
    const double variables[] = {position[0], position[1], position[2], value->setting->time,
                                temperature};
    return value->formula  ? fem_formula_value(value->formula, thread, variables)
           : value->table  ? fem_table_value(value->table, variables[value->table->variable])
           : value->result ? temperature
                           : value->constant;
}

static double true_temperature(const fem_expression *value, int thread, const double position[3],
                               double nodal) {
    const fem_setting *setting = value->setting;
    return !fem_depends_on(value, FEM_HEAT_LEVEL) || setting->solution ||
                   setting->nodal_temperatures
               ? nodal
               : evaluate_with(&setting->temperature, thread, position, 0);
}

static double evaluate(const fem_expression *value, int thread, const double position[3],
                       double nodal) {
    return evaluate_with(value, thread, position, true_temperature(value, thread, position, nodal));
}

static void refuse_value(const fem_expression *expression, int thread, const double position[3],
                         double temperature) {
    const fem_setting *setting = expression->setting;
    const double value = evaluate(expression, thread, position, temperature);
    const bool thermal = fem_depends_on(expression, FEM_HEAT_LEVEL);
    char when[32] = "", where[32] = "", text[256];
    if (fem_depends_on(expression, FEM_TIME))
        snprintf(when, sizeof when, " when t is %g", setting->time);
    if (thermal)
        snprintf(where, sizeof where, ", where T is %g",
                 true_temperature(expression, thread, position, temperature));
    const int length =
        snprintf(text, sizeof text, "%s must be %s, but it is %g at (%g, %g, %g)%s%s",
                 expression->name, fem_range_name(expression->range), isnan(value) ? NAN : value,
                 position[0], position[1], position[2], when, where);
    if (!thermal || !setting->trying) {
        mtn_yaml_refuse_text(setting->ctx, expression->node, text);
        return;
    }
    const char *slash = strrchr(expression->node->file, '/');
    snprintf(text + length, sizeof text - (size_t)length, " (%s:%d)",
             slash ? slash + 1 : expression->node->file, expression->node->line);
    mtn_kernel_out_of_range(text);
}

double fem_value_when(const fem_expression *expression, int thread, const double position[3],
                      double temperature) {
    if (!expression->uses)
        return expression->constant;
    const double value = evaluate(expression, thread, position, temperature);
    if (!fem_in_range(expression->setting, expression->range, value))
        refuse_value(expression, thread, position, temperature);
    return value;
}

double fem_slope_when(const fem_expression *expression, int thread, const double position[3],
                      double temperature) {
    const double warmer = temperature + (DIFFERENCE * fabs(temperature) + LEAST_DIFFERENCE);
    const double slope = (evaluate(expression, thread, position, warmer) -
                          evaluate(expression, thread, position, temperature)) /
                         (warmer - temperature);
    return isfinite(slope) ? slope : 0;
}

static double temperature_in(const fem_expression *value, const mtn_element *element,
                             const mtn_sample *sample) {
    const double *nodal =
        fem_depends_on(value, FEM_HEAT_LEVEL) ? fem_nodal_temperatures(value->setting) : NULL;
    return nodal ? fem_interpolate(nodal, element->reference->nodes, element->nodes, sample->value)
                 : 0;
}

static bool may_jump(const fem_expression *value) {
    const unsigned of_place = (1 << FEM_TIME) - 1;
    return value->uses & of_place ||
           (fem_depends_on(value, FEM_HEAT_LEVEL) && value->setting->temperature.uses & of_place);
}

/* Returns a formula's limit at a node from inside a cell, with T held as it is at the cell's
 * centre, and sets the position at which it has that value. A cell that is uniform inside keeps
 * that value, even if its straight edge cuts a curved jump. */
static double find_limit(const fem_expression *formula, const mtn_element *cell, double temperature,
                         const double node[3], double position[3]) {
    enum { INNER, OUTER, NEAR, PLACES };
    const double parts[PLACES] = {0.75, 0.25, JUST_INSIDE};
    double centre[3], places[PLACES][3];
    mtn_element_position(cell, cell->reference->rules[MTN_CENTRE_RULE].samples, centre);
    for (int k = 0; k < PLACES; k++)
        for (int i = 0; i < 3; i++)
            places[k][i] = node[i] + parts[k] * (centre[i] - node[i]);
    const double inner = fem_value_when(formula, cell->thread, places[INNER], temperature);
    memcpy(position, places[INNER], sizeof centre);
    if (inner == fem_value_when(formula, cell->thread, places[OUTER], temperature))
        return inner;
    const double near = fem_value_when(formula, cell->thread, places[NEAR], temperature);
    const double at_node = evaluate(formula, cell->thread, node, temperature);
    const bool continuous = fabs(near - at_node) <= LEAST_JUMP * (fabs(inner - near) + fabs(near));
    memcpy(position, continuous ? node : places[NEAR], sizeof centre);
    return continuous ? at_node : near;
}

static double central_temperature(const fem_expression *formula, const mtn_element *cell) {
    return temperature_in(formula, cell, cell->reference->rules[MTN_CENTRE_RULE].samples);
}

/* A value may fall to zero at a node, where it has no weight. */
static double value_at_node(const fem_expression *formula, const mtn_element *cell,
                            const double node[3], double temperature) {
    double position[3] = {node[0], node[1], node[2]};
    if (may_jump(formula)) {
        const double limit =
            find_limit(formula, cell, central_temperature(formula, cell), node, position);
        if (!fem_depends_on(formula, FEM_HEAT_LEVEL))
            return limit;
    }
    return evaluate(formula, cell->thread, position, temperature) == 0
               ? 0
               : fem_value_when(formula, cell->thread, position, temperature);
}

double fem_formula_in(const fem_expression *formula, const mtn_element *element,
                      const mtn_sample *sample) {
    double position[3];
    mtn_element_position(element, sample, position);
    const double temperature = temperature_in(formula, element, sample);
    return sample->weight == 0 ? value_at_node(formula, element, position, temperature)
                               : fem_value_when(formula, element->thread, position, temperature);
}

static uint64_t side_of_scalar(const fem_expression *formula, const mtn_element *cell, int node) {
    if (!may_jump(formula))
        return 0;
    const double *x = &cell->coordinates[3 * (ptrdiff_t)node];
    const double temperature = central_temperature(formula, cell);
    double position[3];
    const double limit = find_limit(formula, cell, temperature, x, position);
    const double at_node = evaluate(formula, cell->thread, x, temperature);
    if (!isfinite(at_node) || fabs(limit - at_node) <= LEAST_JUMP * fabs(limit))
        return 0;
    /* The size to about 1%, in steps that no round number is at the edge of. */
    const double size = limit == 0 ? 0 : floor(100 * log(fabs(limit)) + M_SQRT1_2);
    return XXH64(&size, sizeof size, (uint64_t)(limit > 0) + (limit >= 0));
}

uint64_t fem_side_of_jump(const fem_expression *formula, const mtn_element *cell, int node) {
    uint64_t side = 0;
    for (int i = 0; i == 0 || i < formula->part_count; i++)
        side = 3 * side + side_of_scalar(fem_part(formula, i), cell, node);
    return side;
}
