/* Describes the MPI library and the BLAS kernel that rank 0 has. */
#include "doctor.h"
#include "launch/launch.h"

#include <cblas.h>
#include <fnmatch.h>
#include <limits.h>
#include <muntin.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef OPEN_MPI
#define FOREIGN_LAUNCHER "*/@(mpiexec.hydra|mpiexec.mpich)"
#define OWN_LAUNCHER "mpiexec.openmpi"
#else
#define FOREIGN_LAUNCHER "*/@(orterun|prterun|prte|mpiexec.openmpi)"
#define OWN_LAUNCHER "mpiexec.mpich"
#endif

/* Those that choose or tune the MPI's transports. */
static const char VARIABLES[] = "@(UCX_|FI_|MPIR_CVAR_|I_MPI_|OMPI_MCA_@(btl|pml|mtl|osc))*";

/* By vector width, each with OpenBLAS's kernels for it; the first is the one to ask for. */
static const struct {
    const char *name, *kernels;
} WIDTHS[] = {
    {"SSE", "Nehalem|Prescott|Core2|Penryn|Dunnington|Atom|Nano|Opteron|Opteron_SSE3|Barcelona|"
            "Bobcat|Katmai|Northwood|Banias|Athlon|Coppermine"},
    {"AVX", "Sandybridge|Bulldozer|Piledriver|Steamroller"},
    {"AVX2", "Haswell|Zen|Excavator"},
    {"AVX-512", "SkylakeX|Cooperlake|SapphireRapids"},
};

/* A position in WIDTHS, or -1 on other architectures. */
static int width_of_cpu(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx512vl") ? 3
           : __builtin_cpu_supports("avx2")   ? 2
                                              : __builtin_cpu_supports("avx") != 0;
#else
    return -1;
#endif
}

static json_t *examine_blas(mtn_context *ctx, json_t *report) {
    const char *kernel = openblas_get_corename(), *forced = getenv("OPENBLAS_CORETYPE");
    const int widest = width_of_cpu();
    for (int width = 0; width < widest; width++)
        if (mtn_find_word(kernel, WIDTHS[width].kernels) >= 0)
            doctor_add(report, "warnings",
                       mtn_format(ctx,
                                  "OpenBLAS runs its %s kernel, for %s, on a CPU with %s, so "
                                  "dense products are slow; set OPENBLAS_CORETYPE=%s",
                                  kernel, WIDTHS[width].name, WIDTHS[widest].name,
                                  mtn_word_at(WIDTHS[widest].kernels, 0).text));
    return json_pack("{ss ss ss ss?}", "library", openblas_get_config(), "kernel", kernel, "source",
                     forced && *forced ? "OPENBLAS_CORETYPE" : "the default", "cpu_vectors",
                     widest < 0 ? NULL : WIDTHS[widest].name);
}

/* The rest of the line that starts with a label, or NULL. */
static const char *after(mtn_context *ctx, const char *text, const char *label) {
    const char *found = strstr(text, label);
    if (!found)
        return NULL;
    found += strlen(label);
    found += strspn(found, " \t");
    return mtn_format(ctx, "%.*s", (int)strcspn(found, ",\n"), found);
}

static json_t *transport_variables(mtn_context *ctx) {
    json_t *variables = json_object();
    for (char **entry = environ; *entry; entry++) {
        char *value =
            fnmatch(VARIABLES, *entry, FNM_EXTMATCH) ? NULL : mtn_format(ctx, "%s", *entry);
        const char *name = strsep(&value, "=");
        if (value)
            json_object_set_new(variables, name, mtn_json_name(value));
    }
    return variables;
}

static void examine_launcher(mtn_context *ctx, json_t *report) {
    const char *path = tool_find_program(ctx, "mpiexec");
    char target[PATH_MAX];
    if (path && realpath(path, target) && fnmatch(FOREIGN_LAUNCHER, target, FNM_EXTMATCH) == 0)
        doctor_add(report, "advice",
                   mtn_format(ctx,
                              "%s belongs to another MPI, and cannot start Muntin's "
                              "programs; use muntin run or " OWN_LAUNCHER,
                              path));
}

static json_t *examine_mpi(mtn_context *ctx, json_t *report) {
    char text[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(text, &length);
    const char *mpich = after(ctx, text, "MPICH Version:");
    const char *library = mpich ? mtn_format(ctx, "MPICH %s", mpich) : after(ctx, text, "");
    const bool automatic = ctx->transport == MTN_TRANSPORT_AUTO;
    const bool shared = automatic || ctx->transport == MTN_TRANSPORT_SHARED;
    const mtn_phrase between =
        mtn_word_at(MTN_TRANSPORTS, shared ? MTN_TRANSPORT_P2P : ctx->transport);
    examine_launcher(ctx, report);
    return json_pack("{ss? ss? so ss ss}", "library", library, "device",
                     after(ctx, text, "Device:"), "variables", transport_variables(ctx),
                     "halos_within_nodes", shared ? "shared" : between.text, "halos_between_nodes",
                     between.text);
}

void doctor_examine_software(mtn_context *ctx, json_t *report) {
    json_object_set_new(report, "mpi", examine_mpi(ctx, report));
    json_object_set_new(report, "blas", examine_blas(ctx, report));
}
