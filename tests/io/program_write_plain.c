/* Writes two fields on a layout of its own, whose ids are dealt out like cards. */
#include <math.h>
#include <muntin.h>

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t total = mtn_option_int(ctx, "ids", 10, "how many");
    const int64_t spoilt = mtn_option_int(ctx, "spoil", -1, "the id that gets a NaN");
    const char *name = mtn_option_text(ctx, "name", "pair", "of the second field");
    int64_t *ids = mtn_alloc(ctx, total, sizeof *ids), owned = 0;
    for (int64_t id = total - 1 - mtn_rank(ctx); ids && id >= 0; id -= mtn_ranks(ctx))
        ids[owned++] = id;
    mtn_layout *layout = mtn_layout_create(ctx, owned, ids, 0, NULL);
    mtn_field *fields[] = {mtn_field_create(layout, "half", MTN_DOUBLE, 1),
                           mtn_field_create(layout, name, MTN_INT32, 2)};
    double *half = mtn_field_data(fields[0]);
    int32_t *pair = mtn_field_data(fields[1]);
    for (int64_t slot = 0; slot < mtn_layout_owned(layout); slot++) {
        const int64_t id = mtn_layout_id(layout, slot);
        half[slot] = id == spoilt ? NAN : (double)id / 2;
        pair[2 * slot] = (int32_t)id;
        pair[2 * slot + 1] = (int32_t)-id;
    }
    mtn_field_write_result(2, fields);
    return mtn_finish(ctx);
}
