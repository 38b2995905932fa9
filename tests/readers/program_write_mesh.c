/* Reads a mesh of any shapes, and writes it with fields that a reader can predict. */
#include <muntin.h>

/* Each node gets x + 2y + 3z as "ramp", and (z, x, y) as "turned". */
static void write_mesh(mtn_context *ctx, mtn_mesh *mesh) {
    mtn_layout *nodes = mtn_mesh_nodes(mesh);
    mtn_field *fields[] = {mtn_field_create(nodes, "ramp", MTN_DOUBLE, 1),
                           mtn_field_create(nodes, "turned", MTN_DOUBLE, 3)};
    const double *coordinates = mtn_field_data(mtn_mesh_coordinates(mesh));
    double *ramp = mtn_field_data(fields[0]), *turned = mtn_field_data(fields[1]);
    for (int64_t node = 0; mtn_ok(ctx) && node < mtn_layout_owned(nodes); node++) {
        const double *x = coordinates + 3 * node;
        ramp[node] = x[0] + 2 * x[1] + 3 * x[2];
        for (int axis = 0; axis < 3; axis++)
            turned[3 * node + axis] = x[(axis + 2) % 3];
    }
    mtn_field_write_result(2, fields);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    write_mesh(ctx, mtn_mesh_read(ctx, mtn_argument(ctx, "MESH", "a Gmsh file")));
    return mtn_finish(ctx);
}
