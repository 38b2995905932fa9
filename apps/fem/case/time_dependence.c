/* What a case does over time: which of its values change, and what a restart must find unchanged.
 */
#include "case.h"

#include <string.h>

/* A formula of t is looked at this many times in a run, at least. */
enum { LEAST_LOOKS = 100 };

/* A knot this close to a time, as a part of it, has been reached. */
static const double REACHED = 1e-12;

void fem_case_set_time(const fem_case *study, double time) {
    study->setting->time = time;
}

/* Whether a value of the matrix, or else any value, depends on the time. */
static bool changes_in_time(const fem_entries *entries, bool in_matrix) {
    for (int i = 0; i < entries->count; i++)
        for (int p = 0; p < entries->properties->count; p++)
            if (fem_depends_on(&entries->items[i].values[p], FEM_TIME) &&
                (!in_matrix || entries->properties->items[p].in_matrix))
                return true;
    return false;
}

fem_changes fem_case_changes(const fem_case *study) {
    return (fem_changes){.matrix = changes_in_time(&study->materials, true) ||
                                   changes_in_time(&study->boundaries, true),
                         .cell_load = changes_in_time(&study->materials, false)};
}

typedef struct {
    double time, end, longest;
} step_limit;

static void limit_step(const fem_expression *value, const fem_property *property, void *user) {
    (void)property;
    step_limit *limit = user;
    const fem_table *table = value->table;
    if (!fem_depends_on(value, FEM_TIME))
        return;
    const int64_t next = table ? fem_table_rank(table, limit->time * (1 + REACHED)) : 0;
    if (!table)
        limit->longest = fmin(limit->longest, limit->end / LEAST_LOOKS);
    else if (next < table->count)
        limit->longest = fmin(limit->longest, table->knots[next] - limit->time);
}

double fem_case_longest_step(const fem_case *study, double time) {
    step_limit limit = {time, study->end, INFINITY};
    fem_case_visit(study, limit_step, &limit);
    return limit.longest;
}

static uint64_t hash_text(const char *text, uint64_t seed) {
    return XXH64(text, strlen(text), seed);
}

static uint64_t hash_reals(int64_t count, const double *values, uint64_t seed) {
    return XXH64(values, (size_t)count * sizeof *values, seed);
}

/* The run itself knows a result that is read, by its file's contents. */
static uint64_t hash_scalar(const fem_expression *value, uint64_t seed) {
    const fem_table *table = value->table;
    if (table)
        return hash_reals(table->count, table->values,
                          hash_reals(table->count, table->knots, seed + table->variable));
    if (value->uses)
        return hash_text(value->node->text, seed);
    return hash_reals(1, &value->constant, seed + (value->node != NULL));
}

static uint64_t hash_entries(const fem_entries *entries, uint64_t hash) {
    for (int i = 0; i < entries->count; i++) {
        hash = hash_text(entries->items[i].node->key, hash);
        for (int p = 0; p < entries->properties->count; p++) {
            const fem_expression *value = &entries->items[i].values[p];
            const bool counts = value->node || !entries->properties->items[p].radiates;
            for (int k = 0; counts && (k == 0 || k < value->part_count); k++)
                hash = hash_scalar(fem_part(value, k), hash);
        }
    }
    return hash;
}

/* Checkpoints store this, so a case that uses none of the extras must hash as if there were none.
 */
uint64_t fem_case_hash(const fem_case *study, uint64_t seed) {
    const fem_setting *setting = study->setting;
    const double extras[] = {study->step_tolerance, setting->axisymmetric,
                             setting->radiation_constant, setting->absolute_zero};
    uint64_t hash = hash_reals(2, (double[]){study->step, study->tolerance}, seed);
    if (extras[0] + extras[1] + extras[2] > 0)
        hash = XXH64(extras, sizeof extras, hash);
    hash = hash_scalar(&study->initial, hash);
    return hash_entries(&study->boundaries, hash_entries(&study->materials, hash));
}
