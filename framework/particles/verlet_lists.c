/* Builds Verlet lists from cells. Only cells with particles exist, so space may be of any size. */
#include "neighbours.h"

#include <math.h>
#include <string.h>

/* A cell's key has this many bits an axis. An open axis wraps too, which only adds candidates. */
enum { CELL_BITS = 20, MOST_CELLS = 1 << CELL_BITS, AROUND = 27 };

/* What one thread works with. */
typedef struct {
    int64_t room;           /* for candidates */
    int32_t *order[2];      /* the candidates' places in id order, before and after a merge */
    double *x[3], *squared; /* by candidate */
    int64_t found, found_room;
    int32_t *entries; /* the lists that it has made */
    char apart[64];   /* keeps the next thread's off this cache line */
} workspace;

typedef struct {
    int64_t first;
    int32_t thread, count;
} list_place;

typedef struct {
    const mtn_particles *particles;
    const mtn_points *points;
    int64_t across[3]; /* cells along each axis */
    double side[3];
    mtn_keyed *by_id;   /* values are points */
    mtn_keyed *by_cell; /* values are places in `by_id`, which ascend within a cell */
    int64_t cells, *cell_start;
    mtn_id_map cell_of_key;
    workspace *workspaces;
    list_place *places; /* by owned slot */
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
    s->by_id = mtn_alloc(ctx, count, sizeof *s->by_id);
    s->by_cell = mtn_alloc(ctx, count, sizeof *s->by_cell);
    s->cell_start = mtn_alloc(ctx, count + 1, sizeof *s->cell_start);
    if (!mtn_ok(ctx))
        return;
    for (int64_t k = 0; k < count; k++)
        s->by_id[k] = (mtn_keyed){(uint64_t)s->points->items[k].id, k};
    mtn_sort_keyed(ctx, count, s->by_id);
    for (int64_t k = 0; k < count; k++)
        s->by_cell[k] = (mtn_keyed){cell_key(s, s->points->items[s->by_id[k].value].x), k};
    mtn_sort_keyed(ctx, count, s->by_cell);
    for (int64_t k = 0; k < count; k++)
        if (k == 0 || s->by_cell[k].key != s->by_cell[k - 1].key)
            s->cell_start[s->cells++] = k;
    s->cell_start[s->cells] = count;
    s->cell_of_key = mtn_id_map_create(ctx, s->cells);
    for (int64_t cell = 0; mtn_ok(ctx) && cell < s->cells; cell++)
        mtn_id_map_add(&s->cell_of_key, (int64_t)s->by_cell[s->cell_start[cell]].key, cell);
}

/* The cell and those that touch it, each once even if the box is only one or two cells long. */
static int cells_around(const search *s, int64_t cell, int64_t around[AROUND]) {
    const uint64_t key = s->by_cell[s->cell_start[cell]].key;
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
        around[count] = repeated ? -1 : mtn_id_map_find(&s->cell_of_key, other);
        count += around[count] >= 0;
    }
    return count;
}

static bool make_room(mtn_context *ctx, workspace *w, int64_t candidates) {
    if (candidates > w->room) {
        w->room = 2 * candidates;
        for (int k = 0; k < 2; k++)
            w->order[k] = mtn_resize(ctx, w->order[k], w->room, sizeof(int32_t));
        for (int axis = 0; axis < 3; axis++)
            w->x[axis] = mtn_resize(ctx, w->x[axis], w->room, sizeof(double));
        w->squared = mtn_resize(ctx, w->squared, w->room, sizeof(double));
    }
    if (w->found + candidates > w->found_room) {
        w->found_room = 2 * (w->found + candidates);
        w->entries = mtn_resize(ctx, w->entries, w->found_room, sizeof(int32_t));
    }
    return mtn_ok(ctx);
}

static void merge(const int32_t *from, int64_t first, int64_t middle, int64_t end, int32_t *to) {
    int64_t left = first, right = middle, next = first;
    while (left < middle && right < end) {
        const int32_t a = from[left], b = from[right];
        to[next++] = a < b ? a : b;
        left += a < b;
        right += a >= b;
    }
    memcpy(to + next, from + (left < middle ? left : right), (size_t)(end - next) * sizeof *to);
}

/* Leaves the points in and round a cell in order[0], in ascending id, and returns their number. One
 * merge for a cell spares a sort for each of its particles. */
static int64_t gather_candidates(const search *s, workspace *w, int64_t cell) {
    int64_t around[AROUND], start[AROUND + 1] = {0};
    const int runs = cells_around(s, cell, around);
    for (int r = 0; r < runs; r++)
        start[r + 1] = start[r] + s->cell_start[around[r] + 1] - s->cell_start[around[r]];
    if (!make_room(s->particles->ctx, w, start[runs]))
        return 0;
    for (int r = 0; r < runs; r++)
        for (int64_t k = start[r]; k < start[r + 1]; k++)
            w->order[0][k] = (int32_t)s->by_cell[s->cell_start[around[r]] + k - start[r]].value;
    for (int width = 1; width < runs; width *= 2) {
        int32_t *from = w->order[0], *to = w->order[1];
        for (int r = 0; r < runs; r += 2 * width)
            merge(from, start[r], start[mtn_min(r + width, runs)],
                  start[mtn_min(r + 2 * width, runs)], to);
        w->order[0] = to;
        w->order[1] = from;
    }
    for (int64_t k = 0; k < start[runs]; k++) {
        w->order[0][k] = (int32_t)s->by_id[w->order[0][k]].value;
        for (int axis = 0; axis < 3; axis++)
            w->x[axis][k] = s->points->items[w->order[0][k]].x[axis];
    }
    return start[runs];
}

MTN_KERNEL static int32_t list_near(const mtn_particles *particles, const workspace *w,
                                    int64_t candidates, const double centre[3]) {
    const double *x = w->x[0], *y = w->x[1], *z = w->x[2], *period = particles->period;
    double *restrict squared = w->squared;
#pragma omp simd
    for (int64_t k = 0; k < candidates; k++) {
        const double dx = mtn_nearest_image(x[k] - centre[0], period[0]);
        const double dy = mtn_nearest_image(y[k] - centre[1], period[1]);
        const double dz = mtn_nearest_image(z[k] - centre[2], period[2]);
        squared[k] = dx * dx + dy * dy + dz * dz;
    }
    const double limit = mtn_reach(particles) * mtn_reach(particles);
    int32_t *list = w->entries + w->found, count = 0;
    for (int64_t k = 0; k < candidates; k++) {
        list[count] = w->order[0][k];
        count += squared[k] <= limit;
    }
    return count;
}

static void search_cells(int64_t first, int64_t end, int thread, void *user) {
    const search *s = user;
    workspace *w = &s->workspaces[thread];
    for (int64_t cell = first; cell < end; cell++) {
        int64_t candidates = 0;
        for (int64_t k = s->cell_start[cell]; k < s->cell_start[cell + 1]; k++) {
            const int64_t slot = s->by_id[s->by_cell[k].value].value;
            if (slot >= s->particles->layout->owned)
                continue;
            candidates = candidates ? candidates : gather_candidates(s, w, cell);
            if (!make_room(s->particles->ctx, w, candidates))
                return;
            const int32_t count = list_near(s->particles, w, candidates, s->points->items[slot].x);
            s->places[slot] = (list_place){w->found, thread, count};
            w->found += count;
        }
    }
}

static void put_in_slot_order(mtn_particles *particles, const search *s) {
    mtn_context *ctx = particles->ctx;
    mtn_neighbour_lists *lists = &particles->lists;
    const int64_t owned = particles->layout->owned;
    lists->where = mtn_duplicate(ctx, particles->positions->data, owned, sizeof *lists->where);
    if (!(lists->start = mtn_alloc(ctx, owned + 1, sizeof *lists->start)))
        return;
    for (int64_t slot = 0; slot < owned; slot++)
        lists->start[slot + 1] = lists->start[slot] + s->places[slot].count;
    if (!(lists->others = mtn_alloc(ctx, lists->start[owned], sizeof *lists->others)))
        return;
#pragma omp parallel for num_threads(mtn_layout_threads(particles->layout))
    for (int64_t slot = 0; slot < owned; slot++) {
        const list_place place = s->places[slot];
        memcpy(lists->others + lists->start[slot],
               s->workspaces[place.thread].entries + place.first,
               (size_t)place.count * sizeof *lists->others);
    }
}

static void free_search(mtn_context *ctx, search *s) {
    for (int thread = 0; s->workspaces && thread < ctx->threads; thread++) {
        const workspace *w = &s->workspaces[thread];
        void *arrays[] = {w->order[0], w->order[1], w->x[0],   w->x[1],
                          w->x[2],     w->squared,  w->entries};
        for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
            mtn_free(ctx, arrays[k]);
    }
    mtn_free(ctx, s->workspaces);
    mtn_free(ctx, s->places);
    mtn_free(ctx, s->cell_of_key.table);
    mtn_free(ctx, s->cell_start);
    mtn_free(ctx, s->by_cell);
    mtn_free(ctx, s->by_id);
}

void mtn_lists_build(mtn_particles *particles, const mtn_points *points) {
    mtn_context *ctx = particles->ctx;
    MTN_PHASE(ctx, "neighbour lists");
    mtn_lists_free(particles);
    search s = {.particles = particles, .points = points};
    s.workspaces = mtn_alloc(ctx, ctx->threads, sizeof *s.workspaces);
    s.places = mtn_alloc(ctx, particles->layout->owned, sizeof *s.places);
    size_cells(&s);
    fill_cells(&s);
    mtn_parallel_for(ctx, s.cells, 8, search_cells, &s);
    put_in_slot_order(particles, &s);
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
