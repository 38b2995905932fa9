/* Lists the arrays that a loop's kernel can get at, and what it may do with each. */
#include "stage.h"

#include "plan.h"

static void add_prop(mtn_stage *stage, mtn_prop prop) {
    for (mtn_prop *same = stage->props; prop.array && same < stage->props + stage->count; same++)
        if (same->array == prop.array) {
            same->reads = mtn_max(same->reads, prop.reads);
            same->writes = mtn_max(same->writes, prop.writes);
            return;
        }
    mtn_prop *props = mtn_grow(stage->ctx, stage->props, stage->count + 1, sizeof prop);
    if (props)
        (stage->props = props)[stage->count++] = prop;
}

static mtn_prop prop_of(const mtn_field *field, void *array) {
    return (mtn_prop){field->name, field->layout, field->entry, field->entry_size, .array = array};
}

static mtn_reach_of_use reach_of(const mtn_stage *stage, const mtn_use *use) {
    /* An assembly kernel with raw pointers has the halos of any layout's fields. */
    const bool roams =
        stage->watch->any_slot || (stage->loop->undeclared && stage->watch->repeatable);
    return !use->read        ? MTN_ANY_SLOT
           : !use->with_halo ? MTN_OWN_SLOT
           : roams           ? MTN_ANY_SLOT
                             : MTN_NEAR_SLOTS;
}

static void add_use(mtn_stage *stage, const mtn_use *use) {
    mtn_prop in = prop_of(use->field, mtn_use_array(use, 0));
    in.name = use->name ? use->name : in.name;
    mtn_prop out = in;
    if (use->partner) {
        out.name = use->partner->name;
        out.older_level = true;
    }
    out.array = mtn_use_array(use, 1);
    in.reads = reach_of(stage, use);
    out.writes = MTN_OWN_SLOT;
    if (use->read || !use->written)
        add_prop(stage, in);
    if (use->written)
        add_prop(stage, out);
}

/* Whether the ghosts are as their owners, because they were fetched and nothing has changed since.
 * One rank has only a few values to judge by. Collective. */
static bool is_settled(mtn_field *field) {
    mtn_layout *layout = field->layout;
    if (!field->fetched)
        return false;
    MTN_SCRATCH char *now =
        layout->ctx->ranks > 1 ? mtn_alloc(layout->ctx, layout->slots, field->entry_size) : NULL;
    const mtn_plan *plan = now ? mtn_layout_plan(layout) : NULL;
    if (plan)
        mtn_plan_copy(plan, field->entry_size, field->data, now);
    const size_t owned = (size_t)layout->owned * field->entry_size;
    const bool same = !plan || !memcmp(now + owned, (char *)field->data + owned,
                                       (size_t)layout->slots * field->entry_size - owned);
    return same && mtn_field_seems_as_fetched(field);
}

static void add_undeclared(mtn_stage *stage, mtn_field *field) {
    const mtn_loop *loop = stage->loop;
    for (int k = 0; k < loop->use_count; k++)
        if (loop->uses[k].field == field)
            return;
    mtn_prop prop = prop_of(field, field->data);
    prop.undeclared = field;
    if (loop->undeclared) {
        const bool repeatable = stage->watch->repeatable;
        prop.reads = is_settled(field) ? MTN_ANY_SLOT : repeatable ? MTN_NOWHERE : MTN_OWN_SLOT;
        prop.writes = repeatable ? MTN_ANY_SLOT : MTN_OWN_SLOT;
    }
    if (field != loop->tally_of_work)
        add_prop(stage, prop);
}

static const mtn_layout *layout_at(const mtn_stage *stage, int position) {
    return stage->watch->layout ? stage->watch->layout(stage->loop, position)
           : position == 0      ? stage->loop->layout
                                : NULL;
}

mtn_stage mtn_stage_open(mtn_loop *loop) {
    mtn_stage stage = {loop, loop->ctx, loop->kind->watch, .thorough = mtn_checking(loop->ctx)};
    for (int k = 0; k < loop->reduction_count; k++)
        add_prop(
            &stage,
            (mtn_prop){.entry = {MTN_DOUBLE, 1}, .size = sizeof(double), .writes = MTN_OWN_SLOT});
    for (int k = 0; k < loop->use_count; k++)
        add_use(&stage, &loop->uses[k]);
    stage.term_margin = MTN_TERMS_AT_ONCE;
    const mtn_layout *layout;
    for (int position = 0; (layout = layout_at(&stage, position)); position++) {
        stage.term_margin = mtn_max(stage.term_margin, layout->margin);
        for (mtn_field *field = layout->fields; field; field = field->next)
            add_undeclared(&stage, field);
    }
    stage.term_room = mtn_alloc(loop->ctx, 2 * stage.term_margin * loop->reduction_count, 8);
    stage.worker = (mtn_worker){
        .in = loop->workers->in, .out = loop->workers->out, .terms = loop->workers->terms};
    mtn_worker_aim(loop, &stage.worker, 0);
    return stage;
}

void mtn_stage_close(mtn_stage *stage) {
    for (const mtn_prop *prop = stage->props; prop < stage->props + stage->count; prop++) {
        MTN_FREE_ALL(stage->ctx, prop->slots.around.bytes, prop->slots.near.bytes,
                     prop->truth.bytes, prop->shown.bytes);
    }
    mtn_free(stage->ctx, stage->props);
    mtn_free(stage->ctx, stage->term_room);
}
