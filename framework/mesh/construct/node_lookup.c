/* Looks the nodes of a mesh's input up by tag, wherever they were brought. */
#include "node_lookup.h"

#include "hilbert.h"
#include "piece.h"
#include <string.h>

typedef struct {
    int64_t tag;
    double point[3];
} given_node;

static int *homes_of(const mtn_directory *directory, int64_t count, const int64_t *tags) {
    int *homes = mtn_alloc(directory->ctx, count, sizeof *homes);
    for (int64_t i = 0; homes && i < count; i++)
        homes[i] = mtn_cut_owner(directory->ctx, directory->cuts, (uint64_t)tags[i]);
    return homes;
}

static given_node *send_home(mtn_directory *directory, const mtn_mesh_desc *desc, int64_t *count) {
    mtn_context *ctx = directory->ctx;
    MTN_SCRATCH mtn_keyed *weighted = mtn_alloc(ctx, desc->node_count, sizeof *weighted);
    MTN_SCRATCH given_node *given = mtn_alloc(ctx, desc->node_count, sizeof *given);
    if (!mtn_ok(ctx))
        return NULL;
    for (int64_t n = 0; n < desc->node_count; n++) {
        weighted[n] = (mtn_keyed){(uint64_t)desc->node_tags[n], 1};
        given[n].tag = desc->node_tags[n];
        for (int axis = 0; axis < 3; axis++) /* adding zero makes -0 and 0 the same bits */
            given[n].point[axis] = desc->coordinates[3 * n + axis] + 0.0;
    }
    directory->cuts = mtn_cut_keys(ctx, desc->node_count, weighted);
    MTN_SCRATCH int *homes = homes_of(directory, desc->node_count, desc->node_tags);
    return mtn_route(ctx, desc->node_count, sizeof *given, given, homes, count);
}

static bool same_point(const double a[3], const double b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

mtn_directory mtn_directory_create(mtn_context *ctx, const mtn_mesh_desc *desc) {
    mtn_directory directory = {.ctx = ctx};
    int64_t count = 0, ambiguous = INT64_MAX;
    MTN_SCRATCH given_node *given = send_home(&directory, desc, &count);
    MTN_SCRATCH mtn_keyed *sorted = mtn_order_by(ctx, count, sizeof *given, given, 0);
    directory.nodes = mtn_alloc(ctx, count, sizeof *directory.nodes);
    directory.points = mtn_alloc(ctx, count, sizeof *directory.points);
    directory.positions = mtn_id_map_create(ctx, count);
    if (!mtn_ok(ctx))
        return directory;
    for (int64_t i = 0; i < count; i++) {
        const given_node *node = &given[sorted[i].value];
        if (i == 0 || sorted[i].key != sorted[i - 1].key) {
            directory.nodes[directory.count] = (mtn_node){.id = MTN_UNUSED_NODE, .tag = node->tag};
            memcpy(directory.points[directory.count++], node->point, sizeof node->point);
        } else if (!same_point(node->point, directory.points[directory.count - 1])) {
            ambiguous = mtn_min(ambiguous, node->tag);
        }
    }
    for (int64_t n = 0; n < directory.count; n++)
        mtn_id_map_add(&directory.positions, directory.nodes[n].tag, n);
    if (mtn_find_culprit(ctx, &ambiguous))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "%s: node %lld is given twice, with different coordinates; give each node a tag "
                 "of its own",
                 desc->name, (long long)ambiguous);
    return directory;
}

void mtn_directory_free(mtn_directory *directory) {
    mtn_free(directory->ctx, directory->positions.table);
    mtn_free(directory->ctx, directory->points);
    mtn_free(directory->ctx, directory->nodes);
    mtn_free(directory->ctx, directory->cuts);
}

/* Only used nodes stretch the curve's box, so a far construction point costs no resolution. */
static void place_on_curve(mtn_directory *directory, int64_t used) {
    mtn_context *ctx = directory->ctx;
    double(*points)[3] = mtn_alloc(ctx, used, sizeof *points);
    if (!points)
        return;
    for (int64_t n = 0, at = 0; n < directory->count; n++)
        if (directory->nodes[n].id != MTN_UNUSED_NODE)
            memcpy(points[at++], directory->points[n], sizeof *points);
    const mtn_bounds bounds = mtn_bounds_of(ctx, used, (const double *)points);
    mtn_free(ctx, points);
#pragma omp parallel for num_threads(ctx->threads) if (directory->count > MTN_THREADED_COUNT)
    for (int64_t n = 0; n < directory->count; n++)
        directory->nodes[n].key = mtn_curve_key(&bounds, directory->points[n]);
}

int64_t mtn_directory_number(mtn_directory *directory, int64_t count, const int64_t *tags) {
    mtn_context *ctx = directory->ctx;
    int64_t listed = 0, used = 0;
    int *homes = homes_of(directory, count, tags);
    int64_t *wanted = mtn_route(ctx, count, sizeof *tags, tags, homes, &listed);
    mtn_free(ctx, homes);
    if (!mtn_ok(ctx))
        return 0;
#pragma omp parallel for num_threads(ctx->threads) if (listed > MTN_THREADED_COUNT)
    for (int64_t i = 0; i < listed; i++)
        wanted[i] = mtn_id_map_find(&directory->positions, wanted[i]);
    for (int64_t i = 0; i < listed; i++)
        if (wanted[i] >= 0 && directory->nodes[wanted[i]].id == MTN_UNUSED_NODE) {
            directory->nodes[wanted[i]].id = 0;
            used++;
        }
    mtn_free(ctx, wanted);
    for (int64_t n = 0, id = mtn_sum_before(ctx, used); n < directory->count; n++)
        if (directory->nodes[n].id != MTN_UNUSED_NODE)
            directory->nodes[n].id = id++;
    place_on_curve(directory, used);
    return mtn_all_sum(ctx, used);
}

static void answer_nodes(int64_t count, const void *questions, void *answers, void *user) {
    const mtn_directory *directory = user;
    const int64_t *tags = questions;
    mtn_node *nodes = answers;
#pragma omp parallel for num_threads(directory->ctx->threads) if (count > MTN_THREADED_COUNT)
    for (int64_t i = 0; i < count; i++) {
        const int64_t at = mtn_id_map_find(&directory->positions, tags[i]);
        nodes[i] =
            at >= 0 ? directory->nodes[at] : (mtn_node){.id = MTN_MISSING_NODE, .tag = tags[i]};
    }
}

static void answer_points(int64_t count, const void *questions, void *answers, void *user) {
    const mtn_directory *directory = user;
    const int64_t *tags = questions;
    double(*points)[3] = answers;
#pragma omp parallel for num_threads(directory->ctx->threads) if (count > MTN_THREADED_COUNT)
    for (int64_t i = 0; i < count; i++)
        memcpy(points[i], directory->points[mtn_id_map_find(&directory->positions, tags[i])],
               sizeof *points);
}

static void *look_up(mtn_directory *directory, int64_t count, const int64_t *tags,
                     size_t answer_size, mtn_answerer *answerer) {
    MTN_SCRATCH int *homes = homes_of(directory, count, tags);
    return mtn_ask(directory->ctx, count, homes, sizeof *tags, tags, answer_size, answerer,
                   directory);
}

mtn_node *mtn_directory_nodes(mtn_directory *directory, int64_t count, const int64_t *tags) {
    return look_up(directory, count, tags, sizeof(mtn_node), answer_nodes);
}

double *mtn_directory_points(mtn_directory *directory, int64_t count, const int64_t *tags) {
    return look_up(directory, count, tags, sizeof *directory->points, answer_points);
}
