/* Free vibration: K x = omega^2 M x, with x . M x = 1. */
#include "modes.h"

#include "results/probes.h"
#include "system.h"
#include "text.h"

/* Of a shape. A frequency's error is about its square. Rounding in the motions that nothing resists
 * leaves the other shapes no better than the second. */
static const double TOLERANCE = 1e-4, LEAST_TOLERANCE = 1e-6;

/* The parts of a frequency that rounding may change, with a warning and at most. */
static const double TRUSTED_ROUNDING = 0.005, MOST_ROUNDING = 0.05;

typedef struct {
    int count;
    double *squares, *roundings; /* of omega */
    mtn_field **shapes;
} spectrum;

/* The numbers have one width, so that a viewer lists the shapes in order. */
static mtn_field *create_shape(const fem_model *model, int mode, int components) {
    const int digits = 1 + (int)log10(model->study->modes + 0.5);
    return mtn_field_create(mtn_mesh_nodes(model->domain->mesh),
                            fem_format(model->domain->ctx, "mode_%0*d", digits, mode + 1),
                            MTN_DOUBLE, components);
}

static void find_modes(const fem_model *model, spectrum *found) {
    const fem_case *study = model->study;
    mtn_context *ctx = model->domain->ctx;
    for (int k = 0; k < study->modes; k++)
        found->shapes[k] = create_shape(model, k, study->physics->components);
    mtn_matrix *stiffness = fem_held_stiffness(model), *mass = fem_held_mass(model);
    int64_t iterations = 0;
    const double asked = study->tolerance > 0 ? study->tolerance : TOLERANCE;
    const mtn_eigen_desc settings =
        MTN_EIGEN(.tolerance = fmax(asked, LEAST_TOLERANCE),
                  .coordinates = mtn_mesh_coordinates(model->domain->mesh),
                  .iterations = &iterations, .roundings = found->roundings);
    mtn_operator *a = mtn_matrix_operator(stiffness), *b = mtn_matrix_operator(mass);
    found->count = mtn_eigen_solve(a, b, study->modes, found->squares, found->shapes, &settings);
    mtn_operator_destroy(b);
    mtn_operator_destroy(a);
    mtn_matrix_destroy(mass);
    mtn_matrix_destroy(stiffness);
    mtn_report_int(ctx, "iterations", iterations);
    if (mtn_ok(ctx) && found->count < study->modes)
        mtn_yaml_refuse(ctx, mtn_yaml_find(study->root, "modes"),
                        "the mesh has only %d free unknowns, and so no more modes; ask for fewer, "
                        "or use smaller cells",
                        found->count);
}

/* Where rounding hides the lowest modes of a slender body, it also shows in the next. */
static void check_rounding(mtn_context *ctx, const spectrum *found) {
    static const char cure[] = "the body is too slender, or its materials too unlike, for cells "
                               "this small; use longer cells, or a shorter body";
    int first = 0;
    while (first < found->count && found->squares[first] == 0)
        first++;
    if (first == found->count) {
        mtn_warn(ctx, "every frequency is 0, as of a body that is free to move; ask for more "
                      "modes, or hold it");
        return;
    }
    const double error = found->roundings[first] / found->squares[first] / 2;
    if (!(error > 0 && error <= MOST_ROUNDING))
        mtn_fail(ctx, MTN_FAILED, "rounding hides the lowest frequencies: %s", cure);
    else if (error > TRUSTED_ROUNDING)
        mtn_warn(ctx, "rounding may change frequency %d by %.1f%%: %s", first + 1, 100 * error,
                 cure);
}

static void add_third_axis(const mtn_range *nodes, void *user) {
    (void)user;
    for (int64_t node = nodes->first; node < nodes->end; node++)
        for (int i = 0; i < 3; i++)
            nodes->out[0][3 * node + i] = i < 2 ? nodes->in[0][2 * node + i] : 0;
}

static void present(const fem_model *model, mtn_probes *probes, const spectrum *found) {
    json_t *frequencies = json_array();
    for (int k = 0; k < found->count; k++) {
        const double frequency = sqrt(found->squares[k]) / (2 * acos(-1));
        json_array_append_new(frequencies, fem_json_values(1, &frequency));
        mtn_field *shape = found->shapes[k];
        if (model->study->physics->components == 2) {
            found->shapes[k] = create_shape(model, k, 3);
            fem_for_nodes(model->domain, add_third_axis, NULL,
                          (fem_uses){{shape}, .updates = {found->shapes[k]}});
            mtn_field_destroy(shape);
        }
        mtn_field_name_components(found->shapes[k], FEM_AXES);
    }
    fem_report(model->domain->ctx, "frequencies", frequencies);
    if (probes)
        fem_report_shapes_at_probes(model, probes, found->count, found->shapes);
    mtn_field_write_result(found->count, found->shapes);
}

void fem_solve_modes(const fem_model *model, mtn_probes *probes) {
    mtn_context *ctx = model->domain->ctx;
    const int count = model->study->modes;
    spectrum found = {0, mtn_alloc(ctx, count, sizeof(double)),
                      mtn_alloc(ctx, count, sizeof(double)),
                      mtn_alloc(ctx, count, sizeof(mtn_field *))};
    if (mtn_ok(ctx))
        find_modes(model, &found);
    if (mtn_ok(ctx))
        check_rounding(ctx, &found);
    if (mtn_ok(ctx))
        present(model, probes, &found);
}
