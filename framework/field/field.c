/* Fields: their values, and whether their ghosts are up to date. */
#include "layout.h"

#include "plan.h"
#include <string.h>

void *mtn_field_new_array(const mtn_field *field) {
    const mtn_layout *layout = field->layout;
    char *block = mtn_alloc(layout->ctx, layout->slots + 2 * layout->margin, field->entry_size);
    return block ? block + (size_t)layout->margin * field->entry_size : NULL;
}

void mtn_field_free_array(const mtn_field *field, void *array) {
    if (array)
        mtn_free(field->layout->ctx,
                 (char *)array - (size_t)field->layout->margin * field->entry_size);
}

mtn_field *mtn_field_create(mtn_layout *layout, const char *name, mtn_type type, int components) {
    if (!layout || !mtn_ok(layout->ctx))
        return NULL;
    mtn_context *ctx = layout->ctx;
    MTN_COLLECTIVE(ctx);
    mtn_check_same(ctx, "a field \"%s\" of type %d, components %d", name ? name : "", type,
                   components);
    mtn_field made = {.layout = layout, .id = mtn_step_id(ctx), .entry = {type, components}};
    made.name = mtn_format(ctx, "%s", name ? name : "");
    made.entry_size = mtn_entry_size(ctx, made.entry);
    made.data = mtn_field_new_array(&made);
    mtn_field **link = &layout->fields;
    while (*link)
        link = &(*link)->next;
    *link = mtn_duplicate(ctx, &made, 1, sizeof made);
    mtn_field_enlist(*link);
    return *link;
}

void mtn_field_destroy(mtn_field *field) {
    if (!field)
        return;
    mtn_context *ctx = field->layout->ctx;
    mtn_before_loss(ctx, NULL, field);
    mtn_field_delist(field);
    mtn_field **link = &field->layout->fields;
    while (*link != field)
        link = &(*link)->next;
    *link = field->next;
    mtn_free(ctx, field->name);
    mtn_free(ctx, field->component_names);
    mtn_field_free_array(field, field->data);
    mtn_field_free_array(field, field->spare);
    mtn_free(ctx, field->details);
    mtn_free(ctx, field);
}

/* Without the spaces round each name, from mtn_alloc. NULL if one is empty or comes twice. */
static char *tidy_names(mtn_context *ctx, const char *names, int *count) {
    char *tidy = mtn_alloc(ctx, (int64_t)strlen(names) + 2, 1), *end = tidy;
    for (const char *name = names; tidy; name += strcspn(name, ",") + 1) {
        name += strspn(name, " ");
        size_t length = strcspn(name, ",");
        while (length > 0 && name[length - 1] == ' ')
            length--;
        memcpy(end, name, length);
        end[length] = ',';
        const char *same = tidy;
        while (strncmp(same, end, length + 1) != 0)
            same = strchr(same, ',') + 1;
        if (length == 0 || same < end)
            break;
        end += length + 1;
        ++*count;
        if (!strchr(name, ',')) {
            end[-1] = '\0';
            return tidy;
        }
    }
    mtn_free(ctx, tidy);
    return NULL;
}

void mtn_field_name_components(mtn_field *field, const char *names) {
    if (!field)
        return;
    mtn_context *ctx = field->layout->ctx;
    int count = 0;
    char *tidy = names ? tidy_names(ctx, names, &count) : NULL;
    if (!tidy || count != field->entry.components) {
        mtn_fail(ctx, MTN_FAILED,
                 "field \"%s\" needs %d different names between commas, not \"%s\"", field->name,
                 field->entry.components, names ? names : "");
        return;
    }
    mtn_free(ctx, field->component_names);
    field->component_names = tidy;
}

const char *mtn_field_component_names(const mtn_field *field) {
    return field ? field->component_names : NULL;
}

const char *mtn_field_name(const mtn_field *field) {
    return field ? field->name : "";
}

mtn_type mtn_field_type(const mtn_field *field) {
    return field ? field->entry.type : MTN_DOUBLE;
}

int mtn_field_components(const mtn_field *field) {
    return field ? field->entry.components : 0;
}

const void *mtn_field_view(const mtn_field *field) {
    if (field && !field->lent)
        ((mtn_field *)field)->lent = true;
    mtn_field_note(field, MTN_LENT);
    return field ? field->data : NULL;
}

/* No thread gets the pointer before the values are sealed. */
static void *hand_out(mtn_field *field) {
    mtn_field_note(field, MTN_LENT);
    if (field && !field->touched) {
        mtn_layout_touch(field->layout, field->data, field->entry_size);
#pragma omp critical(mtn_hand_out)
        if (!field->touched) {
            mtn_field_seal(field);
            field->lent = field->touched = true;
        }
    }
    return field ? field->data : NULL;
}

void *mtn_field_edit(mtn_field *field) {
    mtn_field_changed(field);
    return hand_out(field);
}

void *mtn_field_data(mtn_field *field) {
    if (field && !field->exposed)
        field->exposed = true;
    return hand_out(field);
}

mtn_layout *mtn_field_layout(const mtn_field *field) {
    return field ? field->layout : NULL;
}

mtn_exchange *mtn_field_ghost_exchange(mtn_field *field) {
    return mtn_plan_exchange(mtn_layout_plan(field->layout), 1, &field->entry);
}

void mtn_field_mark(const mtn_field *field, mtn_job *outermost) {
    if (!field || !mtn_ok(field->layout->ctx))
        return;
    mtn_step_mark(field->layout->ctx, field->id);
    mtn_call_about(outermost, field->name);
}

void mtn_field_update_ghosts(mtn_field *field) {
    if (!field)
        return;
    MTN_COLLECTIVE(field->layout->ctx);
    mtn_call_about(outermost_call, field->name ? field->name : "");
    mtn_field_set_ghosts(field, true);
}

void mtn_field_set_ghosts(mtn_field *field, bool needed) {
    if (field->layout->type->update_ghosts) {
        field->layout->type->update_ghosts(field, needed);
        return;
    }
    mtn_exchange_array(mtn_field_ghost_exchange(field), field->data);
    mtn_field_ghosts_updated(field, field->layout->plan);
}
