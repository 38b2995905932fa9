/* Fuzzes the YAML reader, as a case file with its formulas and tables, and as a profile. */
#include "fuzz.h"

#include "case/case.h"
#include "platform/profile.h"

static void evaluate(const fem_expression *value, const fem_property *property, void *user) {
    (void)property, (void)user;
    if (value->formula)
        fem_formula_value(value->formula, 0, (double[FEM_VARIABLES]){0.5, 1, 2});
    if (value->table)
        fem_table_value(value->table, 1);
}

static void read_case(mtn_context *ctx, const char *path) {
    static const char table[] = "T,c\n0,1\n9,2\n";
    fuzz_write("c.csv", table, sizeof table - 1);
    fem_case study = fem_case_read(ctx, path, NULL);
    if (mtn_ok(ctx))
        fem_case_visit(&study, evaluate, NULL);
    fem_case_destroy(&study);
}

static void read_profile(mtn_context *ctx, const char *path) {
    mtn_profile_read(ctx, path, "muntin-fem");
}

void fuzz_file(const char *path) {
    fuzz_read(path, read_case);
    fuzz_read(path, read_profile);
}
