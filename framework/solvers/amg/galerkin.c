/* Forms the coarse matrix R A P, a row at a time, so that no product of two is ever stored. */
#include "row_block.h"

enum { ROW_GRAIN = 32, AHEAD = 6 };

/* A strip's own rows, and those of the ghosts that some other strip has for columns. */
typedef struct {
    mtn_rows own;
    mtn_row_builder ghosts;
} factor;

typedef struct {
    const mtn_rows *r;
    factor a, p;
    mtn_row_builder ra, rap; /* only the threads' sums are used of the first */
} multiplication;

/* A row, wherever it is kept. */
typedef struct {
    const double *blocks;
    const int32_t *columns;
    int64_t length;
} row_view;

MTN_INLINED row_view own_row(const mtn_rows *rows, int64_t row, int64_t block) {
    const int64_t first = rows->offsets[row];
    return (row_view){rows->values + first * block, rows->columns + first,
                      mtn_row_length(rows, row)};
}

MTN_INLINED row_view row_of(const factor *matrix, int64_t slot, int64_t block) {
    if (slot < matrix->own.count)
        return own_row(&matrix->own, slot, block);
    const mtn_built_row ghost = matrix->ghosts.rows[slot - matrix->own.count];
    return (row_view){ghost.blocks, mtn_row_builder_columns(ghost, block), ghost.length};
}

MTN_INLINED void add_block_product(int64_t height, int64_t depth, int64_t width,
                                   const double *restrict a, const double *restrict b,
                                   double *restrict sum) {
#pragma GCC unroll 6
    for (int64_t i = 0; i < height; i++)
#pragma GCC unroll 6
        for (int64_t j = 0; j < width; j++) {
            double terms = a[i * depth] * b[j];
#pragma GCC unroll 6
            for (int64_t k = 1; k < depth; k++)
                terms += a[i * depth + k] * b[k * width + j];
            sum[i * width + j] += terms;
        }
}

typedef double pair __attribute__((vector_size(2 * sizeof(double)), aligned(8), may_alias));
typedef double quad __attribute__((vector_size(4 * sizeof(double)), aligned(8), may_alias));

/* Each of some lines of six gets the sum of `depth` others, times factors that are `along` apart.
 * Those of the next line are `across` further on. It rounds as add_block_product does. */
MTN_INLINED void add_sixes(int64_t lines, int64_t depth, const double *factors, int64_t along,
                           int64_t across, const double *restrict sixes, double *restrict sum) {
#pragma GCC unroll 6
    for (int64_t i = 0; i < lines; i++, factors += across) {
        quad low = factors[0] * *(const quad *)sixes;
        pair high = factors[0] * *(const pair *)(sixes + 4);
#pragma GCC unroll 6
        for (int64_t k = 1; k < depth; k++) {
            low += factors[k * along] * *(const quad *)(sixes + 6 * k);
            high += factors[k * along] * *(const pair *)(sixes + 6 * k + 4);
        }
        *(quad *)(sum + 6 * i) += low;
        *(pair *)(sum + 6 * i + 4) += high;
    }
}

/* With the six modes of a solid, the blocks of R A are kept transposed, so that both products run
 * along lines of six. `second` is the one with P. */
MTN_INLINED void add_row_product(row_view left, const factor *right, mtn_row_sum *shared,
                                 int64_t height, int64_t depth, int64_t width, bool second) {
    mtn_row_sum sum = *shared; /* a copy stays in registers */
    for (int64_t at = 0; at < left.length; at++) {
        const row_view soon =
            row_of(right, left.columns[mtn_min(at + AHEAD, left.length - 1)], depth * width);
        __builtin_prefetch(soon.blocks);
        for (int64_t k = 8; height == 6 && k < soon.length * depth * width; k += 8)
            __builtin_prefetch(soon.blocks + k);
        __builtin_prefetch(soon.columns);
        const row_view other = row_of(right, left.columns[at], depth * width);
        const double *a = left.blocks + at * height * depth;
        double turned[6 * 6];
        for (int64_t i = 0; height == 6 && !second && i < 6; i++)
            for (int64_t k = 0; k < depth; k++)
                turned[6 * k + i] = a[i * depth + k];
        for (int64_t k = 0; k < other.length; k++) {
            const double *b = other.blocks + k * depth * width;
            double *to = mtn_row_sum_at(&sum, other.columns[k], height * width);
            if (height == 6 && second)
                add_sixes(6, depth, a, 6, 1, b, to);
            else if (height == 6)
                add_sixes(width, depth, b, width, 1, turned, to);
            else
                add_block_product(height, depth, width, a, b, to);
        }
    }
    shared->length = sum.length;
}

MTN_INLINED void multiply_row(const multiplication *job, int64_t row, int thread, int64_t coarse,
                              int64_t fine) {
    mtn_row_sum *ra = &job->ra.sums[thread], *rap = &job->rap.sums[thread];
    add_row_product(own_row(job->r, row, coarse * fine), &job->a, ra, coarse, fine, fine, false);
    add_row_product((row_view){ra->sums, ra->columns, ra->length}, &job->p, rap, coarse, fine,
                    coarse, true);
    mtn_row_sum_clear(ra, coarse * fine);
    mtn_row_builder_keep(&job->rap, rap, row);
}

MTN_KERNEL static void multiply_rows(int64_t first, int64_t end, int thread, void *user) {
    const multiplication *job = user;
    const int coarse = job->r->height, fine = job->r->width;
    /* Constant sizes let the compiler unroll the usual blocks. */
    for (int64_t row = first; row < end; row++)
        if (coarse == 1)
            multiply_row(job, row, thread, 1, 1);
        else if (coarse == 3 && fine == 2)
            multiply_row(job, row, thread, 3, 2);
        else if (coarse == 6 && fine == 3)
            multiply_row(job, row, thread, 6, 3);
        else if (coarse == 6 && fine == 6)
            multiply_row(job, row, thread, 6, 6);
        else
            multiply_row(job, row, thread, coarse, fine);
}

mtn_row_builder mtn_galerkin(const mtn_row_block *r, const mtn_row_block *a, const mtn_row_block *p,
                             mtn_columns *columns) {
    mtn_context *ctx = columns->ctx;
    mtn_columns reach = a->columns; /* grows to those of R A */
    reach.ghosts = mtn_duplicate(ctx, reach.ghosts, reach.slots - reach.owned, sizeof(int64_t));
    multiplication job = {&r->rows, .a.own = a->rows, .p.own = p->rows};
    job.a.ghosts = mtn_row_block_fetch(a, &r->columns, &reach);
    job.p.ghosts = mtn_row_block_fetch(p, &reach, columns);
    job.ra = mtn_row_builder_create(ctx, 0, r->rows.height, r->rows.width, reach.slots);
    job.rap =
        mtn_row_builder_create(ctx, r->rows.count, r->rows.height, p->rows.width, columns->slots);
    mtn_parallel_for(ctx, r->rows.count, ROW_GRAIN, multiply_rows, &job);
    mtn_columns_free(&reach);
    mtn_row_builder_free(&job.a.ghosts);
    mtn_row_builder_free(&job.p.ghosts);
    mtn_row_builder_free(&job.ra);
    return job.rap;
}
