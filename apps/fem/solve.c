/* muntin-fem solve: from a case file to a result. */
#include "commands.h"
#include "probes.h"
#include "text.h"

static void export_system(mtn_context *ctx, const fem_system *system, const char *prefix) {
    mtn_write_matrix_market(fem_format(ctx, "%s_A.mtx", prefix), system->matrix);
    mtn_write_vector_market(fem_format(ctx, "%s_b.mtx", prefix), system->load);
}

static void solve_case(mtn_context *ctx, const fem_case *study, int64_t refine,
                       const char *export_prefix) {
    const fem_domain domain = fem_domain_read(ctx, study->mesh_path, refine);
    if (mtn_ok(ctx) && domain.dimension == 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s: the mesh has only points; mesh it with gmsh -2 or -3",
                 domain.path);
    mtn_partition_mesh(domain.mesh, NULL);

    mtn_region_begin(ctx, "model");
    fem_model model = fem_model_create(study, &domain);
    if (!study->physics->stress)
        fem_check_anchors(&model);
    const fem_spot *spots = fem_place_probes(&model);
    mtn_region_end(ctx);

    const fem_system system = fem_assemble(&model, 0);
    mtn_report_int(ctx, "unknowns",
                   mtn_layout_total(mtn_mesh_nodes(domain.mesh)) * study->physics->components);
    mtn_report_int(ctx, "iterations", fem_system_solve(&model, &system, model.solution, 0));

    mtn_region_begin(ctx, "results");
    const fem_results results = fem_derive_results(&model);
    fem_report_probes(&model, spots, &results);
    fem_report_reactions(&model);
    if (study->exact.node)
        fem_report_error(&model);
    mtn_region_end(ctx);

    if (export_prefix)
        export_system(ctx, &system, export_prefix);
    mtn_write_result(results.count, results.fields);
}

void fem_solve(mtn_context *ctx, const char *case_path, const char *mesh_path, int64_t refine,
               const char *export_prefix) {
    fem_case study = fem_case_read(ctx, case_path, mesh_path);
    if (mtn_agree(ctx))
        solve_case(ctx, &study, refine, export_prefix);
    fem_case_destroy(&study);
}
