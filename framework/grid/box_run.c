/* Runs a kernel on a box, in parts where the loop has terms or a subset. */
#include "boxes.h"

typedef struct {
    const mtn_loop *loop;
    mtn_box_kernel *kernel;
    void *user;
} calling;

static void weight_by_volume(const mtn_loop *loop, const mtn_box *rows) {
    const double volume = rows->spacing[0] * rows->spacing[1] * rows->spacing[2];
    for (uint64_t left = loop->integrals; left; left &= left - 1) {
        double *terms = rows->terms[__builtin_ctzll(left)];
        MTN_FOR_CELLS(rows, c)
            terms[c] *= volume;
    }
}

static void run_and_tally(const calling *job, const mtn_box *rows) {
    const mtn_loop *loop = job->loop;
    const mtn_worker *worker = &loop->workers[rows->thread];
    mtn_worker_place_terms(loop, worker, rows->slot);
    job->kernel(rows, job->user);
    weight_by_volume(loop, rows);
    for (int64_t row = 0; row < rows->size[1]; row++)
        mtn_worker_count_terms(loop, worker, rows->slot + row * rows->stride[1], rows->size[0]);
}

static void run_chosen(const calling *job, mtn_box row) {
    mtn_batch left = {row.slot, row.slot + row.size[0]};
    for (mtn_batch part; mtn_loop_take_chosen(job->loop, &left, &part);) {
        row.first[0] += part.first - row.slot;
        row.slot = part.first;
        row.size[0] = part.end - part.first;
        run_and_tally(job, &row);
    }
}

void mtn_box_run(const mtn_loop *loop, const mtn_box *box, mtn_box_kernel *kernel, void *user) {
    if (loop->reduction_count == 0 && !loop->mask) {
        kernel(box, user);
        return;
    }
    const calling job = {loop, kernel, user};
    const int64_t rows = loop->mask ? 1 : mtn_max(MTN_TERMS_AT_ONCE / box->stride[1], 1);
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
                if (loop->mask)
                    run_chosen(&job, part);
                else
                    run_and_tally(&job, &part);
            }
}
