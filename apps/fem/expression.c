/* Checks formulas, and evaluates them with muparser. */
#include "expression.h"

#include <ctype.h>
#include <muParserDLL.h>
#include <string.h>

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

static const char *const range_names[] = {[FEM_FINITE] = "finite",
                                          [FEM_NOT_NEGATIVE] = "finite and not negative",
                                          [FEM_POSITIVE] = "finite and positive"};

static bool in_range(double value, fem_range range) {
    return isfinite(value) &&
           (range == FEM_FINITE || value > 0 || (range == FEM_NOT_NEGATIVE && value == 0));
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
    const char *cause = mupGetErrorMsg(parser->handle);
    const size_t length = strlen(cause);
    mtn_yaml_refuse(expression->ctx, expression->node,
                    "cannot read %s \"%.200s\": %.*s; give a number or a formula in x, y, z and t, "
                    "with no units",
                    expression->node->key, expression->node->text,
                    (int)length - (length > 0 && cause[length - 1] == '.'), cause);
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
    mtn_free(ctx, text);
}

fem_expression fem_expression_read(mtn_context *ctx, const mtn_yaml *node, fem_range range) {
    fem_expression expression = {.ctx = ctx, .node = node, .range = range};
    if (!node || !mtn_ok(ctx))
        return expression;
    const char *cure = misreading_of(node->text);
    if (!*node->text)
        mtn_yaml_refuse(ctx, node, "%s needs one number or formula", node->key);
    else if (cure)
        mtn_yaml_refuse(ctx, node, "cannot read %s \"%.200s\"; %s", node->key, node->text, cure);
    else
        compile_for_each_thread(&expression);
    if (!expression.parsers && !in_range(expression.constant, range))
        mtn_yaml_refuse(ctx, node, "%s must be %s, but it is %.200s", node->key, range_names[range],
                        node->text);
    return expression;
}

void fem_expression_destroy(fem_expression *expression) {
    if (!expression->parsers)
        return;
    for (int thread = 0; thread < expression->threads; thread++)
        mupRelease(expression->parsers[thread].handle);
    mtn_free(expression->ctx, expression->parsers);
    expression->parsers = NULL;
}

double fem_value_at(const fem_expression *expression, int thread, const double position[3]) {
    if (!expression->parsers)
        return expression->constant;
    struct fem_parser *parser = &expression->parsers[thread];
    memcpy(parser->variables, position, 3 * sizeof(double));
    const double value = mupEval(parser->handle);
    if (!in_range(value, expression->range))
        mtn_yaml_refuse(expression->ctx, expression->node,
                        "%s must be %s, but it is %g at (%g, %g, %g)", expression->node->key,
                        range_names[expression->range], isnan(value) ? NAN : value, position[0],
                        position[1], position[2]);
    return value;
}
