/* Writes fields of an adaptive grid whose cells are 4 wide at first, from the corner (1, 2, 3). */
#include <muntin.h>

static int dimension;

/* The mean over any cell is the value at its centre. */
static void heights(const double x[3], double *values, void *user) {
    (void)user;
    values[0] = x[0] + (dimension > 1 ? 100 * x[1] : 0) + (dimension > 2 ? 10000 * x[2] : 0);
    values[1] = -x[0];
}

static double abscissa(const double x[3], void *user) {
    (void)user;
    return x[0];
}

static double twice(const double x[3], void *user) {
    return 2 * abscissa(x, user);
}

static void tag_near_corner(const mtn_box *box, void *user) {
    const double reach = *(const double *)user;
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        box->terms[0][c] = (double)(i + j + k) * box->spacing[0] < reach;
    }
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    dimension = (int)mtn_option_int(ctx, "dimension", 2, "of the grid");
    double reach = mtn_option_real(ctx, "reach", 1, "of the refined corner");
    const char *input = mtn_option_file(ctx, "input", NULL, "a dataset to read");
    mtn_grid_desc box = MTN_GRID(.boundary = MTN_EVEN);
    mtn_adaptive_desc tree = MTN_ADAPTIVE(.levels = 4, .margin = 1);
    for (int axis = 0; axis < dimension; axis++) {
        tree.block[axis] = axis == 1 ? 6 : 4;
        box.size[axis] = axis == 0 ? 12 : axis == 1 ? 12 : 4;
        box.lower[axis] = axis + 1;
        box.upper[axis] = box.lower[axis] + 4 * (double)box.size[axis];
    }
    mtn_adaptive *grid = mtn_adaptive_create(ctx, &box, &tree);
    const mtn_grid_field_desc kinds[3] = {MTN_GRID_FIELD(.name = "u%", .components = 2),
                                          MTN_GRID_FIELD(.name = "x", .type = MTN_FLOAT),
                                          MTN_GRID_FIELD(.name = "2x", .type = MTN_INT32)};
    mtn_field *fields[3];
    for (int k = 0; k < 3; k++)
        fields[k] = mtn_adaptive_field_create(grid, &kinds[k]);
    mtn_field_name_components(fields[0], "height,m/s");
    mtn_loop *tags = mtn_adaptive_loop(grid, tag_near_corner, &reach);
    for (int round = 0; round < 2; round++) /* the last level is not reached */
        mtn_adaptive_refine(grid, tags);
    mtn_adaptive_fill_components(grid, fields[0], heights, NULL);
    mtn_adaptive_fill(grid, fields[1], abscissa, NULL);
    mtn_adaptive_fill(grid, fields[2], twice, NULL);
    if (input)
        mtn_field_read(input, fields[1]);
    mtn_report(ctx, "cells", (double)mtn_adaptive_cells(grid));
    mtn_field_write_result(3, fields);
    return mtn_finish(ctx);
}
