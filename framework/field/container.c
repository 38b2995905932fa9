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
