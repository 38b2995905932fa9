/* muntin-fem: finite elements on Gmsh meshes. */
#include "commands.h"

#include <strings.h>

static const char purpose[] =
    "Finite elements on Gmsh meshes.\n"
    "  info MESH        reports a mesh's size, measure and groups\n"
    "  solve CASE.yaml  finds temperatures, stresses or modes, for a case such as\n\n"
    "    mesh: bracket.msh\n"
    "    physics: elasticity\n"
    "    material: {young: 210e9, poisson: 0.3}\n"
    "    boundaries: {bolts: {fixed: true}, seat: {pressure: 1e6}}\n"
    "    probes: {tip: [0.6, 0.2, 0]}\n\n"
    "docs/cases.md describes every key.";

static void declare_options(mtn_context *ctx, fem_request *request) {
    request->mesh_path = mtn_option_file(ctx, "mesh", NULL, "solve on this mesh, not the case's");
    request->refine = mtn_option_int(ctx, "refine", 0, "halve every edge this many times");
    request->export_prefix = mtn_option_text(ctx, "export-system", NULL,
                                             "write the system as TEXT_A.mtx and TEXT_b.mtx");
    request->end = mtn_option_real(ctx, "time", 0, "if given, end at this time, not the case's");
    request->steps = mtn_option_int(ctx, "steps", 0, "if given, stop after this many steps in all");
    mtn_option_mark_control(ctx, "steps");
    request->log_path =
        mtn_option_file(ctx, "log", NULL, "write the probes at every step to this CSV file");
    mtn_option_mark_control(ctx, "log");
    mtn_option_run_controls(ctx);
    if (request->end < 0 || request->steps < 0)
        mtn_option_refuse(ctx, request->end < 0 ? "time" : "steps", "must not be negative");
    if (!mtn_option_given(ctx, "steps"))
        request->steps = MTN_ENDLESS;
}

int main(int argc, char **argv) {
    const mtn_program_desc program = MTN_PROGRAM(.purpose = purpose);
    mtn_context *ctx = mtn_start_program(&argc, &argv, &program);
    fem_request request;
    declare_options(ctx, &request);
    const char *command = mtn_argument(ctx, "COMMAND", "info or solve");
    const char *file = mtn_argument(ctx, "FILE", "the mesh for info, or the case for solve");
    mtn_option_mark_control(
        ctx, "FILE"); /* physics/transient.c knows which parts of a case may change */
    request.case_path = file;
    if (!mtn_options_close(ctx))
        return mtn_finish(ctx);

    const char *stray = request.mesh_path       ? "mesh"
                        : request.export_prefix ? "export-system"
                                                : fem_stepping_option(ctx);
    if (strcasecmp(command, "solve") == 0)
        fem_solve(ctx, &request);
    else if (strcasecmp(command, "info") != 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "unknown command \"%s\"; use info or solve", command);
    else if (stray)
        mtn_fail(ctx, MTN_BAD_INPUT, "--%s goes with solve, not with info", stray);
    else
        fem_info(ctx, file, request.refine);
    return mtn_finish(ctx);
}
