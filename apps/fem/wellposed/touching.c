/* Refuses parts that touch without being joined, as nothing would pass between them. */
#include "checks.h"

#include "text.h"

/* Names the cell with an id, on every rank. Collective. */
static const char *describe_cell(const fem_domain *domain, double id) {
    const mtn_layout *cells = mtn_mesh_elements(domain->mesh, domain->dimension);
    int64_t mine[] = {INT64_MIN, INT64_MIN}, facts[] = {0, -1};
    for (int64_t slot = 0; slot < mtn_layout_owned(cells); slot++)
        if ((double)mtn_layout_id(cells, slot) == id) {
            mine[0] = mtn_mesh_element_tag(domain->mesh, domain->dimension, slot);
            mine[1] = fem_first_group(domain, slot);
        }
    if (!mtn_team_allreduce(domain->ctx, mine, facts, 2, MTN_INT64, MTN_MAX) || facts[1] < 0)
        return fem_format(domain->ctx, "element %lld", (long long)facts[0]);
    return fem_format(domain->ctx, "\"%.60s\" (element %lld)",
                      mtn_mesh_group(domain->mesh, (int)facts[1]).name, (long long)facts[0]);
}

/* The ids of a contact's cells, and its place. */
enum { CELL, OTHER, PLACE, FACTS = PLACE + 3 };

/* Gives every rank the contact of the cell of least id, or infinities. Collective. */
static void find_first_contact(const fem_domain *domain, const mtn_field *parts,
                               double first[FACTS]) {
    const mtn_layout *cells = mtn_field_layout(parts);
    int64_t count = 0;
    mtn_contact *contacts = mtn_mesh_touching(domain->mesh, parts, &count);
    for (int i = 0; i < FACTS; i++)
        first[i] = INFINITY;
    for (int64_t c = 0; c < count; c++)
        first[CELL] = fmin(first[CELL], (double)mtn_layout_id(cells, contacts[c].cell));
    fem_least(domain->ctx, 1, first);
    for (int64_t c = 0; c < count; c++)
        if ((double)mtn_layout_id(cells, contacts[c].cell) == first[CELL]) {
            first[OTHER] = (double)contacts[c].other_id;
            for (int i = 0; i < 3; i++)
                first[PLACE + i] = contacts[c].center[i];
        }
    fem_least(domain->ctx, FACTS, first);
    mtn_free(domain->ctx, contacts);
}

void fem_check_touching(const fem_model *model, const mtn_field *parts) {
    const fem_domain *domain = model->domain;
    if (model->study->apart)
        return;
    double first[FACTS];
    find_first_contact(domain, parts, first);
    if (!mtn_ok(domain->ctx) || isinf(first[CELL]))
        return;
    const char *cell = describe_cell(domain, first[CELL]);
    const char *other = describe_cell(domain, first[OTHER]);
    mtn_fail(domain->ctx, MTN_BAD_INPUT,
             "%s: %s and %s touch or overlap near (%g, %g, %g), but are not joined there; to join "
             "them, start the .geo with SetFactory(\"OpenCASCADE\"); put Coherence; before its "
             "physical groups, and mesh again; or, if nothing is to pass between them, add "
             "\"touching: apart\" to the case",
             domain->path, cell, other, first[PLACE], first[PLACE + 1], first[PLACE + 2]);
}
