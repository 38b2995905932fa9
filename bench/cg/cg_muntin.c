/* Times CG, with its set-up, on a system from problems/convert.py. */
#include "bench.h"
#include <muntin.h>

static const double TOLERANCE = 1e-8;

typedef struct {
    mtn_matrix *matrix;
    mtn_field *b, *u, *coordinates;
} linear_system;

/* Reads 8-byte words into memory that is NULL only after an error. */
static void *fill(mtn_context *ctx, FILE *file, void *words, int64_t count) {
    if (words && fread(words, 8, (size_t)count, file) != (size_t)count)
        mtn_fail(ctx, MTN_BAD_INPUT, "the system's file is cut short; remove its folder");
    return words;
}

static void *take(mtn_context *ctx, FILE *file, int64_t count) {
    return fill(ctx, file, mtn_alloc(ctx, count, 8), count);
}

static linear_system read_system(mtn_context *ctx, FILE *file) {
    struct {
        int64_t components, owned, slots, entries;
    } size = {0};
    fill(ctx, file, &size, 4);
    const int components = (int)size.components;
    int64_t *ids = take(ctx, file, size.slots), *offsets = take(ctx, file, size.owned + 1);
    int64_t *columns = take(ctx, file, size.entries);
    double *values = take(ctx, file, size.entries * components * components);
    if (!mtn_ok(ctx))
        return (linear_system){0};
    mtn_layout *nodes =
        mtn_layout_create(ctx, size.owned, ids, size.slots - size.owned, ids + size.owned);
    const mtn_matrix_desc rows = MTN_MATRIX(.components = components, .offsets = offsets,
                                            .columns = columns, .values = values);
    linear_system loaded = {.matrix = mtn_matrix_create(nodes, &rows)};
    mtn_free(ctx, values);
    mtn_free(ctx, columns);
    mtn_free(ctx, offsets);
    mtn_free(ctx, ids);
    loaded.u = mtn_field_create(nodes, "u", MTN_DOUBLE, components);
    loaded.b = mtn_field_create(nodes, "b", MTN_DOUBLE, components);
    fill(ctx, file, mtn_field_data(loaded.b), size.owned * components);
    if (components > 1) {
        loaded.coordinates = mtn_field_create(nodes, "coordinates", MTN_DOUBLE, 3);
        fill(ctx, file, mtn_field_data(loaded.coordinates), size.owned * 3);
    }
    return loaded;
}

static linear_system load(mtn_context *ctx, const char *folder) {
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%d.muntin", folder, mtn_rank(ctx));
    FILE *file = fopen(path, "rb");
    if (!file) {
        mtn_fail(ctx, MTN_BAD_INPUT, "cannot open %s; a system is split for 2 ranks", path);
        return (linear_system){0};
    }
    const linear_system loaded = read_system(ctx, file);
    fclose(file);
    return loaded;
}

static void time_solve(mtn_context *ctx, linear_system job, mtn_preconditioner preconditioner) {
    const mtn_solver_desc desc = MTN_SOLVER(.tolerance = TOLERANCE, .coordinates = job.coordinates,
                                            .preconditioner = preconditioner);
    const double start = bench_now();
    mtn_solver *solver = mtn_solver_create(job.matrix, &desc);
    mtn_solver_solve(solver, job.b, job.u);
    if (!(mtn_solver_residual(solver) <= TOLERANCE))
        mtn_fail(ctx, MTN_FAILED, "no solution: %s", mtn_solver_outcome(solver));
    if (!mtn_agree(ctx))
        return;
    const double seconds = bench_since(start), energy = mtn_field_dot(job.b, job.u);
    bench_print("time", seconds, energy);
    bench_print("memory", bench_peak_megabytes(), energy);
    mtn_report_int(ctx, "iterations", mtn_solver_iterations(solver));
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int choice = mtn_option_choice(ctx, "preconditioner", "multigrid|jacobi", 0, "of CG");
    const char *folder = mtn_argument(ctx, "FOLDER", "a system that bench/run has kept");
    const linear_system job = mtn_ok(ctx) ? load(ctx, folder) : (linear_system){0};
    if (mtn_agree(ctx))
        time_solve(ctx, job, choice == 0 ? MTN_MULTIGRID : MTN_JACOBI);
    return mtn_finish(ctx);
}
