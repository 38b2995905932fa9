/* Transforms a random field for each case, and saves it, its way back, its spectrum and what a loop
 * over that is told. A case is written as "5,4,3 PPOEFF 2 1 0": the cells, the sides, the location,
 * the components, and whether these are complex. */
#include <muntin.h>
#include <stdio.h>
#include <string.h>

static void tell(const mtn_modes *modes, void *user) {
    (void)user;
    for (int64_t m = modes->first; m < modes->end; m++) {
        for (int axis = 0; axis < 3; axis++)
            modes->out[0][4 * m + axis] = modes->k[axis][m];
        modes->out[0][4 * m + 3] = modes->weight[m];
    }
}

static void randomise(mtn_field *field) {
    const mtn_layout *layout = mtn_field_layout(field);
    const int components = mtn_field_components(field);
    double *values = mtn_field_edit(field);
    MTN_FOR_OWNED(layout, slot)
        mtn_random_normal(1, mtn_layout_id(layout, slot), 0, components,
                          values + slot * components);
    mtn_field_scale(field, 1); /* which resets the points that the sides hold */
}

/* As raw doubles in the order of the ids, from rank 0. */
static void save(mtn_context *ctx, FILE *file, mtn_field *field) {
    const int64_t count = mtn_rank(ctx) == 0 ? mtn_layout_total(mtn_field_layout(field)) : 0;
    const mtn_entry entry = {MTN_DOUBLE, mtn_field_components(field)};
    int64_t *ids = mtn_alloc(ctx, count, sizeof *ids);
    for (int64_t id = 0; ids && id < count; id++)
        ids[id] = id;
    mtn_layout *root = mtn_layout_create(ctx, count, ids, 0, NULL);
    mtn_field *all = mtn_field_create(root, "all", MTN_DOUBLE, entry.components);
    mtn_transfer *gather = mtn_transfer_create(
        ctx, &(mtn_transfer_desc)MTN_TRANSFER(.source = mtn_field_layout(field), .target = root,
                                              .entries = &entry));
    mtn_transfer_forward(gather, &all, &field);
    if (file && mtn_ok(ctx))
        fwrite(mtn_field_view(all), sizeof(double) * entry.components, count, file);
    mtn_transfer_destroy(gather);
    mtn_layout_destroy(root);
}

static void transform(mtn_context *ctx, const char *text, FILE *file) {
    static const char KINDS[] = " FPEO";
    char letters[7] = "";
    long long n[3];
    int location, components, is_complex;
    if (sscanf(text, "%lld,%lld,%lld %6s %d %d %d", &n[0], &n[1], &n[2], letters, &location,
               &components, &is_complex) != 7)
        mtn_fail(ctx, MTN_BAD_INPUT, "\"%s\" is not a case", text);
    mtn_boundary sides[6] = {0};
    for (int side = 0; letters[side]; side++)
        sides[side].kind = (mtn_boundary_kind)(strchr(KINDS, letters[side]) - KINDS);
    mtn_grid *grid =
        mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {n[0], n[1], n[2]}, .sides = sides,
                                                      .upper = {1, n[1] ? 2 : 0, n[2] ? 3 : 0}));
    const mtn_grid_field_desc like =
        MTN_GRID_FIELD(.name = "u", .location = (mtn_location)location, .components = components);
    mtn_field *u = mtn_grid_field_create(grid, &like), *back = mtn_grid_field_create(grid, &like);
    mtn_fft *fft = mtn_fft_create(u, &(mtn_fft_desc)MTN_FFT(.complex_values = is_complex));
    mtn_field *spectrum = mtn_fft_field(fft, "spectrum");
    mtn_field *told = mtn_field_create(mtn_fft_layout(fft), "told", MTN_DOUBLE, 4);
    randomise(u);
    mtn_fft_forward(fft, spectrum, u);
    mtn_fft_backward(fft, back, spectrum);
    mtn_loop *loop = mtn_fft_loop(fft, tell, NULL);
    mtn_loop_writes(loop, told);
    mtn_loop_iterate(loop, 1);
    mtn_field *const results[] = {u, back, spectrum, told};
    for (int k = 0; k < 4; k++)
        save(ctx, file, results[k]);
    mtn_loop_destroy(loop);
    mtn_fft_destroy(fft);
    mtn_grid_destroy(grid);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const char *cases = mtn_argument(ctx, "CASES", "with a semicolon before each");
    FILE *file = mtn_rank(ctx) == 0 ? fopen("results", "wb") : NULL;
    while (mtn_ok(ctx) && (cases = strchr(cases, ';')))
        transform(ctx, ++cases, file);
    if (file)
        fclose(file);
    return mtn_finish(ctx);
}
