/* Deals ids to ranks at random. */
#include "shared_split.h"

#include "layout.h"
#include <string.h>

enum { MOST_GHOSTS = 50 };

split random_split(mtn_context *ctx, uint64_t *seed, int64_t total, int64_t spacing) {
    const int64_t owners = 1 + random_below(seed, ctx->ranks);
    const int64_t first = random_below(seed, ctx->ranks);
    uint64_t own_seed = *seed + (uint64_t)ctx->rank + 1;
    split mine = {.ids = mtn_alloc(ctx, total + MOST_GHOSTS, sizeof(int64_t))};
    for (int64_t k = 0; k < total; k++)
        if ((first + random_below(seed, owners)) % ctx->ranks == ctx->rank) {
            const int64_t place = random_below(&own_seed, mine.owned + 1);
            mine.ids[mine.owned++] = mine.ids[place];
            mine.ids[place] = k * spacing;
        }
    mine.ghosts =
        total > 0 && random_below(&own_seed, 4) ? random_below(&own_seed, MOST_GHOSTS) : 0;
    for (int64_t k = 0; k < mine.ghosts; k++)
        mine.ids[mine.owned + k] = random_below(&own_seed, total) * spacing;
    return mine;
}

mtn_layout *random_layout(mtn_context *ctx, uint64_t *seed, int64_t total, int64_t spacing) {
    const split mine = random_split(ctx, seed, total, spacing);
    mtn_layout *layout =
        mtn_layout_create(ctx, mine.owned, mine.ids, mine.ghosts, mine.ids + mine.owned);
    assert_non_null(layout);
    mtn_free(ctx, mine.ids);
    return layout;
}

mtn_field *field_from(mtn_layout *layout, const char *name, mtn_type type, int components,
                      const void *by_id) {
    mtn_field *field = mtn_field_create(layout, name, type, components);
    const size_t size = field->entry_size;
    memset(field->data, 0x7f, (size_t)layout->slots * size); /* ghosts must count for nothing */
    for (int64_t slot = 0; slot < layout->owned; slot++)
        memcpy((char *)field->data + (size_t)slot * size,
               (const char *)by_id + (size_t)layout->ids[slot] * size, size);
    return field;
}
