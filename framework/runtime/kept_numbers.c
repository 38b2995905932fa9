/* Numbers that the library's own objects hand from step to step, for a run to save and restore. */
#include "runtime.h"

mtn_kept_number *mtn_kept_number_at(mtn_context *ctx, int64_t place) {
    for (mtn_kept_number **link = &ctx->numbers;; link = &(*link)->next) {
        if (!*link)
            *link = mtn_alloc(ctx, 1, sizeof **link);
        if (!*link || place-- == 0)
            return *link;
    }
}

mtn_kept_number *mtn_kept_number_claim(mtn_context *ctx) {
    int64_t place = 0;
    for (const mtn_kept_number *other = ctx->numbers; other && other->claimed; other = other->next)
        place++;
    mtn_kept_number *number = mtn_kept_number_at(ctx, place);
    if (number)
        number->claimed = true;
    return number;
}

void mtn_kept_number_release(mtn_kept_number *number) {
    if (number)
        *number = (mtn_kept_number){.next = number->next};
}

void mtn_kept_numbers_free(mtn_context *ctx) {
    while (ctx->numbers) {
        mtn_kept_number *first = ctx->numbers;
        ctx->numbers = first->next;
        mtn_free(ctx, first);
    }
}
