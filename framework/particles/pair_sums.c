/* Hands a kernel the neighbours of several particles at once, one particle to a SIMD lane. */
#include "pair_loop.h"

#include <muntin/pairs.h>

/* The rows of one call stay in the first-level cache. Offsets are gathered for four lanes at once.
 */
enum { ROWS = 48, QUAD = 4, AHEAD = 2 * MTN_PAIR_LANES };

typedef double twin __attribute__((vector_size(2 * sizeof(double)), aligned(8), may_alias));
typedef double quad __attribute__((vector_size(QUAD * sizeof(double)), may_alias));
typedef int64_t quad_mask __attribute__((vector_size(QUAD * sizeof(double))));

typedef struct {
    _Alignas(64) mtn_pair_row rows[ROWS];
    double sums[MTN_MOST_PAIR_SUMS][MTN_PAIR_LANES];
    mtn_pair_lanes lanes;
    mtn_neighbour_list lists[MTN_PAIR_LANES];
} workspace;

/* mtn_nearest_image. Without `wraps` it only makes a zero positive, as that does. */
MTN_INLINED void store_offsets(double *to, const quad *difference, double period, bool wraps) {
    if (!wraps) {
        *(quad *)(void *)to = *difference + 0.0;
        return;
    }
    const quad whole = {period, period, period, period};
    const quad above = (quad)((*difference > whole / 2) & (quad_mask)whole);
    const quad below = (quad)((*difference < -whole / 2) & (quad_mask)whole);
    *(quad *)(void *)to = *difference - above + below;
}

/* Rows `first` to end - 1 of four lanes, whose lists count from `start`. If they are `ragged`, one
 * that has ended gives the particle itself. */
MTN_INLINED void gather_rows(const mtn_particles *particles, workspace *work, int lane,
                             int64_t start, int64_t first, int64_t end, bool ragged,
                             unsigned wraps) {
    const double *x = particles->positions->data;
    const double period[] = {particles->period[0], particles->period[1], particles->period[2]};
    const int64_t *slots = work->lanes.slot + lane;
    const mtn_neighbour_list lists[] = {work->lists[lane], work->lists[lane + 1],
                                        work->lists[lane + 2], work->lists[lane + 3]};
    const double *a = x + 3 * slots[0], *b = x + 3 * slots[1], *c = x + 3 * slots[2],
                 *d = x + 3 * slots[3];
    const quad own_x = {a[0], b[0], c[0], d[0]}, own_y = {a[1], b[1], c[1], d[1]},
               own_z = {a[2], b[2], c[2], d[2]};
    for (int64_t k = first; k < end; k++) {
        mtn_pair_row *row = &work->rows[k - start];
        twin xy[QUAD], yz[QUAD];
#pragma GCC unroll 4
        for (int i = 0; i < QUAD; i++) {
            int64_t other = lists[i].others[ragged ? mtn_min(k, lists[i].count - 1) : k];
            if (ragged)
                other ^= (other ^ slots[i]) & -(int64_t)(k >= lists[i].count);
            row->other[lane + i] = other;
            xy[i] = *(const twin *)(x + 3 * other);
            yz[i] = *(const twin *)(x + 3 * other + 1);
        }
        const quad even = __builtin_shufflevector(xy[0], xy[2], 0, 1, 2, 3);
        const quad odd = __builtin_shufflevector(xy[1], xy[3], 0, 1, 2, 3);
        const quad dx = __builtin_shufflevector(even, odd, 0, 4, 2, 6) - own_x;
        const quad dy = __builtin_shufflevector(even, odd, 1, 5, 3, 7) - own_y;
        const quad dz =
            __builtin_shufflevector(__builtin_shufflevector(yz[0], yz[2], 0, 1, 2, 3),
                                    __builtin_shufflevector(yz[1], yz[3], 0, 1, 2, 3), 1, 5, 3, 7) -
            own_z;
        store_offsets(row->offset[0] + lane, &dx, period[0], wraps & 1);
        store_offsets(row->offset[1] + lane, &dy, period[1], wraps & 2);
        store_offsets(row->offset[2] + lane, &dz, period[2], wraps & 4);
    }
}

MTN_KERNEL static void gather(const mtn_particles *particles, workspace *work, int64_t first,
                              int64_t end) {
    for (int lane = 0; lane < MTN_PAIR_LANES; lane += QUAD) {
        int64_t even = end;
        unsigned wraps = 0;
        for (int i = lane; i < lane + QUAD; i++) {
            even = mtn_min(even, work->lists[i].count);
            wraps |= work->lists[i].wraps;
        }
        even = mtn_max(even, first);
        gather_rows(particles, work, lane, first, first, even, false, wraps);
        gather_rows(particles, work, lane, first, even, end, true, wraps);
    }
}

static void call_kernel(const mtn_loop *loop, workspace *work, int64_t rows) {
    work->lanes.row_count = rows;
    ((mtn_pair_sums_kernel *)loop->kernel)(&work->lanes, loop->user);
}

/* In a small box, each entry of the lists makes a row for each of its images. */
static void sum_images(const mtn_pair_loop *loop, workspace *work, int64_t entry) {
    const double *period = loop->particles->period;
    const int *beyond = loop->beyond;
    gather(loop->particles, work, entry, entry + 1);
    const mtn_pair_row nearest = work->rows[0];
    for (int64_t image = 0; image < loop->images; image++) {
        mtn_pair_row *row = &work->rows[image % ROWS];
        *row = nearest;
        for (int64_t axis = 0, rest = image; axis < 3; rest /= 2 * beyond[axis++] + 1) {
            const double shift =
                (double)(rest % (2 * beyond[axis] + 1) - beyond[axis]) * period[axis];
            for (int lane = 0; lane < MTN_PAIR_LANES; lane++)
                row->offset[axis][lane] += entry < work->lists[lane].count ? shift : 0;
        }
        if (image % ROWS == ROWS - 1 || image == loop->images - 1)
            call_kernel(&loop->loop, work, image % ROWS + 1);
    }
}

static void store_sums(const mtn_loop *loop, const mtn_worker *worker, const workspace *work,
                       int count) {
    const int64_t *slots = work->lanes.slot;
    int sum = 0;
    for (const mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++) {
        const int64_t width = use->written ? use->field->entry.components : 0;
        const double *old = mtn_use_array(use, 0);
        double *values = mtn_use_array(use, 1);
        for (int64_t k = 0; k < width; k++, sum++)
            for (int lane = 0; lane < count; lane++) {
                const int64_t at = slots[lane] * width + k;
                values[at] = use->read ? old[at] + work->sums[sum][lane] : work->sums[sum][lane];
            }
    }
    for (int k = 0; k < loop->reduction_count; k++, sum++)
        for (int lane = 0; lane < count; lane++)
            worker->terms[k][slots[lane]] = work->sums[sum][lane];
}

/* For the first `count` of the workspace's slots. Idle lanes repeat the first. */
static void sum_lanes(const mtn_pair_loop *loop, const mtn_worker *worker, workspace *work,
                      int count) {
    const mtn_particles *particles = loop->particles;
    int64_t longest = 0, *cost = particles->work->data;
    for (int lane = 0; lane < MTN_PAIR_LANES; lane++) {
        const int64_t slot = work->lanes.slot[lane] = work->lanes.slot[lane < count ? lane : 0];
        work->lists[lane] = particles->lists.of[slot];
        longest = mtn_max(longest, work->lists[lane].count);
        cost[slot] = work->lists[lane].count * loop->images;
    }
    memset(work->sums, 0, (size_t)work->lanes.sum_count * sizeof *work->sums);
    for (int64_t entry = 0; loop->images > 1 && entry < longest; entry++)
        sum_images(loop, work, entry);
    for (int64_t first = 0; loop->images == 1 && first < longest; first += ROWS) {
        const int64_t end = mtn_min(first + ROWS, longest);
        gather(particles, work, first, end);
        call_kernel(&loop->loop, work, end - first);
    }
    store_sums(&loop->loop, worker, work, count);
}

static int count_sums(const mtn_loop *loop) {
    int count = loop->reduction_count;
    for (const mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++)
        count += use->written ? use->field->entry.components : 0;
    return count;
}

/* Lists lie in the order of cells, and not of slots. */
static void fetch_list(const mtn_particles *particles, int64_t slot) {
    const mtn_neighbour_list *list =
        &particles->lists.of[mtn_min(slot, particles->layout->owned - 1)];
    for (int64_t k = 0; k < list->count; k += 16)
        __builtin_prefetch(list->others + k, 0, 2);
}

static void sum_slots(const mtn_loop *base, const mtn_worker *worker, mtn_batch slots,
                      const uint8_t *chosen) {
    const mtn_pair_loop *loop = (const mtn_pair_loop *)base;
    const double cutoff = loop->particles->desc.cutoff;
    workspace work;
    work.lanes = (mtn_pair_lanes){.rows = work.rows,
                                  .cutoff_squared = cutoff * cutoff,
                                  .sum_count = count_sums(base),
                                  .sums = (double *)work.sums,
                                  .in = worker->in,
                                  .step = base->step,
                                  .ctx = base->ctx};
    int count = 0;
    for (int64_t slot = slots.first; slot < slots.end; slot++) {
        if (chosen && !chosen[slot])
            continue;
        fetch_list(loop->particles, slot + AHEAD);
        work.lanes.slot[count++] = slot;
        if (count == MTN_PAIR_LANES) {
            sum_lanes(loop, worker, &work, count);
            count = 0;
        }
    }
    if (count > 0)
        sum_lanes(loop, worker, &work, count);
}

static void run(const mtn_loop *loop, const mtn_worker *worker, mtn_batch slots) {
    sum_slots(loop, worker, slots, NULL);
}

/* The lanes take a subset's particles across its gaps. */
static void run_batch(const mtn_loop *loop, const mtn_worker *worker, mtn_batch slots) {
    mtn_worker_place_terms(loop, worker, slots.first);
    sum_slots(loop, worker, slots, loop->chosen);
    for (mtn_batch part; loop->reducing && mtn_loop_take_chosen(loop, &slots, &part);)
        mtn_worker_count_terms(loop, worker, part.first, part.end - part.first);
}

static void sweep(mtn_loop *loop, int steps) {
    (void)steps;
    mtn_loop_sweep_batches(loop, run_batch);
}

static void study(mtn_loop *loop) {
    for (const mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++)
        if (use->written && use->field->entry.type != MTN_DOUBLE)
            mtn_fail(loop->ctx, MTN_FAILED, "%s: field \"%s\" must hold doubles to take sums",
                     loop->call, use->field->name);
    if (count_sums(loop) > MTN_MOST_PAIR_SUMS)
        mtn_fail(loop->ctx, MTN_FAILED, "%s: a loop has at most %d sums, not %d; take two loops",
                 loop->call, MTN_MOST_PAIR_SUMS, count_sums(loop));
    mtn_pair_loop_study(loop);
}

mtn_loop *mtn_particles_sum_loop(mtn_particles *particles, mtn_pair_sums_kernel *kernel,
                                 void *user) {
    static const mtn_loop_kind sums = {.region = "pairs",
                                       .watch = &mtn_pair_watch,
                                       .prepare = mtn_pair_loop_prepare,
                                       .study = study,
                                       .run = run,
                                       .sweep = sweep};
    return mtn_pair_loop_create(particles, sizeof(mtn_pair_loop), &sums, (void (*)(void))kernel,
                                user, __func__);
}
