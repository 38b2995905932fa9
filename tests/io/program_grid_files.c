/* Writes one field of a grid: x + 100 y + 10000 z in every component, or what a file holds. */
#include <muntin.h>

static double height(const double x[3], void *user) {
    const int64_t *size = user;
    return x[0] + (size[1] ? 100 * x[1] : 0) + (size[2] ? 10000 * x[2] : 0);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    mtn_grid_desc box = MTN_GRID(.boundary = MTN_EVEN);
    static const char *const sizes[] = {"nx", "ny", "nz"};
    for (int axis = 0; axis < 3; axis++) {
        box.size[axis] = mtn_option_int(ctx, sizes[axis], 0, "cells");
        box.lower[axis] = box.size[axis] ? axis + 1 : 0;
        box.upper[axis] = box.lower[axis] + 4 * (double)box.size[axis];
    }
    if (mtn_option_flag(ctx, "periodic", "on every side"))
        box.boundary = MTN_PERIODIC;
    mtn_grid_field_desc wanted = MTN_GRID_FIELD(.name = "u%");
    wanted.location = (mtn_location)mtn_option_int(ctx, "location", 0, "as a bit mask");
    wanted.components = (int)mtn_option_int(ctx, "components", 1, "of each point");
    wanted.type = (mtn_type)mtn_option_choice(ctx, "type", "double|float|int32|int64|byte", 0, "");
    const char *input = mtn_option_file(ctx, "input", NULL, "the dataset to read");
    mtn_grid *grid = mtn_grid_create(ctx, &box);
    mtn_field *field = mtn_grid_field_create(grid, &wanted);
    if (input)
        mtn_field_read(input, field);
    else
        mtn_grid_fill(grid, field, height, box.size);
    mtn_field_write_result(1, &field);
    return mtn_finish(ctx);
}
