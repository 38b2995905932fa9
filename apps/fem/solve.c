/* muntin-fem solve: from a case file to a result. */
#include "commands.h"
#include "physics/modes.h"
#include "physics/nonlinear.h"
#include "physics/refinement.h"
#include "physics/transient.h"
#include "results/estimate.h"
#include "results/exact_error.h"
#include "results/extrema.h"
#include "results/probes.h"
#include "results/reactions.h"
#include "text.h"
#include "wellposed/checks.h"

/* A key keeps the place where it was first set, and these are what a reader looks for first. */
static void reserve_first_places(mtn_context *ctx, const fem_case *study) {
    mtn_report_text(ctx, study->modes ? "frequencies" : "extrema", NULL);
    mtn_report_json(ctx, "probes", "{}");
    if (!study->modes)
        mtn_report_text(ctx, "reactions", NULL);
}

static void report_findings(const fem_model *model, mtn_probes *probes,
                            const fem_results *results) {
    fem_report_extrema(model, results);
    fem_report_probes(model, probes, results);
    fem_report_reactions(model);
    mtn_report_name_components(model->domain->ctx, "reactions", NULL, FEM_AXES);
    if (model->study->exact.node)
        fem_report_error(model);
}

static void solve_steady(const fem_model *model, mtn_probes *probes, const char *prefix) {
    mtn_context *ctx = model->domain->ctx;
    const char *matrix_path = prefix ? fem_format(ctx, "%s_A.mtx", prefix) : NULL;
    const char *load_path = prefix ? fem_format(ctx, "%s_b.mtx", prefix) : NULL;
    if (prefix) {
        mtn_output_check(ctx, matrix_path);
        mtn_output_check(ctx, load_path);
        fem_export_system(model, matrix_path, load_path);
    }
    if (model->study->nonlinear) {
        fem_solve_nonlinear(model);
    } else {
        fem_guess_level(model);
        fem_system system = fem_system_create(model);
        fem_assemble(model, 0, &system);
        mtn_report_int(ctx, "iterations", fem_system_solve(model, &system));
        fem_system_destroy(&system);
    }

    mtn_region_begin(ctx, "results");
    fem_results results = fem_results_create(model);
    fem_results_update(model, &results);
    fem_estimate_error(model, results.recovered, results.cell_stress);
    report_findings(model, probes, &results);
    mtn_region_end(ctx);

    fem_results_write(&results);
}

static void solve_transient(fem_model *model, mtn_probes *probes, const fem_request *request) {
    fem_results results = fem_results_create(model);
    fem_history history = {model, &results, probes, .log_path = request->log_path};
    const double time = fem_march(model, request->steps, &history);
    mtn_region_begin(model->domain->ctx, "results");
    if (time > 0) /* or else there is no rate to estimate with */
        fem_estimate_error(model, results.recovered, NULL);
    report_findings(model, probes, &results);
    mtn_region_end(model->domain->ctx);
}

static void check_model(fem_model *model) {
    const fem_domain *domain = model->domain;
    const bool elastic = model->study->physics->stress;
    mtn_field *parts =
        mtn_field_create(mtn_mesh_elements(domain->mesh, domain->dimension), "part", MTN_INT64, 1);
    mtn_mesh_parts(domain->mesh, parts);
    fem_check_touching(model, parts);
    if (elastic && !model->study->modes)
        fem_check_supports(model, parts);
    else if (!elastic && !model->study->time)
        fem_check_anchors(model);
    mtn_field_destroy(parts);
}

static void solve_case(mtn_context *ctx, const fem_case *study, const fem_request *request) {
    mtn_output_check(ctx, NULL);
    const fem_domain domain = fem_domain_read(ctx, study->mesh_path, request->refine, study->order);
    if (mtn_ok(ctx) && domain.dimension == 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s: the mesh has only points; mesh it with gmsh -2 or -3",
                 domain.path);
    mtn_mesh_partition(domain.mesh, NULL);

    mtn_region_begin(ctx, "model");
    fem_model model = fem_model_create(study, &domain);
    check_model(&model);
    mtn_probes *probes = fem_place_probes(&model);
    mtn_region_end(ctx);

    reserve_first_places(ctx, study);
    mtn_report_int(ctx, "unknowns",
                   mtn_layout_total(mtn_mesh_nodes(domain.mesh)) * study->physics->components);
    model.remainder = fem_create_vector(&model, "remainder");
    if (study->modes)
        fem_solve_modes(&model, probes);
    else if (study->time)
        solve_transient(&model, probes, request);
    else
        solve_steady(&model, probes, request->export_prefix);
    mtn_mesh_report_partition(domain.mesh, NULL);
}

const char *fem_stepping_option(const mtn_context *ctx) {
    static const char *const names[] = {"time",       "steps",   "every", "every-time",
                                        "checkpoint", "restart", "log"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
        if (mtn_option_given(ctx, names[i]))
            return names[i];
    return NULL;
}

void fem_solve(mtn_context *ctx, const fem_request *request) {
    fem_case study = fem_case_read(ctx, request->case_path, request->mesh_path);
    const char *stepping = fem_stepping_option(ctx);
    if (stepping && !study.time)
        mtn_option_refuse(ctx, stepping, "%s has no time, so it takes no steps",
                          request->case_path);
    if (request->export_prefix && study.time)
        mtn_option_refuse(ctx, "export-system", "%s has a time, and so no single system",
                          request->case_path);
    if (request->export_prefix && study.nonlinear)
        mtn_option_refuse(ctx, "export-system", "%s depends on T, and so has no single system",
                          request->case_path);
    if (request->export_prefix && study.modes)
        mtn_option_refuse(ctx, "export-system", "%s has modes, and so no single system",
                          request->case_path);
    if (request->log_path && study.probe_count == 0)
        mtn_option_refuse(ctx, "log", "%s has no probes to log; add \"probes: {NAME: [x, y, z]}\"",
                          request->case_path);
    if (mtn_option_given(ctx, "time"))
        study.end = request->end;
    if (mtn_agree(ctx))
        solve_case(ctx, &study, request);
    fem_case_destroy(&study);
}
