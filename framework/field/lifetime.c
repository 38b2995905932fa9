/* Lists a context's fields, and notes how each step first uses them. */
#include "layout.h"

#include <stdatomic.h>

static mtn_field **link_to(mtn_context *ctx, const mtn_field *field) {
    mtn_field **link = &ctx->fields;
    while (*link && *link != field)
        link = &(*link)->life.newer;
    return link;
}

void mtn_field_enlist(mtn_field *field) {
    if (field)
        *link_to(field->layout->ctx, NULL) = field;
}

mtn_field *mtn_field_delist(mtn_field *field) {
    mtn_field **link = field ? link_to(field->layout->ctx, field) : NULL;
    if (link && *link)
        *link = field->life.newer;
    return field;
}

#define NOT_SAVED                                                                                  \
    "field \"%s\" %s read before the restarted run has written it, and the checkpoint left it "    \
    "out as scratch; pass it to mtn_run_keep, and run from the start"

void mtn_field_note(const mtn_field *field, mtn_access access) {
    if (!field)
        return;
    mtn_context *ctx = field->layout->ctx;
    mtn_lifetime *life = (mtn_lifetime *)&field->life;
    if (access == MTN_LENT) {
        if (!life->unwatched)
            life->unwatched = true;
    } else if (life->written_round != ctx->run_round && access == MTN_OVERWRITTEN) {
        life->written_round = ctx->run_round;
        life->overwrites++;
    } else if (life->written_round != ctx->run_round) {
        life->handed_on = true;
    }
    if (!life->not_saved || !atomic_exchange(&life->not_saved, false))
        return;
    if (access == MTN_READ)
        mtn_fail(ctx, MTN_FAILED, NOT_SAVED, field->name, "is");
    else if (access != MTN_OVERWRITTEN)
        mtn_warn(ctx, NOT_SAVED, field->name, "may be");
}
