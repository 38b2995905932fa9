/* Results and snapshots: a file for each container that has tracked fields, in a run's index if one
 * has its name. */
#include "run.h"

#include <muntin/files.h>

static int64_t value_bytes(const mtn_run_output *output) {
    int64_t bytes = 0;
    for (int k = 0; k < output->count; k++)
        bytes += output->fields[k]->layout->total * (int64_t)output->fields[k]->entry_size;
    return bytes;
}

static bool is_table(const mtn_run_output *output, const char *path) {
    return mtn_presenter_of(output->fields[0]->layout)->write_table && mtn_has_suffix(path, ".csv");
}

/* A table also has the ids and the positions, and a row of names. */
static int64_t table_bytes(const mtn_run_output *output) {
    enum { LONGEST_NUMBER = sizeof "-1.2345678901234567e-308," - 1 };
    const mtn_layout *layout = output->fields[0]->layout;
    const mtn_field *positions = mtn_layout_geometry(layout).positions;
    int64_t columns = 1 + positions->entry.components;
    for (int k = 0; k < output->count; k++)
        if (output->fields[k] != positions)
            columns += output->fields[k]->entry.components;
    return (layout->total + 1) * columns * LONGEST_NUMBER;
}

static void try_result(mtn_context *ctx, const mtn_run_output *output, const char *writer) {
    const bool table = is_table(output, output->path);
    if (!table)
        mtn_check_suffix(ctx, output->path, "the result", MTN_HDF5_SUFFIXES);
    mtn_try_output(ctx, output->path, writer, table ? table_bytes(output) : value_bytes(output));
}

/* A bare number, as in heat-2.vtkhdf, could be the name of another run's result. */
void mtn_outputs_prepare(mtn_run *run) {
    mtn_context *ctx = run->ctx;
    const char *path = mtn_output_path(ctx);
    const char *first_stem = path ? mtn_path_stem(ctx, path) : mtn_program_name(ctx);
    for (int k = 0; k < run->output_count && mtn_ok(ctx); k++) {
        mtn_run_output *output = &run->outputs[k];
        const char *stem = k ? mtn_format(ctx, "%s.container%d", first_stem, k + 1) : first_stem;
        if (path && stem) {
            const bool suits = mtn_has_suffix(path, MTN_HDF5_SUFFIXES) || is_table(output, path);
            output->path =
                k ? mtn_format(ctx, "%s%s", stem, suits ? mtn_format_suffix(path) : ".vtkhdf")
                  : path;
        }
        if (output->path)
            try_result(ctx, output, k ? "a further file of --output" : "--output");
        if (mtn_run_has_snapshots(run))
            output->snapshots = mtn_run_snapshots(run, stem, value_bytes(output));
    }
}

void mtn_field_write(const char *path, int count, mtn_field *const *fields) {
    mtn_context *ctx = count > 0 ? mtn_field_context(fields[0]) : NULL;
    MTN_COLLECTIVE(ctx);
    if (!ctx || !mtn_ok(ctx) || !mtn_check_file_name(ctx, __func__, path))
        return;
    mtn_xdmf_index *series = mtn_series_index_for(ctx, path);
    mtn_write_fields(path, series, count, fields);
    for (mtn_run *run = ctx->runs; series && run; run = run->older)
        if (run->has_begun)
            mtn_series_write_indexes(run, run->phase == MTN_RUN_OVER);
}

static uint64_t write_result(mtn_context *ctx, const char *path, int count,
                             mtn_field *const *fields) {
    mtn_xdmf_index *series = path ? mtn_series_index_for(ctx, path) : NULL;
    const uint64_t digest = mtn_write_result(path, series, count, fields);
    if (series)
        mtn_xdmf_index_write(series);
    return digest;
}

void mtn_field_write_result(int count, mtn_field *const *fields) {
    mtn_context *ctx = count > 0 ? mtn_field_context(fields[0]) : NULL;
    MTN_COLLECTIVE(ctx);
    if (mtn_ok(ctx))
        mtn_report_result(ctx, write_result(ctx, mtn_output_path(ctx), count, fields));
}

void mtn_outputs_write_snapshots(const mtn_run *run) {
    for (int k = 0; k < run->output_count; k++) {
        const mtn_run_output *output = &run->outputs[k];
        const bool lacking = !mtn_series_has_this_step(output->snapshots);
        const char *path = lacking ? mtn_series_path(output->snapshots) : NULL;
        if (path)
            mtn_field_write(path, output->count, output->fields);
    }
}

/* Odd weights lose no bit of a digest, and tell two containers with the same names apart. */
void mtn_outputs_write_results(const mtn_run *run) {
    uint64_t digest = 0;
    for (int k = 0; k < run->output_count && mtn_ok(run->ctx); k++) {
        const mtn_run_output *output = &run->outputs[k];
        digest += (2 * (uint64_t)k + 1) *
                  write_result(run->ctx, output->path, output->count, output->fields);
    }
    if (run->output_count > 0)
        mtn_report_result(run->ctx, digest);
}
