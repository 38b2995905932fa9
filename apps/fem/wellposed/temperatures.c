/* Compares a model's temperatures with absolute zero, and with the ends of its tables. */
#include "checks.h"

#include "text.h"

/* How far cells may undershoot, as a part of the hottest absolute temperature: where the solution
 * is smooth, and beside a sudden change. */
static const double UNDERSHOOT = 0.01, SUDDEN_UNDERSHOOT = 0.3;

/* A table may be left by this part of its span unremarked. */
static const double MARGIN = 0.02;

static void check_absolute_zero(const fem_model *model, bool settled) {
    const fem_setting *setting = model->study->setting;
    const double zero = setting->absolute_zero;
    double low, high;
    mtn_field_bounds(model->solution, &low, &high);
    if (!(low < zero - (settled ? UNDERSHOOT : SUDDEN_UNDERSHOOT) * fmax(high - zero, 0)))
        return;
    const mtn_layout *nodes = mtn_field_layout(model->solution);
    const double *values = mtn_field_view(model->solution);
    const double *x = mtn_field_view(mtn_mesh_coordinates(model->domain->mesh));
    double first = INFINITY;
    for (int64_t node = 0; node < mtn_layout_owned(nodes); node++)
        first = values[node] == low ? fmin(first, (double)mtn_layout_id(nodes, node)) : first;
    fem_least(setting->ctx, 1, &first);
    for (int64_t node = 0; node < mtn_layout_owned(nodes); node++)
        if ((double)mtn_layout_id(nodes, node) == first)
            mtn_yaml_refuse(
                setting->ctx, mtn_yaml_find(model->study->root, "radiation"),
                "the temperature is %g at (%g, %g, %g)%s, which is below absolute zero "
                "(%g); check absolute_zero, and any flux or source that takes heat out",
                low, x[3 * node], x[3 * node + 1], x[3 * node + 2],
                setting->transient ? fem_format(setting->ctx, " when t is %g", setting->time) : "",
                zero);
    mtn_agree(setting->ctx);
}

static bool is_watched(const fem_expression *value) {
    return value->table && value->table->variable == FEM_HEAT_LEVEL && !value->table->overrun;
}

static void note_table(const fem_expression *value, const fem_property *property, void *any) {
    (void)property;
    *(bool *)any |= is_watched(value);
}

/* Widens a range, which is the least T and the least of -T, by an element's nodes. */
static void widen(const fem_model *model, int dimension, int64_t slot, double range[2]) {
    const fem_setting *setting = model->study->setting;
    const double *nodal = fem_nodal_temperatures(setting);
    const double *x = mtn_field_view(mtn_mesh_coordinates(model->domain->mesh));
    int64_t nodes[MTN_MOST_ELEMENT_NODES];
    const mtn_shape shape = mtn_mesh_element(model->domain->mesh, dimension, slot, nodes);
    for (int n = mtn_shape_nodes(shape); n-- > 0;) {
        const double value =
            nodal ? nodal[nodes[n]] : fem_value_at(&setting->temperature, 0, &x[3 * nodes[n]]);
        range[0] = fmin(range[0], value);
        range[1] = fmin(range[1], -value);
    }
}

static void warn_if_overrun(const fem_expression *value, const double range[2]) {
    fem_table *table = value->table;
    const double first = table->knots[0], last = table->knots[table->count - 1];
    const double below = first - range[0], above = -range[1] - last;
    table->overrun = fmax(below, above) > MARGIN * (last - first);
    if (table->overrun)
        mtn_warn(value->setting->ctx,
                 "%s:%d: T reaches %g, but the table of %s runs from %g to %g, so its %s value is "
                 "used beyond that; add a row",
                 value->node->file, value->node->line, below > above ? range[0] : -range[1],
                 value->name, first, last, below > above ? "first" : "last");
}

static void check_entry(const fem_entries *entries, int which, const double range[2]) {
    for (int p = 0; p < entries->properties->count; p++) {
        const fem_expression *value = &entries->items[which].values[p];
        for (int k = 0; k == 0 || k < value->part_count; k++)
            if (is_watched(fem_part(value, k)))
                warn_if_overrun(fem_part(value, k), range);
    }
}

static void check_tables(const fem_model *model) {
    const fem_domain *domain = model->domain;
    const fem_entries *materials = &model->study->materials,
                      *boundaries = &model->study->boundaries;
    const int count = materials->count + boundaries->count;
    double(*ranges)[2] = mtn_alloc(domain->ctx, count, sizeof *ranges);
    if (!ranges)
        return;
    for (int i = 0; i < count; i++)
        ranges[i][0] = ranges[i][1] = INFINITY;
    for (int64_t cell = fem_slots(domain, domain->dimension); cell-- > 0;)
        widen(model, domain->dimension, cell, ranges[model->materials[cell] - 1]);
    for (int d = 0; d < domain->dimension; d++)
        for (int64_t slot = model->setters[d] ? fem_slots(domain, d) : 0; slot-- > 0;)
            for (int p = 0; p < boundaries->properties->count; p++)
                if (fem_setters(model, d, slot)[p])
                    widen(model, d, slot,
                          ranges[materials->count + fem_setters(model, d, slot)[p] - 1]);
    fem_least(domain->ctx, 2 * count, (double *)ranges);
    for (int i = 0; i < count && mtn_ok(domain->ctx); i++)
        if (i < materials->count)
            check_entry(materials, i, ranges[i]);
        else
            check_entry(boundaries, i - materials->count, ranges[i]);
    mtn_free(domain->ctx, ranges);
}

void fem_check_temperatures(const fem_model *model, bool settled) {
    if (isfinite(model->study->setting->absolute_zero) && mtn_ok(model->domain->ctx))
        check_absolute_zero(model, settled);
    bool any = false;
    fem_case_visit(model->study, note_table, &any);
    if (!any)
        return;
    mtn_field_update_ghosts(model->solution);
    check_tables(model);
}
