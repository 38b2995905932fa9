/* Times the reproducible dot product. */
#include "sum.h"
#include <muntin.h>

typedef struct {
    mtn_field *x, *y;
    double result;
} product;

static void multiply(void *user) {
    product *dot = user;
    dot->result = mtn_field_dot(dot->x, dot->y);
}

static mtn_layout *share(mtn_context *ctx, int64_t entries) {
    const int64_t first = sum_first(entries, mtn_rank(ctx), mtn_ranks(ctx));
    const int64_t owned = sum_first(entries, mtn_rank(ctx) + 1, mtn_ranks(ctx)) - first;
    int64_t *ids = mtn_alloc(ctx, owned, sizeof *ids);
    for (int64_t slot = 0; ids && slot < owned; slot++)
        ids[slot] = first + slot;
    mtn_layout *layout = mtn_layout_create(ctx, owned, ids, 0, NULL);
    mtn_free(ctx, ids);
    return layout;
}

static mtn_field *vector(mtn_layout *layout, const char *name, double value(int64_t id)) {
    mtn_field *field = mtn_field_create(layout, name, MTN_DOUBLE, 1);
    double *values = mtn_field_data(field);
    for (int64_t slot = 0; values && slot < mtn_layout_owned(layout); slot++)
        values[slot] = value(mtn_layout_id(layout, slot));
    return field;
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t entries = mtn_option_int(ctx, "entries", 10000000, "length of the vectors");
    const double budget = mtn_option_real(ctx, "budget", 1, "seconds to measure for");
    mtn_layout *layout = share(ctx, entries);
    product dot = {.x = vector(layout, "x", sum_x), .y = vector(layout, "y", sum_y)};
    if (mtn_agree(ctx)) {
        const double seconds = bench_repeat(multiply, &dot, budget);
        bench_print("dot", seconds, dot.result);
    }
    return mtn_finish(ctx);
}
