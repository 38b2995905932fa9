/* Puts the ranks' whereabouts into words, with one sentence for all that are in the same place. */
#include "hang_probe.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RANGES = 8, MOST_PLACES = 4 };

static int count_chosen(const bool *chosen, int ranks) {
    int count = 0;
    for (int rank = 0; rank < ranks; rank++)
        count += chosen[rank];
    return count;
}

int mtn_print_ranks(FILE *text, const char *lead, const bool *chosen, int ranks) {
    const int count = count_chosen(chosen, ranks);
    int left = count;
    if (count > 0)
        fprintf(text, "%s%s ", lead, count > 1 ? "s" : "");
    for (int rank = 0, ranges = 0; left > 0 && ranges < MOST_RANGES; rank++) {
        if (!chosen[rank])
            continue;
        const int first = rank;
        while (rank + 1 < ranks && chosen[rank + 1])
            rank++;
        fprintf(text, "%s%d", ranges++ ? ", " : "", first);
        if (rank > first)
            fprintf(text, "-%d", rank);
        left -= rank + 1 - first;
    }
    if (left > 0)
        fprintf(text, " and %d more", left);
    return count;
}

static bool same_place(const mtn_last_call *a, const mtn_last_call *b) {
    return a->activity == b->activity && a->step == b->step && !strcmp(a->call, b->call) &&
           !strcmp(a->about, b->about);
}

static void print_place(FILE *text, const mtn_last_call *place) {
    fputs(place->call, text);
    if (*place->about) {
        fputs("(\"", text);
        for (const char *letter = place->about; *letter; letter++)
            fputc((unsigned char)*letter < ' ' ? ' ' : *letter, text);
        fputs("\")", text);
    }
    if (place->step >= 0)
        fprintf(text, ", step %lld", (long long)place->step);
}

typedef struct {
    FILE *text;
    const mtn_last_call *all;
    int ranks;
    bool *told, *chosen, *awaited;
} report;

static void print_group(const report *to, const mtn_last_call *place) {
    static const char *const doings[] = {[MTN_WAITING] = "in",
                                         [MTN_BUSY] = "busy in",
                                         [MTN_IN_USER_CODE] = "in user code, last seen leaving"};
    for (int rank = 0; rank < to->ranks; rank++) {
        to->told[rank] |= to->chosen[rank] = same_place(&to->all[rank], place);
        to->awaited[rank] = false;
    }
    for (int rank = 0; rank < to->ranks && place->activity == MTN_WAITING; rank++) {
        const int awaited = to->all[rank].awaited;
        if (to->chosen[rank] && awaited >= 0 && !to->chosen[awaited])
            to->awaited[awaited] = true;
    }
    const int count = mtn_print_ranks(to->text, " Rank", to->chosen, to->ranks);
    fprintf(to->text, " %s %s ", count > 1 ? "are" : "is", doings[place->activity]);
    print_place(to->text, place);
    mtn_print_ranks(to->text, ", waiting for rank", to->awaited, to->ranks);
    fputc('.', to->text);
}

/* Names the ranks of that activity that no sentence has named yet. */
static void print_rest(const report *to, mtn_activity activity, const char *lead) {
    for (int rank = 0; rank < to->ranks; rank++)
        to->chosen[rank] = !to->told[rank] && to->all[rank].activity == activity;
    if (mtn_print_ranks(to->text, lead, to->chosen, to->ranks))
        fputc('.', to->text);
}

void mtn_print_last_calls(FILE *text, const mtn_last_call *all, int ranks) {
    bool *flags = calloc((size_t)ranks, 3 * sizeof *flags);
    if (!flags)
        return;
    const report to = {text, all, ranks, flags, flags + ranks, flags + ranks + ranks};
    for (mtn_activity activity = MTN_WAITING; activity <= MTN_IN_USER_CODE; activity++) {
        for (int rank = 0, places = 0; rank < ranks && places < MOST_PLACES; rank++)
            if (all[rank].activity == activity && !to.told[rank]) {
                print_group(&to, &all[rank]);
                places++;
            }
        print_rest(&to, activity, " The same goes, at other calls or steps, for rank");
    }
    print_rest(&to, MTN_SILENT, " No rank answers on the node of rank");
    free(flags);
}
