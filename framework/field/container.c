/* Asks a layout's container, and answers for a layout that has none. */
#include "layout.h"

#include <stdio.h>

const mtn_container_type mtn_no_container = {0};

mtn_geometry mtn_layout_geometry(const mtn_layout *layout) {
    return layout->type->geometry ? layout->type->geometry(layout)
                                  : (mtn_geometry){.form = MTN_AS_ROWS};
}

mtn_phrase mtn_layout_place(const mtn_layout *layout, int64_t id) {
    if (layout->type->place)
        return layout->type->place(layout, id);
    mtn_phrase place;
    snprintf(place.text, sizeof place.text, "id %lld", (long long)id);
    return place;
}

void mtn_layout_migrate(mtn_layout *layout, const int *owners) {
    if (!layout || !mtn_ok(layout->ctx))
        return;
    MTN_COLLECTIVE(layout->ctx);
    if (layout->type->move)
        layout->type->move(layout, owners);
    else
        mtn_fail(layout->ctx, MTN_FAILED,
                 "%s: this layout cannot move; make another, and transfer its fields", __func__);
}
