/* Visits a case's values, and frees them. */
#include "case.h"

static void visit_entries(const fem_entries *entries, fem_visitor *visit, void *user) {
    for (int i = 0; i < entries->count; i++)
        for (int p = 0; p < entries->properties->count; p++) {
            const fem_expression *value = &entries->items[i].values[p];
            for (int k = 0; k == 0 || k < value->part_count; k++)
                visit(fem_part(value, k), &entries->properties->items[p], user);
        }
}

void fem_case_visit(const fem_case *study, fem_visitor *visit, void *user) {
    visit_entries(&study->materials, visit, user);
    visit_entries(&study->boundaries, visit, user);
}

static void destroy_entries(const fem_entries *entries) {
    for (int i = 0; i < entries->count; i++)
        for (int p = 0; p < entries->properties->count; p++)
            fem_expression_destroy(&entries->items[i].values[p]);
}

void fem_case_destroy(fem_case *study) {
    destroy_entries(&study->materials);
    destroy_entries(&study->boundaries);
    fem_expression_destroy(&study->exact);
    fem_expression_destroy(&study->initial);
    if (study->setting)
        fem_expression_destroy(&study->setting->temperature);
}
