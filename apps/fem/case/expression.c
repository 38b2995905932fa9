/* Checks formulas, and evaluates them with muparser. */
#include "expression.h"

#include "text.h"

#include <ctype.h>
#include <float.h>
#include <muParserDLL.h>
#include <string.h>

enum { LONGEST_QUOTED = 1500, LONGEST_FORMULA = 19999 };

/* As parts of the way to a cell's centre, and of a value's size in the cell. */
static const double JUST_INSIDE = 1e-8, LEAST_JUMP = 1e-3;

/* A muparser handle keeps its working stack inside, so each thread needs one. */
struct fem_parser {
    _Alignas(64) muParserHandle_t handle;
    double variables[4];
};

static const char *const variable_names[] = {"x", "y", "z", "t"};

/* Those that muparser lacks. */
static const struct {
    const char *name;
    muFun1_t of_one;
    muFun2_t of_two;
} functions[] = {{"floor", floor, NULL}, {"ceil", ceil, NULL}, {"erf", erf, NULL},
                 {"erfc", erfc, NULL},   {"pow", NULL, pow},   {"hypot", NULL, hypot}};

/* A value lies strictly between the two limits. */
static const struct {
    const char *name;
    double below, above;
} ranges[] = {[FEM_FINITE] = {"finite", -INFINITY, INFINITY},
              [FEM_NOT_NEGATIVE] = {"finite and not negative", -DBL_TRUE_MIN, INFINITY},
              [FEM_POSITIVE] = {"finite and positive", 0, INFINITY},
              [FEM_POISSON_RATIO] = {"above -1 and below 0.5", -1, 0.5}};

static bool in_range(double value, fem_range range) {
    return value > ranges[range].below && value < ranges[range].above;
}

/* muparser takes "1,5" for a list whose value is 5, and "x = 1" for an assignment. T would be
 * read as t, though its writer means the temperature. */
static const char *misreading_of(const char *text) {
    int depth = 0;
    for (const char *c = text; *c; c++) {
        depth += (*c == '(') - (*c == ')');
        if (*c == ',' && depth == 0)
            return FEM_DECIMAL_CURE;
        if (*c == 'T' && (c == text || !isalpha((unsigned char)c[-1])) &&
            !isalpha((unsigned char)c[1]))
            return "a value cannot depend on the temperature T, and time is a small t";
        if (strchr("<>!=", *c) && c[1] == '=')
            c++;
        else if (*c == '=')
            return "give only the right-hand side, or compare with ==";
    }
    return NULL;
}

static void compile(const fem_expression *expression, const char *text, struct fem_parser *parser) {
    parser->handle = mupCreate(muBASETYPE_FLOAT);
    mupClearConst(parser->handle); /* its own _pi has only 13 digits */
    mupDefineConst(parser->handle, "pi", M_PI);
    for (int i = 0; i < 4; i++)
        mupDefineVar(parser->handle, variable_names[i], &parser->variables[i]);
    for (size_t i = 0; i < sizeof functions / sizeof functions[0]; i++)
        if (functions[i].of_one)
            mupDefineFun1(parser->handle, functions[i].name, functions[i].of_one, true);
        else
            mupDefineFun2(parser->handle, functions[i].name, functions[i].of_two, true);
    mupSetExpr(parser->handle, text);
    if (!mupError(parser->handle)) {
        mupEval(parser->handle); /* the text is parsed on first use */
        if (!mupError(parser->handle))
            return;
    }
    /* muparser's message may quote the whole text, and overflows its buffer of 2,048 bytes. */
    const char *cause = strlen(text) < LONGEST_QUOTED ? mupGetErrorMsg(parser->handle)
                        : strlen(text) > LONGEST_FORMULA
                            ? "it has more than 19999 characters"
                            : fem_format(expression->ctx, "it has a fault at position %d",
                                         mupGetErrorPos(parser->handle));
    const size_t length = strlen(cause);
    mtn_yaml_refuse(expression->ctx, expression->node,
                    "cannot read %s \"%.200s\": %.*s; give a number or a formula in x, y, z and t, "
                    "with no units",
                    expression->name, expression->node->text,
                    (int)length - (length > 0 && cause[length - 1] == '.'), cause);
}

static bool uses_time(const struct fem_parser *parser) {
    for (int i = 0, count = mupGetExprVarNum(parser->handle); i < count; i++) {
        const char *name = NULL;
        double *variable = NULL;
        mupGetExprVar(parser->handle, (unsigned)i, &name, &variable);
        if (variable == &parser->variables[3])
            return true;
    }
    return false;
}

static void compile_for_each_thread(fem_expression *expression) {
    mtn_context *ctx = expression->ctx;
    const char *typed = expression->node->text;
    const int threads = mtn_threads(ctx);
    char *text = mtn_alloc(ctx, (int64_t)strlen(typed) + 1, 1);
    for (size_t i = 0; text && typed[i]; i++)
        text[i] = (char)tolower((unsigned char)typed[i]);
    for (char *power = text; power && (power = strstr(power, "**"));) {
        *power++ = '^';
        *power = ' ';
    }
    expression->parsers = mtn_alloc(ctx, threads, sizeof *expression->parsers);
    while (expression->parsers && mtn_ok(ctx) && expression->threads < threads) {
        struct fem_parser *parser = &expression->parsers[expression->threads++];
        compile(expression, text, parser);
        if (mtn_ok(ctx) && expression->threads == 1 && mupGetExprVarNum(parser->handle) == 0) {
            expression->constant = mupEval(parser->handle);
            fem_expression_destroy(expression);
        }
    }
    expression->timed = mtn_ok(ctx) && expression->parsers && uses_time(expression->parsers);
    mtn_free(ctx, text);
}

static fem_expression read_named(mtn_context *ctx, const mtn_yaml *node, const char *name,
                                 fem_range range) {
    fem_expression expression = {.ctx = ctx, .node = node, .name = name, .range = range};
    if (!mtn_ok(ctx))
        return expression;
    const char *cure = misreading_of(node->text);
    if (!*node->text)
        mtn_yaml_refuse(ctx, node, "%s needs one number or formula", name);
    else if (cure)
        mtn_yaml_refuse(ctx, node, "cannot read %s \"%.200s\"; %s", name, node->text, cure);
    else
        compile_for_each_thread(&expression);
    if (!expression.parsers && !in_range(expression.constant, range))
        mtn_yaml_refuse(ctx, node, "%s must be %s, but it is %.200s", name, ranges[range].name,
                        node->text);
    return expression;
}

fem_expression fem_expression_read(mtn_context *ctx, const mtn_yaml *node, fem_range range) {
    return node ? read_named(ctx, node, node->key, range) : (fem_expression){0};
}

static bool is_unbalanced(const char *text) {
    int depth = 0;
    for (; *text; text++)
        depth += (*text == '(') - (*text == ')');
    return depth > 0;
}

fem_expression fem_vector_read(mtn_context *ctx, const mtn_yaml *node, int count) {
    fem_expression vector = {.ctx = ctx, .node = node};
    if (!node)
        return vector;
    for (int64_t i = 0; i + 1 < node->count; i++)
        if (is_unbalanced(node->items[i]->text))
            mtn_yaml_refuse(ctx, node,
                            "a comma cuts %s short at \"%s\"; put that formula in quotes",
                            node->key, node->items[i]->text);
    if (node->kind != MTN_YAML_LIST || node->count < count || node->count > 3)
        mtn_yaml_refuse(ctx, node, "%s needs a list of %d values, such as [0, %s-1.5]", node->key,
                        count, count == 3 ? "0, " : "");
    vector.parts = mtn_alloc(ctx, 3, sizeof *vector.parts);
    for (int i = 0; vector.parts && i < node->count; i++)
        vector.parts[i] = read_named(ctx, node->items[i], node->key, FEM_FINITE);
    vector.part_count = vector.parts ? count : 0;
    if (vector.parts && count == 2 && (vector.parts[2].parsers || vector.parts[2].constant != 0))
        mtn_yaml_refuse(ctx, node,
                        "%s has a third value, but a plane has only x and y; " FEM_DECIMAL_CURE,
                        node->key);
    return vector;
}

void fem_expression_set_time(const fem_expression *expression, double time) {
    for (int thread = 0; expression->timed && thread < expression->threads; thread++)
        expression->parsers[thread].variables[3] = time;
}

static void release_parsers(fem_expression *expression) {
    if (!expression->parsers)
        return;
    for (int thread = 0; thread < expression->threads; thread++)
        mupRelease(expression->parsers[thread].handle);
    mtn_free(expression->ctx, expression->parsers);
    expression->parsers = NULL;
}

void fem_expression_destroy(fem_expression *expression) {
    for (int i = 0; expression->parts && i < 3; i++)
        release_parsers(&expression->parts[i]);
    release_parsers(expression);
}

static double evaluate(const fem_expression *formula, int thread, const double position[3]) {
    if (!formula->parsers)
        return formula->constant;
    memcpy(formula->parsers[thread].variables, position, 3 * sizeof(double));
    return mupEval(formula->parsers[thread].handle);
}

double fem_value_at(const fem_expression *expression, int thread, const double position[3]) {
    if (!expression->parsers)
        return expression->constant;
    const struct fem_parser *parser = &expression->parsers[thread];
    const double value = evaluate(expression, thread, position);
    if (!in_range(value, expression->range))
        mtn_yaml_refuse(
            expression->ctx, expression->node, "%s must be %s, but it is %g at (%g, %g, %g)%s",
            expression->name, ranges[expression->range].name, isnan(value) ? NAN : value,
            position[0], position[1], position[2],
            expression->timed ? fem_format(expression->ctx, " when t is %g", parser->variables[3])
                              : "");
    return value;
}

/* The value at a part of the way from a point to the cell's centre. */
static double value_inward(const fem_expression *formula, const mtn_element *cell,
                           const double point[3], double part) {
    double position[3];
    mtn_element_position(cell, cell->reference->rules[MTN_CENTRE_RULE].samples, position);
    for (int i = 0; i < 3; i++)
        position[i] = point[i] + part * (position[i] - point[i]);
    return fem_value_at(formula, cell->thread, position);
}

/* A cell that is uniform inside keeps that value, even if its straight edge cuts a curved jump. */
static double limit_at(const fem_expression *formula, const mtn_element *cell,
                       const double node[3]) {
    const double inner = value_inward(formula, cell, node, 0.75);
    if (inner == value_inward(formula, cell, node, 0.25))
        return inner;
    const double near = value_inward(formula, cell, node, JUST_INSIDE);
    const double at_node = evaluate(formula, cell->thread, node);
    const bool continuous = fabs(near - at_node) <= LEAST_JUMP * (fabs(inner - near) + fabs(near));
    return continuous ? at_node : near;
}

double fem_formula_in(const fem_expression *formula, const mtn_element *element,
                      const mtn_sample *sample) {
    double position[3];
    mtn_element_position(element, sample, position);
    const bool at_node = sample->weight == 0;
    return at_node ? limit_at(formula, element, position)
                   : fem_value_at(formula, element->thread, position);
}

uint64_t fem_side_of_jump(const fem_expression *formula, const mtn_element *cell, int node) {
    const double *x = &cell->coordinates[3 * (ptrdiff_t)node];
    const double limit = limit_at(formula, cell, x), at_node = evaluate(formula, cell->thread, x);
    if (!isfinite(at_node) || fabs(limit - at_node) <= LEAST_JUMP * fabs(limit))
        return 0;
    /* The size to about 1%, in steps that no round number is at the edge of. */
    const double size = limit == 0 ? 0 : floor(100 * log(fabs(limit)) + M_SQRT1_2);
    return XXH64(&size, sizeof size, (uint64_t)(limit > 0) + (limit >= 0));
}
