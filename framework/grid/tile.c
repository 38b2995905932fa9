/* Runs a loop's kernel on one tile. */
#include "grid_loop.h"

/* An updated field's values go to its spare array in even steps, and back in odd ones. */
static void *array_at(const mtn_use *use, int step) {
    return use->read && use->written && step % 2 == 1 ? use->field->spare : use->field->data;
}

/* A sweep's first two steps visit both arrays, wherever its later steps will. */
void mtn_loop_fill_sides(const mtn_loop *loop, mtn_extent points, int step) {
    for (const mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++)
        if (use->with_halo && (step < 2 || !use->lasting_ghosts))
            mtn_boundary_fill(use->field, array_at(use, step), points, loop->diagonals,
                              loop->step + step);
}

static void run_and_tally(const mtn_box *rows, mtn_worker *worker) {
    const mtn_loop *loop = worker->loop;
    for (int k = 0; k < loop->reduction_count; k++)
        worker->terms[k] = worker->room + (ptrdiff_t)k * MTN_TERMS_AT_ONCE - rows->slot;
    loop->kernel(rows, loop->user);
    for (int k = 0; k < loop->reduction_count; k++)
        for (int64_t row = 0; row < rows->size[1]; row++)
            mtn_tally_add(&worker->tallies[k], rows->size[0],
                          worker->terms[k] + rows->slot + row * rows->stride[1]);
}

/* Cuts a box into parts whose slots span no more than the room for terms. */
static void run_with_terms(const mtn_box *box, void *worker) {
    const int64_t rows = mtn_max(MTN_TERMS_AT_ONCE / box->stride[1], 1);
    mtn_box part = *box;
    part.size[2] = 1;
    for (int64_t z = 0; z < box->size[2]; z++)
        for (int64_t y = 0; y < box->size[1]; y += rows)
            for (int64_t x = 0; x < box->size[0]; x += MTN_TERMS_AT_ONCE) {
                part.first[0] = box->first[0] + x;
                part.first[1] = box->first[1] + y;
                part.first[2] = box->first[2] + z;
                part.size[0] = mtn_min(box->size[0] - x, MTN_TERMS_AT_ONCE);
                part.size[1] = mtn_min(box->size[1] - y, rows);
                part.slot = box->slot + x + y * box->stride[1] + z * box->stride[2];
                run_and_tally(&part, worker);
            }
}

void mtn_loop_run_tile(const mtn_loop *loop, mtn_extent points, int step) {
    mtn_worker *worker = &loop->workers[mtn_thread_index()];
    void **in = worker->arrays, **out = in + loop->use_count;
    worker->box.in = (const double *const *)in;
    worker->box.out = (double *const *)out;
    worker->box.terms = worker->terms;
    worker->box.step = loop->step + step;
    const mtn_use *const end = loop->uses + loop->use_count;
    for (const mtn_use *use = loop->uses; use < end; use++) {
        if (use->read)
            *in++ = array_at(use, step);
        if (use->written)
            *out++ = array_at(use, step + 1);
    }
    const bool reduces = loop->reduction_count > 0;
    mtn_grid_run_kernel(loop->grid, points, loop->wrapped, &worker->box,
                        reduces ? run_with_terms : loop->kernel, reduces ? worker : loop->user);
    for (const mtn_use *use = loop->uses; use < end; use++)
        if (use->written)
            mtn_boundary_pin(use->field, array_at(use, step + 1), points);
}
