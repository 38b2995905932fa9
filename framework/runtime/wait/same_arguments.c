/* Refuses a collective call whose arguments differ between ranks, and says who gave what. */
#include "process.h"

#include "hang_probe.h"
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VERSIONS = 4 };

typedef struct {
    uint64_t hash;
    char text[248];
} version;

bool mtn_all_alike(mtn_context *ctx, uint64_t hash) {
    uint64_t common[] = {hash, ~hash};
    return !mtn_all_reduce(ctx, common, 2, MPI_UINT64_T, MPI_BAND) || common[0] == ~common[1];
}

static void print_versions(FILE *text, const version *all, int ranks, bool *told, bool *chosen) {
    for (int first = 0, versions = 0; first < ranks && versions < MOST_VERSIONS; first++) {
        if (told[first])
            continue;
        for (int rank = 0; rank < ranks; rank++)
            told[rank] |= chosen[rank] = all[rank].hash == all[first].hash;
        const int count = mtn_print_ranks(text, versions++ ? "; rank" : "rank", chosen, ranks);
        fprintf(text, " %s %s", count > 1 ? "give" : "gives", all[first].text);
    }
}

static void refuse(mtn_context *ctx, const char *call, const version *mine) {
    version *all = mtn_alloc(ctx, ctx->ranks, sizeof *all);
    bool *flags = mtn_alloc(ctx, ctx->ranks, 2 * sizeof *flags);
    if (!mtn_all_gather(ctx, mine, sizeof *mine, all) || !mtn_agree(ctx))
        return;
    char versions[1800] = "";
    FILE *text = fmemopen(versions, sizeof versions - 1, "w");
    if (text) {
        print_versions(text, all, ctx->ranks, flags, flags + ctx->ranks);
        fclose(text);
    }
    mtn_fail(ctx, MTN_FAILED, "%s needs the same description on every rank, but %s%s", call,
             mtn_is_team(ctx) ? "the team's " : "", versions);
}

bool mtn_check_same(mtn_context *ctx, const char *format, ...) {
    if (!mtn_ok(ctx) || ctx->ranks == 1)
        return mtn_ok(ctx);
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    version mine = {.hash = mtn_hash(text, strlen(text), 0)};
    memcpy(mine.text, text, strnlen(text, sizeof mine.text - 1));
    if (!mtn_all_alike(ctx, mine.hash))
        refuse(ctx, ctx->job->call ? ctx->job->call : "a collective call", &mine);
    return mtn_ok(ctx);
}
