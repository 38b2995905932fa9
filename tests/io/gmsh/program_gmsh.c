/* Reads a Gmsh file, and reports sums that any wrong node, element or group would change. */
#include <locale.h>
#include <muntin.h>
#include <stdio.h>

static double total_of(mtn_context *ctx, const mtn_tally *tally) {
    double total = 0;
    mtn_tally_reduce(ctx, 1, tally, &total);
    return total;
}

static double sum_nodes(mtn_context *ctx, mtn_mesh *mesh) {
    const double *x = mtn_field_data(mtn_mesh_coordinates(mesh));
    mtn_tally sum = MTN_TALLY(MTN_SUM);
    for (int64_t n = 0; n < mtn_layout_owned(mtn_mesh_nodes(mesh)); n++, x += 3) {
        const double term = (double)mtn_mesh_node_tag(mesh, n) * (x[0] + 2 * x[1] + 4 * x[2]);
        mtn_tally_add(&sum, 1, &term);
    }
    return total_of(ctx, &sum);
}

/* Over the elements of a group, or all those of the dimension if `group` is negative. */
static double sum_elements(mtn_context *ctx, mtn_mesh *mesh, int dimension, int group) {
    mtn_tally sum = MTN_TALLY(MTN_SUM);
    for (int64_t e = 0; e < mtn_layout_owned(mtn_mesh_elements(mesh, dimension)); e++) {
        if (group >= 0 && !mtn_mesh_in_group(mesh, group, e))
            continue;
        int64_t nodes[27];
        const int count = mtn_shape_nodes(mtn_mesh_element(mesh, dimension, e, nodes));
        double term = 0;
        for (int k = 0; k < count; k++)
            term += (double)((k + 1) * mtn_mesh_node_tag(mesh, nodes[k]));
        mtn_tally_add(&sum, 1, &term);
    }
    return total_of(ctx, &sum);
}

static void report(mtn_context *ctx, mtn_mesh *mesh) {
    const int dimension = mtn_mesh_dimension(mesh);
    mtn_layout *cells = mtn_mesh_elements(mesh, dimension);
    mtn_report_int(ctx, "dimension", dimension);
    mtn_report_int(ctx, "cells", mtn_layout_total(cells));
    mtn_report_int(ctx, "nodes", mtn_layout_total(mtn_mesh_nodes(mesh)));
    mtn_report(ctx, "node_sum", sum_nodes(ctx, mesh));
    mtn_report(ctx, "cell_sum", sum_elements(ctx, mesh, dimension, -1));
    if (mtn_layout_owned(cells) > 0)
        mtn_report_text(ctx, "shape", mtn_shape_name(mtn_mesh_element(mesh, dimension, 0, NULL)));
    for (int g = 0; g < mtn_mesh_group_count(mesh); g++) {
        const mtn_group group = mtn_mesh_group(mesh, g);
        char key[256];
        snprintf(key, sizeof key, "group %d %lld %s", group.dimension, (long long)group.tag,
                 group.name);
        mtn_report(ctx, key, sum_elements(ctx, mesh, group.dimension, g));
    }
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const char *locale = mtn_option_text(ctx, "locale", "C", "in force while reading");
    const bool partition = mtn_option_flag(ctx, "partition", "partition the mesh too");
    const char *spare = mtn_option_text(ctx, "spare", NULL, "the mesh to read if MESH is refused");
    const char *path = mtn_argument(ctx, "MESH", "a Gmsh file");
    if (mtn_options_close(ctx) && !setlocale(LC_NUMERIC, locale))
        mtn_fail(ctx, MTN_FAILED, "there is no locale %s", locale);
    mtn_mesh *mesh = mtn_mesh_read(ctx, path);
    setlocale(LC_NUMERIC, "C");
    if (!mesh && spare && mtn_error_clear(ctx))
        mesh = mtn_mesh_read(ctx, spare);
    if (partition)
        mtn_mesh_partition(mesh, NULL);
    if (mtn_agree(ctx))
        report(ctx, mesh);
    return mtn_finish(ctx);
}
