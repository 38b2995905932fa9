/* Applies a case to its mesh: gives each element its material or boundary. */
#include "model.h"

#include "groups.h"
#include "held.h"
#include "text.h"
#include "wellposed/checks.h"

#include <string.h>

static const char *describe_cell(const fem_domain *domain, int64_t slot) {
    const char *group = fem_group_of(domain, slot);
    if (group)
        return fem_format(domain->ctx, "the part \"%s\" has no material; add it to materials",
                          group);
    return fem_format(domain->ctx,
                      "element %lld is in no group, so it has no material; put it in a physical "
                      "group, or give one material: for all cells",
                      (long long)mtn_mesh_element_tag(domain->mesh, domain->dimension, slot));
}

/* Only the rank that holds the bare cell of least id speaks, so the message is always the same. */
static void refuse_bare_cells(const fem_model *model) {
    const fem_domain *domain = model->domain;
    const mtn_layout *cells = mtn_mesh_elements(domain->mesh, domain->dimension);
    double least = INFINITY;
    int64_t bare = -1;
    for (int64_t slot = 0, owned = mtn_layout_owned(cells); model->materials && slot < owned;
         slot++)
        if (!model->materials[slot] && (double)mtn_layout_id(cells, slot) < least) {
            least = (double)mtn_layout_id(cells, slot);
            bare = slot;
        }
    fem_least(domain->ctx, 1, &least);
    if (bare >= 0 && (double)mtn_layout_id(cells, bare) == least)
        mtn_yaml_refuse(domain->ctx, model->study->materials.node, "%s",
                        describe_cell(domain, bare));
    mtn_agree(domain->ctx);
}

static void assign_by_group(const fem_model *model) {
    const fem_entries *materials = &model->study->materials;
    const fem_groups groups = fem_groups_create(model->domain, true);
    for (int m = 0; m < materials->count && mtn_ok(model->domain->ctx); m++) {
        const int count = fem_find_groups(&groups, materials->items[m].node);
        for (const int *g = groups.found; g < groups.found + count; g++)
            for (int64_t at = groups.starts[*g]; at < groups.starts[*g + 1]; at++)
                model->materials[groups.members[at]] = m + 1;
    }
    fem_groups_destroy(&groups);
}

static void assign_materials(fem_model *model) {
    const int64_t slots = fem_slots(model->domain, model->domain->dimension);
    model->materials = mtn_alloc(model->domain->ctx, slots, sizeof(int32_t));
    if (!model->materials)
        return;
    if (model->study->materials.items[0].everywhere) {
        for (int64_t slot = 0; slot < slots; slot++)
            model->materials[slot] = 1;
        return;
    }
    assign_by_group(model);
    refuse_bare_cells(model);
}

/* A boundary takes over the values that it sets or excludes, and all that "*" set. */
static void override(const fem_entries *boundaries, int which, int32_t *setters) {
    const fem_properties *properties = boundaries->properties;
    const fem_expression *values = boundaries->items[which].values;
    unsigned excluded = 0;
    for (int p = 0; p < properties->count; p++)
        if (values[p].node)
            excluded |= properties->items[p].excludes;
    for (int p = 0; p < properties->count; p++)
        if (values[p].node)
            setters[p] = which + 1;
        else if (excluded >> p & 1 || (setters[p] && boundaries->items[setters[p] - 1].everywhere))
            setters[p] = 0;
}

/* Returns how many elements of the group this rank holds. */
static int64_t apply_boundary(fem_model *model, int which, const fem_groups *groups, int group) {
    const fem_domain *domain = model->domain;
    const fem_entries *boundaries = &model->study->boundaries;
    const int dimension = mtn_mesh_group(domain->mesh, group).dimension;
    const int64_t slots = fem_slots(domain, dimension);
    if (mtn_ok(domain->ctx) && !model->setters[dimension])
        model->setters[dimension] =
            mtn_alloc(domain->ctx, slots * boundaries->properties->count, sizeof(int32_t));
    const int64_t first = groups->starts[group], end = groups->starts[group + 1];
    for (int64_t at = first; at < end && mtn_ok(domain->ctx); at++)
        override(boundaries, which, fem_setters(model, dimension, groups->members[at]));
    return end - first;
}

static void assign_boundaries(fem_model *model, int outer) {
    const fem_domain *domain = model->domain;
    const fem_entries *boundaries = &model->study->boundaries;
    const fem_groups groups = fem_groups_create(domain, false);
    double *sizes = mtn_alloc(domain->ctx, boundaries->count, sizeof *sizes);
    mtn_tallies *sums = mtn_tallies_create(domain->ctx, boundaries->count, MTN_SUM);
    for (int b = 0; b < boundaries->count && mtn_ok(domain->ctx); b++) {
        const fem_entry *entry = &boundaries->items[b];
        groups.found[0] = outer;
        const int count = entry->everywhere ? 1 : fem_find_groups(&groups, entry->node);
        for (int g = 0; g < count; g++)
            sizes[b] += (double)apply_boundary(model, b, &groups, groups.found[g]);
        if (mtn_ok(domain->ctx))
            mtn_tally_add(&mtn_tallies_of(sums, 0)[b], 1, &sizes[b]);
    }
    mtn_tallies_reduce(sums, sizes);
    mtn_tallies_destroy(sums);
    for (int b = 0; b < boundaries->count && mtn_ok(domain->ctx); b++)
        if (sizes[b] == 0)
            mtn_yaml_refuse(domain->ctx, boundaries->items[b].node,
                            "the boundary \"%s\" has no elements on the cells of %s",
                            boundaries->items[b].node->key, domain->path);
    mtn_free(domain->ctx, sizes);
    fem_groups_destroy(&groups);
}

typedef struct {
    const fem_model *model;
    int property;
    mtn_tallies *sums; /* by boundary */
} measuring;

/* A point counts as 1. */
static void measure_sides(const mtn_element_batch *batch, void *user) {
    const measuring *job = user;
    const int dimension = mtn_shape_dimension(batch->shape);
    fem_elements sides = fem_elements_of(batch, 1);
    sides.setting = job->model->study->setting;
    mtn_tally *sums = mtn_tallies_of(job->sums, batch->thread);
    FEM_FOR_QUADRATURE(&sides, MTN_DEFAULT_DEGREE, at)
        for (int e = 0; e < at->count; e++) {
            const int32_t setter =
                fem_setters(job->model, dimension, batch->elements[at->index[e]])[job->property];
            if (setter)
                mtn_tally_add(&sums[setter - 1], 1, dimension ? &at->weight[e] : &(double){1});
        }
}

static void spread_totals(const fem_model *model, int property) {
    const fem_domain *domain = model->domain;
    const fem_entries *boundaries = &model->study->boundaries;
    measuring job = {model, property, mtn_tallies_create(domain->ctx, boundaries->count, MTN_SUM)};
    double *measures = mtn_alloc(domain->ctx, boundaries->count, sizeof *measures);
    for (int dimension = 0; dimension < domain->dimension; dimension++)
        if (model->setters[dimension])
            fem_for_elements(domain, dimension, measure_sides, &job, (fem_uses){.reductions = 0});
    mtn_tallies_reduce(job.sums, measures);
    mtn_tallies_destroy(job.sums);
    for (int b = 0; b < boundaries->count && mtn_ok(domain->ctx); b++) {
        fem_expression *total = &boundaries->items[b].values[property];
        total->measure = measures[b];
        if (total->node && !(measures[b] > 0))
            mtn_yaml_refuse(domain->ctx, total->node,
                            "the %s on \"%s\" has nothing to act on: later boundaries replace all "
                            "of it%s",
                            total->name, boundaries->items[b].node->key,
                            model->study->setting->axisymmetric ? ", or it lies along the axis"
                                                                : "");
    }
    mtn_free(domain->ctx, measures);
}

static void read_temperatures(const fem_model *model) {
    fem_setting *setting = model->study->setting;
    mtn_layout *nodes = mtn_mesh_nodes(model->domain->mesh);
    mtn_field *field = mtn_field_create(nodes, "temperature", MTN_DOUBLE, 1);
    mtn_field_read_result(setting->temperature.result, NULL, field);
    double *values = mtn_alloc(setting->ctx, mtn_layout_slots(nodes), sizeof *values);
    if (values)
        setting->nodal_temperatures =
            memcpy(values, mtn_field_view(field), (size_t)mtn_layout_slots(nodes) * sizeof *values);
    mtn_field_destroy(field);
}

fem_model fem_model_create(const fem_case *study, const fem_domain *domain) {
    const fem_physics *physics = study->physics;
    fem_model model = {.study = study, .domain = domain};
    if (study->scale != 1) {
        mtn_field_scale(mtn_mesh_coordinates(domain->mesh), study->scale);
        mtn_field_update_ghosts(mtn_mesh_coordinates(domain->mesh));
    }
    fem_check_geometry(study, domain);
    const bool starred = study->boundaries.count > 0 && study->boundaries.items[0].everywhere;
    const int outer = starred ? mtn_mesh_outer_boundary(domain->mesh) : 0;
    assign_materials(&model);
    assign_boundaries(&model, outer);
    if (physics->stress && mtn_ok(domain->ctx))
        fem_check_normals(&model);
    for (int p = 0; p < physics->boundary.count; p++)
        if (physics->boundary.items[p].form == FEM_TOTAL && fem_any_has(&study->boundaries, p))
            spread_totals(&model, p);
    fem_find_holders(&model);
    model.solution = fem_create_vector(&model, physics->unknown);
    fem_set_held(&model, model.solution);
    if (study->nonlinear)
        study->setting->solution = model.solution;
    if (study->setting->temperature.result)
        read_temperatures(&model);
    if (physics->stress)
        fem_check_temperatures(&model, true);
    return model;
}
