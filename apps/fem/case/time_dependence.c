/* What a case does over time: which of its values change, and what a restart must find unchanged.
 */
#include "case.h"

#include <string.h>

static void set_entries_time(const fem_entries *entries, double time) {
    for (int i = 0; i < entries->count; i++)
        for (int p = 0; p < entries->properties->count; p++)
            fem_expression_set_time(&entries->items[i].values[p], time);
}

void fem_case_set_time(const fem_case *study, double time) {
    set_entries_time(&study->materials, time);
    set_entries_time(&study->boundaries, time);
    fem_expression_set_time(&study->exact, time);
}

/* Whether a value of the matrix, or else any value, depends on the time. */
static bool changes_in_time(const fem_entries *entries, bool in_matrix) {
    for (int i = 0; i < entries->count; i++)
        for (int p = 0; p < entries->properties->count; p++)
            if (entries->items[i].values[p].timed &&
                (!in_matrix || entries->properties->items[p].in_matrix))
                return true;
    return false;
}

fem_changes fem_case_changes(const fem_case *study) {
    return (fem_changes){.matrix = changes_in_time(&study->materials, true) ||
                                   changes_in_time(&study->boundaries, true),
                         .cell_load = changes_in_time(&study->materials, false)};
}

static uint64_t hash_text(const char *text, uint64_t seed) {
    return XXH64(text, strlen(text), seed);
}

static uint64_t hash_value(const fem_expression *value, uint64_t seed) {
    if (value->parsers)
        return hash_text(value->node->text, seed);
    return XXH64(&value->constant, sizeof value->constant, seed + (value->node != NULL));
}

static uint64_t hash_entries(const fem_entries *entries, uint64_t hash) {
    for (int i = 0; i < entries->count; i++) {
        hash = hash_text(entries->items[i].node->key, hash);
        for (int p = 0; p < entries->properties->count; p++)
            hash = hash_value(&entries->items[i].values[p], hash);
    }
    return hash;
}

uint64_t fem_case_hash(const fem_case *study, uint64_t seed) {
    const double settings[] = {study->step, study->tolerance};
    const uint64_t hash = hash_value(&study->initial, XXH64(settings, sizeof settings, seed));
    return hash_entries(&study->boundaries, hash_entries(&study->materials, hash));
}
