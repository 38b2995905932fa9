/* Reads the crossovers between collective algorithms from a platform profile. */
#include "collective_crossovers.h"

#include "options/parse.h"
#include <math.h>

static bool is_a_map(mtn_context *ctx, const mtn_yaml *node, const char *example) {
    if (node && (node->kind == MTN_YAML_LIST || *node->text))
        mtn_yaml_refuse(ctx, node, "%.200s needs names with values, such as %s", node->key,
                        example);
    return node && mtn_ok(ctx);
}

static mtn_crossovers read_sizes(mtn_context *ctx, const mtn_yaml *sizes) {
    mtn_crossovers read = {0};
    if (!is_a_map(ctx, sizes, "{0: native, 262144: pipelined}"))
        return read;
    if (sizes->count > MTN_MOST_CROSSOVERS)
        mtn_yaml_refuse(ctx, sizes, "%s may have at most %d sizes", sizes->key,
                        MTN_MOST_CROSSOVERS);
    for (int k = 0; k < sizes->count && mtn_ok(ctx); k = ++read.count) {
        const mtn_yaml *item = sizes->items[k];
        if (!mtn_parse_int(item->key, &read.bytes[k]) ||
            read.bytes[k] <= (k ? read.bytes[k - 1] : -1))
            mtn_yaml_refuse(ctx, item, "%s needs sizes in bytes that ascend, not \"%.200s\"",
                            sizes->key, item->key);
        read.algorithms[k] = mtn_yaml_choice(ctx, item, MTN_ALGORITHM_NAMES, MTN_AUTOMATIC);
    }
    return read;
}

static double ratio_above_one(double a, double b) {
    return a > b ? a / b : b / a;
}

/* Shared memory says nothing about a network, and the reverse. */
static double unlikeness(const int64_t shape[2], int nodes, int ranks) {
    if ((shape[0] == 1) != (nodes == 1))
        return INFINITY;
    return ratio_above_one((double)shape[0], nodes) *
           ratio_above_one((double)shape[1], (double)ranks / nodes);
}

void mtn_crossovers_read(mtn_context *ctx, const mtn_yaml *file, int nodes, int ranks,
                         mtn_crossovers found[MTN_PATTERN_COUNT]) {
    const mtn_yaml *teams = mtn_yaml_find(file, "collectives");
    if (!is_a_map(ctx, teams, "{2x8: {broadcast: {0: native}}}"))
        return;
    double least = 2;
    for (int64_t k = 0; k < teams->count; k++) {
        const mtn_yaml *team = teams->items[k];
        int64_t shape[2] = {1, 1};
        if (mtn_parse_sizes(team->key, 2, shape) != 2)
            mtn_yaml_refuse(ctx, team,
                            "write a team as nodes x ranks per node, such as 2x8, not "
                            "\"%.200s\"",
                            team->key);
        if (!mtn_yaml_check_keys(ctx, team, MTN_PATTERNS_WITH_CROSSOVERS))
            return;
        const double distance = unlikeness(shape, nodes, ranks);
        for (int pattern = 0; pattern < MTN_ALLTOALL; pattern++) {
            const mtn_crossovers read =
                read_sizes(ctx, mtn_yaml_find(team, mtn_word_at(MTN_PATTERN_NAMES, pattern).text));
            if (distance <= least)
                found[pattern] = read;
        }
        least = distance < least ? distance : least;
    }
}
