/* Reads a value or a list of values, and refuses numbers that are out of range. */
#include "expression.h"

#include <float.h>

/* A value lies strictly between the two limits. */
static const struct {
    const char *name;
    double below, above;
} ranges[] = {
    [FEM_FINITE] = {"finite", -INFINITY, INFINITY},
    [FEM_NOT_NEGATIVE] = {"finite and not negative", -DBL_TRUE_MIN, INFINITY},
    [FEM_POSITIVE] = {"finite and positive", 0, INFINITY},
    [FEM_FRACTION] = {"from 0 to 1", -DBL_TRUE_MIN, 1 + DBL_EPSILON},
    [FEM_POISSON_RATIO] = {"above -1 and below 0.5", -1, 0.5},
    [FEM_ABOVE_ABSOLUTE_ZERO] = {"finite and not below absolute zero", -INFINITY, INFINITY}};

bool fem_in_range(const fem_setting *setting, fem_range range, double value) {
    return value > ranges[range].below && value < ranges[range].above &&
           (range != FEM_ABOVE_ABSOLUTE_ZERO || value >= setting->absolute_zero);
}

const char *fem_range_name(fem_range range) {
    return ranges[range].name;
}

static void read_formula(fem_expression *value) {
    mtn_context *ctx = value->setting->ctx;
    value->formula = fem_formula_compile(ctx, value->node, value->name);
    if (!value->formula || (value->uses = fem_formula_uses(value->formula)))
        return;
    value->constant = fem_formula_value(value->formula, 0, (double[FEM_VARIABLES]){0});
    fem_expression_destroy(value);
    if (!fem_in_range(value->setting, value->range, value->constant))
        mtn_yaml_refuse(ctx, value->node, "%s must be %s, but it is %.200s", value->name,
                        ranges[value->range].name, value->node->text);
}

static void read_table(fem_expression *value) {
    mtn_context *ctx = value->setting->ctx;
    const fem_table *table = value->table = fem_table_read(ctx, value->node, value->name);
    if (!table)
        return;
    value->uses = 1U << table->variable;
    if (table->variable == FEM_TIME && !value->setting->transient)
        mtn_yaml_refuse(ctx, value->node,
                        "%s is a table of the time t, but the case has no time; the temperature is "
                        "a capital T",
                        value->name);
    for (int64_t r = 0; r < table->count && mtn_ok(ctx); r++)
        if (!fem_in_range(value->setting, value->range, table->values[r]))
            mtn_yaml_refuse(ctx, value->node, "%s must be %s, but its table has %g where %s is %g",
                            value->name, ranges[value->range].name, table->values[r],
                            table->variable == FEM_TIME ? "t" : "T", table->knots[r]);
}

static fem_expression read_named(const fem_setting *setting, const mtn_yaml *node, const char *name,
                                 fem_range range) {
    fem_expression value = {setting, node, name, .range = range};
    if (!mtn_ok(setting->ctx))
        return value;
    if (node->kind == MTN_YAML_MAP && node->count > 0)
        read_table(&value);
    else if (*node->text)
        read_formula(&value);
    else
        mtn_yaml_refuse(setting->ctx, node, "%s needs one number or formula%s", name,
                        node->count > 0 ? ", or a table such as {T: [[0, 52], [200, 48.5]]}" : "");
    return value;
}

fem_expression fem_expression_read(const fem_setting *setting, const mtn_yaml *node,
                                   fem_range range) {
    return node ? read_named(setting, node, node->key, range) : (fem_expression){0};
}

static bool is_unbalanced(const char *text) {
    int depth = 0;
    for (; *text; text++)
        depth += (*text == '(') - (*text == ')');
    return depth > 0;
}

static void refuse_cut_formulas(mtn_context *ctx, const mtn_yaml *list) {
    for (int64_t i = 0; i + 1 < list->count; i++)
        if (is_unbalanced(list->items[i]->text))
            mtn_yaml_refuse(ctx, list,
                            "a comma cuts %s short at \"%s\"; put that formula in quotes",
                            list->key, list->items[i]->text);
}

/* The list has at most three items, unless it has been refused. */
static fem_expression read_parts(const fem_setting *setting, const mtn_yaml *node, fem_range range,
                                 int count) {
    fem_expression list = {setting, node, node->key,
                           .parts = mtn_alloc(setting->ctx, 3, sizeof *list.parts)};
    for (int i = 0; list.parts && i < node->count; i++) {
        list.parts[i] = read_named(setting, node->items[i], node->key, range);
        list.uses |= list.parts[i].uses;
    }
    list.part_count = list.parts ? count : 0;
    return list;
}

fem_expression fem_vector_read(const fem_setting *setting, const mtn_yaml *node, int count) {
    mtn_context *ctx = setting->ctx;
    if (!node)
        return (fem_expression){0};
    refuse_cut_formulas(ctx, node);
    if (node->kind != MTN_YAML_LIST || node->count < count || node->count > 3)
        mtn_yaml_refuse(ctx, node, "%s needs a list of %d values, such as [0, %s-1.5]", node->key,
                        count, count == 3 ? "0, " : "");
    const fem_expression vector = read_parts(setting, node, FEM_FINITE, count);
    if (vector.parts && count == 2 && (vector.parts[2].uses || vector.parts[2].constant != 0))
        mtn_yaml_refuse(ctx, node,
                        "%s has a third value, but a plane has only x and y; " FEM_DECIMAL_CURE,
                        node->key);
    return vector;
}

fem_expression fem_list_read(const fem_setting *setting, const mtn_yaml *node, fem_range range,
                             int least, const char *order) {
    refuse_cut_formulas(setting->ctx, node);
    if (node->count > 0 && node->items[0]->kind == MTN_YAML_LIST)
        return fem_expression_read(setting, node, range); /* which tells how a table is given */
    if (node->count < least || node->count > 3)
        mtn_yaml_refuse(setting->ctx, node,
                        "%s needs one number or formula, or a list of three: %s", node->key, order);
    const fem_expression list = read_parts(setting, node, range, (int)node->count);
    if (list.part_count == 2)
        list.parts[2] = list.parts[1];
    return list;
}

void fem_expression_destroy(fem_expression *expression) {
    for (int i = 0; expression->parts && i < expression->node->count; i++)
        fem_formula_destroy(expression->parts[i].formula);
    fem_formula_destroy(expression->formula);
    expression->formula = NULL;
    expression->parts = NULL;
}
