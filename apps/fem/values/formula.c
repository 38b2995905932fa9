/* Checks formulas, and evaluates them with muparser. */
#include "formula.h"

#include "text.h"

#include <ctype.h>
#include <math.h>
#include <muParserDLL.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_QUOTED = 1500, LONGEST_FORMULA = 19999 };

/* A muparser handle keeps its working stack inside, so each thread needs one. */
typedef struct {
    _Alignas(64) muParserHandle_t handle;
    double variables[FEM_VARIABLES];
} formula_parser;

struct fem_formula {
    mtn_context *ctx;
    unsigned uses;
    int threads;
    formula_parser parsers[];
};

static const char *const variable_names[] = {"x", "y", "z", "t", "T"};

/* Those that muparser lacks. */
static const struct {
    const char *name;
    muFun1_t of_one;
    muFun2_t of_two;
} functions[] = {{"floor", floor, NULL}, {"ceil", ceil, NULL}, {"erf", erf, NULL},
                 {"erfc", erfc, NULL},   {"pow", NULL, pow},   {"hypot", NULL, hypot}};

/* muparser takes "1,5" for a list whose value is 5, and "x = 1" for an assignment. */
static const char *misreading_of(const char *text) {
    int depth = 0;
    for (const char *c = text; *c; c++) {
        depth += (*c == '(') - (*c == ')');
        if (*c == ',' && depth == 0)
            return FEM_DECIMAL_CURE;
        if (strchr("<>!=", *c) && c[1] == '=')
            c++;
        else if (*c == '=')
            return "give only the right-hand side, or compare with ==";
    }
    return NULL;
}

/* Letter case counts only in a lone T. */
static char *normalise(mtn_context *ctx, const char *typed) {
    char *text = mtn_alloc(ctx, (int64_t)strlen(typed) + 1, 1);
    for (size_t i = 0; text && typed[i]; i++) {
        const bool lone = (i == 0 || !isalpha((unsigned char)typed[i - 1])) &&
                          !isalpha((unsigned char)typed[i + 1]);
        text[i] = (char)(lone && typed[i] == 'T' ? 'T' : tolower((unsigned char)typed[i]));
    }
    for (char *power = text; power && (power = strstr(power, "**"));) {
        *power++ = '^';
        *power = ' ';
    }
    return text;
}

static bool compile(const char *text, formula_parser *parser) {
    parser->handle = mupCreate(muBASETYPE_FLOAT);
    mupClearConst(parser->handle); /* its own _pi has only 13 digits */
    mupDefineConst(parser->handle, "pi", M_PI);
    for (int i = 0; i < FEM_VARIABLES; i++)
        mupDefineVar(parser->handle, variable_names[i], &parser->variables[i]);
    for (size_t i = 0; i < sizeof functions / sizeof functions[0]; i++)
        if (functions[i].of_one)
            mupDefineFun1(parser->handle, functions[i].name, functions[i].of_one, true);
        else
            mupDefineFun2(parser->handle, functions[i].name, functions[i].of_two, true);
    mupSetExpr(parser->handle, text);
    if (mupError(parser->handle))
        return false;
    mupEval(parser->handle); /* the text is parsed on first use */
    return !mupError(parser->handle);
}

/* muparser's message may quote the whole text, and overflows its buffer of 2,048 bytes. */
static void refuse_fault(mtn_context *ctx, const mtn_yaml *node, const char *name,
                         const formula_parser *parser) {
    const size_t size = strlen(node->text);
    const char *cause = size < LONGEST_QUOTED    ? mupGetErrorMsg(parser->handle)
                        : size > LONGEST_FORMULA ? "it has more than 19999 characters"
                                                 : fem_format(ctx, "it has a fault at position %d",
                                                              mupGetErrorPos(parser->handle));
    const size_t length = strlen(cause);
    const bool is_file = size > 4 && strcasecmp(node->text + size - 4, ".csv") == 0;
    mtn_yaml_refuse(ctx, node, "cannot read %s \"%.200s\": %.*s; %s", name, node->text,
                    (int)length - (length > 0 && cause[length - 1] == '.'), cause,
                    is_file ? "give a table as {T: FILE} or {t: FILE}"
                    : strstr(node->text, ".vtkhdf")
                        ? "give a result as {from: FILE}"
                        : "give a number or a formula in x, y, z, t and T, with no units");
}

static unsigned variables_in(const formula_parser *parser) {
    unsigned uses = 0;
    for (int i = 0, count = mupGetExprVarNum(parser->handle); i < count; i++) {
        const char *name = NULL;
        double *variable = NULL;
        mupGetExprVar(parser->handle, (unsigned)i, &name, &variable);
        for (int k = 0; k < FEM_VARIABLES; k++)
            uses |= (unsigned)(variable == &parser->variables[k]) << k;
    }
    return uses;
}

fem_formula *fem_formula_compile(mtn_context *ctx, const mtn_yaml *node, const char *name) {
    const char *cure = misreading_of(node->text);
    if (cure)
        mtn_yaml_refuse(ctx, node, "cannot read %s \"%.200s\"; %s", name, node->text, cure);
    const int threads = mtn_threads(ctx);
    char *text = normalise(ctx, node->text);
    fem_formula *formula = mtn_alloc(ctx, 1, sizeof *formula + threads * sizeof(formula_parser));
    if (!formula || !text)
        return NULL;
    formula->ctx = ctx;
    do {
        formula_parser *parser = &formula->parsers[formula->threads++];
        if (compile(text, parser))
            formula->uses = variables_in(parser);
        else
            refuse_fault(ctx, node, name, parser);
    } while (mtn_ok(ctx) && formula->uses && formula->threads < threads);
    mtn_free(ctx, text);
    if (mtn_ok(ctx))
        return formula;
    fem_formula_destroy(formula);
    return NULL;
}

void fem_formula_destroy(fem_formula *formula) {
    if (!formula)
        return;
    for (int thread = 0; thread < formula->threads; thread++)
        mupRelease(formula->parsers[thread].handle);
    mtn_free(formula->ctx, formula);
}

unsigned fem_formula_uses(const fem_formula *formula) {
    return formula->uses;
}

double fem_formula_value(fem_formula *formula, int thread, const double variables[FEM_VARIABLES]) {
    formula_parser *parser = &formula->parsers[thread];
    memcpy(parser->variables, variables, sizeof parser->variables);
    return mupEval(parser->handle);
}
