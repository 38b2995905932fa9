/* --check: spoilt values, and the watch on a user's arrays while an exchange is under way. */
#include "check_exchange.h"

#include "channel.h"
#include <dlfcn.h>
#include <fenv.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

/* A float's payload is a signature and then the mark. A double's begins with the same bits. */
enum { SIGNATURE = 0x5A7 * MTN_SPOIL_MARKS, FLOAT_NAN = 0x7F800000, QUIET = 1 << 22, WIDER = 29 };
static const uint64_t DOUBLE_NAN = UINT64_C(0x7FF) << 52;

void mtn_spoil(mtn_type type, int64_t count, void *values, int mark) {
    const uint32_t payload = SIGNATURE + (uint32_t)mark % MTN_SPOIL_MARKS;
    for (int64_t k = 0; k < count; k++)
        if (type == MTN_DOUBLE)
            memcpy((double *)values + k, &(uint64_t){DOUBLE_NAN | (uint64_t)payload << WIDER}, 8);
        else if (type == MTN_FLOAT)
            memcpy((float *)values + k, &(uint32_t){FLOAT_NAN | payload}, 4);
        else if (type == MTN_INT64)
            ((int64_t *)values)[k] = !((int64_t *)values)[k];
        else if (type == MTN_INT32)
            ((int32_t *)values)[k] = !((int32_t *)values)[k];
        else
            ((uint8_t *)values)[k] = !((uint8_t *)values)[k];
}

int mtn_spoilt_by(mtn_entry entry, const void *values) {
    for (int k = 0; k < entry.components; k++) {
        uint64_t wide = 0;
        uint32_t bits = 0;
        if (entry.type == MTN_DOUBLE)
            memcpy(&wide, (const double *)values + k, sizeof wide);
        if (entry.type == MTN_FLOAT)
            memcpy(&bits, (const float *)values + k, sizeof bits);
        if ((wide & DOUBLE_NAN) == DOUBLE_NAN)
            bits = (uint32_t)(wide >> WIDER);
        if ((bits & INT32_MAX & ~QUIET & -MTN_SPOIL_MARKS) == (FLOAT_NAN | SIGNATURE))
            return (int)(bits % MTN_SPOIL_MARKS);
    }
    return -1;
}

mtn_phrase mtn_kernel_phrase(void (*kernel)(void)) {
    mtn_phrase phrase = {"kernel unknown"};
    Dl_info file;
    struct link_map *map;
    if (dladdr1((void *)kernel, &file, (void **)&map, RTLD_DL_LINKMAP))
        snprintf(phrase.text, sizeof phrase.text, "kernel %#zx in %s",
                 (size_t)kernel - (size_t)map->l_addr, basename(file.dli_fname));
    return phrase;
}

static mtn_phrase array_phrase(const mtn_exchange *exchange, int array) {
    const mtn_plan *plan = exchange->plan;
    const char *name = plan->name_of ? plan->name_of(plan->layout, exchange->arrays[array]) : NULL;
    mtn_phrase phrase;
    if (name)
        snprintf(phrase.text, sizeof phrase.text, "field \"%s\"", name);
    else
        snprintf(phrase.text, sizeof phrase.text, "array %d", array);
    return phrase;
}

typedef enum { SPOIL, KEEP, COMPARE } task;

/* Each entry of the channels has the next place in `kept`. Returns the place after theirs. */
static char *visit(const mtn_exchange *exchange, bool sent, task what, char *kept) {
    const mtn_channel *channels = sent ? exchange->out : exchange->in;
    const mtn_channel *end = channels + (sent ? exchange->out_count : exchange->in_count);
    for (const mtn_channel *channel = channels; channel < end; channel++)
        for (int array = 0; array < exchange->array_count; array++)
            for (int64_t k = 0; k < channel->slots->count; k++) {
                const size_t size = exchange->entry_sizes[array];
                const int64_t slot = mtn_slots_at(channel->slots, k);
                char *entry = (char *)exchange->arrays[array] + (size_t)slot * size;
                if (what == SPOIL)
                    mtn_spoil(exchange->entries[array].type, exchange->entries[array].components,
                              entry, array);
                else if (what == KEEP)
                    memcpy(kept, entry, size);
                else if (memcmp(kept, entry, size) != 0)
                    mtn_fail(exchange->ctx, MTN_FAILED,
                             "--check: slot %lld of %s was written while it was being %s rank %d, "
                             "in round %lld of an exchange; write it %safter mtn_exchange_end",
                             (long long)slot, array_phrase(exchange, array).text,
                             sent ? "sent to" : "received from", channel->rank,
                             (long long)exchange->rounds.count,
                             sent ? "before mtn_exchange_begin or " : "");
                kept += size;
            }
    return kept;
}

/* Whether any thread has computed with a signalling NaN since the last call. */
static bool take_invalid_flags(const mtn_context *ctx) {
    bool raised = false;
#pragma omp parallel num_threads(ctx->threads) reduction(| : raised)
    {
        raised = fetestexcept(FE_INVALID);
        feclearexcept(FE_INVALID);
    }
    return raised;
}

static void visit_all(const mtn_exchange *exchange, task what) {
    char *ghosts = visit(exchange, true, what, exchange->kept);
    if (!exchange->reverse)
        visit(exchange, false, what, ghosts);
}

void mtn_check_exchange_begin(mtn_exchange *exchange) {
    size_t size = 0;
    for (int k = 0; k < exchange->out_count; k++)
        size += exchange->out[k].size;
    for (int k = 0; k < exchange->in_count; k++)
        size += exchange->in[k].size;
    if (!exchange->kept && !(exchange->kept = mtn_alloc(exchange->ctx, 1, size)))
        return;
    if (!exchange->reverse) {
        visit(exchange, false, SPOIL, exchange->kept);
        take_invalid_flags(exchange->ctx);
    }
    visit_all(exchange, KEEP);
}

void mtn_check_exchange_end(mtn_exchange *exchange) {
    if (!mtn_ok(exchange->ctx))
        return;
    visit_all(exchange, COMPARE);
    if (!exchange->reverse && exchange->in_count > 0 && take_invalid_flags(exchange->ctx))
        mtn_fail(exchange->ctx, MTN_FAILED,
                 "--check: ghosts of %s%s were used in round %lld of an exchange before it had "
                 "ended, or other arithmetic in that time was invalid, such as 0/0; work on "
                 "entries that need ghosts after mtn_exchange_end",
                 array_phrase(exchange, 0).text,
                 exchange->array_count > 1 ? ", or of an array that travels with it," : "",
                 (long long)exchange->rounds.count);
}
