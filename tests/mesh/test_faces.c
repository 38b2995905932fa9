/* Faces close their cells, agree from both sides, and give the same bits after any move. */
#include "runtime.h"
#include "shared_model.h"

#include <math.h>

static mtn_layout *cells_of(const mtn_mesh *mesh) {
    return mtn_mesh_elements(mesh, mtn_mesh_dimension(mesh));
}

static void keep_view(const mtn_cells *cells, void *user) {
    if (cells->first == 0)
        *(mtn_cells *)user = *cells;
}

/* The geometry, with the range of all owned cells. */
static mtn_cells view_of(mtn_mesh *mesh) {
    mtn_cells cells = {0};
    mtn_mesh_for_cells(mesh, keep_view, &cells, 0, NULL);
    cells.end = mtn_layout_owned(cells_of(mesh));
    return cells;
}

/* Gauss's theorem for a constant and for x, which is exact if the faces are flat. */
static void assert_closed(const mtn_cells *cells, int64_t cell, int dimension) {
    double sum[3] = {0}, divergence = 0;
    MTN_FOR_FACES(cells, cell, face)
        for (int axis = 0; axis < 3; axis++) {
            sum[axis] += face->area * face->normal[axis];
            divergence += face->area * face->normal[axis] * face->center[axis];
        }
    assert_true(fabs(sum[0]) + fabs(sum[1]) + fabs(sum[2]) < 1e-13);
    assert_true(fabs(divergence - dimension * cells->volumes[cell]) < 1e-12);
}

static void assert_mirrored(const mtn_cells *cells, int64_t cell, const mtn_face *face) {
    int found = 0;
    MTN_FOR_FACES(cells, face->neighbor, back) {
        if (back->neighbor != cell)
            continue;
        found++;
        assert_true(back->area == face->area && back->element == face->element);
        for (int axis = 0; axis < 3; axis++)
            assert_true(back->normal[axis] == -face->normal[axis] &&
                        back->center[axis] == face->center[axis]);
    }
    assert_int_equal(found, 1);
}

static void faces_close_the_cells_and_mirror_each_other_after_moves(void **state) {
    mtn_context *ctx = *state;
    const model serial = model_create(ctx, 1, 4, 100, false, 3);
    mtn_mesh *mesh = model_mesh(ctx, &serial, 2, false);
    mtn_mesh_add_faces(mesh, 2);
    const int outer = mtn_mesh_outer_boundary(mesh);
    for (int round = 0; round < 3; round++) {
        if (round > 0) /* the second leaves ranks with nothing */
            move_at_random(ctx, mesh, 5, round == 1 ? ctx->ranks : (ctx->ranks + 1) / 2);
        const mtn_cells cells = view_of(mesh);
        assert_ok(ctx);
        int64_t on_boundary = 0;
        for (int64_t cell = 0; cell < cells.end; cell++) {
            assert_closed(&cells, cell, 3);
            assert_true(fabs(cells.volumes[cell] - 1.0 / 6) < 1e-14);
            MTN_FOR_FACES(&cells, cell, face) {
                on_boundary += face->neighbor < 0;
                assert_int_equal(face->neighbor < 0,
                                 face->element >= 0 &&
                                     mtn_mesh_in_group(mesh, outer, face->element));
                if (face->neighbor >= 0)
                    assert_mirrored(&cells, cell, face);
            }
        }
        assert_int_equal(mtn_all_sum(ctx, on_boundary), 6 * 4 * 4 * 2);
    }
}

typedef struct {
    mtn_mesh *mesh;
    mtn_field *in[2], *out;
} stencil;

/* Depends on all that can be seen within two faces, and on the order of those. */
static void mix_two_layers(const mtn_cells *cells, void *user) {
    const stencil *job = user;
    const double *a = mtn_field_data(job->in[0]), *b = mtn_field_data(job->in[1]);
    double *out = mtn_field_data(job->out);
    const mtn_layout *sides = mtn_mesh_elements(job->mesh, 2);
    for (int64_t cell = cells->first; cell < cells->end; cell++)
        MTN_FOR_FACES(cells, cell, near)
            MTN_FOR_FACES(cells, near->neighbor < 0 ? cell : near->neighbor, far) {
                const int64_t other = far->neighbor < 0 ? cell : far->neighbor;
                out[cell] = 0.9 * out[cell] + a[other] * far->area * far->normal[1] +
                            b[other] * cells->volumes[other] * cells->centers[other][0] +
                            far->center[2] * (double)mtn_layout_id(sides, far->element);
            }
}

static uint64_t stencil_digest(stencil *job) {
    const mtn_layout *cells = cells_of(job->mesh);
    double *a = mtn_field_data(job->in[0]), *b = mtn_field_data(job->in[1]);
    for (int64_t slot = 0; slot < mtn_layout_slots(cells); slot++) {
        const double id = slot < mtn_layout_owned(cells) ? (double)mtn_layout_id(cells, slot) : NAN;
        a[slot] = sin(id);
        b[slot] = cos(id);
        ((double *)mtn_field_data(job->out))[slot] = 0;
    }
    mtn_mesh_for_cells(job->mesh, mix_two_layers, job, 2, job->in);
    return mtn_field_digest(1, &job->out);
}

static void a_stencil_of_two_layers_has_the_bits_of_one_rank(void **state) {
    mtn_context *ctx = *state;
    const model serial = model_create(ctx, 3, 8, 85, true, 1);
    stencil job = {.mesh = model_mesh(ctx, &serial, 4, false)};
    job.out = mtn_field_create(cells_of(job.mesh), "out", MTN_DOUBLE, 1);
    for (int k = 0; k < 2; k++)
        job.in[k] = mtn_field_create(cells_of(job.mesh), "in", MTN_DOUBLE, 1);
    double(*x)[3] = mtn_field_data(mtn_mesh_coordinates(job.mesh));
    for (int64_t node = 0; node < mtn_layout_slots(mtn_mesh_nodes(job.mesh)); node++)
        x[node][0] += 0.1 * sin(3 * x[node][1] + 7 * x[node][2]);
    mtn_mesh_add_faces(job.mesh, 2);
    const uint64_t along_the_curve = stencil_digest(&job);
    move_at_random(ctx, job.mesh, 6, ctx->ranks);
    const uint64_t scattered = stencil_digest(&job);
    move_at_random(ctx, job.mesh, 7, 1);
    assert_int_equal(stencil_digest(&job), along_the_curve);
    assert_int_equal(scattered, along_the_curve);
    assert_ok(ctx);
}

typedef struct {
    mtn_shape shape;
    int count;
    int64_t nodes[9];
    double points[8][3];
} patch;

static mtn_mesh *mesh_of(mtn_context *ctx, const patch *listed) {
    static const int64_t tags[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const mtn_element_block block = {listed->shape, listed->count, tags, listed->nodes, 0, NULL};
    const mtn_mesh_desc desc =
        MTN_MESH(.node_count = ctx->rank ? 0 : 8, .node_tags = tags,
                 .coordinates = listed->points[0], .block_count = !ctx->rank, .blocks = &block);
    mtn_mesh *mesh = mtn_mesh_create(ctx, &desc);
    mtn_mesh_add_faces(mesh, 1);
    return mesh;
}

static void each_shape_has_the_volume_and_centroid_of_the_tables(void **state) {
    static const struct {
        patch cell;
        double volume, center[3];
    } known[] = {
        {{MTN_LINE2, 1, {0, 1}, {{0}, {0, 3, 4}}}, 5, {0, 1.5, 2}},
        {{MTN_TRI3, 1, {0, 2, 1}, {{0}, {3}, {0, 3, 4}}}, 7.5, {1, 1, 4.0 / 3}},
        {{MTN_QUAD4, 1, {0, 1, 2, 3}, {{0}, {2}, {1, 1}, {0, 1}}}, 1.5, {7.0 / 9, 4.0 / 9}},
        {{MTN_TET4, 1, {0, 2, 1, 3}, {{0}, {1}, {0, 2}, {0, 0, 3}}}, 1, {0.25, 0.5, 0.75}},
        {{MTN_PYRAMID5, 1, {0, 1, 2, 3, 4}, {{0}, {2}, {2, 2}, {0, 2}, {1, 1, 3}}},
         4,
         {1, 1, 0.75}},
        {{MTN_PRISM6, 1, {0, 1, 2, 3, 4, 5}, {{0}, {3}, {0, 3}, {0, 0, 2}, {3, 0, 2}, {0, 3, 2}}},
         9,
         {1, 1, 1}},
        {{MTN_HEX8,
          1,
          {0, 1, 2, 3, 4, 5, 6, 7},
          {{0}, {2}, {1, 1}, {0, 1}, {0, 0, 2}, {2, 0, 2}, {1, 1, 2}, {0, 1, 2}}},
         3,
         {7.0 / 9, 4.0 / 9, 1}},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        mtn_mesh *mesh = mesh_of(*state, &known[i].cell);
        const mtn_cells cells = view_of(mesh);
        assert_ok(*state);
        if (cells.end == 0)
            continue;
        assert_closed(&cells, 0, mtn_mesh_dimension(mesh));
        assert_true(fabs(cells.volumes[0] - known[i].volume) < 1e-14);
        for (int axis = 0; axis < 3; axis++)
            assert_true(fabs(cells.centers[0][axis] - known[i].center[axis]) < 1e-14);
    }
}

static void a_mesh_that_has_no_proper_faces_is_refused(void **state) {
    static const struct {
        patch cells;
        const char *words;
    } faults[] = {
        {{MTN_TRI3, 2, {0, 1, 2, 0, 3, 1}, {{0}, {1}, {0, 1}, {2}}}, "cell 1 has no volume"},
        {{MTN_TRI3, 2, {0, 1, 2, 0, 3, 1}, {{0}, {1}, {0, 1}, {1, 1}}},
         "cell 0 lies on the same side"},
        {{MTN_LINE2, 3, {0, 1, 0, 2, 0, 3}, {{0}, {1}, {0, 1}, {-1}}}, "three or more cells"},
        {{MTN_POINT1, 1, {0}, {{0}}}, "only points"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        mesh_of(*state, &faults[i].cells);
        assert_refused(state, faults[i].words);
    }
}

static void a_loop_refuses_a_field_of_the_nodes(void **state) {
    mtn_mesh *mesh = mesh_of(*state, &(patch){MTN_LINE2, 1, {0, 1}, {{0}, {1}}});
    mtn_mesh_for_cells(mesh, keep_view, NULL, 1, (mtn_field *[]){mtn_mesh_coordinates(mesh)});
    assert_refused(state, "not on the cells of this loop");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(faces_close_the_cells_and_mirror_each_other_after_moves),
        PARALLEL_TEST(a_stencil_of_two_layers_has_the_bits_of_one_rank),
        PARALLEL_TEST(each_shape_has_the_volume_and_centroid_of_the_tables),
        PARALLEL_TEST(a_mesh_that_has_no_proper_faces_is_refused),
        PARALLEL_TEST(a_loop_refuses_a_field_of_the_nodes),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
