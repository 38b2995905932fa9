/* muntin-fem: finite elements on Gmsh meshes. */
#include "commands.h"

#include <strings.h>

static const char purpose[] =
    "Finite elements on Gmsh meshes.\n"
    "  info MESH        reports a mesh's size, measure and groups\n"
    "  solve CASE.yaml  solves steady heat conduction, for a case such as\n\n"
    "    mesh: plate.msh\n"
    "    material: {conductivity: 52}\n"
    "    boundaries: {hot: {temperature: 100}, cooled: {film: 750, ambient: 0}}\n"
    "    probes: {corner: [0.6, 0.2]}\n\n"
    "docs/fem.md describes every key.";

int main(int argc, char **argv) {
    const mtn_program_desc program = MTN_PROGRAM(.purpose = purpose);
    mtn_context *ctx = mtn_start_program(&argc, &argv, &program);
    const char *mesh = mtn_option_file(ctx, "mesh", NULL, "solve on this mesh, not the case's");
    const int64_t refine = mtn_option_int(ctx, "refine", 0, "halve every edge this many times");
    const char *prefix = mtn_option_text(ctx, "export-system", NULL,
                                         "write the system as TEXT_A.mtx and TEXT_b.mtx");
    const char *command = mtn_argument(ctx, "COMMAND", "info or solve");
    const char *file = mtn_argument(ctx, "FILE", "the mesh for info, or the case for solve");
    if (!mtn_options_close(ctx))
        return mtn_finish(ctx);

    if (strcasecmp(command, "solve") == 0)
        fem_solve(ctx, file, mesh, refine, prefix);
    else if (strcasecmp(command, "info") != 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "unknown command \"%s\"; use info or solve", command);
    else if (mesh || prefix)
        mtn_fail(ctx, MTN_BAD_INPUT, "--%s goes with solve, not with info",
                 mesh ? "mesh" : "export-system");
    else
        fem_info(ctx, file, refine);
    return mtn_finish(ctx);
}
