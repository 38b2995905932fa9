/* Builds Verlet lists from cells. Only cells with particles exist, so space may be of any size. */
#include "candidates.h"

#include <math.h>
#include <string.h>

/* A cell's key has this many bits an axis. An open axis wraps too, which only adds candidates. */
enum { CELL_BITS = 20, MOST_CELLS = 1 << CELL_BITS, AROUND = 27 };

typedef struct {
    int64_t first;
    int thread;
} list_place;

typedef struct {
    const mtn_particles *particles;
    const mtn_points *points;
    int64_t across[3]; /* cells along each axis */
    double side[3];
    mtn_binned binned;
    int64_t cells, *cell_start;
    uint64_t *cell_keys;
    mtn_id_map cell_of_key;
    mtn_candidates *candidates; /* by thread */
    list_place *places;         /* by owned slot */
} search;

static void size_cells(search *s) {
    /* The margin covers the rounding in cell_key. */
    const double least = 1.001 * mtn_reach(s->particles);
    for (int axis = 0; axis < 3; axis++) {
        const double period = s->particles->period[axis];
        const double across = period > 0 ? fmin(fmax(floor(period / least), 1), MOST_CELLS) : 0;
        s->across[axis] = period > 0 ? (int64_t)across : MOST_CELLS;
        s->side[axis] = period > 0 ? period / across : least;
    }
}

static uint64_t cell_key(const search *s, const double x[3]) {
    const double far = 0x1p40;
    uint64_t key = 0;
    for (int axis = 2; axis >= 0; axis--) {
        const bool periodic = s->particles->period[axis] > 0;
        const double origin = periodic ? s->particles->desc.lower[axis] : 0;
        const double at = (x[axis] - origin) / s->side[axis];
        const int64_t cell = (int64_t)floor(at > far ? far : at < -far ? -far : at);
        key = key << CELL_BITS |
              (uint64_t)(periodic ? mtn_min(cell, s->across[axis] - 1) : cell) % MOST_CELLS;
    }
    return key;
}

static void fill_cells(search *s) {
    mtn_context *ctx = s->particles->ctx;
    const int64_t count = s->points->count;
    const mtn_point *points = s->points->items;
    MTN_SCRATCH mtn_keyed *by_id =
        mtn_order_by(ctx, count, sizeof *points, points, offsetof(mtn_point, id));
    MTN_SCRATCH mtn_keyed *by_cell = mtn_alloc(ctx, count, sizeof *by_cell);
    mtn_binned *binned = &s->binned;
    *binned = (mtn_binned){.point = mtn_alloc(ctx, count, sizeof(int32_t)),
                           .rank = mtn_alloc(ctx, count, sizeof(int32_t)),
                           .count = count};
    for (int axis = 0; axis < 3; axis++)
        binned->x[axis] = mtn_alloc(ctx, count, sizeof(double));
    s->cell_start = mtn_alloc(ctx, count + 1, sizeof *s->cell_start);
    s->cell_keys = mtn_alloc(ctx, count + 1, sizeof *s->cell_keys);
    if (!mtn_ok(ctx))
        return;
#pragma omp parallel for num_threads(mtn_layout_threads(s->particles->layout))
    for (int64_t rank = 0; rank < count; rank++) {
        const int64_t point = by_id[rank].value;
        by_cell[point] = (mtn_keyed){cell_key(s, points[point].x), rank << 32 | point};
    }
    mtn_sort_keyed(ctx, count, by_cell);
    for (int64_t k = 0; k < count; k++) {
        binned->rank[k] = (int32_t)(by_cell[k].value >> 32);
        binned->point[k] = (int32_t)(by_cell[k].value & INT32_MAX);
        for (int axis = 0; axis < 3; axis++)
            binned->x[axis][k] = points[binned->point[k]].x[axis];
        s->cell_keys[s->cells] = by_cell[k].key;
        s->cell_start[s->cells] = k;
        s->cells += k == 0 || by_cell[k].key != by_cell[k - 1].key;
    }
    s->cell_start[s->cells] = count;
    s->cell_of_key = mtn_id_map_create(ctx, s->cells);
    for (int64_t cell = 0; mtn_ok(ctx) && cell < s->cells; cell++)
        mtn_id_map_add(&s->cell_of_key, (int64_t)s->cell_keys[cell], cell);
}

/* The points of the cell and of those that touch it, each once even if the box is only one or two
 * cells long. */
static int stretches_around(const search *s, int64_t cell, mtn_batch around[AROUND]) {
    const uint64_t key = s->cell_keys[cell];
    int count = 0;
    for (int direction = 0; direction < AROUND; direction++) {
        int64_t other = 0;
        bool repeated = false;
        for (int axis = 0, rest = direction; axis < 3; axis++, rest /= 3) {
            const int64_t across = s->across[axis], at = (key >> axis * CELL_BITS) % MOST_CELLS;
            const int64_t next = at + rest % 3 - 1;
            repeated |= rest % 3 >= across;
            other |= (next < 0 ? across - 1 : next == across ? 0 : next) << axis * CELL_BITS;
        }
        const int64_t found = repeated ? -1 : mtn_id_map_find(&s->cell_of_key, other);
        if (found >= 0 && count > 0 && around[count - 1].end == s->cell_start[found])
            around[count - 1].end = s->cell_start[found + 1];
        else if (found >= 0)
            around[count++] = (mtn_batch){s->cell_start[found], s->cell_start[found + 1]};
    }
    return count;
}

/* A particle and its neighbours each go up to half the skin while the lists last. Along an axis
 * that the candidates' distances leave out, they may be anywhere. */
static uint8_t axes_that_wrap(const mtn_particles *particles, const mtn_candidates *found,
                              const double x[3]) {
    const double distance = 1.01 * (mtn_reach(particles) + particles->desc.skin);
    unsigned axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        const bool near = x[axis] - particles->desc.lower[axis] < distance ||
                          particles->desc.upper[axis] - x[axis] < distance;
        axes |= (unsigned)(particles->period[axis] > 0 && (near || found->scale[axis] == 0))
                << axis;
    }
    return (uint8_t)axes;
}

MTN_KERNEL static int32_t greatest_of(int32_t count, const int32_t *list) {
    int32_t greatest = 0;
    for (int32_t k = 0; k < count; k++)
        greatest = list[k] > greatest ? list[k] : greatest;
    return greatest;
}

static void search_cell(const search *s, int64_t cell, int thread, mtn_array *entries) {
    const mtn_particles *particles = s->particles;
    const int64_t owned = particles->layout->owned;
    const int32_t *first = s->binned.point + s->cell_start[cell],
                  *end = s->binned.point + s->cell_start[cell + 1];
    mtn_bounds box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (const int32_t *slot = first; slot < end && *slot < owned; slot++)
        mtn_widen(&box, s->points->items[*slot].x, s->points->items[*slot].x, 0);
    if (*first >= owned)
        return;
    mtn_batch around[AROUND];
    mtn_candidates *found = &s->candidates[thread];
    mtn_candidates_gather(particles, &s->binned, stretches_around(s, cell, around), around, box,
                          found);
    const bool any_ghost =
        mtn_ok(particles->ctx) && greatest_of((int32_t)found->count, found->point) >= owned;
    const int64_t room = (found->count + MTN_LIST_SLACK) * (int64_t)sizeof(int32_t);
    for (const int32_t *slot = first; slot < end && *slot < owned; slot++) {
        if (!mtn_ok(particles->ctx) ||
            !mtn_array_reserve(particles->ctx, entries, entries->size + room))
            return;
        const double *x = s->points->items[*slot].x;
        int32_t *list = (int32_t *)(void *)(entries->bytes + entries->size);
        const int32_t count = mtn_candidates_near(found, x, list);
        s->places[*slot] = (list_place){entries->size, thread};
        particles->lists.of[*slot] =
            (mtn_neighbour_list){NULL, count, any_ghost && greatest_of(count, list) >= owned,
                                 axes_that_wrap(particles, found, x)};
        entries->size += count * (int64_t)sizeof *list;
    }
}

static void search_cells(int64_t first, int64_t end, int thread, void *user) {
    const search *s = user;
    mtn_array entries = s->particles->lists.entries[thread]; /* off the others' cache line */
    for (int64_t cell = first; cell < end; cell++)
        search_cell(s, cell, thread, &entries);
    s->particles->lists.entries[thread] = entries;
}

static void free_search(mtn_context *ctx, search *s) {
    for (int thread = 0; s->candidates && thread < ctx->threads; thread++)
        mtn_candidates_free(ctx, &s->candidates[thread]);
    const mtn_binned *binned = &s->binned;
    MTN_FREE_ALL(ctx, s->candidates, s->places, s->cell_of_key.table, s->cell_start, s->cell_keys,
                 binned->x[0], binned->x[1], binned->x[2], binned->point, binned->rank);
}

void mtn_lists_build(mtn_particles *particles, const mtn_points *points) {
    mtn_context *ctx = particles->ctx;
    MTN_PHASE(ctx, "neighbour lists");
    mtn_neighbour_lists *lists = &particles->lists;
    const int64_t owned = particles->layout->owned;
    MTN_FREE_ALL(ctx, lists->of, lists->where, lists->batches.items);
    *lists = (mtn_neighbour_lists){
        .of = mtn_alloc(ctx, owned, sizeof *lists->of),
        .entries =
            lists->entries ? lists->entries : mtn_alloc(ctx, ctx->threads, sizeof(mtn_array)),
        .where = mtn_duplicate(ctx, particles->positions->data, owned, sizeof *lists->where)};
    for (int thread = 0; lists->entries && thread < ctx->threads; thread++)
        lists->entries[thread].size = 0;
    search s = {.particles = particles, .points = points};
    s.candidates = mtn_alloc(ctx, ctx->threads, sizeof *s.candidates);
    s.places = mtn_alloc(ctx, owned, sizeof *s.places);
    size_cells(&s);
    fill_cells(&s);
    mtn_parallel_for(ctx, s.cells, 8, search_cells, &s);
    for (int64_t slot = 0, end = mtn_ok(ctx) ? owned : 0; slot < end; slot++)
        lists->of[slot].others =
            (int32_t *)(void *)(lists->entries[s.places[slot].thread].bytes + s.places[slot].first);
    free_search(ctx, &s);
}

bool mtn_lists_hold(const mtn_particles *particles) {
    const mtn_layout *layout = particles->layout;
    if (!particles->lists.where || particles->settled != layout->generation)
        return false;
    /* Two particles that each go half the skin meet; a little less allows for rounding. */
    const double limit = 0.495 * particles->desc.skin, *x = particles->positions->data;
    int strayed = 0;
#pragma omp parallel for num_threads(mtn_layout_threads(layout)) reduction(| : strayed)
    for (int64_t slot = 0; slot < layout->owned; slot++) {
        double squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double gone = mtn_nearest_image(
                x[3 * slot + axis] - particles->lists.where[slot][axis], particles->period[axis]);
            squared += gone * gone;
        }
        strayed |= squared > limit * limit;
    }
    return !strayed;
}
