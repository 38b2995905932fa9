/* An adaptive grid's fields and their sides. */
#include "adaptive.h"

static mtn_adaptive_details *make_details(const mtn_adaptive *grid,
                                          const mtn_grid_field_desc *desc) {
    mtn_context *ctx = grid->layout.ctx;
    const size_t sides = MTN_SIDES * (size_t)mtn_max(desc->components, 0);
    mtn_adaptive_details *details =
        mtn_alloc(ctx, 1, sizeof *details + sides * sizeof(mtn_boundary));
    if (!details)
        return NULL;
    if (mtn_sides_of_field(ctx, grid->dimension, desc, grid->coarsest.sides, details->sides) !=
        grid->periodic)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "field \"%s\" must be periodic along the same axes as its adaptive grid",
                 desc->name);
    details->patch = (mtn_patch){.dimension = grid->dimension,
                                 .halo = grid->coarsest.halo,
                                 .periodic = grid->periodic,
                                 .wrapped = grid->periodic,
                                 .entry = {desc->type, desc->components},
                                 .sides = details->sides};
    return details;
}

mtn_adaptive_details *mtn_adaptive_details_of(mtn_adaptive *grid, mtn_field *field,
                                              const char *call) {
    if (grid && (!field || field->layout != &grid->layout))
        mtn_fail(grid->layout.ctx, MTN_FAILED, "%s: field \"%s\" is not on this adaptive grid",
                 call, field ? field->name : "NULL");
    if (!grid || !field || !mtn_ok(grid->layout.ctx))
        return NULL;
    if (!field->details) /* it was made on the layout, and has the grid's sides */
        field->details =
            make_details(grid, &(mtn_grid_field_desc){.name = field->name,
                                                      .type = field->entry.type,
                                                      .components = field->entry.components});
    return field->details;
}

mtn_field *mtn_adaptive_field_create(mtn_adaptive *grid, const mtn_grid_field_desc *desc) {
    mtn_grid_field_desc wanted;
    if (!grid || !mtn_desc_copy(grid->layout.ctx, &wanted, sizeof wanted, desc))
        return NULL;
    wanted.name = wanted.name ? wanted.name : "";
    wanted.components = wanted.components ? wanted.components : 1;
    if (wanted.location != MTN_CENTERS)
        mtn_fail(grid->layout.ctx, MTN_BAD_INPUT,
                 "an adaptive grid has no face-centred fields, nor any at corners, such as \"%s\"; "
                 "for fluxes, use mtn_adaptive_flux_loop",
                 wanted.name);
    mtn_field *field = mtn_field_create(&grid->layout, wanted.name, wanted.type, wanted.components);
    if (field)
        field->details = make_details(grid, &wanted);
    return mtn_ok(grid->layout.ctx) ? field : NULL;
}

mtn_field *mtn_adaptive_field(mtn_adaptive *grid, const char *name) {
    const mtn_grid_field_desc desc = MTN_GRID_FIELD(.name = name);
    return mtn_adaptive_field_create(grid, &desc);
}

void mtn_adaptive_fill(mtn_adaptive *grid, mtn_field *field,
                       double (*value)(const double x[3], void *user), void *user) {
    mtn_fill_by(mtn_adaptive_loop(grid, mtn_fill_box, NULL),
                (mtn_filling){field, .value = value, .user = user}, __func__);
}

void mtn_adaptive_fill_components(mtn_adaptive *grid, mtn_field *field,
                                  void (*values)(const double x[3], double *values, void *user),
                                  void *user) {
    mtn_fill_by(mtn_adaptive_loop(grid, mtn_fill_box, NULL),
                (mtn_filling){field, .values = values, .user = user}, __func__);
}

typedef struct {
    const mtn_field *field;
    int component;
} integrand;

static void take_values(const mtn_box *box, void *user) {
    const integrand *of = user;
    const int64_t width = of->field->entry.components;
    MTN_FOR_CELLS(box, c) {
        double *term = &box->terms[0][c];
        *term = *mtn_field_as_doubles(of->field, c * width + of->component, 1, term);
    }
}

double mtn_adaptive_integral(mtn_adaptive *grid, mtn_field *field, int component) {
    integrand of = {field, component};
    mtn_loop *loop = mtn_adaptive_loop(grid, take_values, &of);
    mtn_loop_declare(loop, (mtn_use){field, .read = true}, __func__);
    if (loop && field && (component < 0 || component >= field->entry.components))
        mtn_fail(loop->ctx, MTN_FAILED, "%s: field \"%s\" has no component %d", __func__,
                 field->name, component);
    if (loop)
        loop->checked = false;
    mtn_loop_integrates(loop);
    const double integral = mtn_loop_evaluate(loop, MTN_SUM);
    mtn_loop_destroy(loop);
    return integral;
}
